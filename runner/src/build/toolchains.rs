//! This machine's languages, and compiling a hand-in with them.

use std::{
    io,
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    sync::{Arc, OnceLock},
    thread,
    time::Duration,
};

use gnumber_protocol::{Name, Settings, Text, runner::Installed, text};
use gnumber_sdk::{Move, Window, seeded_rng};

use super::{
    hints::{hint_for_log, missing_requirements},
    installation::Installation,
    recipe::Recipe,
    rust_sdk,
};
use crate::{
    hand_in::{Files, HandIn, Kind, Language, Limits, Problem, Start, is_library, name_of},
    program::{CommandLine, Launcher, Log, Program},
    sandbox::{Limit, Sandbox, SandboxLimits, Setup, TimeBank, Tools},
};

const COMPILE_TIME: Duration = Duration::from_secs(60);
/// Keeps a runner's request within the limit for a message.
const MOST_PACKAGES: usize = 500;
/// These stay in the list when it is cut short.
const USUAL_PACKAGES: [&str; 6] = ["numpy", "pandas", "scikit-learn", "scipy", "tensorflow", "torch"];
const LIST_PACKAGES: &str = "import importlib.metadata as m\n\
    open('packages', 'w').writelines('%s %s\\n' % (p.metadata['Name'], p.version) for p in m.distributions())";
/// Her files, with what was made of them.
const BUILT_FILES: Limits = Limits { bytes: 1 << 30, is_trusted: false, keeps_tool_folders: true, ..Limits::TRUSTED };

/// Turns hand-ins into programs, in the sandbox if there is one. Each language is looked for when it is first needed.
pub struct Toolchains {
    python: String,
    sandbox: Option<Sandbox>,
    /// In the order of `Language::ALL`.
    installations: [OnceLock<Installation>; Language::ALL.len()],
    python_packages: OnceLock<Vec<Installed>>,
}

/// What bots can use on this machine.
#[derive(Debug, Default)]
pub struct Inventory {
    /// Each of these has compiled and played a bot.
    pub languages: Vec<Installed>,
    /// The name of each other language, and why it is missing.
    pub missing: Vec<(&'static str, String)>,
    /// What a Python bot can import.
    pub python_packages: Vec<Installed>,
}

/// What came of a compiler's run.
struct Compiled {
    /// All the files afterwards, if it succeeded.
    files: Option<Files>,
    /// The sandbox's limit at which it was stopped.
    limit: Option<Limit>,
    log: String,
}

impl Toolchains {
    /// With `python` as the interpreter for Python.
    pub fn new(python: impl Into<String>, sandbox: Option<Sandbox>) -> Self {
        Self { python: python.into(), sandbox, installations: Default::default(), python_packages: OnceLock::new() }
    }

    /// Compiles it, if its language needs that. The error has the compiler's words, where it has any.
    pub(crate) fn build(&self, hand_in: &HandIn) -> Result<Program, Problem> {
        let mut installation = match &hand_in.start {
            Start::Source(_, language) => self.installation(*language).map_err(|why| missing(*language, &why))?.clone(),
            Start::Program(path) if !cfg!(windows) && hand_in.files.text(path).starts_with("MZ") => {
                let message =
                    text!("It is a program for Windows, and bots are played on Linux. Hand in its source code.");
                return Err(Problem::new(Kind::NoBot, message));
            }
            Start::Program(_) | Start::Command(_) => self.all_installations(),
        };
        let mut recipe = Recipe::of(hand_in, &installation, self.sandbox.is_some());
        if hand_in.language() == Some(Language::Rust.name()) && uses_rust_sdk(&hand_in.files) {
            let libraries = self.prepare_rust()?;
            for rustc in &mut recipe.compile {
                rustc.push(format!("-L{}", libraries.display()));
                rustc.extend(rust_sdk::CRATES.map(|name| format!("--extern={name}")));
            }
            installation.tools.others.push(libraries);
        }
        let files = match self.compile(&recipe, &installation.tools) {
            // Python is compiled only to start sooner.
            Err(problem) if problem.kind != Kind::Machine && !hand_in.is_compiled() => recipe.files,
            files => files?,
        };
        Ok(Program {
            command: recipe.run,
            environment: recipe.environment,
            folder: recipe.folder.into(),
            files: Some(Arc::new(files)),
            is_classic: hand_in.is_classic(),
            sandbox: self.sandbox.clone().map(|sandbox| (sandbox, installation.tools)),
        })
    }

