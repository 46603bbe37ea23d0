//! Files that the user names. They are read within a limit.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, bail};
use gnumber_engine::contest::verify::starts_contest;
use gnumber_engine::record::{Format, Record, RecordText, decode};
use indicatif::HumanBytes;

/// Room for the first line of the largest contest.
const FIRST_LINE_BYTES: u64 = 1 << 20;

pub(crate) enum RecordFile {
    League(Box<RecordText>),
    /// In UTF-8, and still to be read: it may be larger than the memory.
    Contest(Box<dyn BufRead>),
}

impl RecordFile {
    /// Refuses a contest.
    pub(crate) fn league(self, path: &Path) -> anyhow::Result<RecordText> {
        match self {
            Self::League(league) => Ok(*league),
            Self::Contest(_) => {
                bail!("{} holds a whole contest. Save one of its leagues with `gnumber league export`.", path.display())
            }
        }
    }
}

/// A league's JSON Lines export, a classic table, or a contest's export. `-` is standard input.
pub(crate) fn open_record(path: &Path) -> anyhow::Result<RecordFile> {
    let (mut rest, size) = open(path)?;
    let mut first_line = Vec::new();
    rest.by_ref().take(FIRST_LINE_BYTES).read_until(b'\n', &mut first_line).with_context(|| cannot_read(path))?;
    let is_contest = starts_contest(&String::from_utf8_lossy(&first_line));
    let whole = Cursor::new(first_line).chain(rest);
    if is_contest {
        return Ok(RecordFile::Contest(Box::new(whole)));
    }
    record_in(path, &read_all(path, whole, size, Record::MOST_BYTES)?)
}

/// The record in `bytes`, which came from `path`.
pub(crate) fn record_in(path: &Path, bytes: &[u8]) -> anyhow::Result<RecordFile> {
    RecordText::parse(bytes).map(|league| RecordFile::League(league.into())).or_else(|error| match decode(bytes) {
        // PowerShell saves what a command prints as UTF-16.
        Ok(text) if text.trim_start().lines().next().is_some_and(starts_contest) => {
            Ok(RecordFile::Contest(Box::new(Cursor::new(text.into_owned()))))
        }
        _ => Err(error).with_context(|| path.display().to_string()),
    })
}

/// One league's JSON Lines export, or a classic table.
pub(crate) fn read_record(path: &Path) -> anyhow::Result<RecordText> {
    open_record(path)?.league(path)
}

/// The format of a record that is saved under this name.
pub(crate) fn format_of(path: &Path) -> Format {
    let fits = |format: &Format| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(format.extension()));
    [Format::Csv, Format::Classic].into_iter().find(fits).unwrap_or_default()
}

/// The folder that a file is in, also where its path has none.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The bytes of a file, or of standard input for `-`.
pub(crate) fn read_within(path: &Path, most_bytes: usize) -> anyhow::Result<Vec<u8>> {
    let (source, size) = open(path)?;
    read_all(path, source, size, most_bytes)
}

/// The source, and its size if that is known.
fn open(path: &Path) -> anyhow::Result<(Box<dyn BufRead>, u64)> {
    if path == Path::new("-") {
        return Ok((Box::new(std::io::stdin().lock()), 0));
    }
    let file = File::open(path).with_context(|| cannot_read(path))?;
    let size = file.metadata().with_context(|| cannot_read(path))?.len();
    Ok((Box::new(BufReader::new(file)), size))
}

fn read_all(path: &Path, source: impl Read, size: u64, most_bytes: usize) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let limit = most_bytes as u64;
    if size > limit || source.take(limit + 1).read_to_end(&mut bytes).with_context(|| cannot_read(path))? > most_bytes {
        bail!("{} is larger than the limit of {}. Is it the right file?", path.display(), HumanBytes(limit));
    }
    Ok(bytes)
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
