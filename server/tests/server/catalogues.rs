//! Every catalogue has exactly the messages that the sources use, with the same values.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use polib::{catalog::Catalog, message::MessageView};
use regex_lite::{Captures, Regex};

const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const CRATES: [&str; 8] = ["protocol", "engine", "debrief", "bot-sdk", "bots", "runner", "sheets", "server"];
const LITERAL: &str = r#"(?:"(?:[^"\\]|\\(?s:.))*"|'(?:[^'\\\n]|\\.)*')"#;

fn regex(pattern: &str) -> Regex {
    Regex::new(&pattern.replace("LITERAL", LITERAL)).expect("a pattern")
}

fn files_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).expect("a folder") {
        let path = entry.expect("an entry").path();
        if path.is_dir() {
            files.extend(files_in(&path, ending));
        } else if path.extension().is_some_and(|own| own == ending) && !path.ends_with("tests.rs") {
            files.push(path);
        }
    }
    files
}

/// Each message's id, with its English plural if it has one.
fn used_messages() -> BTreeMap<String, Option<String>> {
    let rust = regex(r"\btext!\(\s*(LITERAL)(?:\s*\|\s*(LITERAL))?");
    let javascript = regex(r"\bt(?:Parts)?\(\s*(?:(LITERAL)|\[\s*(LITERAL),\s*(LITERAL))");
    let python = regex(r"\bt\(\s*((?:LITERAL\s*)+)(?:,\s*(LITERAL))?");
    let mut sources = Vec::from(CRATES.map(|name| (format!("{name}/src"), "rs", &rust, "")));
    sources.push(("server/web".to_owned(), "js", &javascript, ""));
    sources.push(("bot-sdk/python/gnumber".to_owned(), "py", &python, "python|"));

    let comment = regex(r"(?m)^ *(//|/?\*).*$");
    let literal = regex("LITERAL");
    let escape = regex(r"\\(\r?\n\s*|u\{?[0-9a-f]{4}\}?|.)");
    let unquoted = |literals: &str| -> String {
        let insides = literal.find_iter(literals).map(|one| &literals[one.start() + 1..one.end() - 1]);
        insides.map(|inside| escape.replace_all(inside, unescaped)).collect()
    };
    let mut messages = BTreeMap::new();
    for (folder, ending, call, context) in sources {
        for path in files_in(&Path::new(WORKSPACE).join(folder), ending) {
            let source = fs::read_to_string(path).expect("source");
            let code = comment.replace_all(source.split("\nmod tests {").next().unwrap_or_default(), "");
            for found in call.captures_iter(&code) {
                let mut forms = found.iter().skip(1).flatten().map(|form| unquoted(form.as_str()));
                let id = format!("{context}{}", forms.next().expect("an id"));
                let plural: &mut Option<String> = messages.entry(id).or_default();
                *plural = forms.next().or(plural.take());
            }
        }
    }
    messages
}

fn unescaped(escape: &Captures) -> String {
    match &escape[1] {
        "n" => "\n".to_owned(),
        "t" => "\t".to_owned(),
        line_break if line_break.trim().is_empty() => String::new(),
        code if code.starts_with('u') => {
            let number = u32::from_str_radix(code.trim_matches(['u', '{', '}']), 16).expect("hex");
            char::from_u32(number).expect("a character").to_string()
        }
        other => other.to_owned(),
    }
}

fn catalogues() -> Vec<(PathBuf, Catalog)> {
    let files = files_in(&Path::new(WORKSPACE).join("server/locales"), "po");
    assert_eq!(files.len() + 1, gnumber_server::locales().count(), "the server reads each one");
    files.into_iter().map(|path| (path.clone(), polib::po_file::parse(&path).expect("a catalogue"))).collect()
}

fn id_of(message: &dyn MessageView) -> String {
    message.msgctxt().map_or_else(|| message.msgid().to_owned(), |context| format!("{context}|{}", message.msgid()))
}

fn forms_of(message: &dyn MessageView) -> Vec<String> {
    message.msgstr_plural().cloned().unwrap_or_else(|_| vec![message.msgstr().expect("a form").to_owned()])
}

/// An entry to paste into a catalogue.
fn blank_entry(id: &str, plural: Option<&String>) -> String {
    let (context, english) = gnumber_protocol::Locale::split_context(id);
    let context = context.map(|context| format!("msgctxt {context:?}\n")).unwrap_or_default();
    match plural {
        Some(plural) => format!("{context}msgid {english:?}\nmsgid_plural {plural:?}\nmsgstr[0] \"\"\n"),
        None => format!("{context}msgid {english:?}\nmsgstr \"\"\n"),
    }
}

#[test]
fn no_message_is_missing_or_unused() {
    let used = used_messages();
    for (path, catalogue) in catalogues() {
        let unused = Vec::from_iter(catalogue.messages().map(id_of).filter(|id| !used.contains_key(id)));
        assert!(unused.is_empty(), "Delete these from {}: {unused:#?}", path.display());

        let finished = catalogue.messages().filter(|message| message.is_translated() && !message.is_fuzzy());
        let translated = BTreeSet::from_iter(finished.map(id_of));
        let missing = used.iter().filter(|(id, _)| !translated.contains(*id));
        let entries = Vec::from_iter(missing.map(|(id, plural)| blank_entry(id, plural.as_ref())));
        assert!(entries.is_empty(), "Translate these in {}:\n\n{}", path.display(), entries.join("\n"));
    }
}

#[test]
fn every_translation_has_its_messages_values() {
    let piece = regex(r"\{\{|\}\}|\{\w+\}|[{}]");
    let values = |form: &str| -> BTreeSet<String> {
        piece.find_iter(form).map(|found| found.as_str().to_owned()).filter(|it| it != "{{" && it != "}}").collect()
    };
    for (_, catalogue) in catalogues() {
        for message in catalogue.messages() {
            let english = values(message.msgid_plural().unwrap_or(message.msgid()));
            let forms = forms_of(message);
            // One form may spell its count out, as in "a round".
            assert_eq!(values(&forms.concat()), english, "{}", id_of(message));
            assert!(message.is_singular() || forms.len() == catalogue.metadata.plural_rules.nplurals, "{forms:?}");
        }
    }
}

#[test]
fn chinese_has_full_width_punctuation() {
    let half_width = regex(r"[一-鿿][,;:?!()]|[一-鿿]\.(\s|$)|\([一-鿿]");
    let catalogue = polib::po_file::parse(&Path::new(WORKSPACE).join("server/locales/zh.po")).expect("a catalogue");
    let wrong = Vec::from_iter(catalogue.messages().flat_map(forms_of).filter(|form| half_width.is_match(form)));
    assert!(wrong.is_empty(), "{wrong:#?}");
}
