//! One call of an `/api/` route, and the user and the room that its parameters name.

use std::sync::Arc;

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use gnumber_protocol::{ErrorCode, Refusal, text};
use serde::Serialize;
use uuid::Uuid;

use super::{
    ids,
    request::Params,
    room::Room,
    rooms::Rooms,
    users::{User, Users},
};

pub(crate) struct Classic {
    pub(super) users: Users,
    pub(super) rooms: Arc<Rooms>,
}

pub(super) fn served(classic: Option<Arc<Classic>>) -> Result<Arc<Classic>, Refusal> {
    let message = text!("This server does not serve the classic API. The organiser can start it with --classic.");
    classic.ok_or_else(|| Refusal::new(ErrorCode::NotFound, message))
}

pub(super) struct Call<'a> {
    pub(super) classic: &'a Classic,
    pub(super) params: Params,
}

pub(super) type Reply = Result<Response, Refusal>;

pub(super) fn reply(body: impl Serialize) -> Reply {
    Ok(Json(body).into_response())
}

/// A bot matches these words exactly.
fn invalid_uid() -> Refusal {
    Refusal::new(ErrorCode::NotFound, "Invalid uid")
}

impl Call<'_> {
    fn uid(&self) -> Result<Uuid, Refusal> {
        self.params.text("uid").and_then(ids::parse).ok_or_else(invalid_uid)
    }

    pub(super) fn user(&self) -> Result<User, Refusal> {
        self.classic.users.find(self.uid()?).ok_or_else(invalid_uid)
    }

    /// Makes a user if there is no `uid`. It also takes in an id that a bot has kept from another server, because
    /// older bots ask for ever rather than register again.
    pub(super) async fn user_or_newcomer(&self) -> Result<User, Refusal> {
        if self.params.text("uid").is_none() {
            return Ok(self.classic.users.create());
        }
        let id = self.uid()?;
        match self.classic.users.find(id) {
            Some(user) => Ok(user),
            None if ids::could_be_user(id) => self.classic.users.save(User::unnamed(id)).await,
            None => Err(invalid_uid()),
        }
    }

    /// The room that `roomid` names.
    pub(super) async fn room(&self) -> Result<Arc<Room>, Refusal> {
        self.classic.rooms.find(self.params.count("roomid")?.unwrap_or(0)).await
    }

    /// The room and the round that the parameter `name` is the id of.
    pub(super) async fn round(&self, name: &str) -> Result<(Arc<Room>, u64), Refusal> {
        let invalid = || Refusal::new(ErrorCode::NotFound, text!("Invalid {name}. Send a roundId from State.", name));
        let id = ids::parse(self.params.required(name)?).ok_or_else(invalid)?;
        let (number, round) = ids::room_and_round(id);
        let room = self.classic.rooms.get(number).await?;
        room.filter(|room| round > 0 && room.round_id(round) == id).zip(Some(round)).ok_or_else(invalid)
    }
}
