//! Reading a JSON Lines export.

use gnumber_protocol::{LeagueInfo, Name, Rankings, RoundResult, Standing, Text, quoted, text};
use serde::{Deserialize, de::DeserializeOwned};

use super::{
    export::Format,
    outline::{Outline, ReadError, check_line_lengths, on_line},
};

/// Several times the rankings of the largest league.
const LINE_BYTES: usize = 4 << 20;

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
    rounds: u64,
    /// The most seats of any round, and the first round with so many.
    widest: (usize, u64),
    rankings: Option<(Vec<Name>, Vec<Standing>)>,
}

/// Reads every round, and keeps none.
pub(super) fn check(text: &str) -> Result<Outline, ReadError> {
    check_line_lengths(text, LINE_BYTES)?;
    let mut reader = Reader::default();
    let mut last_line = 1;
    for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
        reader.take(text.trim()).map_err(|problem| on_line(line, problem))?;
        last_line = line;
    }
    let Reader { league: Some(league), rounds, rankings: Some((names, rankings)), .. } = reader else {
        let problem = text!(
            "the record ends after round {rounds}, without its `rankings` line. It was cut off: export it again.",
            rounds = reader.rounds
        );
        return Err(on_line(last_line, problem));
    };
    Ok(Outline { format: Format::Jsonl, settings: league.settings, names, rounds, rankings: Some(rankings) })
}

/// The rounds of a record that has passed [`check`].
pub(super) fn results(text: &str) -> impl Iterator<Item = RoundResult> {
    let lines = text.lines().map(str::trim).filter(|line| matches!(kind_of(line), Ok(Kind::Result)));
    lines.map_while(|line| serde_json::from_str(line).ok())
}

fn kind_of(line: &str) -> Result<Kind, Text> {
    // Nearly every line starts so, and then need not be parsed for its type.
    let is_result = line.starts_with(r#"{"type":"result""#);
    Ok(if is_result { Kind::Result } else { parse::<Tagged>(line, text!("the line"))?.kind })
}

impl Reader {
    fn take(&mut self, text: &str) -> Result<(), Text> {
        match (kind_of(text)?, &self.league) {
            (Kind::Unknown, _) => {}
            _ if self.rankings.is_some() => return Err(text!("the record goes on after its `rankings` line.")),
            (Kind::League, None) => {
                let league: LeagueInfo = parse(text, text!("the `league` line"))?;
                league.settings.validate().map_err(|refusal| refusal.message)?;
                self.league = Some(league);
            }
            (Kind::League, Some(_)) => return Err(text!("a second league starts here. A record holds one.")),
            (_, None) => return Err(text!("a record starts with its `league` line, which is missing.")),
            (Kind::Result, Some(_)) => {
                self.rounds += 1;
                let result = parse(text, text!("round {round}", round = self.rounds))?;
                check_shape(&result, self.rounds)?;
                if result.numbers.len() > self.widest.0 {
                    self.widest = (result.numbers.len(), self.rounds);
                }
            }
            (Kind::Rankings, Some(league)) => {
                let claimed: Rankings = parse(text, text!("the `rankings` line"))?;
                let rounds = self.rounds;
                if let Some(played) = [league.played, claimed.played].into_iter().find(|&played| played != rounds) {
                    return Err(text!(
                        "the league had played {played} rounds, and the record has {rounds}.",
                        played,
                        rounds
                    ));
                }
                let names = names_by_seat(&claimed.rankings)?;
                if self.widest.0 > names.len() {
                    return Err(text!(
                        "the rankings lack seat {seat}, which round {round} has.",
                        seat = names.len(),
                        round = self.widest.1
                    ));
                }
                self.rankings = Some((names, claimed.rankings));
            }
        }
        Ok(())
    }
}

fn parse<T: DeserializeOwned>(text: &str, what: Text) -> Result<T, Text> {
    serde_json::from_str(text).map_err(|error| {
        if error.is_eof() {
            return text!("{what} is cut off. Export the league again, and keep each object on one line.", what);
        }
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        text!(
            "{what} cannot be read at column {column}: {cause}.",
            what,
            column = error.column(),
            cause = quoted(cause)
        )
    })
}

fn check_shape(result: &RoundResult, round: u64) -> Result<(), Text> {
    let seats = result.numbers.len();
    if result.round != round {
        Err(text!("round {round} should come next, and this is round {found}.", round, found = result.round))
    } else if result.numbers.iter().all(Option::is_none) {
        Err(text!("round {round} has no numbers. A record needs full results, not summaries.", round))
    } else if result.points.len() != seats || result.winners.iter().chain(&result.losers).any(|&seat| seat >= seats) {
        Err(text!(
            "round {round} has numbers for {seats} seats, and its points, winners or losers are for others.",
            round,
            seats
        ))
    } else {
        Ok(())
    }
}

fn names_by_seat(rankings: &[Standing]) -> Result<Vec<Name>, Text> {
    let mut rows: Vec<&Standing> = rankings.iter().collect();
    rows.sort_by_key(|row| row.seat);
    let name = |(seat, row): (usize, &Standing)| {
        (row.seat == seat).then(|| row.name.clone()).ok_or_else(|| {
            text!("the rankings must have each seat once, and seat {seat} breaks that.", seat = seat.min(row.seat))
        })
    };
    rows.into_iter().enumerate().map(name).collect()
}
