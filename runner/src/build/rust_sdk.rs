//! The Rust SDK, compiled once on each machine. A sandbox has no network for cargo, and a minute is too long for each
//! hand-in, so a student's own files are compiled against this.

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use gnumber_protocol::Locale;
use gnumber_sdk::starters::{self, Language};
use sha2::{Digest, Sha256};

use crate::program::Log;

/// What a hand-in may use. The SDK is built on the others.
pub(super) const CRATES: [&str; 4] = ["gnumber_sdk", "rand", "serde", "serde_json"];

/// The folder with the compiled libraries. They are built from our own starter, so no student's code runs here.
pub(super) fn build(rustc: &Path) -> io::Result<PathBuf> {
    let files = starters::files(Language::Rust, None, None, &starters::Admission::Name, Locale::english())
        .map_err(io::Error::other)?;
    let version = Sha256::new_with_prefix(Command::new(rustc).arg("-vV").output()?.stdout);
    let hash = files.iter().fold(version, |hash, file| hash.chain_update(&*file.text)).finalize();
    let cache = dirs::cache_dir().ok_or_else(|| io::Error::other("there is no cache folder. Set XDG_CACHE_HOME"))?;
    let project = cache.join("gnumber").join(format!("rust-sdk-{}", hex::encode(&hash[..8])));
    let libraries = project.join("target").join("debug").join("deps");
    let done = project.join("done");
    if done.exists() {
        return Ok(libraries);
    }

    // Runners may share a home folder.
    fs::create_dir_all(&project)?;
    let lock = fs::File::create(project.join("lock"))?;
    lock.lock()?;
    if done.exists() {
        return Ok(libraries);
    }
    for file in files {
        let path = project.join(&file.path);
        fs::create_dir_all(path.parent().unwrap_or(&project))?;
        fs::write(path, &*file.text)?;
    }
    let mut output = cargo_build(&project, rustc).arg("--offline").output()?;
    if !output.status.success() {
        output = cargo_build(&project, rustc).output()?;
    }
    if !output.status.success() {
        let words = Log::default();
        words.add(&output.stderr);
        return Err(io::Error::other(format!("cargo failed. It needs crates.io once.\n{}", words.text().trim_end())));
    }
    fs::write(done, "").map(|()| libraries)
}

fn cargo_build(project: &Path, rustc: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--quiet", "--target-dir=target"]).current_dir(project).stdin(Stdio::null());
    cargo.env("RUSTC", rustc).env("CARGO_INCREMENTAL", "false").env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo
}
