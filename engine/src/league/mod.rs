//! A league as a state machine. It is handed commands and the time; the caller takes its [`Event`]s and asks when to
//! [`tick`](League::tick) next.

mod by_clock;
mod by_organiser;
mod closing;
mod orders;
mod play;
mod seating;
mod state;

pub use self::{
    orders::Order,
    state::{Closing, Event, League, Phase, Saved, Seat, SeatKind},
};
pub use seating::check_room;
