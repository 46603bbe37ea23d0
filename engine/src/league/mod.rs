//! A league as a state machine. It is handed commands and the time; the caller takes its [`Event`]s and asks when to
//! [`tick`](League::tick) next.

mod by_clock;
mod closing;
mod orders;
mod play;
mod seating;

use std::{
    collections::{HashSet, VecDeque},
    time::{Duration, Instant},
};

use gnumber_protocol::{Hold, Numbers, RoundResult, Settings, State};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

pub use self::{
    by_clock::Closing,
    orders::Order,
    seating::{Seat, SeatKind},
};
use self::{closing::Round, seating::Attendance};
use crate::Standings;

/// The part of a league's state that outlives a restart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phase {
    /// Not started.
    #[default]
    Waiting,
    /// Running or held.
    Playing,
    /// Paused by the organiser.
    Paused,
    /// Over.
    Finished,
}

/// Something that happened, for the caller to store and then announce.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The state, the reason for a hold or the settings changed.
    Changed,
    /// This [`Seat`] is new or different.
    SeatChanged(usize),
    /// Seats that have yet to play the open round should be asked, or asked again.
    Opened,
    /// A seat played the open round.
    Accepted {
        /// Who.
        seat: usize,
        /// What.
        numbers: Numbers,
    },
    /// A seat's numbers for a round that it missed came after the close.
    Late {
        /// Who.
        seat: usize,
        /// The closed round.
        round: u64,
        /// By how much, unless the close was long ago or before a restart.
        by: Option<Duration>,
    },
    /// The open round closed.
    Closed {
        /// Its result.
        result: RoundResult,
        /// The seats that chose to sit it out.
        passed: Vec<usize>,
    },
}

/// What a store must keep to bring a league back.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Saved {
    /// The settings.
    pub settings: Settings,
    /// When its rounds close.
    pub closing: Closing,
    /// The phase.
    pub phase: Phase,
    /// Every seat.
    pub seats: Vec<Seat>,
    /// The sum of every closed round.
    pub standings: Standings,
    /// The last closed round.
    pub last: Option<RoundResult>,
    /// The open round's accepted numbers, with their seats.
    pub accepted: Vec<(usize, Numbers)>,
}

/// One league.
#[derive(Debug)]
pub struct League {
    settings: Settings,
    closing: Closing,
    phase: Phase,
    seats: Vec<Seat>,
    /// The key of every name.
    names: HashSet<String>,
    attendance: Vec<Attendance>,
    standings: Standings,
    round: Round,
    /// When the latest rounds closed, to tell a late player by how much.
    close_times: VecDeque<Instant>,
    newcomers_from: Option<Instant>,
    wildcards: ChaCha8Rng,
    events: Vec<Event>,
}

impl League {
    /// An empty league. `seed` decides the wildcards, so it must be secret.
    pub fn new(settings: Settings, seed: [u8; 32], now: Instant) -> Self {
        Self::restore(Saved { settings, ..Saved::default() }, Hold::Restart, seed, now)
    }

    /// A league that was interrupted. Its open round is held, for `reason`, until the players are back.
    pub fn restore(saved: Saved, reason: Hold, seed: [u8; 32], now: Instant) -> Self {
        let Saved { settings, closing, phase, seats, standings, last, accepted } = saved;
        let attendance = |seat| Attendance::after(last.as_ref().filter(|last| last.numbers_of(seat).is_some()));
        let mut league = Self {
            settings,
            closing,
            phase,
            attendance: (0..seats.len()).map(attendance).collect(),
            round: Round::new(seats.len(), now),
            names: seats.iter().map(|seat| seat.name.key()).collect(),
            seats,
            standings,
            close_times: VecDeque::new(),
            newcomers_from: None,
            wildcards: ChaCha8Rng::from_seed(seed),
            events: Vec::new(),
        };
        for (seat, numbers) in accepted {
            if let Some(slot) = league.round.numbers.get_mut(seat) {
                *slot = Some(numbers);
            }
        }
        if phase == Phase::Playing {
            league.reopen(reason, now);
        }
        league
    }

    /// What has happened since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The state to store.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The state to show.
    pub fn state(&self) -> State {
        match self.phase {
            Phase::Waiting => State::Waiting,
            Phase::Playing if self.hold().is_some() => State::Held,
            Phase::Playing => State::Running,
            Phase::Paused => State::Paused,
            Phase::Finished => State::Finished,
        }
    }

    /// Every seat, by number.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// The sum of the closed rounds.
    pub fn standings(&self) -> &Standings {
        &self.standings
    }

    /// How many rounds have closed.
    pub fn played(&self) -> u64 {
        self.standings.rounds()
    }

    /// The round that is taking numbers.
    pub fn open_round(&self) -> Option<u64> {
        (self.phase == Phase::Playing).then(|| self.next_round())
    }

    fn next_round(&self) -> u64 {
        self.played() + 1
    }

    fn patience(&self) -> Duration {
        Duration::from_millis(self.settings.patience_ms)
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.events.push(Event::Changed);
    }
}
