//! The promises of docs/reliability.md, against real processes and a real database.

mod class;
mod crashes;
mod database;
