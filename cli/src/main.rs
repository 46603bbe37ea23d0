//! The `gnumber` command.

fn main() {}
