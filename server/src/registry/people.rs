//! One person, in all her leagues.

use std::{collections::BTreeSet, sync::Arc};

use gnumber_protocol::Refusal;

use super::Registry;
use crate::{
    league::{Actor, Change, Player},
    model::{NewToken, limits, secret::TokenHash},
};

impl Registry {
    /// The seats that a token opens, newest first. A contest's groups and unreadable leagues are left out.
    pub(crate) async fn seats_of(&self, token: TokenHash) -> Result<Vec<Player>, Refusal> {
        let mut players = Vec::new();
        let leagues = self.services.store.leagues_of(None, Some(token)).await?;
        for (id, _) in leagues.iter().filter(|(_, is_group)| !is_group).take(limits::HOME_ENTRIES) {
            let _permit = self.services.cpu.browsing.permit().await;
            players.extend(self.find(id).await.ok().flatten().and_then(|league| league.player(token).ok()));
        }
        Ok(players)
    }

    /// Replaces these people's tokens wherever they play. After an error, do it again with new tokens.
    pub(crate) async fn reissue(&self, tokens: Arc<[NewToken]>, actor: &Actor) -> Result<(), Refusal> {
        let mut ids = BTreeSet::new();
        for NewToken { person, .. } in tokens.iter() {
            let leagues = self.services.store.leagues_of(Some(person.id), person.token).await?;
            ids.extend(leagues.into_iter().map(|(id, _)| id));
        }
        for id in ids {
            let reissue = async {
                self.league_or_roster(&id).await?.change(actor.clone(), Change::Reissue(Arc::clone(&tokens))).await
            };
            // No token opens a league that is damaged or has just been deleted.
            reissue.await.or_else(|refusal| if refusal.retry { Err(refusal) } else { Ok(()) })?;
        }
        Ok(())
    }
}
