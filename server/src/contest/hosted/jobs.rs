//! A task as a runner is given it, and the league that comes back.

use gnumber_engine::record::{Format, Record};
use gnumber_protocol::{
    Heat, Refusal, Settings,
    runner::{BotReport, Code, Job, JobSeat, SeatBot},
};

use super::{
    ledger::Ledger,
    records::{Bot, HostedLeague, Stage, Task, start_of},
};
use crate::{
    contest::state::Contest,
    league::{Enrolment, LeagueState, builtin_entrants},
    model::secret,
    store::Write,
};

/// The settings and the seats of a league, and by seat the hand-in that plays it.
type Plan = (Settings, Vec<Enrolment>, Vec<Option<Bot>>);

fn plan(contest: &Contest, stage: Stage, bots: &[Bot]) -> Result<Plan, Refusal> {
    let (heat, index) = stage.place();
    let group = contest.group(heat, index, &Vec::from_iter(bots.iter().map(|bot| bot.seat)))?;
    let (settings, seats) = contest.plan(&group)?;
    let by_seat = group.entrants.iter().map(|&entrant| bots.iter().copied().find(|bot| Some(bot.seat) == entrant));
    Ok((settings, seats, by_seat.collect()))
}

pub(super) fn job_of(contest: &Contest, ledger: &Ledger, task: &Task) -> Result<Job, Refusal> {
    let code =
        |bot| Code { sha256: ledger.version(bot).sha256.clone(), filename: ledger.version(bot).filename.clone() };
    match task {
        Task::Check(bot) => {
            Ok(Job::Check { code: code(*bot), settings: contest.view().record.settings.league.clone() })
        }
        Task::League(stage, bots) => {
            let (settings, seats, bots) = plan(contest, *stage, bots)?;
            let builtin = builtin_entrants(&settings)?.into_iter().map(|bot| SeatBot::Builtin(bot.spec.to_string()));
            let bots = builtin.chain(bots.into_iter().flatten().map(|bot| SeatBot::HandIn(code(bot))));
            let seats = seats.iter().zip(bots).map(|(seat, bot)| JobSeat { name: seat.name().clone(), bot }).collect();
            // Not the contest's seed, which its export shows: a bot could then know the wildcards.
            Ok(Job::League { settings, seed: u64::from_le_bytes(secret::random_bytes()), seats })
        }
    }
}

/// A league whose record recomputes, ready to be stored.
pub(super) struct Played {
    league: HostedLeague,
    rows: Vec<Write>,
}

impl Played {
    /// Of the record, only the rounds are kept. The error says why it is refused.
    pub(super) fn recompute(contest: &Contest, stage: Stage, bots: &[Bot], record: &str) -> Result<Self, String> {
        let (settings, seats, bots) = plan(contest, stage, bots).map_err(|refusal| refusal.message)?;
        let record = Record::parse(record.as_bytes()).map_err(|error| error.to_string())?;
        let rules = |of: &Settings| (of.id.clone(), of.rounds, of.numbers, of.factor, of.scoring, of.wildcard);
        let has_every_seat = record.results.iter().all(|result| result.numbers.len() == seats.len());
        let has_same_seats = has_every_seat && record.names.len() == seats.len();
        if record.format != Format::Jsonl || rules(&record.settings) != rules(&settings) || !has_same_seats {
            return Err("It has another id, other rules or other seats than the league that was leased.".to_owned());
        }
        let mut rankings = record.verify().map_err(|mismatch| mismatch.to_string())?;
        rankings.sort_by_key(|row| row.seat);
        let scores = rankings.iter().map(|row| row.score).collect();
        let league = HostedLeague { id: settings.id.clone(), stage, bots, scores, problems: Default::default() };

        let contest = &contest.view().record.settings;
        let heat = Heat::new(&*contest.id, stage.place().0, contest.heats);
        let state = LeagueState::create_group(settings, heat, seats).map_err(|refusal| refusal.message)?;
        Ok(Self { league, rows: state.played_elsewhere(record.results) })
    }

    /// `reports` is by the league's seat.
    pub(super) fn store(self, ledger: &mut Ledger, reports: Vec<BotReport>) {
        let Self { mut league, rows } = self;
        for (bot, report) in league.bots.iter().zip(reports).filter_map(|(bot, report)| Some(((*bot)?, report))) {
            league.problems.extend(report.problem.as_deref().map(|problem| (bot.seat, start_of(problem))));
            if report != BotReport::default() {
                ledger.add_report(&league.id, bot.seat, report);
            }
        }
        for (bot, points) in league.results().filter(|_| matches!(league.stage, Stage::Ladder { .. })) {
            ledger.edit_version(bot, |version| {
                let total = version.score.unwrap_or_default() * f64::from(version.leagues) + points as f64;
                version.leagues += 1;
                version.score = Some(total / f64::from(version.leagues));
            });
        }
        ledger.add_league(league, rows);
    }
}
