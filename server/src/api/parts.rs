//! The parts of the server that routes can ask for. Each route names only those it needs, as `State<Arc<Part>>`.

use std::sync::Arc;

use axum::extract::FromRef;
use utoipa_axum::router::OpenApiRouter;

use super::{
    Debriefs, Guard, Members, Organisers, Seating, Uploads,
    roster::{Roster, RosterOf},
};
use crate::{contest::Contests, league::Services, model::config::Config, net::Addresses, registry::Registry};

pub(crate) type Routes = OpenApiRouter<Parts>;

/// Behind one `Arc`, because axum clones it for every request.
#[derive(Clone)]
pub(crate) struct Parts(pub(crate) Arc<EveryPart>);

impl Parts {
    pub(super) fn roster(&self, of: RosterOf) -> Roster {
        let EveryPart { services, leagues, addresses, .. } = &*self.0;
        Roster { of, services: Arc::clone(services), leagues: Arc::clone(leagues), addresses: Arc::clone(addresses) }
    }
}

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
    guard: Guard,
    leagues: Registry,
    members: Members,
    organisers: Organisers,
    seating: Seating,
    services: Services,
    uploads: Uploads,
}
