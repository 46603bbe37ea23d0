//! The players of a league, a contest or a course. Whichever a route names, it is the course that changes.

use std::sync::Arc;

use gnumber_engine::league::check_room;
use gnumber_protocol::{
    ErrorCode, Name, Refusal, Text, Token,
    answers::{Handout, Identity},
    limits::{PLAYERS, TOKEN_CHARS},
    quoted, text,
};

use crate::{
    contest::Contest,
    course::{Course, CourseNews, NewStudent, Occupant},
    league::{Change, LeagueHandle, Services},
    model::{
        Actor, Class, Holder, LeagueKind, Person,
        secret::{TokenHash, new_token},
    },
    net::Addresses,
    registry::Registry,
};

/// What the `{id}` of a route names. The router says so, where several kinds share their routes.
#[derive(Clone, Copy)]
pub(super) enum RosterKind {
    League,
    Contest,
    Course,
}

#[derive(Clone)]
pub(super) enum RosterOf {
    League(LeagueHandle),
    Contest(Arc<Contest>),
    Course(Arc<Course>),
}

#[derive(Clone)]
pub(crate) struct Roster {
    pub(super) of: RosterOf,
    pub(super) services: Arc<Services>,
    pub(super) leagues: Arc<Registry>,
    pub(super) addresses: Arc<Addresses>,
}

pub(super) struct RosterSeat {
    /// None for a built-in bot and for a guest.
    pub(super) holder: Option<Holder>,
    pub(super) occupant: Occupant,
}

impl Roster {
    /// None for a league that has only guests.
    pub(super) fn class(&self) -> Option<(Class, Arc<Course>)> {
        match &self.of {
            RosterOf::League(league) => league.view().record.class.clone().zip(league.view().course.clone()),
            RosterOf::Contest(contest) => {
                Some((contest.view().record.class.clone(), Arc::clone(&contest.view().course)))
            }
            RosterOf::Course(course) => Some((course.everyone(), Arc::clone(course))),
        }
    }

    /// The key of its log.
    pub(super) fn uid(&self) -> String {
        match &self.of {
            RosterOf::League(league) => league.view().info.uid.clone(),
            RosterOf::Contest(contest) => contest.view().record.uid.clone(),
            RosterOf::Course(course) => course.uid.clone(),
        }
    }

    pub(super) fn league(&self) -> Option<&LeagueHandle> {
        if let RosterOf::League(league) = &self.of { Some(league) } else { None }
    }

    /// By seat. A course has none.
    pub(super) fn seats(&self) -> Vec<RosterSeat> {
        let mut seats = Vec::new();
        match &self.of {
            RosterOf::League(league) => {
                for record in league.view().seats.all().iter().map(|seat| &seat.record) {
                    let people = record.people.clone();
                    let occupant = Occupant {
                        name: record.seat.name.clone(),
                        team_title: None,
                        people,
                        is_removed: record.seat.removed,
                    };
                    seats.push(RosterSeat { holder: record.holder.clone(), occupant });
                }
            }
            RosterOf::Contest(contest) => {
                for entrant in contest.view().entrants.iter() {
                    seats.push(RosterSeat { holder: Some(entrant.holder.clone()), occupant: entrant.occupant.clone() });
                }
            }
            RosterOf::Course(_) => {}
        }
        seats
    }

    pub(super) fn seat_of(&self, token: TokenHash) -> Option<usize> {
        match &self.of {
            RosterOf::League(league) => league.view().seats.seat_of(&token),
            RosterOf::Contest(contest) => contest.view().seat_of(token),
            RosterOf::Course(_) => None,
        }
    }

    /// Those of a league who joined by name and have not been removed.
    pub(super) fn guests(&self) -> Vec<(Name, Person)> {
        let guests = self.seats().into_iter().filter(|seat| seat.holder.is_none() && !seat.occupant.is_removed);
        guests.filter_map(|seat| Some((seat.occupant.name, seat.occupant.people.into_iter().next()?))).collect()
    }

    /// Refuses for a league whose players are not the organiser's to change.
    pub(super) fn check_is_open_to_orders(&self) -> Result<(), Refusal> {
        let Some(record) = self.league().map(|league| Arc::clone(&league.view().record)) else { return Ok(()) };
        if record.kind == LeagueKind::Practice {
            return Err(Refusal::new(
                ErrorCode::NotRunning,
                text!("A practice league is for one player. Make a league."),
            ));
        }
        record.check_is_no_group()
    }

