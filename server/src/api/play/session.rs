//! One connection's conversation.
//!
//! It handles one message at a time: the next waits until a submission has been answered. So a client has at most one
//! command in a league's inbox.

use std::{ops::ControlFlow, pin::pin, sync::Arc};

use bytes::Bytes;
use futures_util::future::OptionFuture;
use gnumber_protocol::{
    ClientMessage, ErrorCode, Join, Locale, MAIN_LEAGUE, Refusal, ServerMessage, limits::PING_AFTER, text,
};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{
    feed::Feed,
    link::{Link, Shortcut},
};
use crate::{
    api::{Guard, Seating},
    model::{limits, locales::find_locale, wire},
    net::Slot,
};

/// `Break` hangs up, once what is in `out` has been sent.
type Flow = ControlFlow<()>;

enum Event {
    Message(Result<Bytes, Refusal>),
    End,
    News,
    Quiet,
}

struct Session {
    seating: Arc<Seating>,
    guard: Arc<Guard>,
    slot: Arc<Slot>,
    shortcut: Option<Shortcut>,
    feed: Option<Arc<Feed>>,
    /// The `lang` of the last join that had one.
    locale: &'static Locale,
    out: Vec<Bytes>,
    unseated_since: Instant,
    unseated_messages: u32,
    failed_joins: u32,
    blanks_in_a_row: u32,
}

pub(super) async fn converse(mut link: impl Link, seating: Arc<Seating>, guard: Arc<Guard>, slot: Arc<Slot>) {
    let mut last_sent = Instant::now();
    let mut session = Session {
        seating,
        guard,
        slot,
        shortcut: link.shortcut(),
        feed: None,
        locale: Locale::english(),
        out: Vec::new(),
        unseated_since: last_sent,
        unseated_messages: 0,
        failed_joins: 0,
        blanks_in_a_row: 0,
    };
    let mut quiet = pin!(sleep(PING_AFTER));
    loop {
        session.feed.iter().for_each(|feed| feed.rest());
        let event = tokio::select! {
            biased;
            received = link.receive() => received.map_or(Event::End, Event::Message),
            Some(()) = OptionFuture::from(session.feed.as_ref().map(|feed| feed.wake.notified())) => Event::News,
            () = &mut quiet => Event::Quiet,
        };
        if let Some(feed) = &session.feed {
            last_sent = last_sent.max(feed.take_over(&mut session.out));
        }
        let mut flow = match event {
            Event::Message(message) => session.receive(message).await,
            Event::End => session.input_ended().await,
            Event::News => Flow::Continue(()),
            Event::Quiet => {
                let is_due = last_sent.elapsed() >= PING_AFTER;
                quiet.set(sleep_until(if is_due { Instant::now() } else { last_sent } + PING_AFTER));
                if is_due { session.ping() } else { Flow::Continue(()) }
            }
        };
        if flow.is_continue() {
            flow = session.add_news().await;
        }
        if !session.out.is_empty() {
            let Ok(Ok(())) = timeout(limits::STALL, link.send(&session.out)).await else { return };
            session.out.clear();
            last_sent = Instant::now();
        }
        if flow.is_break() {
            session.unseat();
            return link.close().await;
        }
    }
}

fn is_blank(message: &[u8]) -> bool {
    message.strip_prefix("\u{feff}".as_bytes()).unwrap_or(message).trim_ascii().is_empty()
}

impl Session {
    async fn receive(&mut self, message: Result<Bytes, Refusal>) -> Flow {
        let bytes = message.as_ref().map_or(0, Bytes::len);
        if message.as_deref().is_ok_and(is_blank) {
            return self.receive_blank(bytes).await;
        }
        self.blanks_in_a_row = 0;
        self.slot.note_message();
        if self.feed.is_none() && self.unseated_messages > 0 {
            self.guard.charge_chatter(bytes).await;
        }
        self.finish_submission().await?;
        let outcome = match message.and_then(|bytes| ClientMessage::parse(&bytes)) {
            Ok(ClientMessage::Join(join)) => return Box::pin(self.join(&join)).await,
            Ok(ClientMessage::Submit(submit)) => {
                async { self.seated()?.submit(submit.round, submit.numbers).await }.await
            }
            Ok(ClientMessage::Pass { round }) => async { self.seated()?.player.pass(round).await }.await,
            Err(refusal) => self.admit_mistake().and(Err(refusal)),
        };
        match outcome {
            Ok(()) => Flow::Continue(()),
            Err(refusal) if matches!(refusal.code, ErrorCode::TooLarge | ErrorCode::RateLimited) => {
                self.hang_up(refusal)
            }
            Err(refusal) => self.refuse(refusal),
        }
    }

    async fn receive_blank(&mut self, bytes: usize) -> Flow {
        self.blanks_in_a_row = self.blanks_in_a_row.saturating_add(1);
        if self.blanks_in_a_row > limits::FREE_CHATTER {
            self.guard.charge_chatter(bytes).await;
        }
        Flow::Continue(())
    }

