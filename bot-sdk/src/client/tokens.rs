//! Tokens on disk, which let a bot that is started again return to its seat.
//!
//! Every client names the file by the rule in docs/starters.md, and is tested on `fixtures/token-files.json`.

use std::{
    fs::{DirBuilder, File, OpenOptions, TryLockError},
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
};

use gnumber_protocol::{LeagueId, Name, Token, limits::TOKEN_CHARS};
use sha2::{Digest, Sha256};

use super::{Address, Error};

/// The folder for tokens and the default database: `GNUMBER_HOME`, or else `gnumber` in the user's data folder.
///
/// # Errors
/// If there is neither.
pub fn home() -> Result<PathBuf, Error> {
    let chosen = std::env::var_os("GNUMBER_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(dirs::data_dir()?.join("gnumber"))).ok_or_else(|| {
        Error::Setup("This user has no data folder. Set GNUMBER_HOME to a folder that you can write to.".to_owned())
    })
}

pub(super) fn fresh() -> Result<Token, Error> {
    let mut secret = [0; 24];
    getrandom::fill(&mut secret).map_err(no_randomness)?;
    Ok(Token::new(hex::encode(secret)))
}

pub(super) fn no_randomness(error: getrandom::Error) -> Error {
    Error::System(io::Error::other(error.to_string()))
}

pub(super) struct SavedToken {
    pub(super) token: Token,
    /// While this is open, no other bot on this machine takes the same seat.
    pub(super) claim: File,
}

impl SavedToken {
    /// The token of `name` on this server, made and saved now if there is none.
    ///
    /// It is the same for every port, so that changing between TCP and HTTP keeps the seat, and for every league,
    /// because a league that is run again has a new id and the old tokens.
    pub(super) fn claim(home: &Path, server: &Address, league: &LeagueId, name: &str) -> Result<Self, Error> {
        let folder = home.join("tokens");
        let not_saved = |cause| Error::TokenNotSaved { folder: folder.clone(), cause };
        let FileNames { present, own_old, cpp_old } = file_names(server, name);

        // Another port may be another server, with a league of the same id.
        let claim = open_private(&folder, &format!("{present}.{}.{league}.lock", server.port())).map_err(not_saved)?;
        // Some network drives cannot lock. There the server still tells the earlier of two bots that it was replaced.
        if let Err(TryLockError::WouldBlock) = claim.try_lock() {
            return Err(Error::AlreadyPlaying { name: name.to_owned(), league: league.to_string() });
        }
        let saved = |file: &str| read(&File::open(folder.join(file)).ok()?);
        let spare = saved(&own_old).or_else(|| saved(&cpp_old)).map_or_else(fresh, Ok)?;
        let token = open_private(&folder, &present).and_then(|file| read_or_write(file, spare)).map_err(not_saved)?;
        Ok(Self { token: saved(&own_old).unwrap_or(token), claim })
    }
}

/// The names that a token's file may have.
struct FileNames {
    /// What every client calls it.
    present: String,
    /// What version 0.1.0 of this client called it.
    own_old: String,
    /// What version 0.1.0 of the C++ starter called it.
    cpp_old: String,
}

fn file_name(host: &str, name: &str) -> String {
    hex::encode(&Sha256::digest(format!("{host}\n{name}"))[..16])
}

fn file_names(server: &Address, name: &str) -> FileNames {
    let host = server.host().to_lowercase();
    let host = if matches!(&*host, "127.0.0.1" | "::1") { "localhost" } else { &host };
    let spaced = Vec::from_iter(name.split(' ').filter(|word| !word.is_empty())).join(" ");
    let lower: String = spaced.chars().filter_map(|letter| letter.to_lowercase().next()).collect();
    FileNames {
        present: file_name(host, &lower),
        own_old: file_name(if server.is_loopback() { "localhost" } else { host }, &Name::lossy(name).key()),
        cpp_old: file_name(host, &spaced.to_ascii_lowercase()),
    }
}

