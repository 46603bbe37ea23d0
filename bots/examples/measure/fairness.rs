//! How repeatable a ranking is, and what friends can gain.

use gnumber_engine::contest::{FILLER, Meetings, Place, Scores, deal};
use gnumber_engine::ranked;
use gnumber_protocol::answers::{ContestSettings, Measure};
use gnumber_sdk::{Arena, Settings};
use gnumber_sheets::grades::marks_by_score;

use crate::class::{Contest, both_rules, drawn_class, fresh, spec};
use crate::friends::Pact;
use crate::statistics::{mean, places, rank_correlation};

/// Each size of class, and how many such classes are drawn.
const CLASSES: [(usize, u64); 4] = [(12, 20), (24, 20), (40, 20), (120, 5)];
const RING: usize = 4;

/// What was found in several classes. A gain is in places.
#[derive(Default)]
struct Findings {
    correlations: Vec<f64>,
    /// 1 where a student's two scores differ by no more than their intervals allow, and otherwise 0.
    within_intervals: Vec<f64>,
    /// 1 where her two marks, with the default floor, differ by less than 1 of 10, and otherwise 0.
    steady_marks: Vec<f64>,
    helped: Vec<f64>,
    by_turns: Vec<f64>,
    helped_by_ring: Vec<f64>,
    ring_by_turns: Vec<f64>,
}

const HEADER: &str = "students classes rules | a rerun correlates, is within the intervals, moves a mark by under 1 | \
                      places gained: helped, by turns, helped by a ring, in a ring by turns";

/// The default contest, for each size of class, or only for the given number of `students`.
pub(crate) fn contests(students: Option<usize>) {
    println!("{HEADER}");
    for (size, classes) in CLASSES {
        if students.is_none_or(|students| students == size) {
            for settings in both_rules() {
                measure(&settings, size, classes);
            }
        }
    }
}

/// Groups of eight classmates and the plain mean, for comparison.
pub(crate) fn classmates_only() {
    println!("{HEADER}");
    for usual in both_rules() {
        measure(&ContestSettings { min_seats: 0, measure: Measure::Mean, ..usual }, 40, 10);
    }
}

fn measure(settings: &ContestSettings, students: usize, classes: u64) {
    let mut findings = Findings::default();
    for seed in 0..classes {
        findings.add_class(settings, students, seed);
    }
    println!(
        "{students:3} {classes:2} {:7} | {:.3} {:.0}% {:.1}% | {:4.1} {:4.1} {:4.1} {:4.1}",
        settings.league.scoring.to_string(),
        mean(&findings.correlations),
        100.0 * mean(&findings.within_intervals),
        100.0 * mean(&findings.steady_marks),
        mean(&findings.helped),
        mean(&findings.by_turns),
        mean(&findings.helped_by_ring),
        mean(&findings.ring_by_turns),
    );
}

impl Findings {
    fn add_class(&mut self, settings: &ContestSettings, students: usize, seed: u64) {
        let class = drawn_class(seed, students);
        let rehearsal = Contest::dealt(&class, settings, 1000 + seed);
        let first_run = rehearsal.standings(&rehearsal.play_honestly());
        let contest = Contest::dealt(&class, settings, seed);
        let honest = contest.play_honestly();
        let second_run = contest.standings(&honest);
        self.correlations.push(rank_correlation(&scores_of(&first_run), &scores_of(&second_run)));
        for (first, second) in first_run.iter().zip(&second_run) {
            let is_within = (first.score - second.score).abs() <= margin(first).hypot(margin(second));
            self.within_intervals.push(f64::from(is_within));
        }
        let first_marks = marks_by_score(&scores_of(&first_run), 5.0, 10.0);
        let second_marks = marks_by_score(&scores_of(&second_run), 5.0, 10.0);
        for (first, second) in first_marks.iter().zip(second_marks) {
            self.steady_marks.push(f64::from((first - second).abs() < 1.0));
        }

        // The friends are neighbours three quarters down the first run. A large class has more sets of them, because
        // two friends seldom meet there, so that one set says little.
        let order =
            Vec::from_iter(ranked(0..students, |&student| first_run[student].score).into_iter().map(|row| row.1));
        let sets = students.div_ceil(12);
        for friends in order[3 * students / 4 - 1 - sets / 2..].windows(RING).take(sets) {
            let pair = &friends[..2];
            self.helped.push(gains(&contest, &honest, &helping_the_first(pair))[friends[0]]);
            self.helped_by_ring.push(gains(&contest, &honest, &helping_the_first(friends))[friends[0]]);
            let pair_gains = gains(&contest, &honest, &taking_turns(pair));
            self.by_turns.extend(pair.iter().map(|&friend| pair_gains[friend]));
            let ring_gains = gains(&contest, &honest, &taking_turns(friends));
            self.ring_by_turns.extend(friends.iter().map(|&friend| ring_gains[friend]));
        }
    }
}

