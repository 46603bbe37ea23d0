//! The headings that say what a column holds.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    sync::LazyLock,
};

use gnumber_engine::record::Row;
use gnumber_protocol::Name;

use super::cells::{cell, is_number};

/// The header is among this many rows from the top.
pub(crate) const TOP_ROWS: usize = 20;
pub(crate) const MOST_COLUMNS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    DisplayName,
    RealName,
    /// The real name, unless another column says that it is.
    Name,
    GivenName,
    FamilyName,
    StudentId,
    /// The display name in a list of teams. In a list of students, several share it.
    Team,
    /// As `Team`, and also the display name where each student has her own.
    TeamName,
    /// As `Team`, but never a display name.
    Group,
    /// The part of the course that she attends.
    Section,
    /// A learning platform's own id for a person.
    PlatformId,
    Login,
    Email,
    /// Whether she studies or teaches.
    Position,
}

impl Role {
    /// Whether such a column can be a class list by itself. A header has at least one.
    pub(super) fn is_main(self) -> bool {
        self <= Self::TeamName
    }

    pub(super) fn is_real_name(self) -> bool {
        matches!(self, Self::RealName | Self::Name | Self::GivenName | Self::FamilyName)
    }

    /// Whether it belongs to one student, and is not shared as a team or a section is.
    pub(super) fn identifies(self) -> bool {
        self == Self::DisplayName || self.is_real_name() || self.is_id()
    }

    pub(super) fn is_id(self) -> bool {
        matches!(self, Self::StudentId | Self::PlatformId | Self::Login | Self::Email)
    }
}

/// The column that has each role, counted from 0.
pub(crate) type Columns = BTreeMap<Role, usize>;

/// Each role's headings in lower case, without spaces or signs. Of two columns in one role, the earlier heading wins.
const HEADINGS: &[(Role, &str)] = &[
    (
        Role::DisplayName,
        "displayname publicname nickname alias handle pseudonym screenname botname bot playername \
         显示名 显示名称 昵称 代号 别名 顯示名稱 暱稱",
    ),
    (Role::RealName, "realname 真实姓名 真實姓名"),
    (
        Role::Name,
        "fullname studentname studentsname studentfullname nameofstudent name names firstnamelastname \
         firstnamesurname lastnamefirstname surnamefirstname legalname sortablename student students participant \
         yourname participants player players fullnames studentnames learner learners learnername pupil pupils pupilname \
         pupilnames 姓名 学生姓名 學生姓名 中文姓名 名字 学生 學生 nom nombre",
    ),
    (
        Role::GivenName,
        "firstname firstnames givenname givennames forename forenames studentfirstname firstnameofstudent first 名 vorname prénom",
    ),
    (
        Role::FamilyName,
        "lastname familyname surname studentlastname familynameofstudent last 姓 姓氏 nomdefamille nachname apellido apellidos",
    ),
    (
        Role::StudentId,
        "studentid studentids studentnumber studentnumbers studentno studentnr studentnum studentidnumber sid \
         学号 学生学号 学号工号 学工号 学籍号 學號 idnumber sisuserid orgdefinedid matriculationnumber matricno \
         matricnumber studentcode matrikelnummer registrationnumber regno rollnumber rollno emplid \
         numérodidentification idnummer númerodeid id userid uid 工号 考号",
    ),
    (Role::Team, "team teams 队伍 隊伍"),
    (Role::TeamName, "teamname 队名 队伍名称 隊名"),
    (Role::Group, "groupname group groups groupe équipe gruppe grupo 小组 组别 分组"),
    (
        Role::Section,
        "section sections sectionname coursesection classsection sectionnumber sectionno sectionid 教学班 教學班 班级 班級",
    ),
    (Role::Login, "netid sisloginid username login 用户名 账号"),
    (Role::Email, "emailaddress email 邮箱 电子邮件 电子邮件地址 adressedecourriel emailadresse direccióndecorreo"),
    (Role::Position, "role rôle rolle 角色"),
];

