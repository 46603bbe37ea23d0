//! A teacher's files: class lists, settings and tables of answers in, grade sheets out, and marks filled into a gradebook.
//!
//! Files come and go as bytes. Nothing here does I/O, or knows of a server.

pub mod answers;
pub mod class_list;
pub mod grades;
pub mod settings_file;
pub mod spreadsheet;
mod text;
