//! Hosted play: which job a runner gets next, and what its result changes.
//!
//! There is no queue. When a runner asks, the next job is worked out from the contest's state, and only its lease is
//! stored. A result is stored in the transaction that deletes its lease, so it is stored once.

use std::{collections::BTreeMap, sync::Arc};

use gnumber_engine::{
    contest::{Group, GroupResult, order_of_hand_ins},
    league::Phase,
};
use gnumber_protocol::{
    ErrorCode, Refusal, Text, ToText, quoted,
    runner::{BotReport, Job, JobSeat, Lease, PlayedJob, SeatBot},
    text,
};
use jiff::Timestamp;
use tokio::time::Instant;

use super::{
    hand_ins::shortened,
    records::{HandIn, LeaseRecord, Purpose},
    runners::Runner,
    state::{ContestState, HeldLease},
    view::ContestView,
};
use crate::{
    model::{limits, secret},
    store::Write,
};

/// A league that a runner has returned, and whose record recomputes.
pub(super) struct Returned {
    /// These two are by the league's seat.
    pub(super) scores: Vec<i64>,
    pub(super) reports: Vec<BotReport>,
    /// Those of the finished league itself.
    pub(super) rows: Vec<Write>,
}

pub(super) fn lease_has_ended() -> Refusal {
    Refusal::new(ErrorCode::NotFound, text!("That lease has ended. Drop its job, and ask for another."))
}

impl ContestView {
    /// A group's league as a job. A member who has no version in `versions` is absent.
    fn job(&self, group: &Group, versions: &BTreeMap<usize, u32>) -> Result<Job, Refusal> {
        let mut players = Vec::new();
        for seat in group.members() {
            let entrant = &self.entrants[seat];
            let hand_in = versions.get(&seat).and_then(|&version| entrant.version(version));
            let bot = hand_in.map_or(SeatBot::Absent, |hand_in| SeatBot::HandIn(hand_in.code()));
            players.push(JobSeat { name: entrant.public_name(seat), bot });
        }
        let job = gnumber_bots::contest::league_job(&self.schedule, group, players);
        job.map_err(|error| Refusal::bad_request(error.to_text()))
    }

    /// What a runner was given for a league that has been played, and is still kept.
    pub(crate) fn played_job(&self, league: &str) -> Result<PlayedJob, Refusal> {
        self.check_is_hosted()?;
        let ladder = self.ladder.leagues();
        let mut groups = ladder.iter().chain(self.closed_groups());
        let group = groups.find(|group| *group.id == *league).map(Arc::as_ref);
        let Some(group @ Group { result: Some(result), .. }) = group else {
            let message =
                text!("The contest has no league {league} in a closed heat or on its ladder.", league = quoted(league));
            return Err(Refusal::new(ErrorCode::NotFound, message).because("no_contest_league"));
        };
        if result.is_seed_lost {
            return Err(Refusal::bad_request(text!(
                "gnumber 0.2.0 played that league, and kept no seed to repeat it with."
            )));
        }
        let mut files = BTreeMap::new();
        for (&seat, &version) in &result.versions {
            let route = format!("/v1/contests/{}/players/{seat}/code/{version}", self.settings().id);
            files.extend(self.entrants[seat].version(version).map(|hand_in| (hand_in.shown.sha256.clone(), route)));
        }
        Ok(PlayedJob { job: self.job(group, &result.versions)?, files })
    }

    /// The code with which a group would be played now. A member who has been removed has none.
    fn bots_of(&self, group: &Group) -> impl Iterator<Item = (usize, &HandIn)> {
        let playing = group.members().filter(|&seat| !self.entrants[seat].occupant.is_removed);
        playing.filter_map(|seat| Some((seat, self.entrants[seat].playing()?)))
    }
}

impl ContestState {
    /// Does what is due in a hosted contest.
    pub(super) fn advance_hosted(&mut self, now: Instant) {
        self.fail_what_no_runner_passed();
        if self.awaits_finalists() && !self.awaits_hand_ins() {
            self.begin_final();
        }
        let over = self.leases.values().filter(|lease| lease.ends <= now || !self.is_wanted(&lease.record));
        for id in Vec::from_iter(over.map(|lease| lease.record.id.clone())) {
            self.end_lease(&id);
        }
    }

