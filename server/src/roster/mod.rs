//! Class lists in. Nothing here does I/O.

pub(crate) mod aliases;
pub(crate) mod list;
mod text;

pub(crate) use text::read_text;
