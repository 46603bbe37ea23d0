//! What runners ask of the hosted contests.

use std::{pin::pin, sync::Arc, time::Duration};

use bytes::Bytes;
use gnumber_engine::{
    contest::Group,
    record::{Format, Record},
};
use gnumber_protocol::{
    Refusal, Settings, Text, ToText,
    runner::{BotReport, Job, JobResult, LONGEST_WAIT_MS, Lease, LeaseOffer, LeaseRequest},
    text,
};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::{
    attempt::TriedLeague,
    handle::Contest,
    jobs::{Returned, lease_has_ended},
    list::Contests,
    records::{LeaseRecord, Purpose, read_file},
    runners::Runner,
    state::ContestState,
    view::ContestView,
};
use crate::{model::secret, net::off_thread, store::Store};

type LeaseJob = fn(&mut ContestState, &Runner) -> Result<Option<Lease>, Refusal>;

impl Contests {
    /// A job for this runner, as soon as there is one or until its wait is over.
    pub(crate) async fn lease(&self, request: LeaseRequest) -> Result<LeaseOffer, Refusal> {
        let give_up = Instant::now() + Duration::from_millis(request.wait_ms.min(LONGEST_WAIT_MS));
        let runner = self.runners.note(request.runner);
        if let Some(until) = self.runners.rests_until(&runner.info.id) {
            sleep_until(until.min(give_up)).await;
        }
        loop {
            let mut changed = pin!(self.runners.work.notified());
            changed.as_mut().enable();
            let offer = self.offer(&runner, request.checks_only).await?;
            if offer.lease.is_some() || Instant::now() >= give_up {
                return Ok(offer);
            }
            timeout_at(give_up, changed).await.ok();
        }
    }

    /// Checks come first, since a student is waiting for each. Then come finals, the first leagues of tries, and all else.
    async fn offer(&self, runner: &Arc<Runner>, checks_only: bool) -> Result<LeaseOffer, Refusal> {
        let mut contests = self.unfinished();
        contests.retain(|contest| contest.view().is_hosted());
        // Equals draw lots, or one busy ladder would keep another class from ever playing.
        contests.sort_by_cached_key(|_| secret::random_bytes::<4>());
        let mut kinds: Vec<LeaseJob> = vec![|state, runner| Ok(state.lease_check(runner))];
        if !checks_only {
            kinds.push(ContestState::lease_in_final);
            kinds.push(|state, runner| Ok(state.lease_try(runner, true)));
            kinds.push(ContestState::lease_in_spare_time);
        }
        let is_resting = self.runners.rests_until(&runner.info.id).is_some();
        let mut is_busy = false;
        for lease_job in kinds {
            for contest in &contests {
                let runner = Arc::clone(runner);
                let offer = contest.ask(move |state| {
                    let is_busy = !state.leases.is_empty() || state.awaits_finalists() && !state.uploads.is_empty();
                    Ok(LeaseOffer { lease: if is_resting { None } else { lease_job(state, &runner)? }, is_busy })
                });
                match offer.await {
                    Ok(offer) if offer.lease.is_some() => return Ok(offer),
                    Ok(offer) => is_busy |= offer.is_busy,
                    Err(refusal) if refusal.retry => return Err(refusal),
                    // One damaged or deleted contest must not hold up the others.
                    Err(_) => {}
                }
            }
        }
        Ok(LeaseOffer { lease: None, is_busy })
    }

    /// The file that a job names. That of a try is only in memory.
    pub(crate) async fn file_of_job(&self, store: &Store, sha256: &str) -> Result<Bytes, Refusal> {
        let not_stored = match read_file(store, sha256).await {
            Ok(file) => return Ok(file.into()),
            Err(refusal) => refusal,
        };
        for contest in self.unfinished() {
            let sha256 = sha256.to_owned();
            if let Ok(Some(file)) = contest.ask(move |state| Ok(state.tried_file(&sha256))).await {
                return Ok(file);
            }
        }
        Err(not_stored)
    }

    /// A lease's id starts with the uid of its contest.
    fn contest_of(&self, lease: &str) -> Result<Arc<Contest>, Refusal> {
        let is_its_own = |contest: &Arc<Contest>| lease.starts_with(&contest.view().record.uid);
        self.unfinished().into_iter().find(is_its_own).ok_or_else(lease_has_ended)
    }

    pub(crate) async fn renew(&self, id: String) -> Result<(), Refusal> {
        self.contest_of(&id)?.ask(move |state| state.renew(&id).map(drop)).await
    }

    pub(crate) async fn give_back(&self, id: String) -> Result<(), Refusal> {
        let contest = self.contest_of(&id)?;
        contest.ask(move |state| state.renew(&id).map(|_| drop(state.end_lease(&id)))).await
    }

    /// Stores a job's result. If there is none, or it is refused, the job is leased again later.
    pub(crate) async fn finish(&self, id: String, result: JobResult) -> Result<(), Refusal> {
        let contest = self.contest_of(&id)?;
        let LeaseRecord { id, purpose, job, .. } = contest.ask(move |state| state.renew(&id)).await?;
        let refused = match (purpose, job, result) {
            (_, _, JobResult::Failed { problem }) => return contest.ask(move |state| state.fail(&id, &problem)).await,
            (Purpose::Check { .. }, _, JobResult::Checked { ready, report }) => {
                return contest.ask(move |state| state.finish_check(&id, ready, report)).await;
            }
            (Purpose::League { group, .. }, Job::League { settings, .. }, JobResult::Played { record, reports }) => {
                let view = contest.view();
                match off_thread(move || Ok(recompute(&view, &group, &settings, &record, reports))).await? {
                    Ok(returned) => return contest.ask(move |state| state.finish_league(&id, returned)).await,
                    Err(problem) => text!("The record was refused. {problem}", problem),
                }
            }
            (Purpose::Try { .. }, _, JobResult::Tried { ready, report, record }) => {
                match off_thread(move || Ok(TriedLeague::read(ready, report, record))).await? {
                    Ok(league) => return contest.ask(move |state| state.finish_try(&id, league)).await,
                    Err(problem) => text!("The record was refused. {problem}", problem),
                }
            }
            _ => text!("The result is for another kind of job. Has the runner the server's version?"),
        };
        let refusal = Refusal::bad_request(refused.clone());
        contest.ask(move |state| state.fail(&id, &refused)).await?;
        Err(refusal)
    }
}

/// Of a record, only the rounds are kept. The error says why it is refused.
fn recompute(
    view: &ContestView,
    group: &Group,
    leased: &Settings,
    record: &str,
    reports: Vec<BotReport>,
) -> Result<Returned, Text> {
    let record = Record::parse(record.as_bytes()).map_err(|error| error.to_text())?;
    let is_same_league = record.settings.id == leased.id && record.settings.has_same_rules(leased);
    let seats = group.entrants.len();
    let has_same_seats = record.names.len() == seats && record.results.iter().all(|it| it.numbers.len() == seats);
    if record.format != Format::Jsonl || !is_same_league || !has_same_seats {
        return Err(text!("It has another id, other rules or other seats than the league that was leased."));
    }
    let mut rankings = record.verify().map_err(Text::verbatim)?;
    rankings.sort_by_key(|row| row.seat);
    let league = view.new_league(group).map_err(|refusal| refusal.message)?;
    let scores = rankings.iter().map(|row| row.score).collect();
    Ok(Returned { scores, reports, rows: league.played_elsewhere(record.results) })
}
