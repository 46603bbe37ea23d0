//! Leagues by id. A finished league is loaded when someone asks for it, and let go when nobody holds it.

mod people;

use std::{collections::HashMap, sync::Arc};

use gnumber_protocol::{
    ErrorCode, LeagueId, LeagueInfo, PRACTICE_DOOR, Refusal, Settings,
    answers::{Damage, Leagues},
    nearest, quoted,
};
use parking_lot::RwLock;
use tokio::sync::Mutex;

use crate::{
    league::{self, Actor, Change, Enrolment, LeagueHandle, LeagueState, Services, builtin_entrants},
    model::{LeagueKind, LeagueRecord, limits},
    store::{self, StoreError, Write},
};

/// Set once `main` has been made, so that it stays deleted if the organiser deletes it.
const HAS_HAD_MAIN: &str = "has_had_main";
/// A mistyped id is compared with this many of the newest.
const SUGGESTED_FROM: usize = 100;

pub(crate) struct Registry {
    services: Arc<Services>,
    /// Every unfinished league, every practice league, and the finished ones that have been read lately.
    loaded: RwLock<HashMap<String, LeagueHandle>>,
    /// Held while a finished league is loaded or let go, so that it never has two tasks.
    loading: Mutex<()>,
    /// Held while a league is added or deleted, so that `loaded` and the store agree on which ids are taken.
    changing: Mutex<()>,
    /// The uids of new leagues whose first write failed. It may have been stored all the same, and so hold an id.
    doubtful: Mutex<Vec<Arc<str>>>,
}

impl Registry {
    /// Brings back the leagues that are in play. A new database gets the league `main`.
    pub(crate) async fn open(services: &Arc<Services>) -> Result<Arc<Self>, Refusal> {
        let registry = Arc::new(Self {
            services: Arc::clone(services),
            loaded: RwLock::default(),
            loading: Mutex::default(),
            changing: Mutex::default(),
            doubtful: Mutex::default(),
        });
        let store = &services.store;
        for (id, uid) in store.live_leagues().await? {
            // A damaged league has been named, and must not keep the others from being served.
            registry.load(&id, &uid).await.or_else(|refusal| if refusal.retry { Err(refusal) } else { Ok(None) })?;
        }
        if store.fact(HAS_HAD_MAIN).await?.is_none() {
            let main = Settings::default();
            if !registry.is_taken(&main.id).await? {
                registry.create(main, Vec::new(), &Actor::Organiser).await?;
            }
            store.commit(vec![Write::Fact { name: HAS_HAD_MAIN, value: true.to_string() }]).await?;
        }
        Ok(registry)
    }

    pub(crate) async fn league(&self, id: &str) -> Result<LeagueHandle, Refusal> {
        let league = self.league_or_roster(id).await?;
        if league.view().record.kind == LeagueKind::Contest {
            let message =
                format!("\"{id}\" is a contest, not a league. Join it as a league, and read it at /v1/contests/{id}.");
            return Err(Refusal::new(ErrorCode::NotFound, message));
        }
        Ok(league)
    }

    /// The roster of the contest `id`.
    pub(crate) async fn roster(&self, id: &str) -> Result<LeagueHandle, Refusal> {
        match self.league_or_roster(id).await {
            Ok(roster) if roster.view().record.kind == LeagueKind::Contest => Ok(roster),
            Err(refusal) if refusal.code != ErrorCode::NotFound => Err(refusal),
            _ => {
                let message = format!("There is no contest {}. GET /v1/contests lists them.", quoted(id));
                Err(Refusal::new(ErrorCode::NotFound, message))
            }
        }
    }

    pub(crate) async fn league_or_roster(&self, id: &str) -> Result<LeagueHandle, Refusal> {
        match self.find(id).await? {
            Some(league) if league.is_gone() => Err(league.gone()),
            Some(league) => Ok(league),
            None => Err(Refusal::new(ErrorCode::NotFound, Box::pin(self.no_such_league(id)).await?)),
        }
    }

    pub(crate) async fn find(&self, id: &str) -> Result<Option<LeagueHandle>, Refusal> {
        match self.in_memory(id) {
            None if id.parse::<LeagueId>().is_ok() => Box::pin(self.load_finished(id)).await,
            found => Ok(found),
        }
    }

    fn in_memory(&self, id: &str) -> Option<LeagueHandle> {
        self.loaded.read().get(id).cloned()
    }

