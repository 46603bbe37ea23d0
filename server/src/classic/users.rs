//! The classic API's users. An id is good in every room, and means nothing outside them.

use std::collections::HashMap;

use gnumber_protocol::{ErrorCode, Name, Refusal};
use governor::DefaultDirectRateLimiter;
use parking_lot::RwLock;
use serde::Serialize;

use super::{Call, Guid, Reply, reply};
use crate::{
    limits, secret,
    store::{Store, StoreError, Write},
};

const KEY_FACT: &str = "classic_user_key";
const NICKNAME_CHARS: usize = 20;

#[derive(Clone, Serialize)]
pub(super) struct User {
    #[serde(rename = "userId")]
    pub(super) id: Guid,
    #[serde(rename = "nickName")]
    pub(super) nickname: Name,
}

impl User {
    fn unnamed(id: Guid) -> Self {
        Self { id, nickname: Name::lossy(&format!("Player {}", id.digits(4))) }
    }

    /// Names for its seat, best first. Nicknames need not differ, but the names in a league must.
    pub(super) fn seat_names(&self) -> [Name; 3] {
        let with_digits = |count| Name::lossy(&format!("{} #{}", self.nickname, self.id.digits(count)));
        [self.nickname.clone(), with_digits(4), with_digits(16)]
    }
}

pub(super) struct Users {
    key: String,
    nicknames: RwLock<Nicknames>,
    rate: DefaultDirectRateLimiter,
}

#[derive(Default)]
struct Nicknames {
    /// Each with the count at which it was set.
    by_id: HashMap<Guid, (u64, Name)>,
    count: u64,
}

impl Nicknames {
    fn set(&mut self, id: Guid, nickname: Name) {
        self.count += 1;
        self.by_id.insert(id, (self.count, nickname));
    }

    /// Takes out all but the newest `kept`.
    fn trim(&mut self, kept: usize) -> Vec<Guid> {
        let Some(surplus @ 1..) = self.by_id.len().checked_sub(kept) else { return Vec::new() };
        let mut by_age: Vec<_> = self.by_id.iter().map(|(&id, &(count, _))| (count, id)).collect();
        by_age.select_nth_unstable(surplus - 1);
        by_age[..surplus].iter().filter_map(|(_, id)| self.by_id.remove(id).map(|_| *id)).collect()
    }
}

impl Users {
    pub(super) async fn open(store: &Store) -> Result<Self, StoreError> {
        let key = store.fact(KEY_FACT).await?.unwrap_or_else(|| secret::new_token().expose().to_owned());
        store.commit(vec![Write::Fact { name: KEY_FACT, value: key.clone() }]).await?;
        let mut nicknames = Nicknames::default();
        for (id, nickname) in store.classic_users().await? {
            let id = id.parse().map_err(|cause| StoreError::Damaged(format!("a classic user's id is {cause}")))?;
            nicknames.set(id, Name::lossy(&nickname));
        }
        Ok(Self { key, nicknames: RwLock::new(nicknames), rate: limits::NICKNAME_RATE.limiter() })
    }

    /// Stores nothing, so it cannot fail.
    pub(super) fn create(&self) -> User {
        User::unnamed(Guid::of_user(secret::random_bytes(), &self.key))
    }

    pub(super) fn find(&self, id: Guid) -> Option<User> {
        let named = self.nicknames.read().by_id.get(&id).map(|(_, nickname)| User { id, nickname: nickname.clone() });
        named.or_else(|| id.was_made_with(&self.key).then(|| User::unnamed(id)))
    }

    pub(super) async fn forget_oldest(&self, store: &Store) -> Result<(), StoreError> {
        let forgotten = self.nicknames.write().trim(limits::NICKNAMES);
        if forgotten.is_empty() {
            return Ok(());
        }
        store.commit(forgotten.into_iter().map(|id| Write::ForgetClassicUser { id }).collect()).await
    }
}

/// A bot matches these words exactly.
fn invalid_uid() -> Refusal {
    Refusal::new(ErrorCode::NotFound, "Invalid uid")
}

impl Call<'_> {
    fn uid(&self) -> Result<Guid, Refusal> {
        self.params.text("uid").and_then(|uid| uid.parse().ok()).ok_or_else(invalid_uid)
    }

    pub(super) fn user(&self) -> Result<User, Refusal> {
        self.classic.users.find(self.uid()?).ok_or_else(invalid_uid)
    }

    /// Makes a user if there is no `uid`. It also takes in an id that a bot has kept from another server, because
    /// older bots ask for ever rather than register again.
    pub(super) async fn user_or_newcomer(&self) -> Result<User, Refusal> {
        if self.params.text("uid").is_none() {
            return Ok(self.classic.users.create());
        }
        let id = self.uid()?;
        match self.classic.users.find(id) {
            Some(user) => Ok(user),
            None if id.could_be_user() => self.save(User::unnamed(id)).await,
            None => Err(invalid_uid()),
        }
    }

    async fn save(&self, user: User) -> Result<User, Refusal> {
        let users = &self.classic.users;
        let message = "Users are being made or renamed too fast. Keep your userId, and try again in a moment.";
        users.rate.check().map_err(|_| Refusal::new(ErrorCode::RateLimited, message))?;
        let write = Write::ClassicUser { id: user.id, nickname: user.nickname.clone() };
        self.hub.services.store.commit(vec![write]).await?;
        users.nicknames.write().set(user.id, user.nickname.clone());
        Ok(user)
    }
}

fn cut(nickname: &str) -> Name {
    Name::lossy(&nickname.chars().take(NICKNAME_CHARS).collect::<String>())
}

pub(super) async fn new_user(call: &Call<'_>) -> Reply {
    let user = call.classic.users.create();
    match call.params.text("nickName") {
        Some(nickname) => reply(call.save(User { nickname: cut(nickname), ..user }).await?),
        None => reply(user),
    }
}

pub(super) fn user(call: &Call<'_>) -> Reply {
    reply(call.user()?)
}

pub(super) async fn nickname(call: &Call<'_>) -> Reply {
    let (user, nickname) = (call.user()?, cut(call.params.required("nickName")?));
    if nickname == user.nickname {
        return reply(user);
    }
    let user = call.save(User { nickname, ..user }).await?;
    for room in call.classic.rooms.all() {
        room.show_nickname(&user).await;
    }
    reply(user)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nicknames_that_were_set_longest_ago_are_forgotten_first() {
        let ids = [1, 2, 3].map(|byte| Guid::of_user([byte; 16], "key"));
        let mut nicknames = Nicknames::default();
        [0, 1, 2, 0].into_iter().for_each(|user| nicknames.set(ids[user], cut("ada")));
        assert_eq!(nicknames.trim(3), []);
        assert_eq!(nicknames.trim(2), [ids[1]]);
        assert!(ids[1].was_made_with("key") && !ids[1].was_made_with("another key"));
    }
}
