//! Reading a JSON Lines export.

use gnumber_protocol::{LeagueInfo, Name, Rankings, RoundResult, Standing, quoted};
use serde::{Deserialize, de::DeserializeOwned};

use super::{Format, ReadError, Record, on_line};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    League,
    Result,
    Rankings,
    /// From a newer version.
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
struct Tagged {
    #[serde(rename = "type")]
    kind: Kind,
}

#[derive(Default)]
struct Reader {
    league: Option<LeagueInfo>,
    results: Vec<RoundResult>,
    rankings: Option<(Vec<Name>, Vec<Standing>)>,
}

pub(super) fn read(text: &str) -> Result<Record, ReadError> {
    let (mut reader, mut last_line) = (Reader::default(), 1);
    for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
        reader.take(text.trim()).map_err(|problem| on_line(line, problem))?;
        last_line = line;
    }
    let Reader { league: Some(league), results, rankings: Some((names, rankings)) } = reader else {
        let problem = format!("the record ends after round {}, without its `rankings` line.", reader.results.len());
        return Err(on_line(last_line, problem + " It was cut off: export it again."));
    };
    Ok(Record { format: Format::Jsonl, settings: league.settings, names, results, rankings: Some(rankings) })
}

impl Reader {
    fn take(&mut self, text: &str) -> Result<(), String> {
        // Nearly every line starts so, and is then parsed once instead of twice.
        let is_result = text.starts_with(r#"{"type":"result""#);
        let kind = if is_result { Kind::Result } else { parse::<Tagged>(text, "the line")?.kind };
        match (kind, &self.league) {
            (Kind::Unknown, _) => {}
            _ if self.rankings.is_some() => return Err("the record goes on after its `rankings` line.".into()),
            (Kind::League, None) => {
                let league: LeagueInfo = parse(text, "the `league` line")?;
                league.settings.validate().map_err(|refusal| refusal.message)?;
                self.league = Some(league);
            }
            (Kind::League, Some(_)) => return Err("a second league starts here. A record holds one.".into()),
            (_, None) => return Err("a record starts with its `league` line, which is missing.".into()),
            (Kind::Result, Some(_)) => {
                let round = self.results.len() as u64 + 1;
                let result = parse(text, &format!("round {round}"))?;
                check_shape(&result, round)?;
                self.results.push(result);
            }
            (Kind::Rankings, Some(league)) => {
                let claimed: Rankings = parse(text, "the `rankings` line")?;
                let rounds = self.results.len() as u64;
                if let Some(played) = [league.played, claimed.played].into_iter().find(|&played| played != rounds) {
                    return Err(format!("the league had played {played} rounds, and the record has {rounds}."));
                }
                let names = names_by_seat(&claimed.rankings)?;
                if let Some(result) = self.results.iter().find(|result| result.numbers.len() > names.len()) {
                    return Err(format!("the rankings lack seat {}, which round {} has.", names.len(), result.round));
                }
                self.rankings = Some((names, claimed.rankings));
            }
        }
        Ok(())
    }
}

fn parse<T: DeserializeOwned>(text: &str, what: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| {
        if error.is_eof() {
            return format!("{what} is cut off. Export the league again, and keep each object on one line.");
        }
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        format!("{what} cannot be read at column {}: {}.", error.column(), quoted(cause))
    })
}

fn check_shape(result: &RoundResult, round: u64) -> Result<(), String> {
    let seats = result.numbers.len();
    if result.round != round {
        Err(format!("round {round} should come next, and this is round {}.", result.round))
    } else if result.numbers.iter().all(Option::is_none) {
        Err(format!("round {round} has no numbers. A record needs full results, not summaries."))
    } else if result.points.len() != seats || result.winners.iter().chain(&result.losers).any(|&seat| seat >= seats) {
        Err(format!("round {round} has numbers for {seats} seats, and its points, winners or losers are for others."))
    } else {
        Ok(())
    }
}

fn names_by_seat(rankings: &[Standing]) -> Result<Vec<Name>, String> {
    let mut rows: Vec<&Standing> = rankings.iter().collect();
    rows.sort_by_key(|row| row.seat);
    let name = |(seat, row): (usize, &Standing)| {
        (row.seat == seat).then(|| row.name.clone()).ok_or_else(|| {
            format!("the rankings must have each seat once, and seat {} breaks that.", seat.min(row.seat))
        })
    };
    rows.into_iter().enumerate().map(name).collect()
}
