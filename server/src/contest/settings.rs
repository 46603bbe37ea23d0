//! A contest's settings, as a person wrote them.

use gnumber_engine::contest::{MOST_HEATS, default_settings};
use gnumber_protocol::{
    Entry, Refusal, Settings,
    answers::{ContestSettings, Play},
    nearest, quoted,
};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{league::builtin_entrants, model::limits};

const KEYS: [&str; 6] = ["id", "play", "heats", "group_size", "league", "closes_at"];
/// A `closes_at` that is this far in the past is taken for a slip.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(1);

/// Only `id` is required.
pub(crate) fn read(fields: &Map<String, Value>) -> Result<ContestSettings, Refusal> {
    let id = fields.get("id").and_then(Value::as_str);
    let id = id.ok_or_else(|| Refusal::bad_request("A contest needs an `id`, such as \"final\"."))?;
    let mut settings = default_settings(id.parse()?);
    for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        let wrong = |wanted: &str| Refusal::bad_request(format!("`{key}` must be {wanted}, not {}.", shown(value)));
        let whole = |most: usize| {
            let number = value.as_f64().filter(|number| number.fract() == 0.0 && (1.0..=most as f64).contains(number));
            number.map(|number| number as usize).ok_or_else(|| wrong(&format!("a whole number from 1 to {most}")))
        };
        match key.as_str() {
            "id" => {}
            "play" => settings.play = Play::deserialize(value).map_err(|_| wrong("connected or hosted"))?,
            "heats" => settings.heats = whole(MOST_HEATS as usize)? as u32,
            "group_size" => settings.group_size = Some(whole(limits::GROUP_SEATS)?),
            "league" => {
                let rules = value.as_object().ok_or_else(|| wrong("a league's settings, such as {\"rounds\": 100}"))?;
                settings.league = settings.league.with(rules)?;
            }
            "closes_at" => settings.closes_at = closing_time(value)?,
            _ if Settings::KEYS.contains(&key.as_str()) => {
                let message = format!("`{key}` is a setting of the leagues. Put it in `league`: {{\"{key}\": …}}.");
                return Err(Refusal::bad_request(message));
            }
            _ => {
                let meant = nearest(key, KEYS).unwrap_or_default();
                return Err(Refusal::bad_request(format!(
                    "There is no setting {}. Did you mean `{meant}`?",
                    quoted(key)
                )));
            }
        }
    }
    settings.league.id = settings.id.clone();
    check_leagues(&settings).map(|()| settings)
}

/// A `closes_at`, which may be null.
pub(crate) fn closing_time(value: &Value) -> Result<Option<String>, Refusal> {
    let wrong = |wanted| Err(Refusal::bad_request(format!("`closes_at` must be {wanted}, not {}.", shown(value))));
    match value.as_str().and_then(|text| text.parse::<Timestamp>().ok()) {
        None if value.is_null() => Ok(None),
        None => wrong("a time with its offset, such as \"2031-05-20T18:00:00+02:00\""),
        Some(time) if Timestamp::now().duration_since(time) > CLOCK_SLACK => wrong("in the future"),
        Some(time) => Ok(Some(time.to_string())),
    }
}

fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| quoted(&value.to_string()), quoted)
}

fn check_leagues(ContestSettings { league, group_size, play, .. }: &ContestSettings) -> Result<(), Refusal> {
    const LARGEST_USUAL_GROUP: usize = 10;
    let seats = builtin_entrants(league)?.len() + group_size.unwrap_or(LARGEST_USUAL_GROUP);
    let problem = if !(1..=limits::GROUP_ROUNDS).contains(&league.rounds) {
        format!("In a contest, `rounds` must be from 1 to {}, so that each league ends.", limits::GROUP_ROUNDS)
    } else if league.entry != Entry::Roster || league.start_when_players.is_some() {
        "A contest seats its own roster and starts its own leagues. Leave out `entry` and `start_when_players`.".into()
    } else if seats < 2 {
        "A player who is alone cannot score. Choose a `group_size` of 2 or more, or add `bots`.".into()
    } else if seats > limits::GROUP_SEATS {
        format!("`group_size` and `bots` make {seats} seats a league, and the limit is {}.", limits::GROUP_SEATS)
    } else if *play == Play::Hosted && league.rounds * seats as u64 > limits::HOSTED_SEAT_ROUNDS {
        let most = limits::HOSTED_SEAT_ROUNDS / seats as u64;
        format!("In hosted play, leagues of {seats} seats can have {most} `rounds`. Choose fewer, and more heats.")
    } else {
        return Ok(());
    };
    Err(Refusal::bad_request(problem))
}
