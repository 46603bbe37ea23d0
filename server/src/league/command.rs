//! All that can be asked of a league's task. Every transport sends these.

use std::sync::Arc;

use gnumber_engine::league::{Order, SeatKind};
use gnumber_protocol::{Name, Numbers, Refusal};
use tokio::sync::oneshot;

use super::presence::Listener;
use crate::{
    course::CourseNews,
    model::{
        Actor, Class, Holder, Identity, NewToken, Person,
        secret::{TokenHash, new_uid},
    },
};

/// Where a command's outcome goes, once its effects are on disk and in the view.
pub(super) enum Reply {
    Caller(oneshot::Sender<Result<(), Refusal>>),
    /// The caller is not waiting, and so need not be woken.
    Listener(Arc<dyn Listener>),
}

impl Reply {
    pub(super) fn send(self, outcome: Result<(), Refusal>) {
        match self {
            Self::Caller(caller) => drop(caller.send(outcome)),
            Self::Listener(listener) => listener.hear(Some(outcome)),
        }
    }
}

pub(super) enum Command {
    /// Returns to the token's seat, or takes a new one.
    Join(Box<Applicant>),
    /// A player has come to its seat without a join.
    Arrive {
        token: TokenHash,
    },
    /// Illegal numbers are sent too, for the seat's receipts.
    Submit {
        token: TokenHash,
        round: u64,
        numbers: Result<Numbers, Refusal>,
    },
    Pass {
        token: TokenHash,
        round: u64,
    },
    /// A player has changed its own name.
    Rename {
        token: TokenHash,
        name: Name,
    },
    /// Someone is following the open round.
    Watch,
    /// The built-in bots' moves, by seat. None is a pass.
    BuiltinMoves {
        round: u64,
        moves: Vec<(usize, Option<Numbers>)>,
    },
    /// The league's course has changed.
    Follow(Box<CourseNews>),
    Change(Box<Change>, Actor),
}

pub(super) struct Applicant {
    pub(super) token: TokenHash,
    /// The name for a new seat, or why there can be none. It does not matter if the token is known.
    pub(super) name: Result<Name, Refusal>,
    /// The id under which the transport knows the player from now on.
    pub(super) alias: Option<String>,
}

/// What is done to a league from above, and logged.
pub(crate) enum Change {
    Order(Order),
    /// Scores the open round.
    Close,
    /// Starts the league, and waits no longer for those who have yet to come to their seats.
    StartWithoutAbsent,
    Retime {
        pace_ms: Option<u64>,
        deadline_ms: Option<u64>,
    },
    /// Has a league of guests belong to a course from now on.
    JoinCourse(Class, CourseNews),
    /// These three are for guests and built-in bots. A student is changed in her course.
    Rename {
        seat: usize,
        name: Name,
    },
    SetRemoved {
        seat: usize,
        is_removed: bool,
    },
    Reissue(Arc<[NewToken]>),
    Delete,
}

/// A seat to be made.
pub(crate) struct Enrolment {
    pub(super) name: Name,
    pub(super) kind: SeatKind,
    pub(super) guest: Option<Person>,
    pub(super) holder: Option<Holder>,
    /// Whether the league should not wait for her until she has answered a round.
    pub(crate) is_benched: bool,
}

impl Enrolment {
    pub(crate) fn builtin(name: Name) -> Self {
        Self { name, kind: SeatKind::Builtin, guest: None, holder: None, is_benched: false }
    }

    /// A seat for a student or a team, who has yet to come. Until the course gives its name, it has one that is free.
    pub(crate) fn student(holder: Holder) -> Self {
        let name = Name::lossy(&new_uid());
        Self { kind: SeatKind::Reserved, holder: Some(holder), ..Self::builtin(name) }
    }

    /// A seat for someone who has just joined by name.
    pub(crate) fn guest(name: Name, token: TokenHash) -> Self {
        Self { kind: SeatKind::Joined, guest: Some(Person::new(Identity::default(), token)), ..Self::builtin(name) }
    }
}
