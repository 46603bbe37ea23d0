//! What players call. TCP and WebSocket share a session, and differ only in their link.

mod feed;
mod home;
mod http;
mod lines;
mod link;
mod receipts;
mod session;
mod starters;
mod websocket;

pub(crate) use self::lines::serve_tcp;
use super::Routes;

pub(super) fn routes() -> Routes {
    http::routes().merge(home::routes()).merge(receipts::routes()).merge(starters::routes())
}
