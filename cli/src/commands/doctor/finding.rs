//! One line of the report, with its fix.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Ok,
    /// A lesson can go on, but some classes need this.
    Note,
    Fail,
}

pub(super) struct Finding {
    pub(super) verdict: Verdict,
    subject: String,
    text: String,
}

impl Verdict {
    pub(super) fn on(self, subject: impl fmt::Display, text: impl fmt::Display) -> Finding {
        Finding { verdict: self, subject: subject.to_string(), text: text.to_string() }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.verdict {
            Verdict::Ok => "ok",
            Verdict::Note => "note",
            Verdict::Fail => "FAIL",
        };
        let head = format!("{verdict:6}{:13}", self.subject);
        write!(f, "{head}{}", self.text.replace('\n', &format!("\n{}", " ".repeat(head.len()))))
    }
}
