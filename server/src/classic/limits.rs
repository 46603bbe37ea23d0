//! The classic API's limits, set well above real use.

use std::time::Duration;

use crate::model::limits::Rate;

/// Classic rooms that NewRoom has made, and as many again that the organiser has.
pub(super) const ROOMS: usize = 500;
/// NewRoom calls.
pub(super) const ROOM_RATE: Rate = Rate { burst: 300, per_second: 2 };
/// A room from NewRoom that is this old and has played no round gives way to a new one, when there is no room.
pub(super) const ROOM_UNUSED: Duration = Duration::from_secs(60 * 60);
/// Failing that, the one from NewRoom that has played no round for longest does, once that is this long.
pub(super) const ROOM_IDLE: Duration = Duration::from_secs(24 * 60 * 60);
/// A room from NewRoom that has played this many rounds is slowed to one a second: a full room has no other brake.
pub(super) const ROOM_FAST_ROUNDS: u64 = 10_000;
/// Room 0 or 1 starts afresh once it has this many rounds or seats, on a day on which it has yet to play.
pub(super) const HOUSE_ROOM_ROUNDS: u64 = 100_000;
pub(super) const HOUSE_ROOM_SEATS: usize = 1000;
/// With this many seats it is nearly full, and starts afresh even in mid-play.
pub(super) const HOUSE_ROOM_MOST_SEATS: usize = gnumber_protocol::limits::PLAYERS - 200;
/// Classic users' nicknames. Past it the oldest are forgotten, and their ids go on working.
pub(super) const NICKNAMES: usize = 100_000;
/// New and changed nicknames.
pub(super) const NICKNAME_RATE: Rate = Rate { burst: 2000, per_second: 20 };
/// Entries in one answer of TodayGoldenList or TodayNumbers. The newest are sent.
pub(super) const ENTRIES: u64 = 200_000;
/// An answer with more entries waits its turn, so that the short ones that bots need each round never wait for it.
pub(super) const SHORT_ANSWER: u64 = 5000;
