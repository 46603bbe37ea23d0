//! The report: one page that needs no script, network or other file.

use gnumber_debrief::escape;

use super::{charts, play::FirstLeague, summary::Summary};

const STYLE: &str = include_str!("report.css");

pub(crate) fn page(summary: &Summary, first: &FirstLeague) -> anyhow::Result<String> {
    let caption = escape(&summary.caption());
    let header = table_row("th", &summary.header(), summary);
    let rows: String = summary.rankings.iter().map(|row| table_row("td", &summary.cells(row), summary)).collect();
    let notes: String =
        summary.notes().iter().map(|note| format!("<p class=\"note\">{}</p>\n", escape(note))).collect();
    let key = |(row, (red, green, blue)): (&gnumber_protocol::Standing, (u8, u8, u8))| {
        format!("<li><i style=\"background:rgb({red},{green},{blue})\"></i>{}</li>", escape(&row.name))
    };
    let legend: String = first.rankings.iter().zip(charts::COLOURS).map(key).collect();
    let (scores, race, g) = (charts::scores(&summary.rankings)?, charts::race(first)?, charts::g(first)?);
    let scores_title = if summary.repeat > 1 { "Mean score, with 95% intervals" } else { "Score" };
    let of_league = if summary.leagues > 1 { " in the first league" } else { "" };
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>gnumber sim: {caption}</title>
<style>{STYLE}</style>
<main>
<h1>G-number simulation</h1>
<p>{caption}</p>
<h2>{scores_title}</h2>
<figure>{scores}</figure>
<h2>Rankings</h2>
<div class="wide"><table>
<thead>{header}</thead>
<tbody>{rows}</tbody>
</table></div>
{notes}
<h2>The leaders' scores{of_league}</h2>
<ul class="legend">{legend}</ul>
<figure>{race}</figure>
<h2>G{of_league}</h2>
<figure>{g}</figure>
</main>
</html>
"#
    ))
}

fn table_row(tag: &str, cells: &[impl AsRef<str>], summary: &Summary) -> String {
    let cell = |(column, text): (usize, &str)| {
        let class = if summary.text_columns().contains(&column) { " class=\"text\"" } else { "" };
        format!("<{tag}{class}>{}</{tag}>", escape(text))
    };
    format!("<tr>{}</tr>\n", cells.iter().map(AsRef::as_ref).enumerate().map(cell).collect::<String>())
}
