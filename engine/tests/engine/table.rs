//! A league with a fake clock.

use std::time::{Duration, Instant};

use gnumber_engine::league::{Closing, Event, League, Order, Saved, SeatKind};
use gnumber_protocol::{ErrorCode, Hold, Name, Numbers, RoundResult, Settings};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() }
}

pub(crate) fn settings(fields: Value) -> Settings {
    Settings::default().with(fields.as_object().expect("an object")).expect("valid settings")
}

pub(crate) fn numbers(values: &[f64]) -> Option<Numbers> {
    values.try_into().ok()
}

pub(crate) fn name(seat: usize) -> Name {
    Name::lossy(&format!("player {seat}"))
}

pub(crate) struct Table {
    pub(crate) league: League,
    pub(crate) now: Instant,
    pub(crate) results: Vec<RoundResult>,
}

impl Table {
    /// Built-in seats come first. Unless `fields` say otherwise: pace 0, deadline 1000, patience 3000.
    pub(crate) fn waiting(builtin: usize, outside: usize, fields: Value) -> Self {
        let base = settings(serde_json::json!({"pace_ms": 0, "patience_ms": 3000}));
        let settings = base.with(fields.as_object().expect("an object")).expect("valid settings");
        let now = Instant::now();
        let mut league = League::new(settings, [7; 32], now);
        let kind = |seat| if seat < builtin { SeatKind::Builtin } else { SeatKind::Joined };
        league.seat((0..builtin + outside).map(|seat| (name(seat), kind(seat))).collect()).expect("room for all");
        Self { league, now, results: Vec::new() }
    }

    pub(crate) fn running(builtin: usize, outside: usize, fields: Value) -> Self {
        let mut table = Self::waiting(builtin, outside, fields);
        table.order(Order::Start).expect("a waiting league starts");
        table
    }

    /// A running league that closes its rounds by the clock.
    pub(crate) fn by_clock(closing: Closing, builtin: usize, outside: usize, fields: Value) -> Self {
        let mut table = Self::running(builtin, outside, fields);
        let mut saved = Saved::default();
        (saved.settings, saved.seats) = (table.league.settings().clone(), table.league.seats().to_vec());
        (saved.phase, saved.closing) = (table.league.phase(), closing);
        table.league = League::restore(saved, Hold::Restart, [7; 32], table.now);
        table
    }

    pub(crate) fn order(&mut self, order: Order) -> Result<(), ErrorCode> {
        let outcome = self.league.order(order, self.now);
        self.tick();
        outcome.map_err(|refusal| refusal.code)
    }

    pub(crate) fn submit(&mut self, seat: usize, round: u64, values: &[f64]) -> Result<(), ErrorCode> {
        let outcome = self.league.submit(seat, round, numbers(values).expect("legal numbers"), self.now);
        self.tick();
        outcome.map_err(|refusal| refusal.code)
    }

    /// These seats play the open round.
    pub(crate) fn play(&mut self, seats: impl IntoIterator<Item = usize>) {
        let round = self.league.played() + 1;
        for seat in seats {
            assert_eq!(self.submit(seat, round, &[10.0 + seat as f64]), Ok(()), "seat {seat}, round {round}");
        }
    }

    /// Lets time pass, ticking whenever the league asks.
    pub(crate) fn wait(&mut self, ms: u64) {
        let end = self.now + Duration::from_millis(ms);
        while let Some(due) = self.league.next_tick().filter(|&due| due <= end) {
            self.now = self.now.max(due);
            self.tick();
        }
        self.now = end;
    }

    pub(crate) fn tick(&mut self) {
        self.league.tick(self.now);
        for event in self.league.take_events() {
            if let Event::Closed { result, .. } = event {
                self.results.push(result);
            }
        }
    }
}
