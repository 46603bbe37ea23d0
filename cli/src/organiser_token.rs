//! The organiser's token: `GNUMBER_ADMIN_TOKEN`, or else one that is generated once and kept in a private file.

use std::{
    env, fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use gnumber_protocol::Token;

pub(crate) const VARIABLE: &str = "GNUMBER_ADMIN_TOKEN";

pub(crate) struct OrganiserToken {
    pub(crate) token: Token,
    /// None if it came from the environment.
    pub(crate) file: Option<PathBuf>,
}

fn file() -> anyhow::Result<PathBuf> {
    Ok(gnumber_sdk::client::home()?.join("organiser-token"))
}

fn token_in(text: &str) -> Option<Token> {
    Some(text.trim_start_matches('\u{feff}').trim()).filter(|secret| !secret.is_empty()).map(Token::new)
}

/// The token, if there is one yet.
pub(crate) fn find() -> anyhow::Result<Option<OrganiserToken>> {
    if let Some(token) = env::var(VARIABLE).ok().as_deref().and_then(token_in) {
        return Ok(Some(OrganiserToken { token, file: None }));
    }
    let file = file()?;
    match fs::read_to_string(&file) {
        Ok(text) => Ok(token_in(&text).map(|token| OrganiserToken { token, file: Some(file) })),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read the organiser's token in {}", file.display())),
    }
}

pub(crate) fn find_or_create() -> anyhow::Result<OrganiserToken> {
    if let Some(found) = find()? {
        return Ok(found);
    }
    let (token, file) = (gnumber_server::new_token(), file()?);
    save(&token, &file).with_context(|| {
        format!("cannot keep the organiser's token in {} (set GNUMBER_HOME, or {VARIABLE})", file.display())
    })?;
    Ok(OrganiserToken { token, file: Some(file) })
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
