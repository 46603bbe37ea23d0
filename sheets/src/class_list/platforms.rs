//! What is particular to each learning platform's files. Their columns of names and numbers are in `headings.rs`.

use super::headings::heading_key;

pub(crate) struct Platform {
    pub(crate) name: &'static str,
    /// A file is this platform's if it has all the headings of one of these sets.
    signs: &'static [&'static [&'static str]],
    /// The heading of its own ids for people, which are no student numbers.
    pub(super) own_id: Option<&'static str>,
    /// Rows that stand among the students and are none, by the name in them.
    other_rows: &'static [&'static str],
    /// The row in which a new column states its points.
    pub(crate) points_row: Option<&'static str>,
    /// How it heads a column of marks that the teacher called `{}`. `*` is any text, and `#` is any number.
    mark_headings: &'static [&'static str],
    /// The heading of a new column of marks.
    pub(crate) new_heading: &'static str,
    /// A new column goes before the first whose heading is like one of these, or else last.
    closing_headings: &'static [&'static str],
    /// Whether it refuses a file in which its closing column is not the last.
    pub(crate) ends_with_marker: bool,
    /// A word that it has been reported to mishandle in a heading.
    pub(crate) risky_word: Option<&'static str>,
}

pub(crate) const PLAIN: Platform = Platform {
    name: "spreadsheet",
    signs: &[],
    own_id: None,
    other_rows: &["class average"],
    points_row: None,
    mark_headings: &[],
    new_heading: "{}",
    closing_headings: &[],
    ends_with_marker: false,
    risky_word: None,
};

const PLATFORMS: [Platform; 5] = [
    Platform {
        name: "Canvas",
        signs: &[&["id", "sisuserid"], &["id", "sisloginid"], &["student", "id", "section"]],
        own_id: Some("id"),
        other_rows: &["points possible", "manual posting", "student, test", "test student"],
        points_row: Some("points possible"),
        mark_headings: &["{} (#)"],
        closing_headings: &["*current points", "*current score", "*final points", "*final score"],
        risky_word: Some("final"),
        ..PLAIN
    },
    Platform {
        name: "Moodle",
        signs: &[&["lastdownloadedfromthiscourse"], &["institution", "department"], &["institution", "département"]],
        mark_headings: &["{} (real)", "*: {} (real)", "{} (brut)", "*: {} (brut)", "{} (punkte)", "*: {} (punkte)"],
        closing_headings: &["course total*", "last downloaded*", "total du cours*", "dernier téléchargement*"],
        ..PLAIN
    },
    Platform {
        name: "Brightspace",
        signs: &[&["endoflineindicator"]],
        mark_headings: &["{} points grade", "{} points grade <*"],
        new_heading: "{} Points Grade",
        closing_headings: &["end-of-line indicator"],
        ends_with_marker: true,
        ..PLAIN
    },
    Platform {
        name: "Blackboard",
        signs: &[&["username", "lastaccess"], &["username", "availability"]],
        mark_headings: &["{} [*] |#", "{} [*]|#", "{} [*]", "{} |#", "{}|#"],
        ..PLAIN
    },
    PLAIN,
];

/// In a column headed "Role", these mark those who teach.
pub(super) const STAFF_WORDS: &str = "instructor teacher lecturer professor tutor ta assistant grader marker designer \
                                      builder observer manager administrator admin enseignant trainer 教师 助教";
/// A column of roles has some of these. One without them holds roles in a team, where a manager is a student.
pub(super) const COURSE_ROLE_WORDS: &str =
    "student learner instructor teacher lecturer professor tutor ta étudiant enseignant trainer 学生 教师 助教";

impl Platform {
    pub(super) fn of(headings: &[String]) -> &'static Self {
        let keys: Vec<String> = headings.iter().map(|heading| heading_key(heading)).collect();
        let has_all = |signs: &&[&str]| signs.iter().all(|sign| keys.iter().any(|key| key == sign));
        PLATFORMS.iter().find(|platform| platform.signs.iter().any(has_all)).unwrap_or(&PLAIN)
    }

    pub(crate) fn is_closing(&self, heading: &str) -> bool {
        self.closing_headings.iter().any(|pattern| is_like(&folded(heading), pattern))
    }
}

/// Any platform's rows count, because teachers delete the columns by which we would know it.
pub(super) fn is_other_row(name: &str) -> bool {
    PLATFORMS.iter().any(|platform| platform.other_rows.contains(&name))
}

/// Whether `heading` is `name` with what some platform adds around it.
pub(crate) fn is_mark_heading(heading: &str, name: &str) -> bool {
    let (heading, name) = (folded(heading), folded(name));
    let mut patterns =
        PLATFORMS.iter().flat_map(|platform| platform.mark_headings).filter_map(|it| it.split_once("{}"));
    patterns.any(|(before, after)| {
        let fits = |at: usize| is_like(&heading[..at], before) && is_like(&heading[at + name.len()..], after);
        heading.match_indices(&name).any(|(at, _)| fits(at))
    })
}

/// In lower case, with single spaces and plain brackets.
pub(crate) fn folded(text: &str) -> String {
    text.to_lowercase()
        .replace('（', "(")
        .replace('）', ")")
        .replace('：', ":")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn is_like(text: &str, pattern: &str) -> bool {
    let Some(at) = pattern.find(['*', '#']) else { return text == pattern };
    let (Some(text), rest) = (text.strip_prefix(&pattern[..at]), &pattern[at + 1..]) else { return false };
    if pattern[at..].starts_with('#') {
        let after = text.trim_start_matches(|c: char| c.is_ascii_digit());
        return after != text && is_like(after, rest);
    }
    (0..=text.len()).any(|end| text.get(end..).is_some_and(|after| is_like(after, rest)))
}