    pub(super) fn awaits_finalists(&self) -> bool {
        self.view.record.phase == Phase::Playing && self.view.schedule.order().is_none()
    }

    fn begin_final(&mut self) {
        let view = self.view.clone();
        let bots = view.working_bots().map(|(seat, bot)| (seat, bot.content(), &*view.entrants[seat].occupant.name));
        let order = order_of_hand_ins(bots);
        if order.is_empty() {
            return self.wait_for_bots();
        }
        self.record_mut().ladder_league_ms = view.ladder_league_ms();
        self.schedule_mut().begin(order.len(), order);
        self.discard_what_does_not_count();
    }

    /// Whether a job's result would still be of use. A league is played again without a student who has been removed,
    /// and with one who has been restored.
    fn is_wanted(&self, lease: &LeaseRecord) -> bool {
        match &lease.purpose {
            _ if self.view.is_finished() => false,
            Purpose::Check { .. } => true,
            Purpose::Try { seat, uid, .. } => self.is_try_going(*seat, uid),
            Purpose::League { group, .. } if group.heat == 0 && !self.view.is_ladder() => false,
            Purpose::League { group, versions } => {
                group.members().all(|seat| versions.contains_key(&seat) != self.view.entrants[seat].occupant.is_removed)
            }
        }
    }

    /// A new hand-in comes first, since a student is waiting. Then comes code that this kind of runner has not tried.
    pub(super) fn lease_check(&mut self, runner: &Runner) -> Option<Lease> {
        let view = self.view.clone();
        let is_free = |seat: usize, hand_in: &HandIn| !self.is_being_checked(seat, hand_in.shown.version);
        let mut new = Vec::new();
        for (seat, entrant) in view.entrants.iter().enumerate() {
            if let Some(oldest) = entrant.unchecked().find(|it| self.may_check(runner, it) && is_free(seat, it)) {
                // Whoever has the fewest waiting goes first, so that one student's many uploads delay nobody else.
                let turn = (entrant.unchecked().count(), oldest.time());
                new.push((turn, (seat, oldest)));
            }
        }
        let new = new.into_iter().min_by_key(|(turn, _)| *turn).map(|(_, hand_in)| hand_in);
        let untried = || view.working_bots().find(|&(seat, bot)| runner.has_yet_to_check(bot) && is_free(seat, bot));
        let (seat, hand_in) = new.or_else(untried).filter(|_| !view.is_finished())?;
        let kind = runner.kind_for(hand_in).map(str::to_owned);
        let job = Job::Check { code: hand_in.code(), settings: view.settings().league.clone() };
        Some(self.lease(runner, Purpose::Check { seat, version: hand_in.shown.version, kind }, job))
    }

    fn is_being_checked(&self, seat: usize, version: u32) -> bool {
        self.leases.values().any(|lease| match lease.record.purpose {
            Purpose::Check { seat: own, version: checked, .. } => (own, checked) == (seat, version),
            Purpose::League { .. } | Purpose::Try { .. } => false,
        })
    }

    /// If no runner can be expected to have its language, any runner checks it, and so tells the student.
    fn may_check(&self, runner: &Runner, hand_in: &HandIn) -> bool {
        match (runner.kind_for(hand_in), &hand_in.shown.language) {
            (None, Some(language)) => self.is_released || !self.expects_runner_with(language),
            _ => runner.has_yet_to_check(hand_in),
        }
    }

    /// After a restart, the runners come back one by one.
    pub(super) fn awaits_returning_runners(&self) -> bool {
        self.loaded.is_some_and(|loaded| Timestamp::now() < loaded + limits::RUNNER_SILENCE)
    }

    fn expects_runner_with(&self, language: &str) -> bool {
        self.awaits_returning_runners()
            || self.runners.have_had(language)
            || self.view.working_bots().any(|(_, bot)| bot.shown.language.as_deref() == Some(language))
    }

