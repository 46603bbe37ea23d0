//! `/openapi.json`, and `/docs`, which shows it without the internet.

use axum::{
    Router,
    http::{StatusCode, header},
    middleware::map_response,
    response::Response,
};
use gnumber_protocol::Refusal;
use utoipa::openapi::{
    self, Content, Ref, RefOr, ResponseBuilder,
    security::{HttpAuthScheme, HttpBuilder, SecurityScheme},
};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::Parts;

/// Swagger UI needs inline styles and images, unlike our own pages.
pub(crate) const DOCS_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                           base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "gnumber",
        description = "Play, run and read G-number leagues. Bodies are JSON, whatever their `Content-Type` says."
    ),
    tags(
        (name = "play", description = "Join, wait for a round, submit, repeat."),
        (name = "read", description = "Open to anyone. An open round's numbers are in none of these."),
        (name = "organise", description = "These need the organiser's token."),
        (name = "runner", description = "What `gnumber runner` calls. These may change in any release."),
        (name = "pages", description = "What the server's own pages read."),
        (name = "server", description = "The server itself."),
    ),
    components(schemas(Refusal, gnumber_protocol::Detail))
)]
struct Base;

pub(super) fn base() -> openapi::OpenApi {
    let mut api = <Base as utoipa::OpenApi>::openapi();
    let components = api.components.get_or_insert_default();
    for (name, description) in [
        ("player", "The token in the welcome."),
        ("organiser", "The organiser's token."),
        ("runner", "The runners' token."),
    ] {
        let scheme = HttpBuilder::new().scheme(HttpAuthScheme::Bearer).description(Some(description));
        components.add_security_scheme(name, SecurityScheme::Http(scheme.build()));
    }
    api
}

pub(super) fn routes(mut api: openapi::OpenApi) -> Router<Parts> {
    let refusal = ResponseBuilder::new()
        .description("A refusal: what was wrong, and how to fix it.")
        .content("application/json", Content::new(Some(Ref::from_schema_name("Refusal"))))
        .build();
    for item in api.paths.paths.values_mut() {
        let operations = [&mut item.get, &mut item.put, &mut item.post, &mut item.patch, &mut item.delete];
        for responses in operations.into_iter().flatten().map(|operation| &mut operation.responses.responses) {
            responses.iter_mut().for_each(|(status, response)| describe(status, response));
            responses.insert("default".into(), refusal.clone().into());
        }
    }
    let config = Config::default().validator_url("none").use_base_layout();
    let docs = Router::from(SwaggerUi::new("/docs").url("/openapi.json", api).config(config));
    docs.layer(map_response(async |page: Response| ([(header::CONTENT_SECURITY_POLICY, DOCS_POLICY)], page)))
}

/// OpenAPI requires a description of every response. Where a route gives none, the name of its status will do.
fn describe(status: &str, response: &mut RefOr<openapi::Response>) {
    if let RefOr::T(response) = response
        && response.description.is_empty()
    {
        let name = status.parse().ok().as_ref().and_then(StatusCode::canonical_reason);
        response.description = name.unwrap_or(status).to_owned();
    }
}
