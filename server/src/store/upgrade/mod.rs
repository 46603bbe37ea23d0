//! What an upgrade needs besides its SQL: work on JSON, for which SQLite and PostgreSQL have no SQL in common.
//!
//! A league or a contest that cannot be read is left as it is, so that it is named as damaged and can be deleted.

mod contests;
mod courses;
mod lookups;
mod rosters;
mod sets;
mod students;

use std::{fs, io::ErrorKind, path::Path};

use sqlx::{AnyConnection, query};

use super::{OpenError, sqlite};

/// An older version refuses an upgraded database, so an SQLite file is first copied, to make going back possible.
///
/// An upgrade that fails leaves the database as it was, so the next try replaces the copy.
pub(super) async fn copy_aside(connection: &mut AnyConnection, database: &Path) -> Result<(), OpenError> {
    let copy = database.with_added_extension(concat!("before-", env!("CARGO_PKG_VERSION")));
    let draft = copy.with_added_extension("partial");
    fs::remove_file(&draft).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
    sqlite::create_private(&draft)?;
    let copied = query("VACUUM INTO $1").bind(draft.to_string_lossy().into_owned()).execute(connection).await;
    copied.inspect_err(|_| drop(fs::remove_file(&draft)))?;
    fs::File::options().write(true).open(&draft)?.sync_all()?;
    fs::rename(&draft, &copy)?;
    tracing::info!(copy = %copy.display(), "the database is being upgraded, and its old form is kept");
    Ok(())
}

/// Converts the rows of a database that had had this many migrations. Call it in the transaction that ran the others.
pub(super) async fn convert_rows(connection: &mut AnyConnection, migrations_before: usize) -> sqlx::Result<()> {
    if migrations_before < 6 {
        lookups::fill(connection).await?;
        let rosters = rosters::read(connection).await?;
        let classes = courses::make(connection, &rosters).await?;
        contests::convert(connection, &rosters, &classes).await?;
    }
    Ok(())
}
