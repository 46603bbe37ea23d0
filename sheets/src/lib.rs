//! A teacher's tables: class lists in, grade sheets out, and marks filled into a gradebook.
//!
//! Files come and go as bytes. Nothing here does I/O, or knows of a server.

pub mod class_list;
pub mod grades;
pub mod spreadsheet;
