//! The Swagger 2.0 file, and the page that shows it. Python bots build their client from the file, so it is part of
//! the protocol: tests/server/classic/traps.rs lists what must stay as it is.

use std::sync::Arc;

use axum::{
    http::header,
    response::{IntoResponse, Redirect, Response},
};
use gnumber_protocol::{ErrorCode, Refusal, quoted, text};
use utoipa_swagger_ui::Config;

use crate::api::DOCS_POLICY;

const DESCRIPTIONS: [&str; 3] = ["v1/swagger.json", "v1 - english/swagger.json", "v1 - chinese/swagger.json"];

/// `file` is what follows `/swagger/`, in lower case.
pub(super) fn answer(file: &str) -> Result<Response, Refusal> {
    if file.is_empty() {
        return Ok(Redirect::temporary("/swagger/index.html").into_response());
    }
    if DESCRIPTIONS.contains(&file) {
        return Ok(([(header::CONTENT_TYPE, "application/json")], include_str!("swagger.json")).into_response());
    }
    let config = Config::from("/swagger/v1/swagger.json").validator_url("none").use_base_layout();
    let found = utoipa_swagger_ui::serve(file, Arc::new(config)).ok().flatten().ok_or_else(|| {
        let message =
            text!("There is no file {file}. The API is described in /swagger/v1/swagger.json.", file = quoted(file));
        Refusal::new(ErrorCode::NotFound, message)
    })?;
    let headers = [(header::CONTENT_TYPE, &*found.content_type), (header::CONTENT_SECURITY_POLICY, DOCS_POLICY)];
    Ok((headers, found.bytes.into_owned()).into_response())
}
