//! The classic Golden Number API, for bots that were written for Microsoft's ai-edu service.
//!
//! It is one more transport: a room is an ordinary league, which gets the commands that every transport sends.

mod call;
mod ids;
mod limits;
mod organiser;
mod past;
mod plan;
mod play;
mod request;
mod room;
mod rooms;
mod router;
mod signature;
mod swagger;
mod upkeep;
mod users;

pub(crate) use self::{
    call::Classic,
    organiser::routes,
    request::is_play,
    router::answer,
    upkeep::{start, sweep},
};
