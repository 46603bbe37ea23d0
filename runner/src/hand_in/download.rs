//! A whole class's hand-ins: a learning platform's "download all", or a folder with one entry for each student.

use std::{collections::BTreeMap, path::Path};

use gnumber_protocol::{quoted, text};

use super::{
    files::Files,
    language::{Language, is_library},
    listing::{Limits, Listed, Reader, list_folder, list_zip},
    paths::{enclosed, ending_of, stem_of},
    platforms::{self, Part},
    problem::{Kind, Problem},
};

/// The hand-ins of a class. Only the names have been read, so a large download costs little memory.
pub struct Download<'a> {
    reader: Reader<'a>,
    platform: Option<&'static str>,
    submissions: Vec<Submission>,
}

/// What one student handed in last, and what the download says about her.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// What to call it: her name or login, or else the name of its folder or file.
    pub title: String,
    /// Her name or her team's, without any number. Canvas has only its letters, family name first: `orlovmira`.
    pub real_name: Option<String>,
    /// From Blackboard.
    pub login: Option<String>,
    /// The `ID` of Canvas's gradebook.
    pub platform_id: Option<String>,
    files: Vec<Listed>,
    problem: Option<Problem>,
}

impl Submission {
    /// Whether a student number stands as a word in its title, or in the path of one of its files. The platform's own
    /// numbers are in neither, and a number of fewer than four characters would be found by chance.
    pub fn mentions(&self, student_number: &str) -> bool {
        let number = student_number.to_lowercase();
        let mut texts = self.files.iter().map(|file| &file.path).chain([&self.title]);
        number.len() >= 4 && texts.any(|text| has_word(&text.to_lowercase(), &number))
    }
}

fn has_word(text: &str, word: &str) -> bool {
    let is_part_of_word = |character: char| character.is_ascii_alphanumeric();
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(is_part_of_word) && !text[at + word.len()..].starts_with(is_part_of_word))
}

impl<'a> Download<'a> {
    /// A zipped one.
    ///
    /// # Errors
    /// If the archive is damaged, or would unpack outside its folder.
    pub fn from_zip(bytes: &'a [u8]) -> Result<Self, Problem> {
        let (reader, listed) = list_zip(bytes, &Limits::UPLOAD)?;
        // Zipping a folder puts the folder itself into the archive.
        let inner = without_wrapper(&listed).filter(|inner| !is_one_bot(inner));
        Ok(Self::new(reader, &listed, inner.as_deref().unwrap_or(&listed)))
    }

    /// An unpacked one.
    ///
    /// # Errors
    /// If the folder cannot be read.
    pub fn from_folder(folder: &Path, limits: Limits) -> Result<Self, Problem> {
        let (reader, listed) = list_folder(folder, &limits)?;
        let mut download = Self::new(reader, &listed, &listed);
        // Links are not followed for the sandbox, and a student must not vanish because of that.
        let entries = folder.read_dir().into_iter().flatten().flatten();
        for link in entries.filter(|entry| !limits.is_trusted && entry.path().is_symlink()) {
            let problem = Some(Problem::new(Kind::BadArchive, text!("It is a link. Put a copy in its place.")));
            let title = link.file_name().to_string_lossy().into_owned();
            download.submissions.push(Submission { title, problem, ..Default::default() });
        }
        Ok(download)
    }

    /// `plain` is how the files are taken if they are no platform's.
    fn new(reader: Reader<'a>, listed: &[Listed], plain: &[Listed]) -> Self {
        let inner = without_wrapper(listed).unwrap_or_default();
        let found = [listed, &inner].into_iter().find_map(|listed| {
            let (platform, parts) = platforms::read(&Vec::from_iter(listed.iter().map(|file| &*file.path)))?;
            Some((platform, parts, listed))
        });
        let (platform, mut submissions) = match found {
            Some((platform, parts, listed)) => (Some(platform.name), by_student(listed, parts, platform.own_files)),
            None => (None, by_entry(plain.iter())),
        };
        submissions.sort_by(|a, b| a.title.cmp(&b.title));
        Self { reader, platform, submissions }
    }

    /// The platform that made it, going by the names of its files.
    pub fn platform(&self) -> Option<&'static str> {
        self.platform
    }

    /// One for each student, in the order of their titles.
    pub fn submissions(&self) -> &[Submission] {
        &self.submissions
    }

    /// One student's files, under the names that she gave them.
    ///
    /// # Errors
    /// If they cannot be read, or are past a limit. That costs no other student anything.
    pub fn files(&self, submission: &Submission, limits: Limits) -> Result<Files, Problem> {
        submission.problem.clone().map_or_else(|| self.reader.read(&submission.files, &limits), Err)
    }
}

