//! Each test runs on SQLite, and again on PostgreSQL when there is one.

#[path = "../../tests/server/database.rs"]
mod database;

use std::sync::Arc;

use gnumber_engine::{Standings, league::Phase, settle};
use gnumber_protocol::{Detail, Numbers, RoundResult, Settings};
use serde_json::json;
use sqlx::{AssertSqlSafe, raw_sql};

use self::database::TestPostgres;
use super::*;
use crate::model::{
    LeagueKind, LeagueRecord, config::Database, metrics::Metrics, receipts::ReceiptTotals, wire::EncodedResult,
};

async fn on_each_database(test: impl AsyncFn(&Database)) {
    let folder = tempfile::tempdir().unwrap();
    println!("on SQLite");
    test(&Database::Sqlite(folder.path().join("a folder/50% of #leagues.db"))).await;
    if let Some(postgres) = TestPostgres::create() {
        println!("on PostgreSQL");
        test(&Database::Postgres(postgres.url.clone())).await;
    }
}

async fn open(database: &Database) -> Result<Store, OpenError> {
    Store::open(database, Arc::new(Metrics::new())).await
}

/// Behind the store's back.
async fn execute(store: &Store, sql: &str) {
    raw_sql(AssertSqlSafe(sql)).execute(&store.readers).await.unwrap();
}

fn league(uid: &str) -> Write {
    let mut settings = Settings::default();
    settings.id = uid.parse().unwrap();
    let kind = LeagueKind::Ordinary;
    let created = jiff::Timestamp::UNIX_EPOCH;
    let record = LeagueRecord {
        uid: uid.into(),
        kind,
        settings,
        phase: Phase::Playing,
        code: None,
        created,
        actions: 0,
        transport: None,
        heat: None,
        practice: None,
        class: None,
        closes_at: None,
        seed: None,
    };
    Write::League(Box::new(record))
}

fn seat(uid: &str, seat: usize, real_name: &str) -> Write {
    let record = json!({
        "seat": {"name": format!("bot-{seat}"), "kind": "reserved", "first_round": 1, "benched": false, "removed": false},
        "people": [{"id": uuid::Uuid::nil(), "identity": {"real_name": real_name}}],
        "account": ReceiptTotals::default(),
    });
    Write::Seat { league: uid.into(), seat, record: Arc::new(serde_json::from_value(record).unwrap()) }
}

fn numbers(number: f64) -> Numbers {
    serde_json::from_value(json!([number])).unwrap()
}

/// With numbers that only an exact store gives back.
fn result(round: u64) -> RoundResult {
    let played = [5e-324, 0.1 + 0.2, round as f64 / 7.0].map(|number| Some(numbers(number)));
    settle(&Settings::default(), round, played.into(), None).unwrap()
}

fn round(uid: &str, round: u64) -> Write {
    let result = Arc::new(EncodedResult::new(result(round)));
    Write::Round { league: uid.into(), result, closed: jiff::Timestamp::now() }
}

fn standings_after(rounds: u64) -> Standings {
    let mut standings = Standings::default();
    (1..=rounds).for_each(|round| standings.record(&result(round)));
    standings
}

#[tokio::test]
async fn a_league_comes_back_as_it_was_stored() {
    const AWKWARD: &str = "Zoë 李 🎲 \0 \\ '); DROP TABLE seats; --";
    on_each_database(async |database| {
        let store = open(database).await.unwrap();
        let mut writes = vec![league("a"), seat("a", 1, "replaced"), seat("a", 1, AWKWARD), seat("a", 0, "Ada")];
        writes.extend((1..=12).map(|number| round("a", number)));
        writes.push(Write::Checkpoint { league: "a".into(), standings: standings_after(9) });
        for (round, seat) in [(12, 2), (13, 0), (13, 1)] {
            writes.push(Write::Submissions { league: "a".into(), round, accepted: vec![(seat, numbers(0.7))] });
        }
        store.commit(writes).await.unwrap();
        store.close().await;

        let store = open(database).await.unwrap();
        let mut stored = store.league("a").await.unwrap().unwrap();
        let real_names: Vec<_> =
            stored.seats.iter().flat_map(|seat| seat.people[0].identity.real_name.clone()).collect();
        assert_eq!(real_names, ["Ada", AWKWARD]);
        assert_eq!((stored.standings, stored.last), (standings_after(12), Some(result(12))));
        stored.accepted.sort_by_key(|&(seat, _)| seat);
        assert_eq!(stored.accepted, [(0, numbers(0.7)), (1, numbers(0.7))]);
        store.close().await;
    })
    .await;
}

