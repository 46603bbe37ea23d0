//! What happens to rooms when the server starts, and from time to time.

use std::sync::Arc;

use futures_util::future::try_join_all;
use gnumber_engine::league::Order;
use gnumber_protocol::{Refusal, State};
use tokio::sync::Semaphore;

use super::{
    Classic,
    room::Room,
    rooms::{HOUSE_ROOMS, Rooms},
    users::Users,
};
use crate::{
    hub::Hub,
    league::{Actor, Change, LeagueHandle},
    limits,
    store::{LeagueKind, Maker, Write},
};

/// The uids of the rooms that are paused because the classic API is off.
const SHELVED_FACT: &str = "classic_shelved";
const SLOW_PACE_MS: u64 = 1000;

pub(crate) async fn start(hub: &Arc<Hub>, is_served: bool) -> Result<(), Refusal> {
    let store = &hub.services.store;
    let shelved = store.fact(SHELVED_FACT).await?.unwrap_or_default();
    if !is_served {
        return shelve(hub, shelved).await;
    }
    let (users, rooms) = (Users::open(store).await?, Rooms::open(hub).await?);
    let long_reads = Semaphore::new(limits::CLASSIC_READS_AT_ONCE);
    let classic = hub.classic.get_or_init(|| Classic { users, rooms, long_reads });
    for number in 0..HOUSE_ROOMS {
        classic.rooms.find(hub, number).await?;
    }
    if !shelved.is_empty() {
        let mut paused = rooms_in(hub, State::Paused);
        paused.retain(|room| shelved.contains(&room.view().info.uid));
        order_all(&paused, Order::Resume).await?;
        store.commit(vec![Write::Fact { name: SHELVED_FACT, value: String::new() }]).await?;
    }
    sweep(hub).await;
    Ok(())
}

/// Pauses the running rooms, so that native bots do not play on while the classic ones are locked out.
async fn shelve(hub: &Hub, mut shelved: String) -> Result<(), Refusal> {
    let running = rooms_in(hub, State::Running);
    if !running.is_empty() {
        shelved.extend(running.iter().map(|room| format!("{} ", room.view().info.uid)));
        hub.services.store.commit(vec![Write::Fact { name: SHELVED_FACT, value: shelved }]).await?;
        order_all(&running, Order::Pause).await?;
        tracing::warn!(rooms = running.len(), "classic rooms are paused until the server is started with --classic");
    }
    Ok(())
}

fn rooms_in(hub: &Hub, state: State) -> Vec<LeagueHandle> {
    let mut leagues = hub.leagues(LeagueKind::Ordinary);
    leagues.retain(|league| league.view().info.room.is_some() && league.view().info.state == state);
    leagues
}

async fn order_all(rooms: &[LeagueHandle], order: Order) -> Result<(), Refusal> {
    let give = async |room: &LeagueHandle| match room.change_as(Actor::Server, Change::Order(order)).await {
        // Its last round had every number, and closed as it came back.
        Err(_) if room.view().is_finished() => Ok(()),
        outcome => outcome,
    };
    try_join_all(rooms.iter().map(give)).await.map(drop)
}

/// Keeps what anyone can make the server store within its limits. What fails is tried again the next time.
pub(crate) async fn sweep(hub: &Arc<Hub>) {
    let Some(classic) = hub.classic.get() else { return };
    classic.users.forget_oldest(&hub.services.store).await.ok();
    for room in classic.rooms.all() {
        match room.record.maker {
            Maker::House => renew_if_overgrown(hub, classic, &room).await.ok(),
            Maker::NewRoom(_) => slow_if_runaway(&room).await.ok(),
            Maker::Organiser => None,
        };
    }
}

async fn renew_if_overgrown(hub: &Arc<Hub>, classic: &Classic, room: &Room) -> Result<(), Refusal> {
    let view = room.league.view();
    let is_overgrown = view.info.played >= limits::HOUSE_ROOM_ROUNDS || view.info.seats >= limits::HOUSE_ROOM_SEATS;
    let is_nearly_full = view.info.seats >= limits::HOUSE_ROOM_MOST_SEATS;
    if is_nearly_full || is_overgrown && room.before_today(hub, &view).await? == view.info.played {
        hub.delete(room.league.clone(), Actor::Server).await?;
        classic.rooms.find(hub, room.record.number).await?;
    }
    Ok(())
}

async fn slow_if_runaway(room: &Room) -> Result<(), Refusal> {
    let view = room.league.view();
    if view.open.is_some() && view.info.played >= limits::ROOM_FAST_ROUNDS && view.info.settings.pace_ms == 0 {
        room.league.change_as(Actor::Server, Change::Retime { pace_ms: Some(SLOW_PACE_MS), deadline_ms: None }).await?;
    }
    Ok(())
}
