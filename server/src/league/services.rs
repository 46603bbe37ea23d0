use std::{collections::BTreeMap, sync::Arc};

use gnumber_protocol::{ErrorCode, Refusal, text};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    course::{Course, Courses},
    model::{limits, metrics::Metrics},
    net::CpuBudgets,
    store::{self, Store, StoreError, StoredLeague},
};

pub(super) type LoadedLeague = (StoredLeague, Option<Arc<Course>>);

/// What every league needs to run.
pub(crate) struct Services {
    pub(crate) store: Arc<Store>,
    pub(crate) courses: Arc<Courses>,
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
        let store = Arc::new(store);
        let tasks = TaskTracker::new();
        Arc::new(Self {
            courses: Courses::new(Arc::clone(&store), tasks.clone()),
            store,
            metrics,
            cpu: CpuBudgets::new(),
            tasks,
            stopping: CancellationToken::new(),
            damaged: Mutex::default(),
            practice_turns: Semaphore::new(limits::PRACTICE_TURNS),
        })
    }

    /// A league as the store has it, with its course.
    pub(crate) async fn load_league(&self, uid: &str) -> Result<Option<LoadedLeague>, StoreError> {
        let Some(stored) = self.store.league(uid).await? else { return Ok(None) };
        let Some(class) = &stored.record.class else { return Ok(Some((stored, None))) };
        let course = self.courses.get(&class.course).await?;
        if !stored.seats.iter().flat_map(|seat| &seat.holder).all(|holder| course.knows(holder)) {
            return Err(StoreError::Damaged("a student of its course is missing".to_owned()));
        }
        Ok(Some((stored, Some(course))))
    }

    /// Why a league's task has ended.
    pub(crate) fn why_gone(&self) -> Refusal {
        if self.stopping.is_cancelled() {
            Refusal::new(ErrorCode::Unavailable, text!("The server is stopping. Try again once it is back."))
        } else {
            Refusal::new(ErrorCode::NotFound, text!("This league has been deleted. Join another, or `practice`."))
        }
    }

    /// The refusal for a failed read of a league. Damage is logged once, and remembered for the list of leagues.
    pub(crate) fn name_damage(&self, id: &str, error: StoreError) -> Refusal {
        let StoreError::Damaged(problem) = error else { return error.into() };
        if self.damaged.lock().insert(id.to_owned(), problem.clone()).is_none() {
            tracing::error!(league = id, problem, "a league is damaged; the others are served");
        }
        store::damaged(text!("The league \"{id}\"", id), &problem)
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
