//! What players call. TCP and WebSocket share a session, and differ only in their link.

mod feed;
mod hand_ins;
mod home;
mod http;
mod lines;
mod link;
mod receipts;
mod session;
mod starters;
mod tries;
mod websocket;

pub(crate) use self::lines::serve_tcp;
use super::Routes;

pub(super) fn routes() -> Routes {
    http::routes()
        .merge(home::routes())
        .merge(hand_ins::routes())
        .merge(tries::routes())
        .merge(receipts::routes())
        .merge(starters::routes())
}
