//! Who of a class list gets which seat, given who is seated already.

use std::collections::{HashMap, HashSet};

use gnumber_protocol::{Name, Refusal, quoted};

use gnumber_sheets::class_list::{Directory, Found, Student, in_row, may_be_namesakes};

use crate::model::Identity;

/// A seat that exists.
pub(crate) struct Seated {
    pub(crate) name: Name,
    /// Nobody for a built-in bot.
    pub(crate) people: Vec<Identity>,
    pub(crate) is_removed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// She has this seat, and keeps it with her token.
    Keeps(usize),
    /// She is new, and her team has this seat.
    Joins(usize),
    /// She is new, and gets this one of the plan's new seats.
    New(usize),
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// For each student.
    pub(crate) places: Vec<Place>,
    /// The display names of the new seats, where the list gives them.
    pub(crate) new_seats: Vec<Option<Name>>,
    /// Those who are seated and not listed, by seat and by place among its people.
    pub(crate) missing: Vec<(usize, usize)>,
    pub(crate) notes: Vec<String>,
}

/// `seated` is by seat.
pub(crate) fn plan(students: &[Student], seated: &[Seated]) -> Result<Plan, Refusal> {
    let mut plan = Plan::default();
    let kept = plan.find_seated(students, seated)?;
    let seat_named: HashMap<String, usize> = seated.iter().zip(0..).map(|(it, seat)| (it.name.key(), seat)).collect();
    let (mut places, mut new_names, mut claimed) = (vec![None; students.len()], HashMap::new(), HashSet::new());
    for members in teams_of(students) {
        let first = &students[members[0]];
        let name = name_of(&members.iter().map(|&member| &students[member]).collect::<Vec<_>>());
        let namesake = name.as_ref().and_then(|name| seat_named.get(&name.key())).copied();
        let is_a_team = |&seat: &usize| !seated[seat].is_removed && seated[seat].people.iter().any(is_known);
        let mut own_seats = namesake.filter(is_a_team).into_iter().chain(members.iter().filter_map(|&it| kept[it]));
        let seat = first.team.as_ref().and_then(|_| own_seats.find(|&seat| claimed.insert(seat)));

        if seat.is_none() && members.iter().any(|&member| kept[member].is_none()) {
            // Someone who was removed gets her seat back, and may have its name again.
            let was_there = |person: &Identity| members.iter().any(|&it| students[it].identity.is_same(person));
            let is_taken =
                namesake.is_some_and(|seat| !(seated[seat].is_removed && seated[seat].people.iter().any(was_there)));
            let earlier_row = name.as_ref().and_then(|name| new_names.insert(name.key(), first.line));
            if let Some(name) = name.as_ref().filter(|_| is_taken || earlier_row.is_some()) {
                let place = earlier_row.map_or("taken already".to_owned(), |row| format!("in row {row} too"));
                let fix = "Give each seat its own, or pick the column as the teams (--team-column).";
                return Err(in_row(first.line, format!("the display name {} is {place}. {fix}", quoted(name))));
            }
            plan.new_seats.push(name);
        }
        for member in members {
            let student = &students[member];
            if let (Some(own), Some(team)) = (kept[member].filter(|&own| seat != Some(own)), &student.team) {
                let (line, team, own) = (student.line, quoted(team), quoted(&seated[own].name));
                plan.notes.push(format!("Row {line} is in {team}, and stays with {own}. An import moves nobody."));
            }
            let new = || seat.map_or_else(|| Place::New(plan.new_seats.len() - 1), Place::Joins);
            places[member] = Some(kept[member].map_or_else(new, Place::Keeps));
        }
    }
    plan.places = places.into_iter().flatten().collect();
    Ok(plan)
}

impl Plan {
    /// Each student's seat, if she has one. Also notes who is missing.
    fn find_seated(&mut self, students: &[Student], seated: &[Seated]) -> Result<Vec<Option<usize>>, Refusal> {
        let held = seated.iter().zip(0..).filter(|(it, _)| !it.is_removed);
        let people: Vec<(usize, usize)> =
            held.flat_map(|(it, seat)| (0..it.people.len()).map(move |at| (seat, at))).collect();
        let identity = |&(seat, member): &(usize, usize)| &seated[seat].people[member];
        // Where a list has nothing but display names, those are all that tells people apart.
        let has_only_names = !students.iter().any(|student| is_known(&student.identity));
        let unknown = people.iter().zip(0..).filter(|(person, _)| !is_known(identity(person)));
        let by_name: HashMap<String, usize> = unknown.map(|(&(seat, _), at)| (seated[seat].name.key(), at)).collect();

        let found = Directory::new(people.iter().map(identity)).find_each(students.iter().map(|it| &it.identity));
        let mut is_listed = vec![false; people.len()];
        let mut seats = Vec::new();
        for (student, found) in students.iter().zip(found) {
            let person = match found {
                Found::One(person, _) => Some(person),
                Found::Nobody => {
                    let name = student.name.as_ref().filter(|_| !is_known(&student.identity));
                    name.and_then(|name| by_name.get(&name.key())).copied().filter(|&person| !is_listed[person])
                }
                Found::Several => {
                    let problem = "she cannot be told from a namesake who has a seat. Give both a student number.";
                    return Err(in_row(student.line, problem));
                }
            };
            if let Some(person) = person {
                is_listed[person] = true;
                let earlier = identity(&people[person]);
                if !may_be_namesakes(earlier, &student.identity) {
                    let (line, name) = (student.line, quoted(earlier.real_name.as_deref().unwrap_or_default()));
                    self.notes.push(format!("Row {line} has the number or login of {name}, and was taken to be her."));
                }
            }
            seats.push(person.map(|person| people[person].0));
        }
        let unlisted = people.iter().zip(is_listed).filter(|&(_, is_listed)| !is_listed).map(|(person, _)| *person);
        self.missing = unlisted.filter(|person| is_known(identity(person)) != has_only_names).collect();
        Ok(seats)
    }
}

fn is_known(identity: &Identity) -> bool {
    *identity != Identity::default()
}

/// The students who share a seat, by their places in the list. A student without a team is alone.
fn teams_of(students: &[Student]) -> Vec<Vec<usize>> {
    let (mut teams, mut by_name) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (index, student) in students.iter().enumerate() {
        let key = student.team.as_deref().map(|team| team.split(' ').map(|word| Name::lossy(word).key()).collect());
        let team = key.map_or(teams.len(), |key: Vec<String>| *by_name.entry(key).or_insert(teams.len()));
        teams.resize_with(teams.len().max(team + 1), Vec::new);
        teams[team].push(index);
    }
    teams
}

/// The display name that all of a team's members have, or else the team's own.
fn name_of(members: &[&Student]) -> Option<Name> {
    let shared = members[0].name.clone().filter(|name| members.iter().all(|member| member.name.as_ref() == Some(name)));
    shared.or_else(|| members[0].team.as_deref().map(Name::lossy))
}
