//! Taking a hand-in, and what its checks make of it.

use std::sync::Arc;

use bytes::Bytes;
use gnumber_engine::league::Phase;
use gnumber_protocol::{
    ErrorCode, Refusal, Text,
    answers::{CheckState, Version},
    quoted,
    runner::BotReport,
    steers_text, text,
};
use gnumber_runner::{Kind, Problem};
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use tokio_util::task::task_tracker::TaskTrackerToken;

use super::{
    records::{HandIn, Purpose, check_subject},
    state::ContestState,
    view::ContestView,
};
use crate::model::{Actor, limits};

/// As much of a problem as a list shows. Only this much is kept in memory.
const PROBLEM_CHARS: usize = 300;

/// A file that is fit to be stored, though it may hold no bot.
pub(crate) struct Upload {
    /// It has yet to get its number and its time.
    pub(super) hand_in: HandIn,
    pub(super) file: Bytes,
    /// Why no bot was found.
    pub(super) problem: Option<Text>,
}

/// Who hands a file in. The organiser is bound by neither the deadline nor the rate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sender {
    Entrant,
    Organiser,
}

impl Sender {
    /// `actor` is whose organiser's token the request bears, if anyone's.
    pub(crate) fn of(actor: Option<&Actor>) -> Self {
        if actor.is_some() { Self::Organiser } else { Self::Entrant }
    }
}

pub(crate) fn refusal_of(problem: Problem) -> Refusal {
    let code = if problem.kind == Kind::TooLarge { ErrorCode::TooLarge } else { ErrorCode::BadRequest };
    Refusal::new(code, problem.message)
}

pub(super) fn shortened(problem: &Text) -> Text {
    problem.shortened(PROBLEM_CHARS)
}

impl Upload {
    /// Unpacks the file in memory, which takes a while. It runs nothing.
    ///
    /// `chosen` is the file that she wants started. Without it, her `remembered` choice holds if that file is there.
    pub(crate) fn inspect(
        path: &str,
        file: Bytes,
        chosen: Option<String>,
        remembered: Option<String>,
    ) -> Result<Self, Refusal> {
        let filename = path.rsplit(['/', '\\']).next().unwrap_or_default().trim();
        let is_too_long = filename.chars().count() > limits::FILENAME_CHARS;
        if filename.trim_matches('.').is_empty() || is_too_long || filename.contains(steers_text) {
            let most = limits::FILENAME_CHARS;
            let message = text!("Give the file a plain name of up to {most} characters, as in ?filename=bot.py.", most);
            return Err(Refusal::bad_request(message));
        }
        let wanted = chosen.as_deref().or(remembered.as_deref());
        let (found, problem, other_starts) = match gnumber_runner::HandIn::unpack(filename, &file, wanted) {
            Ok(found) => {
                let others = found.other_starts().to_vec();
                (Some(found), None, others)
            }
            Err(problem) if matches!(problem.kind, Kind::TooLarge | Kind::BadArchive) => {
                return Err(refusal_of(problem));
            }
            Err(problem) => (None, Some(problem.message), problem.starts),
        };
        let is_followed = |choice: &&str| found.as_ref().is_some_and(|found| found.starts_at(choice));
        if let Some(chosen) = chosen.as_deref().filter(|choice| !is_followed(choice)) {
            let cause = problem.unwrap_or_else(|| text!("No source file of the bot has that name."));
            let message = text!("It cannot start at {chosen}. {cause}", chosen = quoted(chosen), cause);
            return Err(Refusal::bad_request(message).in_field("start"));
        }
        let chosen_start = wanted.filter(is_followed).map(str::to_owned);
        let shown = Version {
            version: 0,
            sha256: hex::encode(Sha256::digest(&file)),
            filename: filename.to_owned(),
            bytes: file.len(),
            language: found.as_ref().and_then(|found| found.language()).map(str::to_owned),
            start: found.as_ref().map(|found| found.start().to_owned()),
            other_starts,
            handed_in: String::new(),
            state: CheckState::Checking,
            problem: None,
            adds_to_final_ms: None,
            leagues: 0,
            score: None,
        };
        let fingerprint = found.map(|found| found.fingerprint());
        Ok(Self { hand_in: HandIn { shown, fingerprint, chosen_start, checks: [].into() }, file, problem })
    }

    /// Whether an earlier hand-in has the same files.
    pub(crate) fn has_files_of(&self, earlier: &HandIn) -> bool {
        earlier.content() == self.hand_in.content() || earlier.shown.sha256 == self.hand_in.shown.sha256
    }
}

impl ContestView {
    pub(crate) fn check_is_hosted(&self) -> Result<(), Refusal> {
        let message =
            text!("This contest takes no hand-ins. Its `play` is `connected`: run your bot on your own machine.");
        if self.is_hosted() { Ok(()) } else { Err(Refusal::new(ErrorCode::NotFound, message)) }
    }

