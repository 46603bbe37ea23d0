//! One seat in one league, over as many connections as it takes. The transports only carry its messages.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use gnumber_protocol::{
    ClientMessage, ErrorCode, Join, LeagueInfo, Numbers, OpenRound, PROTOCOL, Refusal, RoundResult, Standing, State,
    Submit, Welcome, limits::PING_AFTER,
};

use super::{Address, Error, Event, Finish, backoff::Backoff, error::Fault, events::Watchers, past::Past};
use crate::{Rng, Strategy, seeded_rng};

/// A link that brings nothing for this long, not even a ping or an empty poll, is dead.
pub(super) const SILENCE: Duration = PING_AFTER.saturating_add(Duration::from_secs(5));

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Player<S> {
    strategy: S,
    rng: Rng,
    server: Address,
    join: Join,
    seat: Option<Welcome>,
    past: Past,
    /// The last round that the strategy was asked about, and its numbers unless it sits that round out.
    answer: Option<(u64, Option<Numbers>)>,
    backoff: Backoff,
    watchers: Watchers,
}

/// What to do about a round after a refusal.
#[derive(PartialEq, Eq)]
pub(super) enum Then {
    Resend,
    MoveOn,
}

impl<S: Strategy> Player<S> {
    pub(super) fn new(strategy: S, seed: u64, server: Address, join: Join, watchers: Watchers) -> Self {
        // The pauses have a generator of their own, so that an outage does not change a seeded bot's numbers.
        let (rng, backoff) = (seeded_rng(seed, 0), Backoff::new(seeded_rng(seed, 1)));
        Self { strategy, rng, server, join, seat: None, past: Past::default(), answer: None, backoff, watchers }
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
        self.backoff.reset();
    }

    pub(super) fn round_closed(&mut self, result: RoundResult) -> Result<(), Fault> {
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
    pub(super) fn answer(&mut self, open: OpenRound) -> Result<Option<ClientMessage>, Fault> {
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

    fn expect_next(&self, round: u64) -> Result<(), Fault> {
        if round - 1 == self.latest() { Ok(()) } else { Err(Fault::passing("a result went missing")) }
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
    pub(super) async fn refused(&mut self, refusal: Refusal) -> Result<Then, Fault> {
        match refusal.code {
            ErrorCode::Replaced | ErrorCode::Unauthorized | ErrorCode::NotFound => {
                return Err(Fault::while_seated(refusal));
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
    pub(super) async fn recover(&mut self, fault: Fault) -> Result<(), Error> {
        match fault {
            Fault::Final(error) => Err(error),
            Fault::Foreign(cause) if self.seat.is_none() => {
                Err(Error::WrongServer(format!("{}: {cause}", self.server)))
            }
            Fault::Foreign(cause) | Fault::Passing(cause) => {
                self.pause(&cause).await;
                Ok(())
            }
        }
    }

    async fn pause(&mut self, cause: &str) {
        tracing::debug!(server = %self.server, cause, "retrying");
        // A single failure is not news.
        if self.backoff.failures() > 0 {
            self.watchers.tell(|| Event::Retrying { cause: format!("{}: {cause}", self.server) });
        }
        tokio::time::sleep(self.backoff.next_pause()).await;
    }

    pub(super) fn finish(&self, rankings: Vec<Standing>) -> Result<Finish, Fault> {
        let Welcome { seat, league, url, .. } = self.seat.as_ref().ok_or(Fault::passing("there was no welcome"))?;
        Ok(Finish { league: league.settings.id.clone(), seat: *seat, rankings, url: url.clone() })
    }
}
