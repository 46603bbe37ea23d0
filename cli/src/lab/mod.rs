//! What `sim` and `backtest` are made of. A [`Plan`] is played, and what was played is put into a [`Summary`].

mod charts;
pub(crate) mod files;
pub(crate) mod html;
mod plan;
mod play;
pub(crate) mod submissions;
mod summary;
mod views;

pub(crate) use self::plan::Plan;
pub(crate) use self::play::{USUAL_GRACE, progress_bar};
pub(crate) use self::summary::{Summary, check_has_played};