    /// The recipe's files with what was made of them. If no way works, the errors are those of the first.
    fn compile(&self, recipe: &Recipe, tools: &Tools) -> Result<Files, Problem> {
        let mut first_failure = None;
        for (index, command) in recipe.compile.iter().enumerate() {
            if recipe.compile[..index].contains(command) {
                continue;
            }
            let compiled = self.run_tool(recipe, command, tools)?;
            if let Some(files) = compiled.files {
                return Ok(files);
            }
            if first_failure.get_or_insert(compiled).limit.is_some() {
                break;
            }
        }
        match first_failure {
            Some(failure) => Err(does_not_compile(failure, &recipe.files)),
            None => Ok(recipe.files.clone()),
        }
    }

    /// Runs an installed program, which needs no input, on a copy of the recipe's files.
    fn run_tool(&self, recipe: &Recipe, command: &[String], tools: &Tools) -> Result<Compiled, Problem> {
        let log = Log::default();
        let (mut pipe, reading) = log.pipe()?;
        let Some(sandbox) = &self.sandbox else {
            let copy = recipe.files.copy()?;
            let mut tool = CommandLine::Words(command.to_vec()).in_folder(&copy.path().join(&recipe.folder));
            tool.envs(recipe.environment.iter().cloned()).stdin(Stdio::null()).stdout(pipe.try_clone()?).stderr(pipe);
            let status = tool.status()?;
            drop(tool);
            reading.finish();
            if !status.success() && log.text().contains("No space left on device") {
                return Err(io::Error::from(io::ErrorKind::StorageFull).into());
            }
            return Ok(Compiled { files: files_after(status, &copy.path())?, limit: None, log: log.text() });
        };

        let setup = Setup {
            files: &recipe.files,
            folder: &recipe.folder,
            command,
            environment: &recipe.environment,
            tools,
            limits: SandboxLimits::COMPILE,
        };
        let bank = TimeBank::new(COMPILE_TIME);
        bank.begin_round(Duration::ZERO);
        let started = sandbox.start(&setup, bank, pipe.try_clone()?);
        let (sandboxed, _, mut stdout) = match started {
            Ok(started) => started,
            Err(error) => {
                drop(pipe);
                reading.finish();
                return Err(io::Error::new(error.kind(), format!("{error}. {}", log.text().trim_end())).into());
            }
        };
        io::copy(&mut stdout, &mut pipe)?;
        drop(pipe);
        reading.finish();
        sandboxed.exits_within(COMPILE_TIME);
        let (status, limit) = sandboxed.stop();
        let files = status.map(|status| files_after(status, &sandboxed.folder())).transpose()?.flatten();
        Ok(Compiled { files, limit, log: log.text() })
    }

    /// Compiles the Rust SDK unless this machine has done so before, and returns the folder with its libraries.
    ///
    /// # Errors
    /// If Rust is missing, or cargo cannot fetch what the SDK is built on.
    pub fn prepare_rust(&self) -> Result<PathBuf, Problem> {
        let rust = self.installation(Language::Rust).map_err(|why| missing(Language::Rust, &why))?;
        rust_sdk::build(Path::new(&rust.program)).map_err(|error| {
            let message = text!("This machine cannot compile the Rust SDK. Run `gnumber runner --prepare` to see why.");
            Problem { log: Text::verbatim(error), ..Problem::new(Kind::Machine, message) }
        })
    }

