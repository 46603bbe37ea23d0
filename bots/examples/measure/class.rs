//! A class of varied bots, and its contests.

use std::sync::Arc;

use gnumber_bots::{Spec, contest, lineup};
use gnumber_engine::contest::{Group, Place, Schedule, Scores, default_settings};
use gnumber_protocol::answers::ContestSettings;
use gnumber_sdk::{Arena, Rng, RngExt, Scoring, Strategy, seeded_rng};

use crate::friends::Pact;

/// The default contest: with one number and a point a win, and with two numbers and classic scoring.
pub(crate) fn both_rules() -> [ContestSettings; 2] {
    let winner = default_settings("final".parse().expect("an id"));
    let mut classic = winner.clone();
    classic.league.numbers = 2;
    classic.league.scoring = Scoring::Classic;
    [winner, classic]
}

pub(crate) fn spec(text: &str) -> Spec {
    text.parse().expect(text)
}

pub(crate) fn fresh(spec: &Spec) -> Box<dyn Strategy> {
    lineup(std::slice::from_ref(spec)).expect("one seat")[0].strategy().expect("a built-in bot")
}

pub(crate) fn drawn_class(seed: u64, students: usize) -> Vec<Spec> {
    let mut rng = seeded_rng(seed, 0);
    (0..students).map(|_| drawn_bot(&mut rng)).collect()
}

/// Any kind of built-in bot but `forecaster` and `wanderer`, with random options.
fn drawn_bot(rng: &mut Rng) -> Spec {
    let k = rng.random_range(0..3u32);
    let window = rng.random_range(2..20u32);
    let noise = rng.random_range(0.01..0.3);
    let share = rng.random_range(0.02..0.3);
    let height = rng.random_range(50.0..99.0);
    spec(&match rng.random_range(0..16u32) {
        0 => format!("last:noise={noise}"),
        1 | 2 => format!("level-k:k={k},noise={noise}"),
        3..=5 => format!("average:window={window},k={},noise={noise}", k / 2),
        6 => format!("trend:window={window},noise={noise}"),
        7 => format!("copycat:k={},noise={noise}", k / 2),
        8 => format!("median:k={k},noise={noise}"),
        9 => format!("analog:window={}", 5 * window),
        10 => format!("learner:explore={share}"),
        11 => format!("two-stage:damping={}", 0.3 + share),
        12 => format!("spiker:chance={},height={height},noise={noise}", share / 2.0),
        13 => format!("pusher:chance={share},height={height},noise={noise}"),
        14 => format!("ambusher:window={},calm={share}", 2 + k),
        _ if k == 0 => format!("constant:value={window}"),
        _ => format!("random:high={}", 100.0 * noise + 5.0),
    })
}

/// A class's contest, dealt and seated as a server does it.
pub(crate) struct Contest<'a> {
    class: &'a [Spec],
    schedule: Schedule,
    pub(crate) groups: Vec<Arc<Group>>,
}

impl<'a> Contest<'a> {
    pub(crate) fn dealt(class: &'a [Spec], settings: &ContestSettings, seed: u64) -> Self {
        let everyone = Vec::from_iter(0..class.len());
        let mut schedule = contest::schedule(settings.clone(), seed, "heat-".to_owned()).expect("built-in bots");
        schedule.begin(class.len(), Vec::new());
        let mut groups = Vec::new();
        while schedule.can_deal() {
            groups.extend(schedule.deal(&everyone));
        }
        Self { class, schedule, groups }
    }

    pub(crate) fn arena(&self, group: &Group, pact: Option<&Pact>) -> Arena {
        let seed = self.schedule.seed().of_league(group.heat, group.number);
        let mut arena = Arena::new(self.schedule.league(group), seed);
        for bot in contest::bots_of_group(&self.schedule, group, &[]).expect("built-in bots") {
            arena = arena.with(&bot.name, fresh(&bot.spec));
        }
        for member in group.members() {
            let mut strategy = fresh(&self.class[member]);
            if let Some(pact) = pact.filter(|pact| pact.friends.contains(&member)) {
                strategy = pact.sworn(member, seed, strategy);
            }
            arena = arena.with("student", strategy);
        }
        arena
    }

    /// Each student's points in each heat, when all play for themselves.
    pub(crate) fn play_honestly(&self) -> Vec<Scores> {
        let mut scores = vec![Scores::default(); self.class.len()];
        for group in &self.groups {
            self.play(group, None, &mut scores);
        }
        scores
    }

    /// The `honest` scores, with the leagues in which friends meet played again. The first pact that applies is kept.
    pub(crate) fn play_with(&self, pacts: &[Pact], honest: &[Scores]) -> Vec<Scores> {
        let mut scores = honest.to_vec();
        for group in &self.groups {
            if let Some(pact) = pacts.iter().find(|pact| pact.meets_in(group)) {
                self.play(group, Some(pact), &mut scores);
            }
        }
        scores
    }

    fn play(&self, group: &Group, pact: Option<&Pact>, scores: &mut [Scores]) {
        for row in self.arena(group, pact).play().rankings {
            if let Some(student) = group.entrants[row.seat] {
                scores[student].by_heat.insert(group.heat, row.score as f64);
            }
        }
    }

    /// The rows of the standings, by student.
    pub(crate) fn standings(&self, scores: &[Scores]) -> Vec<Place> {
        let mut rows = self.schedule.standings(scores, self.schedule.settings.heats);
        rows.sort_by_key(|row| row.seat);
        rows
    }
}
