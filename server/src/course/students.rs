//! What a course holds. Later versions must still read these, so a new field needs a default.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gnumber_protocol::{
    ErrorCode, LeagueId, Name, Refusal, Text,
    answers::{StudentRow, Students, TeamRow},
    quoted, text,
};
use gnumber_sheets::class_list::Remembered;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::{
    Class, Person,
    secret::{self, TokenHash},
};

/// A copy is cheap, and shares the students who have not changed.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Course {
    pub(crate) uid: String,
    pub(crate) id: LeagueId,
    pub(super) created: Timestamp,
    /// How many changes it has had. Each is a line of its log.
    pub(crate) revision: u64,
    /// Nobody asked for it: it was made for a league's or a contest's players, and goes with the last of those.
    pub(crate) is_implicit: bool,
    /// Whether tokens are kept in clear, because a classic room checks signatures that are made with them.
    pub(crate) keeps_tokens: bool,
    /// How its last class list was read.
    #[serde(default)]
    pub(crate) last_import: Remembered,
    pub(super) teams: Vec<Team>,
    /// They have rows of their own. Nobody is ever taken out, so a student is known by her place here.
    #[serde(skip)]
    pub(super) students: Vec<Arc<Student>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Student {
    pub(super) person: Person,
    /// What the boards call her while she is in no team.
    pub(super) name: Name,
    pub(super) team: Option<usize>,
    pub(super) removed: bool,
    /// Whether she is removed only because her team was, so that restoring the team restores her.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) returns_with_team: bool,
    /// By [`Class::old_roster`]. Before there were courses, each league had a roster of its own, and they could differ.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) exceptions: BTreeMap<String, Exception>,
}

impl Student {
    /// For her own sake, whatever becomes of her team.
    pub(super) fn set_removed(&mut self, removed: bool) {
        self.removed = removed;
        self.returns_with_team = false;
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Exception {
    /// She was not on that roster, or had been removed from it.
    Absent,
    /// Her seat had this name there.
    Named(Name),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Team {
    /// What class lists call it.
    pub(super) title: String,
    /// What the boards call it.
    pub(super) name: Name,
    pub(super) removed: bool,
}

impl Course {
    /// A course without students, which is not yet stored.
    pub(crate) fn new(id: LeagueId) -> Self {
        Self {
            uid: secret::new_uid(),
            id,
            created: Timestamp::now(),
            revision: 0,
            is_implicit: false,
            keeps_tokens: false,
            last_import: Remembered::default(),
            teams: Vec::new(),
            students: Vec::new(),
        }
    }

    /// The same, for the players of the league or the contest `id`.
    pub(crate) fn implicit(id: LeagueId) -> Self {
        Self { is_implicit: true, ..Self::new(id) }
    }

    /// With those who have been removed.
    pub(crate) fn student_count(&self) -> usize {
        self.students.len()
    }

    pub(crate) fn everyone(&self) -> Class {
        Class { course: self.uid.clone(), section: None, old_roster: None }
    }

    /// One section, which must have a student, so that a slip does not make an empty league.
    pub(crate) fn section(&self, section: &str) -> Result<Class, Refusal> {
        let sections = self.sections();
        if let Some(known) = sections.iter().find(|known| is_same_title(known, section)) {
            return Ok(Class { section: Some(known.clone()), ..self.everyone() });
        }
        let fix = if sections.is_empty() {
            text!("Import a class list with a \"Section\" column first.")
        } else {
            text!("It has {sections}.", sections = Text::list(sections.iter().map(|known| quoted(known))))
        };
        let message =
            text!("The course \"{id}\" has no section {section}. {fix}", id = self.id, section = quoted(section), fix);
        Err(Refusal::bad_request(message).in_field("section"))
    }

    pub(crate) fn sections(&self) -> Vec<String> {
        let sections = self.active().filter_map(|student| self.person(student).section.clone());
        BTreeSet::from_iter(sections).into_iter().collect()
    }

    /// The students who have not been removed.
    pub(crate) fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.students.len()).filter(|&student| !self.is_removed(student))
    }

    /// Whether she has been removed, alone or with her team.
    pub(crate) fn is_removed(&self, student: usize) -> bool {
        let student = &self.students[student];
        student.removed || student.team.is_some_and(|team| self.teams[team].removed)
    }

    pub(crate) fn person(&self, student: usize) -> &Person {
        &self.students[student].person
    }

    /// The name of the seat that she plays: her team's, or her own.
    pub(crate) fn seat_name(&self, student: usize) -> &Name {
        let student = &self.students[student];
        student.team.map_or(&student.name, |team| &self.teams[team].name)
    }

    /// Whose token this is, even if she has been removed.
    pub(crate) fn student_with(&self, token: TokenHash) -> Option<usize> {
        self.students.iter().position(|student| student.person.has_token(token))
    }

    /// The student whose number is in a route.
    pub(crate) fn find_student(&self, number: &str) -> Result<usize, Refusal> {
        let count = self.students.len();
        find(
            number,
            count,
            text!(
                "The course has no student {number}. Its {count} students count from 0.",
                number = quoted(number),
                count
            ),
        )
    }

    /// The team whose number is in a route.
    pub(crate) fn find_team(&self, number: &str) -> Result<usize, Refusal> {
        let count = self.teams.len();
        find(
            number,
            count,
            text!("The course has no team {number}. Its {count} teams count from 0.", number = quoted(number), count),
        )
    }

    pub(super) fn members(&self, team: usize) -> Vec<usize> {
        (0..self.students.len()).filter(|&student| self.students[student].team == Some(team)).collect()
    }

    /// Every display name, of students and of teams. No two are alike.
    pub(super) fn names(&self) -> impl Iterator<Item = &Name> {
        let students = self.students.iter().map(|student| &student.name);
        students.chain(self.teams.iter().map(|team| &team.name))
    }

    pub(super) fn student_mut(&mut self, student: usize) -> &mut Student {
        Arc::make_mut(&mut self.students[student])
    }

    /// What the organiser sees.
    pub(crate) fn rows(&self) -> Students {
        let mut rows = Students { students: Vec::new(), teams: Vec::new() };
        for (number, student) in self.students.iter().enumerate() {
            rows.students.push(StudentRow {
                student: number,
                name: student.name.clone(),
                identity: student.person.identity.clone(),
                section: student.person.section.clone(),
                team: student.team,
                removed: self.is_removed(number),
            });
        }
        for (number, team) in self.teams.iter().enumerate() {
            rows.teams.push(TeamRow { team: number, name: team.name.clone(), removed: team.removed });
        }
        rows
    }
}

fn find(number: &str, count: usize, if_none: Text) -> Result<usize, Refusal> {
    number.parse().ok().filter(|&number| number < count).ok_or_else(|| Refusal::new(ErrorCode::NotFound, if_none))
}

/// The form in which the titles of teams and sections are compared: without case, and word by word, since a title may
/// be longer than a name.
pub(super) fn title_key(title: &str) -> Vec<String> {
    title.split_whitespace().map(|word| Name::lossy(word).key()).collect()
}

pub(super) fn is_same_title(one: &str, other: &str) -> bool {
    one == other || title_key(one) == title_key(other)
}
