//! Rates, kept by governor.

use std::{net::IpAddr, num::NonZeroU32};

use gnumber_protocol::{ErrorCode, Refusal, text};
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::model::limits::{self, Rate};

impl Rate {
    fn quota(self) -> Quota {
        let at_least_one = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
        Quota::per_second(at_least_one(self.per_second)).allow_burst(at_least_one(self.burst))
    }

    pub(crate) fn limiter(self) -> DefaultDirectRateLimiter {
        RateLimiter::direct(self.quota())
    }
}

/// Counts wrong codes and tokens by address.
pub(crate) struct WrongTokens(DefaultKeyedRateLimiter<IpAddr>);

impl WrongTokens {
    pub(crate) fn new() -> Self {
        Self(RateLimiter::keyed(limits::WRONG_TOKEN_RATE.quota()))
    }

    /// The refusal to give: the same one, unless it is `unauthorized` and this address has had too many of those.
    pub(crate) fn note(&self, address: IpAddr, refusal: Refusal) -> Refusal {
        if refusal.code != ErrorCode::Unauthorized || self.0.check_key(&address).is_ok() {
            return refusal;
        }
        let message =
            text!("Too many wrong codes or tokens came from your network, and so did this one. {refusal}", refusal);
        Refusal::new(ErrorCode::RateLimited, message)
    }

    pub(crate) fn forget_old(&self) {
        self.0.retain_recent();
    }
}
