//! The server's own tokens. Each is in a variable, or else is generated once and kept in a private file.

use std::{
    env, fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use gnumber_protocol::{Token, answers::About};
use reqwest::Method;

use crate::link::{Link, LinkError, is_on_this_machine};

pub(crate) const ORGANISER: SavedToken = SavedToken {
    whose: "the organiser's",
    variable: "GNUMBER_ADMIN_TOKEN",
    file_name: "organiser-token",
    fingerprint: |about| about.server,
};
pub(crate) const RUNNER: SavedToken = SavedToken {
    whose: "the runners'",
    variable: "GNUMBER_RUNNER_TOKEN",
    file_name: "runner-token",
    fingerprint: |about| about.runners,
};

pub(crate) struct SavedToken {
    pub(crate) whose: &'static str,
    pub(crate) variable: &'static str,
    file_name: &'static str,
    /// Where a server publishes the fingerprint of its own.
    fingerprint: fn(About) -> Option<String>,
}

pub(crate) struct FoundToken {
    pub(crate) token: Token,
    /// None if it came from the environment.
    pub(crate) file: Option<PathBuf>,
}

impl SavedToken {
    /// A token from the environment was given for this command. A saved one is only for the server that saved it.
    pub(crate) async fn may_send(&self, found: &FoundToken, link: &Link) -> Result<bool, LinkError> {
        if found.file.is_none() {
            return Ok(true);
        }
        // A fingerprint is public, so another machine could repeat it.
        if !is_on_this_machine(&link.server) {
            return Ok(false);
        }
        let about = link.json(link.request(Method::GET, "/v1/server")).await?;
        Ok((self.fingerprint)(about) == gnumber_server::fingerprint(&found.token))
    }
    fn file(&self) -> anyhow::Result<PathBuf> {
        Ok(gnumber_sdk::client::home()?.join(self.file_name))
    }

    /// The token, if there is one yet.
    pub(crate) fn find(&self) -> anyhow::Result<Option<FoundToken>> {
        if let Some(token) = env::var(self.variable).ok().as_deref().and_then(token_in) {
            return Ok(Some(FoundToken { token, file: None }));
        }
        let file = self.file()?;
        match fs::read_to_string(&file) {
            Ok(text) => Ok(token_in(&text).map(|token| FoundToken { token, file: Some(file) })),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("cannot read {} token in {}", self.whose, file.display())),
        }
    }

    pub(crate) fn find_or_create(&self) -> anyhow::Result<FoundToken> {
        if let Some(found) = self.find()? {
            return Ok(found);
        }
        let token = gnumber_server::new_token();
        let file = self.file()?;
        let Self { whose, variable, .. } = self;
        save(&token, &file).with_context(|| {
            format!("cannot keep {whose} token in {} (set GNUMBER_HOME, or {variable})", file.display())
        })?;
        Ok(FoundToken { token, file: Some(file) })
    }
}

fn token_in(text: &str) -> Option<Token> {
    Some(text.trim_start_matches('\u{feff}').trim()).filter(|secret| !secret.is_empty()).map(Token::new)
}

fn save(token: &Token, file: &Path) -> std::io::Result<()> {
    let folder = file.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // A temporary file is readable by its owner alone, and takes its final name only once it is whole.
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{}", token.expose())?;
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    Ok(())
}
