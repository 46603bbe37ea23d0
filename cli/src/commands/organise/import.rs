//! Importing a class list.

use std::path::{Path, PathBuf};

use anyhow::Context;
use gnumber_protocol::{LeagueId, answers::Handouts};
use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;

use super::{
    handouts::TokenFile,
    remote::{Remote, plain},
};
use crate::{record_file::read_within, usage::wrong_usage};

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

/// An import whose files are in order, so that no token is made that cannot be saved.
pub(super) struct Importer {
    list: Vec<u8>,
    list_path: PathBuf,
    show_names: bool,
    out: TokenFile,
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
        let out = TokenFile::prepare(options.out)?;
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
        let Handouts { players, notes, .. } = Handouts::deserialize(answer)?;
        let notes: String = notes.iter().map(|note| format!("Note: {}\n", plain(note))).collect();
        Ok(self.out.hand_out(&players, &format!("{notes}Students seated: {}.", players.len())))
    }
}

pub(super) fn import(remote: &Remote, args: Import) -> anyhow::Result<()> {
    let importer = Importer::new(&args.file, args.options)?;
    let seated = importer.send(remote, &args.id)?;
    remote.report(&seated, importer.hand_out(&seated)?)
}
