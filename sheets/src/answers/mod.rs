//! Answers that were collected elsewhere: on paper, in a form or in a poll.
//!
//! A file becomes rows (`split`), the rows get a header and columns (`columns`), each cell gives a number or is left out
//! (`cells`), and the numbers get players (`seats`) and rounds, and are scored (`game`).

mod cells;
mod columns;
mod game;
mod limits;
mod picks;
mod read;
mod seats;
mod split;

pub use self::{
    cells::{LeftOut, Why},
    game::Game,
    limits::TABLE_BYTES,
    picks::AnswerPicks,
    read::{AnswerTable, AnswersRead, is_table, read},
};
