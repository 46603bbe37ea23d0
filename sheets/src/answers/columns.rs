//! Which row of a table of answers is its header, and which columns hold what. A pick always decides. Without one, a
//! column is taken only where there is no second reading.

use std::cmp::Reverse;

use gnumber_engine::record::Row;
use gnumber_protocol::{Range, Refusal, Text, quoted, text, typed_number};

use super::picks::AnswerPicks;
use crate::class_list::{
    MOST_COLUMNS, NONE, Role, TOP_ROWS, cell, find_column, heading_key, index_of, position, role_of,
};

/// In the form of [`heading_key`].
const ANSWER_HEADINGS: &str = "guess guesses answer answers number numbers choice choices yourguess youranswer yournumber \
                               yourchoice 数字 答案 猜测 所选数字 你的数字";
const ROUND_HEADINGS: &str = "round rounds roundno roundnumber period 回合 轮次 轮";
/// With a number in them, these head one round's answers: "Round 2", "R2", "第2回合".
const NUMBERED_HEADINGS: &str = "round r period guess answer choice 回合 第回合 第轮";
/// A column is judged by so many rows.
const SAMPLE_ROWS: usize = 200;
const MOST_COLUMNS_NAMED: usize = 8;

/// Columns count from 0.
#[derive(Default)]
pub(super) struct Columns {
    /// One, or one for each round.
    pub(super) answers: Vec<usize>,
    pub(super) round: Option<usize>,
    pub(super) name: Option<usize>,
}

pub(super) struct Layout<'a> {
    pub(super) header: Option<&'a Row>,
    /// The rows below the header.
    pub(super) rows: &'a [Row],
    pub(super) width: usize,
    pub(super) columns: Columns,
    pub(super) is_split_at_commas: bool,
}

impl<'a> Layout<'a> {
    /// It has no columns until they are [chosen](Self::choose_columns).
    pub(super) fn new(rows: &'a [Row], picks: &AnswerPicks, is_split_at_commas: bool) -> Self {
        let header = match picks.header_row {
            Some(line) => rows.iter().find(|row| row.line == line),
            None => find_header(&rows[..rows.len().min(TOP_ROWS)], picks),
        };
        let below = header.map_or(0, |header| rows.partition_point(|row| row.line <= header.line));
        let rows = &rows[below..];
        let width = rows.iter().chain(header).map(|row| row.cells.len()).max().unwrap_or(0).min(MOST_COLUMNS);
        Self { header, rows, width, columns: Columns::default(), is_split_at_commas }
    }

    pub(super) fn choose_columns(&mut self, picks: &AnswerPicks) -> Result<(), Refusal> {
        if let Some(line @ 1..) = picks.header_row
            && self.header.is_none()
        {
            let message = text!("Row {line} is empty, so it cannot be the header. Pick another row.", line);
            return Err(Refusal::bad_request(message).in_field("header_row"));
        }
        if let Some(pick) = &picks.column {
            self.columns.answers = self.picked_answers(pick)?;
        }
        self.columns.round = match picks.round_column.as_deref() {
            Some(pick) => self.picked("round_column", pick)?,
            None if self.columns.answers.len() > 1 => None,
            None => self.free_columns().find(|&column| is_among(self.heading(column), ROUND_HEADINGS)),
        };
        self.columns.name = match picks.name_column.as_deref() {
            Some(pick) => self.picked("name_column", pick)?,
            None => self.likely_names(),
        };
        if self.columns.answers.is_empty() {
            self.columns.answers = self.likely_answers()?;
        }
        if self.columns.answers.len() > 1 && self.columns.round.is_some() {
            let message = text!("Pick either a column of answers for each round, or one column that says the round.");
            return Err(Refusal::bad_request(message).in_field("round_column"));
        }
        if let Some(round) = self.columns.round.filter(|round| self.columns.answers.contains(round)) {
            let column = self.named(round);
            let message = text!("Column {column} holds the answers. Pick another for the round.", column);
            return Err(Refusal::bad_request(message).in_field("round_column"));
        }
        Ok(())
    }

    fn heading(&self, column: usize) -> &str {
        self.header.map_or("", |header| cell(header, column))
    }

    /// A column as messages name it: `2 ("Guess")`.
    pub(super) fn named(&self, column: usize) -> Text {
        let number = column + 1;
        match self.heading(column) {
            "" => text!("a column|{number}", number),
            heading => text!("a column|{number} ({heading})", number, heading = quoted(heading)),
        }
    }

    fn free_columns(&self) -> impl Iterator<Item = usize> {
        let Columns { answers, round, name } = &self.columns;
        (0..self.width).filter(move |column| !answers.contains(column) && ![round, name].contains(&&Some(*column)))
    }

    fn picked(&self, field: &str, pick: &str) -> Result<Option<usize>, Refusal> {
        if pick == NONE { Ok(None) } else { find_column(self.header, self.width, field, pick).map(Some) }
    }

    /// One column, or several as `A,B,C` or `FIRST..LAST`. A heading may have a comma in it, so it is tried whole first.
    fn picked_answers(&self, pick: &str) -> Result<Vec<usize>, Refusal> {
        let find = |pick: &str| find_column(self.header, self.width, "column", pick);
        match (find(pick), pick.split_once("..")) {
            (Ok(column), _) => Ok(vec![column]),
            _ if pick == NONE => Ok(Vec::new()),
            (Err(_), Some((first, last))) => {
                let first = find(first)?;
                let last = find(last)?;
                Ok(Vec::from_iter(first.min(last)..=first.max(last)))
            }
            (Err(_), None) => pick.split(',').take(MOST_COLUMNS).map(find).collect(),
        }
    }

