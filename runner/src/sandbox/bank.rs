//! A program's time, kept as on a chess clock that gains some time with every move.
//!
//! A program pays for the processor time that it uses, and for sleeping while its answer is awaited. It does not pay for
//! standing in the queue for a processor, so a busy machine costs it nothing.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

/// A program that is awaited always pays this share of the real time. Without that, one whose processor time cannot be
/// seen (it is in children that nobody waits for) could hold a league for ever. A full runner has 16 bots on a core.
const LEAST_SHARE: u32 = 40;

/// Clones share one account: the caller marks the rounds, and the watchdog takes the payments.
#[derive(Clone, Debug)]
pub(crate) struct TimeBank(Arc<Mutex<Account>>);

#[derive(Debug)]
struct Account {
    /// What it begins with, and the most that it can save up.
    reserve: Duration,
    left: Duration,
    /// None while no answer is awaited.
    turn: Option<Turn>,
}

/// The wait for one answer. Processor time comes in ticks, so the least share applies to the whole, not to each look.
#[derive(Debug, Default)]
struct Turn {
    waited: Duration,
    used: Duration,
    was_asleep: bool,
}

impl Turn {
    fn price(&self) -> Duration {
        self.used.max(self.waited / LEAST_SHARE)
    }

    /// Returns what this look adds to the price.
    fn add(&mut self, period: Duration, cpu: Duration, is_asleep: bool) -> Duration {
        let paid = self.price();
        self.waited += period;
        // One look is not enough: the program may have answered, and wait for us.
        self.used += if self.was_asleep && is_asleep { cpu.max(period) } else { cpu };
        self.was_asleep = is_asleep;
        self.price() - paid
    }
}

impl TimeBank {
    /// A bot begins with this, to load with, and can save up to this again.
    pub(crate) const BOTS_RESERVE: Duration = Duration::from_secs(20);

    pub(crate) fn new(reserve: Duration) -> Self {
        Self(Arc::new(Mutex::new(Account { reserve, left: reserve, turn: None })))
    }

    /// An answer is awaited from now on, and the bank gains `time` for it.
    pub(crate) fn begin_round(&self, time: Duration) {
        let mut account = self.account();
        account.left = account.left.min(account.reserve) + time;
        account.turn = Some(Turn::default());
    }

    pub(crate) fn end_round(&self) {
        self.account().turn = None;
    }

    /// Takes the price of one `period`, in which the program used `cpu` and at whose end it `is_asleep` or not.
    pub(super) fn charge(&self, period: Duration, cpu: Duration, is_asleep: bool) {
        let mut account = self.account();
        let price = account.turn.as_mut().map_or(cpu, |turn| turn.add(period, cpu, is_asleep));
        account.left = account.left.saturating_sub(price);
    }

    pub(crate) fn left(&self) -> Duration {
        self.account().left
    }

    /// The round in which a bank will be empty, given what was `left` in it after each round so far. It must have
    /// fallen in both halves of those rounds, so that one long thought is not taken for a habit.
    pub(crate) fn forecast_empty(left: &[Duration]) -> Option<u64> {
        let half = left.len().checked_sub(1)? / 2;
        let last = *left.last()?;
        let middle = left[left.len() - 1 - half];
        let fall = left[left.len() - 1 - 2 * half].saturating_sub(middle).min(middle.saturating_sub(last));
        let rounds_to_go = (last.as_millis() * half as u128).checked_div(fall.as_millis())?;
        Some(left.len() as u64 + rounds_to_go as u64)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.account().left.is_zero()
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: Duration = Duration::from_millis(50);

    /// The round in which a bot runs out, if each answer takes `real_ms`, with `cpu_share` of a processor or asleep.
    fn runs_out(real_ms: u64, cpu_share: f64) -> Option<u64> {
        let bank = TimeBank::new(Duration::from_secs(20));
        (1..=1700).find(|_| {
            bank.begin_round(Duration::from_secs(1));
            (0..real_ms / 50).for_each(|_| bank.charge(PERIOD, PERIOD.mul_f64(cpu_share), cpu_share == 0.0));
            bank.end_round();
            bank.is_empty()
        })
    }

    #[test]
    fn six_seconds_a_round_are_soon_given_up_whether_spent_computing_or_asleep() {
        assert_eq!((runs_out(6000, 1.0), runs_out(6000, 0.0)), (Some(4), Some(5)));
    }

    #[test]
    fn a_bot_within_its_deadline_lasts_even_on_a_machine_that_is_ten_times_overloaded() {
        assert_eq!([runs_out(950, 1.0), runs_out(950, 0.0), runs_out(9500, 0.1)], [None; 3]);
    }

    #[test]
    fn a_bot_on_a_full_runner_pays_only_for_its_own_ticks() {
        let bank = TimeBank::new(Duration::from_secs(20));
        bank.begin_round(Duration::ZERO);
        // With a twentieth of a core, only every fourth look sees a tick.
        for look in 1..=360 {
            let tick_ms = if look % 4 == 0 { 10 } else { 0 };
            bank.charge(PERIOD, Duration::from_millis(tick_ms), false);
        }
        assert_eq!(bank.left(), Duration::from_millis(20_000 - 900));
    }

    #[test]
    fn a_steady_overdraft_is_forecast_and_one_long_thought_is_not() {
        let forecast =
            |left: &[u64]| TimeBank::forecast_empty(&Vec::from_iter(left.iter().copied().map(Duration::from_secs)));
        assert_eq!(forecast(&[19, 18, 17, 16, 15]), Some(20));
        for left in [&[20, 20, 20, 5, 5][..], &[10, 11, 12], &[20], &[]] {
            assert_eq!(forecast(left), None, "{left:?}");
        }
    }

    #[test]
    fn hidden_processor_time_cannot_hold_a_league_for_ever() {
        assert_eq!(runs_out(1_000_000, 1e-9), Some(1));
    }

    #[test]
    fn waiting_for_the_others_is_free_and_savings_are_capped() {
        let bank = TimeBank::new(Duration::from_secs(2));
        for _ in 0..100 {
            bank.begin_round(Duration::from_secs(1));
            bank.end_round();
            (0..100).for_each(|_| bank.charge(PERIOD, Duration::ZERO, true));
        }
        assert_eq!(bank.account().left, Duration::from_secs(3));
    }
}
