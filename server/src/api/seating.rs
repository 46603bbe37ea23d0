//! Where a join leads, whichever transport it came by.

use std::{cmp::Reverse, net::IpAddr, sync::Arc};

use gnumber_protocol::{Close, ErrorCode, Join, PRACTICE_DOOR, Refusal, ServerMessage, State, Token, Welcome, text};
use jiff::Timestamp;

use super::{Debriefs, Members};
use crate::{
    contest::{Contest, Contests},
    league::{LeagueHandle, Player, View, admission},
    model::state_in,
    net::Addresses,
    practice::{Goal, Practice, Run},
    registry::Registry,
};

pub(crate) struct Seating {
    pub(crate) leagues: Arc<Registry>,
    pub(crate) contests: Arc<Contests>,
    pub(crate) members: Arc<Members>,
    pub(crate) practice: Arc<Practice>,
    pub(crate) addresses: Arc<Addresses>,
    pub(crate) debriefs: Arc<Debriefs>,
}

/// A league or a contest that a token opens.
struct Opened {
    id: String,
    state: State,
    /// False for a hosted contest, which takes hand-ins instead.
    takes_bots: bool,
    created: Timestamp,
    goal: Goal,
}

/// What she is most likely to be practising for comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    BeingPlayed,
    ComingContest,
    EndlessLeague,
    ComingLeague,
    /// People play it by hand, and it often stays unfinished after the lesson.
    Lesson,
    Finished,
}

impl Opened {
    fn urgency(&self) -> Urgency {
        match self.state {
            State::Finished => Urgency::Finished,
            _ if self.goal.rules.close == Close::Organiser => Urgency::Lesson,
            State::Waiting if self.goal.table.is_some() => Urgency::ComingContest,
            State::Waiting => Urgency::ComingLeague,
            _ if self.goal.rules.rounds == 0 => Urgency::EndlessLeague,
            _ => Urgency::BeingPlayed,
        }
    }
}

/// What a bot can join.
pub(super) enum Joinable {
    League(LeagueHandle),
    Contest(Arc<Contest>),
}

impl Seating {
    /// Seats a player in the league `id`, in her league of the contest `id`, or in a new practice league.
    pub(super) async fn join(&self, id: &str, join: &Join, peer: IpAddr) -> Result<(Player, Token), Refusal> {
        if id == PRACTICE_DOOR {
            self.members.admit(join.token.as_ref().map(Into::into)).await?;
            return self.practice.enter(join, self.goal(join).await?, peer).await;
        }
        if let heats @ [.., latest] = &self.practice.heats_of(id)[..] {
            return self.practise_on(heats, latest, join, peer).await;
        }
        let league = match self.find(id).await? {
            Joinable::League(league) => league,
            Joinable::Contest(contest) => {
                let joined = contest.join(join, self.addresses.contest_url(id)).await;
                let Err(Refusal { place: Some(mut place), .. }) = joined else { return joined };
                place.next_league = self.league_after(&place.contest, join).await?;
                return Err(Refusal::contest_over(*place));
            }
        };
        if league.view().is_finished() && is_new_run(join) {
            let id = league.view().info.settings.id.to_string();
            if let Some(next) = self.league_after(&id, join).await? {
                let message = text!(
                    "{id} has finished. Your league is now {next}: start your bot with --league {next}",
                    id,
                    next
                );
                return Err(Refusal::new(ErrorCode::NotRunning, message).because("next_league").with("league", next));
            }
        }
        league.join(join).await
    }

