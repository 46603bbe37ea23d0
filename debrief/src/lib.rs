//! What a league's closed rounds say about how its players reasoned. docs/debrief.md defines every figure.
//!
//! A [`Debriefer`] reads the rounds once, and gives a [`Debrief`]. From that come a student's `advice`, the
//! projector's `screens`, the `report` and the [`Table`]s.

mod advice;
mod charts;
mod element;
mod figures;
mod league;
mod readiness;
mod report;
mod round;
mod screens;
mod track;
mod what_if;
mod words;

pub use advice::advice;
pub use element::escape;
pub use figures::{Figures, Player};
pub use league::{Debrief, Debriefer};
pub use readiness::Readiness;
pub use report::{Table, report};
pub use screens::{SCREEN_STYLE, Screen, screens};
