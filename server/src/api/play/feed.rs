//! What a seated connection has heard, and so what it must be sent next.
//!
//! Two tasks write to a TCP socket, never at once. While the connection's own task rests, the league's task writes an
//! ordinary round's news straight to the socket. For anything else it wakes the connection's task, which takes over:
//! a refusal, a reader who is behind, a full socket, the league's end. So an ordinary round wakes that task only once,
//! to read the submission.

use std::{mem, sync::Arc};

use bytes::Bytes;
use gnumber_protocol::{Detail, Join, Locale, Numbers, Refusal, ServerMessage};
use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};

use super::link::Shortcut;
use crate::{
    api::Debriefs,
    league::{Listener, Player, Reader, Span, View},
    model::wire,
};

/// A connection that is behind is sent this much at a time, which bounds its memory.
const CATCH_UP_BYTES: usize = 64 * 1024;

pub(super) struct Feed {
    pub(super) player: Player,
    detail: Detail,
    /// Only if the join asked for a debrief.
    debriefs: Option<Arc<Debriefs>>,
    shortcut: Option<Shortcut>,
    /// Wakes the connection's task.
    pub(super) wake: Notify,
    heard: Mutex<Heard>,
}

struct Heard {
    /// The last round whose result was sent.
    round: u64,
    revision: u64,
    asked: Option<u64>,
    has_finished: bool,
    submission: Option<Submission>,
    dismissal: Option<Refusal>,
    /// Whether the league's task may write to the socket.
    is_resting: bool,
    /// What the socket did not take from it.
    unsent: Vec<Bytes>,
    /// When it last wrote.
    written: Instant,
}

/// Nothing else is sent until it has been answered, so `accepted` comes before its round's result.
struct Submission {
    round: u64,
    numbers: Option<Numbers>,
    answer: Option<Result<(), Refusal>>,
}

impl Feed {
    /// Makes this the seat's connection. It follows on from a welcome that showed `view`.
    pub(super) fn attach(
        player: Player,
        view: &View,
        join: &Join,
        debriefs: &Arc<Debriefs>,
        shortcut: Option<Shortcut>,
    ) -> Result<Arc<Self>, Refusal> {
        let heard = Heard {
            round: join.after.unwrap_or(u64::MAX).min(view.info.played),
            revision: view.revision,
            asked: None,
            has_finished: false,
            submission: None,
            dismissal: None,
            is_resting: false,
            unsent: Vec::new(),
            written: view.published,
        };
        let detail = join.detail.unwrap_or_default();
        let debriefs = (join.debrief && view.info.contest.is_none()).then(|| Arc::clone(debriefs));
        let feed = Arc::new(Self { player, detail, debriefs, shortcut, wake: Notify::new(), heard: Mutex::new(heard) });
        feed.player.presence.attach(Some(Arc::<Self>::downgrade(&feed)), join.attempt.as_ref())?;
        Ok(feed)
    }

    /// The connection's task has sent everything, and leaves the socket to the league's.
    pub(super) fn rest(&self) {
        self.heard.lock().is_resting = true;
    }

    /// Takes the socket back, with whatever the league's task could not send. Returns when that task last wrote.
    pub(super) fn take_over(&self, out: &mut Vec<Bytes>) -> Instant {
        let mut heard = self.heard.lock();
        heard.is_resting = false;
        out.append(&mut heard.unsent);
        heard.written
    }

    pub(super) fn has_finished(&self) -> bool {
        self.heard.lock().has_finished
    }

    pub(super) fn is_behind(&self) -> bool {
        self.heard.lock().round < self.player.league.view().info.played
    }

    /// Returns once the league has the submission, and before it answers.
    pub(super) async fn submit(self: &Arc<Self>, round: u64, numbers: Result<Numbers, Refusal>) -> Result<(), Refusal> {
        self.heard.lock().submission =
            Some(Submission { round, numbers: numbers.as_ref().ok().copied(), answer: None });
        let sent = self.player.submit_for(Arc::<Self>::clone(self), round, numbers).await;
        sent.inspect_err(|_| self.heard.lock().submission = None)
    }

