//! One row of a class list as a student.

use gnumber_engine::record::Row;
use gnumber_protocol::{Name, quoted, steers_text};

use super::{
    cells::{is_east_asian, is_email, is_number},
    headings::{Columns, Role},
    layout::Layout,
};
use crate::model::Identity;

const MOST_CHARS: usize = 200;
/// The rows that learning platforms add, which may have a number like any student.
const PLATFORM_ROWS: [&str; 5] =
    ["points possible", "manual posting", "student, test", "test student", "class average"];
/// Labels that could be names too, and are if the row has a student number.
const LABELS: [&str; 6] = ["muted", "points", "date", "total", "合计", "总计"];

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
    let at = |role| columns.get(&role).copied();
    match at(Role::RealName) {
        Some(real) => (at(Role::DisplayName).or(at(Role::Name)), Some(real)),
        None => (at(Role::DisplayName).or(at(Role::Team).filter(|_| columns.len() == 1)), at(Role::Name)),
    }
}

/// `None` for a row that is no student, such as a total.
pub(super) fn read(row: &Row, layout: &Layout) -> Result<Option<Student>, String> {
    let at = |role| layout.columns.get(&role).copied();
    let cell = |at: Option<usize>| at.and_then(|at| row.cells.get(at)).map_or(Ok(None), |cell| clean(cell));
    let (display_at, real_at) = name_columns(&layout.columns);
    let (given_at, family_at) = (at(Role::GivenName), at(Role::FamilyName));
    let real_name = match (cell(given_at)?, cell(family_at)?, cell(real_at)?) {
        (Some(given), Some(family), _) => Some(join_names(&given, &family)),
        // "Name" beside only one of the two is the other, unless it holds both.
        (Some(given), None, Some(name)) if !name.contains(&given) => Some(join_names(&given, &name)),
        (None, Some(family), Some(name)) if !name.contains(&family) => Some(join_names(&name, &family)),
        (given, family, name) => name.or(given).or(family),
    };
    let (display, student_id) = (cell(display_at)?, cell(at(Role::StudentId))?);

    let filled: Vec<&str> = row.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect();
    let label = real_name.as_deref().or(filled.first().copied()).unwrap_or_default();
    let is_nameless = real_name.is_none() && display.is_none();
    let is_only_numbered = is_nameless && student_id.is_none() && filled.len() == 1 && label.parse::<u32>().is_ok();
    let label = label.to_lowercase();
    let is_date = |id: &str| id.matches(['-', '/', '.']).count() == 2 && is_number(id);
    let has_number = !is_nameless && student_id.as_deref().is_some_and(|id| !is_date(id));
    let word = label.trim_end_matches([':', '：']);
    let is_label = PLATFORM_ROWS.contains(&word) || LABELS.contains(&word) && (!has_number || word != label);
    if is_only_numbered || display.is_none() && is_label {
        return Ok(None);
    }
    if let Some(header) = layout.header.as_ref().filter(|header| row.cells.len() > header.cells.len()) {
        let (cells, width) = (row.cells.len(), header.cells.len());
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
        return Err(format!(
            "{} is more than a name. Give each student a row, and each column a heading.",
            quoted(name)
        ));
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
    let is_family_first = given.chars().chain(family.chars()).all(is_east_asian);
    if is_family_first { format!("{family}{given}") } else { format!("{given} {family}") }
}

/// Whether there is a number, an address or another name beside the name.
fn holds_columns(name: &str) -> bool {
    let is_id = |word: &str| is_email(word) || is_number(word) && word.len() > 5;
    name.contains('、')
        || name.contains([',', ';']) && name.split([',', ';']).any(|part| part.trim().parse::<u64>().is_ok())
        || name.contains([' ', ',', ';']) && name.split([' ', ',', ';']).any(is_id)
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
