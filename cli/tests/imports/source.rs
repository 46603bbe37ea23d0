//! Finds which files of a crate use which. Test code is left out.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A module's path below the crate's root.
pub(crate) type Module = Vec<String>;
type ReadFile<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Default)]
pub(crate) struct Crate(BTreeMap<Module, Contents>);

#[derive(Default)]
struct Contents {
    /// The module itself, unless it is written inside another's file.
    file: Module,
    /// The names that `use` brings in, each with its path.
    names: BTreeMap<String, Vec<String>>,
    /// Every path in its code and its private imports. A re-export alone is no use.
    paths: Vec<Vec<String>>,
}

impl Crate {
    /// `read_file` takes a path below `src/`.
    pub(crate) fn read(read_file: ReadFile) -> Self {
        let mut source = Self::default();
        source.read_module(Module::new(), read_file);
        source
    }

    /// Pairs of a file and another whose items it uses, with re-exports followed to the file that has the item.
    pub(crate) fn imports(&self) -> BTreeSet<(Module, Module)> {
        let pairs = self.0.iter().flat_map(|(module, contents)| {
            let targets = contents.paths.iter().map(|path| self.resolve(module, path));
            targets.map(|target| (contents.file.clone(), self.0[&target].file.clone()))
        });
        pairs.filter(|(from, to)| from != to).collect()
    }

    fn resolve(&self, module: &[String], path: &[String]) -> Module {
        let Some((first, rest)) = path.split_first() else { return module.to_vec() };
        let child = [module, &path[..1]].concat();
        match (first.as_str(), self.0[module].names.get(first)) {
            ("crate", _) => self.resolve(&[], rest),
            ("super", _) => self.resolve(&module[..module.len() - 1], rest),
            ("self", _) => self.resolve(module, rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            (_, Some(full)) if full[0] != *first => self.resolve(module, &[full, rest].concat()),
            _ => module.to_vec(),
        }
    }

    fn read_module(&mut self, module: Module, read_file: ReadFile) {
        let stem = module.join("/");
        let files = match stem.as_str() {
            "" => ["lib.rs".to_owned(), "main.rs".to_owned()],
            _ => [format!("{stem}.rs"), format!("{stem}/mod.rs")],
        };
        let text = files.iter().find_map(|file| read_file(file)).unwrap_or_else(|| panic!("none of {files:?} exists"));
        self.0.insert(module.clone(), Contents { file: module.clone(), ..Contents::default() });
        self.scan(&module, text.parse().expect("Rust source"), read_file);
    }

    fn contents(&mut self, module: &Module) -> &mut Contents {
        self.0.entry(module.clone()).or_default()
    }

    fn scan(&mut self, module: &Module, code: TokenStream, read_file: ReadFile) {
        let tokens = Vec::from_iter(code);
        let words = Vec::from_iter(tokens.iter().map(word));
        let word_at = |at: usize| words.get(at).map_or("", String::as_str);
        let mut at = 0;
        while at < tokens.len() {
            let next = |ends: &[&str]| (at..words.len()).find(|&at| ends.contains(&word_at(at))).unwrap_or(words.len());
            let before = |steps| word_at(at.wrapping_sub(steps));
            match &tokens[at] {
                _ if word_at(at) == "[cfg(test)]" => at = next(&[";", "{"]),
                _ if word_at(at) == "(" && before(1) == "pub" => {}
                TokenTree::Group(group) => self.scan(module, group.stream(), read_file),
                TokenTree::Ident(ident) if ident == "mod" => {
                    let child = [module, &words[at + 1..at + 2]].concat();
                    if let TokenTree::Group(body) = &tokens[at + 2] {
                        self.contents(&child).file = self.0[module].file.clone();
                        self.scan(&child, body.stream(), read_file);
                    } else {
                        self.read_module(child, read_file);
                    }
                    at += 2;
                }
                TokenTree::Ident(ident) if ident == "use" && word_at(at + 1) != "<" => {
                    let end = next(&[";"]);
                    let is_re_export = before(1) == "pub" || before(2) == "pub";
                    for (name, path) in leaves(&[], &tokens[at + 1..end]) {
                        self.contents(module).paths.extend((!is_re_export).then(|| path.clone()));
                        self.contents(module).names.insert(name, path);
                    }
                    at = end;
                }
                TokenTree::Ident(ident) => {
                    let mut path = vec![ident.to_string()];
                    let is_member = before(1) == "." && before(2) != ".";
                    while word_at(at + 1) == ":" && word_at(at + 2) == ":" {
                        at += 3;
                        path.push(word_at(at).to_owned());
                    }
                    // One word alone may be a variable that is named like a module.
                    let is_imported = !is_member && self.0[module].names.contains_key(&path[0]);
                    if path.len() > 1 || is_imported {
                        self.contents(module).paths.push(path);
                    }
                }
                _ => {}
            }
            at += 1;
        }
    }
}

/// A token as text. Of a group, it is only the opening bracket, unless the group is in square brackets.
fn word(token: &TokenTree) -> String {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => "{".into(),
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => "(".into(),
        _ => token.to_string().replace(' ', ""),
    }
}

/// The names that a `use` brings in, each with its whole path.
fn leaves(prefix: &[String], tree: &[TokenTree]) -> Vec<(String, Vec<String>)> {
    let mut found = Vec::new();
    for branch in tree.split(|token| word(token) == ",").filter(|branch| !branch.is_empty()) {
        let words = Vec::from_iter(branch.iter().map(word).filter(|word| ![":", "{", "self"].contains(&word.as_str())));
        let path = Vec::from_iter(prefix.iter().chain(words.iter().take_while(|word| *word != "as")).cloned());
        match branch.last() {
            Some(TokenTree::Group(group)) => found.extend(leaves(&path, &Vec::from_iter(group.stream()))),
            _ => found.extend(words.last().or(path.last()).cloned().map(|name| (name, path))),
        }
    }
    found
}
