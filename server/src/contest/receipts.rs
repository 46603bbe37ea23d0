//! An entrant's receipts over a whole contest, for an appeal.

use gnumber_protocol::{
    Receipt, Refusal,
    answers::{HeatReceipts, ReceiptRange},
    text,
};

use super::handle::Contest;
use crate::league::{LeagueHandle, View};

impl Contest {
    pub(crate) async fn receipts(&self, entrant: usize) -> Result<Vec<HeatReceipts>, Refusal> {
        let view = self.view();
        let counted = view.counted_heats(entrant);
        let mut heats = Vec::new();
        for (groups, heat) in Vec::from_iter(view.shown_heats().zip(1..)) {
            let excuse = view.excuses.get(&(entrant, heat)).cloned();
            let mut receipts =
                HeatReceipts { heat, counted: counted.contains(&heat), excuse, ..HeatReceipts::default() };
            if let Some((group, seat)) = groups.iter().find_map(|group| Some((group, group.seat_of(entrant)?)))
                && let Some(league) = self.leagues.find(&group.id).await?
            {
                let played = league.view();
                receipts.league = Some(group.id.clone());
                receipts.score = played.standings.tally(seat).score;
                receipts.version = group.version_of(entrant);
                receipts.problem = group.result.as_ref().and_then(|result| result.problems.get(&entrant).cloned());
                receipts.ranges = ranges(&league, &played, seat).await?;
            }
            if receipts.version.is_none() && view.entrants[entrant].playing().is_some() {
                receipts.problem =
                    Some(text!("The bot did not play, because the organiser had removed this player at the time."));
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
            let Receipt { outcome, round, .. } = *receipt;
            let time = time.to_string();
            match ranges.last_mut().filter(|range| range.outcome == outcome) {
                Some(range) => {
                    range.last_round = round;
                    range.to = time;
                }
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
