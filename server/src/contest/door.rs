//! A contest's id is a door: whoever joins it with her token is led to her league in the open heat.

use std::time::Duration;

use gnumber_engine::league::Phase;
use gnumber_protocol::{ErrorCode, Join, Place, Refusal, Token, answers::Play};
use tokio::time::{Instant, timeout_at};

use super::{state::Contest, view::ContestView};
use crate::league::{LeagueHandle, Player, admission};

/// How long a join waits for a league before it is told to knock again. Clients give up after 10 s or more.
const HOLD: Duration = Duration::from_secs(5);
/// How long after that she still counts as being at the door. A client's longest pause between tries is 5 s.
const LATELY: Duration = Duration::from_secs(6);

impl Contest {
    /// `url` is the contest's page, for the last answer.
    pub(crate) async fn enter(&self, join: &Join, url: String) -> Result<(Player, Token), Refusal> {
        let token = admission::token(join)?;
        let entrant = self.roster.player((&token).into()).map_err(|_| {
            let message = "Only a contest's entrants can play in it. Join with the token that the organiser gave you.";
            Refusal::new(ErrorCode::Unauthorized, message)
        })?;
        entrant.presence.admit()?;
        entrant.presence.note_request();
        let (mut views, give_up) = (self.views.subscribe(), Instant::now() + HOLD);
        loop {
            let view = views.borrow_and_update().clone();
            entrant.check(&self.roster.view())?;
            if view.is_finished() {
                return Err(self.farewell(entrant.seat, url));
            }
            if view.record.settings.play == Play::Hosted {
                let message = "This contest plays the code that you hand in. Use your home page, or `gnumber hand-in`.";
                return Err(Refusal::new(ErrorCode::NotRunning, message));
            }
            if let Some((league, seat)) = league_to_play(&view, entrant.seat) {
                self.follow_roster_in(league, entrant.seat, seat).await?;
                let to_her_seat = Join { token: Some(token), ..Join::default() };
                let joined = league.join(&to_her_seat).await?;
                self.attendance.lock().knocks.remove(&entrant.seat);
                self.nudge.notify_one();
                return Ok(joined);
            }
            self.attendance.lock().knocks.insert(entrant.seat, give_up + LATELY);
            self.nudge.notify_one();
            if timeout_at(give_up, views.changed()).await.is_err() {
                return Err(Refusal::new(ErrorCode::NotRunning, waiting_for(&view)).for_now());
            }
        }
    }

    fn farewell(&self, seat: usize, url: String) -> Refusal {
        let (standings, mut place) = (self.rankings(), Place::default());
        (place.contest, place.url) = (standings.contest.to_string(), url);
        place.seats = self.roster.view().seats.players().count();
        if let Some(row) = standings.rankings.iter().find(|row| row.seat == seat) {
            (place.name, place.rank, place.score) = (row.name.to_string(), row.rank, row.score);
        }
        Refusal::contest_over(place)
    }
}

/// Her league in the open heat and her seat in it, unless she has none or it is over.
fn league_to_play(view: &ContestView, entrant: usize) -> Option<(&LeagueHandle, usize)> {
    let (index, seat) = view.open_heat()?.find(entrant)?;
    let league = view.leagues.get(index)?;
    let now = league.view();
    (!now.is_finished() && !now.seats.all()[seat].record.seat.removed).then_some((league, seat))
}

fn waiting_for(view: &ContestView) -> String {
    // A heat that is dealt, but whose leagues are still being made, is yet to come.
    let begun = view.record.played + u32::from(!view.leagues.is_empty());
    let (next, heats) = (begun + 1, view.record.settings.heats);
    match view.record.phase {
        Phase::Waiting => "Waiting for the contest to start.".to_owned(),
        Phase::Paused => "The contest is paused.".to_owned(),
        _ if next > heats => "Waiting for the last heat to end.".to_owned(),
        _ => format!("Waiting for heat {next} of {heats}."),
    }
}
