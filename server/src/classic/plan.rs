//! What a room is asked to be, as a league's settings.

use std::ops::RangeInclusive;

use gnumber_engine::league::Closing;
use gnumber_protocol::{Entry, Refusal, Scoring, Settings, limits, text};

const DURATIONS: RangeInclusive<u32> = 3..=200;
const MOST_USERS: u32 = 200;

const HOUSE_SECONDS: u32 = 10;
/// The wild ones keep G from collapsing, in a room that never ends.
const HOUSE_BOTS: [&str; 5] =
    ["two-stage", "level-k:k=2,noise=0.3", "average:k=1,noise=0.5", "trend:noise=0.5", "random:count=2"];

/// NewRoom's parameters, and what only the organiser can add. What is left out has NewRoom's default.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) numbers: Option<u32>,
    /// In seconds.
    pub(super) duration: Option<u32>,
    /// 0 is no cap.
    pub(super) user_count: u32,
    /// 0 is endless.
    pub(super) round_count: u32,
    pub(super) manually_start: bool,
    pub(super) requires_tokens: bool,
    pub(super) bots: Vec<String>,
}

impl Plan {
    /// Room 0 or room 1.
    pub(super) fn house(room: u32) -> Self {
        let bots = HOUSE_BOTS.map(String::from).into();
        Self { numbers: Some(room + 1), duration: Some(HOUSE_SECONDS), bots, ..Self::default() }
    }

    pub(super) fn closing(&self) -> Closing {
        if self.user_count > 0 || self.requires_tokens { Closing::ClockOrFull } else { Closing::Clock }
    }

    /// All but the `id`.
    pub(super) fn settings(&self) -> Result<Settings, Refusal> {
        let duration = self.duration.unwrap_or(60);
        if !DURATIONS.contains(&duration) {
            let (least, most) = DURATIONS.into_inner();
            return Err(Refusal::bad_request(text!(
                "`duration` must be from {least} to {most} seconds, not {duration}.",
                least,
                most,
                duration
            )));
        }
        if self.user_count > MOST_USERS {
            let message = text!(
                "A room can be capped at {most} players at most, not {user_count}. 0 is no cap.",
                most = MOST_USERS,
                user_count = self.user_count
            );
            return Err(Refusal::bad_request(message));
        }
        let mut settings = Settings::default();
        (settings.scoring, settings.pace_ms, settings.quorum) = (Scoring::Classic, 0, 0.0);
        settings.numbers = self.numbers.unwrap_or(1) as usize;
        settings.deadline_ms = u64::from(duration) * 1000;
        settings.rounds = self.round_count.into();
        settings.max_players = if self.user_count == 0 { limits::PLAYERS } else { self.user_count as usize };
        settings.start_when_players = (!self.manually_start).then_some(0);
        settings.entry = if self.requires_tokens { Entry::Roster } else { Entry::Open };
        settings.bots.clone_from(&self.bots);
        settings.validate().map(|()| settings)
    }
}