/// The same files, seen from inside the one folder that holds them all.
fn without_wrapper(listed: &[Listed]) -> Option<Vec<Listed>> {
    let wrapper = listed.first()?.path.split_inclusive('/').next().filter(|first| first.ends_with('/'))?;
    listed.iter().map(|file| Some(file.renamed(file.path.strip_prefix(wrapper)?))).collect()
}

fn is_one_bot(listed: &[Listed]) -> bool {
    let mut top_files = listed.iter().filter(|file| !file.path.contains('/'));
    top_files.any(|file| matches!(&*stem_of(&file.path).to_lowercase(), "bot" | "main" | "get_numbers"))
}

/// Each folder, and each file beside the folders, is one hand-in.
fn by_entry<'a>(listed: impl Iterator<Item = &'a Listed>) -> Vec<Submission> {
    let mut entries = BTreeMap::<&str, Submission>::new();
    for file in listed.filter(|file| !file.path.is_empty() && !file.path.starts_with('.')) {
        let (entry, title, path) = match file.path.split_once('/') {
            Some((folder, inside)) => (folder, folder, inside),
            None => (&*file.path, stem_of(&file.path), &*file.path),
        };
        // A teacher may keep a starter's library beside the hand-ins.
        if entry != "gnumber" && !is_library(entry) {
            let submission =
                entries.entry(entry).or_insert_with(|| Submission { title: title.to_owned(), ..Default::default() });
            submission.files.extend((!path.is_empty()).then(|| file.renamed(path)));
        }
    }
    entries.into_values().collect()
}

fn by_student(listed: &[Listed], parts: Vec<Option<Part>>, own_files: &[&str]) -> Vec<Submission> {
    let mut students = BTreeMap::<String, Vec<(Part, &Listed)>>::new();
    let mut others = Vec::new();
    for (file, part) in listed.iter().zip(parts) {
        match part {
            Some(part) => students.entry(part.student.clone()).or_default().push((part, file)),
            None if own_files.contains(&&*file.path) => {}
            None => others.push(file),
        }
    }
    students.into_values().map(latest_attempt).chain(by_entry(others.into_iter())).collect()
}

fn latest_attempt(mut parts: Vec<(Part, &Listed)>) -> Submission {
    parts.sort_by_key(|(part, file)| (part.time, part.serial, &file.path));
    let Some((last, _)) = parts.last() else { return Submission::default() };
    let title = last.real_name.clone().or(last.login.clone()).unwrap_or_default();
    let real_name = last.real_name.as_deref().map(without_numbers);
    let login = last.login.clone();
    let platform_id = last.platform_id.clone();
    let mut submission = Submission { title, real_name, login, platform_id, ..Default::default() };

    let (latest, earlier): (Vec<_>, Vec<_>) = parts.iter().partition(|(part, _)| part.attempt == last.attempt);
    if let Some((other, _)) = earlier.iter().find(|(part, _)| part.time.is_none() || part.time == last.time) {
        let first = quoted(&other.attempt);
        let second = quoted(&last.attempt);
        let message = text!(
            "It is not clear whether the attempt of {first} or of {second} is later. Delete the earlier.",
            first,
            second
        );
        submission.problem = Some(Problem::new(Kind::NoBot, message));
    }
    for (part, file) in latest {
        for name in names_of(part) {
            match enclosed(name) {
                Ok(path) => submission.files.extend((!path.is_empty()).then(|| file.renamed(&path))),
                Err(problem) => submission.problem = Some(problem),
            }
        }
    }
    submission
}

/// `S1001_Mira_Orlov` and `S1001 - Mira Orlov` become `Mira Orlov`. `Team 7` stays.
fn without_numbers(name: &str) -> String {
    let words = name.split([' ', '_']).filter(|word| !matches!(*word, "" | "-"));
    Vec::from_iter(words.filter(|word| word.matches(|character: char| character.is_ascii_digit()).count() < 4))
        .join(" ")
}

/// Code that was sent again gets its first name back. Data may really be called `model-2.txt`, so it is kept under both.
fn names_of(part: &Part) -> Vec<&String> {
    match (&part.name_sent_again, &part.name) {
        (Some(first), Some(name)) if Language::of(name).is_none() && ending_of(name) != "zip" => vec![first, name],
        (Some(name), _) | (None, Some(name)) => vec![name],
        (None, None) => Vec::new(),
    }
}
