//! How often the debrief names a pair, and how long it takes.

use std::time::{Duration, Instant};

use gnumber_debrief::{Debrief, Debriefer, report};
use gnumber_protocol::answers::ContestSettings;
use gnumber_sdk::{Arena, RoundResult, Settings};

use crate::class::{Contest, both_rules, drawn_class};
use crate::friends::Pact;

const CLASSES: u64 = 20;
const STUDENTS: usize = 40;

/// One student who was ready for another's spikes.
struct Named {
    students: [usize; 2],
    has_rhythm: bool,
}

fn one_league(usual: &ContestSettings, seats: usize, rounds: u64) -> ContestSettings {
    let mut settings = ContestSettings { heats: 1, group_size: Some(seats), ..usual.clone() };
    settings.league.rounds = rounds;
    settings
}

fn play(arena: &mut Arena, settings: &Settings) -> Vec<RoundResult> {
    (0..settings.rounds).filter_map(|_| arena.play_round().cloned()).collect()
}

fn debrief(arena: &Arena, settings: &Settings, results: &[RoundResult]) -> Debrief {
    let mut debriefer = Debriefer::new(settings, settings.rounds, arena.report().rankings);
    for result in results {
        debriefer.record(result);
    }
    debriefer.finish()
}

/// With a pact, only the friends' leagues are played.
fn named_pairs(settings: &ContestSettings, seed: u64, pact: Option<&Pact>) -> Vec<Named> {
    let class = drawn_class(seed, STUDENTS);
    let contest = Contest::dealt(&class, settings, seed);
    let mut pairs = Vec::new();
    for group in contest.groups.iter().filter(|group| pact.is_none_or(|pact| pact.meets_in(group))) {
        let mut arena = contest.arena(group, pact);
        let results = play(&mut arena, &settings.league);
        for ready in debrief(&arena, &settings.league, &results).readiness {
            if let (Some(student), Some(spiker)) = (group.entrants[ready.seat], group.entrants[ready.spiker]) {
                pairs.push(Named { students: [student, spiker], has_rhythm: ready.rhythm });
            }
        }
    }
    pairs
}

pub(crate) fn pairs() {
    println!(
        "of {CLASSES} classes | honest with a pair, with one of no rhythm | friends found: 5%, 20%, 50%, by turns"
    );
    for usual in both_rules() {
        count_pairs(&usual);
        count_pairs(&one_league(&usual, STUDENTS, 1700));
    }
}

fn count_pairs(settings: &ContestSettings) {
    let mut alarms = 0;
    let mut unexplained = 0;
    for seed in 0..CLASSES {
        let pairs = named_pairs(settings, seed, None);
        alarms += usize::from(!pairs.is_empty());
        unexplained += usize::from(pairs.iter().any(|pair| !pair.has_rhythm));
    }
    print!("{}, {} heats | {alarms} {unexplained} |", settings.league.scoring, settings.heats);
    for (chance, takes_turns) in [(0.05, false), (0.2, false), (0.5, false), (0.5, true)] {
        let pact = Pact { friends: [0, 1], chance, takes_turns };
        let mut found = 0;
        for seed in 0..CLASSES {
            let pairs = named_pairs(settings, seed, Some(&pact));
            found += usize::from(pairs.iter().any(|pair| matches!(pair.students, [0, 1] | [1, 0])));
        }
        print!(" {found}");
    }
    println!();
}

/// The quickest of three runs, with the report, and without reading the rounds from a file or a database.
pub(crate) fn speed() {
    for usual in both_rules() {
        for (seats, rounds) in [(200, 1700), (200, 17_000), (2000, 1700)] {
            let settings = one_league(&usual, seats, rounds);
            let class = drawn_class(1, seats);
            let contest = Contest::dealt(&class, &settings, 1);
            let mut arena = contest.arena(&contest.groups[0], None);
            let results = play(&mut arena, &settings.league);
            let mut quickest = Duration::MAX;
            for _ in 0..3 {
                let start = Instant::now();
                std::hint::black_box(report(
                    &debrief(&arena, &settings.league, &results),
                    gnumber_protocol::Locale::english(),
                ));
                quickest = quickest.min(start.elapsed());
            }
            println!("{seats} seats, {rounds} rounds, {} a seat: {quickest:.2?}", settings.league.numbers);
        }
    }
}
