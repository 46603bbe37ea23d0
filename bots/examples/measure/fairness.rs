//! How repeatable a ranking is, and what two friends can gain.

use gnumber_engine::contest::{FILLER, Meetings, deal};

use crate::class::{Class, Exam, STUDENTS, spec, totals};
use crate::friends::Pact;
use crate::statistics::{mean, places, rank_correlation};

const CLASSES: u64 = 20;

pub(crate) fn contests() {
    println!(
        "rules    heats group rounds | correlation: mean, least | places gained: helped, helper, each by turns, excused"
    );
    let exams = [(1, 40, 1700), (5, 8, 300), (20, 8, 300), (20, 4, 300), (40, 4, 150)];
    for is_classic in [false, true] {
        for (heats, group_size, rounds) in exams {
            let exam = Exam { heats, group_size, rounds, is_classic };
            let trials = Vec::from_iter((0..CLASSES).map(|seed| trial(exam, seed)));
            let column = |index: usize| Vec::from_iter(trials.iter().map(|trial| trial[index]));
            let [repeat, helped, helper, by_turns, excused] = [0, 1, 2, 3, 4].map(|index| mean(&column(index)));
            let (rules, least) = (exam.settings().scoring, column(0).into_iter().fold(1.0, f64::min));
            println!(
                "{:8} {heats:5} {group_size:5} {rounds:6} | {repeat:.2} {least:.2} | {helped:5.1} {helper:5.1} {by_turns:5.1} {excused:5.1}",
                rules.to_string()
            );
        }
    }
}

/// The friends are the 30th and the 31st of an honest run with another seed.
fn trial(exam: Exam, seed: u64) -> [f64; 5] {
    let mut class = Class::drawn(seed, STUDENTS);
    let [other, honest] = [1000 + seed, seed].map(|seed| places(&totals(&class.scores(exam, seed), exam)));
    let order = gnumber_engine::ranked(0..STUDENTS, |&student| -other[student]);
    let friends = [order[29].1, order[30].1];
    let gains = |scores: &[_]| friends.map(|friend| honest[friend] - places(&totals(scores, exam))[friend]);
    let [helping, mut by_turns] = [false, true].map(|takes_turns| {
        class.pact = Some(Pact { friends, chance: 0.5, takes_turns });
        class.scores(exam, seed)
    });
    let ([helped, helper], each) = (gains(&helping), mean(&gains(&by_turns)));
    for (heat, ..) in
        class.leagues(exam, seed).filter(|(_, members, _)| friends.iter().all(|friend| members.contains(friend)))
    {
        friends.iter().for_each(|&friend| _ = by_turns[friend].excused.insert(heat));
    }
    [rank_correlation(&other, &honest), helped, helper, each, mean(&gains(&by_turns))]
}

/// A fair filler leaves the others the points that one more classmate would.
pub(crate) fn filler() {
    println!(
        "the others' points beside a filler, against beside a classmate: groups of 4 and 8, then both with classic rules"
    );
    for candidate in [
        FILLER,
        "random",
        "constant",
        "last",
        "level-k:noise=0.2",
        "average",
        "average:k=1,noise=0.2",
        "last:noise=0.5",
        "average:window=3,noise=0.5",
        "learner",
        "two-stage",
    ] {
        let ratios = [(4, false), (8, false), (4, true), (8, true)].map(|(group_size, is_classic)| {
            let exam = Exam { heats: 1, group_size, rounds: 300, is_classic };
            let points = |students: usize| {
                let league = |seed| {
                    let members = Vec::from_iter(0..students);
                    let rows =
                        Class::drawn(seed, group_size).arena(&members, exam, &spec(candidate), seed).play().rankings;
                    rows.iter().filter(|row| row.seat < group_size - 1).map(|row| row.score as f64).sum::<f64>()
                };
                (0..500).map(league).sum::<f64>()
            };
            format!("{:+5.1}%", 100.0 * (points(group_size - 1) / points(group_size) - 1.0))
        });
        println!("{candidate:30} {}", ratios.join(" "));
    }
}

/// Eleven entrants play ten heats in groups of four, and one quits after two.
pub(crate) fn balance() {
    let mut seeds_by_spread = [0; 11];
    for seed in 0..5000 {
        let mut meetings = Meetings::default();
        for heat in 1..=10 {
            meetings.add(&deal(seed, heat, &Vec::from_iter(usize::from(heat > 2)..11), 4, &meetings));
        }
        let mut counts =
            Vec::from_iter((1..11).flat_map(|a| (1..a).map(move |b| (a, b))).map(|(a, b)| meetings.between(a, b)));
        counts.sort_unstable();
        seeds_by_spread[(counts[counts.len() - 1] - counts[0]) as usize] += 1;
    }
    println!("seeds in which the most and the fewest meetings differ by 0, 1, 2 and so on: {seeds_by_spread:?}");
}
