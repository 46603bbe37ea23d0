//! The classic API's paths, which are matched more loosely than axum's router can.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    extract::Request,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use gnumber_protocol::{ErrorCode, Refusal, quoted, text};
use tokio::time::sleep;

use super::{
    call::{Call, Classic, Reply, reply, served},
    past, play,
    request::{Params, Path},
    swagger,
};
use crate::{
    api::{ApiError, Guard, Json, no_route},
    model::limits::PENALTY,
    net::Slot,
};

/// Answers a request that no other route took.
pub(crate) async fn answer(classic: Option<Arc<Classic>>, guard: Arc<Guard>, request: Request) -> Response {
    let Some(path) = Path::parse(request.uri().path()) else { return no_route(request.uri()).into_response() };
    let answer = match (served(classic), path) {
        (Err(refusal), _) => Err(refusal),
        (Ok(_), Path::Swagger(file)) => swagger::answer(&file),
        (Ok(classic), Path::Api(route)) => {
            // Bots sleep for whole seconds, and some crash if they wake just as an idle connection is being closed.
            return ([(header::CONNECTION, "close")], call(&classic, &guard, &route, request).await).into_response();
        }
    };
    answer.map_err(ApiError::from).into_response()
}

async fn call(classic: &Classic, guard: &Guard, route: &str, request: Request) -> Response {
    let slot = request.extensions().get::<Arc<Slot>>().cloned();
    let outcome = async { dispatch(route, &Call { classic, params: Params::read(request).await? }).await };
    let mut refusal = match outcome.await {
        Ok(response) => return response,
        Err(refusal) => refusal,
    };
    if let Some(slot) = slot {
        refusal = guard.charge_refusal(refusal, slot.peer).await;
    }
    // Some bots answer a refusal by asking again at once, for ever.
    sleep(PENALTY).await;
    // Any status that the Swagger file does not declare crashes them.
    (StatusCode::BAD_REQUEST, Json(BTreeMap::from([("message", refusal.message)]))).into_response()
}

async fn dispatch(route: &str, call: &Call<'_>) -> Reply {
    match route {
        "newuser" => play::new_user(call).await,
        "user" => reply(call.user()?),
        "nickname" => play::nickname(call).await,
        "newroom" => play::new_room(call).await,
        "startgame" => play::start_game(call).await,
        "state" => play::state(call).await,
        "submit" => play::submit(call).await,
        "todaygoldenlist" => past::golden_list(call).await,
        "todaynumbers" => past::numbers(call).await,
        "todayscore" => past::scores(call).await,
        "history" => past::history(call).await,
        _ => {
            let message = text!("The classic API has no route {route}. /swagger lists them.", route = quoted(route));
            Ok(ApiError::from(Refusal::new(ErrorCode::NotFound, message)).into_response())
        }
    }
}
