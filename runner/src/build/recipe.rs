//! The commands that compile and start a hand-in, in each language.

use std::{collections::BTreeSet, env::consts::EXE_SUFFIX, path::Path, sync::LazyLock};

use regex_lite::Regex;

use super::{installation::Installation, java};
use crate::{
    hand_in::{
        Files, HandIn, Language, Start, ending_of, folder_of, is_set_aside, is_test, name_of, regex, shared_folder,
        stem_of,
    },
    program::CommandLine,
};

/// Where a compiler puts what it makes, within the folder that the bot starts in.
const BUILT: &str = ".built";
/// Where Java's sources are put for javac.
const JAVA_SOURCES: &str = ".java";
/// Left alone, Java sizes its memory and its threads for the whole machine.
const SMALL_JAVA: [&str; 3] = ["-Xmx384m", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1"];
/// What a new C# project uses without saying so.
const CSHARP_USINGS: [&str; 6] =
    ["System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Threading", "System.Threading.Tasks"];
const DOTNET_ENVIRONMENT: [(&str, &str); 5] = [
    // Numbers are then written with a point on every machine.
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    ("DOTNET_PROCESSOR_COUNT", "1"),
    // These three need what the sandbox does not have.
    ("DOTNET_EnableWriteXorExecute", "0"),
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_LTTNG", "0"),
];
/// Python compiles a module at its first import, which for a fresh copy would be in every league. Faults are left for
/// the bot to meet, since she may never import that file.
const PRECOMPILE_PYTHON: &str = "import compileall, py_compile as p; \
    compileall.compile_dir('.', quiet=2, invalidation_mode=p.PycInvalidationMode.CHECKED_HASH)";
const LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

static RUST_EDITION: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?m)^edition\s*=\s*"(\d{4})""#));

pub(super) struct Recipe {
    pub(super) files: Files,
    /// Where among the files every command runs.
    pub(super) folder: String,
    /// Ways to compile it, which are tried in order until one works.
    pub(super) compile: Vec<Vec<String>>,
    pub(super) run: CommandLine,
    pub(super) environment: Vec<(String, String)>,
}

/// A hand-in's source code, while its recipe is made.
struct Project<'a> {
    recipe: Recipe,
    start: &'a str,
    installation: &'a Installation,
}

impl Recipe {
    /// `installation` is that of the hand-in's language, if it has one.
    pub(super) fn of(hand_in: &HandIn, installation: &Installation, is_sandboxed: bool) -> Self {
        let mut recipe = Self {
            files: hand_in.files.clone(),
            folder: top_folder(&hand_in.files).to_owned(),
            compile: Vec::new(),
            run: CommandLine::Shell(hand_in.start().to_owned()),
            // The same seed then gives the same league, even if a Python bot loops over a set.
            environment: vec![("PYTHONHASHSEED".to_owned(), "0".to_owned())],
        };
        let mut run = match &hand_in.start {
            Start::Command(_) => return recipe,
            Start::Program(path) => {
                recipe.files.make_executable(path);
                recipe.folder = folder_of(path).to_owned();
                vec![format!("./{}", name_of(path))]
            }
            Start::Source(start, language) => {
                let mut project = Project { recipe, start, installation };
                let run = project.prepare(*language, hand_in.is_classic(), is_sandboxed);
                recipe = project.recipe;
                run
            }
        };
        recipe.share_data(&hand_in.files, hand_in.start());

        if hand_in.is_classic() && is_sandboxed {
            match hand_in.start {
                Start::Source(_, Language::Python) => run.splice(1..1, words(&["-c", include_str!("classic_loop.py")])),
                _ => run.splice(0..0, words(&["sh", "-c", include_str!("classic_loop.sh"), "sh"])),
            };
        }
        recipe.run = CommandLine::Words(run);
        recipe
    }

    /// One editor starts a bot in the project's top folder, and another in the folder of its file. So the data that it
    /// would find from either is put where it starts here too.
    fn share_data(&mut self, own_files: &Files, start: &str) {
        for other_folder in [folder_of(start), project_folder(start), top_folder(own_files)] {
            for path in own_files.paths().filter(|path| Language::of(path).is_none()) {
                if let Some(inside) = path.strip_prefix(other_folder).filter(|inside| !is_set_aside(inside)) {
                    self.files.duplicate(path, format!("{}{inside}", self.folder));
                }
            }
        }
    }

    /// The way to `path` from the folder in which commands run. It begins with a dot, so it cannot pass for an option.
    fn way_to(&self, path: &str) -> String {
        let shared = shared_folder(&self.folder, path).len();
        format!("./{}{}", "../".repeat(self.folder[shared..].matches('/').count()), &path[shared..])
    }

