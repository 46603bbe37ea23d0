//! How often the debrief names a pair, and how long it takes.

use std::time::Instant;

use gnumber_debrief::{Debrief, Debriefer, report};
use gnumber_engine::contest::FILLER;
use gnumber_sdk::{Arena, RoundResult};

use crate::class::{Class, Exam, STUDENTS, spec};
use crate::friends::Pact;

const CLASSES: u64 = 100;

fn play(arena: &mut Arena, exam: Exam) -> Vec<RoundResult> {
    (0..exam.rounds).filter_map(|_| arena.play_round().cloned()).collect()
}

fn debrief(arena: &Arena, exam: Exam, results: &[RoundResult]) -> Debrief {
    let mut debriefer = Debriefer::new(&exam.settings(), exam.rounds, arena.report().rankings);
    results.iter().for_each(|result| debriefer.record(result));
    debriefer.finish()
}

/// Each pair that is named, and whether its spikes have a rhythm. With a pact, only the friends' leagues are played.
fn named(class: &Class, exam: Exam, seed: u64) -> Vec<([usize; 2], bool)> {
    let mut pairs = Vec::new();
    for (_, members, mut arena) in class.leagues(exam, seed) {
        if class.pact.is_none_or(|pact| pact.friends.iter().all(|friend| members.contains(friend))) {
            let results = play(&mut arena, exam);
            let found = debrief(&arena, exam, &results).readiness;
            pairs.extend(found.iter().map(|ready| ([members[ready.seat], members[ready.spiker]], ready.rhythm)));
        }
    }
    pairs
}

pub(crate) fn pairs() {
    println!(
        "of {CLASSES} classes | honest with a pair, of those with no rhythm | planted pair found: 5%, 20%, 50% of rounds, by turns"
    );
    for is_classic in [false, true] {
        for (heats, group_size, rounds) in [(20, 8, 300), (1, STUDENTS, 1700)] {
            let exam = Exam { heats, group_size, rounds, is_classic };
            let honest = Vec::from_iter((0..CLASSES).map(|seed| named(&Class::drawn(seed, STUDENTS), exam, seed)));
            let alarms = honest.iter().filter(|pairs| !pairs.is_empty()).count();
            let unexplained = honest.iter().filter(|pairs| pairs.iter().any(|&(_, rhythm)| !rhythm)).count();
            let found = [(0.05, false), (0.2, false), (0.5, false), (0.5, true)].map(|(chance, takes_turns)| {
                let is_found = |&seed: &u64| {
                    let class = Class {
                        pact: Some(Pact { friends: [0, 1], chance, takes_turns }),
                        ..Class::drawn(seed, STUDENTS)
                    };
                    named(&class, exam, seed).iter().any(|(pair, _)| matches!(pair, [0, 1] | [1, 0]))
                };
                (0..CLASSES).filter(is_found).count()
            });
            println!(
                "{}, {heats} heats of {group_size} seats | {alarms} {unexplained} | {found:?}",
                exam.settings().scoring
            );
        }
    }
}

/// The quickest of three runs, with the report, and without reading the rounds from a file or a database.
pub(crate) fn speed() {
    for (seats, rounds, is_classic) in
        [(200, 1700, false), (200, 17_000, false), (200, 1700, true), (200, 17_000, true), (2000, 1700, false)]
    {
        let exam = Exam { heats: 1, group_size: seats, rounds, is_classic };
        let mut arena = Class::drawn(1, seats).arena(&Vec::from_iter(0..seats), exam, &spec(FILLER), 1);
        let results = play(&mut arena, exam);
        let time = |_| {
            let start = Instant::now();
            std::hint::black_box(report(&debrief(&arena, exam, &results)));
            start.elapsed()
        };
        let quickest = (0..3).map(time).min().unwrap_or_default();
        println!("{seats} seats, {rounds} rounds, {} a seat: {quickest:.2?}", exam.settings().numbers);
    }
}
