//! The limits that both ends of the wire know.

/// The longest line, WebSocket message or JSON body that a client may send.
pub const MESSAGE_BYTES: usize = 64 * 1024;

/// The most characters in a player's name or a league's id.
pub const NAME_CHARS: usize = 40;

/// How long a token that the client chooses may be.
pub const TOKEN_CHARS: std::ops::RangeInclusive<usize> = 24..=256;

/// The largest `max_players`.
pub const PLAYERS: usize = 2000;

/// The longest `deadline_ms`, `pace_ms` and `patience_ms`: a week.
pub const DURATION_MS: u64 = 7 * 24 * 60 * 60 * 1000;

/// The largest `rounds`, short of endless.
pub const ROUNDS: u64 = 1_000_000_000;

/// The server pings a connection that has been quiet for this long.
pub const PING_AFTER: std::time::Duration = std::time::Duration::from_secs(10);
