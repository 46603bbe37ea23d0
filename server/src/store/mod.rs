//! Leagues on disk, in SQLite or PostgreSQL. One writer commits for every league; readers have a pool of their own.

mod backup;
mod connections;
mod error;
mod open;
mod postgres;
mod read;
mod sqlite;
#[cfg(test)]
mod tests;
mod upgrade;
mod write;
mod writer;

pub use self::{
    backup::{Backup, BackupError, back_up},
    error::OpenError,
};
pub(crate) use self::{
    connections::Store,
    error::{StoreError, damaged, unavailable},
    read::{StoredLeague, parse},
    write::{Statement, Write},
};
