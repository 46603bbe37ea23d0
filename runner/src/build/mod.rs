//! From a hand-in to a program: finding this machine's languages, and compiling her files as her own tools would.

mod hints;
mod installation;
mod java;
mod recipe;
mod rust_sdk;
#[cfg(test)]
mod tests;
mod toolchains;

pub(crate) use self::hints::{hint_for_log, missing_start};
pub use self::toolchains::{Inventory, Toolchains};
