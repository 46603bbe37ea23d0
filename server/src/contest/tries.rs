//! A contest's tries: who may begin one, and which of their leagues a runner gets next.
//!
//! None of it counts for anything, so none of it is stored. A seat has one try, which its next one replaces.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use gnumber_engine::league::Phase;
use gnumber_protocol::{
    ErrorCode, Refusal,
    answers::CheckState,
    runner::{Job, Lease},
    text,
};
use gnumber_runner::SLOW_JOBS_A_PLACE;
use tokio::time::Instant;

use super::{
    attempt::{Ending, TriedLeague, Try, TryInfo},
    hand_ins::Upload,
    jobs::lease_has_ended,
    records::{HandIn, LeaseRecord, Purpose, Side},
    runners::Runner,
    state::ContestState,
    view::ContestView,
};
use crate::model::limits;

/// Slow tries must leave a runner room for a final that begins meanwhile.
const TRIES_A_PLACE: usize = SLOW_JOBS_A_PLACE / 2;

impl ContestView {
    /// A version that has passed its check, and whose file is still kept.
    pub(crate) fn usable_version(&self, seat: usize, version: u32) -> Result<&HandIn, Refusal> {
        self.check_is_hosted()?;
        let problem = match self.entrants[seat].version(version) {
            None => text!("There is no version {version}.", version),
            Some(it) if it.shown.state != CheckState::Ready => text!("Version {version} is not ready.", version),
            Some(it) if it.shown.bytes == 0 => text!("The file of version {version} is no longer kept.", version),
            Some(hand_in) => return Ok(hand_in),
        };
        Err(Refusal::new(ErrorCode::NotFound, problem))
    }
}

impl ContestState {
    /// Begins a try of code that has not been handed in.
    pub(crate) fn try_code(&mut self, seat: usize, upload: Upload) -> Result<TryInfo, Refusal> {
        let Upload { hand_in, file, problem } = upload;
        if let Some(problem) = problem {
            return Err(Refusal::bad_request(problem));
        }
        let old = self.view.entrants[seat].playing().cloned();
        self.begin_try(seat, old, hand_in, Some(file))
    }

    pub(crate) fn compare_versions(&mut self, seat: usize, old: u32, new: u32) -> Result<TryInfo, Refusal> {
        if old == new {
            return Err(Refusal::bad_request(text!("Choose two different versions.")));
        }
        let old = self.view.usable_version(seat, old)?.clone();
        let new = self.view.usable_version(seat, new)?.clone();
        self.begin_try(seat, Some(old), new, None)
    }

    fn begin_try(
        &mut self,
        seat: usize,
        old: Option<HandIn>,
        new: HandIn,
        file: Option<Bytes>,
    ) -> Result<TryInfo, Refusal> {
        self.view.check_is_hosted()?;
        if self.view.record.phase != Phase::Waiting {
            return Err(Refusal::new(ErrorCode::NotRunning, text!("Tries end when the final starts.")));
        }
        let attempt = Try::new(old, new, file, self.count_try(seat)?);
        if !self.runners.all().iter().any(|runner| attempt.suits(runner)) {
            let message = text!("No runner that can play this is there now. Ask the organiser to start one.");
            return Err(Refusal::new(ErrorCode::NotRunning, message).because("no_runner"));
        }
        let info = attempt.info(false);
        self.tries.insert(seat, attempt);
        self.make_room_for_tries();
        self.runners.work.notify_waiters();
        Ok(info)
    }

    /// When her recent tries began, with one more now.
    fn count_try(&self, seat: usize) -> Result<Vec<Instant>, Refusal> {
        let period = Duration::from_secs(60 * limits::TRY_MINUTES);
        let mut begun = self.tries.get(&seat).map(|earlier| earlier.begun.clone()).unwrap_or_default();
        begun.retain(|time| time.elapsed() < period);
        if begun.len() >= limits::TRIES_AT_A_TIME {
            let message = text!(
                "You have had {tries} tries in {minutes} minutes. The next is possible in {seconds} s.",
                tries = limits::TRIES_AT_A_TIME,
                minutes = limits::TRY_MINUTES,
                seconds = period.saturating_sub(begun[0].elapsed()).as_secs() + 1
            );
            return Err(Refusal { retry: false, ..Refusal::new(ErrorCode::RateLimited, message) });
        }
        begun.push(Instant::now());
        Ok(begun)
    }