    pub(super) fn lease_in_final(&mut self, runner: &Runner) -> Result<Option<Lease>, Refusal> {
        let group = (self.view.record.phase == Phase::Playing).then(|| self.next_in_final(runner)).flatten();
        self.lease_league(runner, group)
    }

    /// The work that nobody is waiting for at this moment: the ladder, and the later leagues of tries.
    pub(super) fn lease_in_spare_time(&mut self, runner: &Runner) -> Result<Option<Lease>, Refusal> {
        self.is_turn_of_tries ^= true;
        if self.is_turn_of_tries
            && let Some(lease) = self.lease_try(runner, false)
        {
            return Ok(Some(lease));
        }
        let group = self.view.is_ladder().then(|| self.next_on_ladder(runner)).flatten();
        Ok(self.lease_league(runner, group)?.or_else(|| self.lease_try(runner, false)))
    }

    fn lease_league(&mut self, runner: &Runner, group: Option<Group>) -> Result<Option<Lease>, Refusal> {
        let Some(group) = group else { return Ok(None) };
        let versions = self.view.bots_of(&group).map(|(seat, bot)| (seat, bot.shown.version)).collect();
        let job = self.view.job(&group, &versions)?;
        Ok(Some(self.lease(runner, Purpose::League { group, versions }, job)))
    }

    fn next_on_ladder(&mut self, runner: &Runner) -> Option<Group> {
        let view = &self.view;
        let takes_slow_bots = self.has_room_for_slow_league(runner);
        let may_play = |bot: &HandIn| runner.has_passed(bot) && (takes_slow_bots || !bot.is_slow());
        let bots = Vec::from_iter(view.working_bots().filter(|(_, bot)| may_play(bot)).map(|(seat, _)| seat));
        let running = Vec::from_iter(self.leased_groups());
        // After a restart, a leased league may have the highest number so far.
        let number = running.iter().map(|group| group.number + 1).fold(self.next_ladder_league, usize::max);
        let players = view.players().count();
        let group_size = view.schedule.group_size(players);
        let members = view.ladder.next(&bots, &running, number, group_size, view.settings().heats as usize)?;
        self.next_ladder_league = number + 1;
        Some(view.schedule.group(0, number, &members, players))
    }

    /// A league with a slow bot can last for minutes, so the ladder gives a runner only one of them for each place.
    fn has_room_for_slow_league(&self, runner: &Runner) -> bool {
        let own = self.leases.values().filter(|lease| lease.record.runner == runner.info.id);
        let slow = own.filter(|lease| match &lease.record.purpose {
            Purpose::League { group, .. } => self.view.bots_of(group).any(|(_, bot)| bot.is_slow()),
            Purpose::Check { .. } | Purpose::Try { .. } => false,
        });
        slow.count() < runner.info.leagues_at_once.max(1)
    }

    /// Runners play several heats at once. Those that were dealt while a student was removed are dealt again with her.
    pub(super) fn take_back_heats_that_lack_a_bot(&mut self) {
        if !self.view.is_hosted() || self.view.is_finished() || self.view.schedule.open_heats().is_empty() {
            return;
        }
        let present = Vec::from_iter(self.view.working_bots().map(|(seat, _)| seat));
        for group in Arc::make_mut(&mut self.view.schedule).take_back_heats_without(&present) {
            self.unsaved.delete_group(&group);
            if let Some(lease) = self.lease_of(&group) {
                self.end_lease(&lease);
            }
        }
    }

    fn lease_of(&self, league: &Group) -> Option<String> {
        let is_its =
            |record: &&LeaseRecord| matches!(&record.purpose, Purpose::League { group, .. } if group.id == league.id);
        self.leases.values().map(|lease| &lease.record).find(is_its).map(|record| record.id.clone())
    }

    /// A heat is dealt only once every earlier league has a runner, so that a removal takes effect soon.
    fn next_in_final(&mut self, runner: &Runner) -> Option<Group> {
        if self.unleased_groups().next().is_none() && self.view.schedule.can_deal() {
            let present = Vec::from_iter(self.view.working_bots().map(|(seat, _)| seat));
            if !present.is_empty() {
                self.deal(&present);
            }
        }
        self.unleased_groups().find(|group| self.can_play(runner, group)).map(|group| Group::clone(group))
    }

