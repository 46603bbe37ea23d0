//! The way in to a league, for every transport.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use gnumber_protocol::{ErrorCode, Join, Name, Numbers, Refusal, Token, text};
use tokio::{
    sync::{mpsc, oneshot, watch},
    time::{Instant, sleep_until},
};

use super::{
    Change, Services, View,
    admission::{self, unknown_token},
    command::{Applicant, Command, Reply},
    presence::{Listener, Presence},
};
use crate::{
    course::{CourseNews, Follower},
    model::{Actor, secret::TokenHash},
};

#[derive(Clone)]
pub(crate) struct LeagueHandle(Arc<Inner>);

struct Inner {
    commands: mpsc::Sender<(Command, Reply)>,
    view: watch::Receiver<Arc<View>>,
    services: Arc<Services>,
}

/// Someone who has shown a seat's token.
#[derive(Clone)]
pub(crate) struct Player {
    pub(crate) league: LeagueHandle,
    pub(crate) seat: usize,
    pub(crate) presence: Arc<Presence>,
    token: TokenHash,
}

impl Follower for Inner {
    fn follow(&self, news: CourseNews) -> BoxFuture<'_, ()> {
        // A league that cannot take the news is gone, or will read its course when it is loaded again.
        Box::pin(async {
            let (reply, outcome) = oneshot::channel();
            self.commands.send((Command::Follow(Box::new(news)), Reply::Caller(reply))).await.ok();
            outcome.await.ok();
        })
    }
}

impl LeagueHandle {
    pub(super) fn new(
        commands: mpsc::Sender<(Command, Reply)>,
        view: watch::Receiver<Arc<View>>,
        services: Arc<Services>,
    ) -> Self {
        Self(Arc::new(Inner { commands, view, services }))
    }

    pub(crate) fn view(&self) -> Arc<View> {
        Arc::clone(&self.0.view.borrow())
    }

    /// Always holds the latest view, but wakes only for a round, a change of state or an organiser's action: not for a
    /// join or a submission. It closes when the league is deleted or the server stops.
    pub(crate) fn subscribe(&self) -> watch::Receiver<Arc<View>> {
        self.0.view.clone()
    }

    pub(crate) fn services(&self) -> &Services {
        &self.0.services
    }

    /// Has the league hear of every change to its course, for as long as it is in memory.
    pub(crate) async fn follow_course(&self, uid: &str) -> Result<(), Refusal> {
        Ok(self.services().courses.add_follower(uid, Arc::<Inner>::clone(&self.0)).await?)
    }

    /// Whether anyone else holds this league.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    pub(crate) fn is_gone(&self) -> bool {
        self.0.commands.is_closed()
    }

    /// Why the league's task has ended.
    pub(crate) fn gone(&self) -> Refusal {
        self.services().why_gone()
    }

    /// Returns once the command's effects are on disk and in the view.
    pub(super) async fn send(&self, command: Command) -> Result<(), Refusal> {
        let (reply, outcome) = oneshot::channel();
        self.0.commands.send((command, Reply::Caller(reply))).await.map_err(|_| self.gone())?;
        outcome.await.unwrap_or_else(|_| Err(self.gone()))
    }

    /// The caller must have checked that `actor` may do this.
    pub(crate) async fn change(&self, actor: Actor, change: Change) -> Result<(), Refusal> {
        self.send(Command::Change(Box::new(change), actor)).await
    }

    pub(crate) fn player(&self, token: TokenHash) -> Result<Player, Refusal> {
        let view = self.view();
        let seat = view.seats.seat_of(&token).ok_or_else(unknown_token)?;
        Ok(Player { league: self.clone(), seat, presence: Arc::clone(&view.seats.all()[seat].presence), token })
    }

    /// Returns to the seat of the join's token, or takes a new one.
    pub(crate) async fn join(&self, join: &Join) -> Result<(Player, Token), Refusal> {
        let view = self.view();
        if join.uid.as_ref().is_some_and(|uid| *uid != view.info.uid) {
            let message = text!("The league that you played in is gone, and a new one has its id. Join without `uid`.");
            return Err(Refusal::new(ErrorCode::NotFound, message));
        }
        let token = admission::token(join)?;
        let hash = TokenHash::from(&token);
        let name = admission::check(&view, join).and_then(|()| admission::new_name(join));
        match (self.player(hash), &name) {
            (Ok(returning), _) => returning.presence.admit()?,
            // Refused here, so that guessing costs the league's task nothing.
            (Err(_), Err(refusal)) => return Err(refusal.clone()),
            (Err(_), Ok(_)) => {
                if let Some(opening) = view.newcomers_from.filter(|&opening| opening > Instant::now()) {
                    sleep_until(opening).await;
                }
            }
        }
        self.send(Command::Join(Box::new(Applicant { token: hash, name, alias: None }))).await?;
        Ok((self.player(hash)?, token))
    }

    /// Gives the player `alias` the seat of `token`, or a new one. The caller must have checked that she may have it.
    pub(crate) async fn join_as(
        &self,
        alias: String,
        token: TokenHash,
        name: Result<Name, Refusal>,
    ) -> Result<Player, Refusal> {
        self.send(Command::Join(Box::new(Applicant { token, name, alias: Some(alias) }))).await?;
        self.player(token)
    }

    /// Has a league that closes by the clock count its open round, even if only built-in bots enter it.
    pub(crate) async fn watch(&self) -> Result<(), Refusal> {
        self.send(Command::Watch).await
    }
}

