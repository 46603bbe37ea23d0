//! Shares of the server's time, for work that no round waits for.
//!
//! Whoever is over a share waits in line and is not refused, because a class has one address, and a refusal meant for
//! a runaway loop would hit its classmates too.

use std::{future::poll_fn, pin::pin, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::{Instant, sleep_until},
};

use crate::limits::{self, Portion};

/// What a message costs outside the code that is timed: its parsing and its system calls.
const LEAST_COST: Duration = Duration::from_micros(50);
const NANOS_PER_BYTE: u64 = 10;

/// Every share there is.
pub(crate) struct Shares {
    /// Requests that are not play, and messages that are refused or say nothing.
    pub(crate) chatter: Share,
    /// Reads from the store for anyone.
    pub(crate) browsing: Share,
    /// Reads from the store for a player who is behind.
    pub(crate) catching_up: Share,
}

impl Shares {
    pub(crate) fn new() -> Self {
        Self {
            chatter: Share::new(limits::CHATTER),
            browsing: Share::new(limits::BROWSING),
            catching_up: Share::new(limits::CATCHING_UP),
        }
    }
}

pub(crate) struct Share {
    percent: u32,
    turns: Semaphore,
    /// When the work done so far will have been earned.
    settled: Mutex<Instant>,
}

/// The time until this is dropped is charged to its share.
pub(crate) struct Turn<'a> {
    share: &'a Share,
    began: Instant,
    _permit: Option<SemaphorePermit<'a>>,
}

impl Share {
    fn new(Portion { at_once, percent }: Portion) -> Self {
        Self { percent, turns: Semaphore::new(at_once), settled: Mutex::new(Instant::now()) }
    }

    /// Turns are given in order of asking.
    pub(crate) async fn turn(&self) -> Turn<'_> {
        let permit = self.turns.acquire().await.ok();
        let settled = *self.settled.lock();
        if settled > Instant::now() + limits::SHARE_CREDIT {
            sleep_until(settled - limits::SHARE_CREDIT).await;
        }
        Turn { share: self, began: Instant::now(), _permit: permit }
    }

    /// Waits in line for having handled a message of this size.
    pub(crate) async fn pay_for(&self, bytes: usize) {
        let _turn = self.turn().await;
        self.charge(Duration::from_nanos(bytes as u64 * NANOS_PER_BYTE));
    }

    /// Waits in line, then charges the time that `work` runs but not the time that it waits.
    pub(crate) async fn run<T>(&self, work: impl Future<Output = T>) -> T {
        drop(self.turn().await);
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
        let owed = work.min(limits::SHARE_CREDIT) * 100 / self.percent;
        let mut settled = self.settled.lock();
        *settled = Instant::now().max(*settled) + owed;
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.share.charge(self.began.elapsed() + LEAST_COST);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tokio::time::{sleep, timeout};

    use super::*;

    const WORK: Duration = Duration::from_millis(10);

    async fn work_for_ever(share: &Share, done: &mut u32) {
        loop {
            let _turn = share.turn().await;
            sleep(WORK).await;
            *done += 1;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_tight_loop_gets_its_share_and_no_more() {
        let (share, mut done) = (Share::new(Portion { at_once: 1, percent: 25 }), 0);
        timeout(Duration::from_secs(400), work_for_ever(&share, &mut done)).await.ok();
        assert!((99..=101).contains(&(WORK * done).as_secs()), "{done} turns");
    }

    #[tokio::test(start_paused = true)]
    async fn a_newcomer_waits_one_turn_for_each_loop_ahead_of_it() {
        let share = Arc::new(Share::new(Portion { at_once: 1, percent: 50 }));
        for share in vec![Arc::clone(&share); 20] {
            tokio::spawn(async move { work_for_ever(&share, &mut 0).await });
        }
        sleep(Duration::from_secs(60)).await;
        assert!(timeout(WORK * 2 * 22, share.turn()).await.is_ok());
    }
}
