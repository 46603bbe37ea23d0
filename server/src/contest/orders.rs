//! What the organiser can do to a contest. Each change is stored in one commit with its line in the log.

use std::sync::Arc;

use futures_util::future::try_join_all;
use gnumber_engine::league::{Order, Phase};
use gnumber_protocol::{ErrorCode, Refusal, State, quoted, steers_text};

use super::{
    records::{ContestRecord, write_excuse},
    state::Contest,
};
use crate::{
    league::{Actor, Change, LeagueHandle},
    model::{limits, state_in},
    store::Write,
};

impl Contest {
    /// Runs `work` to its end, while nothing else changes the contest.
    pub(super) async fn exclusively<F: Future<Output = Result<(), Refusal>> + Send>(
        self: &Arc<Self>,
        work: impl FnOnce(Arc<Self>) -> F + Send + 'static,
    ) -> Result<(), Refusal> {
        let contest = Arc::clone(self);
        let in_turn = async move {
            let _changing = contest.changing.lock().await;
            work(Arc::clone(&contest)).await
        };
        self.roster.services().to_the_end(in_turn).await
    }

    /// Repeating an order is harmless.
    pub(crate) async fn order(self: &Arc<Self>, order: Order, actor: Actor) -> Result<(), Refusal> {
        self.exclusively(move |contest| async move { contest.carry_out(order, actor).await }).await
    }

    /// The caller holds `changing`.
    pub(super) async fn carry_out(&self, order: Order, actor: Actor) -> Result<(), Refusal> {
        let (view, roster) = (self.view(), self.roster.view());
        let mut record = view.record.clone();
        let refuse = |fix: &str| {
            let message = format!("Cannot {order} a contest that is {}. {fix}", state_in(view.record.phase));
            Err(Refusal::new(ErrorCode::NotRunning, message))
        };
        record.phase = match (order, record.phase) {
            (Order::Start, Phase::Waiting) if roster.seats.players().next().is_none() => {
                let message = "This contest has no entrants yet. Import a class list, or add players.";
                return Err(Refusal::new(ErrorCode::NotRunning, message));
            }
            (Order::Start, Phase::Waiting | Phase::Playing) | (Order::Resume, Phase::Playing | Phase::Paused) => {
                Phase::Playing
            }
            (Order::Pause, Phase::Playing | Phase::Paused) => Phase::Paused,
            (Order::Stop, _) => Phase::Finished,
            (_, Phase::Waiting) => return refuse("Start it first."),
            (_, Phase::Finished) => return refuse("Make a new one from its roster."),
            _ => return refuse("Use resume."),
        };
        record.settings.group_size = Some(view.group_size(&roster));
        self.store(record, order.to_string(), actor).await?;
        // A second click on resume after a pause finds nothing held, and so shuts nobody out.
        self.attendance.lock().is_released =
            order == Order::Resume && view.record.phase == Phase::Playing && view.is_held;
        self.nudge.notify_one();
        if order == Order::Stop { self.wind_up().await } else { self.align_leagues().await }
    }

    /// Changes `pace_ms` and `deadline_ms`, in the open heat too. The caller has checked their ranges.
    pub(crate) async fn retime(
        self: &Arc<Self>,
        pace_ms: Option<u64>,
        deadline_ms: Option<u64>,
        actor: Actor,
    ) -> Result<(), Refusal> {
        self.exclusively(move |contest| async move {
            let mut record = contest.view().record.clone();
            let rules = &mut record.settings.league;
            (rules.pace_ms, rules.deadline_ms) =
                (pace_ms.unwrap_or(rules.pace_ms), deadline_ms.unwrap_or(rules.deadline_ms));
            let action = format!("set pace_ms to {} and deadline_ms to {}", rules.pace_ms, rules.deadline_ms);
            contest.store(record, action, actor).await?;
            contest.align_leagues().await
        })
        .await
    }

    /// Changes `closes_at`, or without a time drops it.
    pub(crate) async fn close_at(self: &Arc<Self>, time: Option<String>, actor: Actor) -> Result<(), Refusal> {
        self.exclusively(move |contest| async move {
            let mut record = contest.view().record.clone();
            if record.phase != Phase::Waiting {
                return Err(Refusal::new(
                    ErrorCode::NotRunning,
                    "`closes_at` can change only until the contest starts.",
                ));
            }
            let action = time.as_ref().map_or("drop closes_at".to_owned(), |time| format!("set closes_at to {time}"));
            record.settings.closes_at = time;
            contest.store(record, action, actor).await
        })
        .await
    }

