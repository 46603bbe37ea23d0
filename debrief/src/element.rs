//! HTML and SVG as a tree. The report writes it as text, and the projector's page builds it from JSON, so both show the
//! same charts and a name never becomes markup.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Element {
    tag: &'static str,
    attributes: BTreeMap<&'static str, String>,
    /// It comes before the children.
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Element>,
}

pub(super) fn element(tag: &'static str, class: &str) -> Element {
    let attributes = (!class.is_empty()).then(|| ("class", class.to_owned())).into_iter().collect();
    Element { tag, attributes, text: String::new(), children: Vec::new() }
}

impl Element {
    pub(super) fn set(mut self, name: &'static str, value: impl ToString) -> Self {
        self.attributes.insert(name, value.to_string());
        self
    }

    /// Sets positions and sizes as shares of the chart, so that it fits any screen while its text keeps its size.
    pub(super) fn at(self, shares: &[(&'static str, f64)]) -> Self {
        shares.iter().fold(self, |element, (name, share)| element.set(name, format!("{:.2}%", 100.0 * share)))
    }

    pub(super) fn text(self, text: impl ToString) -> Self {
        Self { text: text.to_string(), ..self }
    }

    pub(super) fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}", self.tag)?;
        self.attributes.iter().try_for_each(|(name, value)| write!(f, " {name}=\"{}\"", escape(value)))?;
        write!(f, ">{}", escape(&self.text))?;
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "</{}>", self.tag)
    }
}

/// A user's text, made safe between tags and in a quoted attribute.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
