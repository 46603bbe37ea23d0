//! The client against scripted servers, which can misbehave on cue. Tests with the real server are in its crate and
//! in the command's.
#![cfg(feature = "client")]

#[cfg(test)]
mod http;
#[cfg(test)]
mod lines;
#[cfg(test)]
mod script;
