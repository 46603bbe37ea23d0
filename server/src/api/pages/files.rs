//! The embedded files. Every page is the same shell, whose script looks at the path.

use std::{
    borrow::Cow,
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use axum::{
    Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use bytes::Bytes;
use gnumber_protocol::{ErrorCode, Locale, Refusal, quoted, text};
use rust_embed::Embed;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{
    api::{Answer, Lang, Parts},
    model::locales::locales,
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
    "/contests/{id}/players/{seat}/tries/{uid}",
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
    let shell = get(shell);
    let asset = get(async |State(addresses): State<Arc<Addresses>>, Path(path): Path<String>, request: HeaderMap| {
        file(&path, &request, &addresses)
    });
    let mut router = Router::new().route("/assets/{*path}", asset).route("/assets/locale.json", get(catalogue));
    for page in PAGES {
        router = router.route(page, shell.clone());
        if !page.ends_with('/') {
            router = router.route(&format!("{page}/"), shell.clone());
        }
    }
    router
}

async fn shell(State(addresses): State<Arc<Addresses>>, Lang(locale): Lang, request: HeaderMap) -> Response {
    let file = Files::get("index.html").expect("the shell is embedded");
    let no_script = text!("These pages need JavaScript. The rankings are also at this address:");
    let no_script = no_script.worded(locale).replace('&', "&amp;").replace('<', "&lt;");
    let html = String::from_utf8_lossy(&file.data).replace("{lang}", locale.tag()).replace("{no_script}", &no_script);
    let hash = Sha256::digest(&html);
    unless_known(html.into(), "text/html", &hash, &request, &addresses)
}

/// The reader's language with its messages, and the languages that she can switch to.
async fn catalogue(State(addresses): State<Arc<Addresses>>, Lang(locale): Lang, request: HeaderMap) -> Response {
    static ENCODED: LazyLock<HashMap<&str, (Bytes, [u8; 32])>> =
        LazyLock::new(|| locales().map(|locale| (locale.tag(), encode(locale))).collect());
    let (json, hash) = &ENCODED[locale.tag()];
    unless_known(json.clone(), "application/json", hash, &request, &addresses)
}

fn encode(locale: &Locale) -> (Bytes, [u8; 32]) {
    let name = text!("this language's own name|English");
    let mut catalogue = json!(locale);
    catalogue["choices"] = locales().map(|choice| json!({"tag": choice.tag(), "name": name.worded(choice)})).collect();
    let json = catalogue.to_string();
    let hash = Sha256::digest(&json).into();
    (json.into(), hash)
}

fn file(path: &str, request: &HeaderMap, addresses: &Addresses) -> Answer<Response> {
    let missing = || Refusal::new(ErrorCode::NotFound, text!("The pages have no file {path}.", path = quoted(path)));
    let file = Files::get(path).filter(|_| path != FOR_TESTS).ok_or_else(missing)?;
    let bytes = match file.data {
        Cow::Borrowed(bytes) => Bytes::from_static(bytes),
        Cow::Owned(bytes) => bytes.into(),
    };
    Ok(unless_known(bytes, file.metadata.mimetype(), &file.metadata.sha256_hash(), request, addresses))
}

/// The bytes, or 304 if the browser has those with this hash.
fn unless_known(bytes: Bytes, media_type: &str, hash: &[u8], request: &HeaderMap, addresses: &Addresses) -> Response {
    let tag = format!("\"{}\"", hex::encode(&hash[..12]));
    let is_known =
        request.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok()).is_some_and(|tags| tags.contains(&tag));
    let headers = [
        (header::CONTENT_TYPE, &*format!("{media_type}; charset=utf-8")),
        (header::ETAG, &tag),
        // Asked about on every load, so that no browser mixes the modules of two versions, or keeps an old language.
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, &policy(request, addresses)),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    if is_known { (StatusCode::NOT_MODIFIED, headers).into_response() } else { (headers, bytes).into_response() }
}
