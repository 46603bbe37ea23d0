//! HTML and SVG as a tree. A report writes it as text, and the projector's page builds it from JSON, so both show the
//! same charts and a name never becomes markup.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Element {
    tag: &'static str,
    attributes: BTreeMap<&'static str, String>,
    /// The text comes before the children.
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Element>,
}

pub(crate) fn element(tag: &'static str, class: &str) -> Element {
    let bare = Element { tag, attributes: BTreeMap::new(), text: String::new(), children: Vec::new() };
    if class.is_empty() { bare } else { bare.set("class", class) }
}

impl Element {
    pub(crate) fn set(mut self, name: &'static str, value: impl ToString) -> Self {
        self.attributes.insert(name, value.to_string());
        self
    }

    /// Sets a position or a size as a share of the chart, so that it fits any screen while its text keeps its size.
    pub(crate) fn share(self, name: &'static str, share: f64) -> Self {
        self.set(name, format!("{:.2}%", 100.0 * share))
    }

    pub(crate) fn text(self, text: impl ToString) -> Self {
        Self { text: text.to_string(), ..self }
    }

    pub(crate) fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub(crate) fn tooltip(self, text: impl ToString) -> Self {
        self.with([element("title", "").text(text)])
    }

    /// Moves a label from its point by so many ems.
    pub(crate) fn moved(self, right: f64, down: f64) -> Self {
        // Text stands on its baseline, which is about 0.35 em below its middle.
        self.set("dx", format!("{right}em")).set("dy", format!("{:.2}em", down + 0.35))
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}", self.tag)?;
        for (name, value) in &self.attributes {
            write!(f, " {name}=\"{}\"", escape(value))?;
        }
        write!(f, ">{}", escape(&self.text))?;
        for child in &self.children {
            child.fmt(f)?;
        }
        write!(f, "</{}>", self.tag)
    }
}

/// A user's text, made safe between tags and in a quoted attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
