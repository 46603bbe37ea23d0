//! The rows of a class list that are no students: titles, subheads and totals.

use gnumber_engine::record::Row;

use super::cells::{filled_cells, has_digit, has_word};

const TITLE_WORDS: &str = "class list roster course section term semester students teacher instructor exported generated printed report sheet";
/// Also people's names, so they make a title only beside a year.
const DATE_WORDS: &str = "spring summer autumn fall winter date sep";
const CHINESE_TITLE_WORDS: [&str; 8] = ["名单", "名單", "名册", "课程", "学期", "班级", "教师", "日期"];
const COUNT_WORDS: &str = "total totals subtotal grand count number no of in student students pupils participants";
const CHINESE_COUNT_LETTERS: &str = "共合总總小计計有人数數名位学學生";
const GROUP_WORDS: &str = "group section class table tutorial lab cohort";

pub(super) fn is_title(row: &Row) -> bool {
    let text = row.cells.join(" ");
    let has_year = text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() == 4);
    text.starts_with('#')
        || text.ends_with('班')
        || text.contains([':', '：', '='])
        || has_word(&text, TITLE_WORDS)
        || has_year && has_word(&text, DATE_WORDS)
        || CHINESE_TITLE_WORDS.iter().any(|word| text.contains(word))
}

/// Takes the totals, the subheads and lines such as "-----" out of `rows`.
pub(super) fn take(rows: &mut Vec<Row>) -> Vec<Row> {
    let is_table = rows.iter().any(|row| row.cells.len() > 1);
    // Where most rows are groups, the groups are the players.
    let has_subheads = 2 * rows.iter().filter(|row| is_subhead(row, is_table)).count() <= rows.len();
    let asides = rows.extract_if(.., |row| {
        let is_line = row.cells.concat().chars().all(|c| c.is_ascii_punctuation());
        is_line || is_total(&row.cells.join(" ")) || has_subheads && is_subhead(row, is_table)
    });
    asides.collect()
}

/// "Total: 2 students", "2 students" and "共2人", but not "Student 2" or "Total Recall".
fn is_total(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    if text.contains(['共', '计', '計', '数', '數']) {
        return words.flat_map(str::chars).all(|c| CHINESE_COUNT_LETTERS.contains(c));
    }
    words.all(|word| has_word(word, COUNT_WORDS))
        && (text.to_lowercase().contains("total")
            || has_digit(text) && has_word(text, "students pupils participants count"))
}

/// "Group A", "Section 02:" and "第一组".
fn is_subhead(row: &Row, is_table: bool) -> bool {
    let [only] = filled_cells(row)[..] else { return false };
    let text = only.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    if let Some(label) = text.strip_suffix(['组', '組', '班']) {
        return label.chars().all(|c| c.is_ascii_alphanumeric() || "第一二三四五六七八九十小 ".contains(c));
    }
    let Some((word, label)) = text.split_once(' ') else { return false };
    let is_label = label.len() == 1 || label.len() <= 4 && has_digit(label);
    is_label && (has_word(word, GROUP_WORDS) || is_table && word == "team")
}
