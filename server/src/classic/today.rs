//! What "today" covers: the day (UTC) in rooms 0 and 1, and the whole game in any other, even past midnight.

use gnumber_engine::Standings;
use gnumber_protocol::{Detail, Refusal, RoundResult};
use jiff::Timestamp;

use super::room::Room;
use crate::{
    hub::Hub,
    league::{Reader, Span, View},
    limits,
};

const DAY_SECONDS: i64 = 24 * 60 * 60;

/// The day's totals so far, so that each round is read once.
#[derive(Default)]
pub(super) struct Today {
    start: Option<Timestamp>,
    /// The last round of the days before.
    after: u64,
    standings: Standings,
}

pub(super) fn start_of_today() -> Timestamp {
    let now = Timestamp::now().as_second();
    Timestamp::from_second(now - now.rem_euclid(DAY_SECONDS)).unwrap_or_default()
}

impl Today {
    async fn roll_over(&mut self, hub: &Hub, view: &View) -> Result<(), Refusal> {
        let start = start_of_today();
        if self.start != Some(start) {
            let after = hub.services.store.last_round_before(&view.info.uid, start).await?;
            *self = Self { start: Some(start), after, standings: Standings::default() };
        }
        Ok(())
    }
}

impl Room {
    /// The round that today's rounds follow.
    pub(super) async fn before_today(&self, hub: &Hub, view: &View) -> Result<u64, Refusal> {
        if !self.is_house() {
            return Ok(0);
        }
        let mut today = self.today.lock().await;
        today.roll_over(hub, view).await?;
        Ok(today.after.min(view.info.played))
    }

    pub(super) async fn standings_today(&self, hub: &Hub, view: &View) -> Result<Standings, Refusal> {
        if !self.is_house() {
            return Ok(view.standings.clone());
        }
        let mut today = self.today.lock().await;
        today.roll_over(hub, view).await?;
        let counted = today.after + today.standings.rounds();
        let add = |result| today.standings.record(&result);
        self.each_result(view, counted, view.info.played, Detail::Full, add).await?;
        Ok(today.standings.clone())
    }

    /// Visits the closed rounds after `after` and up to `last`, oldest first.
    pub(super) async fn each_result(
        &self,
        view: &View,
        mut after: u64,
        last: u64,
        detail: Detail,
        mut visit: impl FnMut(RoundResult),
    ) -> Result<(), Refusal> {
        let entries_a_round = if detail == Detail::Full { view.info.seats as u64 } else { 1 };
        let is_short = last.saturating_sub(after) * entries_a_round <= limits::CLASSIC_SHORT_ANSWER;
        let reader = if is_short { Reader::Player } else { Reader::Anyone };
        while after < last.min(view.info.played) {
            let span = Span { limit: last - after, ..Span::after(after, detail).by(reader) };
            let page = self.league.results(view, span).await?;
            after += page.len() as u64;
            page.into_iter().for_each(&mut visit);
        }
        Ok(())
    }
}
