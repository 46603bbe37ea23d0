//! Grades out: the grade sheet, and marks filled into a platform's gradebook.

mod contest;
mod gradebook;
mod leagues;
mod marks;
mod matching;
mod sheet;
#[cfg(test)]
mod tests;

pub use contest::GradedContest;
pub use gradebook::fill;
pub use leagues::of_leagues;
pub use marks::{Measure, Scale};
pub use matching::{GradedLeague, GradedPerson, GradedSeat};
pub use sheet::Grades;
