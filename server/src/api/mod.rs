//! The routes, by who calls them. Each is registered with its OpenAPI description, so the two cannot drift apart.

mod answer;
mod body;
mod debriefs;
pub(crate) mod extract;
mod guard;
mod http_connection;
mod language;
mod members;
mod openapi;
mod organise;
mod organisers;
mod pages;
mod parts;
mod play;
mod read;
mod roster;
mod router;
mod runner;
mod seating;
mod uploads;

pub(crate) use self::{
    answer::{Answer, ApiError, http_refusal, line_refusal},
    debriefs::Debriefs,
    guard::Guard,
    http_connection::HttpServer,
    language::{Json, Lang},
    members::Members,
    openapi::DOCS_POLICY,
    organisers::Organisers,
    parts::{EveryPart, Parts, Routes},
    play::serve_tcp,
    router::{no_route, router},
    seating::Seating,
    uploads::Uploads,
};
