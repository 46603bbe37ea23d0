//! The rule by which a table becomes a class list:
//!
//! 1. The header is the top row with the most known headings. The students are below it.
//! 2. A known heading gives its column a role. Only an exact heading makes a column public.
//! 3. If the numbers or the names are still missing, they are in the one other column that looks like them.
//!
//! Where the rule leaves two readings, the teacher is asked.

use std::collections::HashSet;

use gnumber_engine::record::Row;
use gnumber_protocol::{Name, Refusal, quoted};

use super::{
    asides,
    cells::{cell, has_digit, has_word, in_row, is_email, is_number},
    headings::{Columns, MOST_COLUMNS, Role, columns_of, heading_key, is_exact, main_roles, role_of},
    platforms::{COURSE_ROLE_WORDS, Platform},
    split,
};

const NUMBER_WORDS: &str = "id number no nr num code 编号";
const OTHER_NUMBERS: [&str; 10] =
    ["phone", "mobile", "tel", "cell", "contact", "room", "seat", "post", "zip", "parent"];

pub(crate) struct Layout {
    pub(crate) header: Option<Row>,
    pub(crate) platform: &'static Platform,
    pub(crate) columns: Columns,
    /// The rows that should be students.
    pub(crate) rows: Vec<Row>,
    /// Titles, subheads and totals.
    pub(crate) skipped: Vec<Row>,
    /// What was guessed, for the teacher to check.
    pub(super) notes: Vec<String>,
}

impl Layout {
    /// Sorts the rows, and gives roles by the headings.
    pub(super) fn new(mut rows: Vec<Row>, header: Option<Row>) -> Self {
        let (line, headings) = header.as_ref().map_or((0, &[][..]), |row| (row.line, &row.cells));
        let named = columns_of(headings, |_, _| true);
        let mut skipped: Vec<Row> = rows.extract_if(.., |row| row.line < line).collect();
        // Printed lists repeat the header on each page, and some have it again in another language.
        let roles = main_roles(&named);
        let is_header = |row: &Row| {
            let has_heading =
                |&(&role, &at): &(&Role, &usize)| role_of(cell(row, at)).is_some_and(|(other, _)| other == role);
            let is_sure = roles.len() > 1 || roles == [Role::Name] && (row.line == line + 1 || headings.len() > 1);
            row.cells == headings || is_sure && named.iter().filter(has_heading).count() >= roles.len().min(2)
        };
        rows.retain(|row| !is_header(row));
        // In a list of nothing but display names, "Group A" is a player.
        if headings.len() != 1 || !matches!(roles[..], [Role::DisplayName | Role::Team | Role::TeamName]) {
            skipped.extend(asides::take(&mut rows));
        }
        if header.is_none() {
            split::part_numbers(&mut rows);
        }
        if headings.len() <= 1 {
            rows = rows.into_iter().flat_map(split::one_name_a_row).take(split::MOST_ROWS).collect();
        }
        // "Student" beside "Name" may stand above the numbers.
        let names = columns_of(headings, |at, _| !tells_apart(&rows, at, is_number));
        let has_names = names.range(Role::RealName..=Role::FamilyName).next().is_some();
        let is_misnamed = |at, role| match role {
            Role::Name => has_names && tells_apart(&rows, at, is_number),
            Role::Position => !rows.iter().any(|row| has_word(cell(row, at), COURSE_ROLE_WORDS)),
            _ => false,
        };
        let mut columns = columns_of(headings, |at, role| is_filled(&rows, at) && !is_misnamed(at, role));
        let platform = Platform::of(headings);
        let own_id = headings.iter().position(|heading| platform.own_id == Some(&heading_key(heading)));
        columns.extend(own_id.map(|at| (Role::PlatformId, at)));
        let mut layout = Self { header, platform, columns, rows, skipped, notes: Vec::new() };
        layout.choose_public_column();
        layout
    }

