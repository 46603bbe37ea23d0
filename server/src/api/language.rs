//! Which language a request is answered in.

use std::{cell::Cell, convert::Infallible};

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, header, request::Parts},
    response::{IntoResponse, Response},
};
use gnumber_protocol::Locale;
use serde::Serialize;

use crate::model::locales::{accepted_locale, find_locale};

/// The pages' switch sets this cookie. Unlike a header, it also goes with links, downloads and WebSockets.
const CHOICE: &str = "gnumber_lang=";

tokio::task_local! {
    /// An answer is made from its value alone, without the request. So the language waits for it here.
    static OF_REQUEST: Cell<&'static Locale>;
}

/// The language of the switch, or else of `Accept-Language`, or else English.
pub(crate) struct Lang(pub(crate) &'static Locale);

impl Lang {
    pub(super) fn of(headers: &HeaderMap) -> Self {
        let values = |name| headers.get_all(name).into_iter().filter_map(|value| str::from_utf8(value.as_bytes()).ok());
        let mut cookies = values(header::COOKIE).flat_map(|cookies| cookies.split(';'));
        let chosen = cookies.find_map(|cookie| find_locale(cookie.trim().strip_prefix(CHOICE)?));
        Self(chosen.or_else(|| values(header::ACCEPT_LANGUAGE).find_map(accepted_locale)).unwrap_or(Locale::english()))
    }

    /// Answers a request in this language.
    pub(super) fn scope<F: Future>(self, answer: F) -> impl Future<Output = F::Output> {
        OF_REQUEST.scope(Cell::new(self.0), answer)
    }

    /// Lets a request's body choose, as a join's `lang` does. An unknown tag changes nothing.
    pub(super) fn prefer(tag: Option<&str>) {
        if let Some(locale) = tag.and_then(find_locale) {
            OF_REQUEST.try_with(|current| current.set(locale)).ok();
        }
    }

    pub(super) fn current() -> Self {
        Self(OF_REQUEST.try_with(Cell::get).unwrap_or(Locale::english()))
    }
}

impl<S: Sync> FromRequestParts<S> for Lang {
    type Rejection = Infallible;

    async fn from_request_parts(_: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::current())
    }
}

/// An answer in JSON, with its sentences in the request's language.
pub(crate) struct Json<T>(pub(crate) T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(Lang::current().0.word(self.0)).into_response()
    }
}
