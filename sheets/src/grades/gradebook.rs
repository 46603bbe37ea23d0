//! Filling marks into a learning platform's own export, which is the one file that every platform takes back.

use base64::{Engine, prelude::BASE64_STANDARD};
use gnumber_engine::record::{Row, text_cell};
use gnumber_protocol::{
    Refusal,
    answers::{GradebookRow, Identity, Mark, Marks, UnwrittenMark},
    quoted, steers_text,
};

use super::{
    marks::{Marked, Scale},
    sheet::{GradedStudent, Grades},
};
use crate::{
    class_list::{
        Clue, Directory, Found, Layout, Picks, Role, Source, Table, cell, may_be_namesakes,
        platforms::{folded, is_mark_heading},
        skipped_note, students_of,
    },
    spreadsheet::{Cell, Changes, change_text},
};

const HEADING_CHARS: usize = 200;

/// The gradebook with each student's mark in `column`, and an account of who got what.
pub fn fill(bytes: &[u8], picks: &Picks, column: &str, scale: Scale, grades: &Grades) -> Result<Marks, Refusal> {
    let Table { rows, source, mut notes, .. } = Table::read("gradebook", bytes, picks.sheet.as_deref(), None)?;
    let (mut layout, outcome) = picks.lay_out(rows.clone());
    outcome?;
    let header = layout.header.clone().ok_or_else(|| {
        Refusal::bad_request("The gradebook has no header that gnumber knows. Pick its row (--header-row).")
    })?;
    layout.columns.remove(&Role::DisplayName);
    let students = students_of(&mut layout)?;
    let target = Target::find(&layout, &header, column.trim(), &source)?;
    notes.extend(
        grades.notes.iter().cloned().chain(skipped_note(&layout.skipped)).chain(target.notes(&layout, &header, column)),
    );

    let marked = scale.marks(grades);
    if marked.iter().all(|marked| marked.rank.is_none()) {
        notes.push("Nobody has played a round that counts, so every mark is 0.".to_owned());
    }
    let identities: Vec<Identity> = marked.iter().map(|marked| known_as(marked.student)).collect();
    let found = Directory::new(&identities).find_each(students.iter().map(|student| &student.identity));
    let mut answer = Marks { column: target.heading.clone(), new_column: target.is_new, ..Marks::default() };
    let (mut changes, mut is_written) = (target.room(&layout, &header, &rows, scale.points), vec![false; marked.len()]);
    for (student, found) in students.into_iter().zip(found) {
        let listed = GradebookRow { row: student.line, identity: student.identity };
        let Found::One(index, clue) = found else {
            answer.only_in_gradebook.push(listed);
            continue;
        };
        if !may_be_namesakes(&identities[index], &listed.identity) {
            let name = quoted(identities[index].real_name.as_deref().unwrap_or_default());
            notes.push(format!("Row {} gets the mark of {name}, whose number or login it has.", listed.row));
        }
        let Marked { student, rank, mark } = marked[index];
        let row = &rows[rows.partition_point(|row| row.line < listed.row)];
        let before = if target.is_new { "" } else { cell(row, target.at) }.to_owned();
        changes.entry(listed.row).or_default().insert(target.at, Cell::Number(mark, 2));
        is_written[index] = true;
        let matched_by = match clue {
            Clue::Number => "number",
            Clue::PlatformId | Clue::Account => "login",
            Clue::Name | Clue::Letters => "name",
        };
        let name = student.name.clone();
        answer.marks.push(Mark { student: listed, name, rank, mark, before, matched_by: matched_by.to_owned() });
    }
    if answer.marks.is_empty() {
        return Err(Refusal::bad_request(
            "Nobody in this gradebook matches a player, by number, login, e-mail or name. Is it this course's?",
        ));
    }
    let unwritten = marked.iter().zip(is_written).filter(|&(_, is_written)| !is_written);
    answer.not_in_gradebook = Vec::from_iter(unwritten.map(|(&Marked { student, mark, .. }, _)| UnwrittenMark {
        name: student.name.clone(),
        identity: student.identity.clone(),
        mark,
    }));
    let file = match source {
        Source::Sheet { workbook, name } => workbook.change(bytes, &name, &changes)?,
        Source::Text { delimiter: Some(delimiter) } => {
            let new_column = target.is_new.then_some(target.at);
            // A file of one column has no delimiter of its own.
            let delimiter = if header.cells.len() == 1 && !rows.iter().any(|row| row.cells.concat().contains(',')) {
                ','
            } else {
                delimiter
            };
            change_text(bytes, delimiter, new_column, &changes, has_decimal_commas(&rows))?
        }
        Source::Text { delimiter: None } => {
            return Err(Refusal::bad_request("The gradebook's columns were typed by hand. Save it as CSV or .xlsx."));
        }
    };
    check_written(&file, picks, &answer.marks, target.at)?;
    Ok(Marks { notes, file: BASE64_STANDARD.encode(file), ..answer })
}

