//! One seat in one league, over as many connections as it takes. The transports only carry its messages.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use gnumber_protocol::{
    ClientMessage, ErrorCode, Join, LeagueInfo, Numbers, OpenRound, PROTOCOL, Refusal, RoundResult, Standing, State,
    Submit, Welcome, limits::PING_AFTER,
};

use super::{Address, Error, Event, Finish, error::Setback, events::Watchers, past::Past};
use crate::{Rng, Strategy, seeded_rng};

/// A link that brings nothing for this long, not even a ping or an empty poll, is dead.
pub(super) const SILENCE: Duration = PING_AFTER.saturating_add(Duration::from_secs(5));

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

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
    join: Join,
    seat: Option<Welcome>,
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
    pub(super) fn new(strategy: S, seed: u64, server: Address, join: Join, watchers: Watchers) -> Self {
        let rng = seeded_rng(seed, 0);
        Self { strategy, rng, server, join, seat: None, past: Past::default(), answer: None, pauses: None, watchers }
    }

    /// The last round whose result the bot has, or does not want.
    pub(super) fn latest(&self) -> u64 {
        self.past.latest()
    }

    pub(super) fn join(&self) -> Join {
        self.join.clone()
    }

    pub(super) fn welcomed(&mut self, mut welcome: Welcome) {
        // Without the name, a token that the organiser has withdrawn is refused rather than given a second seat.
        self.join = Join::default();
        self.join.league = Some(welcome.league.settings.id.to_string());
        self.join.token = Some(welcome.token.clone());
        self.join.uid = Some(welcome.league.uid.clone());
        self.join.protocol = Some(PROTOCOL);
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
        let (round, g, seats) = (result.round, result.g, result.points.len());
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
            Setback::Foreign(cause) if self.seat.is_none() => {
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

    pub(super) fn finish(&self, rankings: Vec<Standing>) -> Result<Finish, Setback> {
        let Welcome { seat, league, url, .. } = self.seat.as_ref().ok_or(Setback::passing("there was no welcome"))?;
        Ok(Finish { league: league.settings.id.clone(), seat: *seat, rankings, url: url.clone() })
    }
}
