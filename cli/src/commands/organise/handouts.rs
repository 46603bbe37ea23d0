//! Handing out new tokens, which the server shows only once.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::ensure;
use gnumber_engine::record::{id_cell, sheet, text_cell};
use gnumber_protocol::answers::Handout;
use tempfile::NamedTempFile;

use super::{download::draft_of, remote::plain};
use crate::{stderr::say, table};

/// Where the tokens will go. It is made before the request, so that no token is made that cannot be saved.
pub(super) struct TokenFile(Option<(NamedTempFile, PathBuf)>);

impl TokenFile {
    /// Without a path, the tokens are printed.
    pub(super) fn prepare(out: Option<PathBuf>) -> anyhow::Result<Self> {
        let Some(path) = out else { return Ok(Self(None)) };
        ensure!(!path.exists(), "{} exists, and may hold tokens that cannot be shown again", path.display());
        Ok(Self(Some((draft_of(&path)?, path))))
    }

    /// Saves the tokens if asked to, and returns what to print. `summary` says what was done.
    pub(super) fn hand_out(self, handouts: &[Handout], summary: &str) -> String {
        if let Some((draft, path)) = self.0 {
            match save(handouts, draft, &path) {
                Ok(()) => return format!("{summary} Their tokens and links are in {}.", path.display()),
                Err(error) => say!("warning: cannot write {}, so the tokens follow: {error}", path.display()),
            }
        }
        let row = |handout: &Handout| cells(handout, plain, plain);
        let header = ["Name", "Real name", "Student id", "Token", "Link"];
        let table = table::columns(&header, &[0, 1, 2, 3, 4], handouts.iter().map(row));
        format!("{table}\n\n{summary} Keep these tokens: they cannot be shown again.")
    }
}

fn cells(handout: &Handout, text: fn(&str) -> String, id: fn(&str) -> String) -> Vec<String> {
    let Handout { name, identity, token, link, .. } = handout;
    let [real_name, student_id] =
        [&identity.real_name, &identity.student_id].map(|part| part.as_deref().unwrap_or_default());
    vec![id(name), text(real_name), id(student_id), text(token.expose()), text(link)]
}

fn save(handouts: &[Handout], mut draft: NamedTempFile, path: &Path) -> std::io::Result<()> {
    let header = ["name", "real_name", "student_id", "token", "link"].map(String::from).to_vec();
    let rows = handouts.iter().map(|handout| cells(handout, |text| text_cell(text).into(), |id| id_cell(id).into()));
    draft.write_all(sheet(std::iter::once(header).chain(rows)).as_bytes())?;
    draft.persist_noclobber(path)?.sync_all()
}
