//! Who of a class list gets which seat, and under what name.

pub(crate) mod aliases;
pub(crate) mod seating;
#[cfg(test)]
mod tests;
