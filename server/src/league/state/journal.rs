//! The engine's events, turned into writes.

use std::{mem, sync::Arc};

use gnumber_engine::{
    Standings,
    league::{Event, Phase},
};
use gnumber_protocol::{Detail, Outcome, RoundResult};
use tokio::time::Instant;

use super::{Journal, LeagueState};
use crate::{
    model::{
        LeagueKind, LeagueRecord,
        receipts::{ReceiptEntry, ReceiptTotals},
        wire::EncodedResult,
    },
    store::Write,
};

/// A start reads at most this many of a league's rounds.
const CHECKPOINT_EVERY: u64 = 256;
/// A reader that is further behind than either of these catches up from the store.
const RECENT_ROUNDS: usize = 16;
const RECENT_BYTES: usize = 256 * 1024;

/// One commit, and what follows from it.
pub(in crate::league) struct Batch {
    pub(in crate::league) writes: Vec<Write>,
    /// Whether connections have something to hear. Accepted numbers and new seats concern only those who asked.
    pub(in crate::league) is_news: bool,
    pub(in crate::league) has_opened: bool,
    pub(in crate::league) closed: Option<Arc<EncodedResult>>,
    pub(in crate::league) is_deleted: bool,
}

impl Journal {
    fn is_news(&self) -> bool {
        self.has_opened || self.closed.is_some() || self.is_record_changed || self.are_people_changed
    }
}

impl LeagueState {
    /// Whether anything has changed since the last batch.
    pub(in crate::league) fn is_dirty(&self) -> bool {
        let journal = &self.journal;
        journal.is_news() || journal.is_view_changed || !journal.accepted.is_empty() || !journal.seats.is_empty()
    }

    /// Whether the next batch should not wait for more to join it.
    pub(in crate::league) fn is_urgent(&self) -> bool {
        self.journal.is_news() || self.journal.has_new_seats
    }

    pub(in crate::league) fn take_batch(&mut self) -> Batch {
        let is_news = self.journal.is_news();
        let Journal { mut writes, seats, guests, accepted, is_record_changed, is_deleted, has_opened, closed, .. } =
            mem::take(&mut self.journal);
        let league = || Arc::clone(&self.uid);
        let is_finished = self.league.phase() == Phase::Finished;
        if is_record_changed {
            let closes_at = self.closes_at();
            let record = Arc::make_mut(&mut self.record);
            record.closes_at = closes_at;
            record.settings = self.league.settings().clone();
            record.phase = self.league.phase();
            writes.push(Write::League(Box::new(record.clone())));
        }
        for seat in seats {
            writes.push(Write::Seat { league: league(), seat, record: Arc::clone(&self.seats.all()[seat].record) });
        }
        for seat in guests.into_iter().filter(|_| self.record.kind != LeagueKind::Practice) {
            writes.push(Write::Guest { league: league(), seat, record: Arc::clone(&self.seats.all()[seat].record) });
        }
        if (closed.is_some() || is_finished) && mem::take(&mut self.has_stored_submissions) {
            writes.push(Write::ClearSubmissions { league: league() });
        }
        if !accepted.is_empty() && !is_finished {
            self.has_stored_submissions = true;
            writes.push(Write::Submissions { league: league(), round: self.league.played() + 1, accepted });
        }
        let is_checkpoint_round = closed.is_some() && self.league.played().is_multiple_of(CHECKPOINT_EVERY);
        if is_checkpoint_round || (is_finished && is_record_changed) {
            writes.push(Write::Checkpoint { league: league(), standings: self.league.standings().clone() });
        }
        if is_deleted {
            writes = vec![Write::Delete { league: league() }];
        }
        Batch { writes, is_news, has_opened, closed, is_deleted }
    }

    /// The deadline that a restart must keep.
    fn closes_at(&self) -> Option<jiff::Timestamp> {
        let league = &self.league;
        let deadline = league.open_round().and(league.deadline()).filter(|_| league.is_closed_by_organiser())?;
        jiff::Timestamp::now().checked_add(deadline.saturating_duration_since(Instant::now().into_std())).ok()
    }

