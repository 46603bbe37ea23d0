//! Grades out: the grade sheet, and marks filled into a gradebook.
//!
//! The results of `leagues` or of a `contest` become [`Grades`], with an entry for each student. `marks` turns those
//! into marks, and `fill` puts each into its student's row of a `gradebook`, in the `column` that the teacher named.

mod column;
mod contest;
mod fill;
mod gradebook;
mod headings;
mod leagues;
mod marks;
mod matching;
mod sheet;

pub use self::{
    contest::GradedContest,
    fill::fill,
    leagues::of_leagues,
    marks::{Measure, Scale, marks_by_score},
    matching::{GradedLeague, GradedPerson, GradedSeat},
    sheet::Grades,
};
