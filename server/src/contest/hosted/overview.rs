//! A ledger as a student and as the organiser see it, and the organiser's extensions.

use std::sync::Arc;

use gnumber_engine::league::Phase;
use gnumber_protocol::{
    ErrorCode, Refusal,
    answers::{HandInHistory, HandInLeague, HandInRow, HandIns},
    quoted,
};
use jiff::Timestamp;

use super::{hosting::Hosting, ledger::Ledger, records::Stage, runners::speaks, terms::Terms};
use crate::{contest::state::Contest, league::Actor};

/// The leagues in a student's history.
const LEAGUES_SHOWN: usize = 100;

impl Hosting {
    pub(crate) async fn history(
        self: &Arc<Self>,
        contest: &Arc<Contest>,
        seat: usize,
    ) -> Result<HandInHistory, Refusal> {
        self.with(contest, move |ledger, terms| Ok(history(ledger, terms, seat))).await
    }

    pub(crate) async fn overview(self: &Arc<Self>, contest: &Arc<Contest>) -> Result<HandIns, Refusal> {
        let (roster, runners, failure) = (contest.roster.view(), self.runners.all(), self.runners.problem());
        let overview = move |ledger: &mut Ledger, terms: &Terms| {
            let row = |(seat, name)| HandInRow {
                seat,
                name,
                latest: ledger.versions(seat).last().cloned(),
                playing: ledger.playing(seat).map(|bot| bot.version),
                extended_until: (terms.deadline(ledger, seat))
                    .filter(|&until| Some(until) != terms.closes_at)
                    .map(|until| until.to_string()),
            };
            let mut languages =
                terms.working_bots(ledger).into_iter().filter_map(|bot| ledger.version(bot).language.as_deref());
            let unspoken = languages.find(|&language| !runners.iter().any(|runner| speaks(runner, Some(language))));
            let unspoken = unspoken.filter(|_| !runners.is_empty() && terms.phase != Phase::Finished);
            let waiting = unspoken.map(|language| format!("No runner has {language}, so the bots written in it wait."));
            Ok(HandIns {
                open: terms.phase == Phase::Waiting,
                closes_at: terms.closes_at.map(|time| time.to_string()),
                players: roster.seats.players().map(|(seat, record)| row((seat, record.seat.name.clone()))).collect(),
                runner_problem: failure.or(waiting),
                runners: runners.iter().map(|runner| runner.name.clone()).collect(),
            })
        };
        self.with(contest, overview).await
    }

    /// Lets one seat hand in until a later time. Without a time, it takes that back.
    pub(crate) async fn extend(
        self: &Arc<Self>,
        contest: &Arc<Contest>,
        seat: usize,
        until: Option<Timestamp>,
        actor: Actor,
    ) -> Result<(), Refusal> {
        let extend = move |ledger: &mut Ledger, terms: &Terms| {
            if terms.phase != Phase::Waiting {
                return Err(Refusal::new(ErrorCode::NotRunning, "The final has started, so hand-ins are closed."));
            }
            let no_deadline = "This contest has no `closes_at`, so everyone may hand in until you start it.";
            let closes_at = terms.closes_at.ok_or_else(|| Refusal::bad_request(no_deadline))?;
            if until.is_some_and(|until| until <= closes_at) {
                return Err(Refusal::bad_request("`until` must be later than the time at which the contest closes."));
            }
            ledger.edit_closing(|closing| {
                closing.extensions.remove(&seat);
                closing.extensions.extend(until.map(|until| (seat, until)));
            });
            Ok(())
        };
        self.with(contest, extend).await?;
        let action = until.map_or("take back the extension".to_owned(), |until| format!("extend to {until} the time"));
        contest.log_about(seat, &action, actor).await
    }
}

impl Contest {
    /// Logs "ACTION of seat 3 ("ada")".
    pub(crate) async fn log_about(&self, seat: usize, action: &str, actor: Actor) -> Result<(), Refusal> {
        let name = quoted(&self.roster.view().seats.all()[seat].record.seat.name).to_string();
        self.log(format!("{action} of seat {seat} ({name})"), Vec::new(), actor).await
    }
}

fn history(ledger: &Ledger, terms: &Terms, seat: usize) -> HandInHistory {
    let leagues = ledger.leagues().values().rev().filter_map(|league| {
        let (bot, score) = league.results().find(|(bot, _)| bot.seat == seat)?;
        let heat = matches!(league.stage, Stage::Final { .. }).then_some(league.stage.place().0);
        let problem = league.problems.get(&seat).cloned();
        Some(HandInLeague { id: league.id.clone(), heat, version: bot.version, score, problem })
    });
    // On the ladder, her newest are the ones that count.
    let most = if terms.phase == Phase::Waiting { LEAGUES_SHOWN.min(terms.heats as usize) } else { LEAGUES_SHOWN };
    HandInHistory {
        open: terms.is_open(ledger, seat, Timestamp::now()),
        closes_at: terms.deadline(ledger, seat).map(|time| time.to_string()),
        playing: ledger.playing(seat).map(|bot| bot.version),
        versions: ledger.versions(seat).iter().rev().cloned().collect(),
        leagues: leagues.take(most).collect(),
    }
}
