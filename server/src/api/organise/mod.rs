//! What the organiser calls.

mod assistants;
mod audience;
mod class_list;
mod contests;
mod courses;
mod grades;
mod hand_ins;
mod leagues;
mod orders;
mod players;
mod presets;
mod settings;
mod tokens;

use axum::Extension;

use super::{Routes, roster::RosterKind};

pub(super) fn routes() -> Routes {
    Routes::new()
        .merge(leagues::routes())
        .merge(orders::routes())
        .merge(settings::routes())
        .merge(assistants::routes())
        .merge(grades::routes())
        .merge(class_list::routes_without_course())
        .merge(courses::routes())
        .merge(contests::routes())
        .merge(hand_ins::routes())
        .nest("/v1/leagues", about_players(seat_routes(), RosterKind::League, ""))
        .nest(
            "/v1/contests",
            about_players(seat_routes().merge(contests::entrant_route()), RosterKind::Contest, "_in_contest"),
        )
        .nest("/v1/courses", about_players(courses::student_routes(), RosterKind::Course, "_in_course"))
}

fn seat_routes() -> Routes {
    players::routes().merge(tokens::seat_route())
}

/// `own` with the routes that leagues, contests and courses share. Their paths begin with `/{id}`.
///
/// OpenAPI wants each operation to have an id of its own, which `suffix` gives it.
fn about_players(own: Routes, kind: RosterKind, suffix: &str) -> Routes {
    let mut routes = own.merge(class_list::routes()).merge(tokens::routes()).merge(players::log_route());
    for item in routes.get_openapi_mut().paths.paths.values_mut() {
        let operations = [&mut item.get, &mut item.put, &mut item.post, &mut item.patch, &mut item.delete];
        for id in operations.into_iter().flatten().flat_map(|operation| &mut operation.operation_id) {
            id.push_str(suffix);
        }
    }
    routes.layer(Extension(kind))
}