    /// How long a slow bot's leagues of the final will wait for it, all together.
    pub(super) fn added_to_final_ms(&self, report: &BotReport) -> Option<u64> {
        let rounds = self.settings().league.rounds.saturating_mul(self.settings().heats.into());
        Some(report.slow_round_ms?.saturating_mul(rounds))
    }

    /// Whether a bot in the same language has been on a kind of runner that has yet to try this hand-in.
    fn knows_another_kind_for(&self, hand_in: &HandIn) -> bool {
        let others = self.working_bots().filter(|(_, bot)| bot.shown.language == hand_in.shown.language);
        others.flat_map(|(_, bot)| bot.checks.keys()).any(|kind| !hand_in.checks.contains_key(kind))
    }

    /// A refusal of a hand-in, which says what plays instead.
    fn refuse_hand_in(&self, seat: usize, code: ErrorCode, cause: Text) -> Result<(), Refusal> {
        let message = match self.entrants[seat].playing_version() {
            Some(version) => text!("{cause} Version {version} stays in play.", cause, version),
            None => cause,
        };
        // None of these passes within the moment after which clients try again.
        Err(Refusal { retry: false, ..Refusal::new(code, message) })
    }
}

impl ContestState {
    pub(crate) fn view(&self) -> &ContestView {
        &self.view
    }

    /// Refuses if this seat's time was up when the upload began. The final waits for as long as the token is kept, so a
    /// hand-in that began in time counts, however long it takes.
    pub(crate) fn begin_upload(
        &self,
        seat: usize,
        sender: Sender,
        began: Timestamp,
    ) -> Result<TaskTrackerToken, Refusal> {
        self.view.check_is_hosted()?;
        let is_exempt = sender == Sender::Organiser && self.view.record.phase == Phase::Waiting;
        if !is_exempt && !self.view.takes_hand_ins(seat, began) {
            self.view.refuse_hand_in(seat, ErrorCode::NotRunning, text!("Hand-ins are closed."))?;
        }
        self.check_room(seat, sender)?;
        Ok(self.uploads.token())
    }

    fn check_room(&self, seat: usize, sender: Sender) -> Result<(), Refusal> {
        let entrant = &self.view.entrants[seat];
        let burst = limits::HAND_INS_AT_A_TIME;
        let minutes = limits::HAND_IN_MINUTES;
        let is_recent = |hand_in: &Arc<HandIn>| Timestamp::now().duration_since(hand_in.time()).as_mins() < minutes;
        let unchecked_bytes: usize = entrant.unchecked().map(|hand_in| hand_in.shown.bytes).sum();
        let refuse = |code, cause: Text| self.view.refuse_hand_in(seat, code, cause);
        if entrant.occupant.is_removed {
            refuse(ErrorCode::NotFound, text!("That player has been removed."))
        } else if sender == Sender::Organiser {
            Ok(())
        } else if entrant.hand_ins.len() >= limits::VERSIONS {
            let most = limits::VERSIONS;
            refuse(
                ErrorCode::TooLarge,
                text!("You have handed in {most} versions, the limit. The organiser can add another.", most),
            )
        } else if unchecked_bytes >= limits::UNCHECKED_BYTES {
            refuse(
                ErrorCode::RateLimited,
                text!("Your last hand-ins are large, and have yet to be checked. Wait for that."),
            )
        } else if entrant.hand_ins.iter().nth_back(burst - 1).is_some_and(is_recent) {
            refuse(
                ErrorCode::RateLimited,
                text!("You have handed in {burst} versions in {minutes} minutes. Wait a few minutes.", burst, minutes),
            )
        } else {
            Ok(())
        }
    }

    /// Ends an upload that [began](Self::begin_upload) at this time, and returns its version.
    ///
    /// The same as her last one adds no version, as when a request is repeated.
    pub(crate) fn hand_in(
        &mut self,
        seat: usize,
        sender: Sender,
        upload: Upload,
        began: Timestamp,
    ) -> Result<u32, Refusal> {
        if self.view.schedule.order().is_some() || self.view.is_finished() {
            self.view.refuse_hand_in(seat, ErrorCode::NotRunning, text!("Hand-ins are closed."))?;
        }
        self.check_room(seat, sender)?;
        let Upload { mut hand_in, file, problem } = upload;
        let earlier = &self.view.entrants[seat].hand_ins;
        // A failed one is checked again, since the runners may have been given the package that it lacked.
        if let Some(last) = earlier.last().map(|last| &last.shown).filter(|last| last.state != CheckState::Failed)
            && (&last.sha256, &last.filename, &last.start)
                == (&hand_in.shown.sha256, &hand_in.shown.filename, &hand_in.shown.start)
        {
            return Ok(last.version);
        }
        let version = earlier.len() as u32 + 1;
        hand_in.shown.version = version;
        hand_in.shown.handed_in = began.to_string();
        self.unsaved.file(seat, &hand_in.shown, file);
        self.unsaved.hand_in(seat, &hand_in);
        self.entrant_mut(seat).hand_ins.push(Arc::new(hand_in));
        if problem.is_some() {
            self.note_check(seat, version, None, false, BotReport { problem, ..BotReport::default() });
        }
        Ok(version)
    }

