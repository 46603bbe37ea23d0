//! Where a new league's settings can come from: a preset, or a file.

use gnumber_engine::contest::default_settings;
use gnumber_protocol::{
    Settings,
    answers::{ContestSettings, Presets},
};
use gnumber_sheets::settings_file;
use serde_json::{Map, Value};
use utoipa_axum::routes;

use super::presets;
use crate::{
    api::{
        Answer, Json, Routes,
        extract::{Body, Organiser},
    },
    contest,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_presets)).routes(routes!(read_settings)).routes(routes!(read_contest_settings))
}

/// Settings for the usual occasions
///
/// Add an `id` to a preset's `settings`, and send them to `POST /v1/leagues`.
#[utoipa::path(get, path = "/v1/presets", tag = "server", responses((status = OK, body = Presets)))]
async fn list_presets() -> Json<Presets> {
    Json(Presets { presets: presets::all(), contest: "final".parse().ok().map(default_settings) })
}

/// Read a TOML file of settings
///
/// Nothing is created: send the answer to `POST /v1/leagues`.
#[utoipa::path(post, path = "/v1/settings", tag = "organise", security(("organiser" = [])),
    request_body(content = String, content_type = "application/toml", example = "id = \"week-1\"\nrounds = 100\n"),
    responses((status = OK, body = Settings)))]
async fn read_settings(_: Organiser, Body(bytes): Body) -> Answer<Json<Settings>> {
    Ok(Json(Settings::from_json(&settings_file::read_league(&bytes)?)?))
}

/// Read a TOML file of a contest's settings
///
/// The answer has only what the file sets. Nothing is created: send it to `POST /v1/contests`.
#[utoipa::path(post, path = "/v1/settings/contest", tag = "organise", security(("organiser" = [])),
    request_body(content = String, content_type = "application/toml", example = "heats = 10\nrounds = 100\n"),
    responses((status = OK, description = "The settings.", body = ContestSettings)))]
async fn read_contest_settings(_: Organiser, Body(bytes): Body) -> Answer<Json<Map<String, Value>>> {
    let fields = settings_file::read_contest(&bytes)?;
    // The file may leave the id to the form or the command.
    let mut with_id = fields.clone();
    with_id.entry("id").or_insert("final".into());
    contest::settings::read(&with_id)?;
    Ok(Json(fields))
}
