//! Grades out: the grade sheet, and marks filled into a platform's gradebook. Nothing here does I/O.

mod contest;
mod gradebook;
mod leagues;
mod marks;
mod matching;
mod sheet;
#[cfg(test)]
mod tests;

pub(crate) use contest::GradedContest;
pub(crate) use gradebook::fill;
pub(crate) use leagues::of_leagues;
pub(crate) use marks::{Measure, Scale};
pub(crate) use matching::{GradedLeague, GradedSeat};
pub(crate) use sheet::Grades;
