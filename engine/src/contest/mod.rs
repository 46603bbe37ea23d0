//! A contest: many small leagues, and one ranking over all of them.
//!
//! Each heat is a `deal` of the entrants into groups. Each group plays an ordinary league, and `standings` adds the
//! leagues up. An entrant is known by her seat in the contest, and heats count from 1.

mod deal;
pub mod file;
mod standings;
pub mod verify;

pub use deal::{FILLER, MOST_HEATS, Meetings, deal, usual_group_size};
pub use standings::{Place, Scores, possible_scores, standings};
