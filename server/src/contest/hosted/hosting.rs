//! What all hosted contests share, and the one way to read or change a contest's ledger.

use std::{collections::HashMap, sync::Arc};

use gnumber_protocol::{ErrorCode, Refusal, answers::Play};
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::{ladder, ledger::Ledger, runners::Runners, terms::Terms};
use crate::{
    contest::{list::Contests, state::Contest},
    league::Services,
    registry::Registry,
};

/// None until it is needed, and again after a write has failed.
type Loaded = Arc<tokio::sync::Mutex<Option<Ledger>>>;

pub(crate) struct Hosting {
    pub(super) services: Arc<Services>,
    pub(super) leagues: Arc<Registry>,
    pub(super) contests: Arc<Contests>,
    pub(crate) runners: Runners,
    /// By the contest's uid.
    ledgers: Mutex<HashMap<String, (Arc<Contest>, Loaded)>>,
    /// Told whenever a ledger has changed, since there may then be a job to lease or a heat to close.
    pub(super) changed: Notify,
}

impl Hosting {
    pub(crate) fn new(services: Arc<Services>, leagues: Arc<Registry>, contests: Arc<Contests>) -> Self {
        let (runners, ledgers, changed) = (Runners::default(), Mutex::default(), Notify::new());
        Self { services, leagues, contests, runners, ledgers, changed }
    }

    /// Runs `work` on a contest's ledger, and returns once its changes are on disk. Others wait their turn.
    ///
    /// A write that failed may have been stored all the same. So the ledger is then thrown away, and loaded again.
    pub(crate) async fn with<T: Send + 'static>(
        self: &Arc<Self>,
        contest: &Arc<Contest>,
        work: impl FnOnce(&mut Ledger, &Terms) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        if !is_hosted(contest) {
            let message =
                "This contest takes no hand-ins. Its `play` is `connected`: run your bot on your own machine.";
            return Err(Refusal::new(ErrorCode::NotFound, message));
        }
        let (hosting, contest, uid) = (Arc::clone(self), Arc::clone(contest), contest.uid.clone());
        let new = || (Arc::clone(&contest), Loaded::default());
        let loaded = Arc::clone(&self.ledgers.lock().entry(uid.clone()).or_insert_with(new).1);
        let in_turn = async move {
            // The contest cannot start, stop or be deleted in the middle of this.
            let _changing = contest.changing.lock().await;
            let (mut loaded, services) = (loaded.lock().await, &hosting.services);
            if contest.roster.is_gone() {
                return Err(contest.roster.gone());
            }
            let (is_new, terms) = (loaded.is_none(), terms_of(&contest));
            let damaged = |error| services.name_damage(&contest.view().record.settings.id, error);
            let mut ledger = match loaded.take() {
                Some(ledger) => ledger,
                None => Ledger::load(&services.store, &uid).await.map_err(damaged)?,
            };
            let outcome = work(&mut ledger, &terms);
            let writes = ledger.take_unsaved();
            let is_changed = !writes.is_empty();
            if is_changed {
                services.store.commit(writes).await?;
            }
            if is_changed || is_new {
                contest.publish(|view| view.hosted = Arc::new(ladder::public_view(&ledger, &terms)));
                hosting.changed.notify_waiters();
            }
            *loaded = Some(ledger);
            outcome
        };
        self.services.to_the_end(in_turn).await
    }

    pub(super) fn unfinished(&self) -> Vec<Arc<Contest>> {
        self.contests.unfinished().into_iter().filter(|contest| is_hosted(contest)).collect()
    }

    /// The finished contests whose ledgers are in memory.
    pub(super) fn finished(&self) -> Vec<Arc<Contest>> {
        let is_over = |contest: &Arc<Contest>| contest.roster.is_gone() || contest.view().is_finished();
        self.ledgers.lock().values().map(|(contest, _)| Arc::clone(contest)).filter(is_over).collect()
    }

    /// Lets go of a ledger, unless someone is using it.
    pub(super) fn unload(&self, contest: &Contest) {
        self.ledgers.lock().retain(|uid, (_, loaded)| *uid != contest.uid || Arc::strong_count(loaded) > 1);
    }
}

pub(super) fn is_hosted(contest: &Contest) -> bool {
    contest.view().record.settings.play == Play::Hosted
}

fn terms_of(contest: &Contest) -> Terms {
    let (view, roster) = (contest.view(), contest.roster.view());
    let settings = &view.record.settings;
    Terms {
        phase: view.record.phase,
        heats: settings.heats,
        closed_heats: view.record.played,
        group_size: view.group_size(&roster),
        seed: view.record.seed,
        closes_at: settings.closes_at.as_ref().and_then(|time| time.parse().ok()),
        seats: roster.seats.players().map(|(seat, _)| seat).collect(),
    }
}
