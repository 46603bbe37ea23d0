//! What `sim` and `compare` are made of.
//!
//! A [`Lineup`] of named bots plays [`leagues`] by itself, or sits in every league of a class's [`contest`]. Either gives
//! [`Results`], which a [`Summary`] adds up. Two [`Candidate`]s are compared in [`Pairs`] of leagues.

mod candidate;
pub(crate) mod contest;
pub(crate) mod files;
pub(crate) mod leagues;
mod lineup;
mod pairs;
mod results;
mod session;
pub(crate) mod submissions;
mod summary;
mod table;
mod views;

pub(crate) use self::candidate::Candidate;
pub(crate) use self::lineup::{Lineup, check_has_played};
pub(crate) use self::pairs::{Findings, Pairs};
pub(crate) use self::results::Results;
pub(crate) use self::session::{Session, USUAL_GRACE, progress_bar};
pub(crate) use self::summary::Summary;
pub(crate) use self::table::TableArgs;
