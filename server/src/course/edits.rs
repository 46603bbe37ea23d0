//! What the organiser can do to students and teams. Each edit returns its words for the log.

use std::{collections::BTreeSet, sync::Arc};

use gnumber_protocol::{
    ErrorCode, Name, Refusal, Text, Token,
    answers::{Identity, StudentChange, TeamChange},
    quoted, steers_text, text,
};

use super::{
    aliases,
    students::{Course, Exception, Student, Team, is_same_title},
};
use crate::model::{Class, Holder, NewToken, Owner, Person, limits, secret::new_token};

/// A student as the organiser typed her.
pub(crate) struct NewStudent {
    /// Without one, a name is made up.
    pub(crate) name: Option<Name>,
    pub(crate) identity: Identity,
    pub(crate) section: Option<String>,
    pub(crate) team: Option<String>,
    pub(crate) token: Token,
}

impl Course {
    /// Adds a student. One who has her number and is not in `class` comes back, with the new token.
    pub(crate) fn add(&mut self, new: NewStudent, class: &Class) -> Result<Text, Refusal> {
        let identity = Identity {
            real_name: one_line("real_name", new.identity.real_name.as_deref())?,
            student_id: one_line("student_id", new.identity.student_id.as_deref())?,
            ..Identity::default()
        };
        let section = one_line("section", new.section.as_deref())?.or(class.section.clone());
        if self.student_with((&new.token).into()).is_some() {
            return Err(Refusal::bad_request(text!("Another student has that token. Leave it out to get a new one.")));
        }
        let is_away = |student: usize| self.is_removed(student) || !self.plays_in(class, student);
        let returning = (0..self.students.len())
            .find(|&student| is_away(student) && self.person(student).identity.is_same(&identity));
        let student = match returning {
            Some(student) => {
                self.restore(class, student);
                // If the new name is taken, she keeps her old one.
                if let Some(name) = new.name {
                    self.rename(Owner::Student(student), name).ok();
                }
                student
            }
            None => {
                self.check_number_is_free(&identity, None)?;
                let name = new.name.unwrap_or_else(|| self.made_up_name());
                self.check_name_is_free(&name, None)?;
                self.push(Person::new(identity, (&new.token).into()), name)?
            }
        };
        self.set_token(student, new.token);
        if section.is_some() {
            self.set_section(student, section);
        }
        if let Some(team) = one_line("team", new.team.as_deref())? {
            let team = self.team_called(&team)?;
            self.set_team(student, Some(team));
        }
        Ok(text!("add {name}", name = quoted(self.seat_name(student))))
    }

    /// Makes students of a league's guests, with their tokens. One who is a student already stays a guest there.
    pub(crate) fn adopt(&mut self, guests: Vec<(Name, Person)>, section: Option<&String>) -> Result<(), Refusal> {
        for (name, person) in guests {
            if person.tokens().any(|token| self.student_with(token).is_some()) {
                continue;
            }
            let name = if self.check_name_is_free(&name, None).is_ok() { name } else { self.made_up_name() };
            self.push(Person { section: section.cloned(), ..person }, name)?;
        }
        Ok(())
    }

    pub(super) fn push(&mut self, person: Person, name: Name) -> Result<usize, Refusal> {
        if self.students.len() >= limits::STUDENTS {
            let message = text!(
                "A course has {most} students at most, with the removed. Split the class.",
                most = limits::STUDENTS
            );
            return Err(Refusal::new(ErrorCode::LeagueFull, message));
        }
        let student =
            Student { person, name, team: None, removed: false, returns_with_team: false, exceptions: [].into() };
        self.students.push(Arc::new(student));
        Ok(self.students.len() - 1)
    }

    pub(crate) fn change_student(&mut self, student: usize, change: StudentChange) -> Result<Text, Refusal> {
        let who = quoted(&self.students[student].name);
        let mut actions = Vec::new();
        if let Some(name) = change.name {
            actions.push(self.rename(Owner::Student(student), name.parse()?)?);
        }
        if change.real_name.is_some() {
            self.student_mut(student).person.identity.real_name = one_line("real_name", change.real_name.as_deref())?;
            actions.push(text!("correct the real name of {who}", who));
        }
        if change.student_id.is_some() {
            let student_id = one_line("student_id", change.student_id.as_deref())?;
            self.check_number_is_free(
                &Identity { student_id: student_id.clone(), ..Identity::default() },
                Some(student),
            )?;
            self.student_mut(student).person.identity.student_id = student_id;
            actions.push(text!("correct the student number of {who}", who));
        }
        if change.section.is_some() {
            let section = one_line("section", change.section.as_deref())?;
            actions.push(moved_to_section(&who, section.as_deref()));
            self.set_section(student, section);
        }
        if change.team.is_some() {
            let team = one_line("team", change.team.as_deref())?;
            actions.push(moved_to_team(&who, team.as_deref()));
            let team = team.map(|team| self.team_called(&team)).transpose()?;
            self.set_team(student, team);
        }
        match change.removed {
            Some(true) => actions.push(self.remove(Owner::Student(student))),
            Some(false) => {
                self.restore(&self.everyone(), student);
                actions.push(text!("restore {name}", name = who));
            }
            None => {}
        }
        joined(actions)
    }

