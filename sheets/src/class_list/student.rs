//! One row of a class list as a student.

use gnumber_engine::record::Row;
use gnumber_protocol::{Name, Refusal, Text, answers::Identity, quoted, steers_text, text};

use super::{
    cells::{cell, filled_cells, has_word, is_email, is_filled, is_number, join_names},
    headings::Role,
    layout::Layout,
};

const MOST_CHARS: usize = 200;
/// The labels of a row that says what each column is worth.
pub(crate) const POINTS_LABELS: [&str; 10] = [
    "points possible",
    "possible points",
    "max points",
    "maximum points",
    "max marks",
    "max score",
    "maximum",
    "out of",
    "points",
    "满分",
];
/// These could be names too, and are if the row has a student number.
const LABELS: [&str; 9] = ["muted", "date", "total", "average", "mean", "median", "合计", "总计", "平均分"];
/// Rows that platforms put among the students. Any platform's count, because teachers delete the columns by which we
/// would know it.
const PLATFORM_ROWS: [&str; 5] =
    ["points possible", "manual posting", "student, test", "test student", "class average"];
/// In a column headed "Role", these mark those who teach.
const STAFF_WORDS: &str = "instructor teacher lecturer professor tutor ta assistant grader marker designer builder \
                           observer manager administrator admin enseignant trainer 教师 助教";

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

/// A row whose cells are asked for by their roles.
pub(super) struct ListRow<'a> {
    pub(super) row: &'a Row,
    pub(super) layout: &'a Layout,
}

impl ListRow<'_> {
    /// Whether no cell says who it is about. Below the header, such a row is more of the header.
    pub(super) fn names_nobody(&self) -> bool {
        // Canvas gives every student its own id, and labels its other rows in the column of names, in any language.
        let has_own_ids = self.layout.column(Role::PlatformId).is_some_and(|ids| is_filled(&self.layout.rows, ids));
        let mut naming = self.layout.columns.iter().filter(|(role, _)| role.identifies());
        naming.all(|(&role, &column)| cell(self.row, column).is_empty() || has_own_ids && !role.is_id())
    }

    /// `None` for a row that is no student, such as a teacher's. `may_be_shifted` says that a stray delimiter could
    /// have moved its cells.
    pub(super) fn student(&self, may_be_shifted: bool) -> Result<Option<Student>, Text> {
        let real_name = self.real_name()?;
        let display_name = self.text(Role::DisplayName)?;
        let student_id = self.known(Role::StudentId)?;
        if self.is_staff() || self.is_label(real_name.as_deref(), display_name.is_some(), student_id.as_deref()) {
            return Ok(None);
        }
        if let Some(header) = &self.layout.header {
            let width = header.cells.len();
            if may_be_shifted && !cell(self.row, width).is_empty() {
                return Err(text!(
                    "it has {count} cells, and the header has {width}. Put a name that has a comma in double quotes, \
                     and give every column a heading.",
                    count = self.row.cells.len(),
                    width
                ));
            }
            // A remark beside the table may stand in a row of its own.
            if self.row.cells.iter().take(width).all(String::is_empty) {
                return Ok(None);
            }
        }
        let is_nameless = real_name.is_none() && display_name.is_none();
        if is_nameless && (self.layout.has_names() || student_id.is_none()) {
            let cells = filled_cells(self.row).join(", ");
            return Err(text!("{value} has no name. Fill it in, or delete the row.", value = quoted(&cells)));
        }
        if let Some(name) = real_name.as_ref().filter(|name| holds_columns(name)) {
            let fix = text!("Give each student a row, and each column a heading.");
            return Err(text!("{name} is more than a name. {fix}", name = quoted(name), fix));
        }
        let identity = Identity {
            real_name,
            student_id: student_id.map(|id| plain_id(&id)).transpose()?,
            login: self.extra(Role::Login).and_then(|id| plain_id(&id).ok()),
            email: self.extra(Role::Email).filter(|email| is_email(email)),
            platform_id: self.extra(Role::PlatformId).and_then(|id| plain_id(&id).ok()),
        };
        let name = match display_name {
            Some(name) => Some(
                name.parse().map_err(|refusal: Refusal| text!("{name}: {refusal}", name = quoted(&name), refusal))?,
            ),
            None => None,
        };
        let team = self.extra(Role::Team);
        let section = self.extra(Role::Section);
        Ok(Some(Student { line: self.row.line, name, identity, team, section }))
    }

    fn text(&self, role: Role) -> Result<Option<String>, Text> {
        match self.layout.column(role) {
            Some(column) => clean(cell(self.row, column)),
            None => Ok(None),
        }
    }

    /// Platforms write a lone sign for what they do not know.
    fn known(&self, role: Role) -> Result<Option<String>, Text> {
        Ok(self.text(role)?.filter(|text| !["-", "_", "#"].contains(&text.as_str())))
    }

    /// An odd cell in a column that only helps must not stop the import.
    fn extra(&self, role: Role) -> Option<String> {
        self.known(role).ok().flatten()
    }

    fn real_name(&self) -> Result<Option<String>, Text> {
        let given = self.known(Role::GivenName)?;
        let family = self.known(Role::FamilyName)?;
        let name = self.known(Role::Name)?;
        Ok(match (given, family, name) {
            (Some(given), Some(family), _) => Some(join_names(&given, &family)),
            // "Name" beside only one of the two is the other, unless it holds both.
            (Some(given), None, Some(name)) if !name.contains(&given) => Some(join_names(&given, &name)),
            (None, Some(family), Some(name)) if !name.contains(&family) => Some(join_names(&name, &family)),
            (given, family, name) => name.or(given).or(family),
        })
    }

    fn is_staff(&self) -> bool {
        self.extra(Role::Position).is_some_and(|position| has_word(&position, STAFF_WORDS))
    }

    /// Whether the row has a label such as "Total" in place of a name, or nothing but its number in the list.
    fn is_label(&self, real_name: Option<&str>, has_display_name: bool, student_id: Option<&str>) -> bool {
        let filled = filled_cells(self.row);
        let text = real_name.or(filled.first().copied()).unwrap_or_default().to_lowercase();
        let word = text.trim_end_matches([':', '：']);
        if PLATFORM_ROWS.contains(&word) {
            return true;
        }
        if has_display_name {
            return false;
        }
        if real_name.is_none() && student_id.is_none() && filled.len() == 1 && text.parse::<u32>().is_ok() {
            return true;
        }
        let has_number = real_name.is_some() && student_id.is_some_and(|id| !is_date(id));
        let ends_with_colon = word != text;
        (LABELS.contains(&word) || POINTS_LABELS.contains(&word)) && (!has_number || ends_with_colon)
    }
}

