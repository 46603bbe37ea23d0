use std::fmt;

/// An error in how the command was called, which exits with 2 rather than 1.
#[derive(Debug)]
pub(crate) struct WrongUsage(String);

pub(crate) fn wrong_usage(cause: impl fmt::Display) -> anyhow::Error {
    WrongUsage(cause.to_string()).into()
}

impl fmt::Display for WrongUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongUsage {}
