//! The routes that a bot plays with: its user, its room, State and Submit.

use std::time::Duration;

use gnumber_engine::league::{Closing, Order, SeatKind};
use gnumber_protocol::{ErrorCode, Guess, Name, Numbers, Refusal, State, text};
use jiff::{Timestamp, Unit};
use serde::Serialize;
use serde_json::json;
use tokio::time::Instant;
use uuid::Uuid;

use super::{
    call::{Call, Reply, reply},
    plan::Plan,
    room::{Maker, Room},
    rooms::NewRoom,
    signature::Signature,
    users::User,
};
use crate::league::{Change, Player, View};

const NICKNAME_CHARS: usize = 20;

fn cut(nickname: &str) -> Name {
    Name::lossy(&nickname.chars().take(NICKNAME_CHARS).collect::<String>())
}

pub(super) async fn new_user(call: &Call<'_>) -> Reply {
    let user = call.classic.users.create();
    match call.params.text("nickName") {
        Some(nickname) => reply(call.classic.users.save(User { nickname: cut(nickname), ..user }).await?),
        None => reply(user),
    }
}

pub(super) async fn nickname(call: &Call<'_>) -> Reply {
    let user = call.user()?;
    let nickname = cut(call.params.required("nickName")?);
    if nickname == user.nickname {
        return reply(user);
    }
    let user = call.classic.users.save(User { nickname, ..user }).await?;
    for room in call.classic.rooms.unfinished() {
        room.show_nickname(&user).await;
    }
    reply(user)
}

pub(super) async fn new_room(call: &Call<'_>) -> Reply {
    let params = &call.params;
    let creator = params.text("uid").map(|_| call.user()).transpose()?;
    let plan = Plan {
        numbers: params.count("numbers")?,
        duration: params.count("duration")?,
        user_count: params.count("userCount")?.unwrap_or(0),
        round_count: params.count("roundCount")?.unwrap_or(0),
        manually_start: params.flag("manuallyStart")?,
        ..Plan::default()
    };
    let message = text!("Rooms are being made too fast. Try again in a moment.");
    call.classic.rooms.rate.check().map_err(|_| Refusal::new(ErrorCode::RateLimited, message))?;
    let room = call.classic.rooms.make(NewRoom::new(plan, Maker::NewRoom(creator.map(|user| user.id)))).await?;
    reply(json!({"roomId": room.record.number}))
}

pub(super) async fn start_game(call: &Call<'_>) -> Reply {
    let user = call.user()?;
    let room = call.room().await?;
    // A room that was made without a `uid` could otherwise never start.
    if !matches!(room.record.maker, Maker::NewRoom(creator) if creator.is_none_or(|creator| creator == user.id)) {
        return Err(Refusal::new(
            ErrorCode::Unauthorized,
            text!("Only the room's creator or the organiser can start it."),
        ));
    }
    let view = room.league.view();
    match view.info.state {
        State::Waiting => room.league.change(room.record.maker.actor(), Change::Order(Order::Start)).await?,
        State::Finished | State::Paused => return Err(not_running(&view)),
        _ => {}
    }
    reply(json!({}))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RoomState {
    #[serde(flatten)]
    user: User,
    round_id: Uuid,
    left_time: u64,
    round_end_time: Timestamp,
    room_id: u32,
    numbers: usize,
    duration: u64,
    state: u8,
    has_submitted: bool,
    is_room_creator: bool,
    max_user_count: usize,
    current_user_count: usize,
    total_round_count: u64,
    finished_round_count: u64,
    enabled_token: bool,
}

pub(super) async fn state(call: &Call<'_>) -> Reply {
    let room = call.room().await?;
    let user = call.user_or_newcomer().await?;
    room.watch(room.league.view().info.played + 1).await;
    let view = room.league.view();
    if let Some(player) = room.open_seat(user.id) {
        note_presence(&player, &view);
    }
    let info = &view.info;
    let left = time_left(&view);
    let seats = view.seats.all().iter().map(|seat| &seat.record.seat);
    reply(RoomState {
        round_id: room.round_id(info.played + 1),
        // Rounded up, and never 0: one bot sleeps only this long, and then asks without a pause.
        left_time: (left.as_millis().div_ceil(1000) as u64).max(1),
        round_end_time: (Timestamp::now() + left).round(Unit::Second).unwrap_or(Timestamp::MAX),
        room_id: room.record.number,
        numbers: info.settings.numbers,
        duration: info.settings.deadline_ms.max(info.settings.pace_ms).div_ceil(1000),
        state: match view.open {
            Some(_) => 0,
            None if view.is_finished() => 2,
            None => 1,
        },
        has_submitted: has_submitted(&view, user.id),
        is_room_creator: room.record.maker == Maker::NewRoom(Some(user.id)),
        max_user_count: cap(&room, &view),
        current_user_count: seats.filter(|seat| !seat.removed && seat.kind != SeatKind::Reserved).count(),
        total_round_count: info.settings.rounds,
        finished_round_count: info.played,
        enabled_token: view.record.keeps_tokens(),
        user,
    })
}

/// Only once every seat that uses the id has, so that a team who borrows it cannot make its owner sit a round out.
fn has_submitted(view: &View, user: Uuid) -> bool {
    let alias = user.to_string();
    let mut seats = view.seats.with_alias(&alias).peekable();
    view.open.is_some() && seats.peek().is_some() && seats.all(|seat| !view.asks(seat))
}

/// How many players the room is capped at, or 0.
pub(super) fn cap(room: &Room, view: &View) -> usize {
    match room.record.closing {
        _ if view.record.keeps_tokens() => view.seats.all().iter().filter(|seat| !seat.record.seat.removed).count(),
        Closing::ClockOrFull => view.info.settings.max_players,
        _ => 0,
    }
}

fn time_left(view: &View) -> Duration {
    let deadline = view.open.as_ref().and_then(|open| open.deadline);
    deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())).unwrap_or_default()
}

