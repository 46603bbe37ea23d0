//! Reading a league's rounds into its debrief.

use std::collections::VecDeque;

use gnumber_protocol::{LeagueId, RoundResult, SeatStatus, Settings, Standing};
use serde::Serialize;

use crate::figures::Player;
use crate::readiness::{self, Readiness};
use crate::round::{ByKind, FIRST_ANCHOR, Kind, Recent, Round};
use crate::track::Track;
use crate::what_if::{AVERAGE_ROUNDS, Crowd};
use gnumber_engine::two_stage::Levels;

/// Of a longer league only the latest rounds are read, which bounds the time and the memory.
const MOST_ROUNDS: u64 = 50_000;
const MOST_SEAT_ROUNDS: u64 = 4_000_000;
/// How many rounds are shown side by side.
const MOST_SHOWN: u64 = 8;
/// The bins of a histogram. Each is 2.5 wide.
pub(crate) const BINS: usize = 40;

/// What a league's closed rounds say.
#[derive(Clone, Debug, Serialize)]
pub struct Debrief {
    pub(crate) league: LeagueId,
    /// 1, unless the league is too long to be read whole.
    pub(crate) first_round: u64,
    pub(crate) played: u64,
    pub(crate) factor: f64,
    #[serde(rename = "rounds")]
    pub(crate) kinds: ByKind,
    /// By seat.
    pub players: Vec<Player>,
    /// The evidence behind each `ready_for`.
    pub readiness: Vec<Readiness>,
    #[serde(skip)]
    pub(crate) rounds: Vec<Round>,
    /// The rounds that are shown side by side.
    #[serde(skip)]
    pub(crate) histograms: Vec<Histogram>,
}

/// How many numbers of one round fell in each bin.
#[derive(Clone, Debug)]
pub(crate) struct Histogram {
    /// Its place in [`Debrief::rounds`].
    pub(crate) round_index: usize,
    pub(crate) bins: [u32; BINS],
}

impl Histogram {
    fn new(round_index: usize, numbers: &[f64]) -> Self {
        let mut bins = [0; BINS];
        for number in numbers {
            let bin = (number * BINS as f64 / 100.0) as usize;
            bins[bin.min(BINS - 1)] += 1;
        }
        Self { round_index, bins }
    }
}

impl Debrief {
    /// With a factor of 1, a step of reasoning leads nowhere.
    pub(crate) fn has_depths(&self) -> bool {
        self.factor < 1.0
    }

    pub(crate) fn readiness_in_words(&self, ready: &Readiness) -> String {
        ready.in_words(&self.players[ready.seat].name, &self.players[ready.spiker].name)
    }
}

/// Reads a league's rounds, oldest first.
pub struct Debriefer {
    settings: Settings,
    rankings: Vec<Standing>,
    /// The indices of the rounds that get a histogram.
    shown: Vec<u64>,
    /// The latest Gs, newest first.
    gs: VecDeque<f64>,
    recent: Recent,
    tracks: Vec<Track>,
    debrief: Debrief,
}

impl Debriefer {
    /// `rankings` has every seat once, as it stands after `played` rounds.
    pub fn new(settings: &Settings, played: u64, mut rankings: Vec<Standing>) -> Self {
        rankings.sort_by_key(|row| row.seat);
        let count = played.min(MOST_ROUNDS).min(MOST_SEAT_ROUNDS / rankings.len().max(1) as u64);
        let debrief = Debrief {
            league: settings.id.clone(),
            first_round: played - count + 1,
            played,
            factor: settings.factor,
            kinds: ByKind::default(),
            players: Vec::new(),
            readiness: Vec::new(),
            rounds: Vec::new(),
            histograms: Vec::new(),
        };
        Self {
            settings: settings.clone(),
            tracks: vec![Track::default(); rankings.len()],
            rankings,
            shown: shown_rounds(count),
            gs: VecDeque::new(),
            recent: Recent::default(),
            debrief,
        }
    }

    /// The rounds up to this one make no difference, and need not be read.
    pub fn skips(&self) -> u64 {
        self.debrief.first_round.saturating_sub(AVERAGE_ROUNDS as u64 + 1)
    }

    /// Adds the next round.
    pub fn record(&mut self, result: &RoundResult) {
        if result.round >= self.debrief.first_round && result.numbers.iter().any(Option::is_some) {
            self.study(result);
        }
        self.gs.push_front(result.g);
        self.gs.truncate(AVERAGE_ROUNDS);
    }