    /// The leagues of one kind that are in memory: all but finished ones that nobody has read lately.
    pub(crate) fn loaded(&self, kind: LeagueKind) -> Vec<LeagueHandle> {
        let is_wanted = |league: &&LeagueHandle| !league.is_gone() && league.view().record.kind == kind;
        self.loaded.read().values().filter(is_wanted).cloned().collect()
    }

    pub(crate) fn unfinished(&self) -> Vec<LeagueHandle> {
        self.loaded(LeagueKind::Ordinary).into_iter().filter(|league| !league.view().is_finished()).collect()
    }

    /// Why a league that is in play cannot go on, if there is one.
    pub(crate) fn trouble(&self) -> Option<Refusal> {
        self.loaded.read().values().find_map(|league| league.view().trouble.clone())
    }

    /// A page of the ordinary leagues, newest first. It loads none of them.
    pub(crate) async fn list(
        &self,
        before: Option<&str>,
        with_finished: bool,
        limit: usize,
    ) -> Result<Leagues, Refusal> {
        let rows = self.services.store.list_leagues(before, with_finished, limit + 1).await?;
        let more = rows.len() > limit;
        let info = |(id, record, played, seats): (String, String, i64, i64)| -> Option<LeagueInfo> {
            let stored = || {
                store::parse::<LeagueRecord>("its record", &record)
                    .map_err(|error| self.services.name_damage(&id, error))
                    .ok()
            };
            let live = self.in_memory(&id).map(|league| league.view().info.clone());
            live.or_else(|| Some(stored()?.info(played.cast_unsigned(), seats as usize)))
        };
        let leagues = rows.into_iter().take(limit).filter_map(info).collect();
        let damaged = self.services.damaged.lock().clone().into_iter().map(|(id, problem)| Damage { id, problem });
        Ok(Leagues { leagues, more, damaged: damaged.collect() })
    }

    async fn no_such_league(&self, id: &str) -> Result<String, Refusal> {
        if id == PRACTICE_DOOR {
            return Ok("`practice` is a door, not a league. Join it, then use the id in the welcome's `league`.".into());
        }
        let Leagues { leagues, .. } = self.list(None, true, SUGGESTED_FROM).await?;
        let contests: Vec<_> = self.loaded(LeagueKind::Contest).iter().map(LeagueHandle::view).collect();
        let known = leagues.iter().chain(contests.iter().map(|roster| &roster.info));
        let ids = known.map(|league| &*league.settings.id).chain([PRACTICE_DOOR]);
        let meant = nearest(id, ids).unwrap_or(PRACTICE_DOOR);
        Ok(format!("There is no league {}. Did you mean \"{meant}\"? GET /v1/leagues lists them.", quoted(id)))
    }

    async fn load_finished(&self, id: &str) -> Result<Option<LeagueHandle>, Refusal> {
        let _loading = self.loading.lock().await;
        if let Some(loaded_meanwhile) = self.in_memory(id) {
            return Ok(Some(loaded_meanwhile));
        }
        // One that is unfinished and not in memory is being added just now, unless it is damaged.
        let found =
            self.services.store.find_league(id).await?.filter(|&(_, is_finished)| is_finished || self.is_damaged(id));
        let Some((uid, _)) = found else { return Ok(None) };
        self.unload_beyond(limits::LOADED_FINISHED).await;
        self.load(id, &uid).await
    }

    async fn load(&self, id: &str, uid: &str) -> Result<Option<LeagueHandle>, Refusal> {
        let stored = self.services.store.league(uid).await.map_err(|error| self.services.name_damage(id, error))?;
        let Some(stored) = stored else { return Ok(None) };
        Ok(Some(self.start(LeagueState::restore(stored, None)).await?))
    }

    async fn start(&self, state: LeagueState) -> Result<LeagueHandle, StoreError> {
        let id = state.id().to_string();
        let league = league::spawn(state, &self.services).await?;
        self.loaded.write().insert(id, league.clone());
        Ok(league)
    }

    /// Lets go of every finished league that nobody holds.
    pub(crate) async fn sweep(&self) {
        let _loading = self.loading.lock().await;
        self.unload_beyond(0).await;
    }

    /// Does so once there are more than `most` of them. Practice leagues stay: their door deletes them.
    async fn unload_beyond(&self, most: usize) {
        let is_spare = |league: &LeagueHandle| {
            let view = league.view();
            view.is_finished() && view.record.kind != LeagueKind::Practice && !league.is_shared()
        };
        if self.loaded.read().values().filter(|league| is_spare(league)).count() <= most {
            return;
        }
        let ending: Vec<_> = self
            .loaded
            .write()
            .extract_if(|_, league| is_spare(league))
            .map(|(_, league)| league.subscribe())
            .collect();
        for mut views in ending {
            while views.changed().await.is_ok() {}
        }
    }

