//! Reading a league's past: from the view where it is recent, and otherwise from the store.

use bytes::Bytes;
use gnumber_protocol::{Detail, Numbers, Receipt, Refusal, RoundResult};

use super::{LeagueHandle, View};
use crate::{
    model::{limits, receipts},
    net::{Permit, off_thread},
    store::{self, StoreError},
};

/// No seat's share of a full result is shorter: `null,` and `0,`.
const LEAST_BYTES_PER_SEAT: usize = 7;
const LEAST_BYTES_PER_RESULT: usize = 60;

/// Whom a read from the store is for, which decides whom it waits behind.
#[derive(Clone, Copy)]
pub(crate) enum Reader {
    Anyone,
    /// A seat that is behind, or a bot that reads the latest rounds.
    Player,
    /// Work that has its own permit, or that a round waits for.
    Server,
}

/// Which results to read.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) after: u64,
    pub(crate) limit: u64,
    pub(crate) detail: Detail,
    /// Reading stops with the result that reaches this size.
    pub(crate) bytes: usize,
    pub(crate) reader: Reader,
}

impl Span {
    /// As many results as fit in a page.
    pub(crate) fn after(after: u64, detail: Detail) -> Self {
        Self { after, limit: u64::MAX, detail, bytes: limits::PAGE_BYTES, reader: Reader::Anyone }
    }

    pub(crate) fn by(self, reader: Reader) -> Self {
        Self { reader, ..self }
    }
}

impl LeagueHandle {
    /// `result` messages with their newlines, in order and without gaps. There is at least one, unless the span's
    /// limit is 0 or `view` has no round after it.
    pub(crate) async fn result_lines(&self, view: &View, span: Span) -> Result<Vec<Bytes>, Refusal> {
        Ok(self.read(view, span).await?.0)
    }

    /// The lines, and the permit under which they came from the store, so that work on them can be part of it.
    async fn read(&self, view: &View, span: Span) -> Result<(Vec<Bytes>, Option<Permit>), Refusal> {
        let Span { after, limit, detail, bytes, reader } = span;
        let per_seat = if detail == Detail::Full { LEAST_BYTES_PER_SEAT } else { 0 };
        let could_fit = (bytes / (LEAST_BYTES_PER_RESULT + per_seat * view.info.seats) + 1) as u64;
        let behind = view.info.played.saturating_sub(after);
        let count = behind.min(limit).min(could_fit);
        if count == 0 {
            return Ok((Vec::new(), None));
        }
        if behind <= view.recent.len() as u64 {
            let missed = view.recent.range(view.recent.len() - behind as usize..);
            return Ok((missed.take(count as usize).map(|result| result.line(detail).clone()).collect(), None));
        }
        let permit = match reader {
            Reader::Anyone => Some(self.services().cpu.browsing.permit().await),
            Reader::Player => Some(self.services().cpu.catching_up.permit().await),
            Reader::Server => None,
        };
        let lines =
            self.services().store.result_lines(&view.info.uid, after + 1..=after + count, detail, bytes).await?;
        match lines.is_empty() {
            false => Ok((lines, permit)),
            true if self.is_gone() => Err(self.gone()),
            true => Err(self.name_damage(StoreError::Damaged(format!("round {} is missing", after + 1)))),
        }
    }

    /// As [`Self::result_lines`], parsed.
    pub(crate) async fn results(&self, view: &View, span: Span) -> Result<Vec<RoundResult>, Refusal> {
        if let Some(last) = view.recent.back().filter(|last| last.result.round - 1 == span.after) {
            return Ok(vec![last.result.clone()]);
        }
        let (lines, _permit) = self.read(view, span).await?;
        lines.iter().map(parse).collect::<Result<_, _>>().map_err(|error| self.name_damage(error))
    }

    /// Adds every round of `view` to `total`, a page at a time.
    pub(crate) async fn fold<T: Send + 'static>(
        &self,
        view: &View,
        mut total: T,
        add: fn(&mut T, &RoundResult),
    ) -> Result<T, Refusal> {
        self.check_whole(view).await?;
        let mut after = 0;
        while after < view.info.played {
            let lines = self.result_lines(view, Span::after(after, Detail::Full).by(Reader::Server)).await?;
            after += lines.len() as u64;
            total = self.fold_lines(lines, total, add).await?;
        }
        Ok(total)
    }

    /// Parses `result` lines and adds each to `total`, off the async threads.
    pub(crate) async fn fold_lines<T: Send + 'static>(
        &self,
        lines: Vec<Bytes>,
        mut total: T,
        add: impl Fn(&mut T, &RoundResult) + Send + 'static,
    ) -> Result<T, Refusal> {
        let fold = move || {
            lines.iter().try_for_each(|line| parse(line).map(|result| add(&mut total, &result))).map(|()| total)
        };
        off_thread(move || Ok(fold())).await?.map_err(|error| self.name_damage(error))
    }

    /// Refuses, and names the rounds, if the store lacks any that `view` has played.
    pub(crate) async fn check_whole(&self, view: &View) -> Result<(), Refusal> {
        let outcome = self.services().store.check_rounds(&view.info.uid, view.info.played).await;
        outcome.map_err(|error| if self.is_gone() { self.gone() } else { self.name_damage(error) })
    }

    fn name_damage(&self, error: StoreError) -> Refusal {
        self.services().name_damage(&self.view().info.settings.id, error)
    }

    /// What a seat played in a closed round.
    pub(super) async fn numbers_of(&self, seat: usize, round: u64) -> Result<Option<Numbers>, Refusal> {
        let view = self.view();
        if let Some(recent) = view.recent.iter().find(|recent| recent.result.round == round) {
            return Ok(recent.result.numbers_of(seat));
        }
        let only = Span { limit: 1, ..Span::after(round - 1, Detail::Full).by(Reader::Player) };
        Ok(self.results(&view, only).await?.first().and_then(|result| result.numbers_of(seat)))
    }

    /// A seat's receipts for the closed rounds after `after`, or else for its latest, and whether more follow.
    pub(crate) async fn receipts(
        &self,
        view: &View,
        seat: usize,
        after: Option<u64>,
        limit: u64,
    ) -> Result<(Vec<Receipt>, bool), Refusal> {
        let _permit = self.services().cpu.browsing.permit().await;
        let entries = self.services().store.receipt_entries(&view.info.uid, seat).await?;
        let played = view.info.played;
        let limit = limit.min(limits::RECEIPTS_PAGE);
        let wanted = after.unwrap_or(played.saturating_sub(limit)).min(played) + 1;
        let first = wanted.max(receipts::first_known(&entries)).max(view.seats.all()[seat].record.seat.first_round);
        let last = (first + limit - 1).min(played);
        Ok((receipts::expand(&entries, first..=last), last < played))
    }

    /// What this seat has sent for the round that closes next. No view holds that, so it comes from the store.
    pub(crate) async fn own_numbers(&self, view: &View, seat: usize) -> Result<Option<Numbers>, Refusal> {
        let _permit = self.services().cpu.browsing.permit().await;
        let accepted = self.services().store.submissions(&view.info.uid, view.info.played + 1).await?;
        Ok(accepted.into_iter().find(|&(sender, _)| sender == seat).map(|(_, numbers)| numbers))
    }
}

fn parse(line: &Bytes) -> Result<RoundResult, StoreError> {
    store::parse("a round", line)
}
