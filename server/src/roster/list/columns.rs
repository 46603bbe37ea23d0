//! What a class list's header says about its columns.

use gnumber_protocol::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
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
         matricnumber studentcode matrikelnummer registrationnumber regno rollnumber rollno emplid id userid uid 工号 考号 netid sisloginid \
         username login 用户名 账号 emailaddress email 邮箱 电子邮件 电子邮件地址",
    ),
    (Role::Team, "team teams 队伍 隊伍"),
];

/// A heading's role, and its place among that role's headings.
fn role_of(heading: &str) -> Option<(Role, usize)> {
    // The whole line as one cell: its delimiter is another.
    if heading.len() > 100 || heading.trim_matches([',', ';', '|']) != heading || heading.contains('\t') {
        return None;
    }
    let find = |text: &str| {
        let word: String = text.replace('#', "no").to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
        HEADINGS.iter().find_map(|(role, words)| Some((*role, words.split(' ').position(|known| known == word)?)))
    };
    // "Name (in English)", "学号（必填）", "姓名/Name" and "姓名 Name".
    let first_part = || {
        let is_chinese = heading.starts_with(|c: char| c.len_utf8() > 2);
        let end = heading.find(|c: char| "(（[/\n".contains(c) || is_chinese && c.is_ascii_alphabetic())?;
        // A comma is another column's, unless it is in the brackets: "Name (Last, First)".
        let remark = heading[end..].strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let outside = if remark.is_some_and(|remark| !remark.contains(')')) { &heading[..end] } else { heading };
        (!outside.contains([',', ';'])).then(|| &heading[..end])
    };
    find(heading).or_else(|| find(first_part()?))
}

/// The recognised columns of a header, best first.
#[derive(Clone, Debug, Default)]
pub(super) struct Columns(Vec<(Role, usize)>);

impl Columns {
    pub(super) fn new(columns: impl IntoIterator<Item = (Role, usize)>) -> Self {
        Self(columns.into_iter().collect())
    }

    pub(super) fn of_header(cells: &[String]) -> Self {
        let mut found: Vec<_> = cells.iter().enumerate().filter_map(|(at, cell)| Some((role_of(cell)?, at))).collect();
        found.sort_by_key(|&((_, place), _)| place);
        Self::new(found.into_iter().map(|((role, _), at)| (role, at)))
    }

    /// How many different roles it has: the more, the surer that the row is a header.
    pub(super) fn roles(&self) -> usize {
        HEADINGS.iter().filter(|(role, _)| self.find(*role).is_some()).count()
    }

    pub(super) fn find(&self, wanted: Role) -> Option<usize> {
        self.0.iter().find(|(role, _)| *role == wanted).map(|&(_, at)| at)
    }

    /// Whether these are `header`'s columns again, and not a student whose name happens to be a heading.
    pub(super) fn repeats(&self, header: &Self) -> bool {
        (self.roles() > 1 || self.find(Role::Name).is_some()) && self.0.iter().all(|column| header.0.contains(column))
    }

    pub(super) fn role_at(&self, column: usize) -> Option<Role> {
        self.0.iter().find(|&&(_, at)| at == column).map(|&(role, _)| role)
    }

    pub(super) fn prefer(&mut self, role: Role, at: usize) {
        self.0.insert(0, (role, at));
    }

    pub(super) fn retain(&mut self, mut is_used: impl FnMut(usize) -> bool) {
        self.0.retain(|&(_, at)| is_used(at));
    }

    /// Refuses a header with the same heading twice, as in two lists side by side.
    pub(super) fn check_distinct(&self, header: &[String]) -> Result<(), String> {
        let twins = self.0.iter().enumerate().find_map(|(index, &(_, a))| {
            let &(_, b) = self.0[index + 1..].iter().find(|&&(_, b)| role_of(&header[a]) == role_of(&header[b]))?;
            Some((a, b))
        });
        let Some((a, b)) = twins else { return Ok(()) };
        let heading = quoted(&header[a]);
        Err(format!("columns {} and {} are both {heading}. Keep one, with one student a row.", a + 1, b + 1))
    }
}
