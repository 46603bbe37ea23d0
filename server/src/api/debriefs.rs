//! Debriefs, worked out once for all who ask, and never on a league's task or an async thread.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use gnumber_debrief::{Debrief, Debriefer, Figures, Readiness};
use gnumber_protocol::{Detail, LeagueId, Name, Refusal};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

use crate::{
    contest::Contest,
    league::{LeagueHandle, Player, Reader, Span, View},
    net::off_thread,
    practice,
};

/// A stream is silent while it waits for a debrief, and clients give up on one that is silent for 15 s.
const STREAM_WAIT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Debriefs {
    /// The largest takes about 10 MB.
    leagues: Kept<Known, 8>,
    /// Room for the usual contest of 1000 entrants, at about 5 kB a league.
    contest_leagues: Kept<Arc<Findings>, 2000>,
}

/// What a contest needs of one finished league. It has no names, and so never goes out of date.
pub(crate) struct Findings {
    /// By the league's seat.
    pub(crate) figures: Vec<Figures>,
    pub(crate) readiness: Vec<Readiness>,
}

struct Known {
    published: Instant,
    facts: Facts,
    debrief: Arc<Debrief>,
}

/// All that can change a debrief: the rounds played, and each seat's name and late answers.
#[derive(PartialEq)]
struct Facts(u64, Vec<(usize, Name, u64)>);

impl Facts {
    fn of(view: &View) -> Self {
        Self(view.info.played, view.rankings().into_iter().map(|row| (row.seat, row.name, row.late)).collect())
    }
}

impl Debriefs {
    /// The debrief of the league as it is now, or as it is a little later.
    pub(crate) async fn of(&self, league: &LeagueHandle) -> Result<Arc<Debrief>, Refusal> {
        let asked = league.view();
        let turn = self.leagues.turn(&asked.info.uid);
        let mut known = turn.lock().await;
        // A running league is always newer than its debrief, so it is enough to be newer than the question.
        if let Some(known) =
            known.as_ref().filter(|known| known.published > asked.published || known.facts == Facts::of(&asked))
        {
            return Ok(Arc::clone(&known.debrief));
        }
        let view = league.view();
        let debrief = Arc::new(work_out(league, &view).await?);
        *known = Some(Known { published: view.published, facts: Facts::of(&view), debrief: Arc::clone(&debrief) });
        Ok(debrief)
    }

    /// What a stream tells its bot at the end. A busy server leaves the advice out, rather than hold back the standing.
    pub(crate) async fn last_words(&self, Player { league, seat, .. }: &Player) -> Vec<String> {
        let debrief = timeout(STREAM_WAIT, self.of(league)).await.ok().and_then(Result::ok);
        let advice = debrief.map(|debrief| debrief.advice(*seat)).unwrap_or_default();
        [advice, practice::verdict(&league.view(), *seat)].concat()
    }

    /// Of a league of one of the contest's closed heats, or of its ladder.
    pub(crate) async fn findings(&self, contest: &Contest, id: &LeagueId) -> Result<Arc<Findings>, Refusal> {
        // The ladder deletes leagues and may use their ids again. A heat's are known without loading them.
        let owner = if contest.view().is_ladder() { &contest.leagues.league(id).await? } else { &contest.roster };
        let turn = self.contest_leagues.turn(&format!("{} {id}", owner.view().info.uid));
        let mut known = turn.lock().await;
        if let Some(findings) = known.as_ref() {
            return Ok(Arc::clone(findings));
        }
        let league = contest.leagues.league(id).await?;
        let Debrief { players, readiness, .. } = work_out(&league, &league.view()).await?;
        let figures = players.into_iter().map(|player| player.figures).collect();
        Ok(Arc::clone(known.insert(Arc::new(Findings { figures, readiness }))))
    }
}

/// The `MOST` things that were wanted last, newest first.
struct Kept<T, const MOST: usize>(Mutex<VecDeque<(String, Arc<Turn<T>>)>>);

/// Whoever holds this works the thing out, and those who wait for it find it done.
type Turn<T> = tokio::sync::Mutex<Option<T>>;

impl<T, const MOST: usize> Default for Kept<T, MOST> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T, const MOST: usize> Kept<T, MOST> {
    fn turn(&self, key: &str) -> Arc<Turn<T>> {
        let mut kept = self.0.lock();
        let found = kept.iter().position(|(known, _)| known == key).and_then(|index| kept.remove(index));
        let (key, turn) = found.unwrap_or_else(|| (key.to_owned(), Arc::default()));
        kept.push_front((key, Arc::clone(&turn)));
        kept.truncate(MOST);
        turn
    }
}

/// One permit covers all of it, so that few debriefs are in the making at once.
async fn work_out(league: &LeagueHandle, view: &View) -> Result<Debrief, Refusal> {
    let _permit = league.services().cpu.bulk.permit().await;
    league.check_whole(view).await?;
    let mut debriefer = Debriefer::new(&view.info.settings, view.info.played, view.rankings());
    let mut after = debriefer.skips();
    while after < view.info.played {
        let lines = league.result_lines(view, Span::after(after, Detail::Full).by(Reader::Server)).await?;
        after += lines.len() as u64;
        debriefer = league.fold_lines(lines, debriefer, Debriefer::record).await?;
    }
    off_thread(move || Ok(debriefer.finish())).await
}