static KNOWN: LazyLock<HashMap<&str, (Role, usize)>> = LazyLock::new(|| {
    let mut known = HashMap::new();
    for &(role, headings) in HEADINGS {
        for (place, heading) in headings.split(' ').enumerate() {
            known.insert(heading, (role, place));
        }
    }
    known
});

pub(crate) fn heading_key(heading: &str) -> String {
    // Folding ASCII the long way would take most of an import's time.
    let folded = if heading.is_ascii() { heading.to_ascii_lowercase() } else { Name::lossy(heading).key() };
    folded.replace('#', "no").chars().filter(|c| c.is_alphanumeric()).collect()
}

/// "Bot (%)" is not exact, though its key is: it heads marks.
pub(super) fn is_exact(heading: &str) -> bool {
    KNOWN.contains_key(&*heading_key(heading)) && !heading.contains(['%', '％'])
}

/// A heading's role, and its place among that role's headings.
pub(crate) fn role_of(heading: &str) -> Option<(Role, usize)> {
    // This is a whole line, which was split at the wrong delimiter.
    if heading.len() > 100 || heading.trim_matches([',', ';', '|']) != heading || heading.contains('\t') {
        return None;
    }
    let whole = KNOWN.get(&*heading_key(heading));
    whole.or_else(|| KNOWN.get(&*heading_key(without_remark(heading)?))).copied()
}

/// A remark or a translation may follow a heading: "Name (in English)", "姓名/Name", "姓名 Name".
fn without_remark(heading: &str) -> Option<&str> {
    let is_chinese = heading.starts_with(|c: char| c.len_utf8() > 2);
    let (start, remark) =
        heading.split_once(|c: char| "(（[/\n".contains(c) || is_chinese && c.is_ascii_alphabetic())?;
    // "Bot (771)" and "Bot [Total Pts: 10] |531" are assignments, and "Students (2026)" is not.
    let has_id = remark.trim_end_matches(')').parse().is_ok_and(|id: u64| !(2000..2100).contains(&id));
    (!has_id && !remark.contains('|')).then_some(start)
}

/// The columns that these headings name, among those that `may_have` a role.
pub(super) fn columns_of(headings: &[String], may_have: impl Fn(usize, Role) -> bool) -> Columns {
    let mut named = Vec::new();
    for (column, heading) in headings.iter().enumerate() {
        if let Some((role, place)) = role_of(heading)
            && may_have(column, role)
        {
            named.push((place, column, role));
        }
    }
    named.sort_unstable();
    let mut columns = Columns::new();
    for (_, column, role) in named {
        columns.entry(role).or_insert(column);
    }
    if let Some(&stand_in) = columns.get(&Role::Login).or(columns.get(&Role::Email)) {
        columns.entry(Role::StudentId).or_insert(stand_in);
    }
    columns
}

pub(super) fn main_roles(columns: &Columns) -> Vec<Role> {
    columns.keys().copied().filter(|role| role.is_main()).collect()
}

/// The first of the top rows that names the most roles, and how many it names.
pub(super) fn find_header(rows: &[Row]) -> Option<(&Row, usize)> {
    let top = rows.iter().take(TOP_ROWS).filter(|row| row.cells.len() <= MOST_COLUMNS);
    let counted = top.map(|row| (row, count_roles(row, rows)));
    counted.filter(|&(_, roles)| roles > 0).min_by_key(|&(_, roles)| Reverse(roles))
}

fn count_roles(header: &Row, rows: &[Row]) -> usize {
    // Sid is a student, unless he stands above numbers.
    let columns = columns_of(&header.cells, |column, _| {
        !header.cells[column].eq_ignore_ascii_case("sid") || rows.iter().any(|row| is_number(cell(row, column)))
    });
    main_roles(&columns).len()
}
