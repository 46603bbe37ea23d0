//! Contests: a roster that is dealt into small leagues, heat after heat, and one ranking over all of them.
//!
//! The roster is a league that never plays, so entrants, teams, tokens and the log work as they do in any league. A
//! heat is stored before its leagues are made, and again when they have all finished. The contest's [`Driver`] only
//! compares what is stored with what is there and does what is missing, so it needs nothing special after a crash.
//!
//! [`Driver`]: driver::Driver

mod door;
mod driver;
mod group;
pub(crate) mod hosted;
mod list;
mod orders;
mod receipts;
mod records;
pub(crate) mod settings;
mod state;
mod view;
mod waiting;

pub(crate) use self::{list::Contests, state::Contest};