    pub(crate) fn change_team(&mut self, team: usize, change: TeamChange) -> Result<Text, Refusal> {
        let mut actions = Vec::new();
        if let Some(name) = change.name {
            actions.push(self.rename(Owner::Team(team), name.parse()?)?);
        }
        match change.removed {
            Some(true) => actions.push(self.remove(Owner::Team(team))),
            Some(false) => {
                let holder = Holder::new(Owner::Team(team), self.members(team));
                actions.push(self.restore_seat(&self.everyone(), &holder)?);
            }
            None => {}
        }
        joined(actions)
    }

    pub(crate) fn rename(&mut self, owner: Owner, name: Name) -> Result<Text, Refusal> {
        let old_name = self.name_of(owner).clone();
        self.check_name_is_free(&name, Some(&old_name))?;
        let action = text!("rename {old_name} to {name}", old_name = quoted(&old_name), name = quoted(&name));
        let students = match owner {
            Owner::Student(student) => {
                self.student_mut(student).name = name;
                vec![student]
            }
            Owner::Team(team) => {
                self.teams[team].name = name;
                self.members(team)
            }
        };
        for student in students {
            self.student_mut(student).exceptions.retain(|_, exception| *exception == Exception::Absent);
        }
        Ok(action)
    }

    /// A team has a flag of its own, so that restoring it does not bring back a member who had left before.
    pub(crate) fn remove(&mut self, owner: Owner) -> Text {
        match owner {
            Owner::Student(student) => self.student_mut(student).set_removed(true),
            Owner::Team(team) => {
                self.teams[team].removed = true;
                for member in self.members(team) {
                    self.student_mut(member).returns_with_team = false;
                }
            }
        }
        text!("remove {name}", name = quoted(self.name_of(owner)))
    }

    /// Undoes whatever has made this seat a removed one.
    pub(crate) fn restore_seat(&mut self, class: &Class, holder: &Holder) -> Result<Text, Refusal> {
        let name = quoted(self.name_of(holder.owner));
        if holder.students.is_empty() {
            let message =
                text!("Nobody is left in the seat of {name}. Move a student back to its team or section.", name);
            return Err(Refusal::bad_request(message));
        }
        if let Owner::Team(team) = holder.owner {
            self.teams[team].removed = false;
            for member in self.members(team) {
                if self.students[member].returns_with_team {
                    self.student_mut(member).set_removed(false);
                }
            }
        }
        if self.occupant(class, holder).is_removed {
            for &student in &holder.students {
                self.restore(class, student);
            }
        }
        Ok(text!("restore {name}", name))
    }

    /// Of the old rosters that she was absent from, she joins only that of `class`, so that no other marks move.
    pub(super) fn restore(&mut self, class: &Class, student: usize) {
        self.remove_members_instead(self.students[student].team);
        let student = self.student_mut(student);
        student.set_removed(false);
        student
            .exceptions
            .retain(|roster, exception| *exception != Exception::Absent || class.old_roster.as_ref() != Some(roster));
    }

    pub(super) fn set_team(&mut self, student: usize, team: Option<usize>) {
        let old_team = self.students[student].team;
        if team != old_team {
            self.remove_members_instead(old_team);
            self.remove_members_instead(team);
            let student = self.student_mut(student);
            student.team = team;
            student.returns_with_team = false;
        }
    }

    /// If the team is removed, each member is from now on. One can then come back or move without the others.
    fn remove_members_instead(&mut self, team: Option<usize>) {
        let Some(team) = team.filter(|&team| self.teams[team].removed) else { return };
        self.teams[team].removed = false;
        for member in self.members(team) {
            let member = self.student_mut(member);
            member.returns_with_team |= !member.removed;
            member.removed = true;
        }
    }

