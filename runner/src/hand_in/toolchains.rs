//! This machine's languages, and compiling a hand-in with them.

use std::{
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::OnceLock,
    thread,
    time::Duration,
};

use gnumber_protocol::runner::Installed;

use super::{
    files::Files,
    language::Language,
    listing::Limits as FileLimits,
    problem::{Kind, Problem},
    program::Program,
    recipe::{BUILT, Recipe},
    recognise::{HandIn, Start},
    rust_sdk,
    stderr::Stderr,
};
use crate::sandbox::{Confined, Limits, Sandbox, Task, TimeBank, on_path};

const COMPILE_TIME: Duration = Duration::from_secs(60);
/// Keeps a runner's request within the limit for a message.
const MOST_PACKAGES: usize = 500;
const LIST_PACKAGES: &str =
    "import importlib.metadata as m\nfor p in m.distributions(): print(p.metadata['Name'], p.version)";

/// Turns hand-ins into programs, in the sandbox if there is one. Each language is looked for when it is first needed.
pub struct Toolchains {
    python: String,
    sandbox: Option<Sandbox>,
    /// By language: its programs, the one to run first. Empty if it is not installed.
    tools: [OnceLock<Vec<PathBuf>>; 6],
}

impl Toolchains {
    /// With `python` as the interpreter for Python.
    pub fn new(python: impl Into<String>, sandbox: Option<Sandbox>) -> Self {
        Self { python: python.into(), sandbox, tools: Default::default() }
    }

    /// Compiles it, if its language needs that.
    ///
    /// # Errors
    /// With the compiler's words, where it has any.
    pub fn build(&self, hand_in: HandIn) -> Result<Program, Problem> {
        let (start, is_classic) = (hand_in.start.clone(), hand_in.is_classic);
        let tools = match &start {
            _ if self.sandbox.is_none() => Vec::new(),
            Start::Source(_, language) if self.tools(*language).is_empty() => return Err(not_installed(*language)),
            Start::Source(_, language) => self.tools(*language).to_vec(),
            Start::Program(path) if hand_in.files.get(path).is_some_and(|bytes| bytes.starts_with(b"MZ")) => {
                let message = "It is a program for Windows, and bots are played on Linux. Hand in its source code.";
                return Err(Problem::new(Kind::NoLanguage, message));
            }
            Start::Program(_) | Start::Command(_) => {
                Language::ALL.iter().flat_map(|&language| self.tools(language).to_vec()).collect()
            }
        };
        let python = tools.first().map_or(self.python.as_str().into(), |python| python.to_string_lossy());
        let mut recipe = Recipe::of(hand_in, &python, self.sandbox.is_some());
        if let (Some(command), Start::Source(_, language)) = (recipe.compile.take(), &start) {
            let built = self.compile(&recipe, command, *language, &tools)?;
            recipe.files.insert_all(&format!("{}{BUILT}/", recipe.folder), built);
        }
        Ok(Program::new(recipe, &start, is_classic, self.sandbox.clone().map(|sandbox| (sandbox, tools))))
    }

    fn compile(
        &self,
        recipe: &Recipe,
        mut command: Vec<String>,
        language: Language,
        tools: &[PathBuf],
    ) -> Result<Files, Problem> {
        let uses_sdk =
            |path| rust_sdk::CRATES.iter().any(|name| recipe.files.text(path).contains(&format!("{name}::")));
        let is_own_rust =
            |path: &&str| Language::of(path) == Some(Language::Rust) && !super::language::is_library(path);
        let needs_sdk = language == Language::Rust && recipe.files.paths().filter(is_own_rust).any(uses_sdk);
        let library = needs_sdk.then(|| self.prepare_rust()).transpose()?;
        if let Some(library) = &library {
            command.push(format!("-L{}", library.display()));
            command.extend(rust_sdk::CRATES.map(|name| format!("--extern={name}")));
        }

        let (copy, stderr) = (recipe.files.copy()?, Stderr::default());
        let refusal = |message: String| Problem { log: stderr.text(), ..Problem::new(Kind::DoesNotCompile, message) };
        let read_built =
            |folder: &Path| Files::read_folder(&folder.join(&recipe.folder).join(BUILT), FileLimits::LOCAL);
        if let Some(sandbox) = &self.sandbox {
            let (bytes, folder, library) = (recipe.files.room(), &recipe.folder, library.as_deref());
            let task =
                Task { files: &copy.path(), bytes, folder, command: &command, tools, library, limits: Limits::COMPILE };
            let confined = run_to_end(sandbox, &task, &stderr)?;
            let ending = confined.ending();
            if let Some(limit) = ending.limit {
                return Err(refusal(format!(
                    "The compiler passed {}. Make the code simpler.",
                    task.limits.describe(limit)
                )));
            } else if ending.status.is_some_and(|status| status.success()) {
                return read_built(&confined.folder());
            }
        } else {
            let mut compiler = Command::new(&command[0]);
            compiler.args(&command[1..]).current_dir(copy.path().join(&recipe.folder)).stdin(Stdio::null());
            let output = compiler.output().map_err(|_| not_installed(language))?;
            [output.stdout, output.stderr].iter().for_each(|words| stderr.add(words));
            if output.status.success() {
                return read_built(&copy.path());
            }
        }
        let log = stderr.text();
        let first_error = log.lines().find(|line| line.contains("error") || line.contains("undefined reference"));
        let first_error = String::from_iter(first_error.unwrap_or_default().chars().take(300));
        let crates = format!(" A hand-in can use the crates {}.", rust_sdk::CRATES.join(", "));
        let hint = if log.contains("unlinked crate") || log.contains("find crate") { &crates } else { "" };
        Err(refusal(format!("It does not compile: {first_error}{hint}")))
    }

