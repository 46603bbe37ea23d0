//! The pages, which are the files of `server/web`, and the routes that exist for them.
//!
//! Like every reader, these use a league's published view and the store, never its task.

mod feed;
mod frame;
mod joining;
mod marks;
mod pages;
mod replays;
mod watch;

use std::sync::Arc;

use axum::Extension;
use utoipa_axum::routes;

use crate::{buffers::Budget, http::Routes, limits};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(watch::watch))
        .routes(routes!(marks::marks))
        .routes(routes!(joining::qr_code))
        .routes(routes!(joining::own_seat))
        .routes(routes!(replays::read_record))
        .layer(Extension(Arc::new(feed::Feeds::default())))
        .layer(Extension(Budget::new(limits::SPECTATOR_BYTES)))
        .layer(Extension(Arc::new(replays::Gate::new())))
        .merge(pages::routes().into())
}
