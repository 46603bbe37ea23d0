//! The debrief of players whose ways are known.

use gnumber_debrief::{Debrief, Debriefer, Table, screens};
use gnumber_engine::{Standings, settle};
use gnumber_protocol::{Close, Guess, Locale, Name, Numbers, Range, Scoring, SeatStatus, Settings, Text};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

/// `play` gets the round and the last G, and gives each seat's number, or NaN for none. A second number is a tenth lower.
fn league(settings: &Settings, rounds: u64, mut play: impl FnMut(u64, f64) -> Vec<f64>) -> Debrief {
    let mut results = Vec::new();
    let mut standings = Standings::default();
    let mut g = 50.0;
    let mut seats = 0;
    for round in 1..=rounds {
        let numbers = |x: f64| match settings.numbers {
            1 => Numbers::one(settings.range.nearest(x)),
            _ => Numbers::two(Guess::nearest(x), Guess::nearest(0.9 * x)),
        };
        let played = play(round, g).into_iter().map(|x| (!x.is_nan()).then(|| numbers(x))).collect();
        let result = settle(settings, round, played, None).expect("someone plays");
        standings.record(&result);
        g = result.g;
        seats = result.numbers.len();
        results.push(result);
    }
    let names = (0..seats).map(|seat| Name::lossy(&if seat == 0 { "=<b>&\"".to_owned() } else { format!("p{seat}") }));
    let mut debriefer = Debriefer::new(settings, rounds, standings.rankings(names));
    results[debriefer.skips() as usize..].iter().for_each(|result| debriefer.record(result));
    debriefer.finish()
}

fn usual(rounds: u64, play: impl FnMut(u64, f64) -> Vec<f64>) -> Debrief {
    league(&Settings::default(), rounds, play)
}

fn row(debrief: &Debrief, seat: usize) -> Value {
    json!(debrief.players[seat])
}

fn told(debrief: &Debrief, seat: usize) -> String {
    Text::lines(debrief.advice(seat)).into()
}

fn report(debrief: &Debrief) -> String {
    gnumber_debrief::report(debrief, Locale::english())
}

fn sentences(debrief: &Debrief) -> Vec<String> {
    screens(debrief).into_iter().map(|screen| screen.sentence.into()).collect()
}

fn textbook() -> Settings {
    let mut settings = Settings::default();
    settings.factor = 2.0 / 3.0;
    settings.range = Range::Whole;
    settings.close = Close::Organiser;
    settings
}

#[track_caller]
fn assert_shows(debrief: &Debrief, texts: &[&str]) {
    let page = report(debrief);
    for text in texts {
        assert!(page.contains(text), "{text} is not in {page}");
    }
}

#[test]
fn known_depths_are_read_back_under_any_factor_and_with_two_numbers() {
    for (factor, numbers) in [(0.618, 1), (0.3, 1), (0.9, 1), (0.3, 2)] {
        let mut settings = Settings::default();
        settings.factor = factor;
        settings.numbers = numbers;
        let depths = [0.0, 1.0, 2.0, 3.0, 1.5];
        let debrief = league(&settings, 30, |_, g| depths.map(|depth| g * f64::powf(factor, depth)).into());
        for (player, depth) in debrief.players.iter().zip(depths) {
            assert!((player.depth.unwrap() - depth).abs() < 0.05 && player.spikes == 0, "{factor}: {player:?}");
        }
    }
}

#[test]
fn one_round_by_hand_gives_its_figures_and_a_share_for_every_depth() {
    let debrief = usual(1, |_, _| vec![50.0, 31.0, 19.0, 99.0, 1.0, f64::NAN]);
    assert_eq!(sentences(&debrief)[0], "The mean of 5 numbers was 40, so G was 24.7. Nearest was 19, from p2.");
    assert_eq!(json!(debrief)["opening"], json!({"count": 5, "mean": 40.0, "median": 31.0, "g": 0.618 * 40.0}));
    let shares = ["higher: 20%", "1 step, near 30.9: 20%", "3 steps, near 11.8: 0%", "4 or more: 20%"];
    assert_shows(&debrief, &shares);
    assert_shows(&debrief, &["median 31<", "1.5 steps (24.3) count as 2"]);
    assert_eq!([&row(&debrief, 5)["depth"], &row(&debrief, 3)["spikes"]], [&Value::Null, &json!(0)]);
    assert!(told(&debrief, 1).contains("second nearest in 1 round, and p2 won 1"));
    assert!(told(&debrief, 1).contains("stands out from luck"));
}

