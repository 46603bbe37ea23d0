//! The zip archive that an .xlsx or .ods file is.

use std::{
    collections::BTreeMap,
    io::{self, Cursor, Read, Write},
};

use gnumber_protocol::Refusal;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::grid::{locked, too_large, unreadable};

/// Room for 2000 students with 300 columns.
const UNPACKED_BYTES: u64 = 64 << 20;

pub(super) struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, Refusal> {
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(unreadable)
    }

    /// Unpacks everything once, because the sizes that an archive states may be false.
    pub(super) fn check(&mut self) -> Result<(), Refusal> {
        let mut room = UNPACKED_BYTES;
        for index in 0..self.0.len() {
            if self.0.by_index_raw(index).map_err(unreadable)?.encrypted() {
                return Err(locked());
            }
            let file = self.0.by_index(index).map_err(unreadable)?;
            if file.size() > room {
                return Err(too_large());
            }
            let size = io::copy(&mut file.take(room + 1), &mut io::sink()).map_err(unreadable)?;
            room = room.checked_sub(size).ok_or_else(too_large)?;
        }
        Ok(())
    }

    pub(super) fn text(&mut self, path: &str) -> Result<String, Refusal> {
        let mut text = io::read_to_string(self.0.by_name(path).map_err(unreadable)?).map_err(unreadable)?;
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(text)
    }

    /// The archive with new text in some files, by path. Every other file is copied as it is.
    pub(super) fn with(mut self, new_files: &BTreeMap<String, String>) -> Result<Vec<u8>, Refusal> {
        let mut new_by_index = BTreeMap::new();
        for (path, text) in new_files {
            new_by_index.insert(self.0.index_for_name(path), (path, text));
        }
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.0.len() {
            if let Some((path, text)) = new_by_index.get(&Some(index)) {
                copy.start_file(path, SimpleFileOptions::default()).map_err(unreadable)?;
                copy.write_all(text.as_bytes()).map_err(unreadable)?;
            } else {
                copy.raw_copy_file(self.0.by_index_raw(index).map_err(unreadable)?).map_err(unreadable)?;
            }
        }
        Ok(copy.finish().map_err(unreadable)?.into_inner())
    }
}
