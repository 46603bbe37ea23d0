//! One room, and how its seats and the classic API's users match.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use gnumber_protocol::{ErrorCode, Refusal};
use jiff::Timestamp;
use tokio::sync::Mutex;

use super::{Guid, signature::Signature, today::Today, users::User};
use crate::{
    league::{LeagueHandle, Player, View},
    secret::TokenHash,
    store::{Maker, RoomRecord, Store},
};

pub(super) struct Room {
    pub(super) league: LeagueHandle,
    pub(super) record: RoomRecord,
    uid: String,
    /// The last round that the league was told someone follows.
    watched: AtomicU64,
    /// The last round that was looked up, and when it closed. Round 0 is the room's making.
    last_close: Mutex<(u64, Timestamp)>,
    pub(super) today: Mutex<Today>,
}

impl Room {
    /// None for a league that is not a room.
    pub(super) fn new(league: LeagueHandle) -> Option<Self> {
        let record = league.view().record.room.clone()?;
        Some(Self::with_record(league, record))
    }

    pub(super) fn with_record(league: LeagueHandle, record: RoomRecord) -> Self {
        let uid = league.view().info.uid.clone();
        let last_close = Mutex::new((0, league.view().record.created));
        Self { league, record, uid, watched: AtomicU64::new(0), last_close, today: Mutex::default() }
    }

    pub(super) fn is_house(&self) -> bool {
        self.record.maker == Maker::House
    }

    /// How long it has gone without a round. It is read from the store, so that a restart does not reset it.
    pub(super) async fn idle_for(&self, store: &Store) -> Result<Duration, Refusal> {
        let (played, mut last_close) = (self.league.view().info.played, self.last_close.lock().await);
        if last_close.0 != played {
            *last_close = (played, store.close_times(&self.uid, played..=played).await?.pop().unwrap_or(last_close.1));
        }
        Ok(last_close.1.duration_until(Timestamp::now()).try_into().unwrap_or_default())
    }

    pub(super) fn round_id(&self, round: u64) -> Guid {
        Guid::of_round(self.record.number, &self.uid, round)
    }

    /// The `userId` to publish for a seat.
    pub(super) fn user_id(&self, view: &View, seat: usize) -> Guid {
        view.roll.members()[seat].record.user.unwrap_or_else(|| Guid::stand_in(&self.uid, seat))
    }

    /// The house bots play for someone who only looks on, too.
    pub(super) async fn watch(&self, round: u64) {
        if self.is_house() && self.watched.swap(round, Relaxed) != round && self.league.watch().await.is_err() {
            self.watched.store(0, Relaxed);
        }
    }

    /// The token of the seat that an id opens by itself. No seat of a room that requires tokens has it.
    fn open_token(&self, user: Guid) -> TokenHash {
        TokenHash::of(&format!("{}{user}", self.record.key.expose()))
    }

    /// The seat that this id plays without a signature, if it has one.
    pub(super) fn open_seat(&self, user: Guid) -> Option<Player> {
        self.league.player(self.open_token(user)).ok()
    }

    pub(super) async fn take_open_seat(&self, user: &User) -> Result<Player, Refusal> {
        let token = self.open_token(user.id);
        under_a_free_name(user, |name| self.league.join_as(user.id, token, Ok(name))).await
    }

    /// The seat whose secret made `signature`. The secret alone is the credential, so a team's bot may come with any id.
    pub(super) async fn signed_seat(&self, user: Guid, signature: Option<Signature>) -> Result<Player, Refusal> {
        let message =
            "Invalid token. This room needs `token`: Base64 of the SHA-256 of uid + rid + your team's secret.";
        let invalid = || Refusal::new(ErrorCode::Unauthorized, message);
        let (view, signature) = (self.league.view(), signature.ok_or_else(invalid)?);
        let members = view.roll.members();
        let own = view.roll.seats_of_user(user).map(|seat| &members[seat]);
        let signer = own
            .chain(members)
            .map(|member| &member.record)
            .find(|record| record.secret.as_ref().is_some_and(|secret| signature.was_made_with(secret)));
        match signer.and_then(|record| record.token.zip(Some(record.user))).ok_or_else(invalid)? {
            (token, known) if known == Some(user) => self.league.player(token),
            (token, _) => self.league.join_as(user, token, Err(invalid())).await,
        }
    }

    /// Brings the board up to date with a new nickname. A finished room keeps its names.
    pub(super) async fn show_nickname(&self, user: &User) {
        if let Some(player) = self.open_seat(user.id).filter(|_| !self.league.view().is_finished()) {
            // The nickname itself is stored; at worst the board goes on showing the old one.
            under_a_free_name(user, |name| player.rename(name)).await.ok();
        }
    }
}

async fn under_a_free_name<T, F: Future<Output = Result<T, Refusal>>>(
    user: &User,
    attempt: impl Fn(gnumber_protocol::Name) -> F,
) -> Result<T, Refusal> {
    let [preferred @ .., last] = user.seat_names();
    for name in preferred {
        match attempt(name).await {
            Err(refusal) if refusal.code == ErrorCode::NameTaken => {}
            outcome => return outcome,
        }
    }
    attempt(last).await
}
