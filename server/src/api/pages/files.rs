//! The embedded files. Every page is the same shell, whose script looks at the path.

use std::borrow::Cow;

use axum::{
    Router,
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use bytes::Bytes;
use gnumber_protocol::{ErrorCode, Refusal, quoted};
use rust_embed::Embed;

use crate::api::{Answer, Parts};

#[derive(Embed)]
#[folder = "web"]
#[exclude = "package.json"]
struct Files;

const PAGES: &[&str] = &[
    "/",
    "/organiser",
    "/replay",
    "/leagues/{id}",
    "/leagues/{id}/play",
    "/leagues/{id}/replay",
    "/leagues/{id}/players/{seat}",
];

/// Nothing inline, nothing from elsewhere, no text turned into markup, and no frame around the organiser's buttons.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

pub(super) fn routes() -> Router<Parts> {
    let shell = get(async |request: HeaderMap| file("index.html", &request));
    let mut router = Router::new()
        .route("/assets/{*path}", get(async |Path(path): Path<String>, request: HeaderMap| file(&path, &request)));
    for page in PAGES {
        router = router.route(page, shell.clone());
        if !page.ends_with('/') {
            router = router.route(&format!("{page}/"), shell.clone());
        }
    }
    router
}

fn file(path: &str, request: &HeaderMap) -> Answer<Response> {
    let missing = || Refusal::new(ErrorCode::NotFound, format!("The pages have no file {}.", quoted(path)));
    let file = Files::get(path).ok_or_else(missing)?;
    let tag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..12]));
    let is_known =
        request.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok()).is_some_and(|tags| tags.contains(&tag));
    let headers = [
        (header::CONTENT_TYPE, &*format!("{}; charset=utf-8", file.metadata.mimetype())),
        (header::ETAG, &tag),
        // Asked about on every load, so that no browser mixes the modules of two versions.
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    Ok(match file.data {
        _ if is_known => (StatusCode::NOT_MODIFIED, headers).into_response(),
        Cow::Borrowed(bytes) => (headers, Bytes::from_static(bytes)).into_response(),
        Cow::Owned(bytes) => (headers, bytes).into_response(),
    })
}
