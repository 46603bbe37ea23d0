//! The classic table: a header of rows and columns, then for each round G and two numbers a seat.

use gnumber_protocol::{Guess, Name, Numbers, RoundResult, Scoring, Settings, Text, limits, quoted, text};

use super::{
    export::{Format, TABLE_FACTOR},
    outline::{Outline, ReadError, check_line_lengths, on_line},
};
use crate::settle;

/// How many lines may stand above the header: a title, or a spreadsheet's column names.
const LINES_ABOVE_HEADER: usize = 10;
/// Room for the most seats at 100 bytes a number.
const LINE_BYTES: usize = 200 * limits::PLAYERS;

struct Header {
    line: usize,
    delimiter: char,
    seats: usize,
    settings: Settings,
}

/// Reads every round, and keeps none.
pub(super) fn check(text: &str) -> Result<Outline, ReadError> {
    check_line_lengths(text, LINE_BYTES)?;
    let header = find_header(text)?;
    let announced = header.settings.rounds;
    let mut rounds = 0;
    let mut last_line = header.line;
    for (line, cells) in rows(text, header.line, header.delimiter) {
        rounds += 1;
        last_line = line;
        if rounds > announced {
            let problem = text!(
                "the header announces {announced} rounds, and this is one more. Remove the line, or correct the \
                 header.",
                announced
            );
            return Err(on_line(line, problem));
        }
        read_round(&header, rounds, &cells).map_err(|problem| on_line(line, problem))?;
    }
    if rounds < announced {
        let problem = text!(
            "the table ends after {rounds} of its {announced} rounds. It was cut off, or has lost lines: copy it \
             again.",
            rounds,
            announced
        );
        return Err(on_line(last_line, problem));
    }
    let names = (1..=header.seats).map(|bot| Name::lossy(&format!("bot-{bot}"))).collect();
    Ok(Outline { format: Format::Classic, settings: header.settings, names, rounds, rankings: None })
}

/// The rounds of a table that has passed [`check`].
pub(super) fn results(text: &str) -> impl Iterator<Item = RoundResult> {
    find_header(text).into_iter().flat_map(move |header| {
        (1..).zip(rows(text, header.line, header.delimiter)).map_while(move |(round, (_, cells))| {
            let (g, numbers) = read_round(&header, round, &cells).ok()?;
            let mut result = settle(&header.settings, round, numbers, None)?;
            result.g = g;
            Some(result)
        })
    })
}

/// The lines after the header that hold anything, each with its number.
fn rows(text: &str, header_line: usize, delimiter: char) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let rows = (1..).zip(text.lines()).skip(header_line).map(move |(line, text)| (line, cells(text, delimiter)));
    rows.filter(|(_, cells)| !cells.is_empty())
}

/// A CSV reader would let one stray quotation mark turn the rest of a huge file into a single row.
fn cells(line: &str, delimiter: char) -> Vec<&str> {
    if delimiter == ' ' {
        return line.split_whitespace().collect();
    }
    let mut is_quoted = false;
    let cells = line.split(|c| {
        is_quoted ^= c == '"';
        c == delimiter && !is_quoted
    });
    let mut cells: Vec<&str> = cells.map(|cell| cell.trim().trim_matches('"').trim()).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

fn find_header(text: &str) -> Result<Header, ReadError> {
    let mut top = (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()).take(LINES_ABOVE_HEADER);
    let first = top.clone().next().unwrap_or_default();
    let sizes = top.find_map(|(line, text)| {
        ['\t', ',', ';', '|', ' '].into_iter().find_map(|delimiter| {
            let [rounds, columns] = cells(text, delimiter)[..] else { return None };
            Some((line, delimiter, whole(rounds)?, whole(columns)?))
        })
    });
    let Some((line, delimiter, rounds, columns)) = sizes else {
        let problem = if first.1.starts_with("round,seat,") {
            text!("this is a CSV export, which lacks the league's settings. Export the league as jsonl.")
        } else {
            text!(
                "this is no record. A JSON Lines export starts with {{\"type\":\"league\", and a classic table with \
                 its counts of rows and columns, such as 400 and 25."
            )
        };
        return Err(on_line(first.0, problem));
    };
    if columns.is_multiple_of(2) || columns / 2 > limits::PLAYERS as u64 {
        let problem = text!(
            "{columns} columns are not G and two for each of up to {most} bots. Correct the header.",
            columns,
            most = limits::PLAYERS
        );
        return Err(on_line(line, problem));
    }
    let mut settings = Settings::new("classic".parse().expect("a legal id"));
    settings.rounds = rounds;
    settings.numbers = 2;
    settings.factor = TABLE_FACTOR;
    settings.scoring = Scoring::Classic;
    settings.max_players = limits::PLAYERS;
    Ok(Header { line, delimiter, seats: columns as usize / 2, settings })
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

/// G, and the numbers by seat.
fn read_round(header: &Header, round: u64, cells: &[&str]) -> Result<(f64, Vec<Option<Numbers>>), Text> {
    let columns = 2 * header.seats + 1;
    if cells.len() != columns {
        let fix = if cells.len() < columns {
            text!("The line was cut off, or has lost cells.")
        } else {
            text!("Remove the others.")
        };
        return Err(text!(
            "round {round} has {count} columns, and the header announces {columns}. {fix}",
            round,
            count = cells.len(),
            columns,
            fix
        ));
    }
    let wrong = |index: usize, wanted: Text| {
        let cell = quoted(cells[index]);
        text!("round {round} has {cell} in column {column}, {wanted}.", round, cell, column = index + 1, wanted)
    };
    let guess = |index: usize| match real(cells[index]) {
        Some(0.0) => Ok(None),
        // Printed to 15 digits, the largest legal numbers read 100.
        Some(number @ 0.0..=100.0) => Ok(Some(Guess::nearest(number))),
        _ => Err(wrong(index, text!("where a number between 0 and 100 belongs, or 0 for a bot that did not play"))),
    };
    let g = real(cells[0]).ok_or_else(|| wrong(0, text!("where G belongs")))?;
    let numbers_of = |seat: usize| {
        Ok(match (guess(2 * seat + 1)?, guess(2 * seat + 2)?) {
            (Some(first), Some(second)) => Some(Numbers::two(first, second)),
            (first, second) => first.or(second).map(Numbers::one),
        })
    };
    let numbers: Vec<_> = (0..header.seats).map(numbers_of).collect::<Result<_, Text>>()?;
    if numbers.iter().all(Option::is_none) {
        return Err(text!("round {round} has only zeros, and a round needs a player.", round));
    }
    Ok((g, numbers))
}