    /// Leaves at most one column of each kind: display names, whole real names and teams.
    fn choose_public_column(&mut self) {
        let Self { header: Some(header), columns, rows, notes, .. } = self else { return };
        let at = |role| columns.get(&role).copied();
        let all_differ = |&at: &usize| {
            let mut seen = HashSet::new();
            rows.iter().map(|row| cell(row, at)).all(|team| team.is_empty() || seen.insert(Name::lossy(team).key()))
        };
        let candidates = [
            at(Role::DisplayName),
            at(Role::TeamName).filter(all_differ),
            at(Role::RealName).and(at(Role::Name)),
            at(Role::Team).or(at(Role::TeamName)).filter(|_| main_roles(columns).len() == 1),
        ];
        let public = candidates.into_iter().flatten().find(|&at| is_exact(cell(header, at)));
        if let (None, Some(at)) = (public, candidates.into_iter().flatten().next()) {
            let heading = quoted(cell(header, at));
            notes.push(format!("Column {} ({heading}) is not shown. To show it, pick it as the display name.", at + 1));
        }
        let chosen = [
            (Role::DisplayName, public),
            (Role::Name, at(Role::RealName).or(at(Role::Name))),
            (Role::Team, at(Role::TeamName).or(at(Role::Team)).or(at(Role::Group))),
        ];
        columns.retain(|role, _| !matches!(role, Role::DisplayName | Role::RealName | Role::TeamName | Role::Group));
        columns.extend(chosen.into_iter().filter_map(|(role, at)| Some((role, at?))));
    }

