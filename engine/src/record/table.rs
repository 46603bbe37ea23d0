//! The classic table: a header of rows and columns, then for each round G and two numbers a seat.

use gnumber_protocol::{Guess, Name, Numbers, Refusal, RoundResult, Scoring, Settings, limits, quoted};

use super::{Format, ReadError, Record, Row, export::push, on_line, split_rows};
use crate::settle;

const FACTOR: f64 = 0.618;
/// How many lines may stand above the header: a title, or a spreadsheet's column names.
const LINES_ABOVE_HEADER: usize = 10;
/// Room for the most seats at 100 bytes a number.
const LINE_BYTES: usize = 200 * limits::PLAYERS;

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
            push(out, &number);
        }
    }
    out.extend(b"\r\n");
}

pub(super) fn check_fits(settings: &Settings) -> Result<(), Refusal> {
    let cause = if settings.wildcard > 0.0 {
        "has no column for this league's wildcard".to_owned()
    } else if settings.factor != FACTOR {
        format!("implies the factor {FACTOR}, and this league's is {}", settings.factor)
    } else {
        return Ok(());
    };
    Err(Refusal::bad_request(format!("A classic table {cause}. Export it as jsonl or csv.")))
}

struct Header {
    line: usize,
    /// `None` for runs of spaces, which editors put in place of tabs.
    delimiter: Option<u8>,
    rounds: u64,
    seats: usize,
}

pub(super) fn read(text: &str) -> Result<Record, ReadError> {
    if let Some(index) = text.lines().position(|line| line.len() > LINE_BYTES) {
        return Err(on_line(index + 1, format!("it is longer than {LINE_BYTES} bytes, which no table's line is.")));
    }
    let header = find_header(text)?;
    let mut settings = Settings::new("classic".parse().expect("a legal id"));
    (settings.rounds, settings.numbers, settings.factor) = (header.rounds, 2, FACTOR);
    (settings.scoring, settings.max_players) = (Scoring::Classic, limits::PLAYERS);

    let (mut results, mut last_line) = (Vec::new(), header.line);
    for row in rows(text, header.delimiter).skip_while(|row| row.line <= header.line) {
        let round = results.len() as u64 + 1;
        if round > header.rounds {
            let problem = format!("the header announces {} rounds, and this is one more.", header.rounds);
            return Err(on_line(row.line, problem + " Remove the line, or correct the header."));
        }
        let result = read_round(&settings, round, &row.cells, header.seats);
        results.push(result.map_err(|problem| on_line(row.line, format!("round {round} {problem}")))?);
        last_line = row.line;
    }
    if (results.len() as u64) < header.rounds {
        let problem = format!("the table ends after {} of its {} rounds.", results.len(), header.rounds);
        return Err(on_line(last_line, problem + " It was cut off, or has lost lines: copy it again."));
    }
    let names = (1..=header.seats).map(|bot| Name::lossy(&format!("bot-{bot}"))).collect();
    Ok(Record { format: Format::Classic, settings, names, results, rankings: None })
}

fn rows(text: &str, delimiter: Option<u8>) -> Box<dyn Iterator<Item = Row> + '_> {
    let Some(delimiter) = delimiter else {
        let row = |(line, text): (usize, &str)| Row { line, cells: text.split_whitespace().map(Into::into).collect() };
        return Box::new((1..).zip(text.lines()).map(row).filter(|row| !row.cells.is_empty()));
    };
    Box::new(split_rows(text, delimiter))
}

fn find_header(text: &str) -> Result<Header, ReadError> {
    let mut top = (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()).take(LINES_ABOVE_HEADER);
    let first = top.clone().next().unwrap_or_default();
    let sizes = top.find_map(|(line, text)| {
        [Some(b'\t'), Some(b','), Some(b';'), Some(b'|'), None].into_iter().find_map(|delimiter| {
            let [rounds, columns] = &rows(text, delimiter).next()?.cells[..] else { return None };
            Some((line, delimiter, whole(rounds)?, whole(columns)?))
        })
    });
    let Some((line, delimiter, rounds, columns)) = sizes else {
        let problem = if first.1.starts_with("round,seat,") {
            "this is a CSV export, which lacks the league's settings. Export the league as jsonl."
        } else {
            "this is no record. A JSON Lines export starts with {\"type\":\"league\", and a classic table with its \
             counts of rows and columns, such as 400 and 25."
        };
        return Err(on_line(first.0, problem));
    };
    if columns.is_multiple_of(2) || columns / 2 > limits::PLAYERS as u64 {
        let problem = format!("{columns} columns are not G and two for each of up to {} bots.", limits::PLAYERS);
        return Err(on_line(line, problem + " Correct the header."));
    }
    Ok(Header { line, delimiter, rounds, seats: columns as usize / 2 })
}

/// Every number of a round is below 100, so a comma in one can only be a decimal comma.
fn real(cell: &str) -> Option<f64> {
    cell.parse().or_else(|_| cell.replacen(',', ".", 1).parse()).ok().filter(|x: &f64| x.is_finite())
}

fn whole(cell: &str) -> Option<u64> {
    let is_group = |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    match cell.split_once([',', '.', ' ', '\u{a0}', '\u{202f}']) {
        Some((thousands, group)) if is_group(group) && group != "000" => format!("{thousands}{group}").parse().ok(),
        _ => real(cell).filter(|x| *x >= 0.0 && x.fract() == 0.0).map(|x| x as u64),
    }
}

fn read_round(settings: &Settings, round: u64, cells: &[String], seats: usize) -> Result<RoundResult, String> {
    let columns = 2 * seats + 1;
    if cells.len() != columns {
        let cause = if cells.len() < columns { "The line was cut off, or has lost cells" } else { "Remove the others" };
        return Err(format!("has {} columns, and the header announces {columns}. {cause}.", cells.len()));
    }
    let wrong = |index: usize, wanted| format!("has {} in column {}, {wanted}.", quoted(&cells[index]), index + 1);
    let guess = |index: usize| match real(&cells[index]) {
        Some(0.0) => Ok(None),
        // Printed to 15 digits, the largest legal numbers read 100.
        Some(number @ 0.0..=100.0) => Ok(Some(Guess::nearest(number))),
        _ => Err(wrong(index, "where a number between 0 and 100 belongs, or 0 for a bot that did not play")),
    };
    let g = real(&cells[0]).ok_or_else(|| wrong(0, "where G belongs"))?;
    let numbers_of = |seat: usize| {
        Ok(match (guess(2 * seat + 1)?, guess(2 * seat + 2)?) {
            (Some(first), Some(second)) => Some(Numbers::two(first, second)),
            (first, second) => first.or(second).map(Numbers::one),
        })
    };
    let numbers = (0..seats).map(numbers_of).collect::<Result<_, String>>()?;
    let mut result = settle(settings, round, numbers, None).ok_or("has only zeros, and a round needs a player.")?;
    result.g = g;
    Ok(result)
}