    fn study(&mut self, result: &RoundResult) {
        let factor = self.settings.factor;
        let last_g = self.gs.front().copied().unwrap_or(FIRST_ANCHOR);
        let g_before = self.gs.get(1).copied().unwrap_or(FIRST_ANCHOR);
        let mean_g = if self.gs.is_empty() { FIRST_ANCHOR } else { self.gs.iter().sum::<f64>() / self.gs.len() as f64 };
        let crowd = Crowd::new(result, &self.settings);
        let round = self.recent.describe(result, &crowd.sorted, last_g, factor);
        let levels = Levels::new(g_before, last_g, factor);
        for (seat, track) in self.tracks.iter_mut().enumerate() {
            let Some(numbers) = result.numbers_of(seat) else {
                track.miss();
                continue;
            };
            let points = i64::from(result.points[seat]);
            track.play(numbers, &round, &levels);
            track.figures.score += points;
            for what_if in &mut track.figures.what_if {
                let changed = what_if.change.apply(numbers, last_g, mean_g, factor);
                let gain = i64::from(crowd.points(seat, changed)) - points;
                what_if.gain += gain;
                what_if.squares += gain as f64 * gain as f64;
            }
        }
        self.note_who_was_near(result, &round, &crowd);

        let index = self.debrief.rounds.len();
        if self.shown.contains(&(index as u64)) {
            self.debrief.histograms.push(Histogram::new(index, &crowd.sorted));
        }
        self.debrief.kinds.count(round.kind);
        self.debrief.rounds.push(round);
    }

    fn note_who_was_near(&mut self, result: &RoundResult, round: &Round, crowd: &Crowd) {
        if result.winners.is_empty() {
            return;
        }
        for &seat in &result.winners {
            self.tracks[seat].wins.count(round.kind);
        }
        for &seat in &result.losers {
            self.tracks[seat].figures.farthest += 1;
        }
        for seat in crowd.nearest_to(round.g, &result.winners) {
            let figures = &mut self.tracks[seat].figures;
            figures.near_misses += 1;
            for &winner in &round.winners {
                *figures.rivals.entry(winner).or_default() += 1;
            }
        }
        if round.kind == Kind::Spike {
            self.note_what_the_spike_changed(result, round, crowd);
        }
    }

    fn note_what_the_spike_changed(&mut self, result: &RoundResult, round: &Round, crowd: &Crowd) {
        let would_have_won = crowd.nearest_to(round.unsurprised_g, &[]);
        for &seat in &would_have_won {
            if result.winners.binary_search(&seat).is_err() && Some(seat) != round.maker {
                self.tracks[seat].figures.lost_to_spikes += 1;
            }
        }
        for &seat in &result.winners {
            if would_have_won.binary_search(&seat).is_err() {
                self.tracks[seat].figures.won_by_spikes += 1;
            }
        }
    }

    /// What the rounds so far say.
    pub fn finish(self) -> Debrief {
        let Self { rankings, tracks, mut debrief, .. } = self;
        debrief.readiness = readiness::find(&debrief.rounds, &tracks);
        for (row, track) in rankings.into_iter().zip(tracks) {
            debrief.players.push(player(row, track, &debrief.readiness));
        }
        debrief
    }
}

fn player(row: Standing, mut track: Track, readiness: &[Readiness]) -> Player {
    track.figures.ratio_to_g = track.ratio_to_g();
    // The rankings count late answers in all rounds, and of a very long league only the latest were read.
    track.figures.late = row.late.min(track.figures.missed);
    Player {
        seat: row.seat,
        name: row.name,
        rank: row.rank,
        removed: row.status == SeatStatus::Removed,
        depth: track.depth(),
        spikes: track.spikes.len() as u64,
        ready_for: readiness.iter().filter(|ready| ready.seat == row.seat).map(|ready| ready.spiker).collect(),
        wins: track.wins,
        two_stage_fit: track.two_stage_fit(),
        rival: track.figures.rival().map(|rival| rival.seat),
        figures: track.figures,
    }
}

/// The indices of the rounds to show. A class learns most at first, so the steps between them grow.
fn shown_rounds(rounds: u64) -> Vec<u64> {
    if rounds <= MOST_SHOWN {
        return (0..rounds).collect();
    }
    let mut indices = Vec::new();
    for step in 0..MOST_SHOWN {
        let round = libm::pow(rounds as f64, step as f64 / (MOST_SHOWN - 1) as f64).round() as u64;
        indices.push(step.max(round - 1));
    }
    indices
}