    /// The client may only have stopped sending, as netcat does, so it is still sent what it is owed.
    async fn input_ended(&mut self) -> Flow {
        self.finish_submission().await?;
        if self.feed.as_ref().is_some_and(|feed| feed.is_behind()) { Flow::Continue(()) } else { Flow::Break(()) }
    }

    /// Waits for the answer to the last submission, and adds it with all other news.
    async fn finish_submission(&mut self) -> Flow {
        while let Some(feed) = self.feed.as_ref().filter(|feed| feed.awaits_answer()) {
            feed.wake.notified().await;
        }
        self.add_news().await
    }

    async fn join(&mut self, join: &Join) -> Flow {
        self.locale = join.lang.as_deref().and_then(find_locale).unwrap_or(self.locale);
        if let Err(flood) = self.admit_unseated() {
            return self.hang_up(flood);
        }
        match self.seating.join(join.league.as_deref().unwrap_or(MAIN_LEAGUE), join, self.slot.peer).await {
            Ok((player, token)) => {
                let view = player.league.view();
                let welcome = self.seating.welcome(&view, player.seat, token);
                match Feed::attach(player, &view, join, &self.seating.debriefs, self.shortcut.clone()) {
                    Ok(feed) => self.feed = Some(feed),
                    Err(given_up) => return self.hang_up(given_up),
                }
                self.send(&welcome);
                if view.info.contest.is_some() {
                    // One connection may join each of a thousand heats.
                    self.unseated_messages = 0;
                }
                self.slot.keep();
                Flow::Continue(())
            }
            // She has waited at a contest's door, with a good token.
            Err(refusal) if refusal.code == ErrorCode::NotRunning && refusal.retry => {
                (self.unseated_since, self.unseated_messages) = (Instant::now(), 0);
                self.slot.note_use();
                self.send(&ServerMessage::Error(refusal));
                Flow::Continue(())
            }
            Err(refusal) => {
                let refusal = self.guard.wrong_tokens.note(self.slot.peer, refusal);
                if refusal.code == ErrorCode::RateLimited {
                    sleep(limits::PENALTY).await;
                }
                self.failed_joins += 1;
                if self.failed_joins < limits::FAILED_JOINS { self.refuse(refusal) } else { self.hang_up(refusal) }
            }
        }
    }

    fn seated(&mut self) -> Result<&Arc<Feed>, Refusal> {
        if self.feed.is_none() {
            self.admit_unseated()?;
        }
        self.feed.as_ref().ok_or_else(|| {
            let message = text!(
                "Join first: send {{\"type\":\"join\",\"league\":\"practice\",\"name\":\"ada\"}}, wait for `round`, \
                 and submit on the same connection."
            );
            Refusal::new(ErrorCode::Unauthorized, message)
        })
    }

    fn admit_mistake(&mut self) -> Result<(), Refusal> {
        match &self.feed {
            Some(feed) => feed.player.presence.admit(),
            None => self.admit_unseated(),
        }
    }

    fn admit_unseated(&mut self) -> Result<(), Refusal> {
        self.unseated_messages += 1;
        if self.unseated_messages <= limits::UNSEATED_MESSAGES {
            return Ok(());
        }
        Err(Refusal::new(
            ErrorCode::RateLimited,
            text!("Too many messages without playing. Connect again, and join once."),
        ))
    }

    fn ping(&mut self) -> Flow {
        if self.feed.is_none() && self.unseated_since.elapsed() >= limits::JOIN_WITHIN {
            return self
                .hang_up(Refusal::new(ErrorCode::Unauthorized, text!("No join came. Connect again, and send one.")));
        }
        self.send(&ServerMessage::Ping);
        Flow::Continue(())
    }

    async fn add_news(&mut self) -> Flow {
        let Some(feed) = self.feed.clone().filter(|feed| !feed.awaits_answer()) else { return Flow::Continue(()) };
        match feed.take_answer().await {
            Some(Ok(round)) => self.send(&ServerMessage::Accepted { round }),
            Some(Err(refusal)) => self.refuse(refusal)?,
            None => {}
        }
        if let Err(refusal) = feed.add_news(&mut self.out, self.locale).await {
            return self.lose_seat(refusal);
        }
        if feed.has_finished() {
            self.slot.note_use();
        }
        Flow::Continue(())
    }

    /// After a passing fault the connection is closed, so that its client rejoins and misses no result in silence.
    fn lose_seat(&mut self, refusal: Refusal) -> Flow {
        self.unseat();
        if refusal.retry || refusal.code == ErrorCode::Replaced { self.hang_up(refusal) } else { self.refuse(refusal) }
    }

    fn unseat(&mut self) {
        self.feed = None;
        self.unseated_since = Instant::now();
        self.slot.note_use();
    }

    fn refuse(&mut self, refusal: Refusal) -> Flow {
        self.guard.count(&refusal);
        self.send(&ServerMessage::Error(refusal));
        Flow::Continue(())
    }

    fn hang_up(&mut self, refusal: Refusal) -> Flow {
        self.refuse(refusal)?;
        Flow::Break(())
    }

    fn send(&mut self, message: &ServerMessage) {
        self.out.push(wire::worded_line(message, self.locale));
    }
}
