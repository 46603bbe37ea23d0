//! The command line that builds a sandbox.

use std::{
    collections::BTreeSet,
    env,
    ffi::OsString,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use super::{limits::Limits, seccomp, usage::path_of};

/// A program's own folder, within the sandbox's `/tmp`.
pub(super) const OWN_FOLDER: &str = "bot";
/// The sandbox prints this line once it is built, and starts its program when it has read one.
pub(super) const READY: &str = "ready";
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// What is shown of a place where programs are installed. It could be a home folder, so nothing else of it is.
const INSTALLED: [&str; 9] = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "conf", "pyvenv.cfg"];
/// The rest that languages need. Each that begins so is shown, such as `/etc/java-17-openjdk`.
const IN_ETC: [&str; 3] = ["alternatives", "ld.so.cache", "java"];
const SHARED_MEMORY_BYTES: u64 = 16 << 20;
/// The user and group `nobody`.
const NOBODY: &str = "65534";
const ENVIRONMENT: [(&str, &str); 8] = [
    ("HOME", "/tmp"),
    ("LANG", "C.UTF-8"),
    ("GNUMBER_STDIO", "1"),
    ("PYTHONUNBUFFERED", "1"),
    // The same seed then gives the same league, even if a bot loops over a set.
    ("PYTHONHASHSEED", "0"),
    // These would size themselves for the whole machine.
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("NODE_OPTIONS", "--max-old-space-size=384"),
];

/// The system's bubblewrap, which has passed its self-test.
#[derive(Clone, Debug)]
pub struct Sandbox {
    bwrap: PathBuf,
    filter: Arc<File>,
    is_root: bool,
}

/// What to run in a sandbox.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    /// The program gets a copy of these files. The folder may be deleted once the sandbox has started.
    pub(crate) files: &'a Path,
    /// The room that the copy takes.
    pub(crate) bytes: u64,
    /// Where in the copy it starts.
    pub(crate) folder: &'a str,
    pub(crate) command: &'a [String],
    /// Installed programs that it needs. Their installations are shown to it, and their folders are on its `PATH`.
    pub(crate) tools: &'a [PathBuf],
    /// One more folder that it may read.
    pub(crate) library: Option<&'a Path>,
    pub(crate) limits: Limits,
}

pub(crate) fn on_path(program: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let program = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&folders).map(|folder| folder.join(&program)).find(|path| path.is_absolute() && path.is_file())
}

impl Sandbox {
    pub(super) fn untested() -> Result<Self, String> {
        let filter = seccomp::filter().ok_or(
            "The sandbox needs Linux, on x86-64 or Arm64. On Windows or macOS, use the Compose file \
             (`docker compose up`), or WSL 2.",
        )?;
        let bwrap = on_path("bwrap").ok_or(
            "The sandbox needs bubblewrap, and `bwrap` is not on the PATH. Install it: `sudo apt install bubblewrap`, \
             `sudo dnf install bubblewrap`, or without root `conda install -c conda-forge bubblewrap`.",
        )?;
        let file = tempfile::tempfile().and_then(|mut file| file.write_all(&filter).map(|()| file));
        let file = file.map_err(|error| format!("The sandbox cannot write a temporary file: {error}. Set TMPDIR."))?;
        // A file or socket that our own parent left open would be open in the sandbox too.
        #[cfg(unix)]
        close_fds::set_fds_cloexec_threadsafe(3, &[]);
        #[cfg(unix)]
        let is_root = file.metadata().is_ok_and(|ours| std::os::unix::fs::MetadataExt::uid(&ours) == 0);
        #[cfg(windows)]
        let is_root = false;
        Ok(Self { bwrap, filter: Arc::new(file), is_root })
    }

    pub(super) fn is_root(&self) -> bool {
        self.is_root
    }

