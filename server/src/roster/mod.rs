//! Class lists in. Nothing here does I/O.
//!
//! A file becomes rows (`table`), the rows get a header and columns (`layout`, `picks`), and each row becomes a
//! student (`student`, `list`). `seating` then compares the students with those who have a seat.

pub(crate) mod aliases;
mod asides;
mod cells;
mod directory;
mod headings;
mod layout;
pub(crate) mod list;
mod picks;
pub(crate) mod platforms;
pub(crate) mod seating;
mod split;
mod student;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use cells::cell;
pub(crate) use directory::{Clue, Directory, Found, clues, may_be_namesakes};
pub(crate) use headings::Role;
pub(crate) use layout::Layout;
pub(crate) use picks::Picks;
pub(crate) use student::Student;
pub use table::CLASS_LIST_BYTES;
pub(crate) use table::{Source, Table};
pub(crate) use text::read_text;
