//! The routes that read a room's past. They read closed rounds only, so none can show an open round's number.

use std::collections::BTreeMap;

use gnumber_engine::ranked;
use gnumber_protocol::{Detail, Name, Numbers, Refusal, RoundResult, text};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;
use uuid::Uuid;

use super::{
    call::{Call, Reply, reply},
    limits,
    play::cap,
    room::{Room, start_of_today, user_in},
};
use crate::{league::View, net::off_thread};

const USUAL_ROUNDS: i32 = 100;
const USUAL_HISTORY: u32 = 10;
const MOST_HISTORY: u32 = 100;

impl Call<'_> {
    /// The round that the rounds wanted by `roundCount` follow.
    async fn wanted_after(&self, room: &Room, view: &View, entries_a_round: u64) -> Result<u64, Refusal> {
        let wanted = self.params.whole("roundCount", -1..=i32::MAX)?.unwrap_or(USUAL_ROUNDS);
        let count = u64::try_from(wanted).unwrap_or(u64::MAX).min(limits::ENTRIES / entries_a_round.max(1));
        Ok(room.before_today(view).await?.max(view.info.played.saturating_sub(count)))
    }

    /// A user's own nickname where its id is its credential, and otherwise the seat's name.
    fn nickname(&self, view: &View, seat: usize) -> Name {
        let record = &view.seats.all()[seat].record;
        let user = user_in(view, seat)
            .filter(|_| !view.record.keeps_tokens() && !record.seat.removed)
            .and_then(|id| self.classic.users.find(id));
        user.map_or_else(|| record.public_name(seat), |user| user.nickname)
    }
}

/// The protocol has 0 for a number that was not played.
fn pair(numbers: Option<Numbers>) -> (f64, f64) {
    numbers.map(|numbers| (numbers.first(), numbers.second().unwrap_or(0.0))).unwrap_or_default()
}

pub(super) async fn golden_list(call: &Call<'_>) -> Reply {
    let room = call.room().await?;
    let view = room.league.view();
    let after = call.wanted_after(&room, &view, 1).await?;
    let mut list = Vec::new();
    let _permit =
        room.each_result(&view, after, view.info.played, Detail::Summary, |result| list.push(result.g)).await?;
    reply(json!({"roomId": room.record.number, "goldenNumberList": list}))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TodayNumbers {
    room_id: u32,
    valid_numbers: usize,
    number_list: Vec<NumberEntry>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NumberEntry {
    user_index: usize,
    round_index: u64,
    number1: f64,
    number2: f64,
}

pub(super) async fn numbers(call: &Call<'_>) -> Reply {
    let room = call.room().await?;
    let view = room.league.view();
    let cap = cap(&room, &view);
    let width = view.info.seats.max(cap);
    let after = call.wanted_after(&room, &view, width as u64).await?;
    let mut number_list = Vec::new();
    let add = |result: RoundResult| {
        for seat in (0..width).filter(|&seat| cap > 0 || result.numbers_of(seat).is_some()) {
            let (number1, number2) = pair(result.numbers_of(seat));
            number_list.push(NumberEntry { user_index: seat, round_index: result.round, number1, number2 });
        }
    };
    let _permit = room.each_result(&view, after, view.info.played, Detail::Full, add).await?;
    let answer = TodayNumbers { room_id: room.record.number, valid_numbers: view.info.settings.numbers, number_list };
    off_thread(move || reply(answer)).await
}

pub(super) async fn scores(call: &Call<'_>) -> Reply {
    let room = call.room().await?;
    let view = room.league.view();
    let standings = room.standings_today(&view).await?;
    let is_listed =
        |&seat: &usize| !room.is_house() || view.seats.all()[seat].is_builtin() || standings.tally(seat).played > 0;
    let seats = ranked((0..view.info.seats).filter(is_listed), |&seat| standings.tally(seat).score);
    let entry = |(_, seat)| {
        let score = standings.tally(seat).score.clamp(i32::MIN.into(), i32::MAX.into());
        json!({"userId": room.user_id(&view, seat), "nickName": call.nickname(&view, seat), "score": score, "index": seat})
    };
    reply(json!({"scoreList": seats.into_iter().map(entry).collect::<Vec<_>>(), "date": start_of_today()}))
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct History {
    rounds: Vec<PastRound>,
    nick_names: BTreeMap<Uuid, Name>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PastRound {
    round_id: Uuid,
    index: u64,
    golden_number: f64,
    time: Timestamp,
    user_numbers: Vec<UserNumbers>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct UserNumbers {
    user_id: Uuid,
    master_number: f64,
    slave_number: f64,
    score: i32,
}

pub(super) async fn history(call: &Call<'_>) -> Reply {
    let (room, start) = match call.params.text("startrid") {
        Some(_) => call.round("startrid").await?,
        None => (call.room().await?, u64::MAX),
    };
    if call.params.count("roomid")?.is_some_and(|number| number != room.record.number) {
        return Err(Refusal::bad_request(text!("`startrid` is a round of another room than `roomid`.")));
    }
    let view = room.league.view();
    let count = u64::from(call.params.count("count")?.unwrap_or(USUAL_HISTORY).min(MOST_HISTORY));
    let played = view.info.played;
    let start = start.min(view.info.played + 1);
    let (after, last) = if call.params.flag("direction")? {
        (start, (start + count).min(played))
    } else {
        ((start - 1).saturating_sub(count), start - 1)
    };

    let mut times = room.league.services().store.close_times(&view.info.uid, after + 1..=last).await?.into_iter();
    let ids: Vec<Uuid> = (0..view.info.seats).map(|seat| room.user_id(&view, seat)).collect();
    let mut history = History::default();
    let add = |result: RoundResult| {
        let entry = |seat: usize| {
            let (master_number, slave_number) = pair(Some(result.numbers_of(seat)?));
            history.nick_names.entry(ids[seat]).or_insert_with(|| call.nickname(&view, seat));
            Some(UserNumbers { user_id: ids[seat], master_number, slave_number, score: result.points[seat] })
        };
        let user_numbers = (0..view.info.seats).filter_map(entry).collect();
        let round_id = room.round_id(result.round);
        let time = times.next().unwrap_or_default();
        history.rounds.push(PastRound { round_id, index: result.round, golden_number: result.g, time, user_numbers });
    };
    let _permit = room.each_result(&view, after, last, Detail::Full, add).await?;
    history.rounds.reverse();
    off_thread(move || reply(history)).await
}
