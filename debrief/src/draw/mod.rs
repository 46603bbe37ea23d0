//! The parts that charts and reports are drawn with. They know nothing of the game.

mod element;
mod page;
mod plot;

pub(crate) use element::{Element, element};
pub use page::{SCREEN_STYLE, TextTable};
pub(crate) use page::{note, page, section};
pub(crate) use plot::{Axis, Point, dot, horizontal, label, legend, plot, polyline, rect, vertical};
