//! Contests by id. Like a league, a finished one is loaded when someone asks for it, and let go when nobody holds it.

use std::{collections::HashMap, sync::Arc};

use gnumber_engine::{
    contest::Seed,
    league::{Order, Phase},
};
use gnumber_protocol::{
    ErrorCode, LeagueId, Refusal,
    answers::{ContestInfo, ContestSettings},
    quoted, text,
};
use jiff::Timestamp;
use parking_lot::RwLock;
use tokio::sync::Mutex;

use super::{
    handle::Contest,
    records::{self, ContestRecord, Rows, StoredContest},
    runners::Runners,
    state::ContestState,
    task,
};
use crate::{
    course::Course,
    league::Services,
    model::{
        Actor, Class, limits,
        secret::{self, TokenHash},
    },
    registry::Registry,
    store::{self, Write},
};

pub(crate) struct Contests {
    services: Arc<Services>,
    leagues: Arc<Registry>,
    pub(crate) runners: Arc<Runners>,
    /// Every unfinished contest, and the finished ones that have been read lately.
    loaded: RwLock<HashMap<String, Arc<Contest>>>,
    /// Held while a contest is made, loaded or deleted, so that it never has two tasks.
    loading: Mutex<()>,
}

impl Contests {
    /// Brings back the contests that have not finished.
    pub(crate) async fn open(services: Arc<Services>, leagues: Arc<Registry>) -> Result<Arc<Self>, Refusal> {
        let contests =
            Self { services, leagues, runners: Arc::default(), loaded: RwLock::default(), loading: Mutex::default() };
        for (id, uid) in records::unfinished(&contests.services.store).await? {
            // A damaged contest has been named, and must not keep the others from being served.
            if let Err(refusal) = contests.load(&id, &uid).await
                && refusal.retry
            {
                return Err(refusal);
            }
        }
        Ok(Arc::new(contests))
    }

    pub(crate) async fn contest(&self, id: &str) -> Result<Arc<Contest>, Refusal> {
        self.find(id).await?.ok_or_else(|| no_such_contest(id))
    }

    pub(crate) async fn find(&self, id: &str) -> Result<Option<Arc<Contest>>, Refusal> {
        if let Some(contest) = self.in_memory(id) {
            return Ok(Some(contest));
        }
        // Every join to a league that is not in memory asks this, so the lock is taken only for a contest.
        if id.parse::<LeagueId>().is_err() || self.services.store.find_contest(id).await?.is_none() {
            return Ok(None);
        }
        let _loading = self.loading.lock().await;
        match (self.in_memory(id), self.services.store.find_contest(id).await?) {
            (None, Some(uid)) => Ok(Some(Box::pin(self.load(id, &uid)).await?)),
            (loaded_meanwhile, _) => Ok(loaded_meanwhile),
        }
    }

    pub(crate) fn in_memory(&self, id: &str) -> Option<Arc<Contest>> {
        self.loaded.read().get(id).cloned()
    }

    async fn load(&self, id: &str, uid: &str) -> Result<Arc<Contest>, Refusal> {
        let state = task::load(&self.services, &self.runners, uid).await;
        self.start(state.map_err(|error| self.services.name_damage(id, error))?).await
    }

    async fn start(&self, state: ContestState) -> Result<Arc<Contest>, Refusal> {
        let id = state.view.settings().id.to_string();
        let contest = task::spawn(state, &self.services, &self.leagues).await?;
        self.loaded.write().insert(id, Arc::clone(&contest));
        Ok(contest)
    }

    /// Lets go of every finished contest that nobody holds.
    pub(crate) async fn sweep(&self) {
        let _loading = self.loading.lock().await;
        self.loaded.write().retain(|_, contest| !contest.view().record.is_wound_up || Arc::strong_count(contest) > 1);
    }

    pub(super) fn unfinished(&self) -> Vec<Arc<Contest>> {
        self.loaded.read().values().filter(|contest| !contest.view().is_finished()).cloned().collect()
    }

    /// Why a contest cannot go on, if there is one.
    pub(crate) fn trouble(&self) -> Option<Refusal> {
        self.loaded.read().values().find_map(|contest| contest.view().trouble.clone())
    }