impl Player {
    /// Fails once the seat has been removed or its token reissued.
    pub(crate) fn check(&self, view: &View) -> Result<(), Refusal> {
        let record = &view.seats.all()[self.seat].record;
        if !record.seat.removed && record.people.iter().any(|person| person.has_token(self.token)) {
            Ok(())
        } else {
            Err(unknown_token())
        }
    }

    /// For a player who has a token but has never joined.
    pub(crate) async fn arrive(&self) -> Result<(), Refusal> {
        self.league.send(Command::Arrive { token: self.token }).await
    }

    /// Succeeds once the numbers are on disk, and again for the same numbers, even after the round has closed.
    pub(crate) async fn submit(&self, round: u64, numbers: Result<Numbers, Refusal>) -> Result<(), Refusal> {
        self.admit_for(round)?;
        let sent = numbers.as_ref().ok().copied();
        let answer = self.league.send(Command::Submit { token: self.token, round, numbers }).await;
        self.outcome(round, sent, answer).await
    }

    /// Submits without waiting: `listener` hears the league's answer, which [`Self::outcome`] then completes.
    pub(crate) async fn submit_for(
        &self,
        listener: Arc<dyn Listener>,
        round: u64,
        numbers: Result<Numbers, Refusal>,
    ) -> Result<(), Refusal> {
        self.admit_for(round)?;
        let command = (Command::Submit { token: self.token, round, numbers }, Reply::Listener(listener));
        self.league.0.commands.send(command).await.map_err(|_| self.league.gone())
    }

    /// The league calls every submission for a closed round late. Only the round's result tells whether it is a repeat.
    pub(crate) async fn outcome(
        &self,
        round: u64,
        sent: Option<Numbers>,
        answer: Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        match answer {
            Err(late) if late.code == ErrorCode::Late => {
                if self.league.numbers_of(self.seat, round).await? == sent {
                    Ok(())
                } else {
                    Err(late)
                }
            }
            outcome => outcome.map_err(|refusal| refusal.in_round(round)),
        }
    }

    pub(crate) async fn pass(&self, round: u64) -> Result<(), Refusal> {
        self.admit_for(round)?;
        self.league.send(Command::Pass { token: self.token, round }).await
    }

    pub(crate) async fn rename(&self, name: Name) -> Result<(), Refusal> {
        self.league.send(Command::Rename { token: self.token, name }).await
    }

    fn admit_for(&self, round: u64) -> Result<(), Refusal> {
        let played = self.league.0.view.borrow().info.played;
        self.presence.admit_for(round, played)
    }
}
