//! The runners that have been heard from lately. None of this is stored: a runner says it all with each request.

use std::collections::HashMap;

use gnumber_protocol::runner::RunnerInfo;
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::model::limits;

#[derive(Default)]
pub(crate) struct Runners(Mutex<HashMap<String, Runner>>);

struct Runner {
    info: RunnerInfo,
    heard: Instant,
    /// When and why its latest job failed, unless one has gone well since.
    failure: Option<(Instant, String)>,
}

/// Whether a runner can play a hand-in of this language. Any can play a compiled program, which has none.
pub(super) fn speaks(runner: &RunnerInfo, language: Option<&str>) -> bool {
    language.is_none_or(|language| runner.languages.iter().any(|installed| installed.name == language))
}

impl Runners {
    pub(super) fn note(&self, info: &RunnerInfo) {
        let mut runners = self.0.lock();
        let earlier = runners.remove(&info.id);
        if earlier.is_none() {
            tracing::info!(name = ?info.name, version = ?info.version, "a runner has come");
        }
        let failure = earlier.and_then(|runner| runner.failure);
        runners.insert(info.id.clone(), Runner { info: info.clone(), heard: Instant::now(), failure });
    }

    /// A runner that is busy with long jobs asks for none, and only renews its leases.
    pub(super) fn note_alive(&self, id: &str) {
        if let Some(runner) = self.0.lock().get_mut(id) {
            runner.heard = Instant::now();
        }
    }

    pub(super) fn note_outcome(&self, id: &str, problem: Option<String>) {
        if let Some(runner) = self.0.lock().get_mut(id) {
            runner.failure = problem.map(|problem| (Instant::now(), problem));
        }
    }

    /// A runner that has just failed gets no job, or a broken one would take them all.
    pub(super) fn is_resting(&self, id: &str) -> bool {
        let failed = self.0.lock().get(id).and_then(|runner| Some(runner.failure.as_ref()?.0));
        failed.is_some_and(|failed| failed.elapsed() < limits::RUNNER_REST)
    }

    pub(super) fn forget_silent(&self) {
        self.0.lock().retain(|_, runner| runner.heard.elapsed() < limits::RUNNER_SILENCE);
    }

    pub(crate) fn all(&self) -> Vec<RunnerInfo> {
        self.0.lock().values().map(|runner| runner.info.clone()).collect()
    }

    /// The latest failure that still stands, for the organiser.
    pub(crate) fn problem(&self) -> Option<String> {
        let runners = self.0.lock();
        let failures = runners.values().filter_map(|runner| Some((runner.failure.as_ref()?, &runner.info.name)));
        failures.max().map(|((_, problem), name)| format!("The runner on {name} failed, and tries again: {problem}"))
    }
}
