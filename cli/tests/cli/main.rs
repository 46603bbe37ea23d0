//! The `gnumber` binary, as its users run it.

mod bench;
mod bot;
mod class_files;
mod contest;
mod course;
#[path = "../../../server/tests/server/database.rs"]
mod database;
mod demo;
mod doctor;
mod faulty_link;
mod help;
mod hosting;
mod lab;
mod league;
mod new;
mod pipes;
mod releases;
mod remote;
mod serve;
mod support;
mod trust;
