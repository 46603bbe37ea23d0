//! The caller's own thread does the I/O. Waking another would cost more than a quick bot's whole round.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write},
    time::{Duration, Instant},
};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{LINE_BYTES, Output};
use crate::program::answer::first_line;

/// A program that has left this much unread gets no more questions.
const MOST_UNSENT_BYTES: usize = 1 << 20;

pub(crate) struct Pipes {
    input: Option<PipeWriter>,
    unsent: VecDeque<u8>,
    /// None once it has ended.
    output: Option<PipeReader>,
    received: Vec<u8>,
}

impl Pipes {
    pub(crate) fn new(input: PipeWriter, output: PipeReader) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&input, true)?;
        Ok(Self { input: Some(input), unsent: VecDeque::new(), output: Some(output), received: Vec::new() })
    }

    pub(crate) fn send(&mut self, question: Vec<u8>) {
        if self.unsent.len() < MOST_UNSENT_BYTES {
            self.unsent.extend(question);
        }
        self.write();
    }

    pub(crate) fn close_input(&mut self) {
        self.input = None;
    }

    pub(crate) fn line_within(&mut self, limit: Duration) -> Output {
        let until = Instant::now() + limit;
        loop {
            if let Some(line) = self.take_line() {
                return Output::Line(line);
            }
            if self.output.is_none() {
                return Output::End;
            }
            let left = until.saturating_duration_since(Instant::now());
            if self.has_output_within(left) {
                self.read();
            } else if left.is_zero() {
                return Output::Nothing;
            }
            self.write();
        }
    }

    fn take_line(&mut self) -> Option<String> {
        let length = match self.received.iter().take(LINE_BYTES).position(|&byte| byte == b'\n') {
            Some(end) => end + 1,
            None if self.received.len() >= LINE_BYTES => LINE_BYTES,
            None if self.output.is_none() && !self.received.is_empty() => self.received.len(),
            None => return None,
        };
        let line = first_line(&self.received[..length]);
        self.received.drain(..length);
        Some(line)
    }

    /// The wait also ends when the program has made room for what is unsent, and on a signal.
    fn has_output_within(&self, limit: Duration) -> bool {
        let Some(output) = &self.output else { return false };
        let mut pipes = vec![PollFd::new(output, PollFlags::IN)];
        if let Some(input) = self.input.as_ref().filter(|_| !self.unsent.is_empty()) {
            pipes.push(PollFd::new(input, PollFlags::OUT));
        }
        poll(&mut pipes, Timespec::try_from(limit).ok().as_ref()).is_ok() && !pipes[0].revents().is_empty()
    }

    fn read(&mut self) {
        let Some(output) = &mut self.output else { return };
        let mut bytes = [0; 4096];
        match output.read(&mut bytes) {
            Ok(count @ 1..) => self.received.extend(&bytes[..count]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            _ => self.output = None,
        }
    }

    fn write(&mut self) {
        while let Some(input) = &mut self.input
            && !self.unsent.is_empty()
        {
            match input.write(self.unsent.as_slices().0) {
                Ok(count) => drop(self.unsent.drain(..count)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                Err(_) => self.close_input(),
            }
        }
    }
}
