//! Grade sheets out. Nothing here does I/O.

mod matching;
mod sheet;
#[cfg(test)]
mod tests;

pub(crate) use gnumber_engine::Closeness;
pub(crate) use matching::GradedLeague;
pub(crate) use sheet::sheet;
