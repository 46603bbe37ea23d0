//! Every room, by number.

use std::{collections::BTreeMap, mem::discriminant, sync::Arc, time::Duration};

use gnumber_protocol::{ErrorCode, LeagueId, Refusal, text};
use governor::DefaultDirectRateLimiter;
use jiff::Timestamp;
use parking_lot::RwLock;
use tokio::sync::Mutex;

use super::{
    limits,
    plan::Plan,
    room::{Maker, Room, RoomRecord},
};
use crate::{
    course::Course,
    league::{Enrolment, LeagueState, Services, builtin_entrants},
    model::{Actor, LeagueKind, LeagueRecord, secret},
    registry::Registry,
    store::{StoreError, Write},
};

/// The rooms below this number are the house's.
pub(super) const HOUSE_ROOMS: u32 = 2;
/// Kept apart from the rooms, so that a deleted room's number is never used again.
const NEXT_NUMBER_FACT: &str = "classic_next_room";

pub(super) struct Rooms {
    pub(super) services: Arc<Services>,
    pub(super) leagues: Arc<Registry>,
    /// The rooms in play. A finished one is found in the store.
    open: RwLock<BTreeMap<u32, Arc<Room>>>,
    /// Held while a room is made.
    next_number: Mutex<u32>,
    pub(super) rate: DefaultDirectRateLimiter,
}

/// A room to be made.
pub(super) struct NewRoom {
    pub(super) plan: Plan,
    pub(super) maker: Maker,
    pub(super) actor: Actor,
    /// By default, the next one.
    pub(super) number: Option<u32>,
    /// By default, `room-` and its number.
    pub(super) id: Option<LeagueId>,
    /// The course that has its teams, if it has any yet.
    pub(super) course: Option<Arc<Course>>,
}

impl NewRoom {
    pub(super) fn new(plan: Plan, maker: Maker) -> Self {
        Self { plan, maker, actor: maker.actor(), number: None, id: None, course: None }
    }
}

impl Rooms {
    pub(super) async fn open(services: Arc<Services>, leagues: Arc<Registry>) -> Result<Arc<Self>, StoreError> {
        let rooms = leagues.unfinished().into_iter().filter_map(Room::new);
        let next_number = services.store.fact(NEXT_NUMBER_FACT).await?.and_then(|number| number.parse().ok());
        Ok(Arc::new(Self {
            open: RwLock::new(rooms.map(|room| (room.record.number, room)).collect()),
            next_number: Mutex::new(next_number.unwrap_or(HOUSE_ROOMS)),
            rate: limits::ROOM_RATE.limiter(),
            services,
            leagues,
        }))
    }

    /// Oldest first. It lets go of the others.
    pub(super) fn unfinished(&self) -> Vec<Arc<Room>> {
        let mut rooms = self.open.write();
        rooms.retain(|_, room| !room.league.is_gone() && !room.league.view().is_finished());
        rooms.values().cloned().collect()
    }

    pub(super) async fn get(&self, number: u32) -> Result<Option<Arc<Room>>, Refusal> {
        if let Some(room) = self.open.read().get(&number).filter(|room| !room.league.is_gone()) {
            return Ok(Some(Arc::clone(room)));
        }
        let Some(stored) = self.services.store.numbered_leagues(number, number).await?.pop() else { return Ok(None) };
        Ok(Room::new(self.leagues.league(&stored.settings.id).await?))
    }

    /// Rooms 0 and 1 are always found: if one is missing, it is made.
    pub(super) async fn find(self: &Arc<Self>, number: u32) -> Result<Arc<Room>, Refusal> {
        match self.get(number).await? {
            Some(room) => Ok(room),
            None if number < HOUSE_ROOMS => {
                self.make(NewRoom { number: Some(number), ..NewRoom::new(Plan::house(number), Maker::House) }).await
            }
            None => {
                let message =
                    text!("There is no room {number}. Play in room 0 or 1, or make one with NewRoom.", number);
                Err(Refusal::new(ErrorCode::NotFound, message))
            }
        }
    }

    pub(super) async fn make(self: &Arc<Self>, new: NewRoom) -> Result<Arc<Room>, Refusal> {
        let rooms = Arc::clone(self);
        self.services.to_the_end(async move { rooms.add(new).await }).await
    }

    async fn add(&self, new: NewRoom) -> Result<Arc<Room>, Refusal> {
        let NewRoom { plan, maker, actor, number, id, course } = new;
        let mut settings = plan.settings()?;
        let bots = builtin_entrants(&settings)?.into_iter().map(|entrant| Enrolment::builtin(entrant.name));

        let mut next_number = self.next_number.lock().await;
        let number = number.unwrap_or(*next_number);
        if let Some(made_meanwhile) = self.get(number).await? {
            return Ok(made_meanwhile);
        }
        let usual = format!("room-{number}");
        settings.id = match id {
            Some(id) => id,
            None if self.leagues.is_taken(&usual).await? => format!("{usual}-{}", secret::new_uid()).parse()?,
            None => usual.parse()?,
        };
        let record = RoomRecord { number, closing: plan.closing(), maker, key: secret::new_token() }.to_stored();
        let mut state = LeagueState::create(settings, LeagueKind::Ordinary, record, bots.collect(), &actor)?;
        if let Some(course) = course {
            state = state.with_class(course.everyone(), course)?;
        }
        if maker != Maker::House {
            self.make_space(maker).await?;
            let after = Write::Fact { name: NEXT_NUMBER_FACT, value: (number + 1).to_string() };
            self.services.store.commit(vec![after]).await?;
            *next_number += 1;
        }
        let room = Room::new(self.leagues.add(state).await?).expect("it was made as a room");
        self.open.write().insert(number, Arc::clone(&room));
        Ok(room)
    }

    /// The organiser's rooms are counted apart, so NewRoom cannot crowd them out.
    async fn make_space(&self, maker: Maker) -> Result<(), Refusal> {
        let mut rivals = self.services.store.numbered_leagues(HOUSE_ROOMS, u32::MAX).await?;
        rivals.retain(|league| {
            RoomRecord::of(league).is_some_and(|room| discriminant(&room.maker) == discriminant(&maker))
        });
        if rivals.len() < limits::ROOMS {
            return Ok(());
        }
        let spare = if maker == Maker::Organiser { None } else { self.least_missed(rivals).await? };
        let spare = spare.ok_or_else(|| {
            Refusal::new(
                ErrorCode::TooLarge,
                text!(
                    "This server has {most} rooms, its limit. Play in one that exists, or have old ones deleted.",
                    most = limits::ROOMS
                ),
            )
        })?;
        self.leagues.delete(&spare, None, Actor::Server).await
    }

    /// Of the rooms that have been idle long enough, one that never played, or else the one that has been idle longest.
    async fn least_missed(&self, rooms: Vec<LeagueRecord>) -> Result<Option<LeagueId>, Refusal> {
        let mut spare = Vec::new();
        for room in rooms {
            let last_close = self.services.store.last_close(&room.uid).await?;
            let since = last_close.unwrap_or(room.created);
            let idle = Duration::try_from(since.duration_until(Timestamp::now())).unwrap_or_default();
            if idle >= if last_close.is_none() { limits::ROOM_UNUSED } else { limits::ROOM_IDLE } {
                spare.push(((last_close.is_none(), idle), room.settings.id));
            }
        }
        Ok(spare.into_iter().max_by_key(|(rank, _)| *rank).map(|(_, id)| id))
    }
}
