//! Reading a request as loosely as the original service did.

use std::{collections::HashMap, ops::RangeInclusive};

use axum::{body::to_bytes, extract::Request, http::Method};
use gnumber_protocol::{Refusal, limits::MESSAGE_BYTES, quoted, text};
use percent_encoding::percent_decode_str;
use tokio::time::timeout;
use url::form_urlencoded;

use crate::model::limits;

/// A path of the classic API, in lower case and without doubled slashes.
pub(super) enum Path {
    /// What follows `/api/`.
    Api(String),
    /// What follows `/swagger/`.
    Swagger(String),
}

impl Path {
    pub(super) fn parse(path: &str) -> Option<Self> {
        let path = percent_decode_str(path).decode_utf8_lossy().to_ascii_lowercase();
        let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        match parts.split_first()? {
            (&"api", rest) => Some(Self::Api(rest.join("/"))),
            (&"swagger", rest) => Some(Self::Swagger(rest.join("/"))),
            _ => None,
        }
    }
}

/// Whether a bot cannot play a round without this path.
pub(crate) fn is_play(path: &str) -> bool {
    matches!(Path::parse(path), Some(Path::Api(route)) if route == "state" || route == "submit")
}

/// The query's parameters, or else a form body's, by lower-case name. An empty one is absent.
pub(super) struct Params(HashMap<String, String>);

impl Params {
    pub(super) async fn read(request: Request) -> Result<Self, Refusal> {
        let (head, body) = request.into_parts();
        if ![Method::GET, Method::POST].contains(&head.method) {
            return Err(Refusal::bad_request(text!(
                "The classic API takes GET and POST, not {method}.",
                method = head.method.as_str()
            )));
        }
        let body = timeout(limits::STALL, to_bytes(body, MESSAGE_BYTES)).await.ok().and_then(Result::ok);
        let body = body.ok_or_else(|| {
            Refusal::bad_request(text!(
                "The body is too long, or never arrived. Put the parameters in the query string."
            ))
        })?;
        let query = head.uri.query().unwrap_or_default();
        let mut params = HashMap::new();
        for (name, value) in form_urlencoded::parse(query.as_bytes()).chain(form_urlencoded::parse(&body)) {
            if !value.trim().is_empty() {
                params.entry(name.to_ascii_lowercase()).or_insert_with(|| value.into_owned());
            }
        }
        Ok(Self(params))
    }

    /// The value as it was sent.
    pub(super) fn exact(&self, name: &str) -> Option<&str> {
        let alias = || self.0.get("userid").filter(|_| name == "uid");
        self.0.get(&name.to_ascii_lowercase()).or_else(alias).map(String::as_str)
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.exact(name).map(str::trim)
    }

    pub(super) fn required(&self, name: &str) -> Result<&str, Refusal> {
        self.text(name)
            .ok_or_else(|| Refusal::bad_request(text!("`{name}` is missing. Add it to the query string.", name)))
    }

    pub(super) fn whole(&self, name: &str, range: RangeInclusive<i32>) -> Result<Option<i32>, Refusal> {
        let parse = |text: &str| {
            text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                let least = range.start();
                let most = range.end();
                Refusal::bad_request(text!(
                    "`{name}` must be a whole number from {least} to {most}, not {text}.",
                    name,
                    least,
                    most,
                    text = quoted(text)
                ))
            })
        };
        self.text(name).map(parse).transpose()
    }

    /// A whole number that is not negative.
    pub(super) fn count(&self, name: &str) -> Result<Option<u32>, Refusal> {
        Ok(self.whole(name, 0..=i32::MAX)?.map(i32::cast_unsigned))
    }

    /// 0 or 1, and 0 if absent.
    pub(super) fn flag(&self, name: &str) -> Result<bool, Refusal> {
        match self.text(name).and_then(|text| text.to_ascii_lowercase().parse().ok()) {
            Some(word) => Ok(word),
            None => Ok(self.whole(name, 0..=1)? == Some(1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn a_path_is_read_whatever_its_case_slashes_and_escapes(path in "/+(?i-u:a|%41)(?i-u:pi)/+(?i-u:state)/*", junk: String) {
            prop_assert!(matches!(Path::parse(&path), Some(Path::Api(route)) if route == "state"));
            let elsewhere = format!("/v1/{junk}");
            prop_assert!(Path::parse(&elsewhere).is_none());
        }
    }
}
