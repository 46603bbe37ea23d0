//! `/openapi.json`, and `/docs`, which shows it without the internet.

use axum::{Router, http::header, middleware::map_response, response::Response};
use gnumber_protocol::Refusal;
use utoipa::openapi::{
    self, Content, Ref, ResponseBuilder,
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
        (name = "pages", description = "What the server's own pages read."),
        (name = "server", description = "The server itself."),
    ),
    components(schemas(Refusal, gnumber_protocol::Detail))
)]
struct Base;

pub(super) fn base() -> openapi::OpenApi {
    let mut api = <Base as utoipa::OpenApi>::openapi();
    let components = api.components.get_or_insert_default();
    for (name, description) in [("player", "The token in the welcome."), ("organiser", "The organiser's token.")] {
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
        for operation in [&mut item.get, &mut item.post, &mut item.patch, &mut item.delete].into_iter().flatten() {
            operation.responses.responses.insert("default".into(), refusal.clone().into());
        }
    }
    let config = Config::default().validator_url("none").use_base_layout();
    let docs = Router::from(SwaggerUi::new("/docs").url("/openapi.json", api).config(config));
    docs.layer(map_response(async |page: Response| ([(header::CONTENT_SECURITY_POLICY, DOCS_POLICY)], page)))
}
