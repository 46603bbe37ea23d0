//! Built-in bots for the G-number game.
//!
//! A [`Spec`] such as `level-k:k=2,count=5` names bots from the [`catalogue`], and [`lineup`] turns specs into named
//! [`Entrant`]s, each of which makes its strategy.
//!
//! ```
//! let specs = ["two-stage".parse()?, "random:count=2".parse()?];
//! let names: Vec<_> = gnumber_bots::lineup(&specs)?.iter().map(|entrant| entrant.name.to_string()).collect();
//! assert_eq!(names, ["two-stage", "random-1", "random-2"]);
//! # Ok::<(), gnumber_bots::SpecError>(())
//! ```

mod bot;
mod catalogue;
mod class;
pub mod contest;
mod fields;
mod lineup;
mod options;
mod spec;
mod strategies;
mod table;

pub use bot::Bot;
pub use catalogue::catalogue;
pub use fields::{Field, arena, field, fields};
pub use lineup::{Entrant, lineup, number_namesakes, seat};
pub use options::BotOption;
pub use spec::{Builtin, Spec, SpecError};
pub use table::{Table, TableLeague};
