//! HTML and SVG as a tree. A report writes it as text, and the projector's page builds it from JSON, so both show the
//! same charts and a name never becomes markup.

use std::collections::BTreeMap;

use gnumber_protocol::{Locale, Text, ToText};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Element {
    tag: &'static str,
    attributes: BTreeMap<&'static str, Text>,
    /// The text comes before the children.
    #[serde(skip_serializing_if = "str::is_empty")]
    text: Text,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Element>,
}

pub(crate) fn element(tag: &'static str, class: &str) -> Element {
    let bare = Element { tag, attributes: BTreeMap::new(), text: Text::default(), children: Vec::new() };
    if class.is_empty() { bare } else { bare.set("class", class) }
}

impl Element {
    pub(crate) fn set(mut self, name: &'static str, value: impl ToText) -> Self {
        self.attributes.insert(name, value.to_text());
        self
    }

    /// Sets a position or a size as a share of the chart, so that it fits any screen while its text keeps its size.
    pub(crate) fn share(self, name: &'static str, share: f64) -> Self {
        self.set(name, format!("{:.2}%", 100.0 * share))
    }

    pub(crate) fn text(self, text: impl ToText) -> Self {
        Self { text: text.to_text(), ..self }
    }

    pub(crate) fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub(crate) fn tooltip(self, text: impl ToText) -> Self {
        self.with([element("title", "").text(text)])
    }

    /// Moves a label from its point by so many ems.
    pub(crate) fn moved(self, right: f64, down: f64) -> Self {
        // Text stands on its baseline, which is about 0.35 em below its middle.
        self.set("dx", format!("{right}em")).set("dy", format!("{:.2}em", down + 0.35))
    }

    /// It as HTML, in this language.
    pub(crate) fn html(&self, locale: &Locale) -> String {
        let mut html = format!("<{}", self.tag);
        for (name, value) in &self.attributes {
            html += &format!(" {name}=\"{}\"", escape(&value.worded(locale)));
        }
        html += &format!(">{}", escape(&self.text.worded(locale)));
        html.extend(self.children.iter().map(|child| child.html(locale)));
        html + &format!("</{}>", self.tag)
    }
}

/// A user's text, made safe between tags and in a quoted attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
