//! One seat in a league, or in each league of a contest, over as many connections as it takes. The transports only
//! carry its messages.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use gnumber_protocol::{
    ClientMessage, ErrorCode, Join, JoinAttempt, LeagueInfo, Numbers, OpenRound, Refusal, RoundResult, Standing, State,
    Submit, Welcome, limits::PING_AFTER,
};

use super::{Address, Error, Event, Finish, error::Setback, events::Watchers, past::Past};
use crate::{Rng, Strategy, seeded_rng};

/// A link that brings nothing for this long, not even a ping or an empty poll, is dead.
pub(super) const SILENCE: Duration = PING_AFTER.saturating_add(Duration::from_secs(5));

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Short, since the next heat may start at any moment.
const JOIN_AGAIN_AFTER: Duration = Duration::from_millis(100);

/// Pauses double while nothing works, up to two seconds with their jitter. That keeps a class from returning at once.
const PAUSES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(12))
    .with_max_delay(Duration::from_secs(1))
    .with_jitter()
    .without_max_times();

pub(super) struct Session<S> {
    strategy: S,
    rng: Rng,
    server: Address,
    /// What the next connection sends.
    join: Join,
    /// Whether the address has proved right.
    knows_server: bool,
    /// The latest welcome.
    seat: Option<Welcome>,
    /// How the latest league of a contest ended.
    last_heat: Option<Finish>,
    past: Past,
    /// The last round that the strategy was asked about, and its numbers unless it sits that round out.
    answer: Option<(u64, Option<Numbers>)>,
    /// None while the link works.
    pauses: Option<ExponentialBackoff>,
    watchers: Watchers,
}

/// What to do about a round after a refusal.
#[derive(PartialEq, Eq)]
pub(super) enum Then {
    Resend,
    MoveOn,
}

impl<S: Strategy> Session<S> {
    /// `run` must differ from that of any other bot.
    pub(super) fn new(strategy: S, seed: u64, server: Address, mut join: Join, run: &str, watchers: Watchers) -> Self {
        join.attempt = Some(JoinAttempt::new(run, 0));
        Self {
            strategy,
            rng: seeded_rng(seed, 0),
            server,
            join,
            knows_server: false,
            seat: None,
            last_heat: None,
            past: Past::default(),
            answer: None,
            pauses: None,
            watchers,
        }
    }

    /// The last round whose result the bot has, or does not want.
    pub(super) fn latest(&self) -> u64 {
        self.past.latest()
    }

    pub(super) fn join(&mut self) -> Join {
        if let Some(attempt) = &mut self.join.attempt {
            attempt.number += 1;
        }
        self.join.clone()
    }

    /// Takes the refusal of a join. Gives the end of the run, or none if it is time for the next join.
    ///
    /// A join to a contest's id leads to one league in each heat, and at last tells the bot its place.
    pub(super) async fn turned_away(&mut self, refusal: Refusal) -> Result<Option<Finish>, Setback> {
        self.knows_server = true;
        match refusal.code {
            ErrorCode::NotRunning if refusal.retry => {
                self.link_works();
                self.watchers.tell(|| Event::AwaitingHeat { waiting_for: refusal.to_string() });
                tokio::time::sleep(JOIN_AGAIN_AFTER).await;
                Ok(None)
            }
            ErrorCode::NotRunning => match refusal.place {
                Some(place) => Ok(Some(Finish::of_contest(*place, self.last_heat.take())?)),
                None => self.last_heat.take().map(Some).ok_or_else(|| refusal.into()),
            },
            // The organiser has discarded the heat.
            ErrorCode::NotFound if self.join.uid.is_some() && self.return_to_contest() => Ok(None),
            _ => Err(refusal.into()),
        }
    }

    /// Gets ready for the next heat, if the league was a contest's.
    fn return_to_contest(&mut self) -> bool {
        let Some(heat) = self.seat.as_ref().and_then(|seat| seat.league.contest.as_ref()) else { return false };
        self.join.league = Some(heat.id.clone());
        self.join.uid = None;
        self.past = Past::default();
        self.answer = None;
        if heat.heat < heat.heats {
            self.strategy.next_league();
        }
        true
    }

    pub(super) fn welcomed(&mut self, mut welcome: Welcome) {
        self.knows_server = true;
        // Without the name, a token that the organiser has withdrawn is refused rather than given a second seat.
        self.join.name = None;
        self.join.code = None;
        self.join.level = None;
        self.join.league = Some(welcome.league.settings.id.to_string());
        self.join.token = Some(welcome.token.clone());
        self.join.uid = Some(welcome.league.uid.clone());
        if welcome.league.played < self.latest() {
            self.answer = None;
        }
        if self.past.is_useless_at(welcome.league.played) {
            self.past = Past::leading_up_to(welcome.league.played);
        }
        if welcome.url.is_none() && !self.server.is_tcp() {
            welcome.url = Some(self.server.at(&format!("/leagues/{}", welcome.league.settings.id)).into());
        }
        let Welcome { name, league, url, .. } = &welcome;
        self.watchers.tell(|| Event::Joined { name: name.clone(), league: Box::new(league.clone()), url: url.clone() });
        self.seat = Some(welcome);
    }

    pub(super) fn league_changed(&mut self, league: LeagueInfo) {
        self.state_is(league.state);
        if let Some(seat) = &mut self.seat {
            seat.league = league;
        }
    }

