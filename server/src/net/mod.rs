//! Sockets, rates, and the budgets of time and memory that clients draw on. Nothing here knows the game.

mod addresses;
mod connections;
mod cpu_budget;
pub(crate) mod listener;
mod memory_budget;
mod metered;
mod rates;

pub use self::addresses::Addresses;
pub(crate) use self::{
    connections::{Connections, Slot},
    cpu_budget::{CpuBudgets, Permit, off_thread},
    memory_budget::{Claim, MemoryBudget},
    metered::Metered,
    rates::WrongTokens,
};