    /// Only a language that was found is remembered, so one that is missing for a moment is looked for again.
    fn installation(&self, language: Language) -> Result<&Installation, String> {
        let known = &self.installations[language as usize];
        if let Some(installation) = known.get() {
            return Ok(installation);
        }
        let found = Installation::find(language, &self.python, self.sandbox.is_some())?;
        Ok(known.get_or_init(|| found))
    }

    /// A teacher's command, or a program that is built already, may use any language.
    fn all_installations(&self) -> Installation {
        let mut all = Installation::default();
        if self.sandbox.is_some() {
            for installation in Language::ALL.iter().flat_map(|&language| self.installation(language)) {
                all.tools.add_all(&installation.tools);
            }
        }
        all
    }

    /// Tries every language, in the sandbox if there is one.
    pub fn inventory(&self) -> Inventory {
        let mut inventory = Inventory::default();
        thread::scope(|scope| {
            let trials = Language::ALL.map(|language| (language.name(), scope.spawn(move || self.try_out(language))));
            for (name, trial) in trials {
                match trial.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                    Ok(version) => inventory.languages.push(Installed { name: name.to_owned(), version }),
                    Err(why) => inventory.missing.push((name, why)),
                }
            }
        });
        if inventory.languages.iter().any(|language| language.name == Language::Python.name()) {
            inventory.python_packages = shortened(self.python_packages().unwrap_or_default());
        }
        inventory
    }

    /// Compiles a bot in `language` and plays a round with it. Returns the language's version, or why that failed.
    fn try_out(&self, language: Language) -> Result<String, String> {
        let version = &self.installation(language)?.version;
        // A passing fault of the machine must not cost a runner the language for as long as it runs.
        self.play_trial(language, version).or_else(|_| self.play_trial(language, version))?;
        Ok(version.clone())
    }

    fn play_trial(&self, language: Language, version: &str) -> Result<(), String> {
        if language == Language::Python {
            self.python_packages()
                .map_err(|problem| format!("Version {version} cannot list its packages. {problem}"))?;
        }
        let (path, source) = trial_bot(language);
        let hand_in = HandIn::unpack(path, source.as_bytes(), None);
        let program = hand_in.and_then(|hand_in| self.build(&hand_in));
        let program = program.map_err(|problem| format!("Version {version} cannot build a bot. {problem}"))?;

        let (mut bot, reporter) =
            Launcher::default().hand_in(program, &Name::lossy("It")).map_err(|error| format!("{error}."))?;
        let chosen = bot.choose(&Window::default().seen_by(0, 2, &Settings::default()), &mut seeded_rng(0, 0));
        drop(bot);
        if chosen != Move::Skip {
            return Ok(());
        }
        let failures = reporter.troubles().map(|troubles| troubles.failures).unwrap_or_default();
        let cause = failures.first().map(|failure| &*failure.message).unwrap_or_default();
        Err(format!("Version {version} cannot play a bot. {cause}"))
    }

    fn python_packages(&self) -> Result<&[Installed], Problem> {
        if let Some(packages) = self.python_packages.get() {
            return Ok(packages);
        }
        let python = self.installation(Language::Python).map_err(|why| missing(Language::Python, &why))?;
        let recipe = Recipe {
            files: Files::default(),
            folder: String::new(),
            compile: vec![[&python.program, "-c", LIST_PACKAGES].map(String::from).into()],
            run: CommandLine::Words(Vec::new()),
            environment: Vec::new(),
        };
        let files = self.compile(&recipe, &python.tools)?;
        let mut packages = Vec::new();
        for (name, version) in files.text("packages").lines().filter_map(|line| line.split_once(' ')) {
            packages.push(Installed { name: name.to_owned(), version: version.to_owned() });
        }
        packages.sort_by_key(|package| package.name.to_lowercase());
        Ok(self.python_packages.get_or_init(|| packages))
    }

