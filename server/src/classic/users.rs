//! The classic API's users. An id is good in every room, and means nothing outside them.

use std::{collections::HashMap, sync::Arc};

use gnumber_protocol::{ErrorCode, Name, Refusal, text};
use governor::DefaultDirectRateLimiter;
use parking_lot::RwLock;
use serde::Serialize;
use uuid::Uuid;

use super::{ids, limits};
use crate::{
    league::Services,
    model::secret,
    store::{Statement, StoreError, Write},
};

const KEY_FACT: &str = "classic_user_key";

#[derive(Clone, Serialize)]
pub(super) struct User {
    #[serde(rename = "userId")]
    pub(super) id: Uuid,
    #[serde(rename = "nickName")]
    pub(super) nickname: Name,
}

impl User {
    pub(super) fn unnamed(id: Uuid) -> Self {
        Self { id, nickname: Name::lossy(&format!("Player {}", &id.simple().to_string()[..4])) }
    }

    /// Names for its seat, best first. Nicknames need not differ, but the names in a league must.
    pub(super) fn seat_names(&self) -> [Name; 3] {
        let with_digits =
            |count: usize| Name::lossy(&format!("{} #{}", self.nickname, &self.id.simple().to_string()[..count]));
        [self.nickname.clone(), with_digits(4), with_digits(16)]
    }
}

pub(super) struct Users {
    services: Arc<Services>,
    key: String,
    nicknames: RwLock<Nicknames>,
    rate: DefaultDirectRateLimiter,
}

#[derive(Default)]
struct Nicknames {
    /// Each with the count at which it was set.
    by_id: HashMap<Uuid, (u64, Name)>,
    count: u64,
}

impl Nicknames {
    fn set(&mut self, id: Uuid, nickname: Name) {
        self.count += 1;
        self.by_id.insert(id, (self.count, nickname));
    }

    /// Takes out all but the newest `kept`.
    fn trim(&mut self, kept: usize) -> Vec<Uuid> {
        let Some(surplus @ 1..) = self.by_id.len().checked_sub(kept) else { return Vec::new() };
        let mut by_age: Vec<_> = self.by_id.iter().map(|(&id, &(count, _))| (count, id)).collect();
        by_age.select_nth_unstable(surplus - 1);
        by_age[..surplus].iter().filter_map(|(_, id)| self.by_id.remove(id).map(|_| *id)).collect()
    }
}

impl Users {
    pub(super) async fn open(services: Arc<Services>) -> Result<Self, StoreError> {
        let store = &services.store;
        let key = store.fact(KEY_FACT).await?.unwrap_or_else(|| secret::new_token().expose().to_owned());
        store.commit(vec![Write::Fact { name: KEY_FACT, value: key.clone() }]).await?;
        let mut nicknames = Nicknames::default();
        let oldest_first = sqlx::query_as("SELECT id, nickname FROM classic_users ORDER BY named_ms");
        for (id, nickname) in store.rows::<(String, String)>(oldest_first).await? {
            let id = ids::parse(&id).ok_or_else(|| StoreError::Damaged("a classic user's id is no UUID".into()))?;
            nicknames.set(id, Name::lossy(&nickname));
        }
        Ok(Self { services, key, nicknames: RwLock::new(nicknames), rate: limits::NICKNAME_RATE.limiter() })
    }

    /// Stores nothing, so it cannot fail.
    pub(super) fn create(&self) -> User {
        User::unnamed(ids::of_user(Uuid::new_v4(), &self.key))
    }

    pub(super) fn find(&self, id: Uuid) -> Option<User> {
        let named = self.nicknames.read().by_id.get(&id).map(|(_, nickname)| User { id, nickname: nickname.clone() });
        named.or_else(|| (ids::of_user(id, &self.key) == id).then(|| User::unnamed(id)))
    }

    pub(super) async fn save(&self, user: User) -> Result<User, Refusal> {
        let message = text!("Users are being made or renamed too fast. Keep your userId, and try again in a moment.");
        self.rate.check().map_err(|_| Refusal::new(ErrorCode::RateLimited, message))?;
        let save = Statement::new(
            "INSERT INTO classic_users VALUES ($1, $2, $3) \
             ON CONFLICT (id) DO UPDATE SET nickname = excluded.nickname, named_ms = excluded.named_ms",
        );
        let save = save.text(user.id).text(&user.nickname).whole(jiff::Timestamp::now().as_millisecond());
        self.services.store.commit(vec![save.into()]).await?;
        self.nicknames.write().set(user.id, user.nickname.clone());
        Ok(user)
    }

    pub(super) async fn forget_oldest(&self) -> Result<(), StoreError> {
        let forgotten = self.nicknames.write().trim(limits::NICKNAMES);
        if forgotten.is_empty() {
            return Ok(());
        }
        let forget = |id| Statement::new("DELETE FROM classic_users WHERE id = $1").text(id).into();
        self.services.store.commit(forgotten.into_iter().map(forget).collect()).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nicknames_that_were_set_longest_ago_are_forgotten_first() {
        let ids = [1, 2, 3].map(|byte| Uuid::from_bytes([byte; 16]));
        let mut nicknames = Nicknames::default();
        [0, 1, 2, 0].into_iter().for_each(|user| nicknames.set(ids[user], Name::lossy("ada")));
        assert!(nicknames.trim(3).is_empty());
        assert_eq!(nicknames.trim(2), [ids[1]]);
    }
}
