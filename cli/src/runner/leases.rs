//! Taking jobs on leases, renewing those while the work lasts, and returning the results.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::{anyhow, ensure};
use gnumber_protocol::{
    AsData, ErrorCode,
    runner::{Code, Job, JobResult, LONGEST_WAIT_MS, Lease, LeaseOffer, LeaseRequest, RunnerInfo},
};
use gnumber_runner::{HandIn, Kind, Launcher, Problem, Worker};
use reqwest::Method;
use tokio::{
    runtime::Handle,
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::link::{Link, LinkError};

const PAUSE: Duration = Duration::from_secs(1);
/// After jobs have failed, the wait is a pause for each, and at most so many.
const LONGEST_PAUSES: u32 = 30;
/// With `--once`, there is no more work when the server has had none for this long, and no other runner is at work.
const ONCE_WAIT_MS: u64 = 3000;
/// How long a silent server is tried again: for a job's code or result, and with `--once` for a lease.
const PATIENCE: Duration = Duration::from_secs(60);
/// With `--once`, so many failed jobs in a row mean that this machine is of no use.
const MOST_FAILURES: u32 = 5;
/// For ending a job and giving it back, once we are told to stop.
const TIME_TO_STOP: Duration = Duration::from_secs(3);
/// A job that has lasted this long has a slow bot, which may well be asleep. The next job then begins beside it.
const SLOW_JOB: Duration = Duration::from_secs(1);

pub(crate) struct Runner {
    pub(crate) link: Link,
    pub(crate) info: RunnerInfo,
    pub(crate) worker: Worker,
    pub(crate) is_once: bool,
    pub(crate) stop: CancellationToken,
    /// An outage is logged once, however many requests fail.
    pub(crate) is_cut_off: AtomicBool,
    pub(crate) failures_in_a_row: AtomicU32,
}

impl Runner {
    /// Does one job after another, but waits for a slow one only when `most_at_once` are going. A runner has several of
    /// these loops.
    pub(crate) async fn take_jobs(self: Arc<Self>, checks_only: bool, most_at_once: usize) -> anyhow::Result<()> {
        let mut jobs = JoinSet::new();
        let outcome = self.begin_jobs(&mut jobs, checks_only, most_at_once).await;
        if outcome.is_err() {
            self.stop.cancel();
        }
        jobs.join_all().await;
        outcome
    }

    async fn begin_jobs(
        self: &Arc<Self>,
        jobs: &mut JoinSet<()>,
        checks_only: bool,
        most_at_once: usize,
    ) -> anyhow::Result<()> {
        loop {
            while jobs.try_join_next().is_some() {}
            if jobs.len() >= most_at_once {
                jobs.join_next().await;
            }
            let failures = self.failures_in_a_row.load(Ordering::Relaxed);
            ensure!(!self.is_once || failures < MOST_FAILURES, "{failures} jobs in a row failed on this machine.");
            // After a failure, another runner gets the chance to take the job.
            self.stop.run_until_cancelled(sleep(PAUSE * failures.min(LONGEST_PAUSES))).await;

            let Some(offer) = self.stop.run_until_cancelled(self.ask_for_job(checks_only)).await else { return Ok(()) };
            match offer.map_err(explain)? {
                LeaseOffer { lease: Some(lease), .. } => {
                    jobs.spawn(Arc::clone(self).work(lease));
                    let _ = timeout(SLOW_JOB, jobs.join_next()).await;
                }
                LeaseOffer { is_busy: false, .. } if self.is_once && jobs.is_empty() => return Ok(()),
                LeaseOffer { .. } => {}
            }
        }
    }

    async fn ask_for_job(&self, checks_only: bool) -> Result<LeaseOffer, LinkError> {
        let wait_ms = if self.is_once { ONCE_WAIT_MS } else { LONGEST_WAIT_MS };
        let request = LeaseRequest { runner: self.info.clone(), checks_only, wait_ms };
        let patience = if self.is_once { PATIENCE } else { Duration::MAX };
        self.insist(patience, || self.link.json(self.link.request(Method::POST, "/v1/runner/leases").json(&request)))
            .await
    }

    async fn work(self: Arc<Self>, Lease { id, lasts_ms, job }: Lease) {
        let path = format!("/v1/runner/leases/{id}");
        let started = Instant::now();
        let what = match &job {
            Job::Check { code, .. } => format!("check of {:.12}", code.sha256),
            Job::League { settings, .. } => format!("league {}", settings.id),
            Job::Try(job) => format!("try of {:.12}", job.code.sha256),
        };
        let launcher = Launcher::default();
        let mut work = tokio::task::spawn_blocking({
            let runner = Arc::clone(&self);
            let launcher = launcher.clone();
            move || runner.worker.work(&job, &|code| Handle::current().block_on(runner.fetch(code)), &launcher)
        });
        let result = tokio::select! {
            biased;
            () = self.stop.cancelled() => None,
            result = &mut work => Some(result.unwrap_or_else(|panic| JobResult::Failed { problem: panic.to_string().into() })),
            () = self.renew_until_lost(&path, lasts_ms) => None,
        };
        let Some(result) = result else {
            tracing::info!("dropping the {what}");
            launcher.interrupt();
            let give_back = self.link.send(self.link.request(Method::DELETE, &path));
            let _ = timeout(TIME_TO_STOP, async { tokio::join!(work, give_back) }).await;
            return;
        };

        let send =
            self.insist(PATIENCE, || self.link.send(self.link.request(Method::PUT, &path).json(&AsData(&result))));
        // A long record can take longer to send than a lease lasts. Once it has arrived, the lease is gone.
        let keep_lease = async {
            self.renew_until_lost(&path, lasts_ms).await;
            std::future::pending().await
        };
        let sent = tokio::select! {
            sent = send => sent,
            () = keep_lease => return,
            () = async { self.stop.cancelled().await; sleep(TIME_TO_STOP).await } => return,
        };
        // A try that has been replaced takes its file with it, and that is no fault of this machine.
        let is_unwanted = matches!(&sent, Err(LinkError::Refused(refusal)) if refusal.code == ErrorCode::NotFound);
        match (&result, sent) {
            (JobResult::Failed { problem }, _) => tracing::error!("cannot do the {what}: {problem}"),
            (_, Err(error)) => tracing::warn!("the server did not take the result of the {what}: {error}"),
            (_, Ok(_)) => tracing::info!("finished the {what} in {:.1?}", started.elapsed()),
        }
        if matches!(result, JobResult::Failed { .. }) && !is_unwanted {
            self.failures_in_a_row.fetch_add(1, Ordering::Relaxed);
        } else {
            self.failures_in_a_row.store(0, Ordering::Relaxed);
        }
    }

    /// While the server is silent the work goes on, since the lease may well outlast its restart.
    async fn renew_until_lost(&self, path: &str, lasts_ms: u64) {
        let period = Duration::from_millis(lasts_ms / 4);
        loop {
            sleep(period).await;
            let renew = self.link.send(self.link.request(Method::POST, &format!("{path}/renew")));
            if matches!(timeout(period, renew).await, Ok(Err(LinkError::Refused(refusal))) if !refusal.retry) {
                return;
            }
        }
    }

    async fn fetch(&self, code: &Code) -> Result<HandIn, Problem> {
        let fetch = || self.link.send(self.link.request(Method::GET, &format!("/v1/runner/code/{}", code.sha256)));
        match self.insist(PATIENCE, fetch).await {
            Ok(bytes) => HandIn::unpack(&code.filename, &bytes, code.start.as_deref()),
            Err(error) => Err(Problem::new(Kind::Machine, format!("The hand-in cannot be fetched: {error}"))),
        }
    }

    /// Repeats a request until the server answers it or refuses for good, or `patience` has passed.
    async fn insist<T, F>(&self, patience: Duration, request: impl Fn() -> F) -> Result<T, LinkError>
    where
        F: Future<Output = Result<T, LinkError>>,
    {
        let started = Instant::now();
        loop {
            match request().await {
                Err(error) if error.may_pass() && started.elapsed() < patience => {
                    if !self.is_cut_off.swap(true, Ordering::Relaxed) {
                        tracing::warn!("{error} Trying again.");
                    }
                    sleep(PAUSE).await;
                }
                answer => {
                    if answer.is_ok() && self.is_cut_off.swap(false, Ordering::Relaxed) {
                        tracing::info!("the server answers again");
                    }
                    return answer;
                }
            }
        }
    }
}

fn explain(error: LinkError) -> anyhow::Error {
    match &error {
        LinkError::Refused(refusal) if refusal.code == ErrorCode::Unauthorized => {
            anyhow!(
                "The server does not know this runner's token. Set {} to the server's.",
                crate::saved_token::RUNNER.variable
            )
        }
        LinkError::Refused(refusal) if refusal.code == ErrorCode::NotFound => {
            anyhow!("This server has no hosted play. It needs gnumber 0.2.0 or later.")
        }
        _ => anyhow!("{error}"),
    }
}
