//! Plain types and limits that every layer shares.

pub(crate) mod config;
pub(crate) mod limits;
pub(crate) mod locales;
pub(crate) mod metrics;
mod person;
pub(crate) mod receipts;
mod records;
pub(crate) mod secret;
pub(crate) mod wire;

pub(crate) use gnumber_protocol::answers::Identity;

pub(crate) use self::{
    person::{Actor, Class, Holder, NewToken, Owner, Person},
    records::{LeagueKind, LeagueRecord, PracticeRun, SeatRecord, TransportRecord, public_name, state_in},
};

#[cfg(test)]
pub(crate) fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(618), failure_persistence: None, ..Config::default() }
}
