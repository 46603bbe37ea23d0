//! Whether practice tells the truth: how a field behaves and orders simple bots, beside recorded contests.

use gnumber_bots::{Field, Spec, seat};
use gnumber_engine::record::Record;
use gnumber_sdk::{Arena, History, Move, Rng, RngExt, RoundResult, Settings, Strategy, seeded_rng};
use rand::seq::IteratorRandom;

use crate::challenger::{CHALLENGERS, Challenger};
use crate::class::{both_rules, fresh, spec};
use crate::statistics::{mean, median, places, rank_correlation};

const SEEDS: u64 = 20;
/// Neither `class` nor `forecaster` was tuned on the seeds from here on.
const UNSEEN_SEED: u64 = 5_000_000;
/// Two panels of simple bots, since a correlation depends much on who is asked.
pub(crate) const DEFAULTS: &str =
    "random constant last level-k average trend copycat median spiker pusher ambusher analog learner two-stage";
pub(crate) const VARIANTS: &str = "random:high=15 constant:value=3 constant:value=6 constant:value=12 constant:value=33 \
    last:noise=0.1 level-k:k=2 level-k:noise=0.2 average:window=2 average:window=10 average:window=30 \
    average:noise=0.1 average:k=1 trend:window=10 median:k=1 spiker:k=0,chance=0.2 pusher:chance=1";

struct Absent;

impl Strategy for Absent {
    fn choose(&mut self, _history: &History, _rng: &mut Rng) -> Move {
        Move::Skip
    }
}

fn rules(rounds: u64, is_classic: bool) -> Settings {
    let [winner, classic] = both_rules();
    let mut settings = if is_classic { classic.league } else { winner.league };
    settings.rounds = rounds;
    settings.wildcard = 0.0;
    settings
}

fn arena(opponents: &[Spec], settings: &Settings, seed: u64) -> Arena {
    seat(Arena::new(settings.clone(), seed), opponents).expect("built-in bots")
}

fn drawn(field: &str, seed: u64) -> Vec<Spec> {
    Field::named(field).expect(field).drawn(seed)
}

/// Its points a round and a seat, as one more seat of the record.
fn backtest(bot: &Spec, record: &Record, seed: u64) -> f64 {
    let recorded =
        record.names.iter().fold(Arena::new(record.settings.clone(), seed), |arena, name| arena.with(name, Absent));
    let mut arena = recorded.with("mine", fresh(bot));
    record.results.iter().for_each(|result| _ = arena.replay_round(result));
    arena.report().of("mine").score as f64 / record.results.len() as f64
}

/// Typical values: G's move in a round, the numbers above 25, those within a tenth of G, and the winner's miss.
fn behaviour(results: &[RoundResult]) -> [f64; 4] {
    let results = &results[10..];
    let numbers =
        |result: &RoundResult| Vec::from_iter(result.numbers.iter().flatten().flat_map(|numbers| numbers.iter()));
    let share = |is_counted: fn(f64, f64) -> bool| {
        mean(&Vec::from_iter(
            results.iter().flat_map(|result| numbers(result).into_iter().map(|x| f64::from(is_counted(x, result.g)))),
        ))
    };
    let miss =
        |result: &RoundResult| numbers(result).iter().map(|x| (x / result.g - 1.0).abs()).fold(f64::MAX, f64::min);
    let moves = results.windows(2).map(|pair| (pair[1].g / pair[0].g - 1.0).abs());
    [
        median(moves.collect()),
        share(|x, _| x > 25.0),
        share(|x, g| (x - g).abs() < 0.1 * g),
        median(results.iter().map(miss).collect()),
    ]
    .map(|share| (1000.0 * share).round() / 10.0)
}

/// `paths` are records with two numbers and classic scoring.
pub(crate) fn likeness(paths: &[String]) {
    let records =
        Vec::from_iter(paths.iter().map(|path| Record::parse(&std::fs::read(path).expect(path)).expect(path)));
    let bots = Vec::from_iter(DEFAULTS.split_whitespace().chain(VARIANTS.split_whitespace()).map(spec));
    let defaults = DEFAULTS.split_whitespace().count();
    let in_record = |record: &Record| {
        Vec::from_iter(bots.iter().map(|bot| mean(&[1, 2, 3].map(|seed| backtest(bot, record, seed)))))
    };
    let each = Vec::from_iter(records.iter().map(in_record));
    println!("% of: G's move, numbers above 25, numbers within a tenth of G, the winner's miss");
    for (path, record) in paths.iter().zip(&records) {
        println!("{path}: {:?}", behaviour(&record.results));
    }
    if let [first, second] = &each[..] {
        println!("one record's order against the other's: {:.2}", rank_correlation(first, second));
    }
    for field in ["practice", "students", "class"] {
        for is_classic in [true, false] {
            let league = |seed| {
                let mut arena = arena(&drawn(field, seed), &rules(400, is_classic), seed);
                behaviour(&Vec::from_iter((0..400).filter_map(|_| arena.play_round().cloned())))
            };
            let leagues = Vec::from_iter((1..=SEEDS).map(league));
            let typical = [0, 1, 2, 3].map(|figure| median(leagues.iter().map(|league| league[figure]).collect()));
            println!("{field}, {}: {typical:?}", rules(1, is_classic).scoring);
        }
        let score = |bot: &Spec, seed| {
            arena(&drawn(field, seed), &rules(400, true), seed).with("mine", fresh(bot)).play().of("mine").score as f64
        };
        // Each seed draws a fresh class.
        let seeds = || (UNSEEN_SEED..).take(100);
        let scores = Vec::from_iter(bots.iter().map(|bot| mean(&Vec::from_iter(seeds().map(|seed| score(bot, seed))))));
        for (name, panel) in [("defaults", 0..defaults), ("variants", defaults..bots.len()), ("both", 0..bots.len())] {
            let real = Vec::from_iter(each.iter().map(|scores| scores[panel.clone()].to_vec()));
            println!("  {name}: {}", agreement(&scores[panel], &real));
        }
    }
}

