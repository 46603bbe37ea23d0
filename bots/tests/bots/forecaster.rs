//! Short leagues and few draws keep these quick. docs/strategies.md has the full figures.

use gnumber_bots::{Field, field, seat};
use gnumber_sdk::{Arena, Guess, History, Move, Range, Rng, RngExt, Scoring, Settings, Strategy};

use crate::challenger::{CHALLENGERS, Challenger};
use crate::table::{Table, arena, specs, strategy};

const QUICK: &str = "forecaster:draws=32";

#[test]
fn it_comes_first_with_one_number_or_two_under_either_scoring() {
    for (name, numbers, scoring) in [
        ("convergent", 1, Scoring::Winner),
        ("disruptors", 1, Scoring::Classic),
        ("pushers", 2, Scoring::Winner),
        ("students", 2, Scoring::Classic),
        ("class", 1, Scoring::Winner),
        ("class", 2, Scoring::Classic),
    ] {
        let report = arena(&field(name).unwrap(), numbers, scoring, 150).with("it", strategy(QUICK)).play();
        assert_eq!(report.of("it").rank, 1, "{name}:\n{report}");
    }
}

#[test]
#[ignore = "slow: EVERY_CASE=true scripts/test runs it"]
fn it_stays_well_ahead_of_bots_that_replay_the_latest_rounds() {
    let mut settings = Settings::default();
    settings.rounds = 200;
    let mut own = 0;
    let mut theirs = 0;
    for (seed, variant) in (1..=12).zip(CHALLENGERS.into_iter().cycle()) {
        let champion = Field::named("champion").unwrap().drawn(seed);
        let arena = seat(Arena::new(settings.clone(), seed), &champion).unwrap();
        let report = arena.with("challenger", Challenger::new(variant)).play();
        own += report.of("forecaster").score;
        theirs += report.of("challenger").score;
    }
    assert!(own as f64 >= 1.25 * theirs as f64, "{own} points against {theirs}");
}

#[test]
fn it_wins_nearly_every_round_where_only_wanderers_move_g() {
    let opponents = specs("wanderer:step=3,turn=0 wanderer:step=2,turn=0 last trend:window=2 average constant");
    let report = arena(&opponents, 1, Scoring::Winner, 300).with("it", strategy(QUICK)).play();
    assert!(report.of("it").wins >= 240, "{report}");
}

#[test]
fn it_answers_0_as_it_does_the_smallest_number() {
    let answer = |lowest: f64| {
        let mut table = Table::default();
        table.settings.range = Range::Closed;
        for round in 0..40 {
            let rising = 10.0 + f64::from(round);
            table.play(&[&[10.0], &[rising], &[if round % 4 == 3 { 3.0 } else { lowest }]]);
        }
        table.ask(&mut strategy(QUICK), 3, 1)
    };
    assert_eq!(answer(0.0), answer(Guess::MIN.get()));
}

/// Pushes every seventh round, and otherwise plays a weighted mean that is none of the forecaster's anchors.
struct Clockwork;

impl Strategy for Clockwork {
    fn choose(&mut self, history: &History, _rng: &mut Rng) -> Move {
        let mean: f64 = history.gs().rev().zip([0.5, 0.1, 0.3]).map(|(g, weight)| g * weight).sum();
        Move::One(if history.round().is_multiple_of(7) { 90.0 } else { 1.0 + mean })
    }
}

#[test]
fn it_learns_a_rhythm_and_a_formula() {
    let arena = arena(&specs("last level-k average trend"), 1, Scoring::Winner, 0);
    let mut arena = arena.with("clockwork", Clockwork).with("it", strategy(QUICK));
    let won: Vec<bool> = (0..280).map(|_| arena.play_round().unwrap().winners == [5]).collect();
    let of_pushes = won[140..].iter().skip(6).step_by(7).filter(|&&won| won).count();
    let of_all = won[140..].iter().filter(|&&won| won).count();
    assert!(of_pushes >= 17 && of_all >= 125, "{of_pushes} of 20, {of_all} of 140");
}

#[test]
fn it_stirs_a_league_that_has_settled_into_ties() {
    let opponents = specs("constant last:count=3 average:count=2");
    let report = arena(&opponents, 1, Scoring::Winner, 600).with("it", strategy(QUICK)).play();
    assert!(report.of("it").wins > 3 * report.rankings[1].wins, "{report}");
}

#[test]
fn it_learns_from_rounds_that_it_was_not_asked_about_and_leaves_out_the_departed() {
    let mut table = Table::default();
    let mut rng = gnumber_sdk::seeded_rng(1, 0);
    for round in 0..60 {
        let departed = [rng.random_range(50.0..Guess::MAX.get())];
        table.play(&[&[10.0], &[11.0], &[30.0], if round < 40 { &departed } else { &[] }]);
    }
    // Against 10, 11 and 30 alone, the numbers from 8.34 to 10 win.
    let chosen = table.ask(&mut strategy("forecaster"), 4, 1);
    assert!(matches!(chosen, Move::One(number) if (8.4..10.0).contains(&number)), "{chosen:?}");
}
