//! The headings that say what a column holds.

use std::{cmp::Reverse, collections::BTreeMap};

use gnumber_engine::record::Row;

use super::cells::is_number;

/// The header is among this many rows from the top.
pub(super) const TOP_ROWS: usize = 20;
pub(super) const MOST_COLUMNS: usize = 2000;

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
}

/// The column that has each role, counted from 0.
pub(crate) type Columns = BTreeMap<Role, usize>;

/// Each role's headings in lower case, without spaces or signs. Of two columns in one role, the earlier heading wins.
const HEADINGS: &[(Role, &str)] = &[
    (
        Role::DisplayName,
        "displayname publicname nickname alias handle pseudonym screenname botname bot teamname playername \
         显示名 显示名称 昵称 代号 别名 队名 队伍名称 顯示名稱 暱稱 隊名",
    ),
    (Role::RealName, "realname 真实姓名 真實姓名"),
    (
        Role::Name,
        "fullname studentname studentsname studentfullname nameofstudent name names firstnamelastname \
         firstnamesurname lastnamefirstname surnamefirstname legalname sortablename student students participant \
         participants player players fullnames studentnames learner learners learnername pupil pupils pupilname \
         pupilnames 姓名 学生姓名 學生姓名 中文姓名 名字 学生 學生 nom nombre",
    ),
    (
        Role::GivenName,
        "firstname firstnames givenname givennames forename forenames studentfirstname first 名 vorname prénom",
    ),
    (Role::FamilyName, "lastname familyname surname studentlastname last 姓 姓氏 nachname apellido apellidos"),
    (
        Role::StudentId,
        "studentid studentids studentnumber studentnumbers studentno studentnr studentnum studentidnumber sid \
         学号 学生学号 学号工号 学工号 学籍号 學號 idnumber sisuserid orgdefinedid matriculationnumber matricno \
         matricnumber studentcode matrikelnummer registrationnumber regno rollnumber rollno emplid id userid uid \
         工号 考号 netid sisloginid username login 用户名 账号 emailaddress email 邮箱 电子邮件 电子邮件地址",
    ),
    (Role::Team, "team teams 队伍 隊伍"),
];

/// A heading's role, and its place among that role's headings.
pub(super) fn role_of(heading: &str) -> Option<(Role, usize)> {
    // This is a whole line, which was split at the wrong delimiter.
    if heading.len() > 100 || heading.trim_matches([',', ';', '|']) != heading || heading.contains('\t') {
        return None;
    }
    let find = |text: &str| {
        let word: String = text.replace('#', "no").to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
        HEADINGS.iter().find_map(|(role, words)| Some((*role, words.split(' ').position(|known| known == word)?)))
    };
    // A remark or a translation may follow: "Name (in English)", "姓名/Name", "姓名 Name".
    let is_chinese = heading.starts_with(|c: char| c.len_utf8() > 2);
    let starts_remark = |c: char| "(（[/\n".contains(c) || is_chinese && c.is_ascii_alphabetic();
    find(heading).or_else(|| find(heading.split_once(starts_remark)?.0))
}

/// The columns that these headings name, among those that `may_have` a role.
pub(super) fn columns_of(headings: &[String], may_have: impl Fn(usize, Role) -> bool) -> Columns {
    let mut known: Vec<_> = headings.iter().enumerate().filter_map(|(at, cell)| Some((role_of(cell)?, at))).collect();
    known.retain(|&((role, _), at)| may_have(at, role));
    known.sort_by_key(|&((_, place), at)| Reverse((place, at)));
    known.into_iter().map(|((role, _), at)| (role, at)).collect()
}

/// The first of the top rows that names the most roles, and how many it names.
pub(super) fn find_header(rows: &[Row]) -> Option<(&Row, usize)> {
    // Sid is a student, unless he stands above numbers.
    let is_sid = |row: &Row, at: usize| {
        let mut column = rows.iter().filter_map(|row| row.cells.get(at));
        row.cells[at].eq_ignore_ascii_case("sid") && !column.any(|cell| is_number(cell))
    };
    let top = rows.iter().take(TOP_ROWS).filter(|row| row.cells.len() <= MOST_COLUMNS);
    let headers = top.map(|row| (row, columns_of(&row.cells, |at, _| !is_sid(row, at)).len()));
    headers.filter(|&(_, roles)| roles > 0).min_by_key(|&(_, roles)| Reverse(roles))
}