    pub(crate) fn width(&self) -> usize {
        let widest = || self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).min(MOST_COLUMNS);
        self.header.as_ref().map_or_else(widest, |header| header.cells.len())
    }

    /// Refuses a row that could as well be a student as a title or a heading.
    pub(super) fn check_start(&self) -> Result<(), Refusal> {
        let is_word = |row: &Row| row.cells[0].is_ascii() && !row.cells[0].contains(' ');
        let doubtful = match (&self.header, &self.rows[..]) {
            // A sort can move the header down among the students, and a name can be a heading too.
            (Some(header), rows) => self.skipped.iter().find(|&row| {
                let is_sorted =
                    [row, header].into_iter().chain(rows).is_sorted_by_key(|row| row.cells[0].to_lowercase());
                let is_alike = is_sorted && header.cells[0].is_ascii() || is_word(row) && rows.iter().all(is_word);
                let is_among_names = row.line + 1 == header.line && !has_digit(&row.cells[0]) && is_alike;
                let is_full = row.cells.len() >= header.cells.len() && !row.cells.iter().any(String::is_empty);
                (row.line < header.line && is_full && !asides::is_title(row))
                    && (header.cells.len() > 1 || !self.columns.contains_key(&Role::Name) || is_among_names)
            }),
            (None, [first, others @ ..]) if self.width() == 1 && !others.is_empty() => {
                let is_odd = |has: &dyn Fn(&Row) -> bool| has(first) && !others.iter().any(has);
                let has_gap = |pair: &[Row]| pair[1].line > pair[0].line + 1;
                let stands_apart = has_gap(&self.rows) && !others.windows(2).any(has_gap);
                let is_lone_word = is_odd(&|row| !row.cells[0].contains(' '));
                let has_lone_digit = is_odd(&|row| has_digit(&row.cells[0]));
                let stands_out = has_lone_digit || others.len() > 1 && (stands_apart || is_lone_word);
                (asides::is_title(first) || stands_out).then_some(first)
            }
            _ => None,
        };
        doubtful.map_or(Ok(()), |row| Err(Self::question_about(row)))
    }

    pub(super) fn question_about(row: &Row) -> Refusal {
        let problem = format!(
            "{} could be a title, a heading or a student. Pick the header row (--header-row N, or 0 if there is \
             none), or make the first row a header such as \"name\".",
            quoted(&row.cells.join(", "))
        );
        in_row(row.line, problem)
    }

    /// Finds the numbers and the names that no heading gave away.
    pub(super) fn guess_columns(&mut self) -> Result<(), Refusal> {
        let is_free = |at: &usize| is_filled(&self.rows, *at) && !self.columns.values().any(|taken| taken == at);
        let is_counter =
            |at: usize| self.rows.iter().zip(1..).all(|(row, count)| cell(row, at) == u32::to_string(&count));
        let mut free: Vec<usize> = (0..self.width()).filter(is_free).collect();
        if let Some(counter) = free.iter().position(|&at| at < 2 && self.width() > 1 && is_counter(at)) {
            free.remove(counter);
        }
        match self.header.clone() {
            Some(header) => self.guess_below(&header, &free).map_err(|problem| in_row(header.line, problem)),
            None => self.guess_without_header(&free),
        }
    }

    fn guess_below(&mut self, header: &Row, free: &[usize]) -> Result<(), String> {
        let Self { columns, rows, notes, .. } = self;
        let column = |at: usize| format!("{} ({})", at + 1, quoted(cell(header, at)));
        let is_twin =
            |a: usize, b: usize| role_of(cell(header, a)).is_some_and(|it| Some(it) == role_of(cell(header, b)));
        if let Some((a, b)) =
            columns.range(..Role::Team).find_map(|(_, &a)| Some((a, *free.iter().find(|&&b| is_twin(a, b))?)))
        {
            return Err(format!(
                "columns {} and {} are alike. Keep one, with one student a row.",
                column(a),
                column(b)
            ));
        }
        if columns.get(&Role::StudentId).is_none_or(|&at| tells_apart(rows, at, is_email)) {
            let mut numbers = free.iter().filter(|&&at| tells_apart(rows, at, |id| is_number(id) && id.len() > 2));
            if let Some(&at) = numbers.clone().find(|&&at| says_number(cell(header, at))) {
                columns.insert(Role::StudentId, at);
                notes.push(format!("Column {} was read as the student numbers.", column(at)));
            } else if let Some(&at) = numbers.next() {
                notes.push(format!("Column {} was not read. If it holds the student numbers, pick it.", column(at)));
            }
        }
        let lacks_names = columns.range(..Role::StudentId).next().is_none();
        let is_name =
            |name: &str| name.matches(char::is_alphabetic).count() > 1 && !has_digit(name) && !name.contains('@');
        let holds_names = |at| header.cells.len() == 1 || tells_apart(rows, at, is_name);
        let mut names = free.iter().filter(|&&at| role_of(cell(header, at)).is_none() && holds_names(at));
        if let (true, Some(&at)) = (lacks_names, names.next()) {
            if let Some(&other) = names.next() {
                let fix = "Pick the columns of the real name (--name-column).";
                return Err(format!("the names could be in column {} or {}. {fix}", column(at), column(other)));
            }
            columns.insert(Role::Name, at);
            notes.push(format!("Column {} was read as the real names.", column(at)));
        }
        Ok(())
    }

    /// There may be one column of names, and one of numbers or addresses.
    fn guess_without_header(&mut self, free: &[usize]) -> Result<(), Refusal> {
        for &at in free {
            let is_ids = self.rows.iter().map(|row| cell(row, at)).all(|id| is_number(id) || is_email(id));
            if self.columns.insert(if is_ids { Role::StudentId } else { Role::Name }, at).is_some() {
                let row = self.rows.iter().find(|row| row.cells.len() > at).unwrap_or(&self.rows[0]);
                let problem = format!(
                    "there are several columns ({}), and no known heading says what they are. Pick them (--name-column, \
                     --number-column), or head them \"name\", \"student id\" and \"display name\".",
                    quoted(&row.cells.join(", "))
                );
                return Err(in_row(row.line, problem));
            }
        }
        Ok(())
    }
}

fn is_filled(rows: &[Row], at: usize) -> bool {
    rows.iter().any(|row| !cell(row, at).is_empty())
}

/// Whether most rows have such a cell there, and each its own.
fn tells_apart(rows: &[Row], at: usize, is_such: impl Fn(&str) -> bool) -> bool {
    let cells: Vec<&str> = rows.iter().map(|row| cell(row, at)).filter(|cell| is_such(cell)).collect();
    2 * cells.len() > rows.len() && 4 * cells.iter().collect::<HashSet<_>>().len() > 3 * cells.len()
}

/// "Campus ID", "Candidate #" and "Student", but not "Phone number".
fn says_number(heading: &str) -> bool {
    let heading = heading.to_lowercase().replace('#', " no");
    matches!(role_of(&heading), Some((Role::Name, _)))
        || has_word(&heading, NUMBER_WORDS) && !OTHER_NUMBERS.iter().any(|other| heading.contains(other))
}
