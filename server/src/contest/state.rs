//! One contest in memory.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::Duration,
};

use gnumber_engine::league::Phase;
use gnumber_protocol::{
    Refusal,
    answers::{ContestInfo, ContestRankings, SlowPlayer},
};
use parking_lot::Mutex;
use tokio::{
    sync::{Notify, watch},
    time::Instant,
};

use super::{
    records::{self, ContestRecord, HeatRecord},
    view::ContestView,
};
use crate::{league::LeagueHandle, registry::Registry, store::Write};

const SLOWEST_SHOWN: usize = 10;

pub(crate) struct Contest {
    pub(crate) roster: LeagueHandle,
    pub(crate) leagues: Arc<Registry>,
    pub(super) uid: String,
    pub(super) views: watch::Sender<Arc<ContestView>>,
    /// Held while the contest is changed.
    pub(super) changing: tokio::sync::Mutex<()>,
    /// Has the driver look now, and not only at its next tick.
    pub(super) nudge: Notify,
    pub(super) attendance: Mutex<Attendance>,
    /// Why it cannot go on, while it cannot.
    pub(super) trouble: Mutex<Option<Refusal>>,
}

/// What a restart forgets.
#[derive(Default)]
pub(super) struct Attendance {
    /// Until when each entrant who has knocked counts as being at the door.
    pub(super) knocks: HashMap<usize, Instant>,
    /// How long others have waited for each entrant.
    pub(super) waited: HashMap<usize, Duration>,
    /// Whether the organiser has said to play on without the missing.
    pub(super) is_released: bool,
}

impl Contest {
    pub(super) async fn load(roster: LeagueHandle, leagues: Arc<Registry>) -> Result<Arc<Self>, Refusal> {
        let (info, services) = (&roster.view().info, roster.services());
        let stored = records::read(&services.store, &info.uid).await;
        let (record, heats, excuses) = stored.map_err(|error| services.name_damage(&info.settings.id, error))?;
        let view = ContestView {
            record,
            heats,
            leagues: Arc::default(),
            excuses: Arc::new(excuses),
            is_held: false,
            hosted: Arc::default(),
        };
        Ok(Self::new(roster, leagues, view))
    }

    pub(super) fn new(roster: LeagueHandle, leagues: Arc<Registry>, view: ContestView) -> Arc<Self> {
        let (uid, views) = (roster.view().info.uid.clone(), watch::Sender::new(Arc::new(view)));
        let (changing, nudge, attendance, trouble) = Default::default();
        Arc::new(Self { roster, leagues, uid, views, changing, nudge, attendance, trouble })
    }

    pub(crate) fn view(&self) -> Arc<ContestView> {
        Arc::clone(&self.views.borrow())
    }

    pub(super) fn publish(&self, change: impl FnOnce(&mut ContestView)) {
        self.views.send_modify(|view| change(Arc::make_mut(view)));
    }

    pub(super) fn at_door(&self, now: Instant) -> BTreeSet<usize> {
        let (roster, attendance) = (self.roster.view(), self.attendance.lock());
        let has_knocked = |entrant: &usize| attendance.knocks.get(entrant).is_some_and(|&until| now < until);
        roster.seats.players().map(|(entrant, _)| entrant).filter(has_knocked).collect()
    }

    pub(crate) fn info(&self) -> ContestInfo {
        let view = self.view();
        ContestInfo {
            heat: view.open_heat().map(|heat| heat.number),
            held: view.is_held && view.record.phase == Phase::Playing,
            at_door: if view.is_finished() { 0 } else { self.at_door(Instant::now()).len() },
            estimate_s: view.estimate_s(),
            ..view.record.info(&self.uid, self.roster.view().info.seats)
        }
    }

    pub(crate) fn rankings(&self) -> ContestRankings {
        // In this order, so that the roster has every seat that the heats name.
        let (view, roster) = (self.view(), self.roster.view());
        view.rankings(&roster, if view.is_ladder() { view.ladder_places(&roster) } else { view.places(&roster) })
    }

    pub(crate) fn slowest(&self) -> Vec<SlowPlayer> {
        let (roster, waited) = (self.roster.view(), self.attendance.lock().waited.clone());
        let slow = |(seat, record): (usize, &crate::model::SeatRecord)| {
            Some(SlowPlayer { seat, name: record.seat.name.clone(), waited_ms: waited.get(&seat)?.as_millis() as u64 })
        };
        let mut players = Vec::from_iter(roster.seats.players().filter_map(slow));
        players.sort_by_key(|player| std::cmp::Reverse(player.waited_ms));
        players.truncate(SLOWEST_SHOWN);
        players
    }

    /// Stores the next heat, dealt or already played, together with `writes`. The contest finishes when its last heat
    /// closes. The caller holds `changing`.
    pub(super) async fn store_heat(&self, heat: HeatRecord, mut writes: Vec<Write>) -> Result<(), Refusal> {
        let mut record = self.view().record.clone();
        if heat.closed.is_some() {
            let phase = if heat.number == record.settings.heats { Phase::Finished } else { record.phase };
            record = ContestRecord { played: heat.number, phase, ..record };
            tracing::info!(contest = %record.settings.id, heat = heat.number, of = record.settings.heats, "heat played");
        }
        writes.extend([heat.write(&self.uid), record.write(&self.uid)]);
        self.roster.services().store.commit(writes).await?;
        self.publish(|view| {
            view.heats.truncate(heat.number as usize - 1);
            view.heats.push(Arc::new(heat));
            (view.record, view.leagues) = (record, Arc::default());
        });
        Ok(())
    }
}
