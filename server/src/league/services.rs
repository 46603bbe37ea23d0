use std::{collections::BTreeMap, sync::Arc};

use gnumber_protocol::{ErrorCode, Refusal};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    model::{limits, metrics::Metrics},
    net::CpuBudgets,
    store::{self, Store, StoreError},
};

/// What every league needs to run.
pub(crate) struct Services {
    pub(crate) store: Store,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) cpu: CpuBudgets,
    pub(crate) tasks: TaskTracker,
    pub(crate) stopping: CancellationToken,
    /// What is wrong with each league that has been found unreadable, by id.
    pub(crate) damaged: Mutex<BTreeMap<String, String>>,
    /// Practice leagues take turns, so that however many there are, they leave time for real ones.
    pub(super) practice_turns: Semaphore,
}

impl Services {
    pub(crate) fn new(store: Store, metrics: Arc<Metrics>) -> Arc<Self> {
        let (cpu, tasks, stopping) = (CpuBudgets::new(), TaskTracker::new(), CancellationToken::new());
        Arc::new(Self {
            store,
            metrics,
            cpu,
            tasks,
            stopping,
            damaged: Mutex::default(),
            practice_turns: Semaphore::new(limits::PRACTICE_TURNS),
        })
    }

    /// Why a league's task has ended.
    pub(super) fn why_gone(&self) -> Refusal {
        if self.stopping.is_cancelled() {
            Refusal::new(ErrorCode::Unavailable, "The server is stopping. Try again once it is back.")
        } else {
            Refusal::new(ErrorCode::NotFound, "This league has been deleted. Join another, or `practice`.")
        }
    }

    /// The refusal for a failed read of a league. Damage is logged once, and remembered for the list of leagues.
    pub(crate) fn name_damage(&self, id: &str, error: StoreError) -> Refusal {
        let StoreError::Damaged(problem) = error else { return error.into() };
        if self.damaged.lock().insert(id.to_owned(), problem.clone()).is_none() {
            tracing::error!(league = id, problem, "a league is damaged; the others are served");
        }
        store::damaged(&format!("The league \"{id}\""), &problem)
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
