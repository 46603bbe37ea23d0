//! One room, and how its seats and the classic API's users match.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use gnumber_engine::{Standings, league::Closing};
use gnumber_protocol::{Detail, ErrorCode, Refusal, RoundResult, Token, text};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::Mutex;
use uuid::Uuid;

use super::{ids, limits, signature::Signature, users::User};
use crate::{
    league::{LeagueHandle, Player, Reader, Span, View},
    model::{Actor, LeagueRecord, Person, TransportRecord, secret::TokenHash},
    net::Permit,
};

const DAY_SECONDS: i64 = 24 * 60 * 60;

/// What makes a league a room. It is stored as the league's [`TransportRecord`].
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct RoomRecord {
    /// Its `roomid`.
    pub(super) number: u32,
    pub(super) closing: Closing,
    pub(super) maker: Maker,
    /// Mixed into its users' seat tokens, so that a published id does not give the token away.
    pub(super) key: Token,
}

impl RoomRecord {
    pub(super) fn of(league: &LeagueRecord) -> Option<Self> {
        serde_json::from_value(json!(league.transport.as_ref()?)).ok()
    }

    pub(super) fn to_stored(&self) -> Option<TransportRecord> {
        serde_json::from_value(json!(self)).ok()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Maker {
    /// The server itself: rooms 0 and 1.
    House,
    Organiser,
    /// A caller of NewRoom, with the `uid` that it gave.
    NewRoom(Option<Uuid>),
}

impl Maker {
    pub(super) fn actor(self) -> Actor {
        match self {
            Self::House => Actor::Server,
            Self::Organiser => Actor::Organiser,
            Self::NewRoom(_) => Actor::Other(text!("a user of the classic API")),
        }
    }
}

pub(super) struct Room {
    pub(super) league: LeagueHandle,
    pub(super) record: RoomRecord,
    uid: String,
    /// The last round that the league was told someone follows.
    watched: AtomicU64,
    today: Mutex<Today>,
}

/// The day's totals so far, so that each round is read once. "Today" is the day (UTC) in rooms 0 and 1, and the whole
/// game in any other, even past midnight.
#[derive(Default)]
struct Today {
    start: Option<Timestamp>,
    /// The last round of the days before.
    after: u64,
    standings: Standings,
}

pub(super) fn start_of_today() -> Timestamp {
    let now = Timestamp::now().as_second();
    Timestamp::from_second(now - now.rem_euclid(DAY_SECONDS)).unwrap_or_default()
}

impl Today {
    async fn roll_over(&mut self, league: &LeagueHandle, view: &View) -> Result<(), Refusal> {
        let start = start_of_today();
        if self.start != Some(start) {
            let after = league.services().store.last_round_before(&view.info.uid, start).await?;
            *self = Self { start: Some(start), after, standings: Standings::default() };
        }
        Ok(())
    }
}

impl Room {
    /// None for a league that is not a room.
    pub(super) fn new(league: LeagueHandle) -> Option<Arc<Self>> {
        let view = league.view();
        let record = RoomRecord::of(&view.record)?;
        let uid = view.info.uid.clone();
        Some(Arc::new(Self { league, record, uid, watched: AtomicU64::new(0), today: Mutex::default() }))
    }

    pub(super) fn is_house(&self) -> bool {
        self.record.maker == Maker::House
    }

    pub(super) fn round_id(&self, round: u64) -> Uuid {
        ids::of_round(self.record.number, &self.uid, round)
    }

    /// The `userId` to publish for a seat.
    pub(super) fn user_id(&self, view: &View, seat: usize) -> Uuid {
        user_in(view, seat).unwrap_or_else(|| ids::stand_in(&self.uid, seat))
    }

    /// The house bots play for someone who only looks on, too.
    pub(super) async fn watch(&self, round: u64) {
        if self.is_house() && self.watched.swap(round, Relaxed) != round && self.league.watch().await.is_err() {
            self.watched.store(0, Relaxed);
        }
    }

    /// The token of the seat that an id opens by itself. No seat of a room that requires tokens has it.
    fn open_token(&self, user: Uuid) -> TokenHash {
        TokenHash::of(&format!("{}{user}", self.record.key.expose()))
    }

    /// The seat that this id plays without a signature, if it has one.
    pub(super) fn open_seat(&self, user: Uuid) -> Option<Player> {
        self.league.player(self.open_token(user)).ok()
    }

    pub(super) async fn take_open_seat(&self, user: &User) -> Result<Player, Refusal> {
        let token = self.open_token(user.id);
        let alias = user.id.to_string();
        let view = self.league.view();
        if view.seats.with_alias(&alias).any(|seat| Some(seat) != view.seats.seat_of(&token)) {
            let message =
                text!("This uid has had another seat in this room. Ask the organiser, or get a new id from NewUser.");
            return Err(Refusal::new(ErrorCode::Unauthorized, message));
        }
        under_a_free_name(user, |name| self.league.join_as(alias.clone(), token, Ok(name))).await
    }

    /// The seat whose secret made `signature`. The secret alone is the credential, so a team's bot may come with any id.
    pub(super) async fn signed_seat(&self, user: Uuid, signature: Option<Signature>) -> Result<Player, Refusal> {
        let invalid = || {
            let message = text!(
                "Invalid token. This room needs `token`: Base64 of the SHA-256 of uid + rid + your team's secret."
            );
            Refusal::new(ErrorCode::Unauthorized, message)
        };
        let signature = signature.ok_or_else(invalid)?;
        let view = self.league.view();
        let seats = view.seats.all();
        let alias = user.to_string();
        let own = view.seats.with_alias(&alias).map(|seat| &seats[seat]);
        let mut signer = None;
        for record in own.chain(seats).map(|seat| &seat.record).filter(|record| !record.seat.removed) {
            let has_signed = |person: &&Person| person.secret.as_ref().is_some_and(|it| signature.was_made_with(it));
            if let Some(person) = record.people.iter().find(has_signed) {
                signer = person.token.zip(Some(&record.alias));
                break;
            }
        }
        match signer.ok_or_else(invalid)? {
            (token, known) if known.as_ref() == Some(&alias) => self.league.player(token),
            (token, _) => self.league.join_as(alias, token, Err(invalid())).await,
        }
    }

    /// The round that today's rounds follow.
    pub(super) async fn before_today(&self, view: &View) -> Result<u64, Refusal> {
        if !self.is_house() {
            return Ok(0);
        }
        let mut today = self.today.lock().await;
        today.roll_over(&self.league, view).await?;
        Ok(today.after.min(view.info.played))
    }

    pub(super) async fn standings_today(&self, view: &View) -> Result<Standings, Refusal> {
        if !self.is_house() {
            return Ok(view.standings.clone());
        }
        let mut today = self.today.lock().await;
        today.roll_over(&self.league, view).await?;
        let counted = today.after + today.standings.rounds();
        let add = |result| today.standings.record(&result);
        self.each_result(view, counted, view.info.played, Detail::Full, add).await?;
        Ok(today.standings.clone())
    }

    /// Visits the closed rounds after `after` and up to `last`, oldest first. If they are many, it returns the permit
    /// that it waited for, so that writing the answer can be part of the same work.
    pub(super) async fn each_result(
        &self,
        view: &View,
        mut after: u64,
        last: u64,
        detail: Detail,
        mut visit: impl FnMut(RoundResult),
    ) -> Result<Option<Permit>, Refusal> {
        let entries_a_round = if detail == Detail::Full { view.info.seats as u64 } else { 1 };
        let is_long = last.saturating_sub(after) * entries_a_round > limits::SHORT_ANSWER;
        let permit = if is_long { Some(self.league.services().cpu.bulk.permit().await) } else { None };
        let reader = if is_long { Reader::Server } else { Reader::Player };
        while after < last.min(view.info.played) {
            let span = Span { limit: last - after, ..Span::after(after, detail).by(reader) };
            let page = self.league.results(view, span).await?;
            after += page.len() as u64;
            page.into_iter().for_each(&mut visit);
        }
        Ok(permit)
    }

    /// Brings the board up to date with a new nickname.
    pub(super) async fn show_nickname(&self, user: &User) {
        if let Some(player) = self.open_seat(user.id) {
            // The nickname itself is stored; at worst the board goes on showing the old one.
            under_a_free_name(user, |name| player.rename(name)).await.ok();
        }
    }
}

/// The classic user who plays a seat.
pub(super) fn user_in(view: &View, seat: usize) -> Option<Uuid> {
    view.seats.all()[seat].record.alias.as_deref().and_then(ids::parse)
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
