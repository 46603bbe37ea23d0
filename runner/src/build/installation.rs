//! Where a language is installed. Version managers put a stand-in on the `PATH`, so each is asked where it really is.

use std::{
    env::consts::EXE_SUFFIX,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::{
    hand_in::Language,
    sandbox::{Tools, on_path},
};

/// Newest first. `2b` and `2a` are how compilers named those standards before they were final.
const CPP_STANDARDS: [&str; 6] = ["gnu++26", "gnu++23", "gnu++2b", "gnu++20", "gnu++2a", "gnu++17"];
/// The second line is the Python that a virtual environment was made from.
const ASK_PYTHON: &str =
    "import sys; print(sys.executable); print(sys._base_executable); print('%d.%d.%d' % sys.version_info[:3])";

#[derive(Clone, Debug, Default)]
pub(super) struct Installation {
    /// Its interpreter or its compiler.
    pub(super) program: String,
    pub(super) version: String,
    /// What its compiler is always given first.
    pub(super) options: Vec<String>,
    pub(super) tools: Tools,
}

impl Installation {
    /// The error says why the language is missing.
    pub(super) fn find(language: Language, python: &str, is_sandboxed: bool) -> Result<Self, String> {
        match language {
            // Outside the sandbox it is run as it was named, since it may be a script that sets an environment up.
            Language::Python if !is_sandboxed && !is_shim(python) => {
                ask(python, &["-c", ""])?;
                let version = ask(python, &["--version"]).unwrap_or_default();
                let version = after(&version, "Python ").to_owned();
                Ok(Self { program: python.to_owned(), version, ..Self::default() })
            }
            Language::Python => {
                let printed = ask(python, &["-c", ASK_PYTHON])?;
                let mut installation = Self::at(line(&printed, 0), line(&printed, 2));
                installation.tools.add_program(Path::new(line(&printed, 1)));
                Ok(installation)
            }
            Language::JavaScript => {
                let printed =
                    ask("node", &["-p", "process.execPath + String.fromCharCode(10) + process.versions.node"])?;
                Ok(Self::at(line(&printed, 0), line(&printed, 1)))
            }
            Language::Java => {
                let printed = ask("javac", &["-J-XshowSettings:properties", "-version"])?;
                let home = after(&printed, "java.home = ");
                Ok(Self::at(Path::new(home).join(format!("bin/javac{EXE_SUFFIX}")), after(&printed, "java.version = ")))
            }
            Language::Cpp => {
                let mut installation = Self::gcc("g++")?;
                let mut options = CPP_STANDARDS.iter().map(|standard| format!("-std={standard}"));
                installation.options.extend(options.find(|option| ask("g++", &[option, "-E", "-xc++", "-"]).is_ok()));
                Ok(installation)
            }
            Language::C => Self::gcc("gcc"),
            Language::CSharp => Self::dotnet(),
            Language::Rust => {
                let sysroot = ask("rustc", &["--print", "sysroot"])?;
                let version = ask("rustc", &["--version"])?;
                let rustc = Path::new(line(&sysroot, 0)).join(format!("bin/rustc{EXE_SUFFIX}"));
                Ok(Self::at(rustc, version.split(' ').nth(1).unwrap_or_default()))
            }
            Language::Julia => {
                let printed = ask("julia", &["-e", "println(Sys.BINDIR); println(VERSION)"])?;
                Ok(Self::at(Path::new(line(&printed, 0)).join(format!("julia{EXE_SUFFIX}")), line(&printed, 1)))
            }
        }
    }

    fn at(program: impl AsRef<Path>, version: &str) -> Self {
        let mut tools = Tools::default();
        tools.add_program(program.as_ref());
        let program = program.as_ref().display().to_string();
        Self { program, version: version.to_owned(), options: Vec::new(), tools }
    }

    fn gcc(name: &str) -> Result<Self, String> {
        let version = ask(name, &["-dumpfullversion", "-dumpversion"])?;
        Ok(Self::at(on_path(name).unwrap_or_else(|| name.into()), line(&version, 0)))
    }

    /// The SDK's compiler is called directly, because `dotnet build` wants to download, and takes ten times as long.
    fn dotnet() -> Result<Self, String> {
        // Each line is like `10.0.100 [/usr/lib/dotnet/sdk]`, and the newest comes last.
        let sdks = ask("dotnet", &["--list-sdks"])?;
        let newest = sdks.lines().filter_map(|line| line.trim_end().strip_suffix(']')?.split_once(" [")).next_back();
        let (version, sdk_folder) = newest.ok_or("dotnet has only a runtime, and no SDK.")?;
        let root = Path::new(sdk_folder).parent().unwrap_or(Path::new(sdk_folder));

        let mut installation = Self::at(root.join(format!("dotnet{EXE_SUFFIX}")), version);
        installation.tools.others.extend(["host", "shared", "sdk"].map(|part| root.join(part)));
        // Conda keeps the libraries that it needs in the folder above.
        installation.tools.others.extend(root.parent().filter(|above| above.ends_with("lib")).map(Path::to_owned));

        let major = version.split('.').next().unwrap_or_default();
        let is_of_major = |path: &PathBuf| file_name(path).starts_with(&format!("{major}."));
        let pack = entries(&root.join("packs/Microsoft.NETCore.App.Ref")).into_iter().rfind(is_of_major);
        let pack = pack.ok_or_else(|| format!("The .NET SDK {version} lacks its targeting pack."))?;
        let compiler = Path::new(sdk_folder).join(version).join("Roslyn/bincore/csc.dll");
        installation.options.push(compiler.display().to_string());
        for library in entries(&pack.join(format!("ref/net{major}.0"))) {
            if file_name(&library).ends_with(".dll") {
                installation.options.push(format!("-r:{}", library.display()));
            }
        }
        installation.tools.others.push(pack);
        Ok(installation)
    }
}

/// Whether it is a stand-in of pyenv, asdf or the like, which takes longer to start than a quick bot's whole league.
fn is_shim(program: &str) -> bool {
    on_path(program).is_some_and(|path| path.parent().is_some_and(|folder| folder.ends_with("shims")))
}

/// What an installed program prints: its stdout, and then its stderr.
fn ask(program: &str, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output().map_err(|error| {
        if error.kind() == std::io::ErrorKind::NotFound {
            format!("{program} is not installed, or not on the PATH.")
        } else {
            format!("{program} cannot be started: {error}.")
        }
    })?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(printed) } else { Err(format!("{program} does not work: {}", line(&printed, 0))) }
}

fn line(text: &str, index: usize) -> &str {
    text.lines().nth(index).unwrap_or_default().trim()
}

/// The rest of the line that holds `label`.
fn after<'a>(text: &'a str, label: &str) -> &'a str {
    line(text.split_once(label).unwrap_or_default().1, 0)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    entries.sort();
    entries
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
