//! What the processes of one sandbox use, read from outside through the sandbox's own `/proc`.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

/// Linux counts processor time in hundredths of a second.
const CLOCK_TICK: Duration = Duration::from_millis(10);

#[derive(Debug, Default)]
pub(super) struct Usage {
    pub(super) memory_bytes: u64,
    pub(super) threads: u64,
    /// Since the start, with that of children that have been waited for.
    pub(super) cpu: Duration,
    /// Whether any thread runs, or would run if it had a processor or its page from the disk.
    pub(super) is_awake: bool,
    /// Whether any thread has not ended.
    pub(super) is_alive: bool,
    pub(super) files: u64,
    pub(super) is_disk_full: bool,
}

/// Folders of a sandbox. They are opened before its program starts, so nothing that the program does can hide them.
pub(super) struct Inside {
    processes: File,
    disk: File,
    shared_memory: File,
}

impl Inside {
    /// `pid` is the sandbox's first process, as we see it.
    pub(super) fn open(pid: u64) -> io::Result<Self> {
        let open = |folder| File::open(format!("/proc/{pid}/root/{folder}"));
        Ok(Self { processes: open("proc")?, disk: open("tmp")?, shared_memory: open("dev/shm")? })
    }

    /// Where we can read the sandbox's `/tmp`, even after its processes have ended.
    pub(super) fn disk(&self) -> PathBuf {
        path_of(&self.disk)
    }

    pub(super) fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        for process in numbered(&path_of(&self.processes)) {
            // These are utime, stime, cutime and cstime.
            let ticks =
                stat(&process).split(' ').skip(11).take(4).flat_map(str::parse::<u32>).fold(0, u32::wrapping_add);
            usage.cpu += CLOCK_TICK * ticks;
            let mut memory = None;
            for thread in numbered(&process.join("task")) {
                usage.threads += 1;
                let state = stat(&thread);
                usage.is_awake |= state.starts_with(['R', 'D']);
                usage.is_alive |= !state.is_empty() && !state.starts_with('Z');
                // Threads share their memory, but one that has ended shows none.
                memory = memory.or_else(|| memory_bytes(&thread));
            }
            usage.memory_bytes += memory.unwrap_or(0);
        }
        for (files, is_full) in [&self.disk, &self.shared_memory].into_iter().filter_map(disk_usage) {
            usage.files += files;
            usage.is_disk_full |= is_full;
        }
        usage
    }
}

fn numbered(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_numbered = |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes().iter().all(u8::is_ascii_digit);
    fs::read_dir(folder).into_iter().flatten().flatten().filter(is_numbered).map(|entry| entry.path())
}

/// A file that holds a process's name, which the process chooses and which need not be text.
fn read(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}

/// The fields of `stat` that follow the name, beginning with the state.
fn stat(task: &Path) -> String {
    read(&task.join("stat")).rsplit_once(") ").map(|(_, fields)| fields.to_owned()).unwrap_or_default()
}

/// Without the language's own files, which the system can drop and read again.
fn memory_bytes(task: &Path) -> Option<u64> {
    let kibibytes = |line: &str| {
        let value = ["RssAnon:", "RssShmem:", "VmSwap:", "VmPTE:"].iter().find_map(|key| line.strip_prefix(key))?;
        value.trim_end_matches("kB").trim().parse::<u64>().ok()
    };
    read(&task.join("status")).lines().filter_map(kibibytes).reduce(|sum, part| sum + part).map(|sum| sum << 10)
}

/// A path by which this process, or a child, can open `file` again.
#[cfg(unix)]
pub(super) fn path_of(file: &File) -> PathBuf {
    format!("/proc/{}/fd/{}", std::process::id(), std::os::fd::AsRawFd::as_raw_fd(file)).into()
}

#[cfg(unix)]
fn disk_usage(folder: &File) -> Option<(u64, bool)> {
    rustix::fs::fstatvfs(folder).ok().map(|disk| (disk.f_files.saturating_sub(disk.f_ffree), disk.f_bavail == 0))
}

// No sandbox is ever made on Windows.
#[cfg(windows)]
pub(super) fn path_of(_file: &File) -> PathBuf {
    PathBuf::new()
}

#[cfg(windows)]
fn disk_usage(_folder: &File) -> Option<(u64, bool)> {
    None
}