/// Reads the filled file again. Stray quotation marks could put a mark in another student's row.
fn check_written(file: &[u8], picks: &Picks, marks: &[Mark], column: usize) -> Result<(), Refusal> {
    let Table { rows, .. } = Table::read("filled gradebook", file, picks.sheet.as_deref(), None)?;
    let is_there = |mark: &&Mark| {
        let row = rows.binary_search_by_key(&mark.student.row, |row| row.line);
        row.is_ok_and(|at| cell(&rows[at], column).replace(',', ".").parse() == Ok(mark.mark))
    };
    let Some(lost) = marks.iter().find(|mark| !is_there(mark)) else { return Ok(()) };
    let row = lost.student.row;
    Err(Refusal::bad_request(format!("The mark for row {row} cannot be written safely. Export the gradebook again.")))
}

/// In an open league nobody has a real name, and students are told to play under their name or number.
fn known_as(student: &GradedStudent) -> Identity {
    let name = Some(student.name.to_string());
    match &student.identity {
        identity if *identity != Identity::default() => identity.clone(),
        _ if student.name.contains(|c: char| c.is_ascii_digit() || c == '@') => {
            Identity { student_id: name, ..Identity::default() }
        }
        _ => Identity { real_name: name, ..Identity::default() },
    }
}

/// Whether its marks are written as 7,5. Every platform reads 7.5, so that is the form where nothing says otherwise.
fn has_decimal_commas(rows: &[Row]) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_decimal = |(whole, fraction): (&str, &str)| is_digits(whole) && is_digits(fraction) && fraction.len() != 3;
    let count =
        |sign| rows.iter().flat_map(|row| &row.cells).filter(|it| it.split_once(sign).is_some_and(is_decimal)).count();
    count(',') > count('.')
}

/// The column that takes the marks.
struct Target {
    at: usize,
    heading: String,
    is_new: bool,
    /// In a workbook, whether the last column must move one place to the right.
    moves_last: bool,
}

impl Target {
    fn find(layout: &Layout, header: &Row, wanted: &str, source: &Source) -> Result<Self, Refusal> {
        if wanted.is_empty() || wanted.chars().count() > HEADING_CHARS || wanted.contains(steers_text) {
            return Err(Refusal::bad_request(format!(
                "`column` must be a heading of 1 to {HEADING_CHARS} characters."
            )));
        }
        let headings = &header.cells;
        let those = |fits: &dyn Fn(&str) -> bool| (0..headings.len()).filter(|&at| fits(&headings[at])).collect();
        let exact: Vec<usize> = those(&|heading| folded(heading) == folded(wanted));
        let fitting = if exact.is_empty() { those(&|heading| is_mark_heading(heading, wanted)) } else { exact };
        let named = |at: usize| format!("{} ({})", at + 1, quoted(&headings[at]));
        match fitting[..] {
            [at] if layout.columns.values().any(|&taken| taken == at) => {
                Err(Refusal::bad_request(format!("Column {} says who the students are. Choose another.", named(at))))
            }
            [at] => Ok(Self { at, heading: headings[at].clone(), is_new: false, moves_last: false }),
            [a, b, ..] => Err(Refusal::bad_request(format!(
                "Columns {} and {} both fit. Give the whole heading, or rename one.",
                named(a),
                named(b)
            ))),
            [] if text_cell(wanted) != wanted => Err(Refusal::bad_request(
                "A spreadsheet would take that heading for a formula. Start it with a letter.",
            )),
            [] => {
                // Moving a workbook's totals would break its formulas, and turn its numbers into text.
                let is_workbook = matches!(source, Source::Sheet { .. });
                let may_move =
                    |at: &usize| !is_workbook || layout.platform.ends_with_marker && at + 1 == headings.len();
                let closing =
                    (0..headings.len()).filter(may_move).find(|&at| layout.platform.is_closing(&headings[at]));
                let heading = layout.platform.new_heading.replace("{}", wanted);
                let moves_last = is_workbook && closing.is_some();
                Ok(Self { at: closing.unwrap_or(headings.len()), heading, is_new: true, moves_last })
            }
        }
    }

    /// The changes that make a new column.
    fn room(&self, layout: &Layout, header: &Row, rows: &[Row], points: f64) -> Changes {
        let mut changes = Changes::new();
        for row in rows.iter().filter(|row| self.is_new && row.line >= header.line) {
            let values = changes.entry(row.line).or_default();
            if self.moves_last {
                values.extend([(self.at, Cell::text("")), (self.at + 1, Cell::text(cell(row, self.at)))]);
            }
            if row.cells == header.cells {
                values.insert(self.at, Cell::text(&self.heading));
            } else if layout.platform.points_row == Some(&folded(cell(row, 0))) {
                values.insert(self.at, Cell::Number(points, 2));
            }
        }
        changes
    }

    fn notes(&self, layout: &Layout, header: &Row, wanted: &str) -> Vec<String> {
        let similar = header.cells.iter().find(|heading| self.is_new && folded(heading).contains(&folded(wanted)));
        let similar =
            similar.map(|it| format!("There is a column {}. To fill that one, give its whole heading.", quoted(it)));
        let risky = layout.platform.risky_word.filter(|word| folded(&self.heading).contains(word)).map(|word| {
            let platform = layout.platform.name;
            format!("{platform} has been reported to ignore a column with \"{word}\" in its name. Check it there.")
        });
        similar.into_iter().chain(risky).collect()
    }
}
