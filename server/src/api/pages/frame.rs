//! A league at one moment, as spectators see it, and the `update` messages that lead from one frame to another.
//!
//! A frame is made from a published view, which holds no number of the open round.

use std::{collections::VecDeque, sync::Arc};

use axum::extract::ws::Utf8Bytes;
use gnumber_protocol::{LeagueInfo, Name, RoundResult, SeatStatus, Standing};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tokio::time::Instant;
use utoipa::ToSchema;

use super::chart_points::ChartPoint;
use crate::{
    league::{Progress, View},
    model::wire::to_json,
};

/// Encoded JSON that frames share.
pub(super) type Part = Arc<RawValue>;

pub(super) fn encode(value: &impl Serialize) -> Part {
    to_raw_value(value).expect("our types have only text keys").into()
}

/// The encoded chart points of consecutive rounds, up to `last`.
#[derive(Clone, Default)]
pub(super) struct RecentPoints {
    pub(super) points: VecDeque<Part>,
    pub(super) last: u64,
}

pub(super) struct Frame {
    league: Part,
    players: Part,
    standings: Part,
    result: Part,
    open: Option<Open>,
    recent: RecentPoints,
}

#[derive(PartialEq)]
struct Open {
    round: u64,
    deadline: Option<Instant>,
    awaited: Vec<usize>,
    answered: Vec<usize>,
}

/// Apart from the standings, since it is long and seldom changes.
#[derive(Serialize, ToSchema)]
struct SeatRow<'a> {
    seat: usize,
    name: &'a Name,
    builtin: bool,
    status: SeatStatus,
}

#[derive(Serialize, ToSchema)]
struct OpenNow<'a> {
    round: u64,
    left_ms: Option<u128>,
    awaited: &'a [usize],
    answered: &'a [usize],
}

/// The parts of a league that have changed. The first update has them all.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename = "update")]
#[schema(as = LeagueUpdate)]
pub(super) struct Update<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = LeagueInfo)]
    league: Option<&'a RawValue>,
    /// By seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Vec<SeatRow>)]
    players: Option<&'a RawValue>,
    /// Best first, each `[seat, rank, score, wins, played, missed, late, refused, tied_with_next]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Vec<Vec<i64>>)]
    standings: Option<&'a RawValue>,
    /// The last closed round, or null.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<RoundResult>)]
    result: Option<&'a RawValue>,
    /// The open round, or null.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<OpenNow>)]
    open: Option<Option<OpenNow<'a>>>,
    /// Every round since the last update; at first, up to 5000 of the latest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<ChartPoint>)]
    marks: Vec<&'a RawValue>,
}

impl Frame {
    pub(super) fn new(view: &View, recent: RecentPoints) -> Self {
        let mut rows = view.rankings();
        let figures = |row: &Standing| {
            let Standing { seat, rank, score, wins, played, missed, late, refused, .. } = *row;
            (seat, rank, score, wins, played, missed, late, refused, u8::from(row.tied_with_next))
        };
        let standings = encode(&rows.iter().map(figures).collect::<Vec<_>>());
        rows.sort_unstable_by_key(|row| row.seat);
        let players = rows.iter().map(|row| SeatRow {
            seat: row.seat,
            name: &row.name,
            builtin: row.builtin,
            status: row.status,
        });
        let open = view.open.as_ref().map(|open| {
            let seats = |wanted| (0..open.progress.len()).filter(|&seat| open.progress[seat] == wanted).collect();
            Open {
                round: open.round,
                deadline: open.deadline,
                awaited: seats(Progress::Awaited),
                answered: seats(Progress::Answered),
            }
        });
        Self {
            league: encode(&view.info),
            players: encode(&players.collect::<Vec<_>>()),
            standings,
            result: encode(&view.recent.back().map(|last| &last.result)),
            open,
            recent,
        }
    }

    fn parts(&self) -> [&str; 4] {
        [&self.league, &self.players, &self.standings, &self.result].map(|part| part.get())
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.parts() == other.parts() && self.open == other.open && self.recent.last == other.recent.last
    }

    /// The message for a spectator who has seen `earlier`, or nothing yet. It holds only what differs.
    pub(super) fn since(&self, earlier: Option<&Self>, with_points: bool) -> Utf8Bytes {
        let changed = |part: fn(&Self) -> &RawValue| {
            Some(part(self)).filter(|now| earlier.is_none_or(|earlier| part(earlier).get() != now.get()))
        };
        let open = self.open.as_ref().map(|open| OpenNow {
            round: open.round,
            left_ms: open.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).as_millis()),
            awaited: &open.awaited,
            answered: &open.answered,
        });
        let points = &self.recent.points;
        let unseen = if with_points { self.recent.last - earlier.map_or(0, |earlier| earlier.recent.last) } else { 0 };
        let first_unseen = points.len().saturating_sub(usize::try_from(unseen).unwrap_or(usize::MAX));
        to_json(&Update {
            league: changed(|frame| &frame.league),
            players: changed(|frame| &frame.players),
            standings: changed(|frame| &frame.standings),
            result: changed(|frame| &frame.result),
            open: earlier.is_none_or(|earlier| earlier.open != self.open).then_some(open),
            marks: points.range(first_unseen..).map(|point| &**point).collect(),
        })
        .into()
    }
}
