//! A student is one person all term, whatever becomes of her name and her token.

use gnumber_protocol::{Token, answers::Identity};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::secret::TokenHash;

/// The same in every league that she is carried into. It never leaves the server.
pub(crate) type PersonId = Uuid;

/// One of those who play a seat. A team's seat has several.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Person {
    pub(crate) id: PersonId,
    pub(crate) identity: Identity,
    /// None once her seat has been removed.
    pub(crate) token: Option<TokenHash>,
}

impl Person {
    pub(crate) fn new(identity: Identity, token: TokenHash) -> Self {
        Self { id: Uuid::new_v4(), identity, token: Some(token) }
    }
}

/// A token to replace a person's, wherever she plays.
#[derive(Clone)]
pub(crate) struct NewToken {
    pub(crate) person: Person,
    pub(crate) token: Token,
}

impl NewToken {
    /// She may also have brought her old token to an open league by herself.
    pub(crate) fn is_for(&self, other: &Person) -> bool {
        other.token.is_some() && (other.id == self.person.id || other.token == self.person.token)
    }
}
