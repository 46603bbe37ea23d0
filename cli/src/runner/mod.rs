//! The runner of hosted play: it takes jobs from a server on leases, and does them in the sandbox.

pub(crate) mod beside;
pub(crate) mod leases;
