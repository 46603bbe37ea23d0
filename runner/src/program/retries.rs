//! When a program that keeps failing is given up.

use gnumber_sdk::Move;

use super::failure::{Cause, Failure, Reporter};

/// A program's move, or an answer that cannot be played. The outer error means that there was no answer at all.
pub(crate) type Attempt = Result<Result<Move, Failure>, Failure>;

#[derive(Clone, Copy)]
pub(crate) struct Retries {
    /// How many starts in a row may end without an answer.
    most_failures: u32,
    /// How many more times it may hang before its first answer.
    hangs_left: u32,
    failures: u32,
    has_answered: bool,
}

impl Retries {
    pub(crate) const COMMAND: Self = Self { most_failures: 10, hangs_left: 1, failures: 0, has_answered: false };
    /// A classic bot starts every round, with only 5 seconds, and may well crash until the history is long enough.
    pub(crate) const CLASSIC: Self = Self { most_failures: 50, hangs_left: 3, ..Self::COMMAND };

    pub(crate) fn are_spent(&self) -> bool {
        self.failures == self.most_failures
    }

    /// What is played after `attempt`, which is none once the retries are spent.
    pub(crate) fn settle(&mut self, attempt: Option<Attempt>, reporter: &Reporter) -> Move {
        // What goes wrong after an interruption is not the program's fault.
        if reporter.is_interrupted() {
            return Move::Skip;
        }
        let failure = match attempt {
            Some(Ok(answer)) => {
                (self.has_answered, self.failures) = (true, 0);
                match answer {
                    Ok(chosen) => return chosen,
                    Err(mistake) => Some(mistake),
                }
            }
            Some(Err(failure)) => {
                self.failures = if self.is_hopeless(failure.cause) { self.most_failures } else { self.failures + 1 };
                Some(failure)
            }
            None => None,
        };
        reporter.lose_round(failure);
        if self.are_spent() {
            reporter.give_up();
        }
        Move::Skip
    }

    fn is_hopeless(&mut self, cause: Cause) -> bool {
        match cause {
            Cause::Memory | Cause::Processes | Cause::Disk | Cause::OutOfTime => true,
            _ if self.has_answered => false,
            Cause::Hang => {
                self.hangs_left -= 1;
                self.hangs_left == 0
            }
            cause => matches!(cause, Cause::NotStarted | Cause::Unflushed),
        }
    }
}
