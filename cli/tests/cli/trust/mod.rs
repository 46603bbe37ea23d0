//! The promises of docs/reliability.md, against real processes and a real database.

mod backup;
mod class;
mod contest;
mod crashes;
mod damage;
mod floods;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(target_os = "linux")]
mod memory;
mod owners;
mod rude;
mod secrets;
mod websocket;
