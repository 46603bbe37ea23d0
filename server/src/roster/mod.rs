//! Class lists in. Nothing here does I/O.

pub(crate) mod aliases;
mod asides;
mod cells;
mod headings;
mod layout;
pub(crate) mod list;
mod split;
mod student;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use text::read_text;