    fn make_room_for_tries(&mut self) {
        while self.tries.values().map(Try::bytes).sum::<usize>() > limits::TRIES_BYTES
            && let Some((&oldest, _)) = self.tries.iter().min_by_key(|(_, attempt)| attempt.begun.last())
        {
            self.tries.remove(&oldest);
        }
    }

    fn find_try(&self, seat: usize, uid: &str) -> Result<&Try, Refusal> {
        self.tries.get(&seat).filter(|attempt| attempt.uid == uid).ok_or_else(|| {
            let message = text!("That try is gone. A try is kept until your team's next one, a restart or the final.");
            Refusal::new(ErrorCode::NotFound, message).because("no_try")
        })
    }

    pub(super) fn first_league_of_try(&self, seat: usize, uid: &str) -> Result<Arc<TriedLeague>, Refusal> {
        self.find_try(seat, uid)?.first_league()
    }

    pub(crate) fn try_info(&self, seat: usize, uid: &str) -> Result<TryInfo, Refusal> {
        let is_leased = self.try_leases().any(|(_, leased, _)| leased == uid);
        Ok(self.find_try(seat, uid)?.info(is_leased))
    }

    pub(crate) fn stop_try(&mut self, seat: usize, uid: &str) -> Result<TryInfo, Refusal> {
        self.find_try(seat, uid)?;
        self.end_try(seat, Ending::Stopped);
        self.try_info(seat, uid)
    }

    fn end_try(&mut self, seat: usize, ending: Ending) {
        if let Some(attempt) = self.tries.get_mut(&seat) {
            attempt.ending.get_or_insert(ending);
        }
    }

    pub(super) fn fail_try(&mut self, seat: usize) {
        self.end_try(seat, Ending::RunnerFailed);
    }

    pub(super) fn is_try_going(&self, seat: usize, uid: &str) -> bool {
        self.tries.get(&seat).is_some_and(|attempt| attempt.uid == uid && attempt.ending.is_none())
    }

    /// The file with this hash, if it is being tried.
    pub(super) fn tried_file(&self, sha256: &str) -> Option<Bytes> {
        self.tries.values().find_map(|attempt| attempt.file(sha256))
    }

    /// Each lease's runner, try and side.
    fn try_leases(&self) -> impl Iterator<Item = (&str, &str, Side)> {
        self.leases.values().filter_map(|lease| match &lease.record.purpose {
            Purpose::Try { uid, side, .. } => Some((lease.record.runner.as_str(), uid.as_str(), *side)),
            _ => None,
        })
    }

    /// A league of the try that has used the least time. With `is_first`, only one that a student is waiting for.
    pub(super) fn lease_try(&mut self, runner: &Runner, is_first: bool) -> Option<Lease> {
        let held = self.try_leases().filter(|(holder, ..)| *holder == runner.info.id).count();
        if held >= TRIES_A_PLACE.saturating_mul(runner.info.leagues_at_once.max(1)) {
            return None;
        }
        let mut open = Vec::new();
        for (&seat, attempt) in &self.tries {
            if attempt.is_in_first_league() != is_first || !attempt.suits(runner) {
                continue;
            }
            for side in [Side::New, Side::Old] {
                let is_leased = self.try_leases().any(|(_, uid, leased)| uid == attempt.uid && leased == side);
                open.extend(attempt.due(side).filter(|_| !is_leased).map(|bot| (seat, attempt, side, bot)));
            }
        }
        let (seat, attempt, side, bot) = open.into_iter().min_by_key(|(_, it, ..)| (it.took, it.begun.last()))?;
        let job = attempt.next_league(bot, &self.view.table());
        let purpose = Purpose::Try { seat, uid: attempt.uid.clone(), side };
        Some(self.lease(runner, purpose, Job::Try(job)))
    }

    pub(super) fn finish_try(&mut self, id: &str, league: TriedLeague) -> Result<(), Refusal> {
        let LeaseRecord { runner, purpose, .. } = self.renew(id)?;
        let Purpose::Try { seat, side, .. } = purpose else { return Err(lease_has_ended()) };
        self.runners.note_outcome(&runner, None);
        let started = self.end_lease(id).and_then(|lease| lease.started);
        if let Some(attempt) = self.tries.get_mut(&seat) {
            attempt.add(side, league, started.map(|started| started.elapsed()).unwrap_or_default());
        }
        self.make_room_for_tries();
        Ok(())
    }
}
