//! Bringing a course up to date with a class list. A preview does the same to a copy, and throws that away.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use gnumber_protocol::{
    Name, Refusal, Text, Token,
    answers::{Identity, Import, ListedStudent, SeatedStudent, TableRead},
    quoted, text,
};
use gnumber_sheets::class_list::{Directory, Found, Student as Listed, in_row, may_be_namesakes};

use super::{
    aliases,
    students::{Course, Team, title_key},
};
use crate::model::{Class, Owner, Person, secret::new_token};

/// Two spellings of one name are at least this alike, on a scale from 0 to 1.
const LEAST_LIKENESS: f64 = 0.5;

/// What an import has done.
pub(crate) struct Imported {
    /// All but the handouts, which need the server's address.
    pub(crate) answer: Import,
    /// The tokens of those who are new or have come back, in the list's order.
    pub(crate) tokens: Vec<(usize, Token)>,
}

impl Course {
    /// Adds the new students of a list, and corrects the others. Newcomers without a section get that of `class`.
    pub(crate) fn import(
        &mut self,
        list: &[Listed],
        table: &TableRead,
        class: &Class,
        remove_missing: bool,
    ) -> Result<Imported, Refusal> {
        let mut import = Importer::new(self, list)?;
        let missing = import.missing(class);
        let is_new =
            Vec::from_iter(import.known.iter().map(|known| known.is_none_or(|it| import.course.is_removed(it))));
        let teams = if table.teams { import.teams()? } else { Vec::new() };
        let grown_teams = import.grown_teams(&teams);
        let students = import.add_newcomers(class)?;
        for (row, &student) in students.iter().enumerate() {
            import.correct(class, row, student, table, teams.get(row).copied().flatten());
        }
        for team in grown_teams {
            import.check_is_one_team(team)?;
        }

        let mut imported = Imported { answer: Import::default(), tokens: Vec::new() };
        for (row, &student) in students.iter().enumerate() {
            let course = &mut *import.course;
            if is_new[row] || course.person(student).token.is_none() {
                let token = new_token();
                course.set_token(student, token.clone());
                imported.tokens.push((student, token));
            }
            let is_made_up = is_new[row] && list[row].name.is_none() && course.students[student].team.is_none();
            imported.answer.students.push(ListedStudent {
                row: list[row].line,
                student: Some(student),
                name: (!is_made_up).then(|| course.seat_name(student).clone()),
                identity: list[row].identity.clone(),
                section: course.person(student).section.clone(),
                new: is_new[row],
            });
        }
        for student in missing {
            let name = import.course.seat_name(student).clone();
            let identity = import.course.person(student).identity.clone();
            imported.answer.missing.push(SeatedStudent { student, name, identity });
            if remove_missing {
                import.course.remove(Owner::Student(student));
            }
        }
        imported.answer.new_seats = import.new_seats(&students, &is_new);
        imported.answer.notes = import.notes;
        Ok(imported)
    }
}

struct Importer<'a> {
    course: &'a mut Course,
    list: &'a [Listed],
    /// By row: the student whom it is about, if the course had her before.
    known: Vec<Option<usize>>,
    /// The keys of all display names, each with the row that gives it, unless the course had it before.
    taken: HashMap<String, Option<usize>>,
    notes: Vec<Text>,
}

impl<'a> Importer<'a> {
    fn new(course: &'a mut Course, list: &'a [Listed]) -> Result<Self, Refusal> {
        let taken = course.names().map(|name| (name.key(), None)).collect();
        let mut import = Self { course, list, known: vec![None; list.len()], taken, notes: Vec::new() };
        let everyone = 0..import.course.students.len();
        let (removed, active): (Vec<usize>, Vec<usize>) = everyone.partition(|&it| import.course.is_removed(it));
        import.find_among(&active)?;
        import.find_among(&removed)?;
        import.find_by_display_name();
        Ok(import)
    }

