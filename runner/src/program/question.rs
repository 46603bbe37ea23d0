//! What a program is sent in each round.

use gnumber_engine::record::{write_table_header, write_table_row};
use gnumber_sdk::{History, RoundResult, Settings};
use serde::Serialize;

#[derive(Serialize)]
struct Question<'a> {
    round: u64,
    seat: usize,
    seats: usize,
    left_ms: u64,
    seed: u32,
    settings: &'a Settings,
    g: Option<f64>,
    results: Vec<&'a RoundResult>,
}

/// A `cmd:` bot's line, with the results of the rounds after `last_sent`.
pub(super) fn line(history: &History, last_sent: u64, seed: u32) -> Vec<u8> {
    let mut results: Vec<_> = history.results().rev().take_while(|result| result.round > last_sent).collect();
    results.reverse();
    let question = Question {
        round: history.round(),
        seat: history.seat(),
        seats: history.seats(),
        left_ms: history.left_ms(),
        seed,
        settings: history.settings(),
        g: history.last_g(),
        results,
    };
    let mut line = serde_json::to_vec(&question).expect("plain data has a JSON form");
    line.push(b'\n');
    line
}

/// A classic bot's table. Its rows are kept, since writing them all again would cost more than a quick bot's round.
#[derive(Default)]
pub(super) struct Table {
    rows: Vec<u8>,
    /// The first round in `rows`, and the number of seats that they were written for.
    shape: (Option<u64>, usize),
    last_round: u64,
}

impl Table {
    pub(super) fn text(&mut self, history: &History) -> Vec<u8> {
        let shape = (history.results().next().map(|result| result.round), history.seats());
        if shape != self.shape {
            *self = Self { shape, ..Self::default() };
        }
        for result in history.results() {
            if result.round > self.last_round {
                write_table_row(&mut self.rows, result, history.seats());
                self.last_round = result.round;
            }
        }
        let mut text = Vec::new();
        write_table_header(&mut text, history.results().len() as u64, history.seats());
        text.extend_from_slice(&self.rows);
        text
    }
}