#[tokio::test]
async fn results_are_read_in_order_up_to_a_size() {
    on_each_database(async |database| {
        let store = open(database).await.unwrap();
        store
            .commit((1..=30).rev().flat_map(|number| [round("a", number), round("b", number)]).collect())
            .await
            .unwrap();
        // More often than there are readers, since each leaves rows unread.
        for detail in [Detail::Full, Detail::Summary].repeat(5) {
            let lines = Vec::from_iter((8..=12).map(|round| EncodedResult::new(result(round)).line(detail).clone()));
            assert_eq!(store.result_lines("a", 8..=12, detail, usize::MAX).await.unwrap(), lines);
            assert_eq!(store.result_lines("a", 8..=30, detail, lines[0].len() + 1).await.unwrap(), lines[..2]);
        }
        store.close().await;
    })
    .await;
}

#[tokio::test]
async fn a_failed_batch_leaves_nothing_and_the_next_one_works() {
    on_each_database(async |database| {
        let store = open(database).await.unwrap();
        store.commit(vec![league("a"), round("a", 1)]).await.unwrap();
        store.commit(vec![league("b"), round("a", 2), round("a", 1)]).await.unwrap_err();
        assert_eq!(store.live_leagues().await.unwrap(), [("a".into(), "a".into())]);
        store.check().await.unwrap();
        store.commit(vec![round("a", 2)]).await.unwrap();
        assert_eq!(store.league("a").await.unwrap().unwrap().standings, standings_after(2));
        store.close().await;
    })
    .await;
}

#[tokio::test]
async fn rounds_that_share_statements_each_reach_their_own_league() {
    on_each_database(async |database| {
        let store = open(database).await.unwrap();
        store.commit(vec![league("a"), league("b")]).await.unwrap();
        let rounds = (1..=40).flat_map(|number| [round("a", number), round("b", number)]);
        store.commit(rounds.chain([round("b", 41)]).collect()).await.unwrap();
        for (uid, played) in [("a", 40), ("b", 41)] {
            assert_eq!(store.league(uid).await.unwrap().unwrap().standings, standings_after(played));
        }
        store.close().await;
    })
    .await;
}

#[tokio::test]
async fn deleting_a_league_spares_the_others() {
    on_each_database(async |database| {
        let store = open(database).await.unwrap();
        for uid in ["a", "b"] {
            store.commit(vec![league(uid), seat(uid, 0, "Ada"), round(uid, 1)]).await.unwrap();
        }
        store.commit(vec![Write::Delete { league: "a".into() }]).await.unwrap();
        assert_eq!(store.live_leagues().await.unwrap(), [("b".into(), "b".into())]);
        store.commit(vec![league("a")]).await.unwrap();
        for (uid, left) in [("a", 0), ("b", 1)] {
            let stored = store.league(uid).await.unwrap().unwrap();
            assert_eq!((stored.seats.len() as u64, stored.standings.rounds()), (left, left));
        }
        store.close().await;
    })
    .await;
}

#[tokio::test]
async fn a_missing_round_is_named() {
    on_each_database(async |database| {
        let store = open(database).await.unwrap();
        store.commit(vec![league("a"), round("a", 1), round("a", 3)]).await.unwrap();
        assert!(store.league("a").await.err().unwrap().to_string().contains("round 2 is missing"));
        store.close().await;
    })
    .await;
}

#[tokio::test]
async fn a_second_store_is_refused_until_the_first_has_closed() {
    on_each_database(async |database| {
        let first = open(database).await.unwrap();
        assert!(matches!(open(database).await, Err(OpenError::InUse)));
        first.commit(vec![league("a")]).await.unwrap();
        first.close().await;
        assert!(matches!(first.commit(vec![Write::Probe]).await, Err(StoreError::Closed)));
        open(database).await.unwrap().close().await;
    })
    .await;
}

