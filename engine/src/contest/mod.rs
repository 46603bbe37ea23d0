//! A contest: many small leagues, and one ranking over all of them.
//!
//! A [`Schedule`] deals each heat's entrants into groups. Each group plays an ordinary league, and [`standings()`] adds
//! the leagues up. An entrant is known by her seat in the contest, and heats count from 1.

mod comparison;
mod deal;
mod estimate;
pub mod file;
mod fillers;
mod group;
mod ladder;
mod schedule;
mod seed;
mod standings;
pub mod verify;

pub use comparison::compare;
pub use deal::{MOST_HEATS, Meetings, deal};
pub use fillers::{FILLER, steady_bots};
pub use group::{Group, GroupResult};
pub use ladder::Ladder;
pub use schedule::{Schedule, default_settings, group_size, order_of_hand_ins, steady_seats};
pub use seed::Seed;
pub use standings::{Place, Scores, possible_scores, standings};
