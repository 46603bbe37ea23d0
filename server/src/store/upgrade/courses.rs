//! Leagues that share students become one course, and their seats then refer to it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use gnumber_protocol::{Name, answers::Identity};
use jiff::Timestamp;
use serde_json::{Value, json};
use sqlx::{AnyConnection, query, query_scalar};
use uuid::Uuid;

use super::rosters::{OldLeague, OldSeat};
use crate::model::{Class, Holder, Owner, Person, secret::new_uid, wire::to_json};

/// Stores the courses, and has the leagues refer to them. It returns what the contests need to do the same.
pub(super) async fn make(connection: &mut AnyConnection, rosters: &[OldLeague]) -> sqlx::Result<Classes> {
    let mut sharing = Sets::new(rosters.len());
    let mut first_roster = HashMap::new();
    for (index, roster) in rosters.iter().enumerate() {
        for person in roster.seats.iter().flat_map(|seat| &seat.people) {
            sharing.join(*first_roster.entry(person.id).or_insert(index), index);
        }
    }
    let mut groups_of = HashMap::<String, Vec<String>>::new();
    for body in
        query_scalar::<_, String>("SELECT body FROM leagues WHERE kind = 'group'").fetch_all(&mut *connection).await?
    {
        let body: Value = serde_json::from_str(&body).unwrap_or_default();
        if let Some((contest, uid)) = body["heat"]["id"].as_str().zip(body["uid"].as_str()) {
            groups_of.entry(contest.to_owned()).or_default().push(uid.to_owned());
        }
    }

    let mut classes = Classes::new();
    for members in sharing.all() {
        let rosters = Vec::from_iter(members.into_iter().map(|index| &rosters[index]));
        let course = NewCourse::of(&rosters);
        course.store(connection, &rosters).await?;
        for roster in rosters {
            let class = Class { course: course.uid.clone(), section: None, old_roster: Some(roster.uid.clone()) };
            if !roster.is_contest() {
                course.attach(connection, roster, &class).await?;
                continue;
            }
            for uid in groups_of.remove(&roster.id).unwrap_or_default() {
                if let Some(group) = OldLeague::read(connection, uid).await? {
                    course.attach(connection, &group, &class).await?;
                }
            }
            let holders = roster.seats.iter().filter_map(|seat| course.holder_of(seat)).collect();
            classes.insert(roster.uid.clone(), (class, holders));
        }
    }
    Ok(classes)
}

/// By a contest's uid: its class, and the holder of each of its seats.
pub(super) type Classes = HashMap<String, (Class, Vec<Holder>)>;

struct NewCourse {
    uid: String,
    /// Each with her team.
    students: Vec<(Person, Option<usize>)>,
    /// By the id that a student had in any league.
    numbers: HashMap<Uuid, usize>,
}

impl NewCourse {
    fn of(rosters: &[&OldLeague]) -> Self {
        // Everyone as she was last seen, with the leagues that she was in.
        let mut people: Vec<(Person, BTreeSet<&str>)> = Vec::new();
        let mut places = HashMap::new();
        let mut team_mates = Vec::new();
        for roster in rosters {
            for seat in &roster.seats {
                for person in &seat.people {
                    let place = *places.entry(person.id).or_insert(people.len());
                    if place == people.len() {
                        people.push((person.clone(), BTreeSet::new()));
                    }
                    merge(&mut people[place].0, person);
                    people[place].1.insert(&roster.uid);
                    team_mates.push((places[&seat.people[0].id], place));
                }
            }
        }
        let mut teams = Sets::new(people.len());
        for (one, other) in team_mates {
            teams.join(one, other);
        }
        let mut team_of = vec![None; people.len()];
        for (team, members) in teams.all().into_iter().filter(|members| members.len() > 1).enumerate() {
            for member in members {
                team_of[member] = Some(team);
            }
        }

        // A latecomer was added to each league by itself, and so was a new person in each.
        let mut course = Self { uid: new_uid(), students: Vec::new(), numbers: HashMap::new() };
        let mut namesakes = HashMap::<_, Vec<(usize, BTreeSet<&str>)>>::new();
        for ((person, leagues), team) in people.into_iter().zip(team_of) {
            let is_known = person.identity != Identity::default();
            let earlier = namesakes.entry((person.identity.id_key(), person.identity.name_key(), team)).or_default();
            match earlier.iter_mut().find(|(_, theirs)| is_known && theirs.is_disjoint(&leagues)) {
                Some((number, theirs)) => {
                    theirs.extend(leagues);
                    course.numbers.insert(person.id, *number);
                    merge(&mut course.students[*number].0, &person);
                }
                None => {
                    earlier.push((course.students.len(), leagues));
                    course.numbers.insert(person.id, course.students.len());
                    course.students.push((person, team));
                }
            }
        }
        course
    }

    fn owner_of(&self, student: usize) -> Owner {
        self.students[student].1.map_or(Owner::Student(student), Owner::Team)
    }

    /// None for a built-in bot and for a guest.
    fn holder_of(&self, seat: &OldSeat) -> Option<Holder> {
        let students = Vec::from_iter(seat.people.iter().filter_map(|person| self.numbers.get(&person.id).copied()));
        Some(Holder { owner: self.owner_of(*students.first()?), students })
    }