    fn find_among(&mut self, students: &[usize]) -> Result<(), Refusal> {
        let directory = Directory::new(students.iter().map(|&student| &self.course.person(student).identity));
        let rows = Vec::from_iter((0..self.list.len()).filter(|&row| self.known[row].is_none()));
        let found = directory.find_each(rows.iter().map(|&row| &self.list[row].identity));
        for (row, found) in rows.into_iter().zip(found) {
            match found {
                Found::One(index, _) => self.known[row] = Some(students[index]),
                Found::Nobody => {}
                Found::Several => {
                    let problem =
                        text!("she cannot be told from a namesake in the course. Give both a student number.");
                    return Err(in_row(self.list[row].line, problem));
                }
            }
        }
        Ok(())
    }

    /// In a list without numbers, the display name is all that tells who a misspelt real name is, or who has none.
    fn find_by_display_name(&mut self) {
        let found: HashSet<usize> = self.known.iter().flatten().copied().collect();
        let unfound = (0..self.course.students.len()).filter(|student| !found.contains(student));
        let mut by_name: HashMap<_, _> = unfound.map(|it| (self.course.students[it].name.key(), it)).collect();
        for (listed, known) in self.list.iter().zip(&mut self.known).filter(|(_, known)| known.is_none()) {
            let Some(student) = listed.name.as_ref().and_then(|name| by_name.remove(&name.key())) else { continue };
            let stored = &self.course.person(student).identity;
            let have_numbers = stored.student_id.is_some() && listed.identity.student_id.is_some();
            if !have_numbers && is_same_name(stored, &listed.identity) {
                *known = Some(student);
            }
        }
    }

    /// Those of `class` who are not on the list. A list of real names says nothing of a player who has none.
    fn missing(&self, class: &Class) -> Vec<usize> {
        let listed: HashSet<usize> = self.known.iter().flatten().copied().collect();
        let has_identities = self.list.iter().any(|listed| is_known(&listed.identity));
        let mut missing = Vec::from_iter(self.course.students_of(class));
        missing.retain(|student| !listed.contains(student) && !self.course.is_removed(*student));
        missing.retain(|&student| is_known(&self.course.person(student).identity) == has_identities);
        missing
    }

    /// By row: her team, which is made if it is new.
    fn teams(&mut self) -> Result<Vec<Option<usize>>, Refusal> {
        let mut titled = HashMap::new();
        for (number, team) in self.course.teams.iter().enumerate() {
            titled.entry(title_key(&team.name)).or_insert(number);
            titled.insert(title_key(&team.title), number);
        }
        let groups = rows_by_team(self.list);
        let mut claimed: HashSet<usize> = groups.iter().filter_map(|(key, _)| titled.get(key)).copied().collect();
        let mut teams = vec![None; self.list.len()];
        for (key, rows) in groups {
            let team = match titled.get(&key).copied().or_else(|| self.retitled_team(&rows, &claimed)) {
                Some(team) => team,
                None => self.new_team(&rows)?,
            };
            claimed.insert(team);
            self.course.teams[team].title = self.list[rows[0]].team.clone().unwrap_or_default();
            for row in rows {
                teams[row] = Some(team);
            }
        }
        Ok(teams)
    }

    /// The teams that get a new member. `teams` is by row.
    fn grown_teams(&self, teams: &[Option<usize>]) -> BTreeSet<usize> {
        let mut grown = BTreeSet::new();
        for (&team, known) in teams.iter().zip(&self.known) {
            if team != known.and_then(|student| self.course.students[student].team) {
                grown.extend(team);
            }
        }
        grown
    }

    /// Two sections may each have a "Group 1", and those must not share their code and their mark.
    fn check_is_one_team(&mut self, team: usize) -> Result<(), Refusal> {
        let mut sizes = BTreeMap::<&str, usize>::new();
        for member in self.course.members(team) {
            if let Some(section) = &self.course.person(member).section {
                *sizes.entry(section).or_default() += 1;
            }
        }
        let title = quoted(&self.course.teams[team].title);
        let sections = Text::list(sizes.keys().map(|section| quoted(section)));
        let finding = text!("The team {title} has students of several sections: {sections}.", title, sections);
        if sizes.values().filter(|&&size| size > 1).count() > 1 {
            return Err(Refusal::bad_request(text!(
                "{finding} If each has a team of its own, give those different names. If it is one team, import the \
                 list without its sections first, and then with them.",
                finding
            )));
        }
        if sizes.len() > 1 {
            self.notes.push(finding);
        }
        Ok(())
    }

