//! Every room, by number.

use std::{collections::BTreeMap, mem::discriminant, sync::Arc};

use gnumber_protocol::{ErrorCode, LeagueId, Refusal};
use governor::DefaultDirectRateLimiter;
use parking_lot::RwLock;
use tokio::sync::Mutex;

use super::{Call, Guid, plan::Plan, room::Room, served};
use crate::{
    hub::Hub,
    league::{Actor, Desk, Enrolment, builtin_entrants},
    limits, secret,
    store::{LeagueKind, Maker, RoomRecord, StoreError, Write},
};

/// The rooms below this number are the house's.
pub(super) const HOUSE_ROOMS: u32 = 2;
/// Kept apart from the rooms, so that a deleted room's number is never used again.
const NEXT_NUMBER_FACT: &str = "classic_next_room";

pub(super) struct Rooms {
    by_number: RwLock<BTreeMap<u32, Arc<Room>>>,
    /// Held while a room is made.
    next_number: Mutex<u32>,
    pub(super) rate: DefaultDirectRateLimiter,
}

/// A room to be made.
pub(super) struct NewRoom {
    pub(super) plan: Plan,
    pub(super) maker: Maker,
    /// By default, `room-` and its number.
    pub(super) id: Option<LeagueId>,
    pub(super) seats: Vec<Enrolment>,
}

impl NewRoom {
    pub(super) fn new(plan: Plan, maker: Maker) -> Self {
        Self { plan, maker, id: None, seats: Vec::new() }
    }

    pub(super) async fn make(self, hub: &Arc<Hub>) -> Result<Arc<Room>, Refusal> {
        self.make_as(hub, None).await
    }

    /// Runs in a task of its own, so that a client who hangs up cannot leave a league that no number leads to.
    async fn make_as(self, hub: &Arc<Hub>, house_number: Option<u32>) -> Result<Arc<Room>, Refusal> {
        let (tasks, hub) = (&hub.services.tasks, Arc::clone(hub));
        let task = tasks.spawn(async move { served(&hub)?.rooms.add(&hub, self, house_number).await });
        task.await.map_err(|_| StoreError::Closed)?
    }
}

impl Rooms {
    pub(super) async fn open(hub: &Hub) -> Result<Self, StoreError> {
        let rooms = hub.leagues(LeagueKind::Ordinary).into_iter().filter_map(Room::new);
        let next_number = hub.services.store.fact(NEXT_NUMBER_FACT).await?.and_then(|number| number.parse().ok());
        Ok(Self {
            by_number: RwLock::new(rooms.map(|room| (room.record.number, Arc::new(room))).collect()),
            next_number: Mutex::new(next_number.unwrap_or(HOUSE_ROOMS)),
            rate: limits::ROOM_RATE.limiter(),
        })
    }

    /// Oldest first.
    pub(super) fn all(&self) -> Vec<Arc<Room>> {
        self.by_number.read().values().filter(|room| !room.league.is_gone()).cloned().collect()
    }

    fn get(&self, number: u32) -> Option<Arc<Room>> {
        self.by_number.read().get(&number).filter(|room| !room.league.is_gone()).cloned()
    }

    /// Rooms 0 and 1 are always found: if one is missing, it is made.
    pub(super) async fn find(&self, hub: &Arc<Hub>, number: u32) -> Result<Arc<Room>, Refusal> {
        match self.get(number) {
            Some(room) => Ok(room),
            None if number < HOUSE_ROOMS => {
                NewRoom::new(Plan::house(number), Maker::House).make_as(hub, Some(number)).await
            }
            None => {
                let message = format!("There is no room {number}. Play in room 0 or 1, or make one with NewRoom.");
                Err(Refusal::new(ErrorCode::NotFound, message))
            }
        }
    }

    async fn add(&self, hub: &Arc<Hub>, new: NewRoom, house_number: Option<u32>) -> Result<Arc<Room>, Refusal> {
        let NewRoom { plan, maker, id, seats } = new;
        let mut settings = plan.settings()?;
        let bots = builtin_entrants(&settings)?.into_iter().map(|entrant| Enrolment::builtin(entrant.name));

        let mut next_number = self.next_number.lock().await;
        let number = house_number.unwrap_or(*next_number);
        if let Some(made_meanwhile) = self.get(number) {
            return Ok(made_meanwhile);
        }
        settings.id = id.map_or_else(|| free_id(hub, number), Ok)?;
        let record = RoomRecord { number, closing: plan.closing(), maker, key: secret::new_token() };
        let desk = Desk::create_room(settings, record.clone(), bots.chain(seats).collect())?;
        if house_number.is_none() {
            self.make_space(hub, maker).await?;
            let after = Write::Fact { name: NEXT_NUMBER_FACT, value: (number + 1).to_string() };
            hub.services.store.commit(vec![after]).await?;
            *next_number += 1;
        }
        let room = Arc::new(Room::with_record(hub.add(desk).await?, record));
        let mut rooms = self.by_number.write();
        rooms.retain(|_, room| !room.league.is_gone());
        rooms.insert(number, Arc::clone(&room));
        Ok(room)
    }

    /// The organiser's rooms are counted apart, so NewRoom cannot crowd them out.
    async fn make_space(&self, hub: &Arc<Hub>, maker: Maker) -> Result<(), Refusal> {
        let mut rivals = self.all();
        rivals.retain(|room| discriminant(&room.record.maker) == discriminant(&maker));
        if rivals.len() < limits::ROOMS {
            return Ok(());
        }
        let spare = if maker == Maker::Organiser { None } else { least_missed(hub, rivals).await? };
        let spare = spare.ok_or_else(|| {
            let fix = "Play in one that exists, or ask the organiser to delete old ones.";
            Refusal::new(ErrorCode::TooLarge, format!("This server has {} rooms, its limit. {fix}", limits::ROOMS))
        })?;
        hub.delete(spare.league.clone(), Actor::Server).await
    }
}

/// Of the rooms that have been idle long enough, one that never played, or else the one that has been idle longest.
async fn least_missed(hub: &Hub, rooms: Vec<Arc<Room>>) -> Result<Option<Arc<Room>>, Refusal> {
    let mut spare = Vec::new();
    for room in rooms {
        let (is_unused, idle) = (room.league.view().info.played == 0, room.idle_for(&hub.services.store).await?);
        if idle >= if is_unused { limits::ROOM_UNUSED } else { limits::ROOM_IDLE } {
            spare.push(((is_unused, idle), room));
        }
    }
    Ok(spare.into_iter().max_by_key(|(rank, _)| *rank).map(|(_, room)| room))
}

fn free_id(hub: &Hub, number: u32) -> Result<LeagueId, Refusal> {
    let usual = format!("room-{number}");
    if hub.league(&usual).is_err() { usual } else { format!("{usual}-{}", secret::new_uid()) }.parse()
}

impl Call<'_> {
    /// The room that `roomid` names.
    pub(super) async fn room(&self) -> Result<Arc<Room>, Refusal> {
        self.classic.rooms.find(self.hub, self.params.count("roomid")?.unwrap_or(0)).await
    }

    /// The room and the round that the parameter `name` is the id of.
    pub(super) fn round(&self, name: &str) -> Result<(Arc<Room>, u64), Refusal> {
        let found = self.params.required(name)?.parse().ok().and_then(|id: Guid| {
            let (number, round) = id.room_and_round();
            self.classic.rooms.get(number).filter(|room| round > 0 && room.round_id(round) == id).zip(Some(round))
        });
        found.ok_or_else(|| Refusal::new(ErrorCode::NotFound, format!("Invalid {name}. Send a roundId from State.")))
    }
}
