//! One row of a class list as a student.

use gnumber_engine::record::Row;
use gnumber_protocol::{Name, quoted, steers_text};

use super::{
    columns::{Columns, Role},
    layout::Layout,
};
use crate::class::Identity;

const MOST_CHARS: usize = 200;
/// What learning platforms and spreadsheets put in rows that are no students.
const NOT_STUDENTS: [&str; 11] = [
    "points possible",
    "manual posting",
    "muted",
    "student, test",
    "test student",
    "points",
    "date",
    "class average",
    "total",
    "合计",
    "总计",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Student {
    /// Its row in the file.
    pub(super) line: usize,
    /// The display name, if the list gives one.
    pub(crate) name: Option<Name>,
    pub(crate) identity: Identity,
}

/// The columns of the display name and of the whole real name.
fn name_columns(columns: &Columns) -> (Option<usize>, Option<usize>) {
    let (display, name) = (columns.find(Role::DisplayName), columns.find(Role::Name));
    match columns.find(Role::RealName) {
        Some(real) => (display.or(name), Some(real)),
        None => (display.or(columns.find(Role::Team).filter(|_| columns.roles() == 1)), name),
    }
}

/// `None` for a row that is no student, such as a total.
pub(super) fn read(row: &Row, layout: &Layout) -> Result<Option<Student>, String> {
    let columns = &layout.columns;
    let cell = |at: Option<usize>| at.and_then(|at| row.cells.get(at)).map_or(Ok(None), |cell| clean(cell));
    let (display_at, real_at) = name_columns(columns);
    let (given_at, family_at) = (columns.find(Role::GivenName), columns.find(Role::FamilyName));
    let real_name = match (cell(given_at)?, cell(family_at)?, cell(real_at)?) {
        (Some(given), Some(family), _) => Some(join_names(&given, &family)),
        // "Name" beside only one of the two is the other, unless it holds both.
        (Some(given), None, Some(name)) if !name.contains(&given) => Some(join_names(&given, &name)),
        (None, Some(family), Some(name)) if !name.contains(&family) => Some(join_names(&name, &family)),
        (given, family, name) => name.or(given).or(family),
    };
    let (display, student_id) = (cell(display_at)?, cell(columns.find(Role::StudentId))?);

    let filled: Vec<&str> = row.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect();
    let label = real_name.as_deref().or(filled.first().copied()).unwrap_or_default();
    let is_nameless = real_name.is_none() && display.is_none();
    let is_only_numbered = is_nameless && student_id.is_none() && filled.len() == 1 && label.parse::<u32>().is_ok();
    if is_only_numbered
        || display.is_none() && NOT_STUDENTS.contains(&label.to_lowercase().trim_end_matches([':', '：']))
    {
        return Ok(None);
    }
    if row.cells.len() > layout.width {
        let (cells, width) = (row.cells.len(), layout.width);
        return Err(format!(
            "it has {cells} cells, and the header has {width}. Put a name that has a comma in double quotes, and \
             give every column a heading."
        ));
    }
    let has_name_column = [display_at, real_at, given_at, family_at].iter().any(Option::is_some);
    if is_nameless && (has_name_column || student_id.is_none()) {
        return Err(format!("{} has no name. Fill it in, or delete the row.", quoted(&filled.join(", "))));
    }
    if let Some(name) = real_name.as_ref().filter(|name| holds_columns(name)) {
        return Err(format!("{} looks like several columns, not a name. Give every column a heading.", quoted(name)));
    }
    let name = display.map(|name| name.parse::<Name>().map_err(|refusal| format!("{}: {refusal}", quoted(&name))));
    let identity = Identity { real_name, student_id: student_id.map(|id| plain_id(&id)).transpose()? };
    Ok(Some(Student { line: row.line, name: name.transpose()?, identity }))
}

/// A cell with single spaces, and without the unseen marks that come with pasted text.
fn clean(cell: &str) -> Result<Option<String>, String> {
    let is_mark = |c: char| c == '\u{200b}' || steers_text(c) && !c.is_control() && !c.is_whitespace();
    let text = cell.replace(is_mark, "").split_whitespace().collect::<Vec<_>>().join(" ");
    if cell.contains(['\n', '\t']) || text.contains(steers_text) {
        Err(format!("{} holds a line break, a tab or a control character. Type it again.", quoted(cell)))
    } else if text.chars().count() > MOST_CHARS {
        Err(format!("{} is longer than {MOST_CHARS} characters. Shorten it.", quoted(cell)))
    } else {
        Ok((!text.is_empty()).then_some(text))
    }
}

fn join_names(given: &str, family: &str) -> String {
    let is_east_asian = |name: &str| name.chars().all(|c| c >= '\u{2e80}');
    if is_east_asian(given) && is_east_asian(family) { format!("{family}{given}") } else { format!("{given} {family}") }
}

fn holds_columns(name: &str) -> bool {
    name.contains([',', ';']) && name.split([',', ';']).any(|part| part.trim().parse::<u64>().is_ok())
}

/// A student number without the wrappings that keep it text: `="007"`, `'007` and `#007`.
fn plain_id(cell: &str) -> Result<String, String> {
    let id = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let id = id.or(cell.strip_prefix(['\'', '#'])).filter(|id| !id.is_empty()).unwrap_or(cell);
    if id.to_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok() {
        return Err(format!(
            "the student number {} has lost digits in a spreadsheet. Format that column as Text, enter the numbers \
             again, and save.",
            quoted(id)
        ));
    }
    Ok(id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(id).to_owned())
}
