//! Budgets of the server's time, for all the work that no round waits for.
//!
//! Whoever is over a budget waits in line and is not refused, because a class has one address, and a refusal meant for
//! a runaway loop would hit its classmates too.

use std::{future::poll_fn, pin::pin, sync::Arc, time::Duration};

use gnumber_protocol::{ErrorCode, Refusal, text};
use parking_lot::Mutex;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    task::spawn_blocking,
    time::{Instant, sleep_until},
};

use crate::model::limits::{self, Portion};

/// What a message costs outside the code that is timed: its parsing and its system calls.
const LEAST_COST: Duration = Duration::from_micros(50);
const NANOS_PER_BYTE: u64 = 10;

/// A budget for each kind of work, so that one kind never waits behind another. `limits` says what each is for.
pub(crate) struct CpuBudgets {
    pub(crate) chatter: Arc<CpuBudget>,
    pub(crate) browsing: Arc<CpuBudget>,
    pub(crate) catching_up: Arc<CpuBudget>,
    pub(crate) bulk: Arc<CpuBudget>,
    pub(crate) spectating: Arc<CpuBudget>,
}

impl CpuBudgets {
    pub(crate) fn new() -> Self {
        Self {
            chatter: CpuBudget::new(limits::CHATTER),
            browsing: CpuBudget::new(limits::BROWSING),
            catching_up: CpuBudget::new(limits::CATCHING_UP),
            bulk: CpuBudget::new(limits::BULK),
            spectating: CpuBudget::new(limits::SPECTATING),
        }
    }
}

pub(crate) struct CpuBudget {
    percent: u32,
    permits: Arc<Semaphore>,
    /// When the work done so far will have been earned.
    settled: Mutex<Instant>,
}

/// The time until this is dropped is charged to its budget.
pub(crate) struct Permit {
    budget: Arc<CpuBudget>,
    began: Instant,
    _place: Option<OwnedSemaphorePermit>,
}

impl CpuBudget {
    fn new(Portion { at_once, percent }: Portion) -> Arc<Self> {
        Arc::new(Self { percent, permits: Arc::new(Semaphore::new(at_once)), settled: Mutex::new(Instant::now()) })
    }

    /// Permits are given in order of asking.
    pub(crate) async fn permit(self: &Arc<Self>) -> Permit {
        let place = Arc::clone(&self.permits).acquire_owned().await.ok();
        let settled = *self.settled.lock();
        if settled > Instant::now() + limits::CPU_CREDIT {
            sleep_until(settled - limits::CPU_CREDIT).await;
        }
        Permit { budget: Arc::clone(self), began: Instant::now(), _place: place }
    }

    /// Waits in line for having handled a message of this size.
    pub(crate) async fn pay_for(self: &Arc<Self>, bytes: usize) {
        let _permit = self.permit().await;
        self.charge(Duration::from_nanos(bytes as u64 * NANOS_PER_BYTE));
    }

    /// Waits in line, then charges the time that `work` runs but not the time that it waits.
    pub(crate) async fn run<T>(self: &Arc<Self>, work: impl Future<Output = T>) -> T {
        drop(self.permit().await);
        let mut work = pin!(work);
        poll_fn(|context| {
            let began = Instant::now();
            let outcome = work.as_mut().poll(context);
            self.charge(began.elapsed());
            outcome
        })
        .await
    }

    fn charge(&self, work: Duration) {
        // A server that was suspended in mid-work owes nothing for its sleep.
        let owed = work.min(limits::CPU_CREDIT) * 100 / self.percent;
        let mut settled = self.settled.lock();
        *settled = Instant::now().max(*settled) + owed;
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.budget.charge(self.began.elapsed() + LEAST_COST);
    }
}

/// Runs work that would hold up an async thread. It goes on even if the caller hangs up.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let failed = |_| Refusal::new(ErrorCode::Unavailable, text!("The server could not finish that. Try again."));
    spawn_blocking(work).await.map_err(failed)?
}

#[cfg(test)]
mod tests {
    use tokio::time::{sleep, timeout};

    use super::*;

    const WORK: Duration = Duration::from_millis(10);

    async fn work_for_ever(budget: &Arc<CpuBudget>, done: &mut u32) {
        loop {
            let _permit = budget.permit().await;
            sleep(WORK).await;
            *done += 1;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_tight_loop_gets_its_part_and_no_more() {
        let budget = CpuBudget::new(Portion { at_once: 1, percent: 25 });
        let mut done = 0;
        timeout(Duration::from_secs(400), work_for_ever(&budget, &mut done)).await.ok();
        assert!((99..=101).contains(&(WORK * done).as_secs()), "{done} turns");
    }

    #[tokio::test(start_paused = true)]
    async fn a_newcomer_waits_one_turn_for_each_loop_ahead_of_it() {
        let budget = CpuBudget::new(Portion { at_once: 1, percent: 50 });
        for budget in vec![Arc::clone(&budget); 20] {
            tokio::spawn(async move { work_for_ever(&budget, &mut 0).await });
        }
        sleep(Duration::from_secs(60)).await;
        assert!(timeout(WORK * 2 * 22, budget.permit()).await.is_ok());
    }
}
