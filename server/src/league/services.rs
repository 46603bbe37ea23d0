use std::sync::Arc;

use gnumber_protocol::Refusal;
use tokio::sync::Semaphore;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    model::{limits, metrics::Metrics},
    net::CpuBudgets,
    store::{Store, StoreError},
};

/// What every league needs to run.
pub(crate) struct Services {
    pub(crate) store: Store,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) cpu: CpuBudgets,
    pub(crate) tasks: TaskTracker,
    pub(crate) stopping: CancellationToken,
    /// Practice leagues take turns, so that however many there are, they leave time for real ones.
    pub(super) practice_turns: Semaphore,
}

impl Services {
    pub(crate) fn new(store: Store, metrics: Arc<Metrics>) -> Arc<Self> {
        let (cpu, tasks, stopping) = (CpuBudgets::new(), TaskTracker::new(), CancellationToken::new());
        Arc::new(Self { store, metrics, cpu, tasks, stopping, practice_turns: Semaphore::new(limits::PRACTICE_TURNS) })
    }

    /// Runs `work` in a task of its own, so that a client who hangs up cannot leave it half done.
    pub(crate) async fn to_the_end<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T, Refusal>> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.tasks.spawn(work).await.map_err(|_| StoreError::Closed)?
    }

    /// Ends every task and connection, then closes the store.
    pub(crate) async fn close(&self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.store.close().await;
    }
}
