//! The private parsers that `tests/fuzz` calls.

use gnumber_protocol::Text;
use gnumber_sdk::Move;

use crate::program::answer;

/// What a line of a program's output is taken for, from a `cmd:` bot and from a classic one.
pub fn program_line(line: &str) -> impl Iterator<Item = Result<Move, Text>> {
    answer::of_command(line).into_iter().chain([answer::of_classic(line)])
}
