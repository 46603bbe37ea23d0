//! The runners that have been heard from lately. None of this is stored: a runner says it all with each request.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use gnumber_protocol::{Text, runner::RunnerInfo, text};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tokio::{sync::Notify, time::Instant};

use super::records::HandIn;
use crate::model::{limits, wire::to_json};

pub(crate) struct Runner {
    pub(crate) info: RunnerInfo,
    /// By language: a hash of all that a bot in it finds installed. Runners with the same one are of one kind.
    kinds: HashMap<String, String>,
}

impl Runner {
    fn new(info: RunnerInfo) -> Self {
        let mut kinds = HashMap::new();
        for language in &info.languages {
            let packages = if language.name == "python" { &info.python_packages[..] } else { &[] };
            let hash = Sha256::digest(to_json(&(language, packages)));
            kinds.insert(language.name.clone(), hex::encode(&hash[..8]));
        }
        Self { info, kinds }
    }

    /// None if it lacks the hand-in's language. A compiled program has none, and any runner is like any other to it.
    pub(super) fn kind_for(&self, hand_in: &HandIn) -> Option<&str> {
        match &hand_in.shown.language {
            Some(language) => self.kinds.get(language).map(String::as_str),
            None => Some("any"),
        }
    }

    pub(super) fn has_yet_to_check(&self, hand_in: &HandIn) -> bool {
        !hand_in.passed_on_unknown_runner()
            && self.kind_for(hand_in).is_some_and(|kind| !hand_in.checks.contains_key(kind))
    }

    /// Whether the hand-in has passed its check here, or on a runner like this one.
    pub(super) fn has_passed(&self, hand_in: &HandIn) -> bool {
        self.kind_for(hand_in)
            .is_some_and(|kind| hand_in.checks.get(kind) == Some(&true) || hand_in.passed_on_unknown_runner())
    }
}

#[derive(Default)]
pub(crate) struct Runners {
    /// By id.
    heard_from: Mutex<HashMap<String, Contact>>,
    /// Those that any runner has had since the server started.
    languages: Mutex<HashSet<String>>,
    /// Told whenever a hosted contest has changed, since there may then be a job to lease.
    pub(super) work: Notify,
}

struct Contact {
    runner: Arc<Runner>,
    time: Instant,
    /// When and why its latest job failed, unless one has gone well since.
    failure: Option<(Instant, Text)>,
}

impl Runners {
    pub(super) fn note(&self, info: RunnerInfo) -> Arc<Runner> {
        self.languages.lock().extend(info.languages.iter().map(|language| language.name.clone()));
        let runner = Arc::new(Runner::new(info));
        let mut heard_from = self.heard_from.lock();
        let earlier = heard_from.remove(&runner.info.id);
        if earlier.is_none() {
            tracing::info!(name = ?runner.info.name, version = ?runner.info.version, "a runner has come");
        }
        let failure = earlier.and_then(|contact| contact.failure);
        heard_from
            .insert(runner.info.id.clone(), Contact { runner: Arc::clone(&runner), time: Instant::now(), failure });
        runner
    }

    /// A runner that is busy with long jobs asks for none, and only renews its leases.
    pub(super) fn note_alive(&self, id: &str) {
        if let Some(contact) = self.heard_from.lock().get_mut(id) {
            contact.time = Instant::now();
        }
    }

    pub(super) fn note_outcome(&self, id: &str, problem: Option<Text>) {
        if let Some(contact) = self.heard_from.lock().get_mut(id) {
            contact.failure = problem.map(|problem| (Instant::now(), problem));
        }
    }

    /// A runner that has just failed gets no job until then, or a broken one would take them all.
    pub(super) fn rests_until(&self, id: &str) -> Option<Instant> {
        let failed = self.heard_from.lock().get(id)?.failure.as_ref()?.0;
        Some(failed + limits::RUNNER_REST).filter(|&until| until > Instant::now())
    }

    pub(crate) fn all(&self) -> Vec<Arc<Runner>> {
        let mut heard_from = self.heard_from.lock();
        heard_from.retain(|_, contact| contact.time.elapsed() < limits::RUNNER_SILENCE);
        heard_from.values().map(|contact| Arc::clone(&contact.runner)).collect()
    }

    pub(super) fn have_had(&self, language: &str) -> bool {
        self.languages.lock().contains(language)
    }

    pub(super) fn leagues_at_once(&self) -> usize {
        self.all().iter().map(|runner| runner.info.leagues_at_once.max(1)).fold(0, usize::saturating_add)
    }

    /// The latest failure that still stands, for the organiser.
    pub(super) fn problem(&self) -> Option<Text> {
        let heard_from = self.heard_from.lock();
        let failures = heard_from.values().filter_map(|it| Some((it.failure.as_ref()?, &it.runner.info.name)));
        failures
            .max_by_key(|((when, _), _)| *when)
            .map(|((_, problem), name)| text!("The runner on {name} failed, and tries again: {problem}", name, problem))
    }
}
