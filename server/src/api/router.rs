use axum::{
    Router,
    http::{Method, Uri},
};
use gnumber_protocol::{ErrorCode, Refusal, quoted};

use super::{ApiError, Parts, Routes, openapi, organise, pages, play, read, runner};

/// Every route, with `others` from another transport. The caller adds the fallback, which ends in [`no_route`].
pub(crate) fn router(parts: Parts, others: Routes) -> Router {
    let (router, api) = Routes::with_openapi(openapi::base())
        .merge(play::routes())
        .merge(read::routes())
        .merge(organise::routes())
        .merge(pages::routes())
        .merge(runner::routes())
        .merge(others)
        .split_for_parts();
    router.merge(openapi::routes(api)).method_not_allowed_fallback(wrong_method).with_state(parts)
}

pub(crate) fn no_route(uri: &Uri) -> ApiError {
    Refusal::new(ErrorCode::NotFound, format!("There is no route {}. /docs lists them all.", quoted(uri.path()))).into()
}

async fn wrong_method(method: Method, uri: Uri) -> ApiError {
    let other = if method == Method::GET { "POST (with curl, -X POST)" } else { "GET" };
    let message = format!("{} does not take {method}. Try {other}; /docs lists every route.", quoted(uri.path()));
    Refusal::new(ErrorCode::NotFound, message).into()
}
