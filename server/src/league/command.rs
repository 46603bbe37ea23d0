//! All that can be asked of a league's task. Every transport sends these.

use std::sync::Arc;

use gnumber_engine::league::{Order, SeatKind};
use gnumber_protocol::{Name, Numbers, Refusal, Token};
use tokio::sync::oneshot;

use super::presence::Listener;
use crate::{
    model::{Identity, NewToken, Person, SeatRecord, secret::TokenHash},
    store::Write,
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
    Change(Box<Change>, Actor),
}

pub(super) struct Applicant {
    pub(super) token: TokenHash,
    /// The name for a new seat, or why there can be none. It does not matter if the token is known.
    pub(super) name: Result<Name, Refusal>,
    /// The id under which the transport knows the player from now on.
    pub(super) alias: Option<String>,
}

/// Who made a change, for the league's log.
#[derive(Clone)]
pub(crate) enum Actor {
    Organiser,
    Assistant(Name),
    Server,
    /// As the log describes them, in words that follow "by".
    Other(String),
}

/// What is done to a league from above, and logged.
pub(crate) enum Change {
    Order(Order),
    /// Starts the league, and waits no longer for those who have yet to come to their seats.
    StartWithoutAbsent,
    /// Logs something that was done to a contest, and stores it in the same commit.
    Note {
        action: String,
        writes: Vec<Write>,
    },
    Retime {
        pace_ms: Option<u64>,
        deadline_ms: Option<u64>,
    },
    /// Seats all of these, or none. A student who was removed gets her own seat back.
    Enrol(Vec<Enrolment>),
    Rename {
        seat: usize,
        name: Name,
    },
    Remove(Vec<usize>),
    /// Gives a removed seat back, with its score.
    Reinstate(usize, Enrolment),
    /// Changes who plays a seat: a team's members, or what is known of them.
    SetPeople {
        seat: usize,
        people: Vec<Person>,
    },
    /// Gives new tokens to those of these people who play here.
    Reissue(Arc<[NewToken]>),
    /// Ends a contest's roster, so that it costs nothing. The contest has logged its end itself.
    Close,
    Delete,
}

/// A seat to be made.
pub(crate) struct Enrolment {
    pub(super) name: Name,
    pub(super) kind: SeatKind,
    pub(super) people: Vec<Person>,
    /// Its first person's token itself, for a league that keeps tokens.
    pub(super) secret: Option<Token>,
}

impl Enrolment {
    pub(crate) fn name(&self) -> &Name {
        &self.name
    }

    pub(crate) fn builtin(name: Name) -> Self {
        Self { name, kind: SeatKind::Builtin, people: Vec::new(), secret: None }
    }

    /// A seat for people who have their tokens from another league, and have yet to come.
    pub(crate) fn carried(seat: &SeatRecord) -> Self {
        Self { name: seat.seat.name.clone(), kind: SeatKind::Reserved, people: seat.people.clone(), secret: None }
    }

    /// A seat for a new person, or a team of them, with the tokens that the organiser is about to hand out.
    pub(crate) fn invited(name: Name, people: &[(Identity, Token)]) -> Self {
        let secret = people.first().map(|(_, token)| token.clone());
        let people = people.iter().map(|(identity, token)| Person::new(identity.clone(), token.into())).collect();
        Self { name, kind: SeatKind::Reserved, people, secret }
    }

    pub(crate) fn joined(name: Name, token: TokenHash) -> Self {
        Self { name, kind: SeatKind::Joined, people: vec![Person::new(Identity::default(), token)], secret: None }
    }
}
