//! Handing out new tokens, which the server shows only once.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use gnumber_protocol::{
    LeagueId,
    answers::{Handout, Handouts},
};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::{
    download::{draft_of, sheet_format},
    remote::{Remote, plain},
};
use crate::{stderr::say, table};

/// Where the tokens will go. It is made before the request, so that no token is made that cannot be saved.
pub(super) struct TokenFile(Option<(NamedTempFile, PathBuf)>);

impl TokenFile {
    /// Without a path, the tokens are printed.
    pub(super) fn prepare(out: Option<PathBuf>) -> anyhow::Result<Self> {
        let Some(path) = out else { return Ok(Self(None)) };
        ensure!(!path.exists(), "{} exists, and may hold tokens that cannot be shown again", path.display());
        sheet_format(&path)?;
        Ok(Self(Some((draft_of(&path)?, path))))
    }

    /// Saves the tokens if asked to, and returns what to print. `summary` says what was done.
    pub(super) fn hand_out(self, remote: &Remote, handouts: &[Handout], summary: &str) -> String {
        if let Some((draft, path)) = self.0 {
            match save(remote, handouts, draft, &path) {
                Ok(()) => return format!("{summary} Their tokens and links are in {}.", path.display()),
                Err(error) => say!("warning: cannot write {}, so the tokens follow: {error}", path.display()),
            }
        }
        let header = ["Name", "Real name", "Student id", "Token", "Link"];
        let table = table::columns(&header, &[0, 1, 2, 3, 4], handouts.iter().map(cells));
        format!("{table}\n\n{summary} Keep these tokens: they cannot be shown again.")
    }
}

fn cells(handout: &Handout) -> Vec<String> {
    vec![
        handout.name.to_string(),
        plain(handout.identity.real_name.as_deref().unwrap_or_default()),
        plain(handout.identity.student_id.as_deref().unwrap_or_default()),
        plain(handout.token.expose()),
        plain(&handout.link),
    ]
}

fn save(remote: &Remote, handouts: &[Handout], mut draft: NamedTempFile, path: &Path) -> anyhow::Result<()> {
    let request = remote.order(Method::POST, "/v1/tokens/sheet")?.query(&[("format", sheet_format(path)?)]);
    remote.copy(request.json(&json!({"players": handouts})), &mut draft)?;
    Ok(draft.persist_noclobber(path)?.sync_all()?)
}

/// What one student is given.
pub(super) fn slip(Handout { name, token, link, .. }: Handout) -> String {
    format!("Name: {name}\nToken: {}\nLink: {}", plain(token.expose()), plain(&link))
}

pub(super) fn reissue_all(remote: &Remote, id: &LeagueId, out: Option<PathBuf>) -> anyhow::Result<()> {
    let file = TokenFile::prepare(out)?;
    let answer: Value = remote.call(remote.order(Method::POST, &remote.route(id, "/tokens"))?)?;
    let Handouts { players, .. } = Handouts::deserialize(&answer)?;
    let summary = format!("Players with a new token: {}.", players.len());
    remote.report(&answer, file.hand_out(remote, &players, &summary))
}
