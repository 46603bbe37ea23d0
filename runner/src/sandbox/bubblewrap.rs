//! The command line that builds a sandbox.

use std::{
    env,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use super::{
    limits::SandboxLimits,
    seccomp,
    tools::{Tools, library_path, on_path},
    usage::path_of,
};
use crate::hand_in::Files;

/// A program's own folder, within the sandbox's `/tmp`.
pub(super) const OWN_FOLDER: &str = "bot";
/// The sandbox prints this line once it is built, and starts its program when it has read one.
pub(super) const READY: &str = "ready";
/// Where the sandbox reads the program's files, to copy them into its own folder.
const ORIGINAL_FILES: &str = "/hand-in";
const SHARED_MEMORY_BYTES: u64 = 16 << 20;
/// The user and group `nobody`.
const NOBODY: &str = "65534";
const ENVIRONMENT: [(&str, &str); 12] = [
    ("HOME", "/tmp"),
    ("USER", "bot"),
    ("LOGNAME", "bot"),
    ("LANG", "C.UTF-8"),
    ("GNUMBER_STDIO", "1"),
    ("PYTHONUNBUFFERED", "1"),
    // These would size themselves for the whole machine, and pass a limit on a large one.
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("MKL_NUM_THREADS", "1"),
    ("RAYON_NUM_THREADS", "2"),
    ("PYTHON_CPU_COUNT", "2"),
    ("NODE_OPTIONS", "--max-old-space-size=384"),
];
/// Files of the system that libraries read, with what the sandbox says in them: a user's name, and two processors.
const MADE_UP_FILES: [(&str, &str); 3] = [
    ("/etc/passwd", "bot:x:1000:1000:bot:/tmp:/bin/sh"),
    ("/etc/group", "bot:x:1000:"),
    ("/sys/devices/system/cpu/online", "0-1"),
];

/// The system's bubblewrap, which has passed its self-test.
#[derive(Clone, Debug)]
pub struct Sandbox {
    bwrap: PathBuf,
    filter: Arc<File>,
    pub(super) is_root: bool,
}

/// What to run in a sandbox.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    /// The program gets a copy of these.
    pub(crate) files: &'a Files,
    /// Where in the copy it starts.
    pub(crate) folder: &'a str,
    pub(crate) command: &'a [String],
    pub(crate) environment: &'a [(String, String)],
    pub(crate) tools: &'a Tools,
    pub(crate) limits: SandboxLimits,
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

    /// `copy` is where the setup's files are on our disk. The command's stdout begins with bubblewrap's JSON about the
    /// sandbox, and then [`READY`].
    pub(super) fn command(&self, setup: &Setup, copy: &Path) -> Command {
        let mut command = Command::new("/bin/sh");
        // A program can read the environment of bubblewrap itself, so even that must hold nothing of ours.
        command.env_clear().envs(ENVIRONMENT).envs(setup.environment.iter().cloned());
        command.env("PATH", setup.tools.search_path()).current_dir("/");
        if let Some(folders) = env::join_paths(library_path()).ok().filter(|folders| !folders.is_empty()) {
            command.env("LD_LIBRARY_PATH", folders);
        }
        command.args(["-c", r#"exec "$@" 3>&1 4<"$0""#]).arg(path_of(&self.filter));
        if self.is_root {
            self.add_change_of_user(&mut command, setup.tools, copy);
        }

        command.arg(&self.bwrap);
        add_words(&mut command, "--unshare-all --unshare-user --disable-userns --uid 1000 --gid 1000");
        add_words(&mut command, "--hostname sandbox --new-session --die-with-parent --info-fd 3 --seccomp 4");
        // This comes first, since a language may be installed under /tmp.
        add_words(&mut command, &format!("--size {} --tmpfs /tmp", setup.files.room() + setup.limits.disk_bytes));
        add_mounts(&mut command, setup.tools, if self.is_root { Path::new(ORIGINAL_FILES) } else { copy });
        add_words(&mut command, &format!("--proc /proc --dev /dev --size {SHARED_MEMORY_BYTES} --tmpfs /dev/shm"));

        // If the whole machine runs out of memory, the kernel ends a bot first.
        let mut script = "echo 1000 >/proc/self/oom_score_adj; ".to_owned();
        for (number, (path, text)) in MADE_UP_FILES.iter().enumerate() {
            command.arg("--symlink").arg(format!("/tmp/.system-{number}")).arg(path);
            script += &format!("echo {text} >{path} && ");
        }
        script += &format!(r#"cp -R {ORIGINAL_FILES} /tmp/{OWN_FOLDER} && cd "/tmp/{OWN_FOLDER}/$1" && shift && "#);
        script += &format!(r#"echo {READY} && read -r go && exec "$@""#);
        add_words(&mut command, "--remount-ro /dev --remount-ro /");

        // The kernel's limit on processes is above the watchdog's, so that the watchdog can see it passed and say so.
        let SandboxLimits { threads, open_files, .. } = setup.limits;
        add_words(
            &mut command,
            &format!("prlimit --nproc={} --nofile={open_files} --core=0 --msgqueue=0", 2 * threads),
        );
        command.args(["/bin/sh", "-c", &script, "sh", setup.folder]).args(setup.command);
        command
    }

    /// Root ignores the limit on processes, so the sandbox is built by `nobody`. A first bubblewrap lets that user reach
    /// the files, which may be in root's home.
    fn add_change_of_user(&self, command: &mut Command, tools: &Tools, copy: &Path) {
        let mut tools = tools.clone();
        tools.programs.push(self.bwrap.clone());
        command.arg(&self.bwrap);
        add_mounts(command, &tools, copy);
        add_words(command, "--die-with-parent --dev-bind /dev /dev --bind /proc /proc --dir /tmp");
        // The sandbox is killed by its parent's death only if that parent may kill it. Bubblewrap gives up that right,
        // so a shell that keeps it stands between the two.
        add_words(command, "--cap-add CAP_SETUID --cap-add CAP_SETGID --cap-add CAP_KILL");
        command.args(["/bin/sh", "-c", r#""$@"; exit"#, "sh"]);
        add_words(command, &format!("setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups"));
    }
}

fn add_words(command: &mut Command, words: &str) {
    command.args(words.split(' '));
}

/// Shows the system's programs, those of `tools`, and the program's files, all read-only.
fn add_mounts(command: &mut Command, tools: &Tools, files: &Path) {
    for path in &tools.shown() {
        // Made on the way to a mount, a folder would be closed to other users.
        command.arg("--dir").arg(path.parent().unwrap_or(path));
        // Most systems have /bin and /lib as links into /usr.
        match fs::read_link(path).ok().filter(|target| target.starts_with("usr")) {
            Some(target) => command.arg("--symlink").args([&target, path]),
            None => command.arg("--ro-bind").args([path, path]),
        };
    }
    command.arg("--ro-bind").arg(files).arg(ORIGINAL_FILES);
}