    fn can_play(&self, runner: &Runner, group: &Group) -> bool {
        self.view.bots_of(group).all(|(seat, bot)| {
            let may_play_anyway = self.play_anywhere.contains(&seat) && runner.kind_for(bot).is_some();
            runner.has_passed(bot) || may_play_anyway
        })
    }

    /// The seats whose bots no runner that is there has passed, or may still pass.
    pub(super) fn bots_that_fail_everywhere(&self) -> Vec<usize> {
        let runners = self.runners.all();
        let may_pass = |bot| runners.iter().any(|runner| runner.has_passed(bot) || runner.has_yet_to_check(bot));
        self.view.working_bots().filter(|(_, bot)| !may_pass(bot)).map(|(seat, _)| seat).collect()
    }

    fn leased_groups(&self) -> impl Iterator<Item = &Group> {
        self.leases.values().filter_map(|lease| match &lease.record.purpose {
            Purpose::League { group, .. } => Some(group),
            Purpose::Check { .. } | Purpose::Try { .. } => None,
        })
    }

    fn unleased_groups(&self) -> impl Iterator<Item = &Arc<Group>> {
        self.view.schedule.unplayed().filter(|group| !self.leased_groups().any(|leased| leased.id == group.id))
    }

    /// Why some jobs wait although there are runners, for the organiser.
    pub(super) fn missing_runner(&self) -> Option<Text> {
        let runners = self.runners.all();
        if runners.is_empty() || !self.view.is_hosted() || self.view.is_finished() {
            return None;
        }
        for (_, entrant) in self.view.players() {
            for hand_in in entrant.playing().into_iter().chain(entrant.unchecked()) {
                let language = hand_in.shown.language.as_deref().unwrap_or_default();
                if runners.iter().all(|runner| runner.kind_for(hand_in).is_none()) && self.expects_runner_with(language)
                {
                    return Some(text!(
                        "No runner has {language}, so the bots written in it wait. Start one that has.",
                        language
                    ));
                }
            }
        }
        if let Some(seat) = self.bots_that_fail_everywhere().into_iter().find(|it| !self.play_anywhere.contains(it)) {
            return Some(text!(
                "The bot of {name} fails its check on every runner that is there now, so its leagues wait. Bring \
                 back the runner on which it passed, or say resume in the final to play it all the same.",
                name = quoted(&self.view.entrants[seat].occupant.name)
            ));
        }
        let is_checking = self.view.working_bots().any(|(_, bot)| runners.iter().any(|it| it.has_yet_to_check(bot)));
        let stuck = self.unleased_groups().find(|group| !runners.iter().any(|runner| self.can_play(runner, group)))?;
        let message = text!(
            "No one runner can play all the bots of {id}. Give the runners the same languages and packages.",
            id = stuck.id
        );
        (!is_checking).then_some(message)
    }

    pub(super) fn lease(&mut self, runner: &Runner, purpose: Purpose, job: Job) -> Lease {
        let id = format!("{}{}", self.view.record.uid, secret::new_uid());
        let record = LeaseRecord { id: id.clone(), runner: runner.info.id.clone(), purpose, job: job.clone() };
        if !matches!(record.purpose, Purpose::Try { .. }) {
            self.unsaved.lease(&record);
        }
        self.leases.insert(id.clone(), HeldLease::new(record, Some(Instant::now())));
        Lease { id, lasts_ms: limits::LEASE.as_millis() as u64, job }
    }

    /// Gives a lease that still stands its whole time again.
    pub(super) fn renew(&mut self, id: &str) -> Result<LeaseRecord, Refusal> {
        let record = self.leases.get(id).filter(|lease| !lease.has_failed).map(|lease| lease.record.clone());
        let record = record.filter(|record| self.is_wanted(record)).ok_or_else(lease_has_ended)?;
        self.leases.entry(id.to_owned()).and_modify(|lease| lease.ends = Instant::now() + limits::LEASE);
        self.runners.note_alive(&record.runner);
        Ok(record)
    }

