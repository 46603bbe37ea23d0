//! A served league.
//!
//! Transports send a [`Command`](command::Command) through a [`LeagueHandle`] to the league's task. Its desk applies it
//! to the engine and collects what must be stored. Only once that is on disk does the task publish a new [`View`] and
//! reply. Everything that is announced is read from a view, so the task never waits for a client.

mod command;
mod desk;
pub(crate) mod entry;
mod handle;
mod history;
mod house;
mod presence;
mod receipts;
mod roll;
mod task;
mod view;

pub(crate) use self::{
    command::{Actor, Change, Enrolment},
    desk::Desk,
    handle::{LeagueHandle, Player},
    history::{Reader, Span},
    house::builtin_entrants,
    presence::Attachment,
    receipts::{Account, ReceiptEntry},
    task::{Services, spawn},
    view::{Progress, View},
};
