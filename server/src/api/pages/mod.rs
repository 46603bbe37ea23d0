//! The pages, which are the files of `server/web`, and the routes that exist for them.
//!
//! Like every reader, these use a league's published view and the store, never its task.

mod answer_tables;
mod chart_points;
mod feed;
mod files;
mod frame;
mod groups;
mod joining;
mod replays;
mod watch;

use std::sync::Arc;

use axum::Extension;
use utoipa_axum::routes;

use super::Routes;
use crate::{model::limits, net::MemoryBudget};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(watch::watch))
        .routes(routes!(chart_points::marks))
        .routes(routes!(groups::latest_groups))
        .routes(routes!(joining::qr_code))
        .routes(routes!(joining::qr_codes))
        .routes(routes!(joining::home_qr_code))
        .routes(routes!(joining::own_seat))
        .routes(routes!(replays::read_record))
        .routes(routes!(replays::replay_try))
        .routes(routes!(answer_tables::debrief_table))
        .layer(Extension(Arc::new(feed::Feeds::default())))
        .layer(Extension(MemoryBudget::new(limits::SPECTATOR_BYTES)))
        .layer(Extension(Arc::new(replays::Records::new())))
        .merge(files::routes().into())
}
