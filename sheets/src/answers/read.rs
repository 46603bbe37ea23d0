//! Reading a table of answers, and saying how it was read.

use gnumber_engine::record::decode;
use gnumber_protocol::{Locale, Refusal, Text, answers::RowRead, factor_text, text};
use serde::Serialize;

use super::{
    columns::{self, Layout},
    game::{self, Game},
    limits::{MOST_ROWS, TABLE_BYTES, too_large},
    picks::AnswerPicks,
    split,
};
use crate::{
    class_list::{Source, Table, top_rows},
    spreadsheet::Workbook,
    text::read_text,
};

/// A table of answers that has been read.
pub struct AnswerTable {
    /// How the file was understood. It is there even if the game is not, so that the teacher can correct it.
    pub table: AnswersRead,
    /// Its rounds, or the question that the teacher has to answer first.
    pub game: Result<Game, Refusal>,
    /// What was read, assumed or left out, for the teacher to check.
    pub notes: Vec<Text>,
}

/// How a table of answers was understood. Rows and columns count from 1.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct AnswersRead {
    /// A workbook's sheets.
    pub sheets: Vec<String>,
    /// The one that was read.
    pub sheet: Option<String>,
    /// The first rows, with long cells cut short.
    pub top: Vec<RowRead>,
    /// 0 if there is none.
    pub header_row: usize,
    /// How many columns it has.
    pub width: usize,
    /// The column of answers, or one for each round.
    pub answer_columns: Vec<usize>,
    /// The column that says the round.
    pub round_column: Option<usize>,
    /// The column of names.
    pub name_column: Option<usize>,
}

/// Whether a file is better read as a table of answers than as a league's record. A damaged record is not, so that its
/// reader can say what is wrong with it.
pub fn is_table(bytes: &[u8]) -> bool {
    if bytes.len() > TABLE_BYTES {
        return false;
    }
    let Ok(text) = decode(bytes) else { return Workbook::is_one(bytes) };
    let is_other = text.trim_start().chars().next().is_none_or(|first| first == '{');
    !is_other && !split::starts_as_classic_table(&text)
}

/// Reads a table with these `picks`. Players without a name are called after their rows, in the language `locale`.
///
/// Fails only if the file is no table.
pub fn read(bytes: &[u8], picks: &AnswerPicks, locale: &Locale) -> Result<AnswerTable, Refusal> {
    let Table { rows, source, sheets, mut notes, .. } = open(bytes, picks)?;
    let is_split_at_commas = matches!(source, Source::Text { delimiter: Some(',') });
    let mut layout = Layout::new(&rows, picks, is_split_at_commas);
    let game = layout.choose_columns(picks).and_then(|()| game::play(&layout, picks.settings()?, locale));
    if let Ok(game) = &game {
        notes.insert(0, what_was_read(&layout, game));
        notes.extend_from_slice(&game.notes);
        if picks.factor.is_none() {
            notes.push(text!("No factor was given, so it is {factor}.", factor = factor_text(game.settings.factor)));
        }
    }
    let header_row = layout.header.map_or(0, |header| header.line);
    let table = AnswersRead {
        sheets,
        sheet: if let Source::Sheet { name, .. } = source { Some(name) } else { None },
        top: top_rows(&Vec::from_iter(&rows), header_row, layout.width),
        header_row,
        width: layout.width,
        answer_columns: layout.columns.answers.iter().map(|column| column + 1).collect(),
        round_column: layout.columns.round.map(|column| column + 1),
        name_column: layout.columns.name.map(|column| column + 1),
    };
    Ok(AnswerTable { table, game, notes })
}

fn open(bytes: &[u8], picks: &AnswerPicks) -> Result<Table, Refusal> {
    if bytes.len() > TABLE_BYTES {
        return Err(too_large());
    }
    let table = match Workbook::read(bytes)? {
        Some((workbook, sheets)) => {
            Table::of_workbook(workbook, sheets, picks.sheet.as_deref(), None, |rows| columns::fits(rows, picks))?
        }
        None => Table::of_text(bytes, split::split(&read_text(&text!("table of answers"), bytes, TABLE_BYTES)?)?),
    };
    match table.rows.len() {
        0 => Err(Refusal::bad_request(text!("The file is empty."))),
        1..=MOST_ROWS => Ok(table),
        _ => Err(too_large()),
    }
}

fn what_was_read(layout: &Layout, game: &Game) -> Text {
    let count = game.results.iter().map(|result| result.numbers.iter().flatten().count()).sum::<usize>();
    let answers = match layout.columns.answers[..] {
        [first, .., last] => text!(
            "Read {count} answer from a column for each round, {first} to {last}."
                | "Read {count} answers from a column for each round, {first} to {last}.",
            count,
            first = layout.named(first),
            last = layout.named(last),
        ),
        _ => text!(
            "Read {count} answer from column {column}." | "Read {count} answers from column {column}.",
            count,
            column = layout.named(layout.columns.answers[0]),
        ),
    };
    let named = |column: Option<usize>| column.map(|column| layout.named(column));
    let rounds = named(layout.columns.round).map(|column| text!("Column {column} says the round.", column));
    let names = named(layout.columns.name).map(|column| text!("Column {column} has the names.", column));
    Text::sentences([answers].into_iter().chain(rounds).chain(names))
}
