//! All that can be asked of a league's task. Every transport sends these.

use gnumber_engine::league::{Order, SeatKind};
use gnumber_protocol::{Name, Numbers, Refusal, Token};
use tokio::sync::oneshot;

use crate::model::{Identity, secret::TokenHash};

pub(super) type Reply = oneshot::Sender<Result<(), Refusal>>;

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
    Server,
    /// As the log describes them, in words that follow "by".
    Other(String),
}

/// What is done to a league from above, and logged.
pub(crate) enum Change {
    Order(Order),
    Retime {
        pace_ms: Option<u64>,
        deadline_ms: Option<u64>,
    },
    /// Seats all of these, or none.
    Enrol(Vec<Enrolment>),
    Rename {
        seat: usize,
        name: Name,
    },
    Remove {
        seat: usize,
    },
    Reissue {
        seat: usize,
        token: Token,
    },
    Delete,
}

/// A seat to be made.
pub(crate) struct Enrolment {
    pub(super) name: Name,
    pub(super) kind: SeatKind,
    pub(super) token: Option<TokenHash>,
    pub(super) identity: Identity,
    /// The token itself, for a league that keeps tokens.
    pub(super) secret: Option<Token>,
}

impl Enrolment {
    pub(crate) fn builtin(name: Name) -> Self {
        Self { name, kind: SeatKind::Builtin, token: None, identity: Identity::default(), secret: None }
    }

    /// A seat for a player who has yet to come.
    pub(crate) fn reserved(name: Name, token: TokenHash, identity: Identity) -> Self {
        Self { name, kind: SeatKind::Reserved, token: Some(token), identity, secret: None }
    }

    /// As [`Self::reserved`], with a token that the organiser is about to hand out.
    pub(crate) fn invited(name: Name, token: &Token, identity: Identity) -> Self {
        Self { secret: Some(token.clone()), ..Self::reserved(name, token.into(), identity) }
    }

    pub(crate) fn joined(name: Name, token: TokenHash) -> Self {
        Self { name, kind: SeatKind::Joined, token: Some(token), identity: Identity::default(), secret: None }
    }
}
