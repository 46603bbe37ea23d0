//! Reading a league's rounds into its debrief.

use std::collections::VecDeque;

use gnumber_protocol::{Close, LeagueId, RoundResult, SeatStatus, Settings, Standing, Text};
use serde::Serialize;

use crate::figures::Player;
use crate::readiness::{self, Readiness};
use crate::round::{ByKind, FIRST_ANCHOR, Kind, Recent, Round, median};
use crate::track::Track;
use crate::what_if::{AVERAGE_ROUNDS, Crowd};
use gnumber_engine::{Distance, two_stage::Levels};

/// Of a longer league only the latest rounds are read, which bounds the time and the memory.
const MOST_ROUNDS: u64 = 50_000;
const MOST_SEAT_ROUNDS: u64 = 4_000_000;
/// How many rounds are shown side by side.
const MOST_SHOWN: u64 = 10;
/// The width of a histogram's bins, unless its numbers are whole or many.
const WIDE_BIN: f64 = 2.5;
const MANY_NUMBERS: usize = 500;

/// What a league's closed rounds say.
#[derive(Clone, Debug, Serialize)]
pub struct Debrief {
    pub(crate) league: LeagueId,
    /// 1, unless the league is too long to be read whole.
    pub(crate) first_round: u64,
    pub(crate) played: u64,
    pub(crate) factor: f64,
    /// None until round 1 has closed.
    pub(crate) opening: Option<Opening>,
    #[serde(rename = "rounds")]
    pub(crate) kinds: ByKind,
    /// By seat. It is empty for a table whose players cannot be followed from round to round.
    pub players: Vec<Player>,
    /// The evidence behind each `ready_for`.
    pub readiness: Vec<Readiness>,
    #[serde(skip)]
    pub(crate) rounds: Vec<Round>,
    /// The rounds that are shown side by side.
    #[serde(skip)]
    pub(crate) shown: Vec<ShownRound>,
    #[serde(skip)]
    pub(crate) is_by_hand: bool,
    /// How a table was read, and what was left out of it.
    #[serde(skip)]
    pub(crate) source_notes: Vec<Text>,
}

/// Round 1, which is what experiments publish. All but G are of the players' numbers, without a wildcard.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Opening {
    pub(crate) count: usize,
    pub(crate) mean: f64,
    pub(crate) median: f64,
    pub(crate) g: f64,
}

impl Opening {
    fn of(result: &RoundResult) -> Option<Self> {
        let mut numbers = Vec::from_iter(result.numbers.iter().flatten().flat_map(|numbers| numbers.iter()));
        let count = numbers.len();
        let mean = numbers.iter().sum::<f64>() / count as f64;
        Some(Self { count, mean, median: median(&mut numbers)?, g: result.g })
    }
}

/// A round that gets a histogram.
#[derive(Clone, Debug)]
pub(crate) struct ShownRound {
    /// Its place in [`Debrief::rounds`].
    pub(crate) round_index: usize,
    /// How many numbers fell in each bin.
    pub(crate) bins: Vec<u32>,
    /// Where the first bin starts.
    pub(crate) bins_from: f64,
    pub(crate) bin_width: f64,
    pub(crate) winners: Vec<usize>,
    /// One, or two that are equally far from G.
    pub(crate) winning_numbers: Vec<f64>,
}

impl ShownRound {
    fn new(round_index: usize, result: &RoundResult, sorted: &[f64]) -> Self {
        // Wide bins would hold two and three whole numbers by turns, and show peaks that are not there.
        let has_a_bin_each = sorted.len() >= MANY_NUMBERS || sorted.iter().all(|number| number.fract() == 0.0);
        let bin_width = if has_a_bin_each { 1.0 } else { WIDE_BIN };
        let bins_from = if has_a_bin_each { -0.5 } else { 0.0 };
        let mut bins = vec![0; ((100.0 - bins_from) / bin_width).ceil() as usize];
        let last = bins.len() - 1;
        for number in sorted {
            bins[last.min(((number - bins_from) / bin_width) as usize)] += 1;
        }
        let distance = |number: f64| Distance::between(number, result.g);
        let least = sorted.iter().map(|&number| distance(number)).reduce(|a, b| if b < a { b } else { a });
        let mut winning_numbers = Vec::from_iter(sorted.iter().copied().filter(|&it| Some(distance(it)) == least));
        winning_numbers.dedup();
        Self { round_index, bins, bins_from, bin_width, winners: result.winners.clone(), winning_numbers }
    }
}

impl Debrief {
    /// Of answers that people gave elsewhere. Unless it `follows_players`, a seat is somebody else in each round, and
    /// nothing is said about players. The `notes` on how the table was read go into the report.
    pub fn of_table(
        settings: &Settings,
        rankings: Vec<Standing>,
        results: &[RoundResult],
        follows_players: bool,
        notes: Vec<Text>,
    ) -> Self {
        let mut debriefer = Debriefer::new(settings, results.len() as u64, rankings);
        for result in results {
            debriefer.record(result);
        }
        let debrief = if follows_players { debriefer.finish() } else { debriefer.debrief };
        Self { is_by_hand: true, source_notes: notes, ..debrief }
    }

    /// With a factor of 1, a step of reasoning leads nowhere.
    pub(crate) fn has_depths(&self) -> bool {
        self.factor < 1.0
    }

    pub(crate) fn readiness_in_words(&self, ready: &Readiness) -> Text {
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
            opening: None,
            kinds: ByKind::default(),
            players: Vec::new(),
            readiness: Vec::new(),
            rounds: Vec::new(),
            shown: Vec::new(),
            is_by_hand: settings.close == Close::Organiser,
            source_notes: Vec::new(),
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

    /// Of the rounds up to this one, only round 1 needs to be read.
    pub fn skips(&self) -> u64 {
        self.debrief.first_round.saturating_sub(AVERAGE_ROUNDS as u64 + 1)
    }

    /// Adds the next round.
    pub fn record(&mut self, result: &RoundResult) {
        if result.round == 1 {
            self.debrief.opening = Opening::of(result);
        }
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
            track.play(numbers, result.winners.binary_search(&seat).is_ok(), &round, &levels);
            track.figures.score += points;
            for what_if in &mut track.figures.what_if {
                let changed = what_if.change.apply(numbers, last_g, mean_g, &self.settings);
                let gain = i64::from(crowd.points(seat, changed)) - points;
                what_if.gain += gain;
                what_if.squares += gain as f64 * gain as f64;
            }
        }
        self.note_who_was_near(result, &round, &crowd);

        let index = self.debrief.rounds.len();
        if self.shown.contains(&(index as u64)) {
            self.debrief.shown.push(ShownRound::new(index, result, &crowd.sorted));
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