    /// All the rows of this new league, as finished with these rounds.
    pub(crate) fn played_elsewhere(mut self, results: Vec<RoundResult>) -> Vec<Write> {
        self.note_events();
        // So that the receipts call a missed round silent, and not offline.
        self.seats.all().iter().for_each(|seat| seat.presence.note_request());
        let mut standings = Standings::default();
        for result in results {
            standings.record(&result);
            self.note_close(result, &[]);
        }
        let mut writes = self.take_batch().writes;
        writes.push(Write::League(Box::new(LeagueRecord { phase: Phase::Finished, ..(*self.record).clone() })));
        writes.push(Write::Checkpoint { league: self.uid, standings });
        writes
    }

    #[deny(clippy::wildcard_enum_match_arm, reason = "a new kind of event must not go unstored")]
    pub(super) fn note_events(&mut self) {
        for event in self.league.take_events() {
            match event {
                Event::Changed => self.note_change(),
                Event::SeatChanged(seat) => {
                    self.seats.record_mut(seat).seat = self.league.seats()[seat].clone();
                    self.journal.seats.insert(seat);
                }
                Event::Opened => {
                    self.asking += 1;
                    self.first_answer = None;
                    self.journal.has_opened = true;
                    self.journal.is_record_changed |= self.league.is_closed_by_organiser();
                }
                Event::Accepted { seat, numbers } => {
                    self.journal.accepted.push((seat, numbers));
                    self.note_answer(seat);
                }
                Event::Late { seat, round, by } => {
                    let open = self.league.played() + 1;
                    self.add_receipt(seat, |receipts| receipts.came_late(open, round, by));
                }
                Event::Closed { result, passed } => self.note_close(result, &passed),
            }
        }
    }

    pub(super) fn add_receipt(&mut self, seat: usize, note: impl FnOnce(&mut ReceiptTotals) -> ReceiptEntry) {
        let entry = note(&mut self.seats.record_mut(seat).receipts);
        self.journal.writes.push(Write::Receipt { league: Arc::clone(&self.uid), seat, entry });
        self.journal.seats.insert(seat);
    }

    fn note_answer(&mut self, seat: usize) {
        let seat = &self.seats.all()[seat];
        if self.record.kind == LeagueKind::Group && !seat.is_builtin() {
            let now = Instant::now();
            seat.presence.note_wait(now - *self.first_answer.get_or_insert(now), Some(now));
        }
    }

    fn note_change(&mut self) {
        self.revision += 1;
        self.journal.is_record_changed = true;
        if self.record.kind == LeagueKind::Ordinary {
            let state = self.league.state();
            let played = self.league.played();
            let hold = self.league.hold().map(tracing::field::debug);
            tracing::info!(league = %self.record.settings.id, %state, hold, played, "league");
        }
    }

    fn note_close(&mut self, result: RoundResult, passed: &[usize]) {
        let first_answer = self.first_answer.take();
        for (seat, numbers) in result.numbers.iter().enumerate() {
            let served = &self.seats.all()[seat];
            let outcome = match numbers {
                Some(_) => Outcome::Played,
                None if passed.binary_search(&seat).is_ok() => Outcome::Passed,
                None if served.is_online() && !served.record.seat.removed => Outcome::Silent,
                None => Outcome::Offline,
            };
            let was_awaited = !served.record.seat.benched && !served.record.seat.removed;
            if let Some(first) = first_answer.filter(|_| was_awaited && numbers.is_none() && outcome != Outcome::Passed)
            {
                served.presence.note_wait(first.elapsed(), None);
            }
            if outcome != served.record.receipts.usual {
                self.add_receipt(seat, |receipts| receipts.changed(result.round, outcome));
            }
        }
        let result = Arc::new(EncodedResult::new(result));
        let kept = (RECENT_BYTES / result.line(Detail::Full).len()).clamp(2, RECENT_ROUNDS);
        self.recent.drain(..self.recent.len().saturating_sub(kept - 1));
        self.recent.push_back(Arc::clone(&result));
        let league = Arc::clone(&self.uid);
        let closed = jiff::Timestamp::now();
        self.journal.writes.push(Write::Round { league, result: Arc::clone(&result), closed });
        self.journal.accepted.clear();
        self.journal.closed = Some(result);
    }
}
