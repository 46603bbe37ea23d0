//! One spectator's WebSocket.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{
        State,
        ws::{Message, Utf8Bytes, WebSocket},
    },
    response::Response,
};
use futures_util::SinkExt;
use gnumber_protocol::{Locale, Refusal, ServerMessage, limits::PING_AFTER};
use serde::Deserialize;
use tokio::time::{sleep, timeout};
use utoipa::IntoParams;

use super::{
    feed::{Editions, Feeds},
    frame::Update,
};
use crate::{
    api::{
        Lang,
        extract::{LeaguePath, Query, Upgrade},
    },
    model::{limits, wire::to_json},
    net::{Claim, MemoryBudget, Slot},
    registry::Registry,
};

/// Spectators have nothing to say, so this need only hold a control frame.
const READ_BYTES: usize = 256;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct WatchQuery {
    /// Whether updates carry `marks`: false by default.
    marks: Option<bool>,
}

/// Watch a league, over WebSocket
///
/// At most ten times a second, and less often for large leagues and audiences, the server sends
/// `{"type":"update",…}` with the parts that have changed.
///
/// It also sends `ping` when it has been quiet, and `error` before it closes.
#[utoipa::path(get, path = "/v1/leagues/{id}/watch", tag = "pages", params(LeaguePath, WatchQuery),
    responses((status = SWITCHING_PROTOCOLS, description = "Send nothing. Each update is like this.", body = Update)))]
pub(super) async fn watch(
    State(leagues): State<Arc<Registry>>,
    Extension(feeds): Extension<Arc<Feeds>>,
    Extension(buffers): Extension<Arc<MemoryBudget>>,
    Extension(slot): Extension<Arc<Slot>>,
    LeaguePath { id }: LeaguePath,
    Query(query): Query<WatchQuery>,
    Upgrade(upgrade): Upgrade,
) -> Response {
    let Lang(locale) = Lang::current();
    let upgrade = upgrade.max_message_size(READ_BYTES).max_frame_size(READ_BYTES);
    upgrade.read_buffer_size(READ_BYTES).write_buffer_size(0).on_upgrade(async move |mut socket| {
        let visit = async {
            // A missing league is told on the socket, because a page cannot read why a handshake failed.
            let farewell = match leagues.league(&id).await {
                Ok(league) => {
                    let claim = buffers.claim(slot.closing.clone());
                    follow(&mut socket, claim, feeds.subscribe(&league), query.marks.unwrap_or(false)).await?;
                    league.gone()
                }
                Err(refusal) => refusal,
            };
            say_farewell(&mut socket, farewell, locale).await
        };
        slot.closing.run_until_cancelled(visit).await;
    })
}

/// Returns when the league is gone; with None if the spectator went first.
async fn follow(socket: &mut WebSocket, mut claim: Claim, mut editions: Editions, with_points: bool) -> Option<()> {
    let mut seen = None;
    let mut largest = 0;
    loop {
        tokio::select! {
            changed = editions.changed() => {
                if changed.is_err() {
                    return Some(());
                }
                let Some(edition) = editions.borrow_and_update().clone() else { continue };
                let update = edition.since(seen.as_deref(), with_points);
                seen = Some(edition);
                largest = update.len().max(largest);
                claim.set(largest);
                send(socket, update).await?;
            }
            () = sleep(PING_AFTER) => send(socket, to_json(&ServerMessage::Ping).into()).await?,
            // Read only to notice a hang-up, and slowly, so that chatter costs nothing.
            message = socket.recv() => if !matches!(message?.ok()?, Message::Close(_)) {
                sleep(limits::PENALTY).await;
            },
        }
    }
}

async fn send(socket: &mut WebSocket, text: Utf8Bytes) -> Option<()> {
    timeout(limits::STALL, socket.send(Message::Text(text))).await.ok()?.ok()
}

async fn say_farewell(socket: &mut WebSocket, why: Refusal, locale: &'static Locale) -> Option<()> {
    send(socket, to_json(&locale.word(ServerMessage::Error(why))).into()).await?;
    timeout(limits::STALL, socket.close()).await.ok()?.ok()
}
