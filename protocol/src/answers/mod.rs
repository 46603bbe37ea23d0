//! The JSON answers of the organiser's routes, shared by the server and the command line.
//!
//! The JSON is promised to stay readable. These Rust types are not: they may change in any release.
#![allow(missing_docs, reason = "only the fields that need it are described, for /openapi.json")]

macro_rules! answers {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        $item
    )*};
}

mod comparison;
mod contests;
mod courses;
mod hand_ins;
mod leagues;
mod marks;
mod people;

pub use self::{comparison::*, contests::*, courses::*, hand_ins::*, leagues::*, marks::*, people::*};
