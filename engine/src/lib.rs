//! The rules of the G-number game. This crate owns no socket, clock or database.
//!
//! [`settle`] scores one round and [`Standings`] adds rounds up. The server, the simulator, backtests and `verify` all
//! call these, so the rules have one implementation. [`league::League`] decides when a served round closes.

#[cfg(feature = "records")]
#[doc(hidden)]
pub mod contest;
mod distance;
pub mod league;
mod luck;
mod percentiles;
mod rank;
#[cfg(feature = "records")]
pub mod record;
mod rules;
mod standings;
mod sum;
pub mod two_stage;

pub use distance::Distance;
pub use luck::mean_with_interval;
pub use percentiles::{Closeness, Percentiles};
pub use rank::ranked;
pub use rules::{LOSER_POINTS, draw_wildcard, settle};
pub use standings::{Standings, Tally};

/// This crate's own source, which the Rust starter carries.
#[cfg(feature = "source")]
#[doc(hidden)]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
