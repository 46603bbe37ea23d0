//! The classic Golden Number API, for bots that were written for Microsoft's ai-edu service.
//!
//! A room is an ordinary league whose record has a [`RoomRecord`](crate::store::RoomRecord). This module translates:
//! it sends a league the commands that every transport sends, and reads what every reader reads.

mod organiser;
mod past;
mod plan;
mod play;
mod request;
mod room;
mod rooms;
mod signature;
mod swagger;
mod today;
mod upkeep;
mod users;

use std::sync::Arc;

use axum::{
    Json,
    extract::Request,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use gnumber_protocol::{ErrorCode, Refusal, quoted};
use serde::Serialize;
use serde_json::json;
use tokio::{sync::Semaphore, time::sleep};

pub(crate) use self::{
    organiser::routes,
    request::Path,
    upkeep::{start, sweep},
};
use self::{request::Params, rooms::Rooms, users::Users};
use crate::{
    connections::Slot,
    guid::Guid,
    http::{ApiError, charge_refusal},
    hub::Hub,
    limits,
};

pub(crate) struct Classic {
    users: Users,
    rooms: Rooms,
    long_reads: Semaphore,
}

/// One call of an `/api/` route.
struct Call<'a> {
    hub: &'a Arc<Hub>,
    classic: &'a Classic,
    params: Params,
}

type Reply = Result<Response, Refusal>;

fn reply(body: impl Serialize) -> Reply {
    Ok(Json(body).into_response())
}

fn served(hub: &Hub) -> Result<&Classic, Refusal> {
    let message = "This server does not serve the classic API. The organiser can start it with --classic.";
    hub.classic.get().ok_or_else(|| Refusal::new(ErrorCode::NotFound, message))
}

pub(crate) async fn answer(hub: &Arc<Hub>, path: Path, request: Request) -> Response {
    let answer = match (served(hub), path) {
        (Err(refusal), _) => Err(refusal),
        (Ok(_), Path::Swagger(file)) => swagger::answer(&file),
        (Ok(classic), Path::Api(route)) => {
            // Bots sleep for whole seconds, and some crash if they wake just as an idle connection is being closed.
            return ([(header::CONNECTION, "close")], call(hub, classic, &route, request).await).into_response();
        }
    };
    answer.map_err(ApiError::from).into_response()
}

async fn call(hub: &Arc<Hub>, classic: &Classic, route: &str, request: Request) -> Response {
    let slot = request.extensions().get::<Arc<Slot>>().cloned();
    let outcome = async { dispatch(route, &Call { hub, classic, params: Params::read(request).await? }).await };
    let mut refusal = match outcome.await {
        Ok(response) => return response,
        Err(refusal) => refusal,
    };
    if let Some(slot) = slot {
        refusal = charge_refusal(refusal, hub, &slot).await;
    }
    // Some bots answer a refusal by asking again at once, for ever.
    sleep(limits::PENALTY).await;
    // Any status that the Swagger file does not declare crashes them.
    (StatusCode::BAD_REQUEST, Json(json!({"message": refusal.message}))).into_response()
}

async fn dispatch(route: &str, call: &Call<'_>) -> Reply {
    match route {
        "newuser" => users::new_user(call).await,
        "user" => users::user(call),
        "nickname" => users::nickname(call).await,
        "newroom" => play::new_room(call).await,
        "startgame" => play::start_game(call).await,
        "state" => play::state(call).await,
        "submit" => play::submit(call).await,
        "todaygoldenlist" => past::golden_list(call).await,
        "todaynumbers" => past::numbers(call).await,
        "todayscore" => past::scores(call).await,
        "history" => past::history(call).await,
        _ => {
            let message = format!("The classic API has no route {}. /swagger lists them.", quoted(route));
            Ok(ApiError::from(Refusal::new(ErrorCode::NotFound, message)).into_response())
        }
    }
}
