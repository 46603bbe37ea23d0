//! Reading a record of either format.

use gnumber_protocol::{Name, RoundResult, Settings, Standing};

use super::{
    export::Format,
    jsonl,
    outline::{MOST_BYTES, Outline, ReadError},
    table,
    text::decode,
    verify::{Mismatch, recorded_rankings, verify},
};
use crate::Standings;

/// A league's rounds, read from a JSON Lines export or a classic table.
///
/// Its shape is sound: rounds count from 1 without gaps, and every seat that a result mentions has a name. Whether its
/// figures follow from the rules is for [`Record::verify`] to say.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// [`Format::Jsonl`] or [`Format::Classic`].
    pub format: Format,
    /// For a table: the id `classic`, two numbers a seat and classic scoring.
    pub settings: Settings,
    /// By seat. For a table: `bot-1`, `bot-2` and so on, as its runner counts them.
    pub names: Vec<Name>,
    /// Oldest first. A table gives the numbers and G; its winners and points come from the rules.
    pub results: Vec<RoundResult>,
    /// The rankings that the record claims. A table has none.
    pub rankings: Option<Vec<Standing>>,
}

impl Record {
    /// The largest record that is read.
    pub const MOST_BYTES: usize = MOST_BYTES;

    /// Reads a JSON Lines export or a classic table, also after an editor or a spreadsheet has saved it.
    ///
    /// # Errors
    /// Names the line, if the record is cut off, ragged or unreadable.
    pub fn parse(bytes: &[u8]) -> Result<Self, ReadError> {
        let record = RecordText::parse(bytes)?;
        let results = record.results().collect();
        let Outline { format, settings, names, rankings, .. } = record.outline;
        Ok(Self { format, settings, names, results, rankings })
    }

    /// Recomputes every round and the rankings, and returns the rankings. JSON Lines must agree to the bit, and a
    /// table's G within a relative 1e-12.
    ///
    /// # Errors
    /// The first round that does not recompute, or else the first wrong row of the rankings.
    pub fn verify(&self) -> Result<Vec<Standing>, Mismatch> {
        verify(self.format, &self.settings, &self.names, self.rankings.as_deref(), &self.results)
    }
}

/// A [`Record`] whose rounds stay text until they are asked for. Parsed, a short round takes 25 times the memory.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct RecordText {
    pub outline: Outline,
    text: String,
}

impl RecordText {
    /// Checks all that [`Record::parse`] does.
    pub fn parse(bytes: &[u8]) -> Result<Self, ReadError> {
        if bytes.len() > MOST_BYTES {
            return Err(ReadError::TooLarge);
        }
        let text = decode(bytes)?;
        let outline = match text.trim_start().chars().next() {
            None => return Err(ReadError::Empty),
            Some('{') => jsonl::check(&text)?,
            Some(_) => table::check(&text)?,
        };
        Ok(Self { outline, text: text.into_owned() })
    }

    /// Oldest first. Each call reads them again.
    pub fn results(&self) -> Box<dyn Iterator<Item = RoundResult> + Send + '_> {
        match self.outline.format {
            Format::Classic => Box::new(table::results(&self.text)),
            _ => Box::new(jsonl::results(&self.text)),
        }
    }

    /// The rankings that its rounds add up to, whether or not those follow the rules.
    pub fn rankings(&self) -> Vec<Standing> {
        let mut standings = Standings::default();
        for result in self.results() {
            standings.record(&result);
        }
        recorded_rankings(&standings, &self.outline.names, self.outline.rankings.as_deref().unwrap_or_default())
    }

    /// As [`Record::verify`].
    pub fn verify(&self) -> Result<Vec<Standing>, Mismatch> {
        let Outline { format, settings, names, rankings, .. } = &self.outline;
        verify(*format, settings, names, rankings.as_deref(), self.results())
    }
}
