//! Files in, and files out.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic")]

mod answers;
mod class_lists;
mod grade_sheet;
mod gradebooks;
mod marks;
mod results;
mod settings_files;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(618), failure_persistence: None, ..Config::default() }
}
