//! Contests: a class that is dealt into small leagues, heat after heat, and one ranking over all of them.
//!
//! A contest works as a league does. Its task owns the `state`, and applies the commands that come through a
//! [`Contest`]. It stores what they changed, and only then publishes a [`ContestView`] and replies.
//!
//! The engine's schedule deals and closes the heats. `connected` has the students' own bots play their leagues, and
//! `jobs` has runners play their hand-ins. `tries` has runners play a student's code in private.

mod attempt;
mod connected;
mod deadline;
mod entrant;
mod hand_ins;
mod handle;
mod jobs;
mod join;
mod leagues;
mod leases;
mod list;
mod orders;
mod overview;
mod receipts;
mod records;
mod runners;
pub(crate) mod settings;
mod state;
mod task;
mod tries;
mod view;
mod waiting;

pub(crate) use self::{
    attempt::TryInfo,
    entrant::Entrant,
    hand_ins::{Sender, Upload, refusal_of},
    handle::Contest,
    list::Contests,
    records::read_file,
    view::ContestView,
};
