//! Making seats and tokens for the organiser to hand out. The server keeps only hashes, so each is shown this once.

use std::sync::Arc;

use gnumber_protocol::{ErrorCode, Join, Name, Refusal, Token, answers::Handout, parse_object, quoted, steers_text};

use crate::{
    league::{Actor, Change, Enrolment, LeagueHandle, View, admission},
    model::{Identity, NewToken, Person, secret::new_token},
    net::Addresses,
    registry::Registry,
};

const IDENTITY_CHARS: usize = 200;

pub(crate) struct Handouts {
    pub(crate) leagues: Arc<Registry>,
    pub(crate) addresses: Arc<Addresses>,
}

impl Handouts {
    /// What to give the person who has this token in `view`.
    pub(super) fn of(&self, view: &View, token: Token) -> Result<Handout, Refusal> {
        let (seat, person) = holder(view, &token)?;
        let (name, link) = (view.seats.all()[seat].record.seat.name.clone(), self.addresses.personal_link(&token));
        Ok(Handout { seat, name, identity: person.identity.clone(), token, link })
    }

    /// Makes these seats, in this order. Call it within [`Registry::exclusively`], after checking who is seated.
    pub(super) async fn seat(
        &self,
        league: &LeagueHandle,
        seats: &[(Name, Vec<(Identity, Token)>)],
        actor: Actor,
    ) -> Result<(), Refusal> {
        let earlier_seats = league.view().info.seats;
        let enrolments = seats.iter().map(|(name, people)| Enrolment::invited(name.clone(), people));
        league.change(actor.clone(), Change::Enrol(enrolments.collect())).await?;
        // Someone who was removed has her seat back, and the new token must open her other leagues too.
        let (view, mut returning) = (league.view(), Vec::new());
        for (_, token) in seats.iter().flat_map(|(_, people)| people) {
            let (seat, person) = holder(&view, token)?;
            returning.extend((seat < earlier_seats).then(|| NewToken { person: person.clone(), token: token.clone() }));
        }
        self.leagues.reissue(returning.into(), &actor).await
    }

    /// Seats the one player of a body that has the fields of `join`, and perhaps `real_name` and `student_id`.
    pub(super) async fn add_player(
        self: Arc<Self>,
        league: LeagueHandle,
        body: &[u8],
        actor: Actor,
    ) -> Result<Handout, Refusal> {
        let (join, identity): (Join, _) = (parse_object(body)?, typed_identity(parse_object(body)?)?);
        let token = admission::token(&join)?;
        let leagues = Arc::clone(&self.leagues);
        let add = async move {
            if league.player((&token).into()).is_err() {
                check_number_is_new(&league.view(), &identity)?;
                self.seat(&league, &[(admission::new_name(&join)?, vec![(identity, token.clone())])], actor).await?;
            }
            self.of(&league.view(), token)
        };
        leagues.exclusively(|_| add).await
    }

    /// Gives each of these people of `league` a new token, for all her leagues.
    pub(super) async fn reissue(
        self: Arc<Self>,
        league: LeagueHandle,
        people: Vec<Person>,
        actor: Actor,
    ) -> Result<Vec<Handout>, Refusal> {
        let tokens: Arc<[_]> = people.into_iter().map(|person| NewToken { person, token: new_token() }).collect();
        let leagues = Arc::clone(&self.leagues);
        let reissue = async move {
            // A practice league is in no lookup, so the league that was named is told directly.
            league.change(actor.clone(), Change::Reissue(Arc::clone(&tokens))).await?;
            self.leagues.reissue(Arc::clone(&tokens), &actor).await?;
            tokens.iter().map(|new| self.of(&league.view(), new.token.clone())).collect()
        };
        leagues.exclusively(|_| reissue).await
    }
}

fn holder<'a>(view: &'a View, token: &Token) -> Result<(usize, &'a Person), Refusal> {
    let hash = token.into();
    let person_in = |seat: usize| view.seats.all()[seat].record.people.iter().find(|person| person.token == Some(hash));
    let found = view.seats.seat_of(&hash).and_then(|seat| Some((seat, person_in(seat)?)));
    found.ok_or_else(|| Refusal::new(ErrorCode::NotFound, "That player has just been removed. See the roster."))
}

fn typed_identity(typed: Identity) -> Result<Identity, Refusal> {
    let tidy = |field: &str, text: Option<String>| match text.as_deref().map(str::trim) {
        None | Some("") => Ok(None),
        Some(text) if text.chars().count() <= IDENTITY_CHARS && !text.contains(steers_text) => {
            Ok(Some(text.to_owned()))
        }
        Some(_) => {
            Err(Refusal::bad_request(format!("`{field}` must be one line of at most {IDENTITY_CHARS} characters.")))
        }
    };
    let mut identity = Identity::default();
    (identity.real_name, identity.student_id) =
        (tidy("real_name", typed.real_name)?, tidy("student_id", typed.student_id)?);
    Ok(identity)
}

fn check_number_is_new(view: &View, identity: &Identity) -> Result<(), Refusal> {
    let Some(number) = &identity.student_id else { return Ok(()) };
    match view.seats.players().find(|(_, seat)| seat.people.iter().any(|person| person.identity.is_same(identity))) {
        None => Ok(()),
        Some((_, seat)) => {
            let (number, name) = (quoted(number), quoted(&seat.seat.name));
            let message =
                format!("The student number {number} plays as {name} already. If her token is lost, issue a new one.");
            Err(Refusal::new(ErrorCode::Exists, message))
        }
    }
}
