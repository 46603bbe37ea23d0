//! Which of the machine's files a sandbox shows: those that installed programs need, and no others.

use std::{
    collections::BTreeSet,
    env,
    ffi::OsString,
    fs,
    path::{Component, Path, PathBuf},
};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// What is shown of a place where programs are installed. It could be a home folder, so nothing else of it is.
const INSTALLED: [&str; 10] =
    ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "conf", "pyvenv.cfg", "share/julia"];
/// Conda keeps a compiler's own headers and libraries beside those, in a folder such as `x86_64-conda-linux-gnu`.
const COMPILER_FOLDER_ENDING: &str = "-linux-gnu";
/// The rest that languages need. Each that begins so is shown, such as `/etc/java-17-openjdk`.
const IN_ETC: [&str; 3] = ["alternatives", "ld.so.cache", "java"];
/// More links in a row than this form a loop.
const MOST_LINKS: usize = 40;

/// The installed programs that something needs in the sandbox, besides the system's own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tools {
    /// The installation of each is shown, and its folder is on the `PATH`.
    pub(crate) programs: Vec<PathBuf>,
    /// Further folders and files that are shown.
    pub(crate) others: Vec<PathBuf>,
}

pub(crate) fn on_path(program: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let program = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&folders).map(|folder| folder.join(&program)).find(|path| path.is_absolute() && path.is_file())
}

impl Tools {
    /// Adds a program with each link on the way to it. uv, for one, reaches its Python through a link to a link.
    pub(crate) fn add_program(&mut self, program: &Path) {
        let mut step = program.to_owned();
        for _ in 0..MOST_LINKS {
            self.programs.push(step.clone());
            let Ok(target) = fs::read_link(&step) else { break };
            step = without_dots(&step.with_file_name("").join(target));
        }
        self.programs.extend(program.canonicalize());
    }

    pub(crate) fn add_all(&mut self, other: &Self) {
        self.programs.extend_from_slice(&other.programs);
        self.others.extend_from_slice(&other.others);
    }

    pub(super) fn search_path(&self) -> OsString {
        let mut folders = Vec::new();
        for folder in self.programs.iter().filter_map(|program| program.parent()).chain(SYSTEM_PATH.map(Path::new)) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        env::join_paths(folders).unwrap_or_else(|_| SYSTEM_PATH.join(":").into())
    }

    /// The folders and files to show. None lies inside another.
    pub(super) fn shown(&self) -> Vec<PathBuf> {
        let mut installations = BTreeSet::from(["/", "/usr", "/usr/local"].map(Path::new));
        // Above any other folder, such as `~/.dotnet`, lies no installation but the user's own files.
        let bin_folders = self.programs.iter().filter_map(|program| program.parent()).filter(|it| it.ends_with("bin"));
        installations.extend(bin_folders.filter_map(Path::parent));

        let mut paths = BTreeSet::from([PathBuf::from("/usr/share")]);
        for installation in installations {
            paths.extend(INSTALLED.map(|part| installation.join(part)));
            paths.extend(entries_of(installation, |name| name.ends_with(COMPILER_FOLDER_ENDING)));
        }
        paths.extend(self.programs.iter().chain(&self.others).cloned());
        paths.extend(entries_of(Path::new("/etc"), |name| IN_ETC.iter().any(|start| name.starts_with(start))));
        for folder in library_path() {
            // A folder that is not named like one for libraries may hold anything else too.
            if folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with("lib")) {
                paths.insert(folder);
            } else {
                paths.extend(entries_of(&folder, |name| name.ends_with(".so") || name.contains(".so.")));
            }
        }

        let mut shown = Vec::<PathBuf>::new();
        for path in paths {
            if !shown.last().is_some_and(|last| path.starts_with(last)) && path.exists() {
                shown.push(path);
            }
        }
        shown
    }
}

/// The folders of our own `LD_LIBRARY_PATH`, without which a language from a cluster's module cannot start.
pub(super) fn library_path() -> Vec<PathBuf> {
    let folders = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    env::split_paths(&folders).filter(|folder| folder.is_absolute()).map(|folder| without_dots(&folder)).collect()
}

fn entries_of(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| is_wanted(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_program_in_a_bin_folder_shows_what_lies_beside_that() {
        let home = tempfile::tempdir().unwrap();
        for folder in ["lib", "bin", ".dotnet"] {
            fs::create_dir(home.path().join(folder)).unwrap();
        }
        for (program, shows_lib) in [(".dotnet/dotnet", false), ("bin/python3", true)] {
            let tools = Tools { programs: vec![home.path().join(program)], others: Vec::new() };
            assert_eq!(tools.shown().contains(&home.path().join("lib")), shows_lib, "{program}");
        }
    }
}