    /// Names what a Python bot's `requirements.txt` asks for in vain.
    pub(crate) fn missing_requirements(&self, hand_in: &HandIn) -> Option<Text> {
        let is_python = hand_in.language() == Some(Language::Python.name());
        if !is_python || !hand_in.files.paths().any(|path| name_of(path) == "requirements.txt") {
            return None;
        }
        missing_requirements(&hand_in.files, self.python_packages().ok()?)
    }
}

pub(super) fn shortened(packages: &[Installed]) -> Vec<Installed> {
    let mut kept = Vec::new();
    for (index, package) in packages.iter().enumerate() {
        if index < MOST_PACKAGES || USUAL_PACKAGES.contains(&&*package.name.to_lowercase().replace('_', "-")) {
            kept.push(package.clone());
        }
    }
    kept
}

/// The language's starter. Those of C++ and Rust take too long to compile for every start of a runner.
///
/// Each waits for its question, since a number that is printed before it is no answer.
fn trial_bot(language: Language) -> (&'static str, &'static str) {
    const CPP: &str = "#include <iostream>\nint main() { std::cin.get(); std::cout << 20 << '\\n'; }";
    const RUST: &str = "fn main() { std::io::stdin().lines().next(); println!(\"20\") }";
    match language.starter_bot() {
        _ if language == Language::Cpp => ("bot.cpp", CPP),
        _ if language == Language::Rust => ("bot.rs", RUST),
        Some(starter) => starter,
        None => ("bot.jl", "readline(); println(20)"),
    }
}

fn uses_rust_sdk(files: &Files) -> bool {
    let mut sources = files.paths().filter(|path| Language::of(path) == Some(Language::Rust) && !is_library(path));
    sources.any(|path| rust_sdk::CRATES.iter().any(|name| files.text(path).contains(&format!("{name}::"))))
}

/// The files in `folder`, if the compiler that worked there succeeded.
fn files_after(status: ExitStatus, folder: &Path) -> Result<Option<Files>, Problem> {
    match status.code() {
        Some(0) => match Files::read_folder(folder, BUILT_FILES) {
            Err(problem) if problem.kind != Kind::TooLarge => Err(Problem { kind: Kind::Machine, ..problem }),
            files => files.map(Some),
        },
        // The sandbox ends with 137 when its program is killed, as happens when the machine runs out of memory.
        None | Some(137) => Err(io::Error::other("its compiler was killed").into()),
        Some(_) => Ok(None),
    }
}

fn does_not_compile(Compiled { limit, log, .. }: Compiled, files: &Files) -> Problem {
    let mut message = if let Some(limit) = limit {
        text!("The compiler passed {limit}. Make the code simpler.", limit = SandboxLimits::COMPILE.describe(limit))
    } else {
        let first_error = log.lines().find(|line| line.contains("error") || line.contains("undefined reference"));
        text!(
            "It does not compile: {error}",
            error = String::from_iter(first_error.unwrap_or_default().chars().take(300))
        )
    };
    if log.contains("unlinked crate") || log.contains("find crate") {
        let crates = Text::list(rust_sdk::CRATES);
        message = Text::sentences([message, text!("A hand-in can use the crates {crates}.", crates)]);
    }
    match hint_for_log(&log, files, false) {
        Some(hint) => {
            let log = Text::lines([hint.clone(), Text::verbatim(log)]);
            Problem { log, ..Problem::new(Kind::DoesNotCompile, Text::sentences([hint, message])) }
        }
        None => Problem { log: Text::verbatim(log), ..Problem::new(Kind::DoesNotCompile, message) },
    }
}

fn missing(language: Language, why: &str) -> Problem {
    Problem::new(
        Kind::Machine,
        text!(
            "A hand-in is written in {language}, which this machine cannot play: {why}",
            language = language.name(),
            why
        ),
    )
}
