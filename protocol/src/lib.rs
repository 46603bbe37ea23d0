//! Wire messages, settings and error codes of the G-number game. This crate does no I/O.
//!
//! Messages are named after their sender: [`ClientMessage`] and [`ServerMessage`].

#[doc(hidden)]
pub mod answers;
mod client;
mod contest;
mod guess;
mod league;
pub mod limits;
mod locale;
mod name;
mod rankings;
mod receipt;
mod refusal;
mod result;
#[doc(hidden)]
pub mod runner;
mod server;
mod settings;
mod suggest;
mod syntax;
mod text;
mod token;
mod typed;

pub use client::{ClientMessage, Detail, Join, JoinAttempt, Submit};
pub use contest::{Heat, Place, rank_in_words};
pub use guess::{Guess, Numbers, Range};
pub use league::{Hold, LeagueInfo, State};
pub use locale::Locale;
pub use name::{LeagueId, Name};
pub use rankings::{Rankings, SeatStatus, Standing};
pub use receipt::{Outcome, Receipt};
pub use refusal::{ErrorCode, Refusal};
pub use result::{ResultsPage, RoundResult};
pub use server::{OpenRound, ServerMessage, Turn, Welcome};
pub use settings::{Close, Entry, Scoring, Settings};
pub use suggest::{nearest, quoted, steers_text};
pub use syntax::parse_object;
pub use text::{AsData, Text, ToText, Worded};
pub use token::Token;
pub use typed::{factor_text, parse_factor, typed_number};

/// The version of the wire protocol, as `welcome` states it.
pub const PROTOCOL: u32 = 1;

/// The league that a new database has, and that a `join` without `league` asks for.
pub const MAIN_LEAGUE: &str = "main";

/// Joining this id makes a private league against built-in bots.
pub const PRACTICE_DOOR: &str = "practice";

/// This crate's own source, which the Rust starter carries.
#[cfg(feature = "source")]
#[doc(hidden)]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
