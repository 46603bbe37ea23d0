//! A program's stdin and stdout. Writing never waits, and reading waits only as long as the caller says.

#[cfg(unix)]
mod polled;
#[cfg(windows)]
mod threaded;

#[cfg(unix)]
pub(super) use polled::Pipes;
#[cfg(windows)]
pub(super) use threaded::Pipes;

/// A longer line is read as several.
const LINE_BYTES: usize = 64 * 1024;

pub(super) enum Output {
    Line(String),
    Nothing,
    /// The program has ended, or has closed its stdout.
    End,
}
