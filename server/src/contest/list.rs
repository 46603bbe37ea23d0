//! Contests by id. Like a league, a finished one has no task, and is loaded when someone asks for it.

use std::{collections::HashMap, sync::Arc};

use gnumber_engine::league::{Order, Phase};
use gnumber_protocol::{
    Entry, ErrorCode, Refusal, Settings,
    answers::{Action, ContestInfo, ContestSettings},
    limits::PLAYERS,
};
use parking_lot::RwLock;

use super::{
    driver::Driver,
    group::id_start,
    records::{self, ContestRecord},
    state::Contest,
    view::ContestView,
};
use crate::{
    league::{Actor, Enrolment, LeagueHandle, LeagueState, Services},
    model::{LeagueKind, limits, secret},
    registry::Registry,
    store,
};

pub(crate) struct Contests {
    services: Arc<Services>,
    leagues: Arc<Registry>,
    /// By the uid of their roster.
    unfinished: RwLock<HashMap<String, Arc<Contest>>>,
}

impl Contests {
    /// Brings back the contests that have not finished.
    pub(crate) async fn open(services: Arc<Services>, leagues: Arc<Registry>) -> Result<Arc<Self>, Refusal> {
        let contests = Arc::new(Self { services, leagues: Arc::clone(&leagues), unfinished: RwLock::default() });
        for roster in leagues.loaded(LeagueKind::Contest) {
            match Contest::load(roster, Arc::clone(&leagues)).await {
                Ok(contest) => contests.drive(&contest),
                Err(refusal) if refusal.retry => return Err(refusal),
                // It has been named as damaged.
                Err(_) => {}
            }
        }
        Ok(contests)
    }

    fn drive(self: &Arc<Self>, contest: &Arc<Contest>) {
        self.unfinished.write().insert(contest.uid.clone(), Arc::clone(contest));
        let (contests, contest) = (Arc::clone(self), Arc::clone(contest));
        self.services.tasks.spawn(self.services.stopping.clone().run_until_cancelled_owned(async move {
            Driver::run(Arc::clone(&contest)).await;
            contests.unfinished.write().remove(&contest.uid);
        }));
    }

    pub(super) fn unfinished(&self) -> Vec<Arc<Contest>> {
        self.unfinished.read().values().cloned().collect()
    }

    /// Why a contest cannot go on, if there is one.
    pub(crate) fn trouble(&self) -> Option<Refusal> {
        self.unfinished.read().values().find_map(|contest| contest.trouble.lock().clone())
    }

    pub(crate) async fn contest(&self, id: &str) -> Result<Arc<Contest>, Refusal> {
        self.of(self.leagues.roster(id).await?).await
    }

    /// The contest that has this roster.
    pub(crate) async fn of(&self, roster: LeagueHandle) -> Result<Arc<Contest>, Refusal> {
        if let Some(contest) = self.unfinished.read().get(&roster.view().info.uid) {
            return Ok(Arc::clone(contest));
        }
        let contest = Contest::load(roster, Arc::clone(&self.leagues)).await?;
        // Otherwise it is being made just now, and has no driver yet.
        if contest.view().is_finished() { Ok(contest) } else { Err(store::unavailable()) }
    }

    /// If `league` is a contest's roster, carries a change to this seat into the contest's leagues.
    pub(crate) async fn follow(&self, league: LeagueHandle, seat: usize) -> Result<(), Refusal> {
        if league.view().record.kind != LeagueKind::Contest {
            return Ok(());
        }
        self.of(league).await?.follow_roster(seat).await
    }

    /// The log of a league, or of the contest whose roster it is. A roster plays no rounds, so there `played` counts
    /// the heats that had closed.
    pub(crate) async fn actions(&self, league: LeagueHandle) -> Result<Vec<Action>, Refusal> {
        let mut actions = league.actions().await?;
        if league.view().record.kind != LeagueKind::Contest {
            return Ok(actions);
        }
        let view = self.of(league).await?.view();
        for action in &mut actions {
            let time = action.time.parse::<jiff::Timestamp>().ok();
            action.played = view.closed_heats().partition_point(|heat| heat.closed <= time) as u64;
        }
        Ok(actions)
    }

    /// Newest first. It loads none of them.
    pub(crate) async fn list(&self) -> Result<Vec<ContestInfo>, Refusal> {
        let _permit = self.services.cpu.browsing.permit().await;
        let info = |(id, uid, record, seats): (String, String, String, i64)| {
            let live = self.unfinished.read().get(&uid).cloned();
            live.map(|contest| contest.info()).or_else(|| {
                let record = store::parse::<ContestRecord>("its record", record);
                Some(record.map_err(|error| self.services.name_damage(&id, error)).ok()?.info(&uid, seats as usize))
            })
        };
        Ok(records::list(&self.services.store).await?.into_iter().filter_map(info).collect())
    }

    pub(crate) async fn create(
        self: &Arc<Self>,
        settings: ContestSettings,
        seats: Vec<Enrolment>,
        actor: &Actor,
    ) -> Result<Arc<Contest>, Refusal> {
        if self.unfinished.read().len() >= limits::CONTESTS {
            let message =
                format!("This server has {} unfinished contests, its limit. Stop or delete some.", limits::CONTESTS);
            return Err(Refusal::new(ErrorCode::TooLarge, message));
        }
        let mut roster = Settings::new(settings.id.clone());
        (roster.entry, roster.max_players) = (Entry::Roster, PLAYERS);
        let mut roster = LeagueState::create(roster, LeagueKind::Contest, None, seats, actor)?;
        // Below 2^53, so that JavaScript reads it exactly.
        let seed = u64::from_le_bytes(secret::random_bytes()) >> 11;
        let record = ContestRecord { settings, phase: Phase::Waiting, seed, played: 0 };
        roster.store_too(record.write(roster.uid()));
        let contests = Arc::clone(self);
        let create = async move {
            let view = ContestView {
                record,
                heats: Vec::new(),
                leagues: Arc::default(),
                excuses: Arc::default(),
                is_held: false,
                hosted: Arc::default(),
            };
            let contest = Contest::new(contests.leagues.add(roster).await?, Arc::clone(&contests.leagues), view);
            contests.drive(&contest);
            Ok(contest)
        };
        self.services.to_the_end(create).await
    }

    /// The roster goes last, so that a deletion that was cut short can be done again.
    pub(crate) async fn delete(self: &Arc<Self>, id: &str) -> Result<(), Refusal> {
        let contest = match self.contest(id).await {
            Ok(contest) => contest,
            Err(_) if self.leagues.is_damaged(id) => {
                if let Some((uid, _)) = self.services.store.find_league(id).await? {
                    self.delete_groups(id, &uid).await?;
                }
                return self.leagues.delete(id, None, Actor::Organiser).await;
            }
            Err(refusal) => return Err(refusal),
        };
        let (contests, id) = (Arc::clone(self), id.to_owned());
        let delete = |contest: Arc<Contest>| async move {
            contest.carry_out(Order::Stop, Actor::Organiser).await?;
            contests.delete_groups(&id, &contest.uid).await?;
            contest.leagues.delete_league(&contest.roster, Actor::Organiser).await
        };
        contest.exclusively(delete).await
    }

    async fn delete_groups(&self, id: &str, uid: &str) -> Result<(), Refusal> {
        for (group,) in records::group_ids(&self.services.store, &id_start(id, uid)).await? {
            self.leagues.delete(&group, None, Actor::Server).await?;
        }
        Ok(())
    }
}
