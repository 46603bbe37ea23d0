//! A class of varied bots, and its leagues and contests.

use gnumber_bots::{Spec, lineup};
use gnumber_engine::contest::{FILLER, Meetings, Scores, deal, possible_scores, standings};
use gnumber_sdk::{Arena, RngExt, Scoring, Settings, Strategy, seeded_rng};

use crate::friends::Pact;

pub(crate) const STUDENTS: usize = 40;

#[derive(Clone)]
pub(crate) struct Class {
    pub(crate) bots: Vec<Spec>,
    pub(crate) pact: Option<Pact>,
}

/// How a class is ranked. One league for all is one heat with a group of everyone.
#[derive(Clone, Copy)]
pub(crate) struct Exam {
    pub(crate) heats: u32,
    pub(crate) group_size: usize,
    pub(crate) rounds: u64,
    /// Two numbers and classic scoring, in place of one number and a point a win.
    pub(crate) is_classic: bool,
}

impl Exam {
    pub(crate) fn settings(self) -> Settings {
        let mut settings = Settings::default();
        (settings.rounds, settings.wildcard) = (self.rounds, 0.02);
        if self.is_classic {
            (settings.numbers, settings.scoring) = (2, Scoring::Classic);
        }
        settings
    }
}

pub(crate) fn spec(text: &str) -> Spec {
    text.parse().expect(text)
}

impl Class {
    /// Every kind of built-in bot but `forecaster`, with options drawn from the seed.
    pub(crate) fn drawn(seed: u64, students: usize) -> Self {
        let mut rng = seeded_rng(seed, 0);
        let mut bot = |_| {
            let (k, window) = (rng.random_range(0..3u32), rng.random_range(2..20u32));
            let (noise, share) = (rng.random_range(0.01..0.3), rng.random_range(0.02..0.3));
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
        };
        Self { bots: (0..students).map(&mut bot).collect(), pact: None }
    }

    /// A league of these members, filled up with `filler`.
    pub(crate) fn arena(&self, members: &[usize], exam: Exam, filler: &Spec, seed: u64) -> Arena {
        let pact = self.pact.filter(|pact| pact.friends.iter().all(|friend| members.contains(friend)));
        let strategy = |seat: usize| match (members.get(seat), pact) {
            (Some(&member), Some(pact)) if pact.friends.contains(&member) => {
                pact.sworn(member, seed, fresh(&self.bots[member]))
            }
            (Some(&member), _) => fresh(&self.bots[member]),
            (None, _) => fresh(filler),
        };
        (0..exam.group_size).fold(Arena::new(exam.settings(), seed), |arena, seat| arena.with("bot", strategy(seat)))
    }

    /// Every league of the exam: its heat, its members, and the arena to play.
    pub(crate) fn leagues(&self, exam: Exam, seed: u64) -> impl Iterator<Item = (u32, Vec<usize>, Arena)> {
        let (everyone, mut meetings) = (Vec::from_iter(0..self.bots.len()), Meetings::default());
        let (mut rng, filler) = (seeded_rng(seed, 0), spec(FILLER));
        let groups = (1..=exam.heats).flat_map(move |heat| {
            let groups = deal(seed, heat, &everyone, exam.group_size, &meetings);
            meetings.add(&groups);
            groups.into_iter().map(move |group| (heat, group))
        });
        groups.map(move |(heat, group)| {
            let arena = self.arena(&group, exam, &filler, rng.random());
            (heat, group, arena)
        })
    }

    /// Each student's scores in the exam.
    pub(crate) fn scores(&self, exam: Exam, seed: u64) -> Vec<Scores> {
        let mut scores = vec![Scores::default(); self.bots.len()];
        for (heat, members, arena) in self.leagues(exam, seed) {
            for row in arena.play().rankings.iter().filter(|row| row.seat < members.len()) {
                scores[members[row.seat]].by_heat.insert(heat, row.score as f64);
            }
        }
        scores
    }
}

/// Each student's score in the standings.
pub(crate) fn totals(scores: &[Scores], exam: Exam) -> Vec<f64> {
    let mut rows = standings(scores, exam.heats, possible_scores(&exam.settings(), exam.group_size));
    rows.sort_by_key(|row| row.seat);
    rows.iter().map(|row| row.score).collect()
}

pub(crate) fn fresh(spec: &Spec) -> Box<dyn Strategy> {
    lineup(std::slice::from_ref(spec)).expect("one seat")[0].strategy().expect("a built-in bot")
}
