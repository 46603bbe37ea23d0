//! Where a course, a league or a contest stands, in a sentence or two.

use gnumber_protocol::{
    Close, Hold, LeagueId, LeagueInfo, State,
    answers::{ContestInfo, CourseInfo, Play},
};
use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;

use super::remote::{Kind, Remote, plain};
use crate::table;

pub(super) const NO_RUNNER: &str =
    "There is no runner yet. `gnumber runner` or `gnumber serve --runner` starts one, which takes some seconds.";

pub(super) fn fetch(remote: &Remote, id: &LeagueId) -> anyhow::Result<String> {
    let answer = remote.call(remote.order(Method::GET, &remote.route(id, ""))?)?;
    Ok(of(remote.kind, &answer)?)
}

/// Of the answer to `GET` on its route, or to an order.
pub(super) fn of(kind: Kind, answer: &Value) -> serde_json::Result<String> {
    match kind {
        Kind::Course => CourseInfo::deserialize(answer).map(|info| of_course(&info)),
        Kind::League => LeagueInfo::deserialize(answer).map(|info| of_league(&info)),
        Kind::Contest => ContestInfo::deserialize(answer).map(|info| of_contest(&info)),
    }
}

pub(super) fn of_course(course: &CourseInfo) -> String {
    let mut lines = vec![format!("{} has {}.", course.id, table::count(course.students, "student"))];
    for (title, names) in [("Sections", &course.sections), ("Leagues", &course.leagues), ("Contests", &course.contests)]
    {
        if !names.is_empty() {
            lines.push(format!("{title}: {}", plain(&names.join(", "))));
        }
    }
    lines.join("\n")
}

pub(super) fn rounds_played(league: &LeagueInfo) -> String {
    match league.settings.rounds {
        0 => league.played.to_string(),
        rounds => format!("{} of {rounds}", league.played),
    }
}

pub(super) fn of_league(league: &LeagueInfo) -> String {
    let id = &league.settings.id;
    let play_on = format!("`gnumber league resume {id}` plays on without them.");
    let waits_for_organiser = league.settings.close == Close::Organiser;
    let round = league.played + 1;
    let why = match league.hold {
        None if waits_for_organiser && league.state == State::Running => {
            format!(" `gnumber league close {id}` scores round {round}.")
        }
        None if waits_for_organiser && league.state == State::Paused => {
            format!(" `gnumber league resume {id}` opens round {round}.")
        }
        None => String::new(),
        Some(Hold::Store) => " The server cannot write to its database. Make room on the disk.".to_owned(),
        Some(Hold::NoSubmissions) => " No player has submitted.".to_owned(),
        Some(Hold::Quorum) => format!(" Too many players are missing; {play_on}"),
        Some(_) => format!(" It waits for the players to come back; {play_on}"),
    };
    format!("{id} is {}. Rounds played: {}. Seats: {}.{why}", league.state, rounds_played(league), league.seats)
}

pub(super) fn of_contest(contest: &ContestInfo) -> String {
    let ContestInfo { settings, state, played, seats, at_door, .. } = contest;
    let id = &settings.id;
    let progress = format!("{id} is {state}. Heats played: {played} of {}. Seats: {seats}.", settings.heats);
    if let Some(notice) = &contest.notice {
        return format!("{progress}\n{}", plain(notice));
    }
    let outlook = match state {
        State::Finished => String::new(),
        State::Waiting if settings.play == Play::Hosted => String::new(),
        State::Waiting => format!(" Connected: {at_door}.\n{}", length(contest)),
        _ if contest.held => {
            format!(" Too few players are connected; `gnumber contest resume {id}` plays on without the others.")
        }
        // Until a heat has ended, the server can only guess.
        _ if *played == 0 && settings.play == Play::Connected => {
            " The time to go is known after the first heat.".to_owned()
        }
        _ => format!(" About {} to go.", duration(contest.estimate_s * 1000)),
    };
    progress + &outlook
}

/// How long a contest that has not started will take.
fn length(ContestInfo { settings, estimate_s, .. }: &ContestInfo) -> String {
    let league = &settings.league;
    let slowest_ms = (u64::from(settings.heats) * league.rounds).saturating_mul(league.deadline_ms.max(league.pace_ms));
    let quick = duration(estimate_s * 1000);
    let slow = duration(slowest_ms.max(estimate_s * 1000));
    format!("It will take about {quick} with quick bots, and {slow} if one always uses the whole deadline.")
}

pub(super) fn duration(ms: u64) -> String {
    let minutes = (ms + 30_000) / 60_000;
    match ms {
        ..1000 => format!("{ms} ms"),
        1000..90_000 => format!("{} s", (ms + 500) / 1000),
        _ if minutes < 90 => format!("{minutes} min"),
        _ => format!("{} h {} min", minutes / 60, minutes % 60),
    }
}