    pub(crate) fn is_damaged(&self, id: &str) -> bool {
        self.services.damaged.lock().contains_key(id)
    }

    pub(crate) async fn is_taken(&self, id: &str) -> Result<bool, StoreError> {
        Ok(id == PRACTICE_DOOR || self.services.store.find_league(id).await?.is_some())
    }

    /// Makes an ordinary league, with its built-in bots and then these seats.
    pub(crate) async fn create(
        self: &Arc<Self>,
        settings: Settings,
        seats: Vec<Enrolment>,
        actor: &Actor,
    ) -> Result<LeagueHandle, Refusal> {
        settings.validate()?;
        if self.unfinished().iter().filter(|league| league.view().record.transport.is_none()).count() >= limits::LEAGUES
        {
            let message =
                format!("This server has {} unfinished leagues, its limit. Stop or delete some.", limits::LEAGUES);
            return Err(Refusal::new(ErrorCode::TooLarge, message));
        }
        let bots = builtin_entrants(&settings)?.into_iter().map(|entrant| Enrolment::builtin(entrant.name));
        let state = LeagueState::create(settings, LeagueKind::Ordinary, None, bots.chain(seats).collect(), actor);
        self.add(state.map_err(|refusal| Refusal::bad_request(refusal.message))?).await
    }

    /// Stores and starts a new league.
    pub(crate) async fn add(self: &Arc<Self>, state: LeagueState) -> Result<LeagueHandle, Refusal> {
        self.exclusively(|registry| async move {
            let mut doubtful = registry.doubtful.lock().await;
            while let Some(league) = doubtful.last().cloned() {
                registry.services.store.commit(vec![Write::Delete { league }]).await?;
                doubtful.pop();
            }
            if registry.is_taken(state.id()).await? {
                let message = match &**state.id() {
                    PRACTICE_DOOR => "`practice` is the door to private leagues. Choose another id.".to_owned(),
                    id => format!("There is already a league or a contest \"{id}\". Choose another id, or delete it."),
                };
                return Err(Refusal::new(ErrorCode::Exists, message));
            }
            let uid = state.uid().to_string();
            Ok(registry.start(state).await.inspect_err(|_| doubtful.push(uid.into()))?)
        })
        .await
    }

    /// It need not be loaded, nor even readable. With a `uid`, a later league of the same id is spared.
    pub(crate) async fn delete(self: &Arc<Self>, id: &str, uid: Option<&str>, actor: Actor) -> Result<(), Refusal> {
        let (id, wanted) = (id.to_owned(), uid.map(str::to_owned));
        self.exclusively(move |registry| async move {
            let _loading = registry.loading.lock().await;
            let (services, loaded) = (&registry.services, registry.in_memory(&id));
            let stored = services.store.find_league(&id).await?.map(|(uid, _)| uid);
            if stored.is_some() && wanted.is_some() && stored != wanted {
                return Ok(());
            }
            match (loaded.filter(|league| !league.is_gone() && league.view().trouble.is_none()), stored) {
                (Some(league), _) => league.change(actor, Change::Delete).await?,
                (None, Some(uid)) => services.store.commit(vec![Write::Delete { league: uid.into() }]).await?,
                (None, None) => {}
            }
            registry.loaded.write().remove(&id);
            services.damaged.lock().remove(&id);
            Ok(())
        })
        .await
    }

    pub(crate) async fn delete_league(self: &Arc<Self>, league: &LeagueHandle, actor: Actor) -> Result<(), Refusal> {
        let view = league.view();
        self.delete(&view.info.settings.id, Some(&view.info.uid), actor).await
    }

    /// Runs `work` to its end, while no league is added or deleted.
    pub(crate) async fn exclusively<T: Send + 'static, F: Future<Output = Result<T, Refusal>> + Send>(
        self: &Arc<Self>,
        work: impl FnOnce(Arc<Self>) -> F + Send + 'static,
    ) -> Result<T, Refusal> {
        let registry = Arc::clone(self);
        let in_turn = async move {
            let _changing = registry.changing.lock().await;
            work(Arc::clone(&registry)).await
        };
        self.services.to_the_end(in_turn).await
    }
}
