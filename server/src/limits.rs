//! The server's own limits, set well above real use. Those that clients must know are in the protocol crate.

use std::time::Duration;

/// Open sockets of every kind. Past it, the least useful one makes room.
pub(crate) const CONNECTIONS: usize = 10_000;
/// Unfinished input and unread output, over all sockets. Past it, the one that has been stuck longest is closed.
pub(crate) const BUFFER_BYTES: usize = 64 << 20;
/// The same for what spectators' sockets keep: each has a buffer the size of its largest update.
pub(crate) const SPECTATOR_BYTES: usize = 256 << 20;
/// Unsent output that the system holds for one socket.
#[cfg(target_os = "linux")]
pub(crate) const UNSENT_BYTES: u32 = 128 * 1024;
/// Leagues, not counting practice and classic rooms.
pub(crate) const LEAGUES: usize = 1000;
/// Practice leagues at once.
pub(crate) const PRACTICE_LEAGUES: usize = 500;
/// Practice leagues whose rounds are being worked on at one moment.
pub(crate) const PRACTICE_TURNS: usize = 8;
/// A practice league that has been idle for this long is deleted.
pub(crate) const PRACTICE_IDLE: Duration = Duration::from_secs(60 * 60);
/// One that is this old, and whose player has gone, is deleted sooner.
pub(crate) const PRACTICE_OLD: Duration = Duration::from_secs(24 * 60 * 60);
pub(crate) const PRACTICE_IDLE_WHEN_OLD: Duration = Duration::from_secs(10 * 60);
/// When there is no room, an unfinished practice league may give way once it has been idle for this long.
pub(crate) const PRACTICE_IDLE_WHEN_FULL: Duration = Duration::from_secs(5);
/// The same while its player is connected, and may be stopped in a debugger.
pub(crate) const PRACTICE_IDLE_WHEN_ATTENDED: Duration = Duration::from_secs(15 * 60);
/// How long a join may wait in line for a practice league.
pub(crate) const PRACTICE_WAIT: Duration = Duration::from_secs(10);

/// How long a connection may stay without joining. People type into netcat.
pub(crate) const JOIN_WITHIN: Duration = Duration::from_secs(5 * 60);
/// Failed joins on one connection.
pub(crate) const FAILED_JOINS: u32 = 10;
/// Messages on one connection that no seat's allowance covers: joins, and anything sent before one.
pub(crate) const UNSEATED_MESSAGES: u32 = 100;
/// How long a client may take to send a request's head or body, or to take what it is sent.
pub(crate) const STALL: Duration = Duration::from_secs(30);
/// The longest long poll.
pub(crate) const POLL_WAIT: Duration = Duration::from_secs(60);
/// Long polls of one seat at once.
pub(crate) const POLLS_PER_SEAT: usize = 8;

/// Messages that a seat may send about each round without using its allowance.
pub(crate) const MESSAGES_PER_ROUND: u32 = 4;
/// A seat's other messages and joins.
pub(crate) const SEAT_RATE: Rate = Rate { burst: 300, per_second: 30 };
/// Wrong codes and tokens from one address. Right ones always pass, so a class cannot be locked out.
pub(crate) const GUESS_RATE: Rate = Rate { burst: 300, per_second: 10 };
/// New practice leagues.
pub(crate) const PRACTICE_RATE: Rate = Rate { burst: 1000, per_second: 20 };
/// How long a client that is over a rate waits for its refusal, so that a tight loop costs little.
pub(crate) const PENALTY: Duration = Duration::from_millis(100);

