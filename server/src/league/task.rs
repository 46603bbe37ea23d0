//! A league's task: apply commands, store what they changed, and only then publish and reply.

use std::{ops::ControlFlow, sync::Arc, time::Duration};

use futures_util::TryFutureExt;
use gnumber_protocol::{Refusal, text};
use tokio::{
    sync::{mpsc, watch},
    task::yield_now,
    time::{Instant, sleep, sleep_until},
};

use super::{
    LeagueHandle, LeagueState, Listener, Services, View, builtin_bots,
    command::{Command, Reply},
};
use crate::store::{self, StoreError};

/// Acknowledgements wait for others to share their write, until no command has come for this long. A commit while
/// numbers are still streaming in would cost most sockets a second write in that round.
const BATCH_QUIET: Duration = Duration::from_millis(5);
const BATCH_AT_MOST: Duration = Duration::from_millis(100);
const RETRY_STORE_EVERY: Duration = Duration::from_millis(500);
const INBOX: usize = 4096;

/// Stores whatever is new in `state`, and starts its league.
pub(crate) async fn spawn(mut state: LeagueState, services: &Arc<Services>) -> Result<LeagueHandle, StoreError> {
    let now = Instant::now();
    state.tick(now);
    let writes = state.take_batch().writes;
    if !writes.is_empty() {
        services.store.commit(writes).await?;
    }
    let (views, view) = watch::channel(Arc::new(state.view(now)));
    let (commands, inbox) = mpsc::channel(INBOX);
    let handle = LeagueHandle::new(commands, view, Arc::clone(services));
    let task = Task { state, inbox, views, replies: Vec::new(), pending: None, services: Arc::clone(services) };
    services.tasks.spawn(services.stopping.clone().run_until_cancelled_owned(task.run()));
    services.tasks.spawn(builtin_bots::play(handle.clone()));
    Ok(handle)
}

/// When the commands of the batch that is being gathered came.
#[derive(Clone, Copy)]
struct Pending {
    first: Instant,
    last: Instant,
}

impl Pending {
    fn due(self) -> Instant {
        (self.last + BATCH_QUIET).min(self.first + BATCH_AT_MOST)
    }
}

struct Task {
    state: LeagueState,
    inbox: mpsc::Receiver<(Command, Reply)>,
    views: watch::Sender<Arc<View>>,
    /// Held back until everything that they could reveal is on disk.
    replies: Vec<(Reply, Result<(), Refusal>)>,
    pending: Option<Pending>,
    services: Arc<Services>,
}

impl Task {
    async fn run(mut self) {
        let mut commands = Vec::new();
        let mut timer = std::pin::pin!(sleep_until(Instant::now()));
        loop {
            let wake = self.state.next_tick().into_iter().chain(self.pending.map(Pending::due)).min();
            if let Some(wake) = wake.filter(|&wake| wake != timer.deadline()) {
                timer.as_mut().reset(wake);
            }
            tokio::select! {
                // Numbers that have arrived count, even if the deadline has come too.
                biased;
                count = self.inbox.recv_many(&mut commands, INBOX) => if count == 0 {
                    // The league is being let go, and whoever loads it next must find everything.
                    let _ended = self.commit().await;
                    return;
                },
                () = &mut timer, if wake.is_some() => {}
            }
            let now = Instant::now();
            let has_commands = !commands.is_empty();
            for (command, reply) in commands.drain(..) {
                self.replies.push((reply, self.state.apply(command, now)));
            }
            self.state.tick(now);
            if !self.state.is_dirty() {
                self.send_replies();
                continue;
            }
            let pending = self.pending.get_or_insert(Pending { first: now, last: now });
            if has_commands {
                pending.last = now;
            }
            if self.state.is_urgent() || now >= pending.due() {
                self.pending = None;
                if self.commit().await.is_break() {
                    return;
                }
            } else {
                // The other ready sockets go first, so that one wake-up takes all their numbers.
                yield_now().await;
            }
        }
    }

    /// Breaks once the league is gone from the store.
    async fn commit(&mut self) -> ControlFlow<()> {
        let batch = self.state.take_batch();
        if !batch.writes.is_empty() && self.services.store.commit(batch.writes).await.is_err() {
            return self.recover().await;
        }
        let now = Instant::now();
        if batch.has_opened {
            self.state.restart_clock(now);
        }
        if let Some(closed) = batch.closed {
            self.services.metrics.rounds.inc();
            self.services.metrics.submissions.inc_by(closed.result.numbers.iter().flatten().count() as u64);
        }
        self.publish(self.state.view(now), batch.is_news);
        if batch.is_deleted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Memory may be ahead of the disk, so it is thrown away. The league stands still until the store works, and then
    /// starts from what is stored, as after a crash.
    async fn recover(&mut self) -> ControlFlow<()> {
        let held = self.views.borrow().held_by_store();
        self.replies.iter_mut().for_each(|(_, outcome)| *outcome = Err(store::unavailable()));
        self.publish(held.clone(), true);
        let services = &self.services;
        let uid = self.state.uid();
        let views = &self.views;
        let reload = async {
            loop {
                sleep(RETRY_STORE_EVERY).await;
                match services.store.check().and_then(|()| services.load_league(uid)).await {
                    Ok(stored) => return stored,
                    Err(StoreError::Damaged(problem)) if views.borrow().trouble.is_none() => {
                        let id = &held.info.settings.id;
                        tracing::error!(league = %id, problem, "a league is damaged, and is held until that is mended");
                        let trouble = Some(store::damaged(text!("The league \"{id}\"", id), &problem));
                        views.send_replace(Arc::new(View { trouble, ..held.clone() }));
                    }
                    Err(_) => {}
                }
            }
        };
        let refuse = async {
            while let Some((_, reply)) = self.inbox.recv().await {
                reply.send(Err(views.borrow().trouble.clone().unwrap_or_else(store::unavailable)));
            }
        };
        let stored = tokio::select! { stored = reload => stored, () = refuse => None };
        let Some(stored) = stored else { return ControlFlow::Break(()) };
        self.state = LeagueState::restore(stored, Some(&held));
        self.pending = Some(Pending { first: Instant::now(), last: Instant::now() });
        ControlFlow::Continue(())
    }

    /// Shows the view, and then sends the replies that waited for it.
    fn publish(&mut self, view: View, is_news: bool) {
        self.views.send_if_modified(|published| {
            *published = Arc::new(view);
            is_news
        });
        self.send_replies();
        if is_news {
            self.listeners().for_each(|listener| listener.hear(None));
        }
    }

    fn listeners(&self) -> impl Iterator<Item = Arc<dyn Listener>> + use<> {
        let view = Arc::clone(&self.views.borrow());
        (0..view.info.seats).filter_map(move |seat| view.seats.all()[seat].presence.listener())
    }

    fn send_replies(&mut self) {
        for (reply, outcome) in self.replies.drain(..) {
            reply.send(outcome);
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        // First, so that a connection that takes its seat just now finds the league gone by itself.
        self.inbox.close();
        self.listeners().for_each(|listener| listener.dismiss(self.services.why_gone()));
    }
}