#[test]
fn a_wildcard_is_named_since_g_does_not_follow_from_the_mean_alone() {
    let settings = Settings::default();
    let played = vec![Guess::new(10.0).map(Numbers::one), Guess::new(30.0).map(Numbers::one)];
    let result = settle(&settings, 1, played, Guess::new(80.0)).unwrap();
    let mut debriefer = Debriefer::new(&settings, 1, Standings::default().rankings(["a", "b"].map(Name::lossy)));
    debriefer.record(&result);
    let debrief = debriefer.finish();
    let expected = "The mean of 2 numbers was 20, so with a wildcard of 80, G was 24.7. Nearest was 30, from b.";
    assert_eq!(screens(&debrief)[0].sentence, expected);
    assert!(Table::Rounds.csv(&debrief).contains(",20.0,20.0,80.0,calm,"));
}

/// Five followers, a spiker, and seat 6, who plays `last(G, the spike)`.
fn with_spiker(
    mut spikes: impl FnMut(u64, &mut ChaCha8Rng) -> bool,
    mut last: impl FnMut(f64, bool) -> f64,
) -> Debrief {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    usual(400, |round, _| {
        let mut numbers = Vec::from_iter((0..6).map(|_| rng.random_range(1.0..5.0)));
        let is_spike = round > 1 && spikes(round, &mut rng);
        numbers[5] = if is_spike { 90.0 } else { numbers[5] };
        numbers.push(last(rng.random(), is_spike));
        numbers
    })
}

#[test]
fn a_friend_who_is_told_is_found_and_the_rhythm_is_named() {
    let friend = |luck: f64, is_spike: bool| if is_spike { 10.0 } else { 1.0 + 4.0 * luck };
    let secret = with_spiker(|_, rng| rng.random_bool(0.1), friend);
    let regular = with_spiker(|round, _| round % 10 == 0, friend);
    for (debrief, rhythm) in [(&secret, false), (&regular, true)] {
        let found = Vec::from_iter(debrief.readiness.iter().map(|ready| (ready.seat, ready.spiker, ready.rhythm)));
        assert_eq!((found, &debrief.players[6].ready_for), (vec![(6, 5, rhythm)], &vec![5]));
    }
    assert_eq!((regular.players[5].spikes, &regular.readiness[0].rounds[..2]), (40, &[10, 20][..]));
    assert_eq!(json!(regular)["rounds"], json!({"calm": 321, "spike": 40, "after_spike": 39}));
    assert_eq!(row(&regular, 6)["wins"]["spike"], 40);
    let lost: u64 = (0..5).map(|seat| row(&regular, seat)["lost_to_spikes"].as_u64().unwrap()).sum();
    assert_eq!(lost, 40);
}

#[test]
fn winning_the_spikes_by_habit_or_by_luck_is_not_being_ready() {
    let habits: [fn(f64, bool) -> f64; 2] = [|_, _| 10.0, |luck, _| if luck < 0.5 { 10.0 } else { 2.0 }];
    for habit in habits {
        let debrief = with_spiker(|_, rng| rng.random_bool(0.2), habit);
        assert!(row(&debrief, 6)["wins"]["spike"].as_u64() > Some(30) && debrief.readiness.is_empty());
    }
}