    pub(super) fn end_lease(&mut self, id: &str) -> Option<HeldLease> {
        let lease = self.leases.remove(id)?;
        if matches!(lease.record.purpose, Purpose::Try { .. }) {
            // Only a commit tells the runners of new work otherwise.
            self.runners.work.notify_waiters();
        } else {
            self.unsaved.delete_lease(id);
        }
        Some(lease)
    }

    /// The job is leased again once this lease has run out.
    pub(super) fn fail(&mut self, id: &str, problem: &Text) -> Result<(), Refusal> {
        let record = self.renew(id)?;
        // A runner that lacks the language gets a check only if no runner is expected to have it.
        if let Purpose::Check { seat, version, kind: None } = record.purpose {
            let hand_in = self.view.entrants[seat].version(version);
            let language = hand_in.and_then(|hand_in| hand_in.shown.language.as_deref()).unwrap_or_default();
            let problem = Some(text!(
                "It is written in {language}, which no runner has. Ask the organiser to install that and then hand \
                 it in again, or use another language.",
                language
            ));
            return self.finish_check(id, false, BotReport { problem, ..BotReport::default() });
        }
        if let Purpose::Try { seat, .. } = record.purpose {
            self.fail_try(seat);
        }
        self.leases.entry(id.to_owned()).and_modify(|lease| lease.has_failed = true);
        let problem = shortened(problem);
        tracing::warn!(?problem, "a runner's job failed, and will be leased again");
        self.runners.note_outcome(&record.runner, Some(problem));
        Ok(())
    }

    pub(super) fn finish_check(&mut self, id: &str, is_ready: bool, report: BotReport) -> Result<(), Refusal> {
        let LeaseRecord { runner, purpose, .. } = self.renew(id)?;
        let Purpose::Check { seat, version, kind } = purpose else { return Err(lease_has_ended()) };
        self.runners.note_outcome(&runner, None);
        self.end_lease(id);
        self.note_check(seat, version, kind, is_ready, report);
        Ok(())
    }

    pub(super) fn finish_league(&mut self, id: &str, returned: Returned) -> Result<(), Refusal> {
        let LeaseRecord { runner, purpose, .. } = self.renew(id)?;
        let Purpose::League { group, versions } = purpose else { return Err(lease_has_ended()) };
        self.runners.note_outcome(&runner, None);
        let started = self.end_lease(id).and_then(|lease| lease.started);
        let took_ms = started.map(|started| started.elapsed().as_millis() as u64);
        let mut result = GroupResult { scores: returned.scores, took_ms, versions, ..GroupResult::default() };
        for (entrant, seat) in group.seats() {
            let report = returned.reports.get(seat).cloned().unwrap_or_default();
            result.problems.extend(report.problem.as_ref().map(|problem| (entrant, shortened(problem))));
            let adds_to_final_ms = self.view.added_to_final_ms(&report);
            if report != BotReport::default() {
                self.unsaved.report(&group.id, entrant, report);
            }
            if let Some(&version) = result.versions.get(&entrant).filter(|_| group.heat == 0) {
                self.add_to_mean(entrant, version, result.scores[seat]);
                // A check sees only the first rounds of a slow bot, which may get slower as its history grows.
                self.edit_hand_in(entrant, version, |hand_in| hand_in.shown.adds_to_final_ms = adds_to_final_ms);
            }
        }
        self.unsaved.writes.extend(returned.rows);
        self.record(Group { result: Some(result), ..group });
        Ok(())
    }

    /// A version keeps its mean on the ladder after its leagues have been deleted.
    fn add_to_mean(&mut self, seat: usize, version: u32, points: i64) {
        self.edit_hand_in(seat, version, |HandIn { shown, .. }| {
            let total = shown.score.unwrap_or_default() * f64::from(shown.leagues) + points as f64;
            shown.leagues += 1;
            shown.score = Some(total / f64::from(shown.leagues));
        });
    }
}
