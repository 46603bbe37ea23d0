//! Reading class lists.
//!
//! A file becomes rows (`table`), the rows get a header and columns (`layout`, `picks`), and each row becomes a
//! student (`student`, `list`). A [`Directory`] then finds the same people in another list.

mod asides;
mod cells;
mod directory;
mod headings;
mod layout;
mod list;
mod picks;
pub(crate) mod platforms;
mod remembered;
mod split;
mod student;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use self::{
    cells::cell,
    directory::clues,
    headings::Role,
    layout::Layout,
    list::{skipped_note, students_of},
    table::{Source, Table},
};
pub use self::{
    cells::in_row,
    directory::{Clue, Directory, Found, may_be_namesakes},
    list::{ClassList, read},
    picks::{Choices, Picks},
    remembered::Remembered,
    student::Student,
    table::CLASS_LIST_BYTES,
    text::read_text,
};