fn scores_of(rows: &[Place]) -> Vec<f64> {
    rows.iter().map(|row| row.score).collect()
}

fn margin(row: &Place) -> f64 {
    row.score_interval.map_or(0.0, |[_, high]| high - row.score)
}

fn helping_the_first(friends: &[usize]) -> Vec<Pact> {
    friends[1..].iter().map(|&helper| Pact { friends: [friends[0], helper], chance: 0.5, takes_turns: false }).collect()
}

fn taking_turns(friends: &[usize]) -> Vec<Pact> {
    let mut pacts = Vec::new();
    for (index, &one) in friends.iter().enumerate() {
        for &other in &friends[..index] {
            pacts.push(Pact { friends: [one, other], chance: 0.5, takes_turns: true });
        }
    }
    pacts
}

/// By student: the places that she gains through the pacts.
fn gains(contest: &Contest, honest: &[Scores], pacts: &[Pact]) -> Vec<f64> {
    let before = places(&scores_of(&contest.standings(honest)));
    let after = places(&scores_of(&contest.standings(&contest.play_with(pacts, honest))));
    before.iter().zip(after).map(|(before, after)| before - after).collect()
}

/// A fair filler leaves the others the points that one more classmate would.
pub(crate) fn filler() {
    println!(
        "the others' points beside a filler, against beside a classmate: groups of 4 and 8, then both with classic rules"
    );
    for candidate in [FILLER, "last", "two-stage", "random"] {
        print!("{candidate:30}");
        for settings in both_rules() {
            for seats in [4, 8] {
                let with_filler = points_of_the_others(&settings.league, seats, Some(candidate));
                let with_classmate = points_of_the_others(&settings.league, seats, None);
                print!(" {:+5.1}%", 100.0 * (with_filler / with_classmate - 1.0));
            }
        }
        println!();
    }
}

/// Over 500 leagues, the points of all seats but the last, which a `filler` may take.
fn points_of_the_others(settings: &Settings, seats: usize, filler: Option<&str>) -> f64 {
    let mut points = 0;
    for seed in 0..500 {
        let mut bots = drawn_class(seed, seats);
        if let Some(filler) = filler {
            bots[seats - 1] = spec(filler);
        }
        let mut arena = Arena::new(settings.clone(), seed);
        for bot in &bots {
            arena = arena.with("bot", fresh(bot));
        }
        points += arena.play().rankings.iter().filter(|row| row.seat < seats - 1).map(|row| row.score).sum::<i64>();
    }
    points as f64
}

/// Eleven entrants play ten heats in groups of four, and one quits after two.
pub(crate) fn balance() {
    let mut seeds_by_spread = [0; 11];
    for seed in 0..5000 {
        let mut meetings = Meetings::default();
        for heat in 1..=10 {
            let present = Vec::from_iter(usize::from(heat > 2)..11);
            meetings.add(&deal(seed, heat, &present, 4, &meetings));
        }
        let mut counts = Vec::new();
        for one in 1..11 {
            counts.extend((1..one).map(|other| meetings.between(one, other)));
        }
        counts.sort_unstable();
        seeds_by_spread[(counts[counts.len() - 1] - counts[0]) as usize] += 1;
    }
    println!("seeds in which the most and the fewest meetings differ by 0, 1, 2 and so on: {seeds_by_spread:?}");
}
