//! A contest's task: apply commands, store what they changed, and only then publish and reply.
//!
//! It wakes for a command, for a league that has changed its state, and for a deadline. Each time it compares what is
//! stored with what is there and does what is missing, so it needs nothing special after a crash.

use std::{mem, ops::ControlFlow, sync::Arc, time::Duration};

use futures_util::future::try_join_all;
use gnumber_engine::league::Order;
use gnumber_protocol::{Refusal, text};
use jiff::Timestamp;
use tokio::{
    sync::{Notify, mpsc, watch},
    task::JoinSet,
    time::{Instant, sleep, sleep_until},
};

use super::{
    handle::{Command, Contest, Reply},
    records::Rows,
    runners::Runners,
    state::ContestState,
    view::ContestView,
};
use crate::{
    league::{Change, LeagueHandle, Services},
    model::Actor,
    registry::Registry,
    store::{self, StoreError, Write},
};

const INBOX: usize = 4096;
const RETRY_AFTER: Duration = Duration::from_millis(500);
/// A timer does not run while its machine is asleep, so the time of day is looked at this often until `closes_at`.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
/// More would keep the one writer from the leagues that are being played.
const DELETIONS_A_COMMIT: usize = 20;

pub(super) async fn load(services: &Services, runners: &Arc<Runners>, uid: &str) -> Result<ContestState, StoreError> {
    let rows = Rows::read(&services.store, uid).await?;
    let course = services.courses.get(&rows.contest.record.class.course).await?;
    ContestState::restore(rows, course, Arc::clone(runners))
}

/// Stores whatever is new in `state`, and starts its contest.
pub(super) async fn spawn(
    mut state: ContestState,
    services: &Arc<Services>,
    leagues: &Arc<Registry>,
) -> Result<Arc<Contest>, StoreError> {
    let writes = state.take_writes();
    if !writes.is_empty() {
        services.store.commit(writes).await?;
    }
    let course = state.view.course.uid.clone();
    let (commands, inbox) = mpsc::channel(INBOX);
    let (views, view) = watch::channel(Arc::new(state.view.clone()));
    let contest = Arc::new(Contest {
        commands,
        views: view,
        ending: services.stopping.child_token(),
        runners: Arc::clone(&state.runners),
        services: Arc::clone(services),
        leagues: Arc::clone(leagues),
    });
    let task = Task {
        state,
        inbox,
        views,
        replies: Vec::new(),
        league_news: Arc::default(),
        league_watchers: JoinSet::new(),
        services: Arc::clone(services),
        leagues: Arc::clone(leagues),
    };
    services.tasks.spawn(contest.ending.clone().run_until_cancelled_owned(task.run()));
    services.courses.add_follower(&course, Arc::<Contest>::clone(&contest)).await?;
    Ok(contest)
}

struct Task {
    state: ContestState,
    inbox: mpsc::Receiver<Command>,
    views: watch::Sender<Arc<ContestView>>,
    /// Held back until everything that they could reveal is on disk.
    replies: Vec<Reply>,
    /// Told when a league of the open heat has changed its state. Waking with every round would slow the leagues.
    league_news: Arc<Notify>,
    league_watchers: JoinSet<()>,
    services: Arc<Services>,
    leagues: Arc<Registry>,
}

impl Task {
    async fn run(mut self) {
        let mut commands = Vec::new();
        loop {
            // Before the contest looks, or an upload that ends in between would wake nobody.
            let has_uploads = !self.state.uploads.is_empty();
            self.advance();
            if self.commit().await.is_err() {
                if self.recover().await.is_break() {
                    return;
                }
                continue;
            }
            let trouble = self.run_leagues().await.err();
            self.note_trouble(trouble);
            self.publish();
            for reply in self.replies.drain(..) {
                reply(Ok(()));
            }

            let wake = self.next_wake();
            let awaits_uploads = self.state.awaits_finalists() && has_uploads;
            tokio::select! {
                count = self.inbox.recv_many(&mut commands, INBOX) => if count == 0 {
                    return;
                },
                () = self.league_news.notified() => {}
                () = self.state.uploads.wait(), if awaits_uploads => {}
                () = sleep_until(wake.unwrap_or_else(Instant::now)), if wake.is_some() => {}
            }
            for command in commands.drain(..) {
                self.replies.push(command(Ok(&mut self.state)));
            }
        }
    }

    /// Does whatever is due, in memory.
    fn advance(&mut self) {
        let state = &mut self.state;
        state.attendance.wake = None;
        state.watch_deadlines(Timestamp::now());
        if state.view.is_hosted() {
            state.advance_hosted(Instant::now());
        } else {
            state.advance_connected(Instant::now());
        }
    }

    fn next_wake(&self) -> Option<Instant> {
        let now = Instant::now();
        let view = &self.state.view;
        if view.trouble.is_some() {
            return Some(now + RETRY_AFTER);
        }
        if !self.state.spent.is_empty() || self.state.has_unsaved() {
            return Some(now);
        }
        let deadline = view.next_deadline().map(|deadline| {
            let left = Duration::try_from(Timestamp::now().duration_until(deadline)).unwrap_or_default();
            now + left.min(LONGEST_SLEEP)
        });
        let leases = self.state.leases.values().map(|lease| lease.ends);
        leases.chain(deadline).chain(self.state.attendance.wake).min()
    }