    /// Leads her back to the `latest` of her practice's heats, or on to the next. After the last, it tells her the result.
    async fn practise_on(
        &self,
        heats: &[LeagueHandle],
        latest: &LeagueHandle,
        join: &Join,
        peer: IpAddr,
    ) -> Result<(Player, Token), Refusal> {
        let token = admission::token(join)?;
        let player = latest.player((&token).into())?;
        player.presence.admit()?;
        let view = latest.view();
        let Some(run) = Run::after(&view) else { return Ok((player, token)) };
        let name = view.seats.all()[player.seat].record.seat.name.clone();
        if !run.is_over() {
            return Ok((self.practice.go_on(run, name, &token, peer).await?, token));
        }
        let mut place = run.place(name.to_string(), self.addresses.league_url(&view.info.settings.id));
        let advice = self.debriefs.advice_over(heats, player.seat).await;
        if !advice.is_empty() {
            let scope = text!("These figures add up your {leagues} leagues.", leagues = heats.len());
            place.advice = [vec![scope], advice, place.advice].concat();
        }
        Err(Refusal::contest_over(place))
    }

    pub(super) async fn find(&self, id: &str) -> Result<Joinable, Refusal> {
        if let Some(contest) = self.contests.in_memory(id) {
            return Ok(Joinable::Contest(contest));
        }
        match self.leagues.league(id).await {
            Err(refusal) if refusal.is("is_contest") => Ok(Joinable::Contest(self.contests.contest(id).await?)),
            league => league.map(Joinable::League),
        }
    }

    /// Of what the join's token opens and was made after `finished`: the first that is being played, or else the first
    /// that has yet to start.
    async fn league_after(&self, finished: &str, join: &Join) -> Result<Option<String>, Refusal> {
        let oldest_first = self.opened_by(join).await?.into_iter().rev();
        let later = oldest_first.skip_while(|opened| opened.id != finished);
        let playable = later.filter(|opened| opened.takes_bots && opened.state != State::Finished);
        Ok(playable.min_by_key(|opened| opened.state == State::Waiting).map(|opened| opened.id))
    }

    /// Of what the join's token opens, the newest of the most urgent.
    async fn goal(&self, join: &Join) -> Result<Option<Goal>, Refusal> {
        let present = self.opened_by(join).await?.into_iter().min_by_key(Opened::urgency);
        Ok(present.map(|opened| opened.goal))
    }

    /// Newest first.
    async fn opened_by(&self, join: &Join) -> Result<Vec<Opened>, Refusal> {
        let Some(token) = &join.token else { return Ok(Vec::new()) };
        let mut all = Vec::new();
        for player in self.leagues.seats_of(token.into()).await? {
            let view = player.league.view();
            let id = view.info.settings.id.to_string();
            let name = view.seats.all()[player.seat].record.seat.name.clone();
            let goal = Goal { name, rules: view.info.settings.clone(), table: None };
            all.push(Opened { id, state: view.info.state, takes_bots: true, created: view.record.created, goal });
        }
        for (contest, seat) in self.contests.seats_of(token.into()).await? {
            let view = contest.view();
            all.push(Opened {
                id: view.settings().id.to_string(),
                state: state_in(view.record.phase),
                takes_bots: !view.is_hosted(),
                created: view.record.created,
                goal: Goal {
                    name: view.entrants[seat].occupant.name.clone(),
                    rules: view.settings().league.clone(),
                    table: Some(view.table()),
                },
            });
        }
        all.sort_by_key(|opened| Reverse(opened.created));
        Ok(all)
    }

    pub(super) fn welcome(&self, view: &View, seat: usize, token: Token) -> ServerMessage {
        let name = view.seats.all()[seat].record.seat.name.clone();
        let mut welcome = Welcome::new(seat, name, token, view.info.clone());
        welcome.url = Some(self.addresses.league_url(&view.info.settings.id));
        welcome.attempts = true;
        ServerMessage::Welcome(Box::new(welcome))
    }
}

/// Whether a bot has just been started. One that returns after a drop sends `uid`, and a program that only wants old
/// results sends `after`. Our own clients always send `after`, but with `attempt`.
fn is_new_run(join: &Join) -> bool {
    join.uid.is_none() && (join.after.is_none() || join.attempt.is_some())
}
