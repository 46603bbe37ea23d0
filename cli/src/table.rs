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
    let row = |row: &Standing| {
        let mark = if row.tied_with_next { TIE_MARK } else { "" };
        let cells: [&dyn ToString; 6] = [&row.rank, &row.name, &row.score, &mark, &row.wins, &row.played];
        cells.map(ToString::to_string).to_vec()
    };
    let table = columns(&["Rank", "Name", "Score", "", "Wins", "Played"], &[1, 3], rankings.iter().map(row));
    if rankings.iter().any(|row| row.tied_with_next) { format!("{table}\n\n{TIE_MARK} {TIE_NOTE}") } else { table }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing(rank: usize, name: &str, score: i64) -> Standing {
        let mut row = Standing::new(rank, name.parse().unwrap());
        (row.rank, row.score, row.wins, row.played) = (rank, score, 7, 1700);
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
