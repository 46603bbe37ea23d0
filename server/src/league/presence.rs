//! A seat's connections. Transports keep this up to date themselves, without the league's task.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use gnumber_protocol::{ErrorCode, JoinAttempt, Refusal, text};
use governor::DefaultDirectRateLimiter;
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::model::{limits, secret::TokenHash};

/// An HTTP player is between requests while it thinks, so it counts as online for this long after one.
const LINGER: Duration = Duration::from_secs(10);

/// A seat's open connection. The league's task calls these itself, so they must never wait.
pub(crate) trait Listener: Send + Sync {
    /// The league has published a view, or has given this `answer` to the seat's submission.
    fn hear(&self, answer: Option<Result<(), Refusal>>);

    /// The connection has lost its seat, for this reason.
    fn dismiss(&self, why: Refusal);
}

pub(crate) struct Presence {
    links: Mutex<Links>,
    allowance: DefaultDirectRateLimiter,
}

#[derive(Default)]
struct Links {
    /// The seat is online for as long as this lives.
    listener: Option<Weak<dyn Listener>>,
    /// The run and the number of the join that has the seat.
    attempt: Option<(TokenHash, u64)>,
    polls: usize,
    last_request: Option<Instant>,
    /// The newest round that it has sent messages about, and how many.
    newest: (u64, u32),
    /// How many rounds had closed at its last long poll, and how many polls it has made since the last of them did.
    polled: (u64, u32),
    /// These two are kept only in a contest's leagues.
    last_answer: Option<Instant>,
    kept_others_waiting: Duration,
}

/// A long poll in progress.
pub(crate) struct Poll(Arc<Presence>);

impl Drop for Poll {
    fn drop(&mut self) {
        let mut links = self.0.links.lock();
        links.polls -= 1;
        links.last_request = Some(Instant::now());
    }
}

impl Presence {
    pub(crate) fn new() -> Self {
        Self { links: Mutex::default(), allowance: limits::SEAT_RATE.limiter() }
    }

    /// Makes the caller the seat's one connection, unless its bot has given this join up and sent a later one.
    /// An HTTP player has no `listener`.
    pub(crate) fn attach(
        &self,
        listener: Option<Weak<dyn Listener>>,
        attempt: Option<&JoinAttempt>,
    ) -> Result<(), Refusal> {
        let mut links = self.links.lock();
        let attempt = attempt.map(|attempt| (TokenHash::of(&attempt.run), attempt.number));
        if attempt.zip(links.attempt).is_some_and(|(new, newest)| new.0 == newest.0 && new.1 < newest.1) {
            return Err(Refusal::new(ErrorCode::Replaced, text!("This bot has joined again since it sent this join.")));
        }
        links.attempt = attempt;
        let earlier = std::mem::replace(&mut links.listener, listener);
        drop(links);
        if let Some(earlier) = earlier.and_then(|earlier| earlier.upgrade()) {
            let message = text!(
                "Another connection has joined with this seat's token, so this one stops. Is your bot running twice?"
            );
            earlier.dismiss(Refusal::new(ErrorCode::Replaced, message));
        }
        Ok(())
    }

    pub(super) fn listener(&self) -> Option<Arc<dyn Listener>> {
        self.links.lock().listener.as_ref()?.upgrade()
    }

    pub(crate) fn note_request(&self) {
        self.links.lock().last_request = Some(Instant::now());
    }

    /// Notes for how long another player of the round had been ready when this one answered, or when it closed.
    pub(super) fn note_wait(&self, wait: Duration, answered: Option<Instant>) {
        let mut links = self.links.lock();
        links.kept_others_waiting += wait;
        links.last_answer = answered.or(links.last_answer);
    }

    pub(crate) fn last_answer(&self) -> Option<Instant> {
        self.links.lock().last_answer
    }

    pub(crate) fn kept_others_waiting(&self) -> Duration {
        self.links.lock().kept_others_waiting
    }

    /// For a player who sleeps through the round between its requests.
    pub(crate) fn expect_request_at(&self, time: Instant) {
        self.links.lock().last_request = Some(time);
    }

    pub(crate) fn begin_poll(self: &Arc<Self>) -> Result<Poll, Refusal> {
        let mut links = self.links.lock();
        if links.polls >= limits::POLLS_PER_SEAT {
            let message =
                text!("This seat has {polls} long polls open. Wait for one to be answered.", polls = links.polls);
            return Err(Refusal::new(ErrorCode::RateLimited, message));
        }
        links.polls += 1;
        Ok(Poll(Arc::clone(self)))
    }

    /// Counts a long poll, and says whether there have been more in this round than playing takes.
    pub(crate) fn polls_in_a_loop(&self, played: u64) -> bool {
        let polled = &mut self.links.lock().polled;
        *polled = (played, if polled.0 == played { polled.1.saturating_add(1) } else { 1 });
        polled.1 > limits::FREE_CHATTER
    }

    pub(crate) fn is_online(&self) -> bool {
        let links = self.links.lock();
        links.listener.as_ref().is_some_and(|listener| listener.strong_count() > 0)
            || links.polls > 0
            || links.last_request.is_some_and(|last| last.elapsed() < LINGER)
    }

    /// Admits a message about `round`. The first few for each round are free, so no pace is too fast for the limit.
    pub(crate) fn admit_for(&self, round: u64, played: u64) -> Result<(), Refusal> {
        let mut links = self.links.lock();
        if round > links.newest.0 && round <= played + 1 {
            links.newest = (round, 0);
        }
        if round == links.newest.0 && links.newest.1 < limits::MESSAGES_PER_ROUND {
            links.newest.1 += 1;
            return Ok(());
        }
        self.admit()
    }

    pub(crate) fn admit(&self) -> Result<(), Refusal> {
        self.allowance.check().map_err(|_| {
            let message = text!("This seat is sending too fast. Join once, and send one submission for each `round`.");
            Refusal::new(ErrorCode::RateLimited, message)
        })
    }
}
