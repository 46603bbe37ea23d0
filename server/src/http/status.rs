//! The server itself.

use std::{sync::Arc, time::Duration};

use axum::{Json, extract::State, http::header, response::IntoResponse};
use gnumber_protocol::PROTOCOL;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    answer::{Answer, Done},
    extract::Organiser,
};
use crate::{
    hub::Hub,
    store::{self, LeagueKind},
};

/// A health check must get its answer even from a server whose database hangs.
const HEALTH_WITHIN: Duration = Duration::from_secs(2);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(about)).routes(routes!(bots)).routes(routes!(organiser));
    routes.routes(routes!(health)).routes(routes!(metrics))
}

#[derive(Serialize, ToSchema)]
struct About {
    version: &'static str,
    protocol: u32,
    /// The address that players should use for HTTP.
    http_url: String,
    /// The address that players should use for JSON lines.
    tcp_url: String,
    /// Whether the classic Golden Number API is served.
    classic: bool,
}

/// The server's version and addresses
#[utoipa::path(get, path = "/v1/server", tag = "server", responses((status = OK, body = About)))]
async fn about(State(hub): State<Arc<Hub>>) -> Json<About> {
    let (http_url, tcp_url) = (hub.addresses.http_url.clone(), hub.addresses.tcp_url.clone());
    let classic = hub.classic.get().is_some();
    Json(About { version: env!("CARGO_PKG_VERSION"), protocol: PROTOCOL, http_url, tcp_url, classic })
}

#[derive(Serialize, ToSchema)]
struct Bots {
    bots: Vec<Bot>,
}

#[derive(Serialize, ToSchema)]
struct Bot {
    name: &'static str,
    summary: &'static str,
}

/// The built-in bots that a league can seat
#[utoipa::path(get, path = "/v1/bots", tag = "server", responses((status = OK, body = Bots)))]
async fn bots() -> Json<Bots> {
    Json(Bots {
        bots: gnumber_bots::catalogue().iter().map(|bot| Bot { name: bot.name, summary: bot.summary }).collect(),
    })
}

/// Check the organiser's token
#[utoipa::path(get, path = "/v1/organiser", tag = "organise", security(("organiser" = [])),
    responses((status = OK, body = Done)))]
async fn organiser(_: Organiser) -> Json<Done> {
    Json(Done {})
}

#[derive(Serialize, ToSchema)]
struct Health {
    status: &'static str,
}

/// Whether the server is well
///
/// 503 while the store cannot write.
#[utoipa::path(get, path = "/healthz", tag = "server", responses((status = OK, body = Health)))]
async fn health(State(hub): State<Arc<Hub>>) -> Answer<Json<Health>> {
    match tokio::time::timeout(HEALTH_WITHIN, hub.services.store.check()).await {
        Ok(Ok(())) => Ok(Json(Health { status: "ok" })),
        _ => Err(store::unavailable().into()),
    }
}

/// Metrics for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "server",
    responses((status = OK, body = String, content_type = "application/openmetrics-text")))]
async fn metrics(State(hub): State<Arc<Hub>>) -> impl IntoResponse {
    let metrics = &hub.services.metrics;
    let states: Vec<_> = hub.leagues(LeagueKind::Ordinary).iter().map(|league| league.view().info.state).collect();
    metrics.count_leagues(&states, hub.leagues(LeagueKind::Practice).len());
    ([(header::CONTENT_TYPE, OPEN_METRICS)], metrics.encode())
}
