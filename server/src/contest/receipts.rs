//! An entrant's receipts over a whole contest, for an appeal.

use gnumber_protocol::{
    Refusal,
    answers::{HeatReceipts, ReceiptRange},
};

use super::state::Contest;
use crate::league::{LeagueHandle, View};

impl Contest {
    pub(crate) async fn receipts(&self, entrant: usize) -> Result<Vec<HeatReceipts>, Refusal> {
        let (view, mut heats) = (self.view(), Vec::new());
        for heat in view.counted_heats() {
            let excuse = view.excuses.get(&(entrant, heat.number)).cloned();
            let mut receipts = HeatReceipts { heat: heat.number, league: None, score: 0, excuse, ranges: Vec::new() };
            if let Some((index, seat)) = heat.find(entrant)
                && let Some(league) = self.leagues.find(&heat.groups[index].id).await?
            {
                let played = league.view();
                (receipts.league, receipts.score) =
                    (Some(played.info.settings.id.clone()), played.standings.tally(seat).score);
                receipts.ranges = ranges(&league, &played, seat).await?;
            }
            heats.push(receipts);
        }
        Ok(heats)
    }
}

async fn ranges(league: &LeagueHandle, view: &View, seat: usize) -> Result<Vec<ReceiptRange>, Refusal> {
    let mut ranges: Vec<ReceiptRange> = Vec::new();
    loop {
        let after = ranges.last().map_or(0, |range| range.last_round);
        let (receipts, _) = league.receipts(view, seat, Some(after), u64::MAX).await?;
        let Some((first, last)) = receipts.first().zip(receipts.last()) else { return Ok(ranges) };
        league.check_whole(view).await?;
        let times = league.services().store.close_times(&view.info.uid, first.round..=last.round).await?;
        for (receipt, time) in receipts.iter().zip(times) {
            let (outcome, round, time) = (receipt.outcome, receipt.round, time.to_string());
            match ranges.last_mut().filter(|range| range.outcome == outcome) {
                Some(range) => (range.last_round, range.to) = (round, time),
                None => ranges.push(ReceiptRange {
                    outcome,
                    first_round: round,
                    last_round: round,
                    from: time.clone(),
                    to: time,
                }),
            }
        }
    }
}
