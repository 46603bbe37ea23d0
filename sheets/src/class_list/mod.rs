//! Reading class lists.
//!
//! A file becomes rows (`table`), the rows get a header and columns (`layout`, `guess`, `picks`), and each row becomes a
//! student (`student`, `list`). A [`Directory`] then finds the same people in another list.

mod asides;
mod cells;
mod directory;
mod guess;
mod headings;
mod layout;
mod list;
mod picks;
mod platforms;
mod remembered;
mod split;
mod student;
mod table;

pub use self::{
    cells::in_row,
    directory::{Clue, Directory, Found, may_be_namesakes},
    list::{ClassList, read},
    picks::{Choices, Picks},
    remembered::Remembered,
    student::Student,
    table::CLASS_LIST_BYTES,
};
pub(crate) use self::{
    cells::{cell, folded},
    directory::clues,
    headings::{MOST_COLUMNS, Role, TOP_ROWS, heading_key, role_of},
    layout::Layout,
    list::{skipped_note, students_of, top_rows},
    picks::{NONE, find_column, index_of, position},
    platforms::Platform,
    split::{Split, spaces_to_tabs, split_at},
    student::POINTS_LABELS,
    table::{Source, Table},
};
