//! The embedded files. Every page is the same shell, whose script looks at the path.

use std::{borrow::Cow, sync::Arc};

use axum::{
    Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use bytes::Bytes;
use gnumber_protocol::{ErrorCode, Refusal, quoted};
use rust_embed::Embed;

use crate::{
    api::{Answer, Parts},
    net::Addresses,
};

#[derive(Embed)]
#[folder = "web"]
struct Files;

const FOR_TESTS: &str = "package.json";

const PAGES: &[&str] = &[
    "/",
    "/home",
    "/organiser",
    "/replay",
    "/contests/{id}",
    "/contests/{id}/play",
    "/leagues/{id}",
    "/leagues/{id}/debrief",
    "/leagues/{id}/play",
    "/leagues/{id}/replay",
    "/leagues/{id}/players/{seat}",
];

/// Nothing inline, nothing from elsewhere, no text turned into markup, and no frame around the organiser's buttons.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; connect-src 'self'";

/// Safari 15 does not take `'self'` to cover WebSocket, so the server is also named: as the request calls it, and as
/// players were told to, in case a proxy has changed `Host`.
fn policy(request: &HeaderMap, addresses: &Addresses) -> String {
    let asked = request.get(header::HOST).and_then(|host| host.to_str().ok());
    let told = addresses.http_url.split('/').nth(2);
    // A policy has no way to name an IPv6 address.
    let is_plain = |host: &&str| host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-:".contains(&byte));
    let hosts = asked.into_iter().chain(told.filter(|&told| Some(told) != asked)).filter(is_plain);
    hosts.fold(POLICY.to_owned(), |policy, host| format!("{policy} ws://{host} wss://{host}"))
}

pub(super) fn routes() -> Router<Parts> {
    let shell = get(async |State(addresses): State<Arc<Addresses>>, request: HeaderMap| {
        file("index.html", &request, &addresses)
    });
    let asset = get(async |State(addresses): State<Arc<Addresses>>, Path(path): Path<String>, request: HeaderMap| {
        file(&path, &request, &addresses)
    });
    let mut router = Router::new().route("/assets/{*path}", asset);
    for page in PAGES {
        router = router.route(page, shell.clone());
        if !page.ends_with('/') {
            router = router.route(&format!("{page}/"), shell.clone());
        }
    }
    router
}

fn file(path: &str, request: &HeaderMap, addresses: &Addresses) -> Answer<Response> {
    let missing = || Refusal::new(ErrorCode::NotFound, format!("The pages have no file {}.", quoted(path)));
    let file = Files::get(path).filter(|_| path != FOR_TESTS).ok_or_else(missing)?;
    let tag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..12]));
    let is_known =
        request.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok()).is_some_and(|tags| tags.contains(&tag));
    let headers = [
        (header::CONTENT_TYPE, &*format!("{}; charset=utf-8", file.metadata.mimetype())),
        (header::ETAG, &tag),
        // Asked about on every load, so that no browser mixes the modules of two versions.
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, &policy(request, addresses)),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    Ok(match file.data {
        _ if is_known => (StatusCode::NOT_MODIFIED, headers).into_response(),
        Cow::Borrowed(bytes) => (headers, Bytes::from_static(bytes)).into_response(),
        Cow::Owned(bytes) => (headers, bytes).into_response(),
    })
}
