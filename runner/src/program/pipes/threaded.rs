//! Windows cannot poll a pipe, so a thread waits on each.

use std::{
    io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write},
    sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    thread,
    time::Duration,
};

use super::{LINE_BYTES, Output};
use crate::program::answer::first_line;

const LINES_QUEUED: usize = 64;

pub(crate) struct Pipes {
    questions: Option<SyncSender<Vec<u8>>>,
    lines: Receiver<String>,
}

impl Pipes {
    pub(crate) fn new(mut input: PipeWriter, output: PipeReader) -> io::Result<Self> {
        let (questions, unsent) = sync_channel::<Vec<u8>>(LINES_QUEUED);
        thread::Builder::new().spawn(move || unsent.iter().try_for_each(|question| input.write_all(&question)))?;
        let (received, lines) = sync_channel(LINES_QUEUED);
        thread::Builder::new().spawn(move || read_lines(output, &received))?;
        Ok(Self { questions: Some(questions), lines })
    }

    pub(crate) fn send(&mut self, question: Vec<u8>) {
        if let Some(questions) = &self.questions {
            let _ = questions.try_send(question);
        }
    }

    pub(crate) fn close_input(&mut self) {
        self.questions = None;
    }

    pub(crate) fn line_within(&mut self, limit: Duration) -> Output {
        match self.lines.recv_timeout(limit) {
            Ok(line) => Output::Line(line),
            Err(RecvTimeoutError::Timeout) => Output::Nothing,
            Err(RecvTimeoutError::Disconnected) => Output::End,
        }
    }
}

fn read_lines(output: PipeReader, received: &SyncSender<String>) {
    let mut output = BufReader::new(output);
    let mut line = Vec::new();
    while let Ok(1..) = (&mut output).take(LINE_BYTES as u64).read_until(b'\n', &mut line) {
        if received.send(first_line(&line)).is_err() {
            break;
        }
        line.clear();
    }
}