    /// Whether a submission's answer is still to come.
    pub(super) fn awaits_answer(&self) -> bool {
        let heard = self.heard.lock();
        heard.dismissal.is_none() && heard.submission.as_ref().is_some_and(|submission| submission.answer.is_none())
    }

    /// The round that was accepted, or the refusal, if there is an answer that has not been sent.
    pub(super) async fn take_answer(&self) -> Option<Result<u64, Refusal>> {
        let Submission { round, numbers, answer } = self.heard.lock().submission.take()?;
        Some(self.player.outcome(round, numbers, answer?).await.map(|()| round))
    }

    /// Adds what the connection has yet to hear: results without gaps, then the state, then `round` or `finished`.
    pub(super) async fn add_news(&self, out: &mut Vec<Bytes>, locale: &'static Locale) -> Result<(), Refusal> {
        let league = &self.player.league;
        let view = self.player.league.view();
        let after = {
            let heard = self.heard.lock();
            heard.dismissal.clone().map_or(Ok(heard.round), Err)?
        };
        if league.is_gone() {
            return Err(league.gone());
        }
        self.player.check(&view)?;
        if after < view.info.played {
            let span = Span { bytes: CATCH_UP_BYTES, ..Span::after(after, self.detail).by(Reader::Player) };
            let lines = league.result_lines(&view, span).await?;
            self.heard.lock().round += lines.len() as u64;
            out.extend(lines);
        }
        let is_end = {
            let mut heard = self.heard.lock();
            if heard.round < view.info.played {
                self.wake.notify_one();
                return Ok(());
            }
            self.add_state_and_round(&mut heard, &view, out);
            view.is_finished() && !mem::replace(&mut heard.has_finished, true)
        };
        if is_end {
            if let Some(debriefs) = &self.debriefs {
                let lines = Box::pin(debriefs.last_words(&self.player)).await;
                out.push(wire::worded_line(&ServerMessage::Debrief { lines }, locale));
            }
            out.push(view.finished_line());
        }
        Ok(())
    }

    fn add_state_and_round(&self, heard: &mut Heard, view: &View, out: &mut Vec<Bytes>) {
        if mem::replace(&mut heard.revision, view.revision) != view.revision {
            out.push(wire::line(&ServerMessage::State { league: Box::new(view.info.clone()) }));
        }
        if heard.asked != Some(view.asking)
            && let Some(round) = view.round_for(self.player.seat)
        {
            heard.asked = Some(view.asking);
            out.push(wire::line(&ServerMessage::Round(round)));
        }
    }

    /// Writes an ordinary round's news to the socket. None if the connection's own task is needed.
    fn write_directly(&self, heard: &mut Heard) -> Option<()> {
        let shortcut = self.shortcut.as_ref().filter(|_| heard.is_resting)?;
        let view = self.player.league.view();
        let is_refused = heard.submission.as_ref().is_some_and(|submission| submission.answer != Some(Ok(())));
        if is_refused || view.is_finished() || view.info.played > heard.round + 1 || self.player.check(&view).is_err() {
            return None;
        }
        let result =
            if heard.round < view.info.played { Some(view.recent.back()?.line(self.detail).clone()) } else { None };
        let accepted =
            heard.submission.take().map(|Submission { round, .. }| wire::line(&ServerMessage::Accepted { round }));
        let mut lines = Vec::from_iter(accepted.into_iter().chain(result));
        heard.round = view.info.played;
        self.add_state_and_round(heard, &view, &mut lines);
        if !lines.is_empty() {
            heard.unsent = shortcut.try_send(lines);
            heard.written = view.published;
        }
        heard.unsent.is_empty().then_some(())
    }
}

impl Listener for Feed {
    fn hear(&self, answer: Option<Result<(), Refusal>>) {
        let heard = &mut *self.heard.lock();
        if let Some(submission) = &mut heard.submission {
            submission.answer = answer.or(submission.answer.take());
            if submission.answer.is_none() {
                return;
            }
        }
        if self.write_directly(heard).is_none() {
            heard.is_resting = false;
            self.wake.notify_one();
        }
    }

    fn dismiss(&self, why: Refusal) {
        let mut heard = self.heard.lock();
        heard.dismissal = Some(why);
        heard.is_resting = false;
        self.wake.notify_one();
    }
}
