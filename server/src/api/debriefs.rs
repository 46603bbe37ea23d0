//! Debriefs, worked out once for all who ask, and never on a league's task or an async thread.

use std::{sync::Arc, time::Duration};

use gnumber_debrief::{Debrief, Debriefer, Figures, Readiness, advice};
use gnumber_protocol::{Detail, LeagueId, Name, Refusal, SeatStatus, Text};
use quick_cache::sync::Cache;
use tokio::{
    sync::Mutex,
    time::{Instant, timeout},
};

use crate::{
    contest::Contest,
    league::{LeagueHandle, Player, Reader, Span, View},
    net::off_thread,
    practice,
};

/// A stream is silent while it waits for a debrief, and clients give up on one that is silent for 15 s.
const STREAM_WAIT: Duration = Duration::from_secs(5);
/// The largest takes about 10 MB.
const KEPT_DEBRIEFS: usize = 8;
/// Room for the usual contest of 1000 entrants, at about 5 kB a league.
const KEPT_FINDINGS: usize = 5000;

pub(crate) struct Debriefs {
    /// Whoever holds a league's lock works its debrief out, and those who wait for the lock find it done.
    leagues: Cache<String, Arc<Mutex<Option<Known>>>>,
    contest_leagues: Cache<String, Arc<Findings>>,
}

impl Default for Debriefs {
    fn default() -> Self {
        Self { leagues: Cache::new(KEPT_DEBRIEFS), contest_leagues: Cache::new(KEPT_FINDINGS) }
    }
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

/// All that can change a debrief.
#[derive(PartialEq)]
struct Facts {
    played: u64,
    seats: Vec<SeatFacts>,
}

#[derive(PartialEq)]
struct SeatFacts {
    name: Name,
    is_removed: bool,
    late: u64,
}

impl Facts {
    fn of(view: &View) -> Self {
        let mut seats = Vec::new();
        for row in view.rankings() {
            seats.push(SeatFacts { name: row.name, is_removed: row.status == SeatStatus::Removed, late: row.late });
        }
        Self { played: view.info.played, seats }
    }
}

impl Debriefs {
    /// The debrief of the league as it is now, or as it is a little later.
    pub(crate) async fn of(&self, league: &LeagueHandle) -> Result<Arc<Debrief>, Refusal> {
        let asked = league.view();
        let turn = self.leagues.get_or_insert_with(&asked.info.uid, || Ok::<_, Refusal>(Arc::default()))?;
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
    pub(crate) async fn last_words(&self, Player { league, seat, .. }: &Player) -> Vec<Text> {
        let debrief = timeout(STREAM_WAIT, self.of(league)).await.ok().and_then(Result::ok);
        let mut lines = debrief.map(|debrief| debrief.advice(*seat)).unwrap_or_default();
        lines.extend(practice::verdict(&league.view(), *seat));
        lines
    }

    /// The advice for one seat, added up over leagues. A busy server leaves it out, as it does the last words.
    pub(crate) async fn advice_over(&self, leagues: &[LeagueHandle], seat: usize) -> Vec<Text> {
        let add_up = async {
            let mut figures = Figures::default();
            for league in leagues {
                // Her opponents differ from league to league, so none of them is named as a rival.
                figures.add(&work_out(league, &league.view()).await.ok()?.players.get(seat)?.figures, &[]);
            }
            Some(advice(&figures, |_| unreachable!("there are no rivals")))
        };
        timeout(STREAM_WAIT, add_up).await.ok().flatten().unwrap_or_default()
    }

    /// Of a league of one of the contest's closed heats, or of its ladder.
    pub(crate) async fn findings(&self, contest: &Contest, id: &LeagueId) -> Result<Arc<Findings>, Refusal> {
        let key = format!("{} {id}", contest.view().record.uid);
        let find = async {
            let league = contest.leagues.league(id).await?;
            let Debrief { players, readiness, .. } = work_out(&league, &league.view()).await?;
            let figures = players.into_iter().map(|player| player.figures).collect();
            Ok(Arc::new(Findings { figures, readiness }))
        };
        self.contest_leagues.get_or_insert_async(&key, find).await
    }
}

/// One permit covers all of it, so that few debriefs are in the making at once.
async fn work_out(league: &LeagueHandle, view: &View) -> Result<Debrief, Refusal> {
    let _permit = league.services().cpu.bulk.permit().await;
    league.check_whole(view).await?;
    let mut debriefer = Debriefer::new(&view.info.settings, view.info.played, view.rankings());
    let mut after = debriefer.skips();
    if after > 0 {
        let first_round = Span { limit: 1, ..Span::after(0, Detail::Full).by(Reader::Server) };
        let lines = league.result_lines(view, first_round).await?;
        debriefer = league.fold_lines(lines, debriefer, Debriefer::record).await?;
    }
    while after < view.info.played {
        let lines = league.result_lines(view, Span::after(after, Detail::Full).by(Reader::Server)).await?;
        after += lines.len() as u64;
        debriefer = league.fold_lines(lines, debriefer, Debriefer::record).await?;
    }
    off_thread(move || Ok(debriefer.finish())).await
}