    /// Has a heat not count for an entrant. Without a reason, it takes that back.
    pub(crate) async fn excuse(
        self: &Arc<Self>,
        seat: usize,
        heat: u32,
        reason: Option<String>,
        actor: Actor,
    ) -> Result<(), Refusal> {
        let heats = self.view().record.settings.heats;
        if !(1..=heats).contains(&heat) {
            return Err(Refusal::new(
                ErrorCode::NotFound,
                format!("There is no such heat. They count from 1 to {heats}."),
            ));
        }
        let reason = reason.map(|reason| reason.split(steers_text).collect::<Vec<_>>().join(" ").trim().to_owned());
        if reason.as_ref().is_some_and(|reason| !(1..=limits::REASON_CHARS).contains(&reason.chars().count())) {
            return Err(Refusal::bad_request(format!("Give a `reason` of 1 to {} characters.", limits::REASON_CHARS)));
        }
        self.exclusively(move |contest| async move {
            let who = format!("seat {seat} ({})", quoted(&contest.roster.view().seats.all()[seat].record.seat.name));
            let action = match &reason {
                Some(reason) => format!("excuse {who} from heat {heat}: {reason}"),
                None => format!("take back the excuse of {who} from heat {heat}"),
            };
            contest.log(action, vec![write_excuse(&contest.uid, seat, heat, reason.as_deref())], actor).await?;
            contest.publish(|view| {
                let excuses = Arc::make_mut(&mut view.excuses);
                excuses.remove(&(seat, heat));
                excuses.extend(reason.map(|reason| ((seat, heat), reason)));
            });
            Ok(())
        })
        .await
    }

    /// Stores `writes` in one commit with a line for the log.
    pub(crate) async fn log(&self, action: String, writes: Vec<Write>, actor: Actor) -> Result<(), Refusal> {
        self.roster.change(actor, Change::Note { action, writes }).await
    }

    pub(super) async fn store(&self, record: ContestRecord, action: String, actor: Actor) -> Result<(), Refusal> {
        self.log(action, vec![record.write(&self.uid)], actor).await?;
        self.publish(|view| view.record = record);
        Ok(())
    }

    /// Pauses, resumes or retimes the open heat's leagues, where they differ from the contest.
    pub(super) async fn align_leagues(&self) -> Result<(), Refusal> {
        let view = self.view();
        let rules = &view.record.settings.league;
        let change = |league: &LeagueHandle| {
            let info = &league.view().info;
            match (view.record.phase, info.state) {
                (_, State::Finished) => None,
                (Phase::Paused, State::Running | State::Held) => Some(Change::Order(Order::Pause)),
                (Phase::Playing, State::Paused) => Some(Change::Order(Order::Resume)),
                _ => ((info.settings.pace_ms, info.settings.deadline_ms) != (rules.pace_ms, rules.deadline_ms))
                    .then_some(Change::Retime { pace_ms: Some(rules.pace_ms), deadline_ms: Some(rules.deadline_ms) }),
            }
        };
        self.change_leagues(&view.leagues, view.leagues.iter().map(change).collect()).await
    }

    /// Gives each league its change, all at once.
    pub(super) async fn change_leagues(
        &self,
        leagues: &[LeagueHandle],
        changes: Vec<Option<Change>>,
    ) -> Result<(), Refusal> {
        let mut sent = Vec::new();
        for (league, change) in leagues.iter().zip(changes) {
            sent.extend(change.map(|change| async move {
                // It may have played its last round meanwhile.
                league
                    .change(Actor::Server, change)
                    .await
                    .or_else(|refusal| if league.view().is_finished() { Ok(()) } else { Err(refusal) })
            }));
        }
        try_join_all(sent).await.map(drop)
    }

    /// Ends what a finished contest leaves: the leagues of a discarded heat, and last of all the roster.
    pub(super) async fn wind_up(&self) -> Result<(), Refusal> {
        let view = self.view();
        for group in view.heats.get(view.record.played as usize).iter().flat_map(|discarded| &discarded.groups) {
            if let Ok(Some(league)) = self.leagues.find(&group.id).await {
                league.change(Actor::Server, Change::Order(Order::Stop)).await?;
            }
        }
        if self.roster.view().is_finished() {
            return Ok(());
        }
        self.roster.change(Actor::Server, Change::Close).await
    }
}
