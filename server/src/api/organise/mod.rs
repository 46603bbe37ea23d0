//! What the organiser calls.

mod class_list;
mod grades;
mod leagues;
mod orders;
mod players;
mod presets;
mod settings;
mod settings_file;

pub use self::settings_file::read_settings_file;
use super::Routes;

pub(super) fn routes() -> Routes {
    let routes = leagues::routes().merge(orders::routes()).merge(players::routes()).merge(settings::routes());
    routes.merge(class_list::routes()).merge(grades::routes())
}
