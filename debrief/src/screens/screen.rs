//! What every screen is made of.

use gnumber_protocol::Text;
use serde::Serialize;

use crate::draw::{Element, element};

/// One step of the debrief on a projector.
#[derive(Clone, Debug, Serialize)]
pub struct Screen {
    /// What it shows.
    pub title: Text,
    /// What the data say.
    pub sentence: Text,
    pub(crate) figure: Element,
}

impl Screen {
    pub(super) fn new(title: Text, sentence: Text, parts: Vec<Element>) -> Self {
        Self { title, sentence, figure: element("figure", "").with(parts) }
    }
}
