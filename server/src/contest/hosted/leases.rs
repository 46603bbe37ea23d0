//! Handing jobs to runners, and taking their results.

use std::{pin::pin, sync::Arc, time::Duration};

use gnumber_engine::league::Phase;
use gnumber_protocol::{
    ErrorCode, Refusal,
    runner::{JobResult, LONGEST_WAIT_MS, Lease, LeaseOffer, LeaseRequest},
};
use tokio::time::{Instant, timeout_at};

use super::{
    hand_ins::note_check,
    hosting::Hosting,
    jobs::{Played, job_of},
    ledger::Ledger,
    records::{LeaseRecord, Task, start_of},
    runners::speaks,
    schedule,
};
use crate::{
    contest::state::Contest,
    model::{limits, secret},
    net::off_thread,
};

/// A waiting runner looks again this often, for what changes no ledger: the start of a final, or a new player.
const LOOK_EVERY: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Check,
    League,
}

fn lost() -> Refusal {
    Refusal::new(ErrorCode::NotFound, "That lease has ended. Drop its job, and ask for another.")
}

impl Hosting {
    /// A job for this runner, as soon as there is one or until its wait is over.
    pub(crate) async fn lease(self: &Arc<Self>, request: LeaseRequest) -> Result<LeaseOffer, Refusal> {
        let give_up = Instant::now() + Duration::from_millis(request.wait_ms.min(LONGEST_WAIT_MS));
        let request = Arc::new(request);
        self.runners.note(&request.runner);
        loop {
            let mut changed = pin!(self.changed.notified());
            changed.as_mut().enable();
            // Before the offer, in case the last lease ends between the two.
            let is_busy = self.unfinished().iter().any(|contest| contest.view().hosted.has_leases);
            let lease = self.offer(&request).await?;
            if lease.is_some() || Instant::now() >= give_up {
                return Ok(LeaseOffer { lease, is_busy });
            }
            timeout_at(give_up.min(Instant::now() + LOOK_EVERY), changed).await.ok();
        }
    }

    /// Checks come first, since a student is waiting for each. Then come finals, and then ladders.
    async fn offer(self: &Arc<Self>, request: &Arc<LeaseRequest>) -> Result<Option<Lease>, Refusal> {
        if self.runners.is_resting(&request.runner.id) {
            return Ok(None);
        }
        let mut contests = self.unfinished();
        // Among equals by lot, or one busy ladder would keep another class from ever playing.
        contests.sort_by_cached_key(|it| (it.view().record.phase == Phase::Waiting, secret::random_bytes::<4>()));
        let everyone = Arc::new(self.runners.all());
        for wanted in [Wanted::Check].into_iter().chain((!request.checks_only).then_some(Wanted::League)) {
            for contest in &contests {
                let (request, everyone, own) = (Arc::clone(request), Arc::clone(&everyone), Arc::clone(contest));
                let offer = self.with(contest, move |ledger, terms| {
                    let can_play =
                        |ledger: &Ledger, bot| speaks(&request.runner, ledger.version(bot).language.as_deref());
                    // If no runner has its language, any checks it, and so tells the student.
                    let nobody_can =
                        |bot| !everyone.iter().any(|other| speaks(other, ledger.version(bot).language.as_deref()));
                    let task = match wanted {
                        Wanted::Check => schedule::next_check(ledger, &|bot| can_play(ledger, bot) || nobody_can(bot)),
                        Wanted::League => schedule::next_league(ledger, terms, &can_play),
                    };
                    let Some(task) = task else { return Ok(None) };
                    let (id, job) = (format!("{}{}", own.uid, secret::new_uid()), job_of(&own, ledger, &task)?);
                    let (runner, group_size) = (request.runner.id.clone(), terms.group_size);
                    ledger.add_lease(LeaseRecord { id: id.clone(), runner, task, group_size });
                    Ok(Some(Lease { id, lasts_ms: limits::LEASE.as_millis() as u64, job }))
                });
                match offer.await {
                    Ok(Some(lease)) => return Ok(Some(lease)),
                    Err(refusal) if refusal.retry => return Err(refusal),
                    // One damaged or deleted contest must not hold up the others.
                    Ok(None) | Err(_) => {}
                }
            }
        }
        Ok(None)
    }