/// A token is plain ASCII, so whatever an editor has added around it is dropped.
fn read(file: &File) -> Option<Token> {
    let mut bytes = Vec::new();
    file.take(1024).read_to_end(&mut bytes).ok()?;
    let token: String = bytes.into_iter().filter(u8::is_ascii_graphic).map(char::from).collect();
    TOKEN_CHARS.contains(&token.len()).then(|| Token::new(token))
}

fn read_or_write(mut file: File, spare: Token) -> io::Result<Token> {
    // The same name may be starting in another league at this moment.
    let _ = file.lock();
    if let Some(saved) = read(&file) {
        return Ok(saved);
    }
    file.set_len(0)?;
    file.rewind()?;
    file.write_all(format!("{}\n", spare.expose()).as_bytes())?;
    file.sync_all()?;
    Ok(spare)
}

/// On Windows the user's data folder is private already.
fn open_private(folder: &Path, name: &str) -> io::Result<File> {
    let mut folders = DirBuilder::new();
    let mut file = OpenOptions::new();
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    }
    folders.recursive(true).create(folder)?;
    file.read(true).write(true).create(true).truncate(false).open(folder.join(name))
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    fn claim(home: &Path, server: &str, league: &str, name: &str) -> Result<SavedToken, Error> {
        SavedToken::claim(home, &server.parse().unwrap(), &league.parse().unwrap(), name)
    }

    #[test]
    fn a_token_is_saved_where_every_client_looks() {
        let rows: Vec<HashMap<String, String>> =
            serde_json::from_str(include_str!("../../fixtures/token-files.json")).unwrap();
        for row in rows {
            let home = tempfile::tempdir().unwrap();
            claim(home.path(), &format!("tcp://{}", row["host"]), "main", &row["name"]).unwrap();
            assert!(home.path().join("tokens").join(&row["file"]).exists(), "{row:?}");
        }
    }

    #[test]
    fn two_running_bots_never_share_a_seat() {
        let home = tempfile::tempdir().unwrap();
        let claim = |league| claim(home.path(), "tcp://localhost", league, "ada");
        let running = claim("main").unwrap();
        assert!(matches!(claim("main"), Err(Error::AlreadyPlaying { .. })));
        assert!(claim("other").is_ok());
        drop(running);
        assert!(claim("main").is_ok());
    }

    #[test]
    fn two_servers_on_one_host_have_a_seat_each() {
        let home = tempfile::tempdir().unwrap();
        let claims = ["tcp://localhost:6181", "tcp://localhost:7181"].map(|url| claim(home.path(), url, "main", "ada"));
        assert!(claims.iter().all(Result::is_ok));
    }

    #[test]
    fn an_edited_file_is_read_and_a_cut_one_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let read = |content: &str| {
            std::fs::write(folder.path().join("token"), content).unwrap();
            read_or_write(open_private(folder.path(), "token").unwrap(), Token::new("spare")).unwrap()
        };
        assert_eq!(read("\u{feff}a-token-of-twenty-four-characters\r\n").expose(), "a-token-of-twenty-four-characters");
        assert_eq!(read("a-tok").expose(), "spare");
        assert_eq!(std::fs::read_to_string(folder.path().join("token")).unwrap(), "spare\n");
    }

    #[cfg(unix)]
    #[test]
    fn only_its_owner_can_read_a_token() {
        use std::os::unix::fs::PermissionsExt;

        let home = tempfile::tempdir().unwrap();
        claim(home.path(), "tcp://localhost", "main", "ada").unwrap();
        let files = std::fs::read_dir(home.path().join("tokens")).unwrap();
        let modes: Vec<u32> =
            files.map(|file| file.unwrap().metadata().unwrap().permissions().mode() & 0o777).collect();
        assert_eq!(modes, [0o600, 0o600]);
    }
}
