//! Whether a contest's table tells the truth: how it orders bots, and how often `compare` cries wolf there.

use gnumber_bots::{Spec, Table};
use gnumber_engine::contest::{Scores, compare, standings};
use gnumber_protocol::answers::{Comparison, ContestSettings, Verdict};
use gnumber_sdk::{History, Move, Rng, RngExt, Strategy, seeded_rng};

use crate::class::{Contest, both_rules, drawn_class, fresh, spec};
use crate::practice::{DEFAULTS, VARIANTS};
use crate::statistics::{mean, rank_correlation};

const RUNS: u64 = 10;

/// The order of a class's bots by one practice run each, beside their order in the class's default final.
pub(crate) fn order() {
    let simple = Vec::from_iter(DEFAULTS.split_whitespace().map(spec));
    let more = Vec::from_iter(DEFAULTS.split_whitespace().chain(VARIANTS.split_whitespace()).map(spec));
    for (name, class) in [("simple", simple), ("simple and variants", more), ("drawn", drawn_class(1, 40))] {
        for settings in both_rules() {
            let mut correlations = Vec::new();
            for run in 0..RUNS {
                let contest = Contest::dealt(&class, &settings, run);
                let graded = Vec::from_iter(contest.standings(&contest.play_honestly()).iter().map(|row| row.score));
                correlations.push(rank_correlation(&practice_scores(&class, &settings, run), &graded));
            }
            let lowest = correlations.iter().copied().fold(1.0, f64::min);
            let scoring = settings.league.scoring;
            println!("{name}, {} bots, {scoring}: {:.2}, and at least {lowest:.2}", class.len(), mean(&correlations));
        }
    }
}

/// As on a server, each bot's practice is drawn apart from the others'.
fn practice_scores(class: &[Spec], settings: &ContestSettings, run: u64) -> Vec<f64> {
    let table = Table::of_contest(settings.clone(), class.len()).expect("built-in bots");
    let heats = table.info().practice_heats;
    let mut rng = seeded_rng(run, 0);
    let mut all = Vec::new();
    for bot in class {
        let seed = rng.random();
        let by_heat = (1..=heats).map(|heat| (heat, points(&table, seed, heat, fresh(bot)))).collect();
        let scores = Scores { by_heat, ..Scores::default() };
        all.push(standings(settings.measure, &[scores], heats, [f64::MIN, f64::MAX])[0].score);
    }
    all
}

fn points(table: &Table, seed: u64, number: u32, bot: impl Strategy + 'static) -> f64 {
    table.league(seed, number).arena().with("mine", bot).play().of("mine").score as f64
}

/// A bot with other luck. With the same, it would score the same in every league.
struct Twin(Box<dyn Strategy>, Rng);

impl Strategy for Twin {
    fn choose(&mut self, history: &History, _rng: &mut Rng) -> Move {
        self.0.choose(history, &mut self.1)
    }
}

/// How often two equal bots are called different, with a look after each of the most leagues that `compare` plays.
///
/// Each bot plays 3000 pairs of leagues once, and comparisons draw from those. Each pair is put either way round, so
/// that the chance lead in those 3000 is no real difference.
pub(crate) fn false_alarms() {
    const PAIRS: u32 = 3000;
    const COMPARISONS: usize = 2000;
    let table = Table::default();
    let mut rng = seeded_rng(1, 0);
    for name in ["last:noise=0.1", "learner", "spiker", "random"] {
        let bot = spec(name);
        let twin = |number: u32, side| Twin(fresh(&bot), seeded_rng(number.into(), side));
        let played = Vec::from_iter((1..=PAIRS).map(|n| [0, 1].map(|side| points(&table, 1, n, twin(n, side)))));
        let mut alarms = 0;
        for _ in 0..COMPARISONS {
            let mut pairs = Vec::new();
            while pairs.len() < Comparison::MOST_LEAGUES && compare(&pairs).verdict == Verdict::Unclear {
                let [one, other] = played[rng.random_range(0..played.len())];
                pairs.push(if rng.random() { [one, other] } else { [other, one] });
            }
            alarms += usize::from(compare(&pairs).verdict != Verdict::Unclear);
        }
        println!("{name}: {alarms} of {COMPARISONS}");
    }
}