    /// Gives each of these students a new token, in place of her old ones.
    pub(crate) fn reissue(&mut self, students: &[usize]) -> (Text, Vec<NewToken>) {
        let action = match students {
            &[only] => text!("reissue the token of {name}", name = quoted(self.seat_name(only))),
            _ => text!("reissue the tokens of {count} students", count = students.len()),
        };
        let mut tokens = Vec::new();
        for &student in students {
            let token = new_token();
            tokens.push(NewToken { person: self.person(student).clone(), token: token.clone() });
            self.set_token(student, token);
        }
        (action, tokens)
    }

    pub(super) fn set_token(&mut self, student: usize, token: Token) {
        let keeps_tokens = self.keeps_tokens;
        let person = &mut self.student_mut(student).person;
        person.token = Some((&token).into());
        person.other_tokens.clear();
        person.secret = keeps_tokens.then_some(token);
    }

    /// A section keeps the spelling that it first had, by which its leagues know it.
    pub(super) fn set_section(&mut self, student: usize, section: Option<String>) {
        let section = section.map(|section| {
            let known = self.students.iter().filter_map(|other| other.person.section.as_ref());
            let known = BTreeSet::from_iter(known);
            known.into_iter().find(|known| is_same_title(known, &section)).cloned().unwrap_or(section)
        });
        self.student_mut(student).person.section = section;
    }

    /// The team that has this title or this display name. If there is none, it is made.
    fn team_called(&mut self, title: &str) -> Result<usize, Refusal> {
        let is_called_so = |team: &Team| is_same_title(&team.title, title) || is_same_title(&team.name, title);
        if let Some(team) = self.teams.iter().position(is_called_so) {
            return Ok(team);
        }
        let name = Name::lossy(title);
        self.check_name_is_free(&name, None)?;
        self.teams.push(Team { title: title.to_owned(), name, removed: false });
        Ok(self.teams.len() - 1)
    }

    fn name_of(&self, owner: Owner) -> &Name {
        match owner {
            Owner::Student(student) => &self.students[student].name,
            Owner::Team(team) => &self.teams[team].name,
        }
    }

    fn made_up_name(&self) -> Name {
        aliases::fresh(self.names()).next().expect("made-up names never end")
    }

    /// `own` is the name that is being replaced.
    pub(super) fn check_name_is_free(&self, name: &Name, own: Option<&Name>) -> Result<(), Refusal> {
        let key = name.key();
        if self.names().any(|other| Some(other) != own && other.key() == key) {
            let message = text!("The name {name} is taken in this course. Choose another name.", name = quoted(name));
            return Err(Refusal::new(ErrorCode::NameTaken, message).in_field("name"));
        }
        Ok(())
    }

    fn check_number_is_free(&self, identity: &Identity, except: Option<usize>) -> Result<(), Refusal> {
        let Some(number) = &identity.student_id else { return Ok(()) };
        let has_it = |&student: &usize| Some(student) != except && self.person(student).identity.is_same(identity);
        let Some(other) = (0..self.students.len()).find(has_it) else { return Ok(()) };
        let message = text!(
            "The student number {number} plays as {name} already. If her token is lost, issue a new one.",
            number = quoted(number),
            name = quoted(self.seat_name(other))
        );
        Err(Refusal::new(ErrorCode::Exists, message).in_field("student_id"))
    }
}

/// Typed text without the blanks around it. Empty text is none.
fn one_line(field: &str, text: Option<&str>) -> Result<Option<String>, Refusal> {
    let text = text.unwrap_or_default().trim();
    if text.chars().count() > limits::IDENTITY_CHARS || text.contains(steers_text) {
        let message =
            text!("`{field}` must be one line of at most {most} characters.", field, most = limits::IDENTITY_CHARS);
        return Err(Refusal::bad_request(message).in_field(field));
    }
    Ok((!text.is_empty()).then(|| text.to_owned()))
}

fn moved_to_section(who: &str, title: Option<&str>) -> Text {
    match title {
        Some(title) => text!("move {who} to the section {title}", who, title = quoted(title)),
        None => text!("take {who} out of her section", who),
    }
}

fn moved_to_team(who: &str, title: Option<&str>) -> Text {
    match title {
        Some(title) => text!("move {who} to the team {title}", who, title = quoted(title)),
        None => text!("take {who} out of her team", who),
    }
}

fn joined(actions: Vec<Text>) -> Result<Text, Refusal> {
    if actions.is_empty() {
        return Err(Refusal::bad_request(text!("Nothing is to be changed. Give a field, such as `name`.")));
    }
    Ok(Text::list(actions))
}
