//! Named tokens for teaching assistants, who can do all but delete and make more such tokens.

use std::sync::Arc;

use axum::{
    extract::{Path, State, rejection::PathRejection},
    http::StatusCode,
};
use gnumber_protocol::{
    Name,
    answers::{Assistants, NewAssistant, SignedIn},
};
use utoipa_axum::routes;

use super::players::NewName;
use crate::{
    api::{
        Answer, Json, Organisers, Routes,
        answer::Done,
        extract::{JsonBody, Organiser, Owner},
    },
    model::Actor,
    net::Addresses,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(organiser)).routes(routes!(list_assistants, appoint)).routes(routes!(revoke))
}

/// Check the organiser's token, or an assistant's
#[utoipa::path(get, path = "/v1/organiser", tag = "organise", security(("organiser" = [])),
    responses((status = OK, body = SignedIn)))]
async fn organiser(Organiser(actor): Organiser) -> Json<SignedIn> {
    let name = if let Actor::Assistant(name) = actor { Some(name) } else { None };
    Json(SignedIn { assistant: name.is_some(), name })
}

/// The teaching assistants
#[utoipa::path(get, path = "/v1/assistants", tag = "organise", security(("organiser" = [])),
    responses((status = OK, body = Assistants)))]
async fn list_assistants(_: Organiser, State(organisers): State<Arc<Organisers>>) -> Json<Assistants> {
    Json(Assistants { assistants: organisers.assistants() })
}

/// Make a token for a teaching assistant
///
/// The server keeps only a hash, so this is the one time that the token is shown.
#[utoipa::path(post, path = "/v1/assistants", tag = "organise", security(("organiser" = [])), request_body = NewName,
    responses((status = CREATED, body = NewAssistant)))]
async fn appoint(
    _: Owner,
    State(organisers): State<Arc<Organisers>>,
    State(addresses): State<Arc<Addresses>>,
    JsonBody(NewName { name }): JsonBody<NewName>,
) -> Answer<(StatusCode, Json<NewAssistant>)> {
    let name: Name = name.parse()?;
    let token = organisers.appoint(name.clone()).await?;
    let link = format!("{}/organiser#token={}", addresses.http_url, token.expose());
    Ok((StatusCode::CREATED, Json(NewAssistant { name, token, link })))
}

/// Revoke an assistant's token
#[utoipa::path(delete, path = "/v1/assistants/{name}", tag = "organise", security(("organiser" = [])),
    params(("name" = String, Path, description = "The assistant's name.")), responses((status = OK, body = Done)))]
async fn revoke(
    _: Owner,
    State(organisers): State<Arc<Organisers>>,
    name: Result<Path<String>, PathRejection>,
) -> Answer<Json<Done>> {
    organisers.revoke(name.map(|Path(name)| name).unwrap_or_default().parse()?).await?;
    Ok(Json(Done {}))
}
