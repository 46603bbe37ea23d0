//! A course: a teacher's students for a term, stored once.
//!
//! A league or a contest stores only whose each seat is. Names, tokens and removals come from the course, which is a
//! value that never changes. [`Courses::change`] stores a new one, and hands it to every [`Follower`].

mod aliases;
mod edits;
mod import;
mod list;
mod rows;
mod seats;
mod students;

pub(crate) use self::{
    edits::NewStudent,
    import::Imported,
    list::{CourseNews, Courses, Follower},
    seats::Occupant,
    students::Course,
};
