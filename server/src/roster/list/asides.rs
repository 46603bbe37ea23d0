//! Totals and subheads between a list's students.

use gnumber_engine::record::Row;

const COUNT_WORDS: &str = "total totals subtotal grand count number no of in student students pupils participants";
const CHINESE_TOTALS: [&str; 9] = ["共", "合计", "合計", "总计", "總計", "小计", "总人数", "總人數", "人数"];
const CHINESE_COUNT_LETTERS: &str = "共合总總小计計有人数數名位学學生";
const GROUP_WORDS: [&str; 7] = ["group", "section", "class", "table", "tutorial", "lab", "cohort"];

/// Takes them out of `rows`. In a table, a subhead is alone in its row.
pub(super) fn take(rows: &mut Vec<Row>) -> Vec<Row> {
    let is_table = rows.iter().any(|row| row.cells.len() > 1);
    let is_subhead = |row: &Row| match row.cells.iter().filter(|cell| !cell.is_empty()).collect::<Vec<_>>()[..] {
        [only] => names_a_group(&only.to_lowercase(), is_table),
        _ => false,
    };
    // Where most rows are groups, the groups are the players.
    let has_subheads = 2 * rows.iter().filter(|row| is_subhead(row)).count() <= rows.len();
    rows.extract_if(.., |row| is_total(&row.cells.join(" ").to_lowercase()) || has_subheads && is_subhead(row))
        .collect()
}

/// "Total: 2 students", "2 students" and "共2人", but not "Student 2" or "Total Recall".
fn is_total(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    if CHINESE_TOTALS.iter().any(|total| text.starts_with(total)) {
        return words.flat_map(str::chars).all(|c| CHINESE_COUNT_LETTERS.contains(c));
    }
    let is_count = text.contains(|c: char| c.is_ascii_digit())
        && ["students", "pupils", "participants", "count:"].iter().any(|word| text.contains(word));
    (is_count || text.contains("total")) && words.all(|word| COUNT_WORDS.split(' ').any(|known| known == word))
}

/// "Group A", "Section 02:" and "第一组".
fn names_a_group(text: &str, is_table: bool) -> bool {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    let is_label = |label: &str| label.len() == 1 || label.len() <= 4 && label.contains(|c: char| c.is_ascii_digit());
    let is_numeral = |c: char| c.is_ascii_alphanumeric() || "第一二三四五六七八九十小 ".contains(c);
    match (text.strip_suffix(['组', '組', '班']), text.split_once(' ')) {
        (Some(label), _) => label.chars().all(is_numeral),
        (_, Some((word, label))) => (GROUP_WORDS.contains(&word) || is_table && word == "team") && is_label(label),
        _ => false,
    }
}