fn is_date(cell: &str) -> bool {
    cell.matches(['-', '/', '.']).count() == 2 && is_number(cell)
}

/// A cell with single spaces, and without the unseen marks that come with pasted text.
fn clean(cell: &str) -> Result<Option<String>, Text> {
    let text = cell.replace(is_unseen_mark, "").split_whitespace().collect::<Vec<_>>().join(" ");
    if cell.contains(['\n', '\t']) || text.contains(steers_text) {
        Err(text!("{cell} holds a line break, a tab or a control character. Type it again.", cell = quoted(cell)))
    } else if text.chars().count() > MOST_CHARS {
        Err(text!("{cell} is longer than {most} characters. Shorten it.", cell = quoted(cell), most = MOST_CHARS))
    } else {
        Ok((!text.is_empty()).then_some(text))
    }
}

fn is_unseen_mark(c: char) -> bool {
    c == '\u{200b}' || steers_text(c) && !c.is_control() && !c.is_whitespace()
}

/// Whether there is a number, an address or another name beside the name.
fn holds_columns(name: &str) -> bool {
    let has_number = name.contains([',', ';']) && name.split([',', ';']).any(|part| part.trim().parse::<u64>().is_ok());
    let has_id = name.contains([' ', ',', ';'])
        && name.split([' ', ',', ';']).any(|word| is_email(word) || is_number(word) && word.len() > 5);
    has_number || has_id || name.contains('、')
}

/// A student number without the wrappings that keep it text: `="007"`, `'007` and `#007`.
fn plain_id(cell: &str) -> Result<String, Text> {
    let in_formula = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let id = in_formula.or(cell.strip_prefix(['\'', '#'])).filter(|id| !id.is_empty()).unwrap_or(cell);
    if id.to_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok() {
        return Err(text!(
            "the student number {id} has lost digits in a spreadsheet. Format that column as Text, enter the numbers \
             again, and save.",
            id = quoted(id)
        ));
    }
    Ok(id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(id).to_owned())
}