    /// Compiles the Rust SDK unless this machine has done so before, and returns the folder with its libraries.
    ///
    /// # Errors
    /// If Rust is missing, or cargo cannot fetch what the SDK is built on.
    pub fn prepare_rust(&self) -> Result<PathBuf, Problem> {
        let rustc = self.tools(Language::Rust).first().ok_or_else(|| not_installed(Language::Rust))?;
        rust_sdk::build(rustc).map_err(|error| {
            let message =
                "This machine cannot compile the Rust SDK. Ask the organiser to run `gnumber runner --prepare`.";
            Problem { log: error.to_string(), ..Problem::new(Kind::NoLanguage, message) }
        })
    }

    /// The languages that work, and the packages that Python has: in the sandbox, if there is one.
    pub fn installed(&self) -> (Vec<Installed>, Vec<Installed>) {
        let installed = |name: &str, version: &str| Installed { name: name.to_owned(), version: version.to_owned() };
        let language = |language: Language| {
            let words =
                self.ask(language, &[if language == Language::Cpp { "-dumpfullversion" } else { "--version" }])?;
            let mut words = words.split_whitespace().map(|word| word.trim_start_matches('v'));
            Some(installed(language.facts().name, words.find(|word| word.starts_with(|c: char| c.is_ascii_digit()))?))
        };
        thread::scope(|scope| {
            let languages = Language::ALL.map(|each| scope.spawn(move || language(each)));
            let lines = self.ask(Language::Python, &["-c", LIST_PACKAGES]).unwrap_or_default();
            let packages = lines.lines().filter_map(|line| line.split_once(' ')).take(MOST_PACKAGES);
            let mut packages = Vec::from_iter(packages.map(|(name, version)| installed(name, version)));
            packages.sort_by_key(|package| package.name.to_lowercase());
            (languages.into_iter().filter_map(|thread| thread.join().ok().flatten()).collect(), packages)
        })
    }

    /// What a language's program prints when it is given `arguments`.
    fn ask(&self, language: Language, arguments: &[&str]) -> Option<String> {
        let (tools, copy, words) = (self.tools(language), Files::default().copy().ok()?, Stderr::default());
        let program = tools.first()?.to_string_lossy();
        let Some(sandbox) = &self.sandbox else {
            let output = Command::new(&*program).args(arguments).stdin(Stdio::null()).output().ok()?;
            return output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned());
        };
        let command = &Vec::from_iter([&*program].iter().chain(arguments).map(|&word| word.to_owned()));
        let task =
            Task { files: &copy.path(), bytes: 0, folder: "", command, tools, library: None, limits: Limits::COMPILE };
        run_to_end(sandbox, &task, &words).ok()?.ending().status?.success().then(|| words.text())
    }

    /// Version managers put a stand-in on the `PATH`, so a language is asked where it really is.
    fn tools(&self, language: Language) -> &[PathBuf] {
        self.tools[language as usize].get_or_init(|| {
            let tool = language.facts().tool;
            let printed = |program: &str, arguments: &[&str], then: &str| {
                let output = Command::new(program).args(arguments).stdin(Stdio::null()).output().ok();
                let text =
                    output.filter(|output| output.status.success()).map(|output| output.stdout).unwrap_or_default();
                Vec::from_iter(
                    String::from_utf8_lossy(&text).lines().map(|line| PathBuf::from(format!("{line}{then}"))),
                )
            };
            let mut tools = match language {
                // The second is the Python that a virtual environment was made from.
                Language::Python => {
                    printed(&self.python, &["-c", "import sys; print(sys.executable); print(sys._base_executable)"], "")
                }
                Language::JavaScript => printed(tool, &["-p", "process.execPath"], ""),
                Language::Rust => printed(tool, &["--print", "sysroot"], "/bin/rustc"),
                Language::Julia => printed(tool, &["-e", "print(Sys.BINDIR)"], "/julia"),
                Language::Java => Vec::from_iter(on_path(tool).and_then(|javac| javac.canonicalize().ok())),
                Language::Cpp => Vec::from_iter(on_path(tool)),
            };
            tools.extend(tools.clone().iter().filter_map(|tool| tool.canonicalize().ok()));
            tools
        })
    }
}

/// Runs a task that needs no input. Its stdout and its stderr both go to `words`.
fn run_to_end(sandbox: &Sandbox, task: &Task, words: &Stderr) -> io::Result<Confined> {
    let (mut pipe, reader) = words.pipe()?;
    let (confined, _, mut stdout) = sandbox.start(task, TimeBank::new(COMPILE_TIME), pipe.try_clone()?)?;
    confined.ask(Duration::ZERO);
    io::copy(&mut stdout, &mut pipe)?;
    drop(pipe);
    reader.finish();
    Ok(confined)
}

fn not_installed(language: Language) -> Problem {
    let facts = language.facts();
    let message = format!(
        "It is written in {}, and the machine that plays it has no {}. Ask the organiser to install that, or use another language.",
        facts.name, facts.tool
    );
    Problem::new(Kind::NoLanguage, message)
}