    /// Each student and team has the name of its newest seat. Where a roster differs, she gets an exception for it.
    async fn store(&self, connection: &mut AnyConnection, rosters: &[&OldLeague]) -> sqlx::Result<()> {
        let mut names = Names::default();
        // By student: the name of her seat on each roster, unless she had none or was removed.
        let mut seat_names = vec![BTreeMap::<&str, &Name>::new(); self.students.len()];
        for roster in rosters.iter().rev() {
            for seat in &roster.seats {
                let Some(holder) = self.holder_of(seat) else { continue };
                names.give(holder.owner, &seat.name);
                for student in holder.students.into_iter().filter(|_| !seat.is_removed) {
                    seat_names[student].insert(&roster.uid, &seat.name);
                }
            }
        }

        for (number, (person, team)) in self.students.iter().enumerate() {
            let seat_name = names.given[&self.owner_of(number)].clone();
            let is_removed = seat_names[number].is_empty();
            let mut exceptions = BTreeMap::new();
            for roster in rosters.iter().filter(|_| !is_removed) {
                match seat_names[number].get(&*roster.uid) {
                    Some(&name) if *name == seat_name => None,
                    Some(name) => exceptions.insert(&roster.uid, json!({"named": name})),
                    None => exceptions.insert(&roster.uid, json!("absent")),
                };
            }
            let name = names.give(Owner::Student(number), &seat_name);
            let body =
                json!({"person": person, "name": name, "team": team, "removed": is_removed, "exceptions": exceptions});
            let about_her = |sql: &'static str| query(sql).bind(&self.uid).bind(number as i64);
            about_her("INSERT INTO students VALUES ($1, $2, $3)")
                .bind(body.to_string())
                .execute(&mut *connection)
                .await?;
            for token in person.tokens() {
                about_her("INSERT INTO tokens VALUES ($1, $2, $3)")
                    .bind(token.to_hex())
                    .execute(&mut *connection)
                    .await?;
            }
        }

        let teams = (0..).map_while(|team| names.given.get(&Owner::Team(team)));
        let teams = Vec::from_iter(teams.map(|name| json!({"title": name, "name": name, "removed": false})));
        let oldest = rosters[0];
        let body = json!({
            "uid": self.uid,
            "id": oldest.id,
            "created": Timestamp::from_nanosecond(oldest.created_ns.into()).unwrap_or_default(),
            "revision": 0,
            "is_implicit": true,
            "keeps_tokens": rosters.iter().any(|roster| roster.keeps_tokens()),
            "last_import": {"teams": !teams.is_empty()},
            "teams": teams,
        });
        let insert = query("INSERT INTO courses VALUES ($1, $2, $3, $4)").bind(&self.uid).bind(&oldest.id);
        insert.bind(oldest.created_ns).bind(body.to_string()).execute(connection).await.map(drop)
    }

    /// Has a league refer to this course, and takes its copies of the students out.
    async fn attach(&self, connection: &mut AnyConnection, league: &OldLeague, class: &Class) -> sqlx::Result<()> {
        let mut body = league.body.clone();
        body["class"] = json!(class);
        let update = query("UPDATE leagues SET body = $2, course = $3 WHERE league = $1").bind(&league.uid);
        update.bind(body.to_string()).bind(&self.uid).execute(&mut *connection).await?;
        for (number, seat) in league.seats.iter().enumerate() {
            let Some(holder) = self.holder_of(seat) else { continue };
            let mut body = seat.body.clone();
            body["holder"] = json!(holder);
            body["people"] = json!([]);
            body["secret"] = Value::Null;
            body["seat"]["name"] = json!("student");
            body["seat"]["removed"] = json!(false);
            let in_seat = |sql: &'static str| query(sql).bind(&league.uid).bind(number as i64);
            let update = in_seat("UPDATE seats SET body = $3 WHERE league = $1 AND seat = $2").bind(to_json(&body));
            update.execute(&mut *connection).await?;
            in_seat("DELETE FROM people WHERE league = $1 AND seat = $2").execute(&mut *connection).await?;
        }
        Ok(())
    }
}

/// Adds what a later league knows of a student. Every token that she has anywhere goes on working.
fn merge(student: &mut Person, later: &Person) {
    for token in later.tokens() {
        if !student.has_token(token) {
            student.other_tokens.extend(student.token.replace(token));
        }
    }
    student.secret = later.secret.clone().or(student.secret.take());
    if later.identity != Identity::default() {
        student.identity = later.identity.clone();
    }
}

/// The display names of a course, of which no two may be alike.
#[derive(Default)]
struct Names {
    given: HashMap<Owner, Name>,
    taken: HashSet<String>,
}

impl Names {
    /// The owner's name. If she has none yet she gets `wanted`, with a number if that is taken.
    fn give(&mut self, owner: Owner, wanted: &Name) -> Name {
        let name = self.given.entry(owner).or_insert_with(|| {
            let mut name = wanted.clone();
            let mut number = 1;
            while !self.taken.insert(name.key()) {
                number += 1;
                name = Name::lossy(&format!("{:.24}-{number}", &**wanted));
            }
            name
        });
        name.clone()
    }
}

/// Numbers that are joined into sets.
struct Sets {
    /// By number: a lower one of its set, or else itself.
    lower: Vec<usize>,
}

impl Sets {
    fn new(count: usize) -> Self {
        Self { lower: (0..count).collect() }
    }

    fn lowest(&self, mut number: usize) -> usize {
        while self.lower[number] != number {
            number = self.lower[number];
        }
        number
    }

    fn join(&mut self, one: usize, other: usize) {
        let one = self.lowest(one);
        let other = self.lowest(other);
        self.lower[one.max(other)] = one.min(other);
    }

    /// Each set in order, and the sets in the order of their lowest numbers.
    fn all(&self) -> Vec<Vec<usize>> {
        let mut sets = BTreeMap::<usize, Vec<usize>>::new();
        for number in 0..self.lower.len() {
            sets.entry(self.lowest(number)).or_default().push(number);
        }
        sets.into_values().collect()
    }
}
