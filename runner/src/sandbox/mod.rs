//! Running a stranger's program where it can harm nobody. The system's bubblewrap decides what it can see, and a
//! watchdog what it can use.

mod bank;
mod bubblewrap;
mod confined;
mod limits;
mod seccomp;
mod self_test;
mod usage;

pub use self::bubblewrap::Sandbox;
pub(crate) use self::{
    bank::TimeBank,
    bubblewrap::{Task, on_path},
    confined::{Confined, Ending},
    limits::{Limit, Limits},
};