    /// A team of one of these rows that the list would otherwise leave empty. It has only changed its title, and so
    /// keeps its seats.
    fn retitled_team(&self, rows: &[usize], claimed: &HashSet<usize>) -> Option<usize> {
        let stays = |member: &usize| !self.course.students[*member].removed && !self.known.contains(&Some(*member));
        let mut old_teams = rows.iter().filter_map(|&row| self.course.students[self.known[row]?].team);
        old_teams.find(|team| !claimed.contains(team) && !self.course.members(*team).iter().any(stays))
    }

    /// Its display name is the one that all its rows have, or else its title.
    fn new_team(&mut self, rows: &[usize]) -> Result<usize, Refusal> {
        let first = &self.list[rows[0]];
        let title = first.team.clone().unwrap_or_default();
        let shared =
            first.name.clone().filter(|name| rows.iter().all(|&row| self.list[row].name.as_ref() == Some(name)));
        let name = shared.unwrap_or_else(|| Name::lossy(&title));
        // A member who has played alone under that name hands it over to her team.
        let mut members = rows.iter().filter_map(|&row| self.known[row]);
        if let Some(member) = members.find(|&member| self.course.students[member].name.key() == name.key()) {
            self.course.student_mut(member).name = self.made_up_names(1).remove(0);
            self.taken.remove(&name.key());
        }
        self.take(&name, first.line)?;
        self.course.teams.push(Team { title, name, removed: false });
        Ok(self.course.teams.len() - 1)
    }

    /// By row: its student.
    fn add_newcomers(&mut self, class: &Class) -> Result<Vec<usize>, Refusal> {
        let new_rows = Vec::from_iter((0..self.list.len()).filter(|&row| self.known[row].is_none()));
        let mut names = HashMap::new();
        for &row in &new_rows {
            let Listed { line, name, team, .. } = &self.list[row];
            if let Some(name) = name.as_ref().filter(|_| team.is_none()) {
                self.take(name, *line)?;
                names.insert(row, name.clone());
            }
        }
        let mut made_up = self.made_up_names(new_rows.len() - names.len());
        let mut students = self.known.clone();
        // Seats are public, and in the list's order they would tell who is who.
        for row in aliases::shuffled(new_rows) {
            let name = names.remove(&row).unwrap_or_else(|| made_up.swap_remove(0));
            let mut person = Person::new(self.list[row].identity.clone(), (&new_token()).into());
            person.section = class.section.clone();
            students[row] = Some(self.course.push(person, name)?);
        }
        Ok(students.into_iter().flatten().collect())
    }

    fn correct(&mut self, class: &Class, row: usize, student: usize, table: &TableRead, team: Option<usize>) {
        let listed = &self.list[row];
        let line = listed.line;
        let was_removed = self.course.is_removed(student);
        let before = self.course.students[student].clone();
        if table.teams {
            self.course.set_team(student, team);
        }
        if listed.section.is_some() {
            self.course.set_section(student, listed.section.clone());
        }
        if self.known[row].is_none() {
            return;
        }
        self.course.restore(class, student);
        self.correct_identity(listed, student);
        let after = &self.course.students[student];
        if was_removed {
            self.notes.push(text!("Row {line} had been removed. She is back, with a new token.", line));
        }
        if after.team != before.team {
            let name = quoted(self.course.seat_name(student));
            self.notes.push(match after.team {
                Some(_) => text!("Row {line} moves to the team {name}.", line, name),
                None => text!("Row {line} moves out of her team, and plays as {name}.", line, name),
            });
        }
        if let (Some(old), Some(new)) = (&before.person.section, &after.person.section)
            && old != new
        {
            self.notes.push(text!(
                "Row {line} moves from the section {old} to {new}.",
                line,
                old = quoted(old),
                new = quoted(new)
            ));
        }
    }

