//! What happens to hosted contests without anyone asking. Each step compares what is stored with what should be, so
//! it needs nothing special after a crash.

use std::{pin::pin, sync::Arc, time::Duration};

use gnumber_engine::league::{Order, Phase};
use gnumber_protocol::Refusal;
use jiff::Timestamp;
use tokio::time::{Instant, sleep, timeout};

use super::{
    hosting::{Hosting, is_hosted},
    ladder::spent_leagues,
    ledger::Ledger,
    records::{HostedLeague, Stage},
    schedule::final_groups,
    terms::Terms,
};
use crate::{
    contest::{records::HeatRecord, state::Contest},
    league::Actor,
};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Changes that come closer together than this are dealt with at once.
const SHORTEST_PAUSE: Duration = Duration::from_millis(20);

impl Hosting {
    /// Never returns.
    pub(crate) async fn keep_up(self: &Arc<Self>) {
        loop {
            let mut changed = pin!(self.changed.notified());
            changed.as_mut().enable();
            self.look_at_all().await;
            sleep(SHORTEST_PAUSE).await;
            timeout(LOOK_EVERY, changed).await.ok();
        }
    }

    /// What fails is tried again the next time. The store has logged why.
    pub(crate) async fn look_at_all(self: &Arc<Self>) {
        self.runners.forget_silent();
        for contest in self.unfinished() {
            self.move_on(&contest).await.ok();
        }
        for contest in self.finished() {
            if !self.tidy(&contest).await.is_err_and(|refusal| refusal.retry) {
                self.unload(&contest);
            }
        }
    }

    async fn move_on(self: &Arc<Self>, contest: &Arc<Contest>) -> Result<(), Refusal> {
        if self.with(contest, |ledger, terms| Ok(terms.is_due(ledger, Timestamp::now()))).await? {
            contest.order(Order::Start, Actor::Server).await?;
        }
        while let Some(mut heat) = self.with(contest, |ledger, terms| Ok(played_heat(ledger, terms))).await? {
            let close = |contest: Arc<Contest>| async move {
                let view = contest.view();
                heat.dealt = view.closed_heats().last().and_then(|last| last.closed).unwrap_or(heat.dealt);
                if view.record.phase == Phase::Playing { contest.store_heat(heat, Vec::new()).await } else { Ok(()) }
            };
            contest.exclusively(close).await?;
        }
        self.tidy(contest).await
    }

    /// Ends the leases that have run out, and deletes the leagues that no longer count.
    async fn tidy(self: &Arc<Self>, contest: &Arc<Contest>) -> Result<(), Refusal> {
        let spent = self.with(contest, |ledger, terms| {
            ledger.end_leases(|lease| lease.ends <= Instant::now() || !terms.wants(&lease.record));
            Ok(spent_leagues(ledger, terms))
        });
        for HostedLeague { id, stage, .. } in spent.await? {
            // The ledger's row goes last, so that a league is never left behind with nothing to name it.
            self.leagues.delete(&id, None, Actor::Server).await?;
            let forget = move |ledger: &mut Ledger, _: &Terms| {
                ledger.forget_league(stage);
                Ok(())
            };
            self.with(contest, forget).await?;
        }
        Ok(())
    }

    /// Before a contest is deleted: stops it if it is hosted, and deletes the leagues that are in none of its heats.
    pub(crate) async fn wind_up(self: &Arc<Self>, id: &str) -> Result<(), Refusal> {
        let Some(contest) = self.contests.contest(id).await.ok().filter(|contest| is_hosted(contest)) else {
            return Ok(());
        };
        contest.order(Order::Stop, Actor::Organiser).await?;
        // A damaged contest can still be deleted.
        self.tidy(&contest).await.or_else(|refusal| if refusal.retry { Err(refusal) } else { Ok(()) })
    }
}

/// The next heat to close, once all its leagues have been played.
fn played_heat(ledger: &mut Ledger, terms: &Terms) -> Option<HeatRecord> {
    let number = (terms.phase == Phase::Playing).then_some(terms.closed_heats + 1)?;
    let groups = 0..final_groups(ledger, terms, number)?.len();
    let groups = groups.map(|group| Some(ledger.leagues().get(&Stage::Final { heat: number, group })?.group()));
    Some(HeatRecord {
        number,
        dealt: ledger.closing().final_began?,
        closed: Some(Timestamp::now()),
        present: ledger.closing().finalists.clone()?,
        stayed: Vec::new(),
        groups: groups.collect::<Option<_>>()?,
    })
}
