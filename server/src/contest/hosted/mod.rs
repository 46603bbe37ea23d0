//! Hosted play: students hand in code, and runners play it.
//!
//! There is no queue of jobs. When a runner asks, the next job is worked out from the contest's ledger, and only its
//! lease is stored. A result is stored in the same transaction that deletes its lease, so it is stored once.

pub(crate) mod hand_ins;
mod hosting;
mod jobs;
mod ladder;
mod leases;
mod ledger;
mod overview;
mod records;
mod runners;
mod schedule;
mod terms;
mod upkeep;

pub(crate) use hosting::Hosting;
