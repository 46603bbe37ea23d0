//! Leagues that share students become one course, and their seats then refer to it.

use std::collections::{BTreeMap, HashMap, HashSet};

use gnumber_protocol::Name;
use jiff::Timestamp;
use serde_json::{Value, json};
use sqlx::{AnyConnection, query, query_scalar};

use super::{
    rosters::OldLeague,
    sets::Sets,
    students::{NewStudent, Students},
};
use crate::model::{Class, Holder, Owner, secret::new_uid, wire::to_json};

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
        let course = NewCourse { uid: new_uid(), students: Students::of(&rosters) };
        course.store(connection, &rosters).await?;
        for roster in rosters {
            let class = Class { course: course.uid.clone(), section: None, old_roster: Some(roster.uid.clone()) };
            if !roster.is_contest() {
                course.attach(connection, roster, &class, &roster.uid).await?;
                continue;
            }
            for uid in groups_of.remove(&roster.id).unwrap_or_default() {
                if let Some(group) = OldLeague::read(connection, uid).await? {
                    course.attach(connection, &group, &class, &roster.uid).await?;
                }
            }
            let holders = roster.seats.iter().map(|seat| course.students.holder_of(seat, &roster.uid)).collect();
            classes.insert(roster.uid.clone(), (class, holders));
        }
    }
    Ok(classes)
}

/// By a contest's uid: its class, and the holder of each of its seats, unless a seat has lost its people.
pub(super) type Classes = HashMap<String, (Class, Option<Vec<Holder>>)>;

struct NewCourse {
    uid: String,
    students: Students,
}

impl NewCourse {
    /// Each student and team has the name of its newest seat. Where a roster differs, she gets an exception for it.
    async fn store(&self, connection: &mut AnyConnection, rosters: &[&OldLeague]) -> sqlx::Result<()> {
        let mut names = Names::default();
        // By student: the rosters on which she plays, each with her seat's name if that is an exception.
        let mut playing = vec![BTreeMap::<&str, Option<&Name>>::new(); self.students.all.len()];
        for roster in rosters.iter().rev() {
            for seat in &roster.seats {
                let Some(holder) = self.students.holder_of(seat, &roster.uid) else { continue };
                let is_exception = names.give(holder.owner, &seat.name) != seat.name;
                for student in holder.students.into_iter().filter(|_| !seat.is_removed) {
                    playing[student].insert(&roster.uid, is_exception.then_some(&seat.name));
                }
            }
        }

        for (number, NewStudent { person, team }) in self.students.all.iter().enumerate() {
            let seat_name = names.given[&team.map_or(Owner::Student(number), Owner::Team)].clone();
            let is_removed = playing[number].is_empty();
            let mut exceptions = BTreeMap::new();
            for roster in rosters.iter().filter(|_| !is_removed) {
                match playing[number].get(&*roster.uid) {
                    Some(None) => None,
                    Some(Some(name)) => exceptions.insert(&roster.uid, json!({"named": name})),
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
    ///
    /// `roster` is the uid of its contest, or else its own.
    async fn attach(
        &self,
        connection: &mut AnyConnection,
        league: &OldLeague,
        class: &Class,
        roster: &str,
    ) -> sqlx::Result<()> {
        let mut body = league.body.clone();
        body["class"] = json!(class);
        let update = query("UPDATE leagues SET body = $2, course = $3 WHERE league = $1").bind(&league.uid);
        update.bind(body.to_string()).bind(&self.uid).execute(&mut *connection).await?;
        for (number, seat) in league.seats.iter().enumerate() {
            let Some(holder) = self.students.holder_of(seat, roster) else { continue };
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