fn note_presence(player: &Player, view: &View) {
    player.presence.expect_request_at(Instant::now() + time_left(view));
}

pub(super) async fn submit(call: &Call<'_>) -> Reply {
    let params = &call.params;
    let user = call.user()?;
    let (room, round) = call.round("rid").await?;
    let view = room.league.view();
    let numbers = numbers(call, &view);
    let played = async {
        let player = if view.record.keeps_tokens() {
            let signature = || Signature::read(params.exact("uid")?, params.exact("rid")?, params.exact("token")?);
            room.signed_seat(user.id, signature()).await?
        } else if let Some(player) = room.open_seat(user.id) {
            player
        } else {
            // A seat is for good, so a submission that would be refused must not take one.
            numbers.clone()?;
            match &view.open {
                Some(open) if open.round == round => room.take_open_seat(&user).await?,
                Some(_) => return Err(not_open()),
                None => return Err(not_running(&view)),
            }
        };
        note_presence(&player, &view);
        player.submit(round, numbers).await
    };
    played.await.map_err(|refusal| in_classic_words(refusal, &room.league.view()))?;
    reply(json!({}))
}

fn numbers(call: &Call<'_>, view: &View) -> Result<Numbers, Refusal> {
    // The `+` of an exponent arrives as a space, if it was not escaped.
    let guess = |name| {
        let guess: Guess = call.params.required(name)?.replace("e ", "e+").replace("E ", "E+").parse()?;
        view.info.settings.range.check(guess.get())
    };
    Ok(match view.info.settings.numbers {
        1 => Numbers::one(guess("n1")?),
        _ => Numbers::two(guess("n1")?, guess("n2")?),
    })
}

fn not_open() -> Refusal {
    Refusal::new(ErrorCode::Late, text!("That round is not open. Get the open round's roundId from State."))
}

fn not_running(view: &View) -> Refusal {
    let message = match view.info.state {
        State::Finished => text!("The game in this room is over. Play in another."),
        State::Waiting => text!("The game has not started. Ask State until `state` is 0."),
        _ => text!("The game is paused. Ask State until `state` is 0."),
    };
    Refusal::new(ErrorCode::NotRunning, message)
}

/// The league's refusals name messages and settings that a classic bot does not have.
fn in_classic_words(mut refusal: Refusal, view: &View) -> Refusal {
    refusal.message = match refusal.code {
        ErrorCode::Late | ErrorCode::WrongRound if !view.is_finished() => not_open().message,
        ErrorCode::Late | ErrorCode::NotRunning => not_running(view).message,
        ErrorCode::AlreadySubmitted => text!("You have submitted in this round, and that is final."),
        ErrorCode::LeagueFull => text!("This room is full. Play in another."),
        _ => return refusal,
    };
    refusal
}
