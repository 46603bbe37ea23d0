//! Leagues by id. A finished league is loaded when someone asks for it, and let go when nobody holds it.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use gnumber_protocol::{
    ErrorCode, LeagueId, LeagueInfo, PRACTICE_DOOR, Refusal, Settings,
    answers::{Damage, Leagues},
    nearest, quoted, text,
};
use parking_lot::RwLock;
use sqlx::query_as;
use tokio::sync::Mutex;

use crate::{
    course::Course,
    league::{self, Change, Enrolment, LeagueHandle, LeagueState, Player, Services, builtin_entrants},
    model::{Actor, Class, LeagueKind, LeagueRecord, NewToken, limits, secret::TokenHash},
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
    /// Whoever needs both takes this one before `loading`, and after the contests' own lock.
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
                registry.create(main, None, &Actor::Organiser).await?;
            }
            store.commit(vec![Write::Fact { name: HAS_HAD_MAIN, value: true.to_string() }]).await?;
        }
        Ok(registry)
    }

    pub(crate) async fn league(&self, id: &str) -> Result<LeagueHandle, Refusal> {
        match self.find(id).await? {
            Some(league) if league.is_gone() => Err(league.gone()),
            Some(league) => Ok(league),
            None => Err(Box::pin(self.no_such_league(id)).await?),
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

    async fn no_such_league(&self, id: &str) -> Result<Refusal, Refusal> {
        let store = &self.services.store;
        if id == PRACTICE_DOOR {
            let message = text!("`practice` is not one league. Join it, then use the id in the welcome's `league`.");
            return Ok(Refusal::new(ErrorCode::NotFound, message));
        }
        if id.parse::<LeagueId>().is_ok() && store.find_contest(id).await?.is_some() {
            let message = text!(
                "\"{id}\" is a contest, not a league. Join it as a league, and read it at /v1/contests/{id}.",
                id
            );
            return Ok(Refusal::new(ErrorCode::NotFound, message).because("is_contest"));
        }
        let Leagues { leagues, .. } = self.list(None, true, SUGGESTED_FROM).await?;
        let contests: Vec<(String,)> = store.rows(query_as("SELECT id FROM contests WHERE finished = 0")).await?;
        let ids = leagues.iter().map(|league| &*league.settings.id).chain(contests.iter().map(|(id,)| id.as_str()));
        let meant = nearest(id, ids.chain([PRACTICE_DOOR])).unwrap_or(PRACTICE_DOOR);
        let message = text!("There is no league {id}. Did you mean \"{meant}\"?", id = quoted(id), meant);
        Ok(Refusal::new(ErrorCode::NotFound, message).because("no_league"))
    }

    /// The seats that a token opens, newest first. A contest's groups and unreadable leagues are left out.
    pub(crate) async fn seats_of(&self, token: TokenHash) -> Result<Vec<Player>, Refusal> {
        let mut players = Vec::new();
        for id in self.services.store.leagues_for(token).await?.iter().take(limits::HOME_ENTRIES) {
            let _permit = self.services.cpu.browsing.permit().await;
            players.extend(self.find(id).await.ok().flatten().and_then(|league| league.player(token).ok()));
        }
        Ok(players)
    }

    /// Replaces these people's tokens wherever they are guests. After an error, do it again with new tokens.
    pub(crate) async fn reissue(&self, tokens: Arc<[NewToken]>, actor: &Actor) -> Result<(), Refusal> {
        let mut ids = BTreeSet::new();
        for new in tokens.iter() {
            ids.extend(self.services.store.leagues_of_guest(&new.person).await?);
        }
        for id in ids {
            let reissue =
                async { self.league(&id).await?.change(actor.clone(), Change::Reissue(Arc::clone(&tokens))).await };
            // No token opens a league that is damaged or has just been deleted.
            reissue.await.or_else(|refusal| if refusal.retry { Err(refusal) } else { Ok(()) })?;
        }
        Ok(())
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
        let stored = self.services.load_league(uid).await.map_err(|error| self.services.name_damage(id, error))?;
        let Some(stored) = stored else { return Ok(None) };
        Ok(Some(self.start(LeagueState::restore(stored, None)).await?))
    }

    async fn start(&self, state: LeagueState) -> Result<LeagueHandle, Refusal> {
        let id = state.id().to_string();
        let league = league::spawn(state, &self.services).await?;
        if let Some(class) = &league.view().record.class {
            league.follow_course(&class.course).await?;
        }
        self.loaded.write().insert(id, league.clone());
        Ok(league)
    }

    /// Lets go of every finished league that nobody holds.
    pub(crate) async fn sweep(&self) {
        let _loading = self.loading.lock().await;
        self.unload_beyond(0).await;
    }

    /// Does so once there are more than `most` of them. Practice leagues stay until they are deleted.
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

    /// Leagues and contests share their ids, since a bot joins either in the same way.
    pub(crate) async fn is_taken(&self, id: &str) -> Result<bool, StoreError> {
        let store = &self.services.store;
        Ok(id == PRACTICE_DOOR || store.find_league(id).await?.is_some() || store.find_contest(id).await?.is_some())
    }

    /// Call it within [`Self::exclusively`], before something gets this id.
    pub(crate) async fn check_id_is_free(&self, id: &str) -> Result<(), Refusal> {
        let mut doubtful = self.doubtful.lock().await;
        while let Some(league) = doubtful.last().cloned() {
            self.services.store.commit(vec![Write::Delete { league }]).await?;
            doubtful.pop();
        }
        if !self.is_taken(id).await? {
            return Ok(());
        }
        let message = match id {
            PRACTICE_DOOR => text!("`practice` leads to private leagues. Choose another id."),
            id => text!("There is already a league or a contest \"{id}\". Choose another id, or delete it.", id),
        };
        Err(Refusal::new(ErrorCode::Exists, message).in_field("id"))
    }

    /// Makes an ordinary league, with its built-in bots and then its class.
    pub(crate) async fn create(
        self: &Arc<Self>,
        settings: Settings,
        class: Option<(Class, Arc<Course>)>,
        actor: &Actor,
    ) -> Result<LeagueHandle, Refusal> {
        settings.validate()?;
        if self.unfinished().iter().filter(|league| league.view().record.transport.is_none()).count() >= limits::LEAGUES
        {
            let message = text!(
                "This server has {most} unfinished leagues, its limit. Stop or delete some.",
                most = limits::LEAGUES
            );
            return Err(Refusal::new(ErrorCode::TooLarge, message));
        }
        let bots = builtin_entrants(&settings)?.into_iter().map(|entrant| Enrolment::builtin(entrant.name));
        let mut state = LeagueState::create(settings, LeagueKind::Ordinary, None, bots.collect(), actor);
        if let Some((class, course)) = class {
            state = state.and_then(|state| state.with_class(class, course));
        }
        self.add(state.map_err(|refusal| Refusal::bad_request(refusal.message))?).await
    }

    /// Stores and starts a new league.
    pub(crate) async fn add(self: &Arc<Self>, state: LeagueState) -> Result<LeagueHandle, Refusal> {
        self.exclusively(|registry| async move {
            registry.check_id_is_free(state.id()).await?;
            let uid = state.uid().to_string();
            let mut doubtful = registry.doubtful.lock().await;
            registry.start(state).await.inspect_err(|_| doubtful.push(uid.into()))
        })
        .await
    }

    /// It need not be loaded, nor even readable. With a `uid`, a later league of the same id is spared.
    pub(crate) async fn delete(self: &Arc<Self>, id: &str, uid: Option<&str>, actor: Actor) -> Result<(), Refusal> {
        let id = id.to_owned();
        let wanted = uid.map(str::to_owned);
        self.exclusively(move |registry| async move {
            let _loading = registry.loading.lock().await;
            let services = &registry.services;
            let loaded = registry.in_memory(&id);
            let stored = services.store.find_league(&id).await?.map(|(uid, _)| uid);
            if stored.is_some() && wanted.is_some() && stored != wanted {
                return Ok(());
            }
            let course =
                services.store.texts("SELECT course FROM leagues WHERE id = $1 AND course IS NOT NULL", &id).await?;
            match (loaded.filter(|league| !league.is_gone() && league.view().trouble.is_none()), stored) {
                (Some(league), _) => league.change(actor, Change::Delete).await?,
                (None, Some(uid)) => services.store.commit(vec![Write::Delete { league: uid.into() }]).await?,
                (None, None) => {}
            }
            registry.loaded.write().remove(&id);
            services.damaged.lock().remove(&id);
            for uid in course {
                services.courses.delete_if_unused(&uid).await?;
            }
            Ok(())
        })
        .await
    }

    /// Lets go of finished leagues that a contest has deleted from the store.
    pub(crate) async fn forget(&self, ids: &[LeagueId]) {
        let _loading = self.loading.lock().await;
        for id in ids {
            self.loaded.write().remove(&**id);
            self.services.damaged.lock().remove(&**id);
        }
    }

    pub(crate) async fn delete_league(self: &Arc<Self>, league: &LeagueHandle, actor: Actor) -> Result<(), Refusal> {
        let view = league.view();
        self.delete(&view.info.settings.id, Some(&view.info.uid), actor).await
    }

    /// Runs `work` to its end, while no league or contest is added, and no league is deleted.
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
