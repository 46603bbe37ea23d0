//! Practice at a contest's table. A bot plays it as it plays a contest: it joins one id again after each heat.
//!
//! Each heat's league holds the scores of those before it. So a run outlasts a restart, and needs only its latest league.

use std::ops::Range;

use gnumber_bots::Table;
use gnumber_engine::contest::{self, Scores, possible_scores, standings};
use gnumber_protocol::{Heat, Place, Refusal, Text, text};

use super::{level::Level, plan::Plan};
use crate::{league::View, model::PracticeRun};

/// What a run has come to, when one of its heats has ended.
pub(crate) struct Run {
    heat: Heat,
    level: Level,
    table: Table,
    /// By heat, and then by seat. Hers is the last seat.
    scores: Vec<Vec<i64>>,
}

impl Run {
    pub(super) fn new(table: Table, level: Level) -> Result<Self, Refusal> {
        let heat = Heat { practice: true, ..Heat::new(level.new_id()?.to_string(), 0, table.info().practice_heats) };
        Ok(Self { heat, level, table: table.with_field(level.field()), scores: Vec::new() })
    }

    /// None unless the view is of a finished heat.
    pub(crate) fn after(view: &View) -> Option<Self> {
        let heat = view.record.heat.clone().filter(|_| view.is_finished())?;
        let PracticeRun { contest, mut scores } = view.record.practice.clone()?;
        let level = Level::of(&view.info.settings.id);
        let table = Table::of_contest(contest, 0).ok()?.with_field(level.field());
        let mut rankings = view.rankings();
        rankings.sort_by_key(|row| row.seat);
        scores.push(rankings.iter().map(|row| row.score).collect());
        Some(Self { heat, level, table, scores })
    }

    pub(crate) fn is_over(&self) -> bool {
        self.heat.heat >= self.heat.heats
    }

    pub(super) fn next_heat(self) -> Result<Plan, Refusal> {
        let heat = Heat { heat: self.heat.heat + 1, ..self.heat };
        let id = format!("{}-{}", heat.id, heat.heat).parse()?;
        let run = PracticeRun { contest: self.table.settings().clone(), scores: self.scores };
        Ok(Plan { heat: Some((heat, run)), ..Plan::at(&self.table, id, None) })
    }

    /// Her place among the table's seats, by the contest's measure, and what it means.
    pub(crate) fn place(&self, name: String, url: String) -> Place {
        let own = self.own_standing();
        let mut advice = vec![text!(
            "This was practice at the table of the contest {contest}: {heats} heats of {rounds} rounds, with {seats} seats.",
            contest = self.table.settings().id,
            heats = self.heat.heats,
            rounds = self.table.rules().rounds,
            seats = self.table.seats(),
        )];
        if let Some([low, high]) = own.score_interval {
            advice.push(text!(
                "With other luck, your score could be from {low} to {high}. To see whether a change helps, use `gnumber compare`.",
                low = format!("{low:.1}"),
                high = format!("{high:.1}"),
            ));
        }
        advice.extend(self.against_classmates());
        Place {
            contest: self.heat.id.clone(),
            name,
            rank: own.rank,
            seats: self.table.seats(),
            score: own.score,
            url,
            next_league: None,
            advice,
        }
    }

    fn own_seat(&self) -> usize {
        self.table.seats() - 1
    }

    fn own_standing(&self) -> contest::Place {
        let mut seats = vec![Scores::default(); self.table.seats()];
        for (scores, heat) in self.scores.iter().zip(1..) {
            for (seat, &score) in seats.iter_mut().zip(scores) {
                seat.by_heat.insert(heat, score as f64);
            }
        }
        let possible = possible_scores(self.table.rules(), self.table.seats());
        let places = standings(self.table.settings().measure, &seats, self.heat.heat, possible);
        places.into_iter().find(|place| place.seat == self.own_seat()).expect("every seat has a place")
    }

    /// A final ranks her among her class, and not among the steady bots. None if she meets no classmate.
    fn against_classmates(&self) -> Option<Text> {
        let classmates = self.own_seat() - self.table.info().classmates..self.own_seat();
        let met = self.scores.len() * classmates.len();
        let won = self.times_ahead_of(classmates.clone());
        (met > 0).then(|| match self.level {
            Level::Gentle => text!(
                "Your classmates here were much wilder than a real class, so this shows only that your bot works. Next, \
                 use --level class."
            ),
            Level::Class if 3 * won >= 2 * met => text!(
                "Bots like a real class stood in for your classmates, and you outscored them in {won} of {met} meetings. \
                 That is the top third of such a class. Next, add --level champion.",
                won,
                met,
            ),
            Level::Class => text!(
                "Bots like a real class stood in for your classmates, and you outscored them in {won} of {met} meetings. \
                 Aim for two in three, which is the top third of such a class.",
                won,
                met,
            ),
            Level::Champion => text!(
                "Your first classmate was forecaster, our strongest bot. You outscored it in {won} of {heats} heats.",
                won = self.times_ahead_of(classmates.start..classmates.start + 1),
                heats = self.scores.len(),
            ),
        })
    }

    fn times_ahead_of(&self, seats: Range<usize>) -> usize {
        let mut times = 0;
        for scores in &self.scores {
            times += scores[seats.clone()].iter().filter(|&&score| score < scores[self.own_seat()]).count();
        }
        times
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(level: Level, heats: &[[i64; 8]]) -> Place {
        let mut run = Run::new(Table::default(), level).unwrap();
        run.heat.heat = heats.len() as u32;
        run.scores = heats.iter().map(Vec::from).collect();
        run.place("ada".to_owned(), String::new())
    }

    #[test]
    fn her_score_follows_the_contests_measure_and_only_classmates_count_as_meetings() {
        let usual = [50, 0, 0, 0, 40, 20, 10, 30];
        let heats = [usual, usual, [0, 0, 0, 0, 0, 0, 0, 300], [9, 9, 9, 9, 9, 9, 9, 9]];
        let class = place(Level::Class, &heats);
        assert_eq!((class.rank, class.seats, class.score), (1, 8, 30.0));
        assert!(class.to_string().contains("in 7 of 12 meetings. Aim for two in three"), "{class}");
        assert!(place(Level::Class, &[usual]).to_string().contains("That is the top third"));
        assert!(place(Level::Champion, &heats).to_string().contains("outscored it in 1 of 4 heats"));
    }
}
