//! What the organiser calls.

mod assistants;
mod class_list;
mod grades;
mod leagues;
mod orders;
mod players;
mod presets;
mod settings;
mod settings_file;
mod tokens;

pub use self::settings_file::read_settings_file;
use super::Routes;

pub(super) fn routes() -> Routes {
    let routes = leagues::routes().merge(orders::routes()).merge(settings::routes()).merge(assistants::routes());
    routes.merge(grades::routes()).nest("/v1/leagues", roster_routes())
}

/// The routes about who plays. Their paths begin with `/{id}`.
fn roster_routes() -> Routes {
    players::routes().merge(tokens::routes()).merge(class_list::routes())
}
