//! What routes take from a request. Each failure is one of the protocol's errors, with its fix.

use std::{sync::Arc, time::Duration};

use axum::{
    body::{HttpBody, to_bytes},
    extract::{self, FromRequest, FromRequestParts, Request, ws::WebSocketUpgrade},
    http::{HeaderMap, header, request::Parts},
};
use bytes::Bytes;
use futures_util::TryStreamExt;
use gnumber_protocol::{ErrorCode, Refusal, limits::MESSAGE_BYTES, parse_object, quoted};
use serde::{Deserialize, de::DeserializeOwned};
use tokio::time::timeout;

use super::{ApiError, answer::Answer};
use crate::{
    connections::Slot,
    hub::Hub,
    league::{LeagueHandle, Player},
    limits,
    secret::TokenHash,
};

const DRAIN_FOR: Duration = Duration::from_secs(1);

/// The league that the path's `{id}` names.
pub(crate) struct League(pub(crate) LeagueHandle);

/// The path's `{seat}`, which exists in that league.
pub(crate) struct Seat(pub(crate) usize);

/// Proof that the request bears the organiser's token.
pub(crate) struct Organiser;

/// The token that the request bears, if any.
pub(crate) struct Bearer(pub(crate) Option<TokenHash>);

/// The query string.
pub(crate) struct Query<T>(pub(crate) T);

/// A body of at most `LIMIT` bytes, whatever its `Content-Type` says.
pub(crate) struct Body<const LIMIT: usize = MESSAGE_BYTES>(pub(crate) Bytes);

/// A body that is a JSON object.
pub(crate) struct JsonBody<T>(pub(crate) T);

/// A request to become a WebSocket.
pub(crate) struct Upgrade(pub(crate) WebSocketUpgrade);

/// The parameters that paths have.
#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct LeaguePath {
    /// The league's id.
    pub(crate) id: String,
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct SeatPath {
    /// The seat, counted from 0.
    #[param(value_type = usize)]
    seat: String,
}

async fn path<T: DeserializeOwned + Send>(parts: &mut Parts) -> Answer<T> {
    let path = extract::Path::from_request_parts(parts, &()).await;
    Ok(path.map_err(|_| Refusal::new(ErrorCode::NotFound, "The path is not UTF-8. /docs lists every route."))?.0)
}

fn note_use(parts: &Parts) {
    if let Some(slot) = parts.extensions.get::<Arc<Slot>>() {
        slot.note_use();
    }
}

impl Bearer {
    pub(super) fn of(headers: &HeaderMap) -> Self {
        let value = headers.get(header::AUTHORIZATION).and_then(|value| str::from_utf8(value.as_bytes()).ok());
        let bearer =
            value.and_then(|value| value.split_once(' ')).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        Self(bearer.map(|(_, token)| TokenHash::of(token)))
    }
}

macro_rules! from_parts {
    ($target:ty, |$parts:ident, $hub:pat_param| $body:expr) => {
        impl FromRequestParts<Arc<Hub>> for $target {
            type Rejection = ApiError;

            async fn from_request_parts($parts: &mut Parts, $hub: &Arc<Hub>) -> Answer<Self> {
                $body
            }
        }
    };
}

from_parts!(Bearer, |parts, _| Ok(Self::of(&parts.headers)));

from_parts!(Upgrade, |parts, hub| {
    let message = "This route is a WebSocket. Open it with ws://, and let any proxy pass `Upgrade` on.";
    Ok(Self(WebSocketUpgrade::from_request_parts(parts, hub).await.map_err(|_| Refusal::bad_request(message))?))
});

from_parts!(LeaguePath, |parts, _| path(parts).await);

from_parts!(League, |parts, hub| Ok(Self(hub.league(&path::<LeaguePath>(parts).await?.id)?)));

from_parts!(Seat, |parts, hub| {
    let seats = League::from_request_parts(parts, hub).await?.0.view().info.seats;
    let SeatPath { seat } = path(parts).await?;
    let message = || format!("This league has no seat {}. Its {seats} seats count from 0.", quoted(&seat));
    Ok(Self(
        seat.parse().ok().filter(|&seat| seat < seats).ok_or_else(|| Refusal::new(ErrorCode::NotFound, message()))?,
    ))
});

from_parts!(Organiser, |parts, hub| {
    if !Bearer::of(&parts.headers).0.is_some_and(|token| hub.is_organiser(token)) {
        let message = "Only the organiser may do that. Send the organiser's token as `Authorization: Bearer TOKEN`; \
                       `gnumber serve` says where it is kept.";
        return Err(Refusal::new(ErrorCode::Unauthorized, message).into());
    }
    note_use(parts);
    Ok(Self)
});

from_parts!(Player, |parts, hub| {
    let League(league) = League::from_request_parts(parts, hub).await?;
    let message = "Send the token that joining gave you as the header `Authorization: Bearer TOKEN`. To join, POST \
                   {\"name\":\"ada\"} to this league's /players.";
    let player =
        league.player(Bearer::of(&parts.headers).0.ok_or_else(|| Refusal::new(ErrorCode::Unauthorized, message))?)?;
    player.presence.note_request();
    note_use(parts);
    Ok(player)
});

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        let query = extract::Query::try_from_uri(&parts.uri).map_err(|rejection| {
            let cause = std::error::Error::source(&rejection).map(ToString::to_string).unwrap_or_default();
            Refusal::bad_request(format!(
                "The query is wrong: {}. /docs lists this route's parameters.",
                quoted(&cause)
            ))
        });
        Ok(Self(query?.0))
    }
}

impl<const LIMIT: usize, S: Sync> FromRequest<S> for Body<LIMIT> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Answer<Self> {
        let too_large = || Refusal::new(ErrorCode::TooLarge, format!("The body may have {LIMIT} bytes. Send less."));
        if request.body().size_hint().lower() > LIMIT as u64 {
            // Most clients read no answer until they have sent their body, so it is drained for a moment.
            let rest = request.into_body().into_data_stream().try_for_each(|_| std::future::ready(Ok(())));
            tokio::spawn(timeout(DRAIN_FOR, rest));
            return Err(too_large().into());
        }
        match timeout(limits::STALL, to_bytes(request.into_body(), LIMIT)).await {
            Ok(bytes) => Ok(Self(bytes.map_err(|_| too_large())?)),
            Err(_) => Err(Refusal::bad_request("The body never arrived. Is Content-Length its size in bytes?").into()),
        }
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        let Body(bytes): Body = Body::from_request(request, state).await?;
        Ok(Self(parse_object(&bytes)?))
    }
}
