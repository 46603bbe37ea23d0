//! Bots as students hand them in. Nothing here runs a program.

mod download;
mod files;
mod language;
mod listing;
mod paths;
mod platforms;
mod problem;
mod start;
#[cfg(test)]
pub(crate) mod tests;
mod unpack;
mod zip_names;

pub use self::{
    download::{Download, Submission},
    files::{Files, FolderCopy},
    listing::Limits,
    problem::{Kind, Problem},
    unpack::HandIn,
};
pub(crate) use self::{
    language::{Language, is_library, regex},
    paths::{ending_of, folder_of, is_set_aside, is_test, name_of, quoted_path, shared_folder, stem_of},
    start::Start,
};
