//! How large a table of answers may be, and how much of it a note names.

use gnumber_protocol::{ErrorCode, Refusal, Text, text};

/// The largest file: room for the most rows, each with a name, an address and a time.
pub const TABLE_BYTES: usize = 16 << 20;
pub(super) const MOST_ROWS: usize = 100_000;
const MOST_NAMED: usize = 10;

pub(super) fn too_large() -> Refusal {
    let message = text!(
        "A table of answers may have {rows} rows and {size} MiB at most. Delete the rows and columns that you do not need.",
        rows = MOST_ROWS,
        size = TABLE_BYTES >> 20,
    );
    Refusal::new(ErrorCode::TooLarge, message)
}

/// The start of a list that may be long.
pub(super) fn first_few(items: impl ExactSizeIterator<Item = Text>) -> Text {
    let count = items.len().saturating_sub(MOST_NAMED);
    let named = Text::list(items.take(MOST_NAMED));
    if count == 0 { named } else { text!("{named} and {count} more", named, count) }
}
