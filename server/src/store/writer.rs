//! The one writer. Batches that arrive while it is busy share its next transaction, and so one sync of the disk.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use sqlx::{AnyConnection, Connection};
use tokio::sync::{mpsc, oneshot};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{StoreError, Write, open::Owner, sqlite};
use crate::model::metrics::Metrics;

const BATCHES_PER_COMMIT: usize = 256;

struct Batch {
    writes: Vec<Write>,
    done: oneshot::Sender<Result<(), StoreError>>,
}

pub(super) struct Writer {
    /// Bounded all the same: each caller waits for its batch before it sends another.
    batches: mpsc::UnboundedSender<Batch>,
    is_failing: Arc<AtomicBool>,
    stop: CancellationToken,
    task: TaskTracker,
}

impl Writer {
    pub(super) fn spawn(owner: Owner, connection: AnyConnection, metrics: Arc<Metrics>) -> Self {
        let (batches, inbox) = mpsc::unbounded_channel();
        let writer =
            Self { batches, is_failing: Arc::default(), stop: CancellationToken::new(), task: TaskTracker::new() };
        let is_failing = Arc::clone(&writer.is_failing);
        let worker = Worker { owner, connection: Some(connection), is_failing, is_scrub_due: false, metrics };
        writer.task.spawn(worker.run(inbox, writer.stop.clone()));
        writer.task.close();
        writer
    }

    pub(super) async fn commit(&self, writes: Vec<Write>) -> Result<(), StoreError> {
        let (done, outcome) = oneshot::channel();
        self.batches.send(Batch { writes, done }).map_err(|_| StoreError::Closed)?;
        outcome.await.unwrap_or(Err(StoreError::Closed))
    }

    pub(super) fn is_failing(&self) -> bool {
        self.is_failing.load(Ordering::Relaxed)
    }

    pub(super) async fn close(&self) {
        self.stop.cancel();
        self.task.wait().await;
    }
}

struct Worker {
    owner: Owner,
    /// None after a failure: a new connection is the one cure for a restarted database and a half-done transaction.
    connection: Option<AnyConnection>,
    is_failing: Arc<AtomicBool>,
    /// A scrub that has not succeeded is tried again after each commit.
    is_scrub_due: bool,
    metrics: Arc<Metrics>,
}

impl Worker {
    async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Batch>, stop: CancellationToken) {
        let mut batches = Vec::new();
        while let Some(1..) = stop.run_until_cancelled(inbox.recv_many(&mut batches, BATCHES_PER_COMMIT)).await {
            let started = Instant::now();
            let outcome = self.commit(batches.iter().flat_map(|batch| &batch.writes).collect()).await;
            if batches.iter().any(|batch| !batch.writes.is_empty()) {
                self.metrics.commit_seconds.observe(started.elapsed().as_secs_f64());
            }
            self.report(&outcome);
            for batch in batches.drain(..) {
                batch.done.send(outcome.clone()).ok();
            }
        }
        if let Some(connection) = self.connection {
            connection.close().await.ok();
        }
    }

    async fn commit(&mut self, writes: Vec<&Write>) -> Result<(), StoreError> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.owner.reconnect().await?,
        };
        if let Err(error) = self.owner.in_time(&writes, execute(&mut connection, self.owner.begin(), &writes)).await {
            self.owner.in_time(&[], connection.close()).await.ok();
            return Err(error.into());
        }
        self.is_scrub_due |= !self.owner.is_remote() && writes.iter().any(|write| matches!(write, Write::Scrub));
        if self.is_scrub_due && matches!(sqlite::empty_log(&mut connection).await, Ok(true)) {
            self.is_scrub_due = false;
        }
        self.connection = Some(connection);
        Ok(())
    }

    fn report(&self, outcome: &Result<(), StoreError>) {
        let was_failing = self.is_failing.swap(outcome.is_err(), Ordering::Relaxed);
        match outcome {
            Ok(()) if was_failing => tracing::info!("the store can write again"),
            Ok(()) => {}
            Err(error) => {
                self.metrics.commit_failures.inc();
                if !was_failing {
                    tracing::error!(%error, "the store cannot write; leagues are held until it can");
                }
            }
        }
    }
}

async fn execute(connection: &mut AnyConnection, begin: &'static str, writes: &[&Write]) -> sqlx::Result<()> {
    let runs = Vec::from_iter(Write::runs(writes));
    if let [run] = runs[..]
        && run[0].is_one_statement()
    {
        return Write::execute_run(run, connection).await;
    }
    let mut transaction = connection.begin_with(begin).await?;
    for run in runs {
        Write::execute_run(run, &mut transaction).await?;
    }
    transaction.commit().await
}
