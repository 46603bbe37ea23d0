//! What a refusal costs the client that gets it.

use std::{net::IpAddr, sync::Arc};

use gnumber_protocol::{ErrorCode, Refusal};

use crate::{league::Services, net::WrongTokens};

pub(crate) struct Guard {
    services: Arc<Services>,
    pub(crate) wrong_tokens: WrongTokens,
}

impl Guard {
    pub(crate) fn new(services: Arc<Services>) -> Self {
        Self { services, wrong_tokens: WrongTokens::new() }
    }

    /// Counts a refusal and waits in line for it. Returns the one to give, which differs after too many wrong tokens.
    pub(crate) async fn charge_refusal(&self, refusal: Refusal, peer: IpAddr) -> Refusal {
        let refusal = self.wrong_tokens.note(peer, refusal);
        self.count(&refusal);
        // Being late is part of play, and the seat's own allowance covers it.
        if refusal.code != ErrorCode::Late {
            self.charge_chatter(0).await;
        }
        refusal
    }

    pub(super) fn count(&self, refusal: &Refusal) {
        self.services.metrics.count_refusal(refusal.code);
    }

    /// Waits in line for a message or an answer of this size that playing did not need.
    pub(super) async fn charge_chatter(&self, bytes: usize) {
        self.services.cpu.chatter.pay_for(bytes).await;
    }
}
