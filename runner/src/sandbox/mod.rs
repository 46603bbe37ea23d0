//! Running a stranger's program where it can harm nobody. The system's bubblewrap decides what it can see, and a
//! watchdog what it can use.

mod bank;
mod bubblewrap;
mod limits;
mod seccomp;
mod self_test;
mod tools;
mod usage;
mod watchdog;

pub use self::bubblewrap::Sandbox;
pub(crate) use self::{
    bank::TimeBank,
    bubblewrap::Setup,
    limits::{Limit, SandboxLimits},
    tools::{Tools, on_path},
    watchdog::Sandboxed,
};
