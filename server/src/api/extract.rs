//! What routes take from a request. Each failure is one of the protocol's errors, with its fix.

use std::sync::Arc;

use axum::{
    extract::{self, FromRequestParts, ws::WebSocketUpgrade},
    http::{HeaderMap, header, request::Parts as Head},
};
use gnumber_protocol::{ErrorCode, Refusal, quoted, text};
use serde::{Deserialize, de::DeserializeOwned};

pub(crate) use super::body::{Body, JsonBody};
use super::{
    Answer, ApiError, Parts,
    roster::{Roster, RosterKind, RosterOf},
};
use crate::{
    contest::Contest,
    league::{LeagueHandle, Player},
    model::{Actor, secret::TokenHash},
    net::Slot,
};

/// The path's `{seat}`, which exists in that league.
pub(crate) struct SeatNumber(pub(crate) usize);

/// The path's `{seat}`, for a request that bears that seat's token or the organiser's.
pub(crate) struct OwnSeat(pub(crate) usize);

/// The same two for a contest.
pub(crate) struct EntrantSeat(pub(crate) usize);
pub(crate) struct OwnEntrantSeat(pub(crate) usize);

/// The try that the path names, for a request that may read its seat's. There may be no such try.
pub(crate) struct OwnTry {
    pub(crate) contest: Arc<Contest>,
    pub(crate) seat: usize,
    pub(crate) uid: String,
}

/// Proof that the request bears the organiser's token, or an assistant's.
pub(crate) struct Organiser(pub(crate) Actor);

/// Proof that it is the organiser's own.
pub(crate) struct Owner;

/// Proof that the request bears the runners' token.
pub(crate) struct Runner;

/// The token that the request bears, if any.
pub(crate) struct Bearer(pub(crate) Option<TokenHash>);

/// The query string.
pub(crate) struct Query<T>(pub(crate) T);

/// A request to become a WebSocket.
pub(crate) struct Upgrade(pub(crate) WebSocketUpgrade);

