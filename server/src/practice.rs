//! The `practice` door: a private league against built-in bots for whoever joins it.

use std::{sync::Arc, time::Duration};

use gnumber_protocol::{Entry, ErrorCode, Join, Name, PRACTICE_DOOR, Refusal, Settings, Token};
use governor::DefaultDirectRateLimiter;
use tokio::sync::Mutex;

use crate::{
    hub::Hub,
    league::{Desk, Enrolment, LeagueHandle, Player, builtin_entrants, entry},
    limits, secret,
    store::LeagueKind,
};

/// People use debuggers.
const DEADLINE_MS: u64 = 10 * 60 * 1000;

pub(crate) struct Door {
    rate: DefaultDirectRateLimiter,
    /// Held from counting the leagues to adding one.
    entering: Mutex<()>,
}

impl Door {
    pub(crate) fn new() -> Self {
        Self { rate: limits::PRACTICE_RATE.limiter(), entering: Mutex::default() }
    }
}

fn settings() -> Result<Settings, Refusal> {
    let mut settings = Settings::new(format!("{PRACTICE_DOOR}-{}", hex::encode(secret::random_bytes::<6>())).parse()?);
    (settings.pace_ms, settings.deadline_ms) = (0, DEADLINE_MS);
    (settings.entry, settings.start_when_players) = (Entry::Roster, Some(1));
    settings.bots = gnumber_bots::field("practice").iter().flatten().map(ToString::to_string).collect();
    Ok(settings)
}

pub(crate) async fn enter(hub: &Arc<Hub>, join: &Join) -> Result<(Player, Token), Refusal> {
    if join.uid.is_some() {
        let message =
            "To return to a practice league, join the id that its welcome gave. For a new one, leave `uid` out.";
        return Err(Refusal::new(ErrorCode::NotFound, message));
    }
    let (token, name) = (entry::token(join)?, entry::new_name(join)?);
    let busy = |why| Refusal::new(ErrorCode::RateLimited, format!("{why} Try again in a moment."));
    hub.practice.rate.check().map_err(|_| busy("Practice leagues are being started too fast."))?;

    let settings = settings()?;
    // Any name is free here, even `two-stage`.
    let yielding = |bot: Name| if bot.key() == name.key() { Name::lossy(&format!("{bot} (built-in)")) } else { bot };
    let mut seats: Vec<_> =
        builtin_entrants(&settings)?.into_iter().map(|entrant| Enrolment::builtin(yielding(entrant.name))).collect();
    seats.push(Enrolment::joined(name, (&token).into()));

    let _entering = hub.practice.entering.lock().await;
    let leagues = hub.leagues(LeagueKind::Practice);
    if leagues.len() >= limits::PRACTICE_LEAGUES {
        let spare = leagues.into_iter().filter(is_spare).max_by_key(idle_for);
        hub.delete(spare.ok_or_else(|| busy("Every practice league is in use."))?).await?;
    }
    let league = hub.add(Desk::create(settings, LeagueKind::Practice, seats)?).await?;
    Ok((league.player((&token).into())?, token))
}

fn idle_for(league: &LeagueHandle) -> Duration {
    league.view().published.elapsed()
}

fn is_spare(league: &LeagueHandle) -> bool {
    league.view().is_finished() || idle_for(league) >= limits::PRACTICE_IDLE_WHEN_FULL
}

/// Deletes the practice leagues that have been idle for too long.
pub(crate) async fn sweep(hub: &Arc<Hub>) {
    for league in hub.leagues(LeagueKind::Practice) {
        if idle_for(&league) >= limits::PRACTICE_IDLE {
            // The next sweep tries again.
            hub.delete(league).await.ok();
        }
    }
}