    /// Renews a lease that still stands, and runs `work`.
    async fn with_lease(
        self: &Arc<Self>,
        id: &str,
        work: impl FnOnce(&mut Ledger, &str) + Send + 'static,
    ) -> Result<(Arc<Contest>, LeaseRecord), Refusal> {
        let is_its_own = |contest: &Arc<Contest>| id.starts_with(&contest.uid);
        let (contest, id) = (self.unfinished().into_iter().find(is_its_own).ok_or_else(lost)?, id.to_owned());
        let record = self.with(&contest, move |ledger, terms| {
            let lease = ledger.lease(&id).filter(|lease| terms.wants(&lease.record)).ok_or_else(lost)?;
            lease.ends = Instant::now() + limits::LEASE;
            let record = lease.record.clone();
            work(ledger, &id);
            Ok(record)
        });
        let record = record.await?;
        self.runners.note_alive(&record.runner);
        Ok((contest, record))
    }

    /// Ends a lease that still stands, in one commit with whatever `work` changes.
    async fn end_lease(
        self: &Arc<Self>,
        id: &str,
        work: impl FnOnce(&mut Ledger) + Send + 'static,
    ) -> Result<(), Refusal> {
        let end = |ledger: &mut Ledger, id: &str| {
            ledger.end_leases(|lease| lease.record.id == id);
            work(ledger);
        };
        self.with_lease(id, end).await.map(drop)
    }

    pub(crate) async fn renew(self: &Arc<Self>, id: &str) -> Result<(), Refusal> {
        self.with_lease(id, |_, _| {}).await.map(drop)
    }

    pub(crate) async fn give_back(self: &Arc<Self>, id: &str) -> Result<(), Refusal> {
        self.end_lease(id, |_| {}).await
    }

    /// Stores a job's result. If there is none, or it is refused, the job is leased again later.
    pub(crate) async fn finish(self: &Arc<Self>, id: &str, result: JobResult) -> Result<(), Refusal> {
        let (contest, LeaseRecord { runner, task, .. }) = self.with_lease(id, |_, _| {}).await?;
        let refused = match (task, result) {
            (_, JobResult::Failed { problem }) => return self.fail(id, &problem).await,
            (Task::Check(bot), JobResult::Checked { ready, report }) => {
                self.runners.note_outcome(&runner, None);
                return self.end_lease(id, move |ledger| note_check(ledger, bot, ready, report)).await;
            }
            (Task::League(stage, bots), JobResult::Played { record, reports }) => {
                match off_thread(move || Ok(Played::recompute(&contest, stage, &bots, &record))).await? {
                    Ok(played) => {
                        self.runners.note_outcome(&runner, None);
                        return self.end_lease(id, |ledger| played.store(ledger, reports)).await;
                    }
                    Err(problem) => format!("The record was refused. {problem}"),
                }
            }
            _ => "The result is for another kind of job. Has the runner the server's version?".to_owned(),
        };
        self.fail(id, &refused).await?;
        Err(Refusal::bad_request(refused))
    }

    async fn fail(self: &Arc<Self>, id: &str, problem: &str) -> Result<(), Refusal> {
        let set_aside =
            |ledger: &mut Ledger, id: &str| ledger.lease(id).into_iter().for_each(|lease| lease.has_failed = true);
        let ((_, lease), problem) = (self.with_lease(id, set_aside).await?, start_of(problem));
        tracing::warn!(?problem, "a runner's job failed, and will be leased again");
        self.runners.note_outcome(&lease.runner, Some(problem));
        Ok(())
    }
}
