//! The store itself: its one writer, and its pool of readers.

use std::{sync::Arc, time::Duration};

use sqlx::AnyPool;

use super::{OpenError, StoreError, Write, open, postgres, sqlite, writer::Writer};
use crate::model::{config::Database, metrics::Metrics};

const WATCH_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct Store {
    pub(super) readers: AnyPool,
    writer: Writer,
    is_remote: bool,
}

impl Store {
    /// Takes the database for this server alone, creating or upgrading it as needed.
    pub(crate) async fn open(database: &Database, metrics: Arc<Metrics>) -> Result<Self, OpenError> {
        let (owner, connection) = sqlite::sparing_its_log(database, open::Owner::claim(database)).await?;
        Ok(Self {
            readers: owner.readers(),
            is_remote: owner.is_remote(),
            writer: Writer::spawn(owner, connection, metrics),
        })
    }

    /// Returns once all of `writes` are on disk. After an error, either all of them are or none is.
    pub(crate) async fn commit(&self, writes: Vec<Write>) -> Result<(), StoreError> {
        self.writer.commit(writes).await
    }

    /// Whether the store can write. It tries only if its last write failed.
    pub(crate) async fn check(&self) -> Result<(), StoreError> {
        if self.writer.is_failing() { self.commit(vec![Write::Probe]).await } else { Ok(()) }
    }

    /// Never returns. A lock on PostgreSQL ends with its connection, which an idle server must notice too: to take
    /// the lock again after a restart, or to say that it is unwell.
    pub(crate) async fn watch(&self) {
        if !self.is_remote {
            return std::future::pending().await;
        }
        loop {
            tokio::time::sleep(WATCH_EVERY).await;
            // An empty transaction tries the connection at no cost to the disk, but cannot show that writing works.
            self.commit(Vec::from_iter(self.writer.is_failing().then_some(Write::Probe))).await.ok();
        }
    }

    /// Gives up on a read if PostgreSQL is silent.
    pub(super) async fn in_time<T>(&self, read: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
        if self.is_remote { postgres::within(postgres::ANSWER_WITHIN, read).await } else { read.await }
    }

    /// Closes every connection, which leaves an SQLite database as one file, and releases the lock.
    pub(crate) async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}
