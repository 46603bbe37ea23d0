//! What anyone may read. It comes from a league's published view or the store, never from its task.

mod contests;
mod debrief;
mod export;
mod leagues;
mod results;
mod status;

use super::Routes;

pub(super) fn routes() -> Routes {
    leagues::routes()
        .merge(contests::routes())
        .merge(results::routes())
        .merge(export::routes())
        .merge(status::routes())
        .merge(debrief::routes())
}
