//! The routes, by who calls them. Each is registered with its OpenAPI description, so the two cannot drift apart.

mod answer;
mod doors;
pub(crate) mod extract;
mod guard;
mod http_connection;
mod openapi;
mod organise;
mod pages;
mod parts;
mod play;
mod read;
mod router;

pub use self::organise::read_settings_file;
pub(crate) use self::{
    answer::{Answer, ApiError, http_refusal, line_refusal},
    doors::Doors,
    guard::{Guard, Organisers},
    http_connection::HttpServer,
    openapi::DOCS_POLICY,
    parts::{EveryPart, Parts, Routes},
    play::serve_tcp,
    router::{no_route, router},
};
