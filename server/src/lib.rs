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

mod api;
mod app;
mod classic;
mod contest;
mod course;
mod league;
mod model;
mod net;
mod practice;
mod registry;
mod store;

pub use app::{Server, StartError};
pub use model::{
    config::{Config, Database},
    locales::{find_locale, locales},
    secret::{fingerprint, new_token},
};
pub use net::Addresses;
pub use store::{Backup, BackupError, OpenError, back_up};