    fn set(&mut self, variable: &str, value: &str) {
        self.environment.push((variable.to_owned(), value.to_owned()));
    }
}

impl<'a> Project<'a> {
    /// Fills the recipe in, and returns the command that starts the bot.
    fn prepare(&mut self, language: Language, is_classic: bool, is_sandboxed: bool) -> Vec<String> {
        self.add_library(language);
        self.recipe.folder = folder_of(self.start).to_owned();
        if language.is_compiled() {
            self.recipe.folder = project_folder(self.start).to_owned();
            self.recipe.files.insert_text(format!("{}{BUILT}/", self.recipe.folder), "");
        }
        match language {
            Language::Python => self.python(is_classic),
            Language::JavaScript | Language::Julia => words(&[&self.installation.program, &self.way_to_start()]),
            Language::Java => self.java(is_sandboxed),
            Language::Cpp | Language::C => self.c_or_cpp(language),
            Language::CSharp => self.csharp(),
            Language::Rust => self.rust(),
        }
    }

    fn way_to_start(&self) -> String {
        self.recipe.way_to(self.start)
    }

    fn add_library(&mut self, language: Language) {
        let files = &mut self.recipe.files;
        let package = java::package_of(&files.text(self.start)).filter(|_| language == Language::Java);
        let package_line = package.map(|package| format!("package {package}; ")).unwrap_or_default();
        // A library that the bot does not use would only be compiled in vain, or clash with a file of her own.
        let is_used = language == Language::Rust
            || files.paths().any(|path| Language::of(path).is_some() && mentions_gnumber(&files.text(path)))
            || matches!(language, Language::Cpp | Language::C);
        for (path, text) in language.library().iter().filter(|_| is_used) {
            let path = format!("{}{path}", folder_of(self.start));
            if files.get(&path).is_none() && !self.start.starts_with(&format!("{path}/")) {
                files.insert_text(path, format!("{package_line}{text}"));
            }
        }
    }

    /// The folders around the start say nothing, even if one is named like a test.
    fn is_part_of_bot(&self, path: &str) -> bool {
        let own_part = &path[shared_folder(self.start, path).len()..];
        !is_test(own_part) && !is_set_aside(own_part)
    }

    /// Her files in these languages, without her tests.
    fn sources(&self, languages: &[Language]) -> Vec<&str> {
        let mut sources = Vec::new();
        for path in self.recipe.files.paths() {
            let is_wanted = Language::of(path).is_some_and(|language| languages.contains(&language));
            if path == self.start || is_wanted && self.is_part_of_bot(path) {
                sources.push(path);
            }
        }
        sources
    }

