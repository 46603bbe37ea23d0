//! A report's page, which needs no script, network or other file.

use gnumber_protocol::{Locale, ToText};

use super::element::{Element, element};

/// How charts look. The page around them sets the variables of their colours.
pub const SCREEN_STYLE: &str = include_str!("screens.css");
const PAGE_STYLE: &str = include_str!("report.css");

/// A table for people, in a terminal or in a report.
#[derive(Clone, Debug)]
pub struct TextTable<Heading = &'static str> {
    /// The columns' headings.
    pub header: Vec<Heading>,
    /// The columns that hold text, and are aligned left. The others hold numbers.
    pub text_columns: Vec<usize>,
    /// Each has a cell for every column.
    pub rows: Vec<Vec<String>>,
}

impl<Heading: ToText> TextTable<Heading> {
    pub(crate) fn element(&self) -> Element {
        let head = element("thead", "").with([self.row("th", &self.header)]);
        let body = element("tbody", "").with(self.rows.iter().map(|cells| self.row("td", cells)));
        element("div", "wide").with([element("table", "").with([head, body])])
    }

    fn row(&self, tag: &'static str, texts: &[impl ToText]) -> Element {
        let mut cells = Vec::new();
        for (column, text) in texts.iter().enumerate() {
            let class = if self.text_columns.contains(&column) { "text" } else { "" };
            cells.push(element(tag, class).text(text));
        }
        element("tr", "").with(cells)
    }
}

pub(crate) fn note(text: impl ToText) -> Element {
    element("p", "note").text(text)
}

/// A heading, and the chart below it.
pub(crate) fn section(title: impl ToText, parts: impl IntoIterator<Item = Element>) -> Element {
    element("section", "screen").with([element("h2", "").text(title)]).with(parts)
}

pub(crate) fn page(title: impl ToText, subtitle: impl ToText, parts: Vec<Element>, locale: &Locale) -> String {
    let top = [element("h1", "").text(&title), element("p", "").text(subtitle)];
    let main = element("main", "").with(top).with(parts).html(locale);
    let title = element("title", "").text(title).html(locale);
    let language = locale.tag();
    format!(
        r#"<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{title}
<style>{PAGE_STYLE}{SCREEN_STYLE}</style>
{main}
</html>
"#
    )
}
