//! Reading a league's rounds into its debrief.

use std::collections::VecDeque;

use gnumber_protocol::{LeagueId, RoundResult, Settings, Standing};
use serde::Serialize;

use super::figures::Player;
use super::readiness::{self, Readiness};
use super::round::{ByKind, FIRST_ANCHOR, Kind, Recent, Round, log_of_g};
use super::track::{Setting, Track};
use super::what_if::{AVERAGE_ROUNDS, Change, Crowd};
use gnumber_engine::two_stage::Levels;

/// Of a longer league only the latest rounds are read, which bounds the time and the memory.
const MOST_ROUNDS: u64 = 50_000;
const MOST_SEAT_ROUNDS: u64 = 4_000_000;
/// How many rounds are shown side by side.
const MOST_SHOWN: u64 = 8;
/// Each is 2.5 wide.
pub(super) const BINS: usize = 40;

/// What a league's closed rounds say.
#[derive(Clone, Debug, Serialize)]
pub struct Debrief {
    pub(super) league: LeagueId,
    /// 1, unless the league is too long to be read whole.
    pub(super) first_round: u64,
    pub(super) played: u64,
    pub(super) factor: f64,
    #[serde(rename = "rounds")]
    pub(super) kinds: ByKind,
    /// By seat.
    pub players: Vec<Player>,
    /// The evidence behind each `ready_for`.
    pub readiness: Vec<Readiness>,
    #[serde(skip)]
    pub(super) rounds: Vec<Round>,
    /// For the rounds that are shown side by side: the index in `rounds`, and how many numbers fell in each bin.
    #[serde(skip)]
    pub(super) histograms: Vec<(usize, [u32; BINS])>,
}

impl Debrief {
    pub(super) fn in_words(&self, ready: &Readiness) -> String {
        ready.in_words(&self.players[ready.seat].name, &self.players[ready.spiker].name)
    }
}

/// Reads a league's rounds, oldest first.
pub struct Debriefer {
    settings: Settings,
    rankings: Vec<Standing>,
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
        let (settings, tracks) = (settings.clone(), vec![Track::default(); rankings.len()]);
        Self {
            settings,
            rankings,
            shown: shown(count),
            gs: VecDeque::new(),
            recent: Recent::default(),
            tracks,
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
        let (factor, crowd) = (self.settings.factor, Crowd::new(result, &self.settings));
        let [last_g, g_before] = [0, 1].map(|age| self.gs.get(age).copied().unwrap_or(FIRST_ANCHOR));
        let mean_g = if self.gs.is_empty() { FIRST_ANCHOR } else { self.gs.iter().sum::<f64>() / self.gs.len() as f64 };
        let round = self.recent.describe(result, &crowd.sorted, last_g, factor);
        let levels = Levels::new(g_before, last_g, factor);
        let setting = Setting { round: &round, depth: round.depth_scale(factor), log_g: log_of_g(round.g), levels };
        for (seat, track) in self.tracks.iter_mut().enumerate() {
            let Some(numbers) = result.numbers_of(seat) else {
                track.miss();
                continue;
            };
            track.play(numbers, &setting);
            track.figures.score += i64::from(result.points[seat]);
            for what_if in &mut track.figures.what_if {
                let changed = Change::apply(what_if.change, numbers, last_g, mean_g, factor);
                let gain = i64::from(crowd.points(seat, changed)) - i64::from(result.points[seat]);
                what_if.gain += gain;
                what_if.squares += gain as f64 * gain as f64;
            }
        }
        self.note_who_was_near(result, &round, &crowd);

        let debrief = &mut self.debrief;
        if self.shown.contains(&(debrief.rounds.len() as u64)) {
            let mut bins = [0; BINS];
            crowd.sorted.iter().for_each(|number| bins[((number * BINS as f64 / 100.0) as usize).min(BINS - 1)] += 1);
            debrief.histograms.push((debrief.rounds.len(), bins));
        }
        debrief.kinds.count(round.kind);
        debrief.rounds.push(round);
    }

    fn note_who_was_near(&mut self, result: &RoundResult, round: &Round, crowd: &Crowd) {
        if result.winners.is_empty() {
            return;
        }
        let has_won = |seat: usize| result.winners.binary_search(&seat).is_ok();
        result.winners.iter().for_each(|&seat| self.tracks[seat].wins.count(round.kind));
        result.losers.iter().for_each(|&seat| self.tracks[seat].figures.farthest += 1);
        for seat in crowd.nearest_to(round.g, |seat| !has_won(seat)) {
            let track = &mut self.tracks[seat];
            track.figures.near_misses += 1;
            round.winners.iter().for_each(|&winner| *track.figures.rivals.entry(winner).or_default() += 1);
        }
        if round.kind == Kind::Spike {
            let robbed = crowd.nearest_to(round.unsurprised_g, |_| true);
            for &seat in robbed.iter().filter(|&&seat| !has_won(seat) && Some(seat) != round.maker) {
                self.tracks[seat].figures.lost_to_spikes += 1;
            }
            for &seat in result.winners.iter().filter(|seat| robbed.binary_search(seat).is_err()) {
                self.tracks[seat].figures.won_by_spikes += 1;
            }
        }
    }

    /// What the rounds so far say.
    pub fn finish(self) -> Debrief {
        let Self { rankings, tracks, mut debrief, .. } = self;
        debrief.readiness = readiness::find(&debrief.rounds, &tracks);
        let player = |(row, mut track): (&Standing, Track)| {
            track.figures.ratio_to_g = track.ratio_to_g();
            track.figures.late = row.late.min(track.figures.missed);
            Player {
                seat: row.seat,
                name: row.name.clone(),
                rank: row.rank,
                depth: track.depth(),
                spikes: track.spikes.len() as u64,
                ready_for: debrief
                    .readiness
                    .iter()
                    .filter(|ready| ready.seat == row.seat)
                    .map(|ready| ready.spiker)
                    .collect(),
                wins: track.wins,
                two_stage_fit: track.two_stage_fit(),
                rival: track.figures.rival().map(|(seat, _)| seat),
                figures: track.figures,
            }
        };
        debrief.players = rankings.iter().zip(tracks).map(player).collect();
        debrief
    }
}

/// The indices of the rounds to show. A class learns most at first, so the steps between them grow.
fn shown(rounds: u64) -> Vec<u64> {
    let index = |step: u64| {
        let spread = libm::pow(rounds as f64, step as f64 / (MOST_SHOWN - 1) as f64).round() as u64;
        if rounds <= MOST_SHOWN { step } else { step.max(spread - 1) }
    };
    (0..rounds.min(MOST_SHOWN)).map(index).collect()
}