    /// A display name is best, since it goes on a projector. A student number is shown only if nothing else ties her
    /// rounds together.
    fn likely_names(&self) -> Option<usize> {
        let mut roles = vec![Role::DisplayName, Role::RealName, Role::Name, Role::TeamName, Role::Team];
        if self.columns.round.is_some() {
            roles.extend([Role::StudentId, Role::Login]);
        }
        let role_in = |column| role_of(self.heading(column)).map(|(role, _)| role);
        roles.into_iter().find_map(|role| self.free_columns().find(|&column| role_in(column) == Some(role)))
    }

    fn likely_answers(&self) -> Result<Vec<usize>, Refusal> {
        let numeric = Vec::from_iter(self.free_columns().filter(|&column| self.may_hold_answers(column)));
        let headed = Vec::from_iter(numeric.iter().copied().filter(|&it| is_among(self.heading(it), ANSWER_HEADINGS)));
        let rounds = Vec::from_iter(numeric.iter().copied().filter(|&column| heads_a_round(self.heading(column))));
        if let ([first, .., last], None) = (&rounds[..], self.columns.round) {
            // An empty round between them is kept, so that the teacher is told of it.
            return Ok(Vec::from_iter((*first..=*last).filter(|&column| heads_a_round(self.heading(column)))));
        }
        let message = match numeric.len() {
            _ if headed.len() == 1 => return Ok(headed),
            1 => return Ok(numeric),
            0 => text!("No column holds mostly numbers from 0 to 100. Pick the column of answers."),
            _ => {
                let columns = Text::list(numeric.iter().take(MOST_COLUMNS_NAMED).map(|&column| self.named(column)));
                text!("Several columns hold numbers: {columns}. Pick the column of answers.", columns)
            }
        };
        Err(Refusal::bad_request(message).in_field("column"))
    }

    /// Whether most of its cells are legal numbers, which neither count the rows nor are headed as ids.
    fn may_hold_answers(&self, column: usize) -> bool {
        let cells = self.rows.iter().take(SAMPLE_ROWS).map(|row| cell(row, column)).filter(|cell| !cell.is_empty());
        let numbers = Vec::from_iter(cells.clone().filter_map(typed_number));
        let legal = numbers.iter().filter(|&&number| Range::Closed.contains(number)).count();
        let counts_rows = numbers.len() > 2 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
        2 * legal > cells.count() && !counts_rows && role_of(self.heading(column)).is_none()
    }
}

fn is_among(heading: &str, known: &str) -> bool {
    let key = heading_key(heading);
    known.split(' ').any(|known| known == key)
}

fn heads_a_round(heading: &str) -> bool {
    let words = heading.replace(char::is_numeric, "");
    words != heading && (words.is_empty() || is_among(&words, NUMBERED_HEADINGS))
}

fn has_answer(row: &Row) -> bool {
    row.cells.iter().filter_map(|cell| typed_number(cell)).any(|number| Range::Closed.contains(number))
}

/// Whether a sheet may be the one with the answers, and not a cover.
pub(super) fn fits(rows: &[Row], picks: &AnswerPicks) -> bool {
    Layout::new(rows, picks, false).choose_columns(picks).is_ok()
}

/// The row with a heading that she picked, or with a known one, or else the widest above the first answer.
fn find_header<'a>(top: &'a [Row], picks: &AnswerPicks) -> Option<&'a Row> {
    let top_rows = top.iter().filter(|row| row.cells.len() <= MOST_COLUMNS);
    let picked = top_rows.clone().find(|row| names_a_heading_of(picks, row));
    let known = || {
        let is_known = |row: &&Row| !has_answer(row) && row.cells.iter().any(|cell| is_among(cell, ANSWER_HEADINGS));
        top_rows.clone().find(is_known)
    };
    let above_answers = top_rows.clone().take_while(|row| !has_answer(row));
    let widest = || above_answers.min_by_key(|row| Reverse(row.cells.len()));
    // In "Name, 1, 2, 3" the numbers are those of rounds.
    let numbered = || top_rows.clone().find(|row| has_answer(row)).filter(|row| numbers_the_rounds(row));
    picked.or_else(known).or_else(numbered).or_else(widest)
}

fn names_a_heading_of(picks: &AnswerPicks, row: &Row) -> bool {
    let picks = [&picks.column, &picks.round_column, &picks.name_column].into_iter().flatten();
    let mut parts = picks.flat_map(|pick| pick.split(',').chain(pick.split("..")).take(MOST_COLUMNS_NAMED));
    // A line such as "Round, 2" above the table is no header, and "Name, 1, 2, 3" is.
    let may_be_header = !has_answer(row) || row.cells.len() > 2;
    may_be_header && parts.any(|part| part != NONE && index_of(part).is_none() && position(row, part).is_some())
}

fn numbers_the_rounds(row: &Row) -> bool {
    let numbers = Vec::from_iter(row.cells.iter().filter_map(|cell| typed_number(cell)));
    let counts_up = numbers.len() > 1 && numbers.iter().zip(1..).all(|(&number, round)| number == f64::from(round));
    counts_up && row.cells.iter().any(|cell| role_of(cell).is_some())
}
