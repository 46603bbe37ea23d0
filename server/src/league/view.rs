//! What a league has published. All of it is on disk, and none of it is an open round's number.

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
};

use bytes::Bytes;
use gnumber_protocol::{Hold, LeagueInfo, OpenRound, Refusal, ServerMessage, Standing, State, answers::OwnLeague};
use tokio::time::Instant;

use super::seats::Seats;
use crate::{
    course::Course,
    model::{
        LeagueRecord,
        wire::{self, EncodedResult},
    },
};

#[derive(Clone)]
pub(crate) struct View {
    pub(crate) info: LeagueInfo,
    /// Holds the join code, so it is for the organiser's routes only.
    pub(crate) record: Arc<LeagueRecord>,
    /// What the seats of its students show.
    pub(crate) course: Option<Arc<Course>>,
    /// Changes with the state or the settings.
    pub(crate) revision: u64,
    /// Changes whenever seats should be asked: for a new round, or again after a pause.
    pub(crate) asking: u64,
    pub(crate) open: Option<Open>,
    /// New names wait until then.
    pub(super) newcomers_from: Option<Instant>,
    pub(crate) seats: Seats,
    pub(crate) standings: gnumber_engine::Standings,
    /// The latest closed rounds, oldest first. Older ones are in the store.
    pub(crate) recent: VecDeque<Arc<EncodedResult>>,
    pub(crate) published: Instant,
    /// Why the league cannot be brought back from the store, while it cannot.
    pub(crate) trouble: Option<Refusal>,
    pub(super) finished_line: OnceLock<Bytes>,
}

/// The round that is taking numbers.
#[derive(Clone)]
pub(crate) struct Open {
    pub(crate) round: u64,
    /// None while the round is held without end.
    pub(crate) deadline: Option<Instant>,
    /// By seat.
    pub(crate) progress: Vec<Progress>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    Awaited,
    /// It may still play, but nobody waits for it.
    NotAwaited,
    Answered,
}

impl View {
    pub(crate) fn is_finished(&self) -> bool {
        self.info.state == State::Finished
    }

    /// Whether there is an open round that this seat has yet to answer.
    pub(crate) fn asks(&self, seat: usize) -> bool {
        self.open.as_ref().is_some_and(|open| open.progress.get(seat) != Some(&Progress::Answered))
    }

    /// The open round, if this seat has yet to answer it.
    pub(crate) fn round_for(&self, seat: usize) -> Option<OpenRound> {
        let open = self.open.as_ref().filter(|_| self.asks(seat))?;
        let left_ms = open.deadline.map_or(self.info.settings.deadline_ms, |deadline| {
            deadline.saturating_duration_since(Instant::now()).as_micros().div_ceil(1000) as u64
        });
        Some(OpenRound::new(open.round, left_ms, self.info.seats))
    }

    /// Removed players come last, and without their names.
    pub(crate) fn rankings(&self) -> Vec<Standing> {
        let seats = self.seats.all();
        let names = seats.iter().enumerate().map(|(number, seat)| seat.record.public_name(number));
        let mut rows = self.standings.rankings_without(names, |seat| seats[seat].record.seat.removed);
        for row in &mut rows {
            let seat = &seats[row.seat];
            let has_ended = self.is_finished() && row.played + row.missed > 0;
            row.status = seat.status(has_ended);
            row.builtin = seat.is_builtin();
            row.late = seat.record.receipts.late;
            row.refused = seat.record.receipts.refused;
        }
        rows
    }

    /// Whether some of its class have no seat, because it is full.
    pub(crate) fn has_unseated_students(&self) -> bool {
        let Some((class, course)) = self.record.class.as_ref().zip(self.course.as_ref()) else { return false };
        let mut holders = Vec::from_iter(self.seats.all().iter().filter_map(|seat| seat.record.holder.clone()));
        !course.regroup(class, holders.iter_mut().collect()).is_empty()
    }

    pub(crate) fn for_organiser(&self) -> OwnLeague {
        OwnLeague { league: self.info.clone(), code: self.record.code.clone() }
    }

    /// The `finished` message, encoded once for all who hear it.
    pub(crate) fn finished_line(&self) -> Bytes {
        self.finished_line.get_or_init(|| wire::line(&ServerMessage::Finished { rankings: self.rankings() })).clone()
    }

    /// The same league, standing still because the store cannot write.
    pub(super) fn held_by_store(&self) -> Self {
        let mut view = self.clone();
        if view.open.take().is_some() {
            view.info.state = State::Held;
            view.info.hold = Some(Hold::Store);
            view.revision += 1;
        }
        view
    }
}