    /// The start, and those of `sources` that belong to no other program.
    fn of_this_program<'s>(&self, sources: &[&'s str], has_main: impl Fn(&str) -> bool) -> Vec<&'s str> {
        let mut other_programs = Vec::new();
        for &path in sources {
            if path != self.start && has_main(&self.recipe.files.text(path)) {
                other_programs.push(path);
            }
        }
        let mut kept = sources.to_vec();
        for program in other_programs {
            let has_own_folder = !self.start.starts_with(folder_of(program));
            kept.retain(|path| *path != program && !(has_own_folder && path.starts_with(folder_of(program))));
        }
        kept
    }

    fn python(&mut self, is_classic: bool) -> Vec<String> {
        let python = &self.installation.program;
        let above_package = self.folder_above_package().filter(|_| !is_classic);
        let top = top_folder(&self.recipe.files).to_owned();
        let mut run = words(&[python, &self.way_to_start()]);
        if let Some(above) = above_package {
            let module = format!("{}{}", &folder_of(self.start)[above.len()..], stem_of(self.start));
            run = words(&[python, "-m", &module.replace('/', ".")]);
            self.recipe.folder = above.to_owned();
        }

        // Editors let a script import from its own folder, and from the project's top one.
        let mut import_path = Vec::new();
        for folder in [folder_of(self.start), project_folder(self.start), &top] {
            if folder != self.recipe.folder {
                import_path.push(self.recipe.way_to(folder));
            }
        }
        if !import_path.is_empty() {
            self.recipe.set("PYTHONPATH", &import_path.join(LIST_SEPARATOR));
        }
        if self.sources(&[Language::Python]).len() > 1 {
            self.recipe.compile.push(words(&[python, "-I", "-c", PRECOMPILE_PYTHON]));
        }
        run
    }

    /// Where `python -m` is run from, if the start lies in a package.
    fn folder_above_package(&self) -> Option<&'a str> {
        let files = &self.recipe.files;
        let mut is_package = stem_of(self.start) == "__main__" || files.text(self.start).contains("from .");
        let mut folder = folder_of(self.start);
        while !folder.is_empty() && (is_package || files.get(&format!("{folder}__init__.py")).is_some()) {
            // A module's name cannot hold a dot.
            if name_of(folder.trim_end_matches('/')).contains('.') || stem_of(self.start).contains('.') {
                break;
            }
            folder = folder_of(folder.trim_end_matches('/'));
            is_package = false;
        }
        (folder != folder_of(self.start)).then_some(folder)
    }

    fn java(&mut self, is_sandboxed: bool) -> Vec<String> {
        let files = self.recipe.files.clone();
        let start_source = files.text(self.start);
        let class_path = self.java_class_path(&start_source);
        let mut javac = words(&[&self.installation.program, "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1"]);
        javac.extend(words(&["-encoding", "UTF-8", "-proc:none", "-d", BUILT, "-cp", &class_path]));
        javac.extend(words(&["-sourcepath", JAVA_SOURCES]));

        let not_tests = BTreeSet::from_iter(self.sources(&[Language::Java]).into_iter().map(String::from));
        let sources = Vec::from_iter(files.paths().filter(|path| Language::of(path) == Some(Language::Java)));
        let mut all_sources = javac.clone();
        for (proper_path, path) in java::by_proper_path(&files, &sources, self.start) {
            let placed = format!("{JAVA_SOURCES}/{proper_path}");
            self.recipe.files.insert_text(format!("{}{placed}", self.recipe.folder), files.text(path));
            if not_tests.contains(path) {
                all_sources.push(placed);
            }
        }
        // An old file that no longer compiles must not fail a bot that does not use it.
        let mut only_what_is_used = javac;
        only_what_is_used.push(format!("{JAVA_SOURCES}/{}", java::proper_path(self.start, &start_source)));
        self.recipe.compile = vec![all_sources, only_what_is_used];

        let java = Path::new(&self.installation.program).with_file_name(format!("java{EXE_SUFFIX}"));
        let mut run = vec![java.display().to_string()];
        if is_sandboxed {
            run.extend(words(&SMALL_JAVA));
        }
        run.extend(words(&["-cp", &class_path, &java::main_class(self.start, &start_source)]));
        run
    }

    /// Her classes, the folders in which Maven, Gradle and editors keep resources, and her jars.
    fn java_class_path(&self, start_source: &str) -> String {
        let package_folder = java::package_of(start_source).unwrap_or_default().replace('.', "/") + "/";
        let source_root = folder_of(self.start).strip_suffix(&package_folder).filter(|root| *root == folder_of(root));
        let mut places = BTreeSet::from([source_root.unwrap_or(folder_of(self.start)), &self.recipe.folder]);
        for path in self.recipe.files.paths().filter(|path| self.is_part_of_bot(path)) {
            if ending_of(path) == "jar" {
                places.insert(path);
            } else if let Some(at) = format!("/{path}").find("/resources/") {
                places.insert(&path[..at + "resources/".len()]);
            }
        }
        let mut class_path = vec![BUILT.to_owned()];
        class_path.extend(places.iter().map(|place| self.recipe.way_to(place)));
        class_path.join(LIST_SEPARATOR)
    }

    fn c_or_cpp(&mut self, language: Language) -> Vec<String> {
        let files = &self.recipe.files;
        let mut included = String::new();
        let mut header_folders = BTreeSet::new();
        for path in files.paths().filter(|path| !is_set_aside(path)) {
            let is_header = matches!(&*ending_of(path), "h" | "hh" | "hpp" | "hxx");
            if is_header {
                header_folders.extend([folder_of(path), folder_of(folder_of(path).trim_end_matches('/'))]);
            }
            if is_header || matches!(Language::of(path), Some(Language::Cpp | Language::C)) && self.is_part_of_bot(path)
            {
                included.extend(files.text(path).lines().filter(|line| line.contains("#include")));
            }
        }
        let program = format!("./{BUILT}/bot{EXE_SUFFIX}");
        let mut whole_project = words(&[&self.installation.program, "-O2", "-I.", "-Iinclude", "-o", &program]);
        for folder in header_folders {
            whole_project.extend(["-idirafter".to_owned(), self.recipe.way_to(folder)]);
        }

        // Code for an older standard, or with a stray file somewhere, still compiles in the last way.
        let mut own_folder = whole_project.clone();
        whole_project.extend_from_slice(&self.installation.options);
        // `g++ *.c *.cpp` takes a C file for C++, and a makefile does not. She may have relied on either.
        let mut all_as_one_language = whole_project.clone();
        for path in self.of_this_program(&self.sources(&[language, Language::C]), |text| language.can_start(text)) {
            let name = name_of(path);
            let is_included = included.contains(&format!("\"{name}\"")) || included.contains(&format!("/{name}\""));
            if path == self.start || !is_included {
                let way = self.recipe.way_to(path);
                if Language::of(path) == Some(language) {
                    whole_project.push(way.clone());
                } else {
                    whole_project.extend(words(&["-xc", &way, "-xnone"]));
                }
                all_as_one_language.push(way);
                if path.starts_with(folder_of(self.start)) && Language::of(path) == Some(language) {
                    own_folder.push(self.recipe.way_to(path));
                }
            }
        }
        for mut command in [whole_project, all_as_one_language, own_folder] {
            command.extend(words(&["-lm", if cfg!(windows) { "-lws2_32" } else { "-pthread" }]));
            self.recipe.compile.push(command);
        }
        vec![program]
    }

    fn csharp(&mut self) -> Vec<String> {
        let dotnet = &self.installation.program;
        let program = format!("{BUILT}/bot.dll");
        let sources = self.of_this_program(&self.sources(&[Language::CSharp]), |text| text.contains(" Main("));
        let mut options = Vec::from_iter(sources.iter().map(|path| self.recipe.way_to(path)));
        // Windows allows a command line too little room for the libraries, so they are named in a file.
        let (compiler, libraries) = self.installation.options.split_at(self.installation.options.len().min(1));
        options.extend_from_slice(libraries);
        let options = String::from_iter(options.iter().map(|option| format!("\"{}\"\n", option.replace('"', "\\\""))));
        let usings = String::from_iter(CSHARP_USINGS.map(|namespace| format!("global using {namespace};\n")));
        let major = self.installation.version.split('.').next().unwrap_or_default();
        let configuration = serde_json::json!({"runtimeOptions": {
            "framework": {"name": "Microsoft.NETCore.App", "version": format!("{major}.0.0")},
            "configProperties": {"System.GC.Concurrent": false, "System.GC.HeapHardLimit": 384 << 20},
        }});
        let built = format!("{}{BUILT}", self.recipe.folder);
        self.recipe.files.insert_text(format!("{built}/options.rsp"), options);
        self.recipe.files.insert_text(format!("{built}/usings.cs"), usings);
        self.recipe.files.insert_text(format!("{built}/bot.runtimeconfig.json"), configuration.to_string());
        for (variable, value) in DOTNET_ENVIRONMENT {
            self.recipe.set(variable, value);
        }

        let mut without_usings = words(&[dotnet]);
        without_usings.extend_from_slice(compiler);
        without_usings.extend(words(&["-nologo", "-optimize", "-unsafe", "-debug:portable", "-nullable:annotations"]));
        without_usings.extend([format!("-out:{program}"), format!("@{BUILT}/options.rsp")]);
        // An older project may have a class of its own that those namespaces have too.
        let mut with_usings = without_usings.clone();
        with_usings.push(format!("{BUILT}/usings.cs"));
        self.recipe.compile = vec![with_usings, without_usings];
        words(&[dotnet, &program])
    }

    fn rust(&mut self) -> Vec<String> {
        let program = format!("./{BUILT}/bot{EXE_SUFFIX}");
        let manifest = self.recipe.files.text(&format!("{}Cargo.toml", self.recipe.folder));
        let edition = RUST_EDITION.captures(&manifest).map_or("2024".to_owned(), |found| found[1].to_owned());
        let mut rustc = words(&[&self.installation.program, "--crate-name=bot", "--edition", &edition]);
        rustc.extend(words(&["-Copt-level=1", "-Cstrip=symbols", "-o", &program, &self.way_to_start()]));
        self.recipe.compile.push(rustc);
        vec![program]
    }
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

fn mentions_gnumber(source: &str) -> bool {
    source.contains("gnumber") || source.contains("GNumber")
}

/// Unpacking often gives a folder in a folder. This is the innermost one that holds everything.
fn top_folder(files: &Files) -> &str {
    let visible = files.paths().filter(|path| !path.split('/').any(|part| part.starts_with('.')));
    visible.map(folder_of).reduce(shared_folder).unwrap_or_default()
}

/// The folder above `src`, or else the file's own.
fn project_folder(path: &str) -> &str {
    format!("/{path}").rfind("/src/").map_or(folder_of(path), |at| &path[..at])
}
