//! The part of the migrations that reads JSON, for which SQLite and PostgreSQL have no SQL in common.

use sqlx::{AnyConnection, Connection, query_scalar};

use super::Write;

/// Stores 0.1.0's leagues again, which fills in their lookups. One that cannot be read is left as it is.
pub(super) async fn fill_lookups(connection: &mut AnyConnection) -> sqlx::Result<()> {
    let mut transaction = connection.begin().await?;
    let old = query_scalar::<_, String>("SELECT body FROM leagues WHERE kind IS NULL");
    for body in old.fetch_all(&mut *transaction).await? {
        if let Ok(record) = serde_json::from_str(&body) {
            Write::League(record).execute(&mut transaction).await?;
        }
    }
    transaction.commit().await
}
