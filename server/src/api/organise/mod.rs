//! What the organiser calls.

mod assistants;
mod class_list;
mod contests;
mod grades;
mod hand_ins;
mod leagues;
mod orders;
mod players;
mod presets;
mod settings;
mod tokens;

use super::Routes;

pub(super) fn routes() -> Routes {
    let routes = leagues::routes().merge(orders::routes()).merge(settings::routes()).merge(assistants::routes());
    routes
        .merge(grades::routes())
        .merge(contests::routes())
        .merge(hand_ins::routes())
        .nest("/v1/leagues", roster_routes())
        .nest("/v1/contests", for_contests(roster_routes()))
}

/// The routes about who plays, which leagues and contests share. Their paths begin with `/{id}`.
fn roster_routes() -> Routes {
    players::routes().merge(tokens::routes()).merge(class_list::routes())
}

/// OpenAPI wants each operation to have an id of its own.
fn for_contests(mut routes: Routes) -> Routes {
    for item in routes.get_openapi_mut().paths.paths.values_mut() {
        let operations = [&mut item.get, &mut item.put, &mut item.post, &mut item.patch, &mut item.delete];
        for id in operations.into_iter().flatten().flat_map(|operation| &mut operation.operation_id) {
            id.push_str("_in_contest");
        }
    }
    routes
}
