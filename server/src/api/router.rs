use axum::{
    Router,
    http::{Method, Uri},
};
use gnumber_protocol::{ErrorCode, Refusal, quoted, text};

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
    Refusal::new(
        ErrorCode::NotFound,
        text!("There is no route {path}. /docs lists them all.", path = quoted(uri.path())),
    )
    .into()
}

async fn wrong_method(method: Method, uri: Uri) -> ApiError {
    let path = quoted(uri.path());
    let message = match method {
        Method::GET => text!("{path} does not take GET. Try POST (with curl, -X POST); /docs lists every route.", path),
        _ => text!("{path} does not take {method}. Try GET; /docs lists every route.", path, method = method.as_str()),
    };
    Refusal::new(ErrorCode::NotFound, message).into()
}
