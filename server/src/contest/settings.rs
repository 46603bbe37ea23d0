//! A contest's settings, as a person wrote them.

use gnumber_engine::contest::{MOST_HEATS, Schedule, default_settings};
use gnumber_protocol::{
    Close, Entry, Refusal, Settings, Text,
    answers::{ContestSettings, Measure, Play},
    limits::PLAYERS,
    nearest, quoted, text,
};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{league::builtin_entrants, model::limits};

const KEYS: [&str; 8] = ["id", "play", "heats", "group_size", "min_seats", "measure", "league", "closes_at"];
/// A `closes_at` that is this far in the past is taken for a slip.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(1);

/// Only `id` is required.
pub(crate) fn read(fields: &Map<String, Value>) -> Result<ContestSettings, Refusal> {
    let id = fields.get("id").and_then(Value::as_str);
    let no_id = || Refusal::bad_request(text!("A contest needs an `id`, such as \"final\".")).in_field("id");
    let mut settings = default_settings(id.ok_or_else(no_id)?.parse()?);
    for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        match key.as_str() {
            "id" => {}
            "play" => {
                settings.play =
                    Play::deserialize(value).map_err(|_| must_be(key, text!("connected or hosted"), value))?
            }
            "measure" => {
                settings.measure =
                    Measure::deserialize(value).map_err(|_| must_be(key, text!("middle or mean"), value))?
            }
            "heats" => settings.heats = whole_number(key, value, 1, MOST_HEATS as usize)? as u32,
            "group_size" => settings.group_size = Some(whole_number(key, value, 1, limits::GROUP_SEATS)?),
            "min_seats" => settings.min_seats = whole_number(key, value, 0, limits::GROUP_SEATS)?,
            "league" => {
                let wanted = text!("a league's settings, such as {{\"rounds\": 100}}");
                let rules = value.as_object().ok_or_else(|| must_be(key, wanted, value))?;
                settings.league = settings.league.with(rules).map_err(in_league)?;
            }
            "closes_at" => settings.closes_at = closing_time(value)?,
            _ if Settings::KEYS.contains(&key.as_str()) => {
                let message = text!("`{key}` is a setting of the leagues. Put it in `league`: {{\"{key}\": …}}.", key);
                return Err(Refusal::bad_request(message));
            }
            _ => {
                let meant = nearest(key, KEYS).unwrap_or_default();
                let message = text!("There is no setting {key}. Did you mean `{meant}`?", key = quoted(key), meant);
                return Err(Refusal::bad_request(message));
            }
        }
    }
    settings.league.id = settings.id.clone();
    check_leagues(&settings).map(|()| settings)
}

fn must_be(key: &str, wanted: Text, value: &Value) -> Refusal {
    let shown = value.as_str().map_or_else(|| quoted(&value.to_string()), quoted);
    Refusal::bad_request(text!("`{key}` must be {wanted}, not {shown}.", key, wanted, shown)).in_field(key)
}

fn whole_number(key: &str, value: &Value, min: usize, max: usize) -> Result<usize, Refusal> {
    let refusal = must_be(key, text!("a whole number from {min} to {max}", min, max), value);
    match value.as_f64().filter(|number| number.fract() == 0.0) {
        Some(number) if (min as f64..=max as f64).contains(&number) => Ok(number as usize),
        Some(_) => Err(refusal.because("out_of_range").with("min", min).with("max", max).with("value", value.clone())),
        None => Err(refusal),
    }
}

fn in_league(refusal: Refusal) -> Refusal {
    Refusal { field: refusal.field.as_ref().map(|field| format!("league.{field}").into()), ..refusal }
}

/// A `closes_at`, which may be null.
pub(crate) fn closing_time(value: &Value) -> Result<Option<String>, Refusal> {
    let wrong = |wanted| Err(must_be("closes_at", wanted, value));
    match value.as_str().and_then(|text| text.parse::<Timestamp>().ok()) {
        None if value.is_null() => Ok(None),
        None => wrong(text!("a time with its offset, such as \"2031-05-20T18:00:00+02:00\"")),
        Some(time) if Timestamp::now().duration_since(time) > CLOCK_SLACK => wrong(text!("in the future")),
        Some(time) => Ok(Some(time.to_string())),
    }
}

fn check_leagues(settings: &ContestSettings) -> Result<(), Refusal> {
    let ContestSettings { league, play, .. } = settings;
    let refuse = |field: &str, problem: Text| Err(Refusal::bad_request(problem).in_field(field));
    let own_bots = builtin_entrants(league)?.len();
    // The usual group grows with the class, so this is the most that a league can come to.
    let seats = Schedule::new(settings.clone(), own_bots, 0, String::new()).seats(PLAYERS);
    if !(1..=limits::GROUP_ROUNDS).contains(&league.rounds) {
        let most = limits::GROUP_ROUNDS;
        refuse(
            "league.rounds",
            text!("In a contest, `rounds` must be from 1 to {most}, so that each league ends.", most),
        )
    } else if league.entry != Entry::Roster || league.start_when_players.is_some() {
        let problem = text!(
            "A contest seats its own roster and starts its own leagues. Leave out `entry` and `start_when_players`."
        );
        refuse("league.entry", problem)
    } else if league.close != Close::Auto {
        let problem =
            text!("A contest's leagues close their own rounds. Leave out `close`, and pause the contest to talk.");
        refuse("league.close", problem)
    } else if seats < 2 {
        refuse(
            "group_size",
            text!("A player who is alone cannot score. Choose a `group_size` of 2 or more, or add `bots`."),
        )
    } else if seats > limits::GROUP_SEATS {
        let most = limits::GROUP_SEATS;
        refuse(
            "group_size",
            text!("`group_size` and `bots` make {seats} seats a league, and the limit is {most}.", seats, most),
        )
    } else if *play == Play::Hosted && league.rounds * seats as u64 > limits::HOSTED_SEAT_ROUNDS {
        let most = limits::HOSTED_SEAT_ROUNDS / seats as u64;
        let problem = text!(
            "In hosted play, leagues of {seats} seats can have {most} `rounds`. Choose fewer, and more heats.",
            seats,
            most
        );
        refuse("league.rounds", problem)
    } else {
        Ok(())
    }
}