    /// Its stdout begins with bubblewrap's JSON about the sandbox, and then [`READY`].
    pub(super) fn command(&self, task: &Task) -> Command {
        let mut line = Line(Command::new("/bin/sh"));
        // A program can read the environment of bubblewrap itself, so even that must hold nothing of ours.
        line.0.env_clear().envs(ENVIRONMENT).env("PATH", search_path(task.tools)).current_dir("/");
        line.0.args(["-c", r#"exec "$@" 3>&1 4<"$0""#]).arg(path_of(&self.filter));

        let mut files = task.files;
        if self.is_root {
            // Root ignores the limit on processes, so the sandbox is built by `nobody`. A first bubblewrap lets that
            // user reach the files, which may be in root's home.
            line.0.arg(&self.bwrap);
            line.show(&[task.tools, std::slice::from_ref(&self.bwrap)].concat(), task.library, files);
            line.words("--die-with-parent --dev-bind /dev /dev --bind /proc /proc --dir /tmp");
            // The sandbox is killed by its parent's death only if that parent may kill it. Bubblewrap gives up that
            // right, so a shell that keeps it stands between the two.
            line.words("--cap-add CAP_SETUID --cap-add CAP_SETGID --cap-add CAP_KILL");
            line.0.args(["/bin/sh", "-c", r#""$@"; exit"#, "sh"]);
            line.words(&format!("setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups"));
            files = Path::new("/hand-in");
        }
        line.0.arg(&self.bwrap);
        line.words("--unshare-all --unshare-user --disable-userns --hostname sandbox --new-session --die-with-parent");
        line.words("--info-fd 3 --seccomp 4");
        // This comes first, since a language may be installed under /tmp.
        line.words(&format!("--size {} --tmpfs /tmp", task.bytes + task.limits.disk_bytes));
        line.show(task.tools, task.library, files);
        line.words(&format!("--proc /proc --dev /dev --size {SHARED_MEMORY_BYTES} --tmpfs /dev/shm --remount-ro /dev"));
        line.words("--remount-ro /");
        // The kernel's limit is above the watchdog's, so that the watchdog can see it passed and say so.
        line.words(&format!("prlimit --nproc={} --nofile=256 --core=0 --msgqueue=0", 2 * task.limits.threads));
        // If the whole machine runs out of memory, the kernel ends a bot first.
        let script = format!(
            r#"echo 1000 >/proc/self/oom_score_adj; cp -R /hand-in /tmp/{OWN_FOLDER} && cd "/tmp/{OWN_FOLDER}/$1" &&
               shift && echo {READY} && read -r go && exec "$@""#
        );
        line.0.args(["/bin/sh", "-c", &script, "sh", task.folder]).args(task.command);
        line.0
    }
}

struct Line(Command);

impl Line {
    fn words(&mut self, words: &str) {
        self.0.args(words.split(' '));
    }

    /// Shows the system's programs, those of `tools`, `library` and `files`, all read-only.
    fn show(&mut self, tools: &[PathBuf], library: Option<&Path>, files: &Path) {
        let installations = tools.iter().filter_map(|tool| tool.ancestors().nth(2));
        let installations = installations.chain(["/", "/usr", "/usr/local"].map(Path::new));
        let mut shown = BTreeSet::from_iter(installations.flat_map(|place| INSTALLED.map(|part| place.join(part))));
        shown.extend(tools.iter().cloned());
        shown.extend(tools.iter().filter_map(|tool| Some(tool.ancestors().nth(2)?.join("share/julia"))));
        shown.extend([Path::new("/usr/share")].into_iter().chain(library).map(Path::to_owned));
        let is_needed = |name: &OsString| IN_ETC.iter().any(|start| name.to_string_lossy().starts_with(start));
        let in_etc = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| is_needed(&entry.file_name()));
        shown.extend(in_etc.map(|entry| entry.path()));

        let mut last: Option<&Path> = None;
        for path in shown.iter().filter(|path| path.exists()) {
            if last.is_some_and(|last| path.starts_with(last)) {
                continue;
            }
            last = Some(path);
            // Made on the way to a mount, a folder would be closed to other users.
            self.0.arg("--dir").arg(path.parent().unwrap_or(path));
            // Most systems have /bin and /lib as links into /usr.
            match fs::read_link(path).ok().filter(|target| target.starts_with("usr")) {
                Some(target) => self.0.arg("--symlink").args([&target, path]),
                None => self.0.arg("--ro-bind").args([path, path]),
            };
        }
        self.0.arg("--ro-bind").arg(files).arg("/hand-in");
    }
}

fn search_path(tools: &[PathBuf]) -> OsString {
    let folders = tools.iter().filter_map(|tool| tool.parent()).chain(SYSTEM_PATH.map(Path::new));
    env::join_paths(folders).unwrap_or_else(|_| SYSTEM_PATH.join(":").into())
}
