//! Whether the server can keep its files. The database is not opened as a server opens it, since that would upgrade it.

use std::{
    fs::File,
    io::{self, ErrorKind, Read, Write},
    path::Path,
};

use anyhow::{Context, ensure};
use gnumber_server::Database;

use super::{
    finding::{Finding, Verdict},
    system::System,
};
use crate::{commands::serve::DatabaseArg, saved_token};

const SQLITE_START: &[u8] = b"SQLite format 3\0";
/// Enough to show a disk that is full.
const TRIAL_BYTES: usize = 1 << 20;

pub(super) fn folder(system: System) -> Finding {
    let tried = || {
        let home = gnumber_sdk::client::home()?;
        try_writing(&home)?;
        saved_token::ORGANISER.find()?;
        anyhow::Ok(home)
    };
    match tried() {
        Ok(home) => Verdict::Ok.on("Data folder", format!("{} can be written to.", home.display())),
        Err(error) => {
            let fix = format!("Choose a folder of your own, on a disk with room: {}", system.choose_home());
            Verdict::Fail.on("Data folder", format!("{error:#}\n{fix}"))
        }
    }
}

pub(super) fn database(chosen: &DatabaseArg) -> Finding {
    let tried = chosen.or_default().and_then(|database| match &database {
        Database::Sqlite(path) => Ok((Verdict::Ok, format!("{database} {}.", try_sqlite(path)?))),
        _ => Ok((Verdict::Note, format!("{database} was not tried. Start the server, and run `gnumber health`."))),
    });
    let fix = "Choose another file with --db.";
    let (verdict, text) = tried.unwrap_or_else(|error| (Verdict::Fail, format!("{error:#}\n{fix}")));
    verdict.on("Database", text)
}

fn try_sqlite(path: &Path) -> anyhow::Result<&'static str> {
    let path = std::path::absolute(path)?;
    try_writing(path.parent().unwrap_or(&path))?;
    let file = match File::options().read(true).write(true).open(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok("will be made at the first start"),
        opened => opened.with_context(|| format!("Cannot open {}", path.display()))?,
    };
    let mut start = Vec::new();
    file.take(SQLITE_START.len() as u64).read_to_end(&mut start)?;
    ensure!(start.is_empty() || start == SQLITE_START, "{} is not a database.", path.display());
    Ok("is there, and can be written to")
}

/// The server makes a folder that is missing, so then the nearest one above it is tried.
fn try_writing(folder: &Path) -> anyhow::Result<()> {
    let write = || -> io::Result<()> {
        let folder = std::path::absolute(folder)?;
        let mut file = tempfile::tempfile_in(folder.ancestors().find(|above| above.exists()).unwrap_or(&folder))?;
        file.write_all(&vec![1; TRIAL_BYTES])?;
        file.sync_all()
    };
    write().with_context(|| format!("Cannot write in {}", folder.display()))
}
