//! The column of a gradebook that takes the marks: which it is, what it is worth, and which of its cells must stay.

use gnumber_engine::record::{Row, text_cell};
use gnumber_protocol::{Refusal, Text, quoted, steers_text, text};

use super::{gradebook::Gradebook, headings};
use crate::{
    class_list::{POINTS_LABELS, Platform, Role, cell, folded, role_of},
    spreadsheet::{Cell, Changes},
};

const HEADING_CHARS: usize = 200;
/// What platforms write where there is no mark yet.
const NO_MARK_YET: [&str; 8] = ["", "-", "–", "mi", "missing", "ungraded", "needs grading", "in progress"];
/// What they write for a student who is to get none. Canvas's "N/A" says that the assignment is not hers.
const EXCUSES: [&str; 7] = ["ex", "exc", "excused", "exempt", "exempted", "excluded", "n/a"];

pub(super) struct Column {
    pub(super) index: usize,
    pub(super) heading: String,
    pub(super) is_new: bool,
    /// What the gradebook says that it is worth.
    stated_points: Option<f64>,
    /// Whether it takes the place of a workbook's last column, which must stay the last.
    moves_last: bool,
}

/// What a cell holds before it is filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Nothing,
    Mark,
    Excuse,
    /// Such as "ill". It is the teacher's own, so it is never overwritten.
    Remark,
}

impl Content {
    pub(super) fn of(cell: &str) -> Self {
        let text = folded(cell);
        if NO_MARK_YET.contains(&text.as_str()) {
            Self::Nothing
        } else if EXCUSES.contains(&text.as_str()) {
            Self::Excuse
        } else if headings::number(&text).is_some() {
            Self::Mark
        } else {
            Self::Remark
        }
    }
}

fn refused(message: Text) -> Refusal {
    Refusal::bad_request(message).in_field("column")
}

impl Column {
    /// The column that the teacher calls `name`, or else a new one.
    pub(super) fn find(book: &Gradebook<'_>, name: &str) -> Result<Self, Refusal> {
        if name.is_empty() || name.chars().count() > HEADING_CHARS || name.contains(steers_text) {
            return Err(refused(text!("The column needs a heading of 1 to {most} characters.", most = HEADING_CHARS)));
        }
        let all = all_headings(book);
        let mut fitting: Vec<&Heading<'_>> = all.iter().filter(|it| folded(it.text) == folded(name)).collect();
        if fitting.is_empty() {
            fitting.extend(all.iter().filter(|it| headings::is_for(it.text, name, book.layout.platform)));
        }
        fitting.sort_by_key(|heading| heading.column);
        fitting.dedup_by_key(|heading| heading.column);
        let Some(first) = fitting.first() else { return Self::new(book, name, &all) };

        // Moodle has several columns for one assignment, and only one of them takes marks.
        let usable: Vec<&&Heading<'_>> = fitting.iter().filter(|heading| unfitness(book, heading).is_none()).collect();
        match usable[..] {
            [] => Err(refused(unfitness(book, first).unwrap_or_default())),
            [only] => Ok(Self {
                index: only.column,
                heading: only.text.to_owned(),
                is_new: false,
                stated_points: stated_points(book, only),
                moves_last: false,
            }),
            [one, other, ..] => Err(refused(text!(
                "Columns {one} and {other} both fit. Give the whole heading, or rename one.",
                one = one.named(),
                other = other.named()
            ))),
        }
    }

