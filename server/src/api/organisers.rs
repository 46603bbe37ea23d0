//! Whose tokens open the organiser's routes: the organiser's own, and those of teaching assistants.

use std::sync::Arc;

use gnumber_protocol::{ErrorCode, Name, Refusal, Text, Token, answers::Assistant, quoted, text};
use parking_lot::RwLock;
use tokio::sync::Mutex;

use crate::{
    league::Services,
    model::{
        Actor, limits,
        secret::{TokenHash, new_token},
        wire::to_json,
    },
    store::{self, Write},
};

const ASSISTANTS_FACT: &str = "assistants";

type Assistants = Vec<(TokenHash, Assistant)>;

pub(crate) struct Organisers {
    services: Arc<Services>,
    organiser: TokenHash,
    assistants: RwLock<Assistants>,
    /// Held while the assistants are changed and stored.
    changing: Mutex<()>,
}

impl Organisers {
    pub(crate) async fn open(services: Arc<Services>, organiser: &Token) -> Result<Self, Refusal> {
        let stored = services.store.fact(ASSISTANTS_FACT).await?;
        let assistants = stored.and_then(|list| {
            let list = store::parse("the list of assistants", list);
            list.inspect_err(|error| tracing::error!(%error, "the assistants' tokens are lost; make new ones")).ok()
        });
        let assistants = RwLock::new(assistants.unwrap_or_default());
        Ok(Self { services, organiser: organiser.into(), assistants, changing: Mutex::default() })
    }

    /// Who has this token, if it is one that opens the organiser's routes.
    pub(super) fn find(&self, token: Option<TokenHash>) -> Option<Actor> {
        let token = token?;
        if token == self.organiser {
            return Some(Actor::Organiser);
        }
        let assistants = self.assistants.read();
        assistants.iter().find(|(own, _)| *own == token).map(|(_, found)| Actor::Assistant(found.name.clone()))
    }

    pub(super) fn assistants(&self) -> Vec<Assistant> {
        self.assistants.read().iter().map(|(_, assistant)| assistant.clone()).collect()
    }

    pub(super) async fn appoint(self: Arc<Self>, name: Name) -> Result<Token, Refusal> {
        let token = new_token();
        let hash = TokenHash::from(&token);
        let created = jiff::Timestamp::now().to_string();
        let add = move |assistants: &mut Assistants| {
            if assistants.iter().any(|(_, other)| other.name.key() == name.key()) {
                let message = text!("{name} is an assistant already. Revoke her token first.", name = quoted(&name));
                return Err(Refusal::new(ErrorCode::Exists, message));
            }
            if assistants.len() >= limits::ASSISTANTS {
                let message = text!("A server has {most} assistants at most. Revoke some.", most = limits::ASSISTANTS);
                return Err(Refusal::new(ErrorCode::TooLarge, message));
            }
            let action = text!("appoint the assistant {name}", name = quoted(&name));
            assistants.push((hash, Assistant { name, created }));
            Ok(action)
        };
        self.change(add).await.map(|()| token)
    }

    pub(super) async fn revoke(self: Arc<Self>, name: Name) -> Result<(), Refusal> {
        self.change(move |assistants| {
            let unknown = || text!("There is no assistant {name}.", name = quoted(&name));
            let found = assistants.iter().position(|(_, other)| other.name.key() == name.key());
            assistants
                .remove(found.ok_or_else(|| Refusal::new(ErrorCode::NotFound, unknown()).because("no_assistant"))?);
            Ok(text!("revoke the assistant {name}", name = quoted(&name)))
        })
        .await
    }

    async fn change(
        self: Arc<Self>,
        edit: impl FnOnce(&mut Assistants) -> Result<Text, Refusal> + Send + 'static,
    ) -> Result<(), Refusal> {
        let services = Arc::clone(&self.services);
        let change = async move {
            let _changing = self.changing.lock().await;
            let mut assistants = self.assistants.read().clone();
            let action = edit(&mut assistants)?;
            self.services
                .store
                .commit(vec![Write::Fact { name: ASSISTANTS_FACT, value: to_json(&assistants) }])
                .await?;
            *self.assistants.write() = assistants;
            tracing::info!(action = &*action, "organiser");
            Ok(())
        };
        services.to_the_end(change).await
    }
}