    /// A copy of its course. A league that has none gets a new one, whose students are its guests.
    pub(super) fn draft(&self) -> Result<(Class, Course), Refusal> {
        if let Some((class, course)) = self.class() {
            return Ok((class, Course::clone(&course)));
        }
        let view = self.league().expect("only a league can lack a course").view();
        let mut course = Course::implicit(view.info.settings.id.clone());
        course.keeps_tokens = view.record.keeps_tokens();
        course.adopt(self.guests(), None)?;
        Ok((course.everyone(), course))
    }

    /// Changes its course, which is made if there is none. `edit` returns its words for the log.
    pub(super) async fn change<T: Send + 'static>(
        &self,
        actor: Actor,
        edit: impl FnOnce(&mut Course, &Class) -> Result<(Text, T), Refusal> + Send + 'static,
    ) -> Result<(Arc<Course>, T), Refusal> {
        if let Some((class, _)) = self.class() {
            return self
                .services
                .courses
                .change(&class.course.clone(), actor, move |course| edit(course, &class))
                .await;
        }
        // One at a time, or a double click would make two courses.
        let roster = self.clone();
        self.leagues.exclusively(|_| async move { roster.make_course(actor, edit).await }).await
    }

    async fn make_course<T: Send + 'static>(
        &self,
        actor: Actor,
        edit: impl FnOnce(&mut Course, &Class) -> Result<(Text, T), Refusal> + Send + 'static,
    ) -> Result<(Arc<Course>, T), Refusal> {
        let courses = &self.services.courses;
        let (class, mut course) = self.draft()?;
        let Some(league) = self.league().filter(|league| league.view().course.is_none()) else {
            return courses.change(&course.uid, actor, move |course| edit(course, &class)).await;
        };
        self.check_is_open_to_orders()?;
        let (action, outcome) = edit(&mut course, &class)?;
        let course = courses.create(course, &actor).await?;
        league.follow_course(&course.uid).await?;
        let news = CourseNews { course: Arc::clone(&course), action: Some((action, actor.clone())) };
        league.change(actor, Change::JoinCourse(class, news)).await?;
        Ok((course, outcome))
    }

    /// Its class, for a league or a contest that is to have the same players. Its guests become students for that,
    /// unless the organiser made the course: a stranger would then have a seat in its final.
    pub(super) async fn share(&self, actor: Actor) -> Result<(Class, Arc<Course>), Refusal> {
        let guests = self.guests();
        if let Some(class) = self.class().filter(|(_, course)| guests.is_empty() || !course.is_implicit) {
            return Ok(class);
        }
        let adopt = move |course: &mut Course, class: &Class| {
            course.adopt(guests, class.section.as_ref())?;
            Ok((text!("add the guests to the course"), class.clone()))
        };
        let (course, class) = self.change(actor, adopt).await?;
        Ok((class, course))
    }

    /// Refuses newcomers who would get no seat here. `before` is how many students the course had without them.
    pub(super) fn check_newcomers_fit(&self, course: &Course, class: &Class, before: usize) -> Result<(), Refusal> {
        let (is_finished, max_players) = match &self.of {
            RosterOf::League(league) => (league.view().is_finished(), league.view().info.settings.max_players),
            RosterOf::Contest(contest) => (contest.view().is_finished(), PLAYERS),
            RosterOf::Course(_) => return Ok(()),
        };
        if is_finished {
            let message = text!("This has finished, and takes no more players. Run it again under a new id.");
            return if course.student_count() > before {
                Err(Refusal::new(ErrorCode::NotRunning, message))
            } else {
                Ok(())
            };
        }
        let mut seats = self.seats();
        // Guests who have just been adopted keep their seats.
        for seat in seats.iter_mut().filter(|seat| seat.holder.is_none()) {
            seat.holder = seat.occupant.people.first().and_then(|guest| course.holder_for(guest));
        }
        let newcomers = course.regroup(class, seats.iter_mut().filter_map(|seat| seat.holder.as_mut()).collect());
        for newcomer in &newcomers {
            check_name_is_free(&seats, &course.occupant(class, newcomer).name)?;
        }
        let is_taken = |seat: &&RosterSeat| match &seat.holder {
            Some(holder) => !course.occupant(class, holder).is_removed,
            None => !seat.occupant.is_removed,
        };
        let wanted = seats.iter().filter(is_taken).count() + newcomers.len();
        if newcomers.is_empty() { Ok(()) } else { check_room(max_players, wanted) }
    }

    /// Adds one student. If her token has a seat here already, as when a request is repeated, nothing changes.
    pub(super) async fn add(&self, new: NewStudent, actor: Actor) -> Result<Handout, Refusal> {
        self.check_is_open_to_orders()?;
        let token = new.token.clone();
        if self.seat_of((&token).into()).is_some() {
            return self.handout(self.class().map(|(_, course)| course).as_deref(), token);
        }
        let roster = self.clone();
        let add = move |course: &mut Course, class: &Class| {
            let before = course.student_count();
            let action = course.add(new, class)?;
            roster.check_newcomers_fit(course, class, before)?;
            Ok((action, ()))
        };
        let (course, ()) = self.change(actor, add).await?;
        self.handout(Some(&course), token)
    }

    /// What to give the person who has this token. The server keeps only a hash, so it is shown this once.
    pub(super) fn handout(&self, course: Option<&Course>, token: Token) -> Result<Handout, Refusal> {
        let hash = TokenHash::from(&token);
        let seat = self.seat_of(hash);
        if let Some((course, student)) = course.and_then(|course| Some((course, course.student_with(hash)?))) {
            return Ok(self.handout_for(course, student, token));
        }
        let name =
            self.league().zip(seat).map(|(league, seat)| league.view().seats.all()[seat].record.seat.name.clone());
        let name =
            name.ok_or_else(|| Refusal::new(ErrorCode::NotFound, text!("That player has just been removed.")))?;
        let link = self.addresses.personal_link(&token);
        Ok(Handout { seat, student: None, name, identity: Identity::default(), token, link })
    }

    pub(super) fn handout_for(&self, course: &Course, student: usize, token: Token) -> Handout {
        Handout {
            seat: self.seat_of((&token).into()),
            student: Some(student),
            name: course.seat_name(student).clone(),
            identity: course.person(student).identity.clone(),
            link: self.addresses.personal_link(&token),
            token,
        }
    }
}

