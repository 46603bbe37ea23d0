//! The tournament server of the G-number game: a task per league, a store, and thin transports.
//!
//! ```no_run
//! # async fn example() -> Result<(), gnumber_server::StartError> {
//! use gnumber_protocol::Token;
//! use gnumber_server::{Config, Database, Server};
//!
//! let config = Config::new(Database::Sqlite("leagues.db".into()), Token::new("the organiser's own secret"));
//! Server::bind(config).await?.run(std::future::pending()).await;
//! # Ok(())
//! # }
//! ```

mod addresses;
mod buffers;
mod class;
mod classic;
mod config;
mod connections;
mod downloads;
mod guid;
mod http;
mod hub;
mod league;
mod limits;
mod listener;
mod metrics;
mod practice;
mod secret;
mod server;
mod share;
mod store;
mod stream;
mod throttle;
mod web;
mod wire;

pub use addresses::Addresses;
pub use class::{list::CLASS_LIST_BYTES, settings_file::read_settings_file};
pub use config::{Config, Database};
pub use secret::new_token;
pub use server::{Server, StartError};
pub use store::{Backup, BackupError, OpenError, back_up};
