//! Every league of a server, by id.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, OnceLock},
};

use gnumber_protocol::{
    ErrorCode, Join, LeagueId, MAIN_LEAGUE, PRACTICE_DOOR, Refusal, Settings, Token, Welcome, nearest, quoted,
};
use parking_lot::RwLock;
use tokio::sync::{Mutex, Semaphore};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Addresses, Config, OpenError,
    classic::{self, Classic},
    downloads::Downloads,
    league::{self, Actor, Change, Desk, Enrolment, LeagueHandle, Player, Services, View, builtin_entrants},
    limits,
    metrics::Metrics,
    practice,
    secret::TokenHash,
    share::Shares,
    store::{LeagueKind, Store, StoreError, Write},
    throttle::Guesses,
};

/// Set once `main` has been made, so that it stays deleted if the organiser deletes it.
const HAS_HAD_MAIN: &str = "has_had_main";

pub(crate) struct Hub {
    pub(crate) services: Arc<Services>,
    pub(crate) addresses: Addresses,
    pub(crate) downloads: Downloads,
    pub(crate) guesses: Guesses,
    pub(crate) practice: practice::Door,
    /// Set if the classic API is served.
    pub(crate) classic: OnceLock<Classic>,
    organiser: TokenHash,
    leagues: RwLock<HashMap<String, LeagueHandle>>,
    /// Held while a league is added or deleted, so that the map and the store agree on which ids are taken.
    changing: Mutex<()>,
    /// The uids of new leagues whose first write failed. It may have been stored all the same, and so hold an id.
    doubtful: Mutex<Vec<Arc<str>>>,
}

impl Hub {
    /// Opens the store and brings back every league in it.
    pub(crate) async fn open(config: &Config, addresses: Addresses) -> Result<Arc<Self>, OpenError> {
        let metrics = Arc::new(Metrics::new());
        let services = Services {
            store: Store::open(&config.database, Arc::clone(&metrics)).await?,
            metrics,
            practice_turns: Semaphore::new(limits::PRACTICE_TURNS),
            shares: Shares::new(),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
        };
        let hub = Arc::new(Self {
            services: Arc::new(services),
            addresses,
            downloads: Downloads::new(),
            guesses: Guesses::new(),
            practice: practice::Door::new(),
            classic: OnceLock::new(),
            organiser: TokenHash::from(&config.organiser_token),
            leagues: RwLock::default(),
            changing: Mutex::default(),
            doubtful: Mutex::default(),
        });
        if let Err(error) = hub.restore(config).await {
            hub.close().await;
            return Err(error);
        }
        Ok(hub)
    }

    async fn restore(self: &Arc<Self>, config: &Config) -> Result<(), OpenError> {
        let store = &self.services.store;
        for uid in store.league_uids().await? {
            if let Some(stored) = store.league(&uid).await? {
                self.start(Desk::restore(stored, None)).await?;
            }
        }
        if store.fact(HAS_HAD_MAIN).await?.is_none() {
            if self.league(MAIN_LEAGUE).is_err() {
                self.create(Settings::default(), Vec::new())
                    .await
                    .map_err(|error| OpenError::Unusable(error.message))?;
            }
            store.commit(vec![Write::Fact { name: HAS_HAD_MAIN, value: true.to_string() }]).await?;
        }
        classic::start(self, config.classic).await.map_err(|error| OpenError::Unusable(error.message))
    }

    /// Ends every task and connection, then closes the store.
    pub(crate) async fn close(&self) {
        self.services.stopping.cancel();
        self.services.tasks.close();
        self.services.tasks.wait().await;
        self.services.store.close().await;
    }

    pub(crate) fn is_organiser(&self, token: TokenHash) -> bool {
        token == self.organiser
    }

    /// The leagues of one kind, newest first.
    pub(crate) fn leagues(&self, kind: LeagueKind) -> Vec<LeagueHandle> {
        let is_wanted = |league: &&LeagueHandle| !league.is_gone() && league.view().record.kind == kind;
        let mut leagues: Vec<_> = self.leagues.read().values().filter(is_wanted).cloned().collect();
        leagues.sort_by_cached_key(|league| std::cmp::Reverse(league.view().record.created));
        leagues
    }

    pub(crate) fn league(&self, id: &str) -> Result<LeagueHandle, Refusal> {
        let found = self.leagues.read().get(id).cloned();
        match found {
            Some(league) if league.is_gone() => Err(league.gone()),
            Some(league) => Ok(league),
            None => Err(Refusal::new(ErrorCode::NotFound, self.no_such_league(id))),
        }
    }