/// Blank lines and WebSocket pings in a row, and long polls in one round, before they count as chatter.
pub(crate) const FREE_CHATTER: u32 = 16;
/// Requests that are not play, and messages that are refused or say nothing.
pub(crate) const CHATTER: Portion = Portion { at_once: 1, percent: 50 };
/// Reads from the store for anyone.
pub(crate) const BROWSING: Portion = Portion { at_once: 1, percent: 50 };
/// Reads from the store for players who are behind.
pub(crate) const CATCHING_UP: Portion = Portion { at_once: 2, percent: 100 };
/// How far a share may be overdrawn before anyone waits.
pub(crate) const SHARE_CREDIT: Duration = Duration::from_secs(2);

/// Roughly the largest list of results.
pub(crate) const PAGE_BYTES: usize = 1_000_000;
/// Exports being downloaded at once.
pub(crate) const EXPORTS: usize = 400;
/// Those of one address, which a whole class may share.
pub(crate) const EXPORTS_PER_ADDRESS: usize = 300;
/// Stored receipt entries of one seat. A run of rounds that went the same way is one entry.
pub(crate) const RECEIPT_ENTRIES: u64 = 2000;
/// Receipts in one answer.
pub(crate) const RECEIPTS_PAGE: u64 = 2000;

/// A record file that is sent to the replay page: its size, and its lines.
pub(crate) const REPLAY_BYTES: usize = 32 << 20;
pub(crate) const REPLAY_LINES: usize = 100_000;
/// Record files that are still arriving, in all. Past it, the one that began first is refused.
pub(crate) const REPLAY_UPLOAD_BYTES: usize = 4 * REPLAY_BYTES;
/// Record files that are read at once, and in a row.
pub(crate) const REPLAYS_AT_ONCE: usize = 2;
pub(crate) const REPLAY_RATE: Rate = Rate { burst: 100, per_second: 1 };

/// Classic rooms that NewRoom has made, and as many again that the organiser has.
pub(crate) const ROOMS: usize = 500;
/// NewRoom calls.
pub(crate) const ROOM_RATE: Rate = Rate { burst: 300, per_second: 2 };
/// A room from NewRoom that is this old and has played no round gives way to a new one, when there is no room.
pub(crate) const ROOM_UNUSED: Duration = Duration::from_secs(60 * 60);
/// Failing that, the one from NewRoom that has played no round for longest does, once that is this long.
pub(crate) const ROOM_IDLE: Duration = Duration::from_secs(24 * 60 * 60);
/// A room from NewRoom that has played this many rounds is slowed to one a second: a full room has no other brake.
pub(crate) const ROOM_FAST_ROUNDS: u64 = 10_000;
/// Room 0 or 1 starts afresh once it has this many rounds or seats, on a day on which it has yet to play.
pub(crate) const HOUSE_ROOM_ROUNDS: u64 = 100_000;
pub(crate) const HOUSE_ROOM_SEATS: usize = 1000;
/// With this many seats it is nearly full, and starts afresh even in mid-play.
pub(crate) const HOUSE_ROOM_MOST_SEATS: usize = gnumber_protocol::limits::PLAYERS - 200;
/// Classic users' nicknames. Past it the oldest are forgotten, and their ids go on working.
pub(crate) const NICKNAMES: usize = 100_000;
/// New and changed nicknames.
pub(crate) const NICKNAME_RATE: Rate = Rate { burst: 2000, per_second: 20 };
/// Entries in one answer of TodayGoldenList or TodayNumbers. The newest are sent.
pub(crate) const CLASSIC_ENTRIES: u64 = 200_000;
/// An answer with more entries waits its turn, so that the short ones that bots need each round never wait for it.
pub(crate) const CLASSIC_SHORT_ANSWER: u64 = 5000;
/// Long answers of the classic API that are worked on at once.
pub(crate) const CLASSIC_READS_AT_ONCE: usize = 2;

/// How many may work at once, and for how much of one core's time between them.
#[derive(Clone, Copy)]
pub(crate) struct Portion {
    pub(crate) at_once: usize,
    pub(crate) percent: u32,
}

/// A burst, and what is allowed each second after it.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    pub(crate) burst: u32,
    pub(crate) per_second: u32,
}
