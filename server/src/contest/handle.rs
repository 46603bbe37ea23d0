//! The way in to a contest.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use gnumber_protocol::{ErrorCode, Refusal, answers::ContestInfo, runner::BotReport, text};
use jiff::Timestamp;
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

use super::{
    attempt::TriedLeague,
    hand_ins::{Sender, Upload},
    records::{check_subject, read_file, read_report},
    runners::Runners,
    state::ContestState,
    view::ContestView,
};
use crate::{
    course::{CourseNews, Follower},
    league::Services,
    model::Actor,
    net::off_thread,
    registry::Registry,
};

/// It is given the state, or why there is none to be had.
pub(super) type Command = Box<dyn FnOnce(Result<&mut ContestState, Refusal>) -> Reply + Send>;
/// It is given whether the command's effects have been stored.
pub(super) type Reply = Box<dyn FnOnce(Result<(), Refusal>) + Send>;

pub(crate) struct Contest {
    pub(super) commands: mpsc::Sender<Command>,
    pub(super) views: watch::Receiver<Arc<ContestView>>,
    /// Ends its task, for a deletion.
    pub(super) ending: CancellationToken,
    pub(super) runners: Arc<Runners>,
    pub(crate) services: Arc<Services>,
    pub(crate) leagues: Arc<Registry>,
}

impl Contest {
    pub(crate) fn view(&self) -> Arc<ContestView> {
        Arc::clone(&self.views.borrow())
    }

    pub(crate) fn info(&self) -> ContestInfo {
        self.view().info(self.runners.leagues_at_once())
    }

    /// Has the contest's task run `command`, and returns once its effects are on disk and in the view.
    ///
    /// A command that refuses must do so before it changes anything.
    pub(crate) async fn ask<T: Send + 'static>(
        &self,
        command: impl FnOnce(&mut ContestState) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        let command: Command = Box::new(move |state| {
            let outcome = state.and_then(command);
            Box::new(move |stored| drop(reply.send(stored.and(outcome))))
        });
        self.commands.send(command).await.map_err(|_| self.gone())?;
        answer.await.unwrap_or_else(|_| Err(self.gone()))
    }

    /// Why its task has ended.
    pub(super) fn gone(&self) -> Refusal {
        if self.services.stopping.is_cancelled() {
            return self.services.why_gone();
        }
        Refusal::new(ErrorCode::NotFound, text!("This contest has been deleted.")).because("no_contest")
    }

    /// Hands in each entrant's code from an earlier contest of the course.
    pub(crate) async fn copy_code_from(&self, earlier: &ContestView, actor: Actor) -> Result<(), Refusal> {
        for (seat, entrant) in self.view().entrants.iter().enumerate() {
            // Teams may have changed, so it is the newest code of any of its students.
            let is_member = |student| entrant.holder.students.contains(student);
            let theirs = earlier.entrants.iter().filter(|other| other.holder.students.iter().any(is_member));
            let newest = theirs.filter_map(|other| other.code()).max_by_key(|code| code.time());
            let Some(code) = newest.filter(|_| !entrant.occupant.is_removed).cloned() else { continue };
            let file = read_file(&self.services.store, &code.shown.sha256).await?;
            let upload =
                off_thread(move || Upload::inspect(&code.shown.filename, file.into(), code.chosen_start, None)).await?;
            self.ask(move |state| state.hand_in(seat, Sender::Organiser, upload, Timestamp::now())).await?;
        }
        let action = text!("hand in the code of \"{id}\"", id = earlier.settings().id);
        self.ask(move |state| {
            state.log(&action, &actor);
            Ok(())
        })
        .await
    }

    pub(crate) async fn first_league_of_try(&self, seat: usize, uid: String) -> Result<Arc<TriedLeague>, Refusal> {
        self.ask(move |state| state.first_league_of_try(seat, &uid)).await
    }

    pub(crate) async fn report_of_check(&self, seat: usize, version: u32) -> Result<BotReport, Refusal> {
        self.report_of_league(seat, &check_subject(version)).await
    }

    pub(crate) async fn report_of_league(&self, seat: usize, league: &str) -> Result<BotReport, Refusal> {
        read_report(&self.services.store, &self.view().record.uid, league, seat).await
    }
}

impl Follower for Contest {
    fn follow(&self, news: CourseNews) -> BoxFuture<'_, ()> {
        let follow = |state: &mut ContestState| {
            state.follow(news);
            Ok(())
        };
        // A contest that cannot take the news is gone, or will read its course when it is loaded again.
        Box::pin(async { self.ask(follow).await.unwrap_or_default() })
    }
}
