use gnumber_protocol::Text;
use gnumber_sdk::Strategy;

use crate::options::{BotOption, Options};

/// A built-in bot.
#[derive(Debug)]
pub struct Bot {
    /// What a spec calls it.
    pub name: &'static str,
    /// Its idea, in a line.
    pub summary: fn() -> Text,
    /// What a spec may set, besides `count`.
    pub options: &'static [BotOption],
    pub(crate) build: fn(&Options) -> Box<dyn Strategy>,
}
