//! Importing a class list, and handing out the tokens, which the server shows only once.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use gnumber_engine::record::{id_cell, sheet, text_cell};
use gnumber_protocol::{LeagueId, Name};
use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;
use tempfile::NamedTempFile;

use super::{
    download::draft_of,
    remote::{Remote, plain},
};
use crate::{record_file::read_within, stderr::say, table, usage::wrong_usage};

#[derive(clap::Args)]
pub(super) struct Import {
    /// The league's id
    id: LeagueId,
    /// CSV or TSV with a header, or one name a line; - is standard input
    file: PathBuf,
    #[command(flatten)]
    options: ImportOptions,
}

#[derive(clap::Args)]
pub(super) struct ImportOptions {
    /// Save the tokens and links as a new CSV file, instead of printing them
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Show real names on the board, where the list has no display name; otherwise one is made up
    #[arg(long)]
    show_names: bool,
}

#[derive(Deserialize)]
pub(super) struct Handout {
    pub(super) seat: usize,
    pub(super) name: Name,
    real_name: Option<String>,
    student_id: Option<String>,
    pub(super) token: String,
    pub(super) link: String,
}

/// An import whose files are in order, so that no token is made that cannot be saved.
pub(super) struct Importer {
    list: Vec<u8>,
    list_path: PathBuf,
    show_names: bool,
    out: Option<(NamedTempFile, PathBuf)>,
}

impl Importer {
    /// For the commands that take `--roster`.
    pub(super) fn if_wanted(roster: Option<PathBuf>, options: ImportOptions) -> anyhow::Result<Option<Self>> {
        if roster.is_none() && (options.out.is_some() || options.show_names) {
            return Err(wrong_usage("--out and --show-names go with --roster"));
        }
        roster.map(|list| Self::new(&list, options)).transpose()
    }

    pub(super) fn new(list_path: &Path, options: ImportOptions) -> anyhow::Result<Self> {
        let list = read_within(list_path, gnumber_server::CLASS_LIST_BYTES)?;
        let prepare = |path: PathBuf| {
            ensure!(!path.exists(), "{} exists, and may hold tokens that cannot be shown again", path.display());
            Ok((draft_of(&path)?, path))
        };
        let out = options.out.map(prepare).transpose()?;
        Ok(Self { list, list_path: list_path.into(), show_names: options.show_names, out })
    }

    pub(super) fn send(&self, remote: &Remote, id: &LeagueId) -> anyhow::Result<Value> {
        let request =
            remote.order(Method::POST, &remote.route(id, "/roster"))?.query(&[("show_names", self.show_names)]);
        remote
            .call(request.body(self.list.clone()))
            .with_context(|| format!("cannot import {}", self.list_path.display()))
    }

    /// Saves the tokens if asked to, and returns what to print.
    pub(super) fn hand_out(self, answer: &Value) -> anyhow::Result<String> {
        let handouts = Vec::<Handout>::deserialize(&answer["players"])?;
        let notes = answer["notes"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let notes: String = notes.map(|note| format!("Note: {}\n", plain(note))).collect();
        let seated = format!("{notes}Students seated: {}.", handouts.len());
        if let Some((draft, path)) = self.out {
            match save(&handouts, draft, &path) {
                Ok(()) => return Ok(format!("{seated} Their tokens and links are in {}.", path.display())),
                Err(error) => say!("warning: cannot write {}, so the tokens follow: {error}", path.display()),
            }
        }
        let row = |handout: &Handout| cells(handout, plain, plain);
        let header = ["Name", "Real name", "Student id", "Token", "Link"];
        let table = table::columns(&header, &[0, 1, 2, 3, 4], handouts.iter().map(row));
        Ok(format!("{table}\n\n{seated} Keep these tokens: they cannot be shown again."))
    }
}

fn cells(handout: &Handout, text: fn(&str) -> String, id: fn(&str) -> String) -> Vec<String> {
    let Handout { name, real_name, student_id, token, link, .. } = handout;
    let [real_name, student_id] = [real_name, student_id].map(|part| part.as_deref().unwrap_or_default());
    vec![id(name), text(real_name), id(student_id), text(token), text(link)]
}

fn save(handouts: &[Handout], mut draft: NamedTempFile, path: &Path) -> std::io::Result<()> {
    let header = ["name", "real_name", "student_id", "token", "link"].map(String::from).to_vec();
    let rows = handouts.iter().map(|handout| cells(handout, |text| text_cell(text).into(), |id| id_cell(id).into()));
    draft.write_all(sheet(std::iter::once(header).chain(rows)).as_bytes())?;
    draft.persist_noclobber(path)?.sync_all()
}

pub(super) fn import(remote: &Remote, args: Import) -> anyhow::Result<()> {
    let importer = Importer::new(&args.file, args.options)?;
    let seated = importer.send(remote, &args.id)?;
    remote.report(&seated, importer.hand_out(&seated)?)
}
