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
    /// A page that several processes share is counted in each. [`Inside::memory`] is exact, but slower.
    pub(super) memory_at_most: u64,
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
            usage.cpu += cpu_time(&process);
            usage.memory_at_most += memory_of(&process, whole_pages);
            for thread in numbered(&process.join("task")) {
                let state = stat(&thread);
                usage.threads += 1;
                usage.is_awake |= state.starts_with(['R', 'D']);
                usage.is_alive |= !state.is_empty() && !state.starts_with('Z');
            }
        }
        for (files, is_full) in [&self.disk, &self.shared_memory].into_iter().filter_map(disk_usage) {
            usage.files += files;
            usage.is_disk_full |= is_full;
        }
        usage
    }

    /// The memory of all its processes, in which a page that forked workers share is counted once.
    pub(super) fn memory(&self) -> u64 {
        let measure = || numbered(&path_of(&self.processes)).map(|process| memory_of(&process, shares_of_pages)).sum();
        // While workers end, the shares of those that are read later grow, and one reading can be far too high.
        u64::min(measure(), measure())
    }
}

/// How many processes the kernel has killed so far, because the machine or a container ran out of memory.
pub(super) fn kills_for_memory() -> u64 {
    let statistics = read(Path::new("/proc/vmstat"));
    statistics.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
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

/// It is the sum of `utime`, `stime`, `cutime` and `cstime`.
fn cpu_time(process: &Path) -> Duration {
    let ticks = stat(process).split(' ').skip(11).take(4).flat_map(str::parse::<u32>).fold(0, u32::wrapping_add);
    CLOCK_TICK * ticks
}

/// Threads share their memory, but one that has ended shows none. So the first that shows any is measured.
fn memory_of(process: &Path, measure: fn(&Path) -> Option<u64>) -> u64 {
    measure(process).or_else(|| numbered(&process.join("task")).find_map(|thread| measure(&thread))).unwrap_or(0)
}

/// Both measures leave out the language's own files, which the system can drop and read again.
fn whole_pages(thread: &Path) -> Option<u64> {
    sum_of_fields(&thread.join("status"), &["RssAnon:", "RssShmem:", "VmSwap:", "VmPTE:"])
}

/// A process can forbid the reading of its shares. It then pays for whole pages.
fn shares_of_pages(thread: &Path) -> Option<u64> {
    match sum_of_fields(&thread.join("smaps_rollup"), &["Pss_Anon:", "Pss_Shmem:", "SwapPss:"]) {
        Some(shares) => Some(shares + sum_of_fields(&thread.join("status"), &["VmPTE:"])?),
        None => whole_pages(thread),
    }
}

/// In bytes, from lines such as `RssAnon:  120 kB`. None if the file has none of them.
fn sum_of_fields(file: &Path, names: &[&str]) -> Option<u64> {
    let text = read(file);
    let mut sum = None;
    for name in names {
        // A process chooses its own name, but cannot put a line end into it.
        let Some((_, rest)) = text.split_once(&format!("\n{name}")) else { continue };
        let kibibytes: u64 = rest.split_whitespace().next()?.parse().ok()?;
        *sum.get_or_insert(0) += kibibytes << 10;
    }
    sum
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
