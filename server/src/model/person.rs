//! Who plays a seat, and who gives orders.

use gnumber_protocol::{Name, Text, Token, answers::Identity, quoted, text};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::secret::TokenHash;

/// It never leaves the server.
pub(crate) type PersonId = Uuid;

/// A student of a course, or a guest who has joined one league by name.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Person {
    pub(crate) id: PersonId,
    pub(crate) identity: Identity,
    /// None for someone who was removed before there were courses, until she is given a new one.
    pub(crate) token: Option<TokenHash>,
    /// Before there were courses, a latecomer got a token for each league. They all work until she is given a new one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) other_tokens: Vec<TokenHash>,
    /// The token itself, only where a classic room checks signatures that are made with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) secret: Option<Token>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) section: Option<String>,
}

impl Person {
    pub(crate) fn new(identity: Identity, token: TokenHash) -> Self {
        Self { id: Uuid::new_v4(), identity, token: Some(token), other_tokens: Vec::new(), secret: None, section: None }
    }

    pub(crate) fn tokens(&self) -> impl Iterator<Item = TokenHash> {
        self.token.iter().chain(&self.other_tokens).copied()
    }

    pub(crate) fn has_token(&self, token: TokenHash) -> bool {
        self.tokens().any(|own| own == token)
    }
}

/// A token that replaces those of a person.
#[derive(Clone)]
pub(crate) struct NewToken {
    /// As she was before.
    pub(crate) person: Person,
    pub(crate) token: Token,
}

impl NewToken {
    /// Whether a guest is this person. She may have brought her token to an open league by herself.
    pub(crate) fn is_for(&self, guest: &Person) -> bool {
        guest.id == self.person.id || guest.tokens().any(|token| self.person.has_token(token))
    }
}

/// The students whom a league or a contest is for.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Class {
    /// The course's uid.
    pub(crate) course: String,
    /// None is the whole course.
    pub(crate) section: Option<String>,
    /// For what was made before there were courses: the key of its students' exceptions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) old_roster: Option<String>,
}

/// Whose seat it is, by number in the course.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Owner {
    Student(usize),
    Team(usize),
}

/// All that a league or a contest stores about who has a seat. The rest is in the course.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Holder {
    pub(crate) owner: Owner,
    /// Those who play it, with any who have been removed. It is fixed at the finish, so that a later change of team
    /// or section moves no mark.
    pub(crate) students: Vec<usize>,
    /// The student whose seat it was before her team took it over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lent_by: Option<usize>,
}

impl Holder {
    pub(crate) fn new(owner: Owner, students: Vec<usize>) -> Self {
        Self { owner, students, lent_by: None }
    }
}

/// Who made a change, for the log.
#[derive(Clone)]
pub(crate) enum Actor {
    Organiser,
    Assistant(Name),
    Server,
    /// As the log describes them, in words that follow "by".
    Other(Text),
}

impl Actor {
    /// An action as the log has it. It ends with who did it, unless that was the organiser.
    pub(crate) fn sign(&self, action: &Text) -> Text {
        match self {
            Self::Organiser => action.clone(),
            Self::Assistant(name) => text!("{action} (by the assistant {name})", action, name = quoted(name)),
            Self::Server => text!("{action} (by the server itself)", action),
            Self::Other(who) => text!("{action} (by {who})", action, who),
        }
    }

    /// The word under which the server's own log shows this actor's changes.
    pub(crate) fn role(&self) -> &'static str {
        match self {
            Self::Organiser => "organiser",
            Self::Assistant(_) => "assistant",
            Self::Server => "upkeep",
            Self::Other(_) => "change",
        }
    }
}
