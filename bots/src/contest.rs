//! The built-in bots of a contest's leagues. The server and `sim` both seat them here, so they play the same leagues.

use gnumber_engine::contest::{Group, Schedule};
use gnumber_protocol::{
    Name,
    answers::ContestSettings,
    runner::{Job, JobSeat, SeatBot},
};

use crate::{Entrant, Spec, SpecError, lineup, number_namesakes};

/// A contest that has yet to begin. The id of each of its leagues starts with `id_start`.
///
/// # Errors
/// If the `bots` of its settings cannot be read.
pub fn schedule(settings: ContestSettings, seed: u64, id_start: String) -> Result<Schedule, SpecError> {
    let own_bots = bots_of(&settings.league.bots)?.len();
    Ok(Schedule::new(settings, own_bots, seed, id_start))
}

/// The built-in bots of a group's league, by seat. None has one of the `players`' names.
///
/// # Errors
/// If the `bots` of the contest's settings cannot be read.
pub fn bots_of_group(schedule: &Schedule, group: &Group, players: &[Name]) -> Result<Vec<Entrant>, SpecError> {
    let mut bots = bots_of(&schedule.league(group).bots)?;
    for filler in &mut bots[schedule.own_bots()..] {
        filler.name = Name::lossy("filler");
    }
    number_namesakes(&mut bots, players);
    Ok(bots)
}

/// A group's league as a job. `players` are its members, in the order of the deal.
///
/// # Errors
/// If the `bots` of the contest's settings cannot be read.
pub fn league_job(schedule: &Schedule, group: &Group, players: Vec<JobSeat>) -> Result<Job, SpecError> {
    let names = Vec::from_iter(players.iter().map(|player| player.name.clone()));
    let mut seats = Vec::new();
    for bot in bots_of_group(schedule, group, &names)? {
        seats.push(JobSeat { name: bot.name, bot: SeatBot::Builtin(bot.spec.to_string()) });
    }
    seats.extend(players);
    let seed = schedule.seed().of_league(group.heat, group.number);
    Ok(Job::League { settings: schedule.league(group), seed, seats })
}

pub(crate) fn bots_of(specs: &[String]) -> Result<Vec<Entrant>, SpecError> {
    lineup(&specs.iter().map(|spec| spec.parse()).collect::<Result<Vec<Spec>, _>>()?)
}
