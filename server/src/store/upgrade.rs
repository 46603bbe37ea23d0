//! What an upgrade needs besides its SQL.

use std::{path::Path, sync::Arc};

use serde_json::{Value, json};
use sqlx::{AnyConnection, Connection, query, query_as};
use tempfile::NamedTempFile;

use super::{OpenError, Write};
use crate::model::{PersonId, SeatRecord};

/// An older version refuses an upgraded database, so an SQLite file is first copied, to make going back possible.
pub(super) async fn copy_aside(connection: &mut AnyConnection, database: &Path) -> Result<(), OpenError> {
    let time = jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%SZ");
    let copy = database.with_added_extension(format!("before-{}-{time}", env!("CARGO_PKG_VERSION")));
    let draft = NamedTempFile::new_in(database.parent().unwrap_or(database))?;
    query("VACUUM INTO $1").bind(draft.path().to_string_lossy().into_owned()).execute(connection).await?;
    draft.as_file().sync_all()?;
    draft.persist(&copy).map_err(|error| error.error)?;
    tracing::info!(copy = %copy.display(), "the database is being upgraded, and its old form is kept");
    Ok(())
}

/// Stores 0.1.0's leagues again, with their people and lookups. This reads JSON, for which SQLite and PostgreSQL have no
/// SQL in common. A league that cannot be read is left as it is.
pub(super) async fn fill_lookups(connection: &mut AnyConnection) -> sqlx::Result<()> {
    let mut transaction = connection.begin().await?;
    let old = query_as::<_, (String, String)>("SELECT league, body FROM leagues WHERE kind IS NULL");
    for (uid, body) in old.fetch_all(&mut *transaction).await? {
        let seats = query_as("SELECT seat, body FROM seats WHERE league = $1").bind(&uid);
        let seats = seats.fetch_all(&mut *transaction).await?;
        for write in upgraded(uid.into(), &body, seats).unwrap_or_default() {
            write.execute(&mut transaction).await?;
        }
    }
    transaction.commit().await
}

fn upgraded(league: Arc<str>, body: &str, seats: Vec<(i64, String)>) -> Option<Vec<Write>> {
    let mut writes = vec![Write::League(serde_json::from_str(body).ok()?)];
    for (seat, body) in seats {
        let (seat, record) = (seat as usize, Arc::new(with_person(&body)?));
        writes.push(Write::People { league: Arc::clone(&league), seat, record: Arc::clone(&record) });
        writes.push(Write::Seat { league: Arc::clone(&league), seat, record });
    }
    Some(writes)
}

/// A seat had one `token` and one `identity`. Seats with the same token were carried over, and so are one person.
fn with_person(body: &str) -> Option<SeatRecord> {
    let mut seat: Value = serde_json::from_str(body).ok()?;
    let id = seat["token"].as_str().and_then(|hash| hash.get(..32)?.parse().ok()).unwrap_or_else(PersonId::new_v4);
    let person = json!({"id": id, "identity": seat["identity"], "token": seat["token"]});
    let people = if seat["seat"]["kind"] == "builtin" { json!([]) } else { json!([person]) };
    seat.as_object_mut()?.insert("people".into(), people);
    serde_json::from_value(seat).ok()
}
