//! Whoever joins a contest's id with her token is led to her league in the open heat.

use std::time::Duration;

use gnumber_engine::league::Phase;
use gnumber_protocol::{ErrorCode, Join, Place, Refusal, Text, Token, text};
use tokio::time::{Instant, timeout_at};

use super::{handle::Contest, view::ContestView};
use crate::{
    league::{LeagueHandle, Player, admission},
    model::secret::TokenHash,
};

/// How long a join waits for a league before it is told to join again. Clients give up after 10 s or more.
const HOLD: Duration = Duration::from_secs(5);
/// How long after that she still counts as waiting. A client's longest pause between tries is 5 s.
const LATELY: Duration = Duration::from_secs(6);

impl Contest {
    /// `url` is the contest's page, for the last answer.
    pub(crate) async fn join(&self, join: &Join, url: String) -> Result<(Player, Token), Refusal> {
        let token = admission::token(join)?;
        let hash = TokenHash::from(&token);
        let view = self.view();
        let seat = view.seat_of(hash).ok_or_else(not_an_entrant)?;
        view.entrants[seat].presence.admit()?;
        view.entrants[seat].presence.note_request();

        let has_answer = |view: &ContestView| {
            view.is_finished()
                || view.is_hosted()
                || view.seat_of(hash) != Some(seat)
                || view.league_to_play(seat).is_some()
        };
        if !has_answer(&view) {
            let give_up = Instant::now() + HOLD;
            self.note_waiting(seat, Some(give_up + LATELY)).await?;
            let mut views = self.views.clone();
            if timeout_at(give_up, views.wait_for(|view| has_answer(view))).await.is_ok_and(|view| view.is_err()) {
                return Err(self.gone());
            }
        }

        let view = self.view();
        if view.seat_of(hash) != Some(seat) {
            return Err(not_an_entrant());
        }
        if view.is_finished() {
            return Err(view.farewell(seat, url));
        }
        if view.is_hosted() {
            let message =
                text!("This contest plays the code that you hand in. Use your home page, or `gnumber hand-in`.");
            return Err(Refusal::new(ErrorCode::NotRunning, message));
        }
        let Some(league) = view.league_to_play(seat) else {
            return Err(Refusal::new(ErrorCode::NotRunning, view.waiting_for()).for_now());
        };
        let joined = league.join(&Join { token: Some(token), ..Join::default() }).await?;
        // She has her seat, whether or not the contest can take note of that just now.
        self.note_waiting(seat, None).await.ok();
        Ok(joined)
    }

    /// With None, she no longer waits for a league.
    async fn note_waiting(&self, seat: usize, until: Option<Instant>) -> Result<(), Refusal> {
        self.ask(move |state| {
            state.attendance.asked.remove(&seat);
            state.attendance.asked.extend(until.map(|until| (seat, until)));
            Ok(())
        })
        .await
    }
}

fn not_an_entrant() -> Refusal {
    let message = text!("Only a contest's entrants can play in it. Join with the token that the organiser gave you.");
    Refusal::new(ErrorCode::Unauthorized, message)
}

impl ContestView {
    /// Her league in the open heat, unless she has none or it is over.
    fn league_to_play(&self, entrant: usize) -> Option<&LeagueHandle> {
        let (_, league) = self.open_leagues().find(|(group, _)| group.seat_of(entrant).is_some())?;
        (!league.view().is_finished()).then_some(league)
    }

    fn farewell(&self, seat: usize, url: String) -> Refusal {
        let mut place =
            Place { contest: self.settings().id.to_string(), url, seats: self.players().count(), ..Place::default() };
        if let Some(row) = self.places().into_iter().find(|row| row.seat == seat) {
            place.name = self.entrants[seat].occupant.name.to_string();
            place.rank = row.rank;
            place.score = row.score;
        }
        Refusal::contest_over(place)
    }

    fn waiting_for(&self) -> Text {
        // A heat that is dealt, but whose leagues are still being made, is yet to come.
        let next = self.schedule.played() + u32::from(!self.leagues.is_empty()) + 1;
        let heats = self.settings().heats;
        match self.record.phase {
            Phase::Waiting => text!("Waiting for the contest to start."),
            Phase::Paused => text!("The contest is paused."),
            _ if next > heats => text!("Waiting for the last heat to end."),
            _ => text!("Waiting for heat {next} of {heats}.", next, heats),
        }
    }
}