    async fn commit(&mut self) -> Result<(), StoreError> {
        let count = self.state.spent.len().min(DELETIONS_A_COMMIT);
        let mut deleted = Vec::new();
        for group in Vec::from_iter(self.state.spent.drain(..count)) {
            self.state.unsaved.delete_group(&group);
            // A league that was returned just now, and is already spent, is not in the store yet.
            let found = self.state.unsaved.uid_of_league(&group.id);
            let stored = self.services.store.find_league(&group.id).await?.map(|(uid, _)| uid);
            if let Some(uid) = found.or(stored).filter(|_| group.result.is_some()) {
                self.state.unsaved.writes.push(Write::Delete { league: uid.into() });
                deleted.push(group.id.clone());
            }
        }
        let writes = self.state.take_writes();
        if writes.is_empty() {
            return Ok(());
        }
        self.services.store.commit(writes).await?;
        if !deleted.is_empty() {
            self.leagues.forget(&deleted).await;
        }
        if self.state.view.is_hosted() {
            self.state.runners.work.notify_waiters();
        }
        Ok(())
    }

    /// Makes the leagues of the open heat, and gives them their orders.
    async fn run_leagues(&mut self) -> Result<(), Refusal> {
        let view = self.state.view.clone();
        if view.is_finished() {
            return self.wind_up(&view).await;
        }
        if let Some(groups) = view.open_heat().filter(|_| view.leagues.is_empty()) {
            let leagues = try_join_all(groups.iter().map(|group| view.league_of(group, &self.leagues))).await?;
            self.league_watchers = JoinSet::new();
            for league in &leagues {
                self.league_watchers.spawn(watch_state(league.clone(), Arc::clone(&self.league_news)));
            }
            self.state.open_leagues(leagues, Instant::now());
            self.leagues.sweep().await;
        }
        let changes = self.state.league_changes(Instant::now());
        let outcome = try_join_all(changes.into_iter().map(|(league, change)| tell(league, change))).await;
        // If an order was not stored, the wait that led to it begins again.
        outcome.map(drop).inspect_err(|_| self.state.attendance.start_afresh(Instant::now()))
    }

    /// Stops the leagues of a discarded heat. Once nothing is left to do, the contest needs no task after a restart.
    async fn wind_up(&mut self, view: &ContestView) -> Result<(), Refusal> {
        if view.record.is_wound_up || !self.state.spent.is_empty() {
            return Ok(());
        }
        for group in view.schedule.unplayed().filter(|_| !view.is_hosted()) {
            if let Ok(Some(league)) = self.leagues.find(&group.id).await {
                tell(league, Change::Order(Order::Stop)).await?;
            }
        }
        self.state.view.leagues = Arc::default();
        self.state.record_mut().is_wound_up = true;
        Ok(())
    }

    fn note_trouble(&mut self, trouble: Option<Refusal>) {
        if let Some(error) = trouble.as_ref().filter(|_| self.state.view.trouble.is_none()) {
            tracing::error!(contest = %self.state.view.settings().id, %error, "a contest cannot go on yet");
        }
        self.state.view.trouble = trouble;
    }

    fn publish(&mut self) {
        let is_news = mem::take(&mut self.state.is_news);
        self.views.send_if_modified(|published| {
            *published = Arc::new(self.state.view.clone());
            is_news
        });
    }

    /// Memory may be ahead of the disk, so it is thrown away. The contest stands still until the store works, and then
    /// starts from what is stored, as after a crash.
    async fn recover(&mut self) -> ControlFlow<()> {
        for reply in self.replies.drain(..) {
            reply(Err(store::unavailable()));
        }
        let Self { state, inbox, views, services, .. } = self;
        let id = state.view.settings().id.clone();
        let uid = state.view.record.uid.clone();
        let runners = Arc::clone(&state.runners);
        let reload = async {
            loop {
                sleep(RETRY_AFTER).await;
                if services.store.check().await.is_err() {
                    continue;
                }
                match load(services, &runners, &uid).await {
                    Ok(state) => return state,
                    Err(StoreError::Damaged(problem)) => {
                        let trouble = store::damaged(text!("The contest \"{id}\"", id), &problem);
                        views.send_modify(|view| Arc::make_mut(view).trouble = Some(trouble));
                    }
                    Err(_) => {}
                }
            }
        };
        let refuse = async {
            while let Some(command) = inbox.recv().await {
                let refusal = views.borrow().trouble.clone().unwrap_or_else(store::unavailable);
                command(Err(refusal))(Ok(()));
            }
        };
        tokio::select! {
            mut reloaded = reload => {
                reloaded.uploads = state.uploads.clone();
                *state = reloaded;
                ControlFlow::Continue(())
            }
            () = refuse => ControlFlow::Break(()),
        }
    }
}

/// Tells `news` of each change of a league's state, up to its finish.
async fn watch_state(league: LeagueHandle, news: Arc<Notify>) {
    let mut views = league.subscribe();
    loop {
        let view = Arc::clone(&views.borrow_and_update());
        news.notify_one();
        if view.is_finished() || views.wait_for(|newer| newer.revision != view.revision).await.is_err() {
            return;
        }
    }
}

async fn tell(league: LeagueHandle, change: Change) -> Result<(), Refusal> {
    let outcome = league.change(Actor::Server, change).await;
    // It may have played its last round meanwhile.
    if league.view().is_finished() { Ok(()) } else { outcome }
}
