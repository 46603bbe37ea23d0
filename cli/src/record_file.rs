//! Reading files that the user names, within a limit.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, bail};
use gnumber_engine::record::{Record, RecordText};

/// A JSON Lines export or a classic table. `-` is standard input.
pub(crate) fn read_record(path: &Path) -> anyhow::Result<RecordText> {
    let bytes = read_within(path, Record::MOST_BYTES)?;
    RecordText::parse(&bytes).with_context(|| path.display().to_string())
}

/// The bytes of a file, or of standard input for `-`.
pub(crate) fn read_within(path: &Path, most_bytes: usize) -> anyhow::Result<Vec<u8>> {
    let cannot_read = || format!("cannot read {}", path.display());
    let (source, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(std::io::stdin().lock()), 0)
    } else {
        let file = File::open(path).with_context(cannot_read)?;
        let size = file.metadata().with_context(cannot_read)?.len();
        (Box::new(file), size)
    };
    let (mut bytes, limit) = (Vec::new(), most_bytes as u64);
    if size > limit || source.take(limit + 1).read_to_end(&mut bytes).with_context(cannot_read)? > most_bytes {
        bail!("{} is larger than the limit of {} MiB. Is it the right file?", path.display(), most_bytes >> 20);
    }
    Ok(bytes)
}
