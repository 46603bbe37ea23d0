//! The HTTP API. Each route is registered with its OpenAPI description, so the two cannot drift apart.

mod answer;
mod class_list;
mod connection;
mod export;
pub(crate) mod extract;
mod leagues;
mod openapi;
mod orders;
mod play;
mod players;
mod results;
mod settings;
mod starters;
mod status;

use std::sync::Arc;

use axum::{
    Router,
    extract::{Request, State},
    http::{Method, Uri},
    response::{IntoResponse, Response},
};
use gnumber_protocol::{ErrorCode, Refusal, quoted};
use utoipa_axum::router::OpenApiRouter;

pub(crate) use self::{
    answer::{Answer, ApiError, raw_refusal},
    connection::{charge_refusal, serve},
    openapi::DOCS_POLICY,
};
use crate::{classic, hub::Hub};

pub(crate) type Routes = OpenApiRouter<Arc<Hub>>;

pub(crate) fn router(hub: &Arc<Hub>) -> Router {
    let (router, api) = Routes::with_openapi(openapi::base())
        .merge(play::routes())
        .merge(results::routes())
        .merge(leagues::routes())
        .merge(orders::routes())
        .merge(players::routes())
        .merge(starters::routes())
        .merge(class_list::routes())
        .merge(export::routes())
        .merge(settings::routes())
        .merge(status::routes())
        .merge(crate::web::routes())
        .merge(classic::routes())
        .split_for_parts();
    router
        .merge(openapi::routes(api))
        .fallback(no_route)
        .method_not_allowed_fallback(wrong_method)
        .with_state(Arc::clone(hub))
}

/// The classic API is reached from here, because its paths are matched more loosely than a router can.
async fn no_route(State(hub): State<Arc<Hub>>, request: Request) -> Response {
    if let Some(path) = classic::Path::parse(request.uri().path()) {
        return classic::answer(&hub, path, request).await;
    }
    let message = format!("There is no route {}. /docs lists them all.", quoted(request.uri().path()));
    ApiError::from(Refusal::new(ErrorCode::NotFound, message)).into_response()
}

async fn wrong_method(method: Method, uri: Uri) -> ApiError {
    let other = if method == Method::GET { "POST (with curl, -X POST)" } else { "GET" };
    let message = format!("{} does not take {method}. Try {other}; /docs lists every route.", quoted(uri.path()));
    Refusal::new(ErrorCode::NotFound, message).into()
}