    fn new(book: &Gradebook<'_>, name: &str, all: &[Heading<'_>]) -> Result<Self, Refusal> {
        let platform = book.layout.platform;
        if let Some(similar) = all.iter().find(|heading| headings::may_be_for(heading.text, name)) {
            let fix = text!("To fill it, give its whole heading. To add a column, choose another name.");
            return Err(refused(text!(
                "Column {similar} may be the one that you mean. {fix}",
                similar = similar.named(),
                fix
            )));
        }
        if text_cell(name) != name {
            return Err(refused(text!("A spreadsheet would take that heading for a formula. Start it with a letter.")));
        }
        let subject = text!("A column headed {name}", name = quoted(name));
        if let Some(problem) = unfitness_of_heading(name, platform, &subject) {
            return Err(refused(problem));
        }
        let heading = match platform {
            Some(Platform::Brightspace) => format!("{name} Points Grade"),
            _ => name.to_owned(),
        };
        let width = book.header.cells.len();
        let end_of_assignments = book.header.cells.iter().position(|it| headings::ends_assignments(it, platform));
        // Moving a workbook's totals would break its formulas, so only Brightspace's marker is moved.
        let moves_last =
            book.is_workbook() && platform == Some(Platform::Brightspace) && end_of_assignments == Some(width - 1);
        let index = match end_of_assignments {
            Some(end) if moves_last || !book.is_workbook() => end,
            _ => first_free_column(book),
        };
        Ok(Self { index, heading, is_new: true, stated_points: headings::points_in(name), moves_last })
    }

    /// What the best student gets: what the column is worth, which must be what the teacher `asked` for, if she did.
    pub(super) fn points(&self, asked: Option<f64>) -> Result<f64, Refusal> {
        let heading = quoted(&self.heading);
        // A column for extra credit is worth 0.
        let refusal = match (self.stated_points.filter(|&points| points > 0.0), asked) {
            (Some(stated), Some(asked)) if stated != asked => Refusal::bad_request(text!(
                "The gradebook says that {heading} is worth {stated} points, not {asked}. Leave the points out, or \
                 change them in the gradebook.",
                heading,
                stated,
                asked
            ))
            .because("other_points")
            .with("points", stated),
            (Some(points), _) | (None, Some(points)) => return Ok(points),
            (None, None) => Refusal::bad_request(text!(
                "The gradebook does not say what {heading} is worth. Give its points.",
                heading
            ))
            .because("no_points"),
        };
        Err(refusal.in_field("points"))
    }

    /// What a student's cell holds now.
    pub(super) fn before<'a>(&self, book: &'a Gradebook<'_>, line: usize) -> &'a str {
        if self.is_new { "" } else { book.cell(line, self.index) }
    }

    /// The changes that make a new column, without its marks.
    pub(super) fn make_room(&self, book: &Gradebook<'_>, points: f64) -> Changes {
        let mut changes = Changes::default();
        if !self.is_new {
            return changes;
        }
        for row in book.rows.iter().filter(|row| row.line >= book.header.line) {
            // Even a row without a mark gets the empty cell, so that its later cells move with the header's.
            changes.cells.entry(row.line).or_default();
            if self.moves_last {
                changes.set(row.line, self.index, Cell::text(""));
                changes.set(row.line, self.index + 1, Cell::text(cell(row, self.index)));
            }
            if row.line == book.header.line || row.cells == book.header.cells {
                changes.set(row.line, self.index, Cell::text(&self.heading));
            }
        }
        if let Some(row) = points_row(book).filter(|row| row.line > book.header.line) {
            changes.set(row.line, self.index, Cell::Number(points, 2));
        }
        changes
    }

    /// Says where a total in the teacher's own table cannot follow the marks. A platform works its totals out again.
    pub(super) fn note_on_total(&self, book: &Gradebook<'_>) -> Option<Text> {
        let all = all_headings(book);
        let total = all.iter().find(|it| book.layout.platform.is_none() && headings::is_total(it.text, None))?;
        if !book.formula_columns.contains(&total.column) {
            Some(text!("Column {total} holds no formula, so it does not include these marks.", total = total.named()))
        } else if self.is_new {
            Some(text!("Add the new column to the formula in column {total}.", total = total.named()))
        } else {
            None
        }
    }
}

struct Heading<'a> {
    column: usize,
    text: &'a str,
}

impl Heading<'_> {
    fn named(&self) -> Text {
        text!("a column|{number} ({heading})", number = self.column + 1, heading = quoted(self.text))
    }
}

/// A header of several rows gives a column several headings, such as "Coursework" above "Quiz".
fn all_headings<'a>(book: &'a Gradebook<'_>) -> Vec<Heading<'a>> {
    let mut all = Vec::new();
    for row in [&book.header].into_iter().chain(book.rows_under_header()) {
        all.extend(row.cells.iter().enumerate().map(|(column, text)| Heading { column, text }));
    }
    // A heading that is merged over two rows is stored in the upper one.
    if let Some(above) = book.rows.iter().find(|row| row.line + 1 == book.header.line) {
        let upper = above.cells.iter().enumerate().map(|(column, text)| Heading { column, text });
        all.extend(upper.filter(|heading| cell(&book.header, heading.column).is_empty()));
    }
    all.retain(|heading| !heading.text.is_empty());
    all
}

