//! The leagues of 0.1.0 had no lookups, and their seats had no people.

use std::sync::Arc;

use serde_json::{Value, json};
use sqlx::{AnyConnection, query_as};
use uuid::Uuid;

use crate::{model::SeatRecord, store::Write};

pub(super) async fn fill(connection: &mut AnyConnection) -> sqlx::Result<()> {
    let old = query_as::<_, (String, String)>("SELECT league, body FROM leagues WHERE kind IS NULL");
    for (uid, body) in old.fetch_all(&mut *connection).await? {
        let seats = query_as("SELECT seat, body FROM seats WHERE league = $1").bind(&uid);
        let seats = seats.fetch_all(&mut *connection).await?;
        for write in upgraded(uid.into(), &body, seats).unwrap_or_default() {
            write.execute(connection).await?;
        }
    }
    Ok(())
}

fn upgraded(league: Arc<str>, body: &str, seats: Vec<(i64, String)>) -> Option<Vec<Write>> {
    let mut writes = vec![Write::League(serde_json::from_str(body).ok()?)];
    for (seat, body) in seats {
        let seat = seat as usize;
        let record = Arc::new(with_person(&body)?);
        writes.push(Write::Guest { league: Arc::clone(&league), seat, record: Arc::clone(&record) });
        writes.push(Write::Seat { league: Arc::clone(&league), seat, record });
    }
    Some(writes)
}

/// A seat had one `token` and one `identity`. Seats with the same token were carried over, and so are one person.
fn with_person(body: &str) -> Option<SeatRecord> {
    let mut seat: Value = serde_json::from_str(body).ok()?;
    let id = seat["token"].as_str().and_then(|hash| hash.get(..32)?.parse().ok()).unwrap_or_else(Uuid::new_v4);
    let person = json!({"id": id, "identity": seat["identity"], "token": seat["token"], "secret": seat["secret"]});
    let people = if seat["seat"]["kind"] == "builtin" { json!([]) } else { json!([person]) };
    seat.as_object_mut()?.insert("people".into(), people);
    serde_json::from_value(seat).ok()
}