    fn correct_identity(&mut self, listed: &Listed, student: usize) {
        let line = listed.line;
        let stored = self.course.person(student).identity.clone();
        let old_name = stored.real_name.clone().unwrap_or_default();
        // A list that only counts its rows gives one number to two people, and neither may take the other's name.
        if !is_same_name(&stored, &listed.identity) {
            let name = quoted(&old_name);
            self.notes.push(text!(
                "Row {line} has the number or login of {name}, and was taken to be her.",
                line,
                name
            ));
            return;
        }
        let new = listed.identity.clone();
        if let Some(new_name) = new.real_name.as_ref().filter(|&name| !old_name.is_empty() && *name != old_name) {
            self.notes.push(text!(
                "Row {line} corrects {old_name} to {new_name}.",
                line,
                old_name = quoted(&old_name),
                new_name = quoted(new_name)
            ));
            // Where the boards show her real name, they must show the right one, unless someone else has that.
            if self.course.students[student].name == Name::lossy(&old_name) {
                self.course.rename(Owner::Student(student), Name::lossy(new_name)).ok();
            }
        }
        self.course.student_mut(student).person.identity = Identity {
            real_name: new.real_name.or(stored.real_name),
            // A list without numbers has a login stand in for one, which must not replace her real number.
            student_id: stored.student_id.or(new.student_id),
            login: new.login.or(stored.login),
            email: new.email.or(stored.email),
            platform_id: new.platform_id.or(stored.platform_id),
        };
    }

    /// How many seats have only new students.
    fn new_seats(&self, students: &[usize], is_new: &[bool]) -> usize {
        let newcomers: HashSet<usize> =
            students.iter().zip(is_new).filter(|(_, is_new)| **is_new).map(|(it, _)| *it).collect();
        let owner = |student: usize| self.course.students[student].team.map_or(Owner::Student(student), Owner::Team);
        let mut owners: HashSet<Owner> = newcomers.iter().map(|&student| owner(student)).collect();
        for student in self.course.active().filter(|student| !newcomers.contains(student)) {
            owners.remove(&owner(student));
        }
        owners.len()
    }

    fn take(&mut self, name: &Name, line: usize) -> Result<(), Refusal> {
        let Some(earlier) = self.taken.insert(name.key(), Some(line)) else { return Ok(()) };
        let name = quoted(name);
        let problem = match earlier {
            Some(row) => text!("the display name {name} is in row {row} too.", name, row),
            None => text!("the display name {name} is taken already.", name),
        };
        let fix = text!("Give each seat its own, or pick the column as the teams.");
        Err(in_row(line, Text::sentences([problem, fix])).in_field("team"))
    }

    fn made_up_names(&mut self, count: usize) -> Vec<Name> {
        let names = Vec::from_iter(aliases::fresh([]).filter(|name| !self.taken.contains_key(&name.key())).take(count));
        self.taken.extend(names.iter().map(|name| (name.key(), None)));
        names
    }
}

fn is_known(identity: &Identity) -> bool {
    *identity != Identity::default()
}

/// Whether two real names could be one person's, misspelt or not known.
fn is_same_name(one: &Identity, other: &Identity) -> bool {
    let keys = one.name_key().zip(other.name_key());
    may_be_namesakes(one, other)
        || keys.is_some_and(|(one, other)| strsim::normalized_damerau_levenshtein(&one, &other) >= LEAST_LIKENESS)
}

