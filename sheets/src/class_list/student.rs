//! One row of a class list as a student.

use gnumber_engine::record::Row;
use gnumber_protocol::{Name, answers::Identity, quoted, steers_text};

use super::{
    cells::{cell, has_word, is_email, is_number, join_names},
    headings::Role,
    layout::Layout,
    platforms::{STAFF_WORDS, is_other_row},
};

const MOST_CHARS: usize = 200;
/// Labels that could be names too, and are if the row has a student number.
const LABELS: [&str; 6] = ["muted", "points", "date", "total", "合计", "总计"];

/// A student, as a class list describes her.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Student {
    /// Her row in the file, counted from 1.
    pub line: usize,
    /// The display name, if the list gives one.
    pub name: Option<Name>,
    /// Her real name, and the ids that find her in other files.
    pub identity: Identity,
    /// None if she plays alone, or if teams are not wanted.
    pub team: Option<String>,
    /// None if her cell is empty, or if the list has no such column.
    pub section: Option<String>,
}

/// `None` for a row that is no student, such as a teacher's.
pub(crate) fn read(row: &Row, layout: &Layout) -> Result<Option<Student>, String> {
    let text = |role| layout.columns.get(&role).map_or(Ok(None), |&at| clean(cell(row, at)));
    // Platforms write a lone sign for what they do not know.
    let known = |role| text(role).map(|text| text.filter(|text| !["-", "_", "#"].contains(&&**text)));
    let real_name = match (known(Role::GivenName)?, known(Role::FamilyName)?, known(Role::Name)?) {
        (Some(given), Some(family), _) => Some(join_names(&given, &family)),
        // "Name" beside only one of the two is the other, unless it holds both.
        (Some(given), None, Some(name)) if !name.contains(&given) => Some(join_names(&given, &name)),
        (None, Some(family), Some(name)) if !name.contains(&family) => Some(join_names(&name, &family)),
        (given, family, name) => name.or(given).or(family),
    };
    let (display, student_id) = (text(Role::DisplayName)?, known(Role::StudentId)?);
    // An odd cell in a column that only helps must not stop the import.
    let helper = |role| known(role).ok().flatten();

    let filled: Vec<&str> = row.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect();
    let label = real_name.as_deref().or(filled.first().copied()).unwrap_or_default();
    let is_nameless = real_name.is_none() && display.is_none();
    let is_only_numbered = is_nameless && student_id.is_none() && filled.len() == 1 && label.parse::<u32>().is_ok();
    let label = label.to_lowercase();
    let is_date = |id: &str| id.matches(['-', '/', '.']).count() == 2 && is_number(id);
    let has_number = !is_nameless && student_id.as_deref().is_some_and(|id| !is_date(id));
    let word = label.trim_end_matches([':', '：']);
    let is_label = LABELS.contains(&word) && (!has_number || word != label);
    let is_staff = helper(Role::Position).is_some_and(|position| has_word(&position, STAFF_WORDS));
    // Under Canvas's header, a row says how each assignment is posted.
    let is_about_columns = is_nameless && layout.platform.points_row.is_some() && helper(Role::PlatformId).is_none();
    if is_only_numbered || is_staff || is_about_columns || is_other_row(word) || is_label && display.is_none() {
        return Ok(None);
    }
    if let Some(header) = layout.header.as_ref().filter(|header| row.cells.len() > header.cells.len()) {
        let (cells, width) = (row.cells.len(), header.cells.len());
        return Err(format!(
            "it has {cells} cells, and the header has {width}. Put a name that has a comma in double quotes, and \
             give every column a heading."
        ));
    }
    let has_name_column = layout.columns.range(..Role::StudentId).next().is_some();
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
    let helper_id = |role| plain_id(&helper(role)?).ok();
    let identity = Identity {
        real_name,
        student_id: student_id.map(|id| plain_id(&id)).transpose()?,
        login: helper_id(Role::Login),
        email: helper(Role::Email).filter(|email| is_email(email)),
        platform_id: helper_id(Role::PlatformId),
    };
    Ok(Some(Student {
        line: row.line,
        name: name.transpose()?,
        identity,
        team: helper(Role::Team),
        section: helper(Role::Section),
    }))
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