/// Why no marks belong in this column, as the end of a sentence.
fn unfitness(book: &Gradebook<'_>, heading: &Heading<'_>) -> Option<Text> {
    let subject = text!("Column {column}", column = heading.named());
    let column = heading.column;
    if book.describes_students(column) {
        return Some(text!("{subject} says who the students are. Choose another.", subject));
    }
    if let Some(problem) = unfitness_of_heading(heading.text, book.layout.platform, &subject) {
        return Some(problem);
    }
    if book.formula_columns.contains(&column) {
        return Some(text!("{subject} holds formulas. Choose another.", subject));
    }
    if points_row(book).is_some_and(|row| folded(cell(row, column)) == "(read only)") {
        return Some(text!("{subject} is read only. Choose an assignment.", subject));
    }
    let contents: Vec<Content> = book.students.iter().map(|it| Content::of(book.cell(it.line, column))).collect();
    let remarks = contents.iter().filter(|&&content| content == Content::Remark).count();
    (2 * remarks > contents.len()).then_some(text!("{subject} holds text, not marks. Choose another.", subject))
}

fn unfitness_of_heading(heading: &str, platform: Option<Platform>, subject: &Text) -> Option<Text> {
    // "Bot" heads the display names in a class list, and marks here.
    let has_role = role_of(heading).is_some_and(|(role, _)| role != Role::DisplayName);
    if headings::is_total(heading, platform) {
        Some(match platform {
            Some(Platform::Canvas) => {
                text!(
                    "{subject} is taken for a total by Canvas, which does not import it. Choose or name another.",
                    subject
                )
            }
            _ => text!("{subject} is a total, not an assignment. Choose another.", subject),
        })
    } else if has_role && headings::points_in(heading).is_none() || headings::is_platforms_own(heading) {
        Some(text!("{subject} is no assignment. Choose another.", subject))
    } else if headings::is_not_in_points(heading) {
        Some(text!(
            "{subject} does not show points. Set the assignment to show points, and export the gradebook again.",
            subject
        ))
    } else {
        None
    }
}

/// The row that says what each column is worth, such as Canvas's "Points Possible".
fn points_row<'a>(book: &'a Gradebook<'_>) -> Option<&'a Row> {
    let labelled = book.layout.skipped.iter().find(|row| row.cells.iter().any(|cell| is_points_label(cell)));
    // Canvas writes the label in the teacher's language, and has the row just above the students.
    labelled.or_else(|| book.rows_under_header().last().filter(|_| book.layout.platform == Some(Platform::Canvas)))
}

fn is_points_label(cell: &str) -> bool {
    POINTS_LABELS.contains(&folded(cell).trim_end_matches(':'))
}

fn stated_points(book: &Gradebook<'_>, heading: &Heading<'_>) -> Option<f64> {
    let column = heading.column;
    if let Some(points) = points_row(book).and_then(|row| headings::number(cell(row, column))) {
        return Some(points);
    }
    // Moodle's grading worksheet for one assignment has the points beside each mark.
    if folded(cell(&book.header, column + 1)) == "maximum grade" {
        return headings::number(book.cell(book.students[0].line, column + 1));
    }
    // Under a heading, "10 points" needs no brackets to be clear.
    let mut below = book.rows_under_header().map(|row| format!("({})", cell(row, column).trim_matches(['(', ')'])));
    headings::points_in(heading.text).or_else(|| below.find_map(|text| headings::points_in(&text)))
}

/// The first column after the header in which there is nothing to overwrite, such as a remark beside the table.
fn first_free_column(book: &Gradebook<'_>) -> usize {
    let table = Vec::from_iter(book.rows.iter().filter(|row| row.line >= book.header.line));
    let mut column = all_headings(book).iter().map(|heading| heading.column + 1).max().unwrap_or(0);
    while book.formula_columns.contains(&column) || table.iter().any(|row| !cell(row, column).is_empty()) {
        column += 1;
    }
    column
}
