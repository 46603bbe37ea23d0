//! What happens to rooms when the server starts, and from time to time.

use std::sync::Arc;

use futures_util::future::try_join_all;
use gnumber_engine::league::Order;
use gnumber_protocol::{Refusal, State};

use super::{
    call::Classic,
    limits,
    room::{Maker, Room},
    rooms::{HOUSE_ROOMS, Rooms},
    users::Users,
};
use crate::{
    league::{Change, LeagueHandle, Services},
    model::Actor,
    registry::Registry,
    store::{Store, Write},
};

/// The uids of the rooms that are paused because the classic API is off.
const SHELVED_FACT: &str = "classic_shelved";
const SLOW_PACE_MS: u64 = 1000;

/// The classic API, if it is to be served.
pub(crate) async fn start(
    services: &Arc<Services>,
    leagues: &Arc<Registry>,
    is_served: bool,
) -> Result<Option<Arc<Classic>>, Refusal> {
    let store = &services.store;
    let shelved = store.fact(SHELVED_FACT).await?.unwrap_or_default();
    if !is_served {
        return shelve(store, leagues, shelved).await.map(|()| None);
    }
    let users = Users::open(Arc::clone(services)).await?;
    let classic = Arc::new(Classic { users, rooms: Rooms::open(Arc::clone(services), Arc::clone(leagues)).await? });
    for number in 0..HOUSE_ROOMS {
        classic.rooms.find(number).await?;
    }
    if !shelved.is_empty() {
        let mut paused = rooms_in(leagues, State::Paused);
        paused.retain(|room| shelved.contains(&room.view().info.uid));
        order_all(&paused, Order::Resume).await?;
        store.commit(vec![Write::Fact { name: SHELVED_FACT, value: String::new() }]).await?;
    }
    sweep(&classic).await;
    Ok(Some(classic))
}

/// Pauses the running rooms, so that native bots do not play on while the classic ones are locked out.
async fn shelve(store: &Store, leagues: &Registry, mut shelved: String) -> Result<(), Refusal> {
    let running = rooms_in(leagues, State::Running);
    if !running.is_empty() {
        shelved.extend(running.iter().map(|room| format!("{} ", room.view().info.uid)));
        store.commit(vec![Write::Fact { name: SHELVED_FACT, value: shelved }]).await?;
        order_all(&running, Order::Pause).await?;
        tracing::warn!(rooms = running.len(), "classic rooms are paused until the server is started with --classic");
    }
    Ok(())
}

fn rooms_in(leagues: &Registry, state: State) -> Vec<LeagueHandle> {
    let mut leagues = leagues.unfinished();
    leagues.retain(|league| league.view().info.room.is_some() && league.view().info.state == state);
    leagues
}

async fn order_all(rooms: &[LeagueHandle], order: Order) -> Result<(), Refusal> {
    let give = async |room: &LeagueHandle| match room.change(Actor::Server, Change::Order(order)).await {
        // Its last round had every number, and closed as it came back.
        Err(_) if room.view().is_finished() => Ok(()),
        outcome => outcome,
    };
    try_join_all(rooms.iter().map(give)).await.map(drop)
}

/// Keeps what anyone can make the server store within its limits. What fails is tried again the next time.
pub(crate) async fn sweep(classic: &Classic) {
    classic.users.forget_oldest().await.ok();
    for room in classic.rooms.unfinished() {
        match room.record.maker {
            Maker::House => renew_if_overgrown(&classic.rooms, &room).await.ok(),
            Maker::NewRoom(_) => slow_if_runaway(&room).await.ok(),
            Maker::Organiser => None,
        };
    }
}

async fn renew_if_overgrown(rooms: &Arc<Rooms>, room: &Room) -> Result<(), Refusal> {
    let view = room.league.view();
    let is_overgrown = view.info.played >= limits::HOUSE_ROOM_ROUNDS || view.info.seats >= limits::HOUSE_ROOM_SEATS;
    let is_nearly_full = view.info.seats >= limits::HOUSE_ROOM_MOST_SEATS;
    if is_nearly_full || is_overgrown && room.before_today(&view).await? == view.info.played {
        rooms.leagues.delete_league(&room.league, Actor::Server).await?;
        rooms.find(room.record.number).await?;
    }
    Ok(())
}

async fn slow_if_runaway(room: &Room) -> Result<(), Refusal> {
    let view = room.league.view();
    if view.open.is_some() && view.info.played >= limits::ROOM_FAST_ROUNDS && view.info.settings.pace_ms == 0 {
        room.league.change(Actor::Server, Change::Retime { pace_ms: Some(SLOW_PACE_MS), deadline_ms: None }).await?;
    }
    Ok(())
}