    fn no_such_league(&self, id: &str) -> String {
        if id == PRACTICE_DOOR {
            return "`practice` is a door, not a league. Join it, then use the id in the welcome's `league`."
                .to_owned();
        }
        let views: Vec<_> = self.leagues(LeagueKind::Ordinary).iter().map(LeagueHandle::view).collect();
        let ids = views.iter().map(|view| &*view.info.settings.id).chain([PRACTICE_DOOR]);
        let meant = nearest(id, ids).unwrap_or(PRACTICE_DOOR);
        format!("There is no league {}. Did you mean \"{meant}\"? GET /v1/leagues lists them.", quoted(id))
    }

    /// Seats a player in the league `id`, or in a new practice league.
    pub(crate) async fn join(
        self: &Arc<Self>,
        id: &str,
        join: &Join,
        peer: IpAddr,
    ) -> Result<(Player, Token), Refusal> {
        match id {
            PRACTICE_DOOR => practice::enter(self, join, peer).await,
            _ => self.league(id)?.join(join).await,
        }
    }

    pub(crate) fn welcome(&self, view: &View, seat: usize, token: Token) -> Welcome {
        let name = view.roll.members()[seat].record.seat.name.clone();
        let mut welcome = Welcome::new(seat, name, token, view.info.clone());
        welcome.url = Some(self.addresses.league_url(&view.info.settings.id));
        welcome
    }

    pub(crate) fn check_id(id: &LeagueId) -> Result<(), Refusal> {
        let message = "`practice` is the door to private leagues. Choose another id.";
        if &**id == PRACTICE_DOOR { Err(Refusal::new(ErrorCode::Exists, message)) } else { Ok(()) }
    }

    /// Makes an ordinary league, with its built-in bots and then these seats.
    pub(crate) async fn create(
        self: &Arc<Self>,
        settings: Settings,
        seats: Vec<Enrolment>,
    ) -> Result<LeagueHandle, Refusal> {
        settings.validate()?;
        Self::check_id(&settings.id)?;
        let leagues = self.leagues(LeagueKind::Ordinary);
        if leagues.iter().filter(|league| league.view().info.room.is_none()).count() >= limits::LEAGUES {
            let message =
                format!("This server has {} leagues, its limit. Export and delete old ones.", limits::LEAGUES);
            return Err(Refusal::new(ErrorCode::TooLarge, message));
        }
        let bots = builtin_entrants(&settings)?.into_iter().map(|entrant| Enrolment::builtin(entrant.name));
        let desk = Desk::create(settings, LeagueKind::Ordinary, bots.chain(seats).collect());
        self.add(desk.map_err(|refusal| Refusal::bad_request(refusal.message))?).await
    }

    /// Stores and starts a new league.
    pub(crate) async fn add(self: &Arc<Self>, desk: Desk) -> Result<LeagueHandle, Refusal> {
        self.exclusively(|hub| async move {
            if hub.leagues.read().get(&**desk.id()).is_some_and(|league| !league.is_gone()) {
                let message = format!("There is already a league \"{}\". Choose another id, or delete it.", desk.id());
                return Err(Refusal::new(ErrorCode::Exists, message));
            }
            let mut doubtful = hub.doubtful.lock().await;
            while let Some(league) = doubtful.last().cloned() {
                hub.services.store.commit(vec![Write::Delete { league }]).await?;
                doubtful.pop();
            }
            let uid = desk.uid().to_string();
            Ok(hub.start(desk).await.inspect_err(|_| doubtful.push(uid.into()))?)
        })
        .await
    }

    pub(crate) async fn delete(self: &Arc<Self>, league: LeagueHandle, actor: Actor) -> Result<(), Refusal> {
        self.exclusively(move |hub| async move {
            league.change_as(actor, Change::Delete).await?;
            hub.leagues.write().remove(&*league.view().info.settings.id);
            Ok(())
        })
        .await
    }

    async fn start(&self, desk: Desk) -> Result<LeagueHandle, StoreError> {
        let id = desk.id().to_string();
        let league = league::spawn(desk, &self.services).await?;
        self.leagues.write().insert(id, league.clone());
        Ok(league)
    }

    /// Runs in a task of its own, so that a client who hangs up cannot leave the work half done.
    pub(crate) async fn exclusively<T: Send + 'static, F: Future<Output = Result<T, Refusal>> + Send>(
        self: &Arc<Self>,
        work: impl FnOnce(Arc<Self>) -> F + Send + 'static,
    ) -> Result<T, Refusal> {
        let hub = Arc::clone(self);
        let task = self.services.tasks.spawn(async move {
            let _changing = hub.changing.lock().await;
            work(Arc::clone(&hub)).await
        });
        task.await.map_err(|_| StoreError::Closed)?
    }
}
