//! One line on faults whose cause is hard to see: they come from another system, the sandbox or an input method.

use std::sync::LazyLock;

use gnumber_protocol::{Text, quoted, runner::Installed, text};
use regex_lite::Regex;

use crate::hand_in::{Files, HandIn, Language, Start, name_of, quoted_path, regex};

/// How each language names a file that it cannot find.
static MISSING_FILE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?x) No\ such\ file\ or\ directory:\ '(.+)'
             | fatal\ error:\ (.+):\ No\ such\ file
             | FileNotFoundError:\ (.+)\ not\ found
             | no\ such\ file\ or\ directory,\ open\ '(.+)'
             | Cannot\ find\ module\ '(.+?)'
             | FileNotFoundException:\ (.+)\ \(No\ such
             | NoSuchFileException:\ (.+)
             | Could\ not\ find\ (?:file|a\ part\ of\ the\ path)\ '(.+)'",
    )
});
static MISSING_PACKAGE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:No module named|Cannot find package) '([^']+)'"));
/// How Python, g++ and javac name a full-width bracket, comma or quote.
static WIDE_SIGN: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:invalid|extended|illegal) character:? '?(?:[！-～、。“”‘’]|\\uff)"));
const WINDOWS_HEADERS: [&str; 6] = ["windows.h", "conio.h", "winsock2.h", "tchar.h", "io.h", "direct.h"];
const NO_NETWORK: [&str; 7] = [
    "Network is unreachable",
    "Temporary failure in name resolution",
    "Name or service not known",
    "UnknownHostException",
    "EAI_AGAIN",
    "ENETUNREACH",
    "ENOTFOUND",
];

/// What lies behind an error in a compiler's or a bot's `log`, if its own words do not say.
pub(crate) fn hint_for_log(log: &str, files: &Files, is_sandboxed: bool) -> Option<Text> {
    if let Some(found) = MISSING_FILE.captures(log) {
        let wanted = found.iter().skip(1).flatten().next()?.as_str();
        // Python prints a path as source code would have it, with each backslash doubled.
        return hint_for_file(&wanted.replace("\\\\", "\\"), files);
    }
    if let Some(found) = MISSING_PACKAGE.captures(log) {
        let module = found[1].replace('.', "/");
        let is_hers = files.paths().any(|path| path.split('/').any(|name| name.trim_end_matches(".py") == module));
        let missing = text!(
            "The machine that plays it has no package {found}. Hand it in with your files, or ask the organiser to \
             add it.",
            found = quoted(&found[1])
        );
        return hint_for_file(&format!("{module}.py"), files).or((!is_hers).then_some(missing));
    }
    if WIDE_SIGN.is_match(log) {
        return Some(text!("The code has a full-width sign. Switch your input method to English, and type it again."));
    }
    let needs_network = is_sandboxed && NO_NETWORK.iter().any(|words| log.contains(words));
    needs_network.then(|| text!("A bot has no network here. Hand in what it downloads, as a file beside it."))
}

fn hint_for_file(wanted: &str, files: &Files) -> Option<Text> {
    if WINDOWS_HEADERS.contains(&&*wanted.to_lowercase()) {
        return Some(text!(
            "{wanted} exists only on Windows, and bots play on Linux. Do without it.",
            wanted = quoted(wanted)
        ));
    }
    let with_slashes = wanted.replace('\\', "/");
    let is_from_home =
        wanted.as_bytes().get(1) == Some(&b':') || wanted.starts_with("/Users/") || wanted.starts_with("/home/");
    if is_from_home {
        return Some(text!(
            "{wanted} is a path on your own computer. Give it from the bot's folder.",
            wanted = quoted(wanted)
        ));
    }
    if wanted.contains('\\') {
        let fixed = quoted(&name_of(wanted).replace('\\', "/"));
        let wanted = quoted(name_of(wanted));
        return Some(text!(
            "Only Windows takes \\ between folders, and bots play on Linux. Write {wanted} as {fixed}.",
            wanted,
            fixed
        ));
    }
    // The last name that differs only in its letter case, be it the file's or a folder's.
    for path in files.paths().filter(|path| name_of(path).to_lowercase() == name_of(&with_slashes).to_lowercase()) {
        let mut names = path.rsplit('/').zip(with_slashes.rsplit('/'));
        if let Some((own, asked)) =
            names.find(|(own, asked)| own != asked && own.to_lowercase() == asked.to_lowercase())
        {
            let own = quoted(own);
            let asked = quoted(asked);
            return Some(text!(
                "Bots play on Linux, where letter case counts: it asks for {asked}, but has {own}.",
                asked,
                own
            ));
        }
    }
    None
}

/// What to add to code that has a function `choose`, and nothing that calls it.
pub(crate) fn missing_start(hand_in: &HandIn) -> Option<Text> {
    let Start::Source(path, language) = &hand_in.start else { return None };
    let source = hand_in.files.text(path);
    if hand_in.is_classic() || language.can_start(&source) || !source.contains("choose") {
        return None;
    }
    let fix = match language {
        Language::Python => text!("Add the line `import gnumber` at its top, and `gnumber.main(choose)` at its end."),
        _ => text!("Put it into the starter that `gnumber new` writes, in place of the one that is there."),
    };
    Some(text!("{path} has a function `choose`, but nothing that plays it. {fix}", path = quoted_path(path), fix))
}

/// Names what a `requirements.txt` asks for that is not among the `installed` packages.
pub(super) fn missing_requirements(files: &Files, installed: &[Installed]) -> Option<Text> {
    let mut missing = Vec::new();
    for path in files.paths().filter(|path| name_of(path) == "requirements.txt") {
        // PowerShell's `pip freeze >requirements.txt` writes UTF-16.
        let text = gnumber_engine::record::decode(files.get(path).unwrap_or_default()).unwrap_or_default();
        for line in text.lines().map(str::trim).filter(|line| line.starts_with(char::is_alphanumeric)) {
            let name = line.split(|next: char| !next.is_alphanumeric() && !"-_.".contains(next)).next()?;
            let is_installed = installed.iter().any(|package| package_key(&package.name) == package_key(name));
            if !is_installed && name != "gnumber" {
                missing.push(quoted(name));
            }
        }
    }
    let count = missing.len();
    missing.truncate(10);
    let mut packages = Text::list(&missing);
    if count > missing.len() {
        packages = text!("{named} and {count} more", named = packages, count = count - missing.len());
    }
    (count > 0).then(|| {
        text!(
            "Nothing is installed from requirements.txt, and the machine that plays it does not have {packages}.",
            packages
        )
    })
}

/// pip takes names that differ only in this way for the same.
fn package_key(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}
