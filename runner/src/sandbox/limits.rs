//! What a program may use, and what it is told when it uses more.

use gnumber_protocol::{Text, text};

#[derive(Clone, Copy, Debug)]
pub(crate) struct SandboxLimits {
    /// Of all its processes together.
    pub(crate) memory_bytes: u64,
    /// Processes and threads.
    pub(crate) threads: u64,
    /// These two are for what it adds to the files that it came with.
    pub(crate) disk_bytes: u64,
    pub(crate) files: u64,
    /// In each of its processes.
    pub(crate) open_files: u64,
}

/// A limit that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Memory,
    Threads,
    Disk,
    /// The time bank is empty, and the program was computing.
    Time,
    /// The time bank is empty, and the program was waiting for something.
    TimeAsleep,
}

/// What languages print when the system refuses them something. A program can end so before the watchdog looks.
const LAST_WORDS: [(&str, Limit); 9] = [
    ("Out of memory.", Limit::Memory),
    ("MemoryError", Limit::Memory),
    ("heap out of memory", Limit::Memory),
    ("std::bad_alloc", Limit::Memory),
    ("can't start new thread", Limit::Threads),
    ("unable to create native thread", Limit::Threads),
    ("Resource temporarily unavailable", Limit::Threads),
    ("No space left on device", Limit::Disk),
    ("no space left on device", Limit::Disk),
];

impl Limit {
    /// The limit that a crashed program's last lines of stderr speak of.
    pub(crate) fn named_in(last_words: &str) -> Option<Self> {
        LAST_WORDS.iter().rfind(|(words, _)| last_words.contains(words)).map(|&(_, limit)| limit)
    }
}

impl SandboxLimits {
    pub(crate) const PLAY: Self =
        Self { memory_bytes: 512 << 20, threads: 64, disk_bytes: 128 << 20, files: 10_000, open_files: 256 };
    pub(crate) const COMPILE: Self =
        Self { memory_bytes: 2 << 30, threads: 512, disk_bytes: 512 << 20, open_files: 1024, ..Self::PLAY };

    /// Completes "It passed …".
    pub(crate) fn describe(&self, limit: Limit) -> Text {
        match limit {
            Limit::Memory => text!("the memory limit of {mib} MiB", mib = self.memory_bytes >> 20),
            Limit::Threads => text!("the limit of {threads} processes and threads", threads = self.threads),
            Limit::Disk => {
                text!("the disk limit of {mib} MiB and {files} files", mib = self.disk_bytes >> 20, files = self.files)
            }
            Limit::Time | Limit::TimeAsleep => text!("the time limit"),
        }
    }
}
