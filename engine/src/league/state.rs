//! What a league is made of. The other files of this folder hold the rules that change it.

use std::{
    collections::{HashSet, VecDeque},
    time::{Duration, Instant},
};

use gnumber_protocol::{Hold, Name, Numbers, RoundResult, Settings, State};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::Standings;

/// The part of a league's state that outlives a restart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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

/// When a league's rounds close.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Closing {
    /// Once every seat that is not benched has answered, or at a deadline that finds a quorum.
    #[default]
    Quorum,
    /// At the deadline, whoever is missing. A round that nobody enters is not counted: its clock starts again.
    Clock,
    /// As `Clock`, or as soon as no seat is left to take and every seat has answered.
    ClockOrFull,
}

/// Who sits in a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatKind {
    /// A bot that the server plays.
    Builtin,
    /// An outside player for whom the organiser made a seat, and who has yet to come.
    Reserved,
    /// An outside player who has joined.
    Joined,
}

/// What is stored of a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    /// Unique in the league.
    pub name: Name,
    /// Who sits in it.
    pub kind: SeatKind,
    /// The first round that it could play.
    pub first_round: u64,
    /// Nobody waits for it until it makes a round in time.
    pub benched: bool,
    /// It keeps its score and plays no more.
    pub removed: bool,
}

impl Seat {
    pub(super) fn is_outside(&self) -> bool {
        self.kind != SeatKind::Builtin && !self.removed
    }
}

/// A seat's recent record, which a restart forgets.
#[derive(Debug, Default)]
pub(super) struct Attendance {
    /// The last closed round that it played or passed.
    pub(super) answered: u64,
    /// The last round for which it was late.
    pub(super) late: u64,
    /// How long it has missed every round, not counting time held.
    pub(super) missing_for: Duration,
    /// The round that waits for it although it is benched, and when that wait ended or else began.
    pub(super) grace: Option<(u64, Instant)>,
}

impl Attendance {
    pub(super) fn after(played: Option<&RoundResult>) -> Self {
        Self { answered: played.map_or(0, |result| result.round), ..Self::default() }
    }
}

/// The round that closes next.
#[derive(Debug)]
pub(super) struct Round {
    pub(super) numbers: Vec<Option<Numbers>>,
    pub(super) passed: Vec<bool>,
    /// No seat before this one is awaited, so a round costs one pass over the seats however often it is ticked.
    pub(super) first_awaited: usize,
    pub(super) opened: Instant,
    /// How much of its time had passed when its clock started, as after a restart.
    pub(super) spent: Duration,
    pub(super) held: Option<Held>,
    pub(super) is_watched: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Held {
    pub(super) reason: Hold,
    /// When the wait for stragglers ends, once the quorum is in.
    pub(super) until: Option<Instant>,
    /// When the round goes on without the missing seats, once the organiser has said so.
    pub(super) released: Option<Instant>,
}

impl Round {
    pub(super) fn new(seats: usize, now: Instant) -> Self {
        Self {
            numbers: vec![None; seats],
            passed: vec![false; seats],
            first_awaited: 0,
            opened: now,
            spent: Duration::ZERO,
            held: None,
            is_watched: false,
        }
    }

    pub(super) fn add_seat(&mut self) {
        self.numbers.push(None);
        self.passed.push(false);
    }

    pub(super) fn has_numbers(&self) -> bool {
        self.numbers.iter().any(Option::is_some)
    }
}

/// What a store must keep to bring a league back.
#[derive(Clone, Debug, Default)]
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
    pub(super) settings: Settings,
    pub(super) closing: Closing,
    pub(super) phase: Phase,
    pub(super) seats: Vec<Seat>,
    /// The key of every name.
    pub(super) names: HashSet<String>,
    pub(super) attendance: Vec<Attendance>,
    pub(super) standings: Standings,
    pub(super) round: Round,
    /// When the latest rounds closed, to tell a late player by how much.
    pub(super) close_times: VecDeque<Instant>,
    pub(super) newcomers_from: Option<Instant>,
    pub(super) wildcards: ChaCha8Rng,
    pub(super) events: Vec<Event>,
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

    /// Makes the wildcards repeatable, for a league in which they need not be secret.
    pub fn draw_wildcards_from(&mut self, rng: ChaCha8Rng) {
        self.wildcards = rng;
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

    pub(super) fn next_round(&self) -> u64 {
        self.played() + 1
    }

    pub(super) fn patience(&self) -> Duration {
        Duration::from_millis(self.settings.patience_ms)
    }

    pub(super) fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.events.push(Event::Changed);
    }
}
