//! The server itself.

use std::{sync::Arc, time::Duration};

use axum::{extract::State, http::header, response::IntoResponse};
use gnumber_protocol::{ErrorCode, PROTOCOL, Text, answers::About};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    api::{Answer, Json, Routes},
    contest::Contests,
    league::Services,
    model::{LeagueKind, config::Config, secret::fingerprint},
    net::Addresses,
    registry::Registry,
    store,
};

/// A health check must get its answer even from a server whose database hangs.
const HEALTH_WITHIN: Duration = Duration::from_secs(2);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(about)).routes(routes!(bots));
    routes.routes(routes!(health)).routes(routes!(metrics))
}

/// The server's version and addresses
#[utoipa::path(get, path = "/v1/server", tag = "server", responses((status = OK, body = About)))]
async fn about(State(addresses): State<Arc<Addresses>>, State(config): State<Arc<Config>>) -> Json<About> {
    let http_url = addresses.http_url.clone();
    let tcp_url = addresses.tcp_url.clone();
    let server = fingerprint(&config.organiser_token);
    Json(About {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        server,
        runners: config.runner_token.as_ref().and_then(fingerprint),
        protocol: PROTOCOL,
        http_url,
        tcp_url,
        classic: config.classic,
    })
}

#[derive(Serialize, ToSchema)]
struct Bots {
    bots: Vec<Bot>,
}

#[derive(Serialize, ToSchema)]
struct Bot {
    name: &'static str,
    summary: Text,
}

/// The built-in bots that a league can seat
#[utoipa::path(get, path = "/v1/bots", tag = "server", responses((status = OK, body = Bots)))]
async fn bots() -> Json<Bots> {
    Json(Bots {
        bots: gnumber_bots::catalogue().iter().map(|bot| Bot { name: bot.name, summary: (bot.summary)() }).collect(),
    })
}

#[derive(Serialize, ToSchema)]
struct Health {
    status: &'static str,
}

/// Whether the server is well
///
/// 503 while the store cannot write, or while a league or a contest in play is held because it is damaged.
#[utoipa::path(get, path = "/healthz", tag = "server", responses((status = OK, body = Health)))]
async fn health(
    State(services): State<Arc<Services>>,
    State(leagues): State<Arc<Registry>>,
    State(contests): State<Arc<Contests>>,
) -> Answer<Json<Health>> {
    if let Some(mut trouble) = leagues.trouble().or_else(|| contests.trouble()) {
        trouble.code = ErrorCode::Unavailable;
        return Err(trouble.into());
    }
    match tokio::time::timeout(HEALTH_WITHIN, services.store.check()).await {
        Ok(Ok(())) => Ok(Json(Health { status: "ok" })),
        _ => Err(store::unavailable().into()),
    }
}

/// Metrics for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "server",
    responses((status = OK, body = String, content_type = "application/openmetrics-text")))]
async fn metrics(State(services): State<Arc<Services>>, State(leagues): State<Arc<Registry>>) -> impl IntoResponse {
    let states: Vec<_> = leagues.unfinished().iter().map(|league| league.view().info.state).collect();
    // The other figures matter most while the store is failing, so they are served without this one.
    let finished = tokio::time::timeout(HEALTH_WITHIN, services.store.count_finished()).await;
    services.metrics.count_leagues(
        &states,
        finished.ok().and_then(Result::ok),
        leagues.loaded(LeagueKind::Practice).len(),
    );
    ([(header::CONTENT_TYPE, OPEN_METRICS)], services.metrics.encode())
}
