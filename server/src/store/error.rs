use std::{io, sync::Arc};

use gnumber_protocol::{ErrorCode, Refusal, Text, text};
use sqlx::migrate::MigrateError;

/// Why the store could not do something. It is logged; players are told only that it is unavailable.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error(transparent)]
    Database(Arc<sqlx::Error>),
    #[error("{0}")]
    Damaged(String),
    #[error("another server has taken this database over")]
    TakenOver,
    #[error("another connection has the database's lock")]
    Locked,
    #[error("the store is closed")]
    Closed,
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(Arc::new(error))
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        tracing::warn!(%error, "the store failed");
        match error {
            StoreError::Damaged(problem) => damaged(text!("The database"), &problem),
            _ => unavailable(),
        }
    }
}

/// Trying again does not help with this.
pub(crate) fn damaged(what: Text, problem: &str) -> Refusal {
    let message = text!("{what} is damaged: {problem}. The organiser can restore it from a backup.", what, problem);
    let mut refusal = Refusal::new(ErrorCode::Unavailable, message);
    refusal.retry = false;
    refusal
}

pub(crate) fn unavailable() -> Refusal {
    let message =
        text!("The server cannot use its database just now. Try again; the organiser should check its disk and log.");
    Refusal::new(ErrorCode::Unavailable, message)
}

/// Why a database cannot be used. It is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// Another server has it.
    #[error("another gnumber server is using it. Stop that one, or choose another database with --db")]
    InUse,
    /// A later version has upgraded it.
    #[error("it was written by a newer gnumber. Upgrade this one, or choose another database with --db")]
    Newer,
    /// It is not ours.
    #[error("it holds another program's data. Choose a new database with --db")]
    Foreign,
    /// It is neither a path nor a clear PostgreSQL URL.
    #[error("its URL is not understood. {0}")]
    Url(String),
    /// PostgreSQL did not let us in.
    #[error("{0}. Check that PostgreSQL is running, and the host, user, password and database in --db")]
    Unreachable(String),
    /// It cannot hold every name.
    #[error("its encoding is {0}. Make a new one with: createdb --encoding UTF8 --template template0")]
    Encoding(String),
    /// It cannot be read or written.
    #[error(
        "{0}. Check that it is a gnumber database that you may write to, on a disk with room, or choose another with --db"
    )]
    Unusable(String),
}

macro_rules! unusable_from {
    ($($error:ty),*) => {$(
        impl From<$error> for OpenError {
            fn from(error: $error) -> Self {
                Self::Unusable(error.to_string())
            }
        }
    )*};
}

unusable_from!(io::Error, sqlx::Error, MigrateError, StoreError);