/// The parameters that paths have.
#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct LeaguePath {
    /// The id of the league, the contest or the course.
    pub(crate) id: String,
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct SeatPath {
    /// The seat, counted from 0.
    #[param(value_type = usize)]
    seat: String,
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct TryPath {
    /// From the answer with which the try began.
    uid: String,
}

impl SeatPath {
    /// The seat, if it is one of this many.
    pub(super) fn among(&self, seats: usize) -> Result<usize, Refusal> {
        self.seat.parse().ok().filter(|&seat| seat < seats).ok_or_else(|| {
            let message =
                text!("There is no seat {seat}. The {seats} seats count from 0.", seat = quoted(&self.seat), seats);
            Refusal::new(ErrorCode::NotFound, message)
        })
    }
}

/// Refuses unless the request bears the organiser's token, or one that opens `seat`.
fn check_own(head: &Head, parts: &Parts, seat: usize, seat_of: impl Fn(TokenHash) -> Option<usize>) -> Answer<usize> {
    let Bearer(token) = Bearer::of(&head.headers);
    if token.and_then(seat_of) != Some(seat) && parts.0.organisers.find(token).is_none() {
        let message = text!("That is for the seat's player and the organiser. Send `Authorization: Bearer TOKEN`.");
        return Err(Refusal::new(ErrorCode::Unauthorized, message).into());
    }
    Ok(seat)
}

async fn path<T: DeserializeOwned + Send>(head: &mut Head) -> Answer<T> {
    let path = extract::Path::from_request_parts(head, &()).await;
    Ok(path.map_err(|_| Refusal::new(ErrorCode::NotFound, text!("The path is not UTF-8. /docs lists every route.")))?.0)
}

fn note_use(head: &Head) {
    if let Some(slot) = head.extensions.get::<Arc<Slot>>() {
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

macro_rules! from_head {
    ($target:ty, |$head:ident, $parts:pat_param| $body:expr) => {
        impl FromRequestParts<Parts> for $target {
            type Rejection = ApiError;

            async fn from_request_parts($head: &mut Head, $parts: &Parts) -> Answer<Self> {
                $body
            }
        }
    };
}

from_head!(Bearer, |head, _| Ok(Self::of(&head.headers)));

from_head!(Upgrade, |head, parts| {
    let message = text!("This route is a WebSocket. Open it with ws://, and let any proxy pass `Upgrade` on.");
    Ok(Self(WebSocketUpgrade::from_request_parts(head, parts).await.map_err(|_| Refusal::bad_request(message))?))
});

from_head!(LeaguePath, |head, _| path(head).await);

from_head!(SeatPath, |head, _| path(head).await);

from_head!(LeagueHandle, |head, parts| Ok(parts.0.leagues.league(&path::<LeaguePath>(head).await?.id).await?));

from_head!(Arc<Contest>, |head, parts| Ok(parts.0.contests.contest(&path::<LeaguePath>(head).await?.id).await?));

from_head!(Roster, |head, parts| {
    let LeaguePath { id } = path(head).await?;
    Ok(parts.roster(match head.extensions.get().expect("the router gives these routes their kind") {
        RosterKind::League => RosterOf::League(parts.0.leagues.league(&id).await?),
        RosterKind::Contest => RosterOf::Contest(parts.0.contests.contest(&id).await?),
        RosterKind::Course => RosterOf::Course(parts.0.services.courses.named(&id).await?),
    }))
});

from_head!(SeatNumber, |head, parts| {
    let seats = LeagueHandle::from_request_parts(head, parts).await?.view().info.seats;
    Ok(Self(path::<SeatPath>(head).await?.among(seats)?))
});

from_head!(OwnSeat, |head, parts| {
    let view = LeagueHandle::from_request_parts(head, parts).await?.view();
    let seat = path::<SeatPath>(head).await?.among(view.info.seats)?;
    check_own(head, parts, seat, |token| view.seats.seat_of(&token)).map(Self)
});

from_head!(EntrantSeat, |head, parts| {
    let seats = Arc::<Contest>::from_request_parts(head, parts).await?.view().entrants.len();
    Ok(Self(path::<SeatPath>(head).await?.among(seats)?))
});

from_head!(OwnEntrantSeat, |head, parts| {
    let view = Arc::<Contest>::from_request_parts(head, parts).await?.view();
    let seat = path::<SeatPath>(head).await?.among(view.entrants.len())?;
    check_own(head, parts, seat, |token| view.seat_of(token)).map(Self)
});

from_head!(OwnTry, |head, parts| {
    let OwnEntrantSeat(seat) = OwnEntrantSeat::from_request_parts(head, parts).await?;
    let contest = Arc::<Contest>::from_request_parts(head, parts).await?;
    Ok(Self { contest, seat, uid: path::<TryPath>(head).await?.uid })
});

from_head!(Organiser, |head, parts| {
    let Some(actor) = parts.0.organisers.find(Bearer::of(&head.headers).0) else {
        let message = text!(
            "Only the organiser may do that. Send the organiser's token as `Authorization: Bearer TOKEN`; `gnumber \
             serve` says where it is kept."
        );
        return Err(Refusal::new(ErrorCode::Unauthorized, message).into());
    };
    note_use(head);
    Ok(Self(actor))
});

from_head!(Owner, |head, parts| match Organiser::from_request_parts(head, parts).await?.0 {
    Actor::Organiser => Ok(Self),
    _ => {
        let message = text!(
            "An assistant cannot delete a league, a contest or a course, nor manage assistants. Ask the organiser."
        );
        Err(Refusal::new(ErrorCode::Unauthorized, message).into())
    }
});

from_head!(Runner, |head, parts| {
    if !parts.0.config.is_runner(Bearer::of(&head.headers).0) {
        let message = text!(
            "Only a runner may do that. Give it the server's GNUMBER_RUNNER_TOKEN, or else what is in the file \
             runner-token under the server's GNUMBER_HOME."
        );
        return Err(Refusal::new(ErrorCode::Unauthorized, message).into());
    }
    note_use(head);
    Ok(Self)
});

from_head!(Player, |head, parts| {
    let league = LeagueHandle::from_request_parts(head, parts).await?;
    let message = text!(
        "Send the token that joining gave you as the header `Authorization: Bearer TOKEN`. To join, POST \
         {{\"name\":\"ada\"}} to this league's /players."
    );
    let player =
        league.player(Bearer::of(&head.headers).0.ok_or_else(|| Refusal::new(ErrorCode::Unauthorized, message))?)?;
    player.presence.note_request();
    note_use(head);
    Ok(player)
});

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(head: &mut Head, _: &S) -> Answer<Self> {
        let query = extract::Query::try_from_uri(&head.uri).map_err(|rejection| {
            let cause = std::error::Error::source(&rejection).map(ToString::to_string).unwrap_or_default();
            Refusal::bad_request(text!(
                "The query is wrong: {cause}. /docs lists this route's parameters.",
                cause = quoted(&cause)
            ))
        });
        Ok(Self(query?.0))
    }
}