/// Refuses a name that a guest or a built-in bot has. The course looks after the students' names.
pub(super) fn check_name_is_free(seats: &[RosterSeat], name: &Name) -> Result<(), Refusal> {
    let mut others = seats.iter().filter(|seat| seat.holder.is_none());
    if others.any(|seat| seat.occupant.name.key() == name.key()) {
        let message = text!("The name {name} is taken in this league. Choose another name.", name = quoted(name));
        return Err(Refusal::new(ErrorCode::NameTaken, message).in_field("name"));
    }
    Ok(())
}

/// The body of a request that adds one student: the fields of `join`, and more.
#[derive(serde::Deserialize, utoipa::ToSchema)]
pub(super) struct TypedStudent {
    /// Her display name. A course makes one up if there is none.
    name: Option<String>,
    real_name: Option<String>,
    student_id: Option<String>,
    section: Option<String>,
    /// A team's name. If there is no such team, it is made.
    team: Option<String>,
    /// By default, the server makes one.
    token: Option<Token>,
}

impl TypedStudent {
    pub(super) fn parse(self) -> Result<NewStudent, Refusal> {
        let identity = Identity { real_name: self.real_name, student_id: self.student_id, ..Identity::default() };
        if self.name.is_none() && identity == Identity::default() {
            return Err(Refusal::bad_request(text!("Give her a `name`, as in \"name\":\"ada\".")).in_field("name"));
        }
        let token = self.token.filter(|token| !token.expose().trim().is_empty());
        if token.as_ref().is_some_and(|token| !TOKEN_CHARS.contains(&token.expose().trim().chars().count())) {
            let (least, most) = TOKEN_CHARS.into_inner();
            return Err(Refusal::bad_request(text!(
                "A `token` has {least} to {most} characters. Leave it out to get one.",
                least,
                most
            )));
        }
        let name = self.name.map(|name| name.parse()).transpose()?;
        Ok(NewStudent {
            name,
            identity,
            section: self.section,
            team: self.team,
            token: token.unwrap_or_else(new_token),
        })
    }
}
