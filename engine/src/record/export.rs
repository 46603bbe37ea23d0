//! Writing a league out, a round at a time.

use std::{fmt, str::FromStr};

use gnumber_protocol::{
    LeagueInfo, Range, Rankings, Refusal, RoundResult, Settings, Standing, Text, factor_text, quoted, text,
};
use serde::Serialize;

use super::cells::{csv_writer, id_cell};

/// A classic table has no settings, and implies this one.
pub(super) const TABLE_FACTOR: f64 = 0.618;
/// What a classic bot is shown for a 0 that was played, since a 0 in its table is a seat that did not play.
const TABLE_ZERO: f64 = 1e-300;

/// An export format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// A `league` line, every `result`, and a `rankings` line.
    #[default]
    Jsonl,
    /// A row for each seat that played each round.
    Csv,
    /// The table of the classic offline game.
    Classic,
}

impl Format {
    /// The usual ending of a file's name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Jsonl => "jsonl",
            Self::Csv => "csv",
            Self::Classic => "txt",
        }
    }
}

impl FromStr for Format {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let formats = [Self::Jsonl, Self::Csv, Self::Classic];
        formats.into_iter().find(|format| text.eq_ignore_ascii_case(&format.to_string())).ok_or_else(|| {
            Refusal::bad_request(text!("There is no format {text}. Use jsonl, csv or classic.", text = quoted(text)))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Jsonl => "jsonl",
            Self::Csv => "csv",
            Self::Classic => "classic",
        })
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Line<'a> {
    League(&'a LeagueInfo),
    Result(&'a RoundResult),
    Rankings(&'a Rankings),
}

/// Writes a league as it stood at one moment: [`begin`](Self::begin), each [`round`](Self::round) from 1 to the
/// league's `played`, then [`end`](Self::end). Each call appends to a buffer that the caller may empty in between.
#[derive(Clone, Debug)]
pub struct Exporter {
    format: Format,
    league: LeagueInfo,
    rankings: Rankings,
    /// By seat, ready for a CSV row.
    name_cells: Vec<String>,
}

impl Exporter {
    /// `rankings` has every seat, as of the league's `played` rounds.
    ///
    /// # Errors
    /// `bad_request` if a classic table cannot express the league's rules.
    pub fn new(format: Format, league: LeagueInfo, rankings: Vec<Standing>) -> Result<Self, Refusal> {
        if format == Format::Classic {
            check_fits(&league.settings)?;
        }
        let mut by_seat: Vec<&Standing> = rankings.iter().collect();
        by_seat.sort_by_key(|row| row.seat);
        let name_cells = by_seat.iter().map(|row| id_cell(&row.name).into_owned()).collect();
        Ok(Self { format, rankings: Rankings::new(&league, rankings), league, name_cells })
    }

    /// What comes before the first round.
    pub fn begin(&self, out: &mut Vec<u8>) {
        match self.format {
            Format::Jsonl => push_line(out, &Line::League(&self.league)),
            // Without the BOM, Excel reads the names in the machine's code page.
            Format::Csv => out.extend("\u{feff}round,seat,name,number1,number2,g,points\r\n".as_bytes()),
            Format::Classic => write_table_header(out, self.league.played, self.name_cells.len()),
        }
    }

    /// One round.
    pub fn round(&self, out: &mut Vec<u8>, result: &RoundResult) {
        match self.format {
            Format::Jsonl => push_line(out, &Line::Result(result)),
            Format::Csv => self.csv_rows(out, result),
            Format::Classic => write_table_row(out, result, self.name_cells.len()),
        }
    }

    /// What comes after the last round.
    pub fn end(&self, out: &mut Vec<u8>) {
        if self.format == Format::Jsonl {
            push_line(out, &Line::Rankings(&self.rankings));
        }
    }

    fn csv_rows(&self, out: &mut Vec<u8>, result: &RoundResult) {
        let mut writer = csv_writer(out, &self.name_cells);
        for (seat, (name, points)) in self.name_cells.iter().zip(&result.points).enumerate() {
            let Some(numbers) = result.numbers_of(seat) else { continue };
            let row = (result.round, seat, name, numbers.first(), numbers.second(), result.g, points);
            writer.serialize(row).expect("memory takes any write");
        }
    }
}

/// Appends the first line of a classic table.
pub fn write_table_header(out: &mut Vec<u8>, rounds: u64, seats: usize) {
    out.extend(format!("{rounds}\t{}\r\n", 2 * seats + 1).as_bytes());
}

/// Appends a round of a classic table with `seats` seats. A single number is written twice, and none as `0`, `0`.
pub fn write_table_row(out: &mut Vec<u8>, result: &RoundResult, seats: usize) {
    push(out, &result.g);
    for seat in 0..seats {
        let Some(numbers) = result.numbers_of(seat) else {
            out.extend(b"\t0\t0");
            continue;
        };
        for number in [numbers.first(), numbers.second().unwrap_or(numbers.first())] {
            out.push(b'\t');
            push(out, if number == 0.0 { &TABLE_ZERO } else { &number });
        }
    }
    out.extend(b"\r\n");
}

fn check_fits(settings: &Settings) -> Result<(), Refusal> {
    let cause = if settings.wildcard > 0.0 {
        text!("A classic table has no column for this league's wildcard.")
    } else if settings.range != Range::Open {
        text!("A classic table writes 0 for a seat that did not play, so it cannot hold the 0 that this league allows.")
    } else if settings.factor != TABLE_FACTOR {
        text!(
            "A classic table implies the factor {table_factor}, and this league's is {factor}.",
            table_factor = TABLE_FACTOR,
            factor = factor_text(settings.factor)
        )
    } else {
        return Ok(());
    };
    Err(Refusal::bad_request(Text::sentences([cause, text!("Export it as jsonl or csv.")])))
}

/// Appends JSON, which spells a number in the fewest digits that read back to the same bits.
fn push(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("memory takes any write, and these types have only text keys");
}

fn push_line(out: &mut Vec<u8>, line: &Line<'_>) {
    push(out, line);
    out.push(b'\n');
}