#[tokio::test]
async fn a_store_that_was_taken_over_never_writes_again() {
    on_each_database(async |database| {
        let store = open(database).await.unwrap();
        store.commit(vec![round("a", 1)]).await.unwrap();
        execute(&store, "UPDATE facts SET value = 'another server' WHERE name = 'run'").await;
        // A failed write costs the connection.
        store.commit(vec![round("a", 1)]).await.unwrap_err();
        for _ in 0..2 {
            assert!(matches!(store.commit(vec![league("a")]).await, Err(StoreError::TakenOver)));
        }
        assert!(store.check().await.is_err() && store.live_leagues().await.unwrap().is_empty());
        store.close().await;
    })
    .await;
}

#[tokio::test]
async fn a_newer_or_foreign_database_is_refused() {
    for (sql, said) in [
        ("UPDATE _sqlx_migrations SET version = version + 1000", "newer gnumber"),
        ("DROP TABLE facts; DROP TABLE _sqlx_migrations", "another program"),
    ] {
        on_each_database(async |database| {
            let store = open(database).await.unwrap();
            execute(&store, sql).await;
            store.close().await;
            let refusal = open(database).await.err().unwrap().to_string();
            assert!(refusal.contains(said), "{refusal}");
        })
        .await;
    }
}

#[tokio::test]
async fn an_unclear_url_is_refused_without_showing_the_password() {
    for text in [
        "postgres://ada:4242/hunter@127.0.0.1:1/g",
        "postgres://ada:4242?hunter@127.0.0.1:1/g",
        "postgres://ada:4242#hunter@127.0.0.1:1/g",
        "postgres://ada:hunter/2@127.0.0.1:1/g",
        "postgres://ada@127.0.0.1:1/g?passwd=hunter",
        "postgres:/ada:hunter@127.0.0.1:1/g",
        "postgresql+psycopg://ada:hunter@127.0.0.1:1/g",
        "host=127.0.0.1 port=1 password=hunter",
    ] {
        let database: Database = text.parse().unwrap();
        let error = open(&database).await.err().unwrap();
        let shown = format!("{database} {database:?} {error}");
        assert!(matches!(error, OpenError::Url(_)) && !shown.contains("hunter") && !shown.contains("4242"), "{shown}");
    }
    for text in ["postgres://ada:hunter%2F2@db:5433/g", "postgresql://db:5433/g?user=ada@uni&password=hunter"] {
        assert_eq!(text.parse::<Database>().unwrap().to_string(), "postgres://db:5433/g");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_new_database_and_its_log_are_for_their_owner_alone() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("leagues.db");
    let store = Store::open(&Database::Sqlite(path.clone()), Arc::new(Metrics::new())).await.unwrap();
    for file in [sqlite::log_of(&path), path] {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600, "{}", file.display());
    }
    store.close().await;
}

#[tokio::test]
async fn a_scrub_that_a_reader_blocks_is_done_after_a_later_commit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("leagues.db");
    let is_in_the_files = || {
        let files = [std::fs::read(&path).unwrap(), std::fs::read(sqlite::log_of(&path)).unwrap()];
        String::from_utf8_lossy(&files.concat()).contains("Ada Lovelace")
    };
    let store = open(&Database::Sqlite(path.clone())).await.unwrap();
    store.commit(vec![Write::Fact { name: "student", value: "Ada Lovelace".to_owned() }]).await.unwrap();

    let mut backup = store.readers.begin().await.unwrap();
    raw_sql("SELECT * FROM facts").execute(&mut *backup).await.unwrap();
    store.commit(vec![Statement::new("DELETE FROM facts WHERE name = 'student'").into(), Write::Scrub]).await.unwrap();
    assert!(is_in_the_files());
    backup.rollback().await.unwrap();
    store.commit(vec![league("later")]).await.unwrap();
    assert!(!is_in_the_files());
}
