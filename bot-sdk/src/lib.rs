//! Write a bot for the G-number game, try it offline and play it on a server.
//!
//! A bot is a [`Strategy`]: one method from the [`History`] to a [`Move`].
//!
//! ```
//! use gnumber_sdk::{History, Move, Rng, Strategy};
//!
//! struct OneStepAhead;
//!
//! impl Strategy for OneStepAhead {
//!     fn choose(&mut self, history: &History, _rng: &mut Rng) -> Move {
//!         Move::One(history.factor() * history.last_g().unwrap_or(50.0))
//!     }
//! }
//! ```
//!
//! An [`Arena`] tries it offline, as in a unit test.

mod arena;
#[cfg(feature = "client")]
pub mod client;
mod history;
mod report;
mod sparring;
#[cfg(feature = "starters")]
pub mod starters;
pub mod stdio;
mod strategy;

pub use arena::Arena;
#[cfg(feature = "client")]
pub use client::play;
pub use gnumber_protocol::{self as protocol, Guess, Numbers, Range, RoundResult, Scoring, Settings, Standing};
pub use history::{History, Window};
pub use rand::{self, RngExt};
pub use report::{Fault, Report};
pub use strategy::{Move, Rng, Strategy, seeded_rng};
