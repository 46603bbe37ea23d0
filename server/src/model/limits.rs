//! The server's own limits, set well above real use. Those that clients must know are in the protocol crate.

use std::time::Duration;

/// Open sockets of every kind. Past it, the least useful one makes room.
pub(crate) const CONNECTIONS: usize = 18_000;
/// Unfinished input and unread output, over all sockets. Past it, the one that has been stuck longest is closed.
pub(crate) const BUFFER_BYTES: usize = 64 << 20;
/// The same for what spectators' sockets keep: each has a buffer the size of its largest update.
pub(crate) const SPECTATOR_BYTES: usize = 256 << 20;
/// Unsent output that the system holds for one socket.
#[cfg(target_os = "linux")]
pub(crate) const UNSENT_BYTES: u32 = 128 * 1024;
/// Unfinished leagues that the organiser has made.
pub(crate) const LEAGUES: usize = 1000;
/// Leagues in one page of the list.
pub(crate) const LEAGUES_PAGE: usize = 1000;
/// Finished leagues that stay loaded although nobody is reading them.
pub(crate) const LOADED_FINISHED: usize = 50;
/// Leagues and contests on a student's home page.
pub(crate) const HOME_ENTRIES: usize = 100;
/// Unfinished contests, and contests in the list.
pub(crate) const CONTESTS: usize = 100;
pub(crate) const CONTESTS_LISTED: usize = 1000;
/// The seats and the rounds of each league of a contest.
pub(crate) const GROUP_SEATS: usize = 500;
pub(crate) const GROUP_ROUNDS: u64 = 100_000;
/// The reason for an excuse.
pub(crate) const REASON_CHARS: usize = 500;
/// The students of a course, with those who have been removed.
pub(crate) const STUDENTS: usize = 4000;
/// A real name, a student number, or the title of a team or a section, as the organiser types it.
pub(crate) const IDENTITY_CHARS: usize = 200;
/// Teaching assistants.
pub(crate) const ASSISTANTS: usize = 100;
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
/// A large body has this much longer for each MiB, since a student's link at home may be slow.
pub(crate) const TIME_A_MEBIBYTE: Duration = Duration::from_secs(10);
/// The longest long poll.
pub(crate) const POLL_WAIT: Duration = Duration::from_secs(60);
/// Long polls of one seat at once.
pub(crate) const POLLS_PER_SEAT: usize = 8;

/// Messages that a seat may send about each round without using its allowance.
pub(crate) const MESSAGES_PER_ROUND: u32 = 4;
/// A seat's other messages and joins.
pub(crate) const SEAT_RATE: Rate = Rate { burst: 300, per_second: 30 };
/// Wrong codes and tokens from one address. Right ones always pass, so a class cannot be locked out.
pub(crate) const WRONG_TOKEN_RATE: Rate = Rate { burst: 300, per_second: 10 };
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
/// Long work: exports, uploaded records and other large answers.
pub(crate) const BULK: Portion = Portion { at_once: 2, percent: 50 };
/// Updates for the live pages.
pub(crate) const SPECTATING: Portion = Portion { at_once: 4, percent: 50 };
/// How far a budget may be overdrawn before anyone waits.
pub(crate) const CPU_CREDIT: Duration = Duration::from_secs(2);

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
/// Record files that are arriving or waiting to be read, in all. Past it, the one that began first is refused.
pub(crate) const REPLAY_UPLOAD_BYTES: usize = 4 * REPLAY_BYTES;
/// Record files that are read in a row.
pub(crate) const REPLAY_RATE: Rate = Rate { burst: 100, per_second: 1 };

/// Versions that one seat may hand in.
pub(crate) const VERSIONS: usize = 500;
/// One seat may hand in this many versions in [`HAND_IN_MINUTES`].
pub(crate) const HAND_INS_AT_A_TIME: usize = 60;
pub(crate) const HAND_IN_MINUTES: i64 = 10;
pub(crate) const FILENAME_CHARS: usize = 100;
/// One seat's files that have yet to be checked.
pub(crate) const UNCHECKED_BYTES: usize = 32 << 20;
/// One seat's files besides her latest and the one in play. Past it, the oldest are deleted.
pub(crate) const OLD_CODE_BYTES: usize = 4 << 20;
/// One seat may begin this many tries and comparisons in [`TRY_MINUTES`].
pub(crate) const TRIES_AT_A_TIME: usize = 30;
pub(crate) const TRY_MINUTES: u64 = 10;
/// A file that is tried.
pub(crate) const TRY_FILE_BYTES: usize = 256 << 10;
/// The runners' time after which a try of new code begins no more leagues, and the same for two versions.
pub(crate) const TRY_TIME: Duration = Duration::from_secs(20);
pub(crate) const COMPARISON_TIME: Duration = Duration::from_secs(120);
/// The files, records and output of one contest's tries. Past it, the oldest try is forgotten.
pub(crate) const TRIES_BYTES: usize = 32 << 20;
/// A learning platform's download of submissions, and also what is taken from it.
pub(crate) const DOWNLOAD_BYTES: usize = 64 << 20;
/// Hand-ins and downloads that are arriving or being unpacked. Past it, the one that began first is refused.
pub(crate) const UPLOADS_BYTES: usize = 128 << 20;
/// A runner's result.
pub(crate) const RESULT_BYTES: usize = 32 << 20;
/// A hosted league's rounds times its seats, so that its record fits in a result.
pub(crate) const HOSTED_SEAT_ROUNDS: u64 = 100_000;
/// How long a lease lasts without being renewed.
pub(crate) const LEASE: Duration = Duration::from_secs(15);
/// A runner that has asked for nothing for this long counts as gone.
pub(crate) const RUNNER_SILENCE: Duration = Duration::from_secs(30);
/// How long a runner gets no job after one has failed.
pub(crate) const RUNNER_REST: Duration = Duration::from_secs(2);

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