    /// The contests in which a token opens a seat, each with that seat. Unreadable ones are left out.
    pub(crate) async fn seats_of(&self, token: TokenHash) -> Result<Vec<(Arc<Contest>, usize)>, Refusal> {
        let mut seats = Vec::new();
        for id in records::ids_for(&self.services.store, token).await?.iter().take(limits::HOME_ENTRIES) {
            let _permit = self.services.cpu.browsing.permit().await;
            if let Ok(Some(contest)) = self.find(id).await
                && let Some(seat) = contest.view().seat_of(token)
            {
                seats.push((contest, seat));
            }
        }
        Ok(seats)
    }

    /// Newest first. It loads none of them.
    pub(crate) async fn list(&self) -> Result<Vec<ContestInfo>, Refusal> {
        let _permit = self.services.cpu.browsing.permit().await;
        let mut contests = Vec::new();
        for (id, body, seats) in records::newest(&self.services.store).await? {
            match (self.in_memory(&id), store::parse("its record", body)) {
                (Some(contest), _) => contests.push(contest.info()),
                (None, Ok(StoredContest { settings, seed, played, record, .. })) => {
                    contests.push(record.info(settings, seed, played, seats as usize));
                }
                (None, Err(error)) => drop(self.services.name_damage(&id, error)),
            }
        }
        Ok(contests)
    }

    /// Without a `seed`, it draws one.
    pub(crate) async fn create(
        self: &Arc<Self>,
        settings: ContestSettings,
        seed: Option<u64>,
        (class, course): (Class, Arc<Course>),
        actor: &Actor,
    ) -> Result<Arc<Contest>, Refusal> {
        if self.unfinished().len() >= limits::CONTESTS {
            let message = text!(
                "This server has {most} unfinished contests, its limit. Stop or delete some.",
                most = limits::CONTESTS
            );
            return Err(Refusal::new(ErrorCode::TooLarge, message));
        }
        let id = settings.id.clone();
        let seed = seed.unwrap_or_else(secret::new_seed);
        let record = ContestRecord {
            uid: secret::new_uid(),
            class,
            created: Timestamp::now(),
            phase: Phase::Waiting,
            seed_hash: Seed::new(seed).hash(),
            is_wound_up: false,
            actions: 0,
            extensions: [].into(),
            watched_until: Timestamp::now(),
            obstacle: None,
            ladder_league_ms: None,
        };
        let rows = Rows::new(StoredContest { settings, seed, played: 0, order: None, record });
        let mut state = ContestState::restore(rows, course, Arc::clone(&self.runners))?;
        state.loaded = None;
        state.log(&text!("an order|create"), actor);
        let contests = Arc::clone(self);
        let create = async move {
            let _loading = contests.loading.lock().await;
            let starting = Arc::clone(&contests);
            let start = |leagues: Arc<Registry>| async move {
                leagues.check_id_is_free(&id).await?;
                starting.start(state).await
            };
            contests.leagues.exclusively(start).await
        };
        self.services.to_the_end(create).await
    }

    /// It need not be readable. Its own rows go last, so that a deletion that was cut short can be done again.
    pub(crate) async fn delete(self: &Arc<Self>, id: &str) -> Result<(), Refusal> {
        let contests = Arc::clone(self);
        let id = id.parse::<LeagueId>().map_err(|_| no_such_contest(id))?;
        self.services.to_the_end(async move { contests.delete_now(&id).await }).await
    }

    async fn delete_now(&self, id: &str) -> Result<(), Refusal> {
        let _loading = self.loading.lock().await;
        let store = &self.services.store;
        let uid = store.find_contest(id).await?.ok_or_else(|| no_such_contest(id))?;
        if let Some(contest) = self.in_memory(id) {
            // Otherwise it would make its leagues again, if the deletion were cut short.
            let stop = contest.ask(|state| state.order(Order::Stop, &Actor::Organiser)).await;
            stop.or_else(|refusal| if refusal.retry { Err(refusal) } else { Ok(()) })?;
            self.loaded.write().remove(id);
            contest.ending.cancel();
            contest.commands.closed().await;
        }
        for league in records::league_ids(store, id, &uid).await? {
            self.leagues.delete(&league, None, Actor::Server).await?;
        }
        let course = store.texts("SELECT course FROM contests WHERE id = $1 AND course IS NOT NULL", id).await?;
        store.commit(vec![Write::Delete { league: uid.into() }]).await?;
        self.services.damaged.lock().remove(id);
        for uid in course {
            self.services.courses.delete_if_unused(&uid).await?;
        }
        Ok(())
    }
}

fn no_such_contest(id: &str) -> Refusal {
    Refusal::new(ErrorCode::NotFound, text!("There is no contest {id}.", id = quoted(id))).because("no_contest")
}
