//! The parts of the server that routes can ask for. Each route names only those it needs, as `State<Arc<Part>>`.

use std::sync::Arc;

use axum::extract::FromRef;
use utoipa_axum::router::OpenApiRouter;

use super::{Debriefs, Doors, Guard, Handouts, Members, Organisers, Uploads};
use crate::{
    contest::{Contests, hosted::Hosting},
    league::Services,
    model::config::Config,
    net::Addresses,
    registry::Registry,
};

pub(crate) type Routes = OpenApiRouter<Parts>;

/// Behind one `Arc`, because axum clones it for every request.
#[derive(Clone)]
pub(crate) struct Parts(pub(crate) Arc<EveryPart>);

macro_rules! parts {
    ($($name:ident: $part:ty,)*) => {
        pub(crate) struct EveryPart {
            $(pub(crate) $name: Arc<$part>,)*
        }

        $(impl FromRef<Parts> for Arc<$part> {
            fn from_ref(parts: &Parts) -> Self {
                Arc::clone(&parts.0.$name)
            }
        })*
    };
}

parts! {
    addresses: Addresses,
    config: Config,
    contests: Contests,
    debriefs: Debriefs,
    doors: Doors,
    guard: Guard,
    handouts: Handouts,
    hosting: Hosting,
    leagues: Registry,
    members: Members,
    organisers: Organisers,
    services: Services,
    uploads: Uploads,
}
