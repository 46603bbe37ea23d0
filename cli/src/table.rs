//! Tables for the terminal, so that every command's look alike.

use std::fmt::Display;

use comfy_table::{CellAlignment, Table, presets::NOTHING};
use gnumber_protocol::Standing;

pub(crate) const TIE_MARK: &str = "≈";
pub(crate) const TIE_NOTE: &str = "The lead over the next row could be luck.";

/// "1 heat", "2 heats".
pub(crate) fn count(amount: impl Display, thing: &str) -> String {
    let amount = amount.to_string();
    format!("{amount} {thing}{}", if amount == "1" { "" } else { "s" })
}

/// Lays out `rows` under `header`. The columns listed in `text` are aligned left, and the others, as numbers, right.
pub(crate) fn columns(header: &[&str], text: &[usize], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if !text.contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// The rankings, with a mark on each row whose lead over the next could be luck. There is no final newline.
pub(crate) fn rankings(rankings: &[Standing]) -> String {
    let table = columns(&["Rank", "Name", "Score", "", "Wins", "Played"], &[1, 3], rankings.iter().map(standing_cells));
    if rankings.iter().any(|row| row.tied_with_next) { format!("{table}\n\n{TIE_MARK} {TIE_NOTE}") } else { table }
}

fn standing_cells(row: &Standing) -> Vec<String> {
    vec![
        row.rank.to_string(),
        row.name.to_string(),
        row.score.to_string(),
        if row.tied_with_next { TIE_MARK.to_owned() } else { String::new() },
        row.wins.to_string(),
        row.played.to_string(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing(rank: usize, name: &str, score: i64) -> Standing {
        let mut row = Standing::new(rank, name.parse().unwrap());
        row.rank = rank;
        row.score = score;
        row.wins = 7;
        row.played = 1700;
        row
    }

    #[test]
    fn wide_characters_line_up_and_only_ties_are_marked() {
        let mut rows = [standing(1, "小明", 911), standing(2, "ada", -4)];
        assert!(!rankings(&rows).contains(TIE_MARK));
        rows[0].tied_with_next = true;
        let expected = [
            "Rank  Name  Score     Wins  Played",
            "   1  小明    911  ≈     7    1700",
            "   2  ada      -4        7    1700",
            "",
            "≈ The lead over the next row could be luck.",
        ];
        assert_eq!(rankings(&rows), expected.join("\n"));
    }
}
