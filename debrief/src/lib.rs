//! What a league's closed rounds say about how its players reasoned, and every chart and report that needs no script.
//!
//! A [`Debriefer`] reads the rounds once, and gives a [`Debrief`]. From that come a student's [`advice()`], the
//! projector's [`screens()`], the [`report()`] and the [`Table`]s. docs/debrief.md defines every figure.
//!
//! The report of a [`Simulation`] is drawn with the same parts.

mod advice;
mod charts;
mod depth;
mod draw;
mod figures;
mod g_axis;
mod league;
mod readiness;
mod report;
mod round;
mod screens;
mod simulation;
mod situation;
mod tables;
mod track;
mod what_if;
mod words;

pub use advice::advice;
pub use draw::{SCREEN_STYLE, TextTable};
pub use figures::{Figures, Player};
pub use league::{Debrief, Debriefer};
pub use readiness::Readiness;
pub use report::report;
pub use screens::{Screen, screens};
pub use simulation::{Race, ScoreBar, Simulation};
pub use tables::Table;
