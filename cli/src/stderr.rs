//! Stderr, written by a thread of its own. A paused terminal or an unread pipe then stops nothing, and a closed one
//! panics nothing.

use std::{
    io::{self, Write},
    sync::{
        LazyLock,
        mpsc::{SyncSender, sync_channel},
    },
    thread,
    time::Duration,
};

use gnumber_protocol::steers_text;
use parking_lot::{Condvar, Mutex};

/// While stderr is blocked, this many lines are kept. Later ones are dropped.
const KEPT_LINES: usize = 10_000;
/// Stderr counts as blocked once it has taken no line for this long.
const PATIENCE: Duration = Duration::from_secs(1);

static QUEUE: LazyLock<SyncSender<Vec<u8>>> = LazyLock::new(|| {
    let (queue, lines) = sync_channel(KEPT_LINES);
    thread::spawn(move || lines.into_iter().for_each(write_out));
    queue
});
static PROGRESS: Mutex<Progress> = Mutex::new(Progress { queued: 0, written: 0, is_blocked: false });
static LINE_WRITTEN: Condvar = Condvar::new();

struct Progress {
    queued: usize,
    written: usize,
    is_blocked: bool,
}

/// Use this in place of `eprintln!`.
macro_rules! say {
    ($($words:tt)*) => { $crate::stderr::write_line(format!($($words)*)) };
}
pub(crate) use say;

/// The line may name a student's file, so nothing in it can steer the terminal.
pub(crate) fn write_line(line: String) {
    let line = line.replace(|c| steers_text(c) && !matches!(c, '\n' | '\t'), "\u{fffd}");
    Queue.write_all((line + "\n").as_bytes()).ok();
    // Waiting keeps the line in order with what goes to stdout next.
    if !PROGRESS.lock().is_blocked {
        flush();
    }
}

/// Waits until everything queued so far is written, or stderr turns out to be blocked.
pub(crate) fn flush() {
    let mut progress = PROGRESS.lock();
    let queued = progress.queued;
    progress.is_blocked = false;
    while !progress.is_blocked && progress.written < queued {
        progress.is_blocked = LINE_WRITTEN.wait_for(&mut progress, PATIENCE).timed_out();
    }
}

/// Queues each write, and never waits.
pub(crate) struct Queue;

impl Write for Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut progress = PROGRESS.lock();
        if QUEUE.try_send(line.to_vec()).is_ok() {
            progress.queued += 1;
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_out(line: Vec<u8>) {
    io::stderr().write_all(&line).ok();
    let mut progress = PROGRESS.lock();
    progress.written += 1;
    progress.is_blocked = false;
    LINE_WRITTEN.notify_all();
}
