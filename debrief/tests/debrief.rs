//! The debrief of players whose ways are known.

use gnumber_debrief::{Debrief, Debriefer, Table, report, screens};
use gnumber_engine::{Standings, settle};
use gnumber_protocol::{Guess, Name, Numbers, Scoring, SeatStatus, Settings};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

/// `play` gets the round and the last G, and gives each seat's number, or 0 for none. A second number is a tenth lower.
fn league(settings: &Settings, rounds: u64, mut play: impl FnMut(u64, f64) -> Vec<f64>) -> Debrief {
    let mut results = Vec::new();
    let mut standings = Standings::default();
    let mut g = 50.0;
    let mut seats = 0;
    for round in 1..=rounds {
        let numbers = |x: f64| match settings.numbers {
            1 => Numbers::one(Guess::nearest(x)),
            _ => Numbers::two(Guess::nearest(x), Guess::nearest(0.9 * x)),
        };
        let played = play(round, g).into_iter().map(|x| (x != 0.0).then(|| numbers(x))).collect();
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
    debrief.advice(seat).join("\n")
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
fn one_round_by_hand_gives_one_screen_with_its_figures() {
    let debrief = usual(1, |_, _| vec![50.0, 31.0, 19.0, 99.0, 1.0, 0.0]);
    let [screen] = &screens(&debrief)[..] else { panic!("one screen") };
    assert_eq!(screen.sentence, "The mean of 5 numbers was 40, so G was 24.7, and p2 came nearest.");
    let page = report(&debrief);
    for text in
        ["median 31<", "0 steps to 50 (20%), 1 step to 30.9 (20%), 2 steps to 19.1 (20%) and 3 steps to 11.8 (0%)"]
    {
        assert!(page.contains(text), "{text}");
    }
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
    let expected = "The mean of 2 numbers was 20, so with a wildcard of 80, G was 24.7, and b came nearest.";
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
    let debrief = usual(100, |round, _| vec![13.0, 10.9, 40.0, if round % 2 == 0 { 12.2 } else { 0.0 }]);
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
        usual(0, |_, _| Vec::new()),
        usual(25, |_, _| vec![20.0]),
        usual(25, |_, _| vec![20.0; 3]),
        usual(25, |round, _| vec![30.0; round as usize]),
        usual(2, |_, _| (1..=2000).map(|seat| f64::from(seat) / 20.0).collect()),
        league(&classic, 25, |round, _| vec![99.9, 0.0, round as f64]),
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
    assert!(page.contains("1. ada: 10 points") && page.contains("Most wins went to ada"), "{page}");
    assert!(!page.contains("gone: 20 points") && !page.contains("<bdi>gone"), "{page}");
}

#[test]
fn of_a_very_long_league_the_latest_rounds_are_read() {
    let rankings = Standings::default().rankings((0..2000).map(|_| Name::lossy("a")));
    let debriefer = Debriefer::new(&Settings::default(), 5000, rankings);
    assert_eq!(debriefer.skips(), 2995);
    let debrief = debriefer.finish();
    assert!(debrief.scope().starts_with("Only the latest rounds, 3001 to 5000."));
    assert_eq!(debrief.advice(0)[0], "These figures are of rounds 3001 to 5000 only.");
}