#[test]
fn someone_who_is_high_in_every_round_makes_no_spike_rounds() {
    let debrief = usual(50, |_, _| vec![99.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
    assert!(debrief.players[0].spikes == 49 && json!(debrief)["rounds"]["spike"].as_u64() <= Some(2));
    assert!(report(&debrief).contains("played far above the crowd in most rounds"));
}

#[test]
fn a_new_habit_surprises_twice_and_is_not_blamed_on_an_old_one() {
    let debrief = usual(60, |round, _| {
        let old = 60.0 + round as f64 / 100.0;
        let new = if round < 40 { 5.0 } else { 90.0 };
        [old, new].into_iter().chain([5.0; 8]).collect()
    });
    let rounds = Table::Rounds.csv(&debrief);
    let makers = Vec::from_iter(rounds.lines().skip(30).filter_map(|row| row.split(",spike,").nth(1)?.get(..1)));
    assert_eq!(makers, ["1", "1"]);
}

#[test]
fn advice_names_what_costs_most() {
    // G is about 11.7, so the first seat wins only a tenth lower. The fourth is late for half of the rounds.
    let debrief = usual(100, |round, _| vec![13.0, 10.9, 40.0, if round % 2 == 0 { 12.2 } else { f64::NAN }]);
    let first = told(&debrief, 0);
    assert_eq!(row(&debrief, 0)["what_if"][0], json!({"change": "lower", "gain": 50}), "{first}");
    assert!(first.contains("could not have reacted") && first.contains("Next: "), "{first}");
    let absent = told(&debrief, 3);
    assert!(absent.contains("missed 50 rounds, worth about 50 points") && absent.contains("Next: answer"), "{absent}");
    assert!(told(&debrief, 2).starts_with("You play too high: typically 3.2 times G."), "{}", told(&debrief, 2));
    assert!(told(&debrief, 1).starts_with("You play too low"));
}

#[test]
fn the_two_stage_model_fits_those_who_keep_their_level_and_not_a_constant() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let debrief = usual(50, |_, g| vec![g, 0.618 * g, 7.0, rng.random_range(1.0..99.0)]);
    assert_eq!([0, 1, 2].map(|seat| row(&debrief, seat)["two_stage_fit"].clone()), [1.0, 1.0, -1.0]);
}

#[test]
fn odd_leagues_give_plain_text_and_real_numbers() {
    let mut classic = Settings::default();
    classic.numbers = 2;
    classic.scoring = Scoring::Classic;
    classic.factor = 1.0;
    let mut tiny = Settings::default();
    tiny.factor = 1e-300;
    let collapsed = league(&tiny, 30, |_, g| vec![g.max(5e-324), 5e-324, 5e-324]);
    assert_eq!(json!(collapsed.players[0])["depth"], 0.0);
    let debriefs = [
        collapsed,
        league(&textbook(), 30, |_, g| vec![0.0, 0.0, g / 2.0]),
        league(&textbook(), 30, |_, _| vec![0.0; 3]),
        league(&textbook(), 30, |round, _| vec![100.0, 100.0, 100.0 * (round % 2) as f64]),
        usual(0, |_, _| Vec::new()),
        usual(25, |_, _| vec![20.0]),
        usual(25, |_, _| vec![20.0; 3]),
        usual(25, |round, _| vec![30.0; round as usize]),
        usual(2, |_, _| (1..=2000).map(|seat| f64::from(seat) / 20.0).collect()),
        league(&classic, 25, |round, _| vec![99.9, f64::NAN, round as f64]),
    ];
    for debrief in debriefs {
        let page = report(&debrief);
        let tables = [Table::Players.csv(&debrief), Table::Rounds.csv(&debrief)];
        let advice = Vec::from_iter((0..debrief.players.len()).map(|seat| told(&debrief, seat)));
        for text in [&page, &tables[0], &tables[1], &advice.concat()] {
            assert!(!text.contains("NaN") && !text.contains("inf") && !text.contains("null"), "{text}");
        }
        assert!(!page.contains("<b>") && !tables[0].contains(",\"=<b>"), "{page}");
        for table in tables {
            assert!(csv::Reader::from_reader(table.as_bytes()).records().all(|row| row.is_ok()), "{table}");
        }
    }
}

#[test]
fn a_removed_leader_is_last_in_the_table_and_no_screen_names_her_as_the_best() {
    let settings = Settings::default();
    let mut results = Vec::new();
    let mut standings = Standings::default();
    for round in 1..=30 {
        let numbers = if round <= 20 { [10.0, 20.0, 30.0] } else { [20.0, 10.0, 30.0] };
        let played = numbers.iter().map(|&number| Guess::new(number).map(Numbers::one)).collect();
        let result = settle(&settings, round, played, None).unwrap();
        standings.record(&result);
        results.push(result);
    }
    let mut rankings = standings.rankings_without(["gone", "ada", "bo"].map(Name::lossy), |seat| seat == 0);
    rankings[2].status = SeatStatus::Removed;
    let mut debriefer = Debriefer::new(&settings, 30, rankings);
    for result in &results {
        debriefer.record(result);
    }
    let debrief = debriefer.finish();
    assert_eq!(debrief.player_table().rows[2][..3], ["3", "gone", "20"]);
    let page = report(&debrief);
    assert!(page.contains("A: ada (10 points)") && page.contains("Most wins went to ada"), "{page}");
    assert!(!page.contains("gone (20 points)") && !page.contains("<bdi>gone"), "{page}");
}

#[test]
fn of_a_very_long_league_the_latest_rounds_are_read() {
    let rankings = Standings::default().rankings((0..2000).map(|_| Name::lossy("a")));
    let mut debriefer = Debriefer::new(&Settings::default(), 5000, rankings);
    assert_eq!(debriefer.skips(), 2995);
    debriefer.record(&settle(&Settings::default(), 1, vec![Guess::new(10.0).map(Numbers::one)], None).unwrap());
    let debrief = debriefer.finish();
    assert_eq!(json!(debrief)["opening"]["mean"], 10.0);
    assert!(debrief.scope().starts_with("Only the latest rounds, 3001 to 5000."));
    assert_eq!(debrief.advice(0)[0], "These figures are of rounds 3001 to 5000 only.");
}

#[test]
fn a_tie_gives_the_winning_numbers_and_names_up_to_four_winners() {
    let tie = |numbers: &[f64]| sentences(&league(&textbook(), 1, |_, _| numbers.to_vec())).remove(0);
    assert!(tie(&[100.0, 20.0, 20.0, 20.0, 20.0]).ends_with("Nearest was 20, from p1, p2, p3 and p4."));
    assert!(
        tie(&[100.0, 19.0, 19.0, 21.0, 21.0, 21.0, 9.0]).ends_with("G was 20. Nearest was 19 or 21, from 5 players.")
    );
}

#[test]
fn the_shares_add_up_to_100_and_both_screens_count_the_same() {
    let debrief = league(&textbook(), 2, |round, _| if round == 1 { vec![50.0, 22.0, 0.0] } else { vec![0.0; 3] });
    assert_shows(&debrief, &["0 steps, near 50: 34%", "2 steps, near 22.2: 33%", "4 or more: 33%"]);
    assert!(sentences(&debrief)[2].ends_with("The share at 2 steps or more went from 66% to 100%."));
}

#[test]
fn published_rounds_are_compared_by_numbers_at_two_thirds_and_else_by_steps() {
    let compared = |factor, numbers: [f64; 2]| {
        let mut settings = textbook();
        settings.factor = factor;
        league(&settings, 1, |_, _| numbers.to_vec())
    };
    let same = compared(0.667, [20.0, 34.0]);
    let expected = "The mean here was 27. The nearest published mean is that of students in a classroom: 26.86.";
    assert_eq!(sentences(&same)[1], expected);
    assert_shows(&same, &["American Economic Review, 2002", "game theorists", ">7.4<"]);

    // As a number, 25 is nearest to those who took it home. At 1/2 it is one step, as 33.3 is at 2/3.
    let halves = &sentences(&compared(0.5, [20.0, 30.0]))[1];
    assert!(halves.contains("compares steps of reasoning"), "{halves}");
    assert!(halves.ends_with("1.0 steps deep, nearest to students in a laboratory."), "{halves}");
    assert!(sentences(&compared(0.5, [60.0, 70.0]))[1].contains("65, which is above 50"));
    assert!(sentences(&compared(0.5, [0.0, 0.0]))[1].contains("nearest to game theorists"));
    assert_eq!(screens(&compared(1.0, [20.0, 30.0])).len(), 1);
}

#[test]
fn only_bots_get_the_two_stage_screen() {
    let has_it = |settings: &Settings, rounds| {
        report(&league(settings, rounds, |_, g| vec![g, 40.0, 60.0])).contains("two-stage")
    };
    assert!(has_it(&Settings::default(), 30));
    assert!(!has_it(&Settings::default(), 10) && !has_it(&textbook(), 30));
}

#[test]
fn players_in_one_place_share_a_dot_and_no_sentence_has_steps_below_zero() {
    let debrief = usual(40, |_, g| [vec![1.05 * g], vec![1.4 * g; 6], vec![60.0, 0.1 * g, 0.3 * g]].concat());
    let sentence = &sentences(&debrief)[4];
    assert!(sentence.contains("above the last G") && !sentence.contains('-'), "{sentence}");
    assert_shows(&debrief, &["p1, p2, p3, p4, p5, p6</title>", "Those left of 0 played above the last G."]);
}

#[test]
fn the_chart_of_g_says_what_it_leaves_out_and_follows_a_collapse() {
    let steady = usual(30, |round, _| vec![if round == 1 { 50.0 } else { 4.0 }; 2]);
    assert_shows(&steady, &["G began above this chart: 30.9 in round 1."]);
    assert_shows(&usual(100, |_, g| vec![g; 2]), &["the scale is logarithmic", ">1e-20<"]);
}

#[test]
fn a_leader_is_told_her_weakest_kind_of_round() {
    // Seat 0 plays just what G will be, except in the round after each spike.
    let debrief = usual(200, |round, _| {
        let others = [3.0, 4.0, 5.0, 6.0, if round % 10 == 0 { 90.0 } else { 2.0 }];
        let exact = 0.618 * others.iter().sum::<f64>() / (6.0 - 0.618);
        [if round % 10 == 1 && round > 1 { 5.5 } else { exact }].into_iter().chain(others).collect()
    });
    let advice = told(&debrief, 0);
    assert!(advice.contains("weakest in rounds just after a spike: you won 0 of 19 (0%), against 91%"), "{advice}");
    assert!(
        advice.ends_with("study the rounds just after a spike. You were above G in 19 of the 19 that you did not win.")
    );

    let unbeaten = told(&usual(50, |_, _| vec![10.0, 20.0, 30.0]), 0);
    assert!(
        unbeaten.ends_with("Next: play against stronger opponents.") && !unbeaten.contains("weakest"),
        "{unbeaten}"
    );
}
