//! A served league.
//!
//! Transports send a [`Command`](command::Command) through a [`LeagueHandle`] to the league's task. The task applies it
//! to the [`LeagueState`], which collects what must be stored. Only once that is on disk does the task publish a new
//! [`View`] and reply. Everything that is announced is read from a view, and the task never waits for a client: a
//! connection's [`Listener`] takes what its socket has room for, and leaves the rest to its own task.

pub(crate) mod admission;
mod builtin_bots;
mod command;
mod handle;
mod history;
mod presence;
mod seats;
mod services;
mod state;
mod task;
mod view;

pub(crate) use self::{
    builtin_bots::builtin_entrants,
    command::{Change, Enrolment},
    handle::{LeagueHandle, Player},
    history::{Reader, Span},
    presence::{Listener, Presence},
    services::Services,
    state::LeagueState,
    task::spawn,
    view::{Progress, View},
};