/// The rows of each team, with the key of its title, in the list's order.
fn rows_by_team(list: &[Listed]) -> Vec<(Vec<String>, Vec<usize>)> {
    let mut groups: Vec<(Vec<String>, Vec<usize>)> = Vec::new();
    let mut places = HashMap::new();
    for (row, listed) in list.iter().enumerate() {
        let Some(key) = listed.team.as_deref().map(title_key) else { continue };
        let place = *places.entry(key.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[place].1.push(row);
    }
    groups
}

#[cfg(test)]
mod tests {
    use gnumber_sheets::class_list::{self, Choices, Picks};

    use super::*;

    fn import_with(course: &mut Course, text: &str, choices: Choices) -> Result<Import, String> {
        let list = class_list::read(text.as_bytes(), &Picks::default(), choices, &course.last_import).unwrap();
        let imported = course.import(&list.students.unwrap(), &list.table, &course.everyone(), false);
        course.last_import = list.remembered;
        imported.map(|imported| imported.answer).map_err(|refusal| refusal.to_string())
    }

    fn import(course: &mut Course, text: &str) -> Result<Import, String> {
        import_with(course, text, Choices::default())
    }

    fn course_of(text: &str, teams: bool) -> Course {
        let mut course = Course::new("se".parse().unwrap());
        import_with(&mut course, text, Choices { teams: Some(teams), ..Choices::default() }).unwrap();
        course
    }

    fn seat_names(answer: &Import) -> Vec<String> {
        answer.students.iter().map(|student| student.name.as_deref().unwrap_or("?").to_owned()).collect()
    }

    #[test]
    fn a_second_import_finds_who_is_new_and_who_has_left() {
        let mut course = course_of("name,id,email,alias\nAda Li,007,,owl\nBob Wu,,bwu@x.edu,bat\nCy,009,,elk", false);
        let answer = import(&mut course, "name,id,email\n\"Li, Ada\",007,\nBob Wu,008,BWU@x.edu\nCy,011,").unwrap();
        assert_eq!(seat_names(&answer), ["owl", "bat", "?"]);
        assert_eq!(Vec::from_iter(answer.missing.iter().map(|student| &*student.name)), ["elk"]);
        assert_eq!(answer.new_seats, 1);
        assert!(import(&mut course, "name,alias\nZed,OWL").unwrap_err().contains("\"OWL\" is taken already"));
    }

    #[test]
    fn a_misspelt_name_is_corrected_but_a_strangers_does_not_replace_it() {
        let mut course = course_of("name,id\nAdda Lovlace,007", false);
        assert!(
            import(&mut course, "name,id\nAda Lovelace,007").unwrap().notes[0].contains("corrects \"Adda Lovlace\"")
        );
        assert!(import(&mut course, "name,id\nZed Quist,007").unwrap().notes[0].contains("was taken to be her"));
        assert_eq!(course.person(0).identity.real_name.as_deref(), Some("Ada Lovelace"));
    }

    #[test]
    fn namesakes_and_bare_display_names_are_told_apart_or_refused() {
        let mut course = course_of("王伟,007\n王伟,008", false);
        assert!(import(&mut course, "王伟").unwrap_err().contains("namesake"));
        let mut course = course_of("alias\nowl\nbat", false);
        let answer = import(&mut course, "alias\nowl\ncod").unwrap();
        assert_eq!(Vec::from_iter(answer.students.iter().map(|student| student.new)), [false, true]);
        assert_eq!(&*answer.missing[0].name, "bat");
        let message = import(&mut course, "nickname\nelk\nELK").unwrap_err();
        assert!(message.starts_with("Row 3: the display name \"ELK\" is in row 2 too"), "{message}");
    }

    #[test]
    fn teams_are_remembered_and_a_student_moves_to_the_listed_one() {
        let mut course = course_of("name,id,team\nAda,007,Reds\nBob,008,Reds\nCy,009,Bats", true);
        let answer =
            import(&mut course, "name,id,team\nEve,011,Owls\nAda,007,Owls\nBob,008,bats\nGil,013,Elks").unwrap();
        assert_eq!(seat_names(&answer), ["Reds", "Reds", "Bats", "Elks"], "a team that only changed its title stays");
        assert_eq!(answer.notes, ["Row 4 moves to the team \"Bats\"."]);
        assert_eq!(answer.new_seats, 1);
    }

    #[test]
    fn a_team_has_the_display_name_that_its_members_share() {
        let mut course = Course::new("se".parse().unwrap());
        let list = "Name,Team,Bot\nAda,1,owl\nCy,1,owl\nBob,,\nDi,Team 2,\nEd,team  2,";
        let answer = import_with(&mut course, list, Choices { teams: Some(true), ..Choices::default() }).unwrap();
        assert_eq!(seat_names(&answer), ["owl", "owl", "?", "Team 2", "Team 2"]);
        assert_eq!(answer.new_seats, 3);
    }
}
