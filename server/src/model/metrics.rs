//! Counters for Prometheus. They name no league and no player.

use gnumber_protocol::{ErrorCode, State};
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Metric, Registry},
};

use super::wire::to_json;

type Label = [(&'static str, String); 1];

pub(crate) struct Metrics {
    registry: Registry,
    pub(crate) rounds: Counter,
    pub(crate) submissions: Counter,
    refusals: Family<Label, Counter>,
    pub(crate) connections: Gauge,
    leagues: Family<Label, Gauge>,
    practice_leagues: Gauge,
    pub(crate) commit_seconds: Histogram,
    pub(crate) commit_failures: Counter,
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix("gnumber");
        let commit_seconds = Histogram::new(exponential_buckets(0.0001, 2.0, 16));
        Self {
            rounds: add(&mut registry, "rounds", "Rounds closed and stored", Counter::default()),
            submissions: add(&mut registry, "submissions", "Submissions in those rounds", Counter::default()),
            refusals: add(&mut registry, "refusals", "Messages and requests refused", Family::default()),
            connections: add(&mut registry, "connections", "Open sockets", Gauge::default()),
            leagues: add(&mut registry, "leagues", "Leagues in each state", Family::default()),
            practice_leagues: add(&mut registry, "practice_leagues", "Practice leagues", Gauge::default()),
            commit_seconds: add(&mut registry, "commit_seconds", "Time to store a batch", commit_seconds),
            commit_failures: add(&mut registry, "commit_failures", "Batches not stored", Counter::default()),
            registry,
        }
    }

    pub(crate) fn count_refusal(&self, code: ErrorCode) {
        self.refusals.get_or_create(&[("code", to_json(&code).trim_matches('"').to_owned())]).inc();
    }

    pub(crate) fn count_leagues(&self, unfinished: &[State], finished: Option<u64>, practice: usize) {
        let set = |state: State, count| self.leagues.get_or_create(&[("state", state.to_string())]).set(count);
        for state in [State::Waiting, State::Running, State::Held, State::Paused] {
            set(state, unfinished.iter().filter(|&&other| other == state).count() as i64);
        }
        if let Some(finished) = finished {
            set(State::Finished, finished.cast_signed());
        }
        self.practice_leagues.set(practice as i64);
    }

    pub(crate) fn encode(&self) -> String {
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("writing to a string cannot fail");
        text
    }
}