    /// `kind` is that of the runner. None means that no runner could do better.
    pub(super) fn note_check(
        &mut self,
        seat: usize,
        version: u32,
        kind: Option<String>,
        is_ready: bool,
        report: BotReport,
    ) {
        let is_first_verdict = self.view.entrants[seat].unchecked().any(|hand_in| hand_in.shown.version == version);
        let adds_to_final_ms = self.view.added_to_final_ms(&report);
        let is_final = is_ready || kind.is_none();
        self.edit_hand_in(seat, version, |hand_in| {
            hand_in.checks.extend(kind.map(|kind| (kind, is_ready)));
            if is_first_verdict {
                hand_in.shown.problem = report.problem.as_ref().map(shortened);
                hand_in.shown.adds_to_final_ms = adds_to_final_ms;
            }
        });
        if is_first_verdict {
            self.unsaved.report(&check_subject(version), seat, report);
            if is_final {
                self.conclude(seat, version, if is_ready { CheckState::Ready } else { CheckState::Failed });
            }
        }
    }

    /// A hand-in fails only once every kind of runner that is there has tried it. Another may have what it lacked.
    pub(super) fn fail_what_no_runner_passed(&mut self) {
        let runners = self.runners.all();
        if runners.is_empty() {
            return;
        }
        let mut failed = Vec::new();
        for (seat, entrant) in self.view.entrants.iter().enumerate() {
            for hand_in in entrant.unchecked().filter(|hand_in| !hand_in.checks.is_empty()) {
                let may_return = self.awaits_returning_runners() && self.view.knows_another_kind_for(hand_in);
                if !may_return && !runners.iter().any(|runner| runner.has_yet_to_check(hand_in)) {
                    failed.push((seat, hand_in.shown.version));
                }
            }
        }
        for (seat, version) in failed {
            self.conclude(seat, version, CheckState::Failed);
        }
    }

    fn conclude(&mut self, seat: usize, version: u32, state: CheckState) {
        let played_before = self.view.entrants[seat].playing_version();
        self.edit_hand_in(seat, version, |hand_in| hand_in.shown.state = state);
        if self.view.entrants[seat].playing_version() != played_before {
            let dropped = Arc::make_mut(&mut self.view.ladder).restart(seat);
            self.spent.extend(dropped);
            self.take_back_heats_that_lack_a_bot();
        }
        self.make_room(seat);
    }

    pub(super) fn edit_hand_in(&mut self, seat: usize, version: u32, edit: impl FnOnce(&mut HandIn)) {
        edit(Arc::make_mut(&mut self.entrant_mut(seat).hand_ins[version as usize - 1]));
        self.unsaved.hand_in(seat, &self.view.entrants[seat].hand_ins[version as usize - 1]);
    }

    /// Deletes the oldest files of a seat, of those that can no longer play.
    fn make_room(&mut self, seat: usize) {
        let entrant = Arc::clone(&self.view.entrants[seat]);
        let mut kept_bytes = 0;
        for old in entrant.hand_ins.iter().rev().skip(1).map(|hand_in| &hand_in.shown) {
            let is_in_play = entrant.playing_version() == Some(old.version) || self.is_needed(seat, old.version);
            if old.bytes == 0 || old.state == CheckState::Checking || is_in_play {
                continue;
            }
            kept_bytes += old.bytes;
            if kept_bytes > limits::OLD_CODE_BYTES {
                self.edit_hand_in(seat, old.version, |hand_in| hand_in.shown.bytes = 0);
                self.unsaved.delete_file(seat, old.version);
            }
        }
    }

    fn is_needed(&self, seat: usize, version: u32) -> bool {
        let is_compared = self.tries.get(&seat).is_some_and(|attempt| attempt.plays(version));
        is_compared
            || self.leases.values().any(|lease| match &lease.record.purpose {
                Purpose::Check { seat: own, version: checked, .. } => (*own, *checked) == (seat, version),
                Purpose::League { versions, .. } => versions.get(&seat) == Some(&version),
                Purpose::Try { .. } => false,
            })
    }

    /// Whether anyone has a bot that works, or one that may still turn out to.
    pub(super) fn may_have_bots(&self) -> bool {
        self.view.working_bots().next().is_some() || self.awaits_hand_ins()
    }

    /// Whether a hand-in that came in time is still arriving, or has yet to be checked.
    pub(super) fn awaits_hand_ins(&self) -> bool {
        !self.uploads.is_empty() || self.view.players().any(|(_, entrant)| entrant.unchecked().next().is_some())
    }
}