/// How well the order of `scores` agrees with that in the records, which can be added up in two ways.
fn agreement(scores: &[f64], records: &[Vec<f64>]) -> String {
    let total = |rows: &[Vec<f64>]| Vec::from_iter((0..scores.len()).map(|bot| rows.iter().map(|row| row[bot]).sum()));
    let by_points = rank_correlation(scores, &total(records));
    // A lower place is a better one.
    let by_places = -rank_correlation(scores, &total(&Vec::from_iter(records.iter().map(|record| places(record)))));
    let apart = Vec::from_iter(records.iter().map(|record| rank_correlation(scores, record)));
    format!("{by_places:.2} by places, {by_points:.2} by points, {apart:.2?} apart")
}

/// The best place that any constant reaches in `class`, among 21. The constants tried are the deciles of its G.
pub(crate) fn constants() {
    for (factor, wildcard) in [(0.618, 0.0), (0.618, 0.1), (0.4, 0.0), (0.9, 0.0)] {
        for (numbers, is_classic) in [(1, false), (1, true), (2, false), (2, true)] {
            let mut settings = rules(1700, is_classic);
            settings.numbers = numbers;
            settings.factor = factor;
            settings.wildcard = wildcard;
            let ranks = Vec::from_iter((1..=SEEDS / 2).map(|seed| best_constant(&settings, seed)));
            println!("factor {factor}, wildcard {wildcard}, {numbers} a seat, {}: {ranks:?}", settings.scoring);
        }
    }
}

fn best_constant(settings: &Settings, seed: u64) -> usize {
    let class = || arena(&drawn("class", seed), settings, seed);
    let mut alone = class();
    let mut gs = Vec::from_iter((0..settings.rounds).filter_map(|_| Some(alone.play_round()?.g)));
    gs.sort_by(f64::total_cmp);
    let rank = |g| class().with("mine", fresh(&spec(&format!("constant:value={g}")))).play().of("mine").rank;
    (1..10).map(|decile| rank(gs[gs.len() * decile / 10])).min().expect("there are nine")
}

/// `forecaster` in four classes: in leagues with all of the class, and in a contest's leagues with seven of it.
pub(crate) fn champion() {
    for (opponents, rounds, leagues) in [(7, 300, 20), (20, 1700, 5)] {
        for is_classic in [false, true] {
            let settings = rules(rounds, is_classic);
            let mut firsts = 0;
            let times = [1, 2, 3, 4].map(|seed| {
                let class = drawn("class", seed);
                let mut rng = seeded_rng(seed, 0);
                let mut own = Vec::new();
                let mut rivals = vec![Vec::new(); class.len()];
                for _ in 0..leagues {
                    let members = Vec::from_iter((0..class.len()).sample(&mut rng, opponents));
                    let field = Vec::from_iter(members.iter().map(|&member| class[member].clone()));
                    let report = arena(&field, &settings, rng.random()).with("mine", fresh(&spec("forecaster"))).play();
                    firsts += usize::from(report.of("mine").rank == 1);
                    for row in &report.rankings {
                        members.get(row.seat).map_or(&mut own, |&member| &mut rivals[member]).push(row.score as f64);
                    }
                }
                mean(&own) / rivals.iter().map(|scores| mean(scores)).fold(0.0, f64::max)
            });
            let seats = opponents + 1;
            let scoring = settings.scoring;
            let leagues = 4 * leagues;
            println!(
                "{seats} seats, {rounds} rounds, {scoring}: first in {firsts} of {leagues}; {times:.2?} times the runner-up"
            );
        }
    }
}

/// The points of `forecaster` over those of each challenger, in the field `champion` with a fresh class for each league.
pub(crate) fn challengers() {
    for (rounds, leagues) in [(100, 60), (300, 30), (1700, 6)] {
        let mut seeds = UNSEEN_SEED..;
        let mut of_all = Vec::new();
        for variant in CHALLENGERS {
            let mut scores = Vec::new();
            for seed in seeds.by_ref().take(leagues) {
                let arena = arena(&drawn("champion", seed), &rules(rounds, false), seed);
                let report = arena.with("challenger", Challenger::new(variant)).play();
                scores.push([report.of("forecaster").score as f64, report.of("challenger").score as f64]);
            }
            println!("{leagues} leagues of {rounds} rounds: {} for {variant:?}", ratio_of_sums(&scores));
            of_all.extend(scores);
        }
        println!("{} for all", ratio_of_sums(&of_all));
    }
}

/// The sum of the first scores over that of the second, and about its 95% interval.
fn ratio_of_sums(scores: &[[f64; 2]]) -> String {
    let own: f64 = scores.iter().map(|[own, _]| own).sum();
    let theirs: f64 = scores.iter().map(|[_, theirs]| theirs).sum();
    let ratio = own / theirs;
    let squares: f64 = scores.iter().map(|[own, theirs]| (own - ratio * theirs).powi(2)).sum();
    format!("{ratio:.2} ± {:.2}", 2.0 * squares.sqrt() / theirs)
}