    pub(super) fn state_is(&mut self, state: State) {
        if let Some(seat) = self.seat.as_mut().filter(|seat| seat.league.state != state) {
            seat.league.state = state;
            self.watchers.tell(|| Event::State(state));
        }
    }

    /// The link has proved itself, so its next failure is a first one.
    pub(super) fn link_works(&mut self) {
        self.pauses = None;
    }

    pub(super) fn round_closed(&mut self, result: RoundResult) -> Result<(), Setback> {
        if result.round <= self.latest() {
            return Ok(());
        }
        self.expect_next(result.round)?;
        let round = result.round;
        let g = result.g;
        let seats = result.points.len();
        self.past.push(result);
        self.link_works();
        let rank = || self.past.rank(self.seat.as_ref()?.seat);
        self.watchers.tell(|| Event::Round { round, g, rank: rank(), seats });
        Ok(())
    }

    /// What to send for `open`, unless it has closed. The strategy is asked once, however often the server asks.
    pub(super) fn answer(&mut self, open: OpenRound) -> Result<Option<ClientMessage>, Setback> {
        if open.round <= self.latest() {
            return Ok(None);
        }
        self.expect_next(open.round)?;
        let numbers = match self.answer {
            Some((round, numbers)) if round == open.round => numbers,
            _ => self.choose(open),
        };
        self.answer = Some((open.round, numbers));
        let submit = |numbers| ClientMessage::Submit(Submit::new(open.round, numbers));
        Ok(Some(numbers.map_or(ClientMessage::Pass { round: open.round }, submit)))
    }

    fn expect_next(&self, round: u64) -> Result<(), Setback> {
        if round - 1 == self.latest() { Ok(()) } else { Err(Setback::passing("a result went missing")) }
    }

    fn choose(&mut self, open: OpenRound) -> Option<Numbers> {
        let Welcome { seat, league, .. } = self.seat.as_ref()?;
        let history = self.past.window().seen_by(*seat, open.seats, &league.settings).with_left_ms(open.left_ms);
        let chosen = catch_unwind(AssertUnwindSafe(|| self.strategy.choose(&history, &mut self.rng)));
        let event = match chosen.map(|chosen| chosen.numbers(&league.settings)) {
            Ok(Ok(numbers)) => return numbers,
            Ok(Err(refusal)) => Event::Refused(refusal.in_round(open.round)),
            Err(_) => Event::Panicked { round: open.round },
        };
        self.watchers.tell(|| event.clone());
        None
    }

    /// Takes the refusal of a submission. Before it says to resend, it waits.
    pub(super) async fn refused(&mut self, refusal: Refusal) -> Result<Then, Setback> {
        match refusal.code {
            ErrorCode::Replaced | ErrorCode::Unauthorized | ErrorCode::NotFound => {
                return Err(Setback::while_seated(refusal));
            }
            // The round is announced again when the league goes on.
            ErrorCode::NotRunning => {}
            _ if refusal.retry => {
                self.pause(&refusal.message).await;
                return Ok(Then::Resend);
            }
            _ => {
                // The same numbers would only be refused again.
                if let Some((round, numbers)) = &mut self.answer
                    && refusal.round == Some(*round)
                {
                    *numbers = None;
                }
                self.watchers.tell(|| Event::Refused(refusal.clone()));
            }
        }
        Ok(Then::MoveOn)
    }

    /// Waits until it is time for a new connection, unless none could help.
    pub(super) async fn recover(&mut self, setback: Setback) -> Result<(), Error> {
        match setback {
            Setback::Final(error) => Err(error),
            Setback::Foreign(cause) if !self.knows_server => {
                Err(Error::WrongServer(format!("{}: {cause}", self.server)))
            }
            Setback::Foreign(cause) | Setback::Passing(cause) => {
                self.pause(&cause).await;
                Ok(())
            }
        }
    }

    async fn pause(&mut self, cause: &str) {
        tracing::debug!(server = %self.server, cause, "retrying");
        // A first failure is not news, and needs no pause: it is most often an idle connection that was closed.
        let Some(pauses) = &mut self.pauses else { return self.pauses = Some(PAUSES.build()) };
        self.watchers.tell(|| Event::Retrying { cause: format!("{}: {cause}", self.server) });
        tokio::time::sleep(pauses.next().unwrap_or_default()).await;
    }

    pub(super) fn debriefed(&self, lines: Vec<String>) {
        self.watchers.tell(|| Event::Debrief { lines: lines.clone() });
    }

    /// Takes the end of a league. Gives the end of the run, or none if it is time for the next join.
    pub(super) fn finish(&mut self, rankings: Vec<Standing>) -> Result<Option<Finish>, Setback> {
        let Welcome { seat, league, url, .. } = self.seat.as_ref().ok_or(Setback::passing("there was no welcome"))?;
        let finish =
            Finish { league: league.settings.id.clone(), seat: *seat, rankings, url: url.clone(), place: None };
        let Some(heat) = &league.contest else { return Ok(Some(finish)) };
        self.watchers.tell(|| Event::HeatFinished { heat: heat.clone(), finish: Box::new(finish.clone()) });
        self.last_heat = Some(finish);
        self.return_to_contest();
        Ok(None)
    }
}
