//! What the `body` columns hold. Later versions must still read these, so a new field needs a default.

use gnumber_engine::league::{Closing, Phase, Seat};
use gnumber_protocol::{
    Entry, ErrorCode, Heat, LeagueInfo, Name, Refusal, Settings, State, answers::ContestSettings, text,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Class, Holder, Person, receipts::ReceiptTotals};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LeagueKind {
    Ordinary,
    /// Private to one player, unlisted and short-lived.
    Practice,
    /// One group of one heat. It is unlisted, and its contest runs it.
    Group,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LeagueRecord {
    pub(crate) uid: String,
    pub(crate) kind: LeagueKind,
    pub(crate) settings: Settings,
    pub(crate) phase: Phase,
    /// Kept as it is, because the organiser must be able to show it again.
    pub(crate) code: Option<String>,
    pub(crate) created: jiff::Timestamp,
    /// How many of the organiser's actions are logged.
    pub(crate) actions: u64,
    #[serde(rename = "room", default, skip_serializing_if = "Option::is_none")]
    pub(crate) transport: Option<TransportRecord>,
    /// The heat, for a group and for practice at a contest's table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) heat: Option<Heat>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) practice: Option<PracticeRun>,
    /// None in a league that has only guests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) class: Option<Class>,
    /// The open round's deadline, where the organiser closes rounds. Such a round may last days, and outlive a restart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) closes_at: Option<jiff::Timestamp>,
    /// In practice that is to be repeatable. It is not stored, since a restart loses how far the draws had come.
    #[serde(skip)]
    pub(crate) seed: Option<u64>,
}

/// Kept with each heat of practice at a contest's table.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PracticeRun {
    pub(crate) contest: ContestSettings,
    /// Of the earlier heats, by heat and then by seat.
    pub(crate) scores: Vec<Vec<i64>>,
}

/// Kept with a league that a transport made for clients of its own.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TransportRecord {
    /// What those clients know the league by.
    pub(crate) number: u32,
    pub(crate) closing: Closing,
    /// Only the transport reads these.
    #[serde(flatten)]
    pub(crate) details: Map<String, Value>,
}

impl LeagueRecord {
    /// What anyone may see. A running league's task knows more: whether it is held.
    pub(crate) fn info(&self, played: u64, seats: usize) -> LeagueInfo {
        let mut info = LeagueInfo::new(self.settings.clone(), &self.uid);
        info.played = played;
        info.seats = seats;
        info.room = self.transport.as_ref().map(|transport| transport.number);
        info.state = state_in(self.phase);
        info.contest = self.heat.clone();
        info
    }

    /// Refuses an order to one of a contest's leagues.
    pub(crate) fn check_is_no_group(&self) -> Result<(), Refusal> {
        let Some(heat) = self.heat.as_ref().filter(|heat| !heat.practice) else { return Ok(()) };
        let message = text!("This league belongs to the contest \"{id}\". Do that to the contest.", id = heat.id);
        Err(Refusal::new(ErrorCode::NotRunning, message))
    }

    /// Whether its students' tokens are kept in clear, because its transport checks signatures that are made with them.
    pub(crate) fn keeps_tokens(&self) -> bool {
        self.transport.is_some() && self.settings.entry == Entry::Roster
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SeatRecord {
    pub(crate) seat: Seat,
    /// None for a built-in bot and for a guest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) holder: Option<Holder>,
    /// Nobody for a built-in bot. Those of a holder come from the course, and are not [stored](Self::stored) here.
    pub(crate) people: Vec<Person>,
    #[serde(rename = "account")]
    pub(crate) receipts: ReceiptTotals,
    /// The id under which a transport knows this seat's player.
    #[serde(rename = "user", default, skip_serializing_if = "Option::is_none")]
    pub(crate) alias: Option<String>,
}

impl SeatRecord {
    /// What goes into its row. A student's name, token and removal are in her course alone.
    pub(crate) fn stored(&self) -> Self {
        let mut record = self.clone();
        if record.holder.is_some() {
            record.seat.name = Name::lossy("student");
            record.seat.removed = false;
            record.people.clear();
        }
        record
    }

    /// Whoever joined by name, and is no student of the league's course.
    pub(crate) fn guest(&self) -> Option<&Person> {
        self.people.first().filter(|_| self.holder.is_none())
    }

    /// The name that anyone may see.
    pub(crate) fn public_name(&self, seat: usize) -> Name {
        public_name(&self.seat.name, seat, self.seat.removed)
    }
}

/// A removed player has no public name, since her name may have been the reason.
pub(crate) fn public_name(name: &Name, seat: usize, is_removed: bool) -> Name {
    if is_removed { Name::lossy(&format!("removed-{seat}")) } else { name.clone() }
}

/// The state to show for a stored phase.
pub(crate) fn state_in(phase: Phase) -> State {
    match phase {
        Phase::Playing => State::Running,
        Phase::Paused => State::Paused,
        Phase::Finished => State::Finished,
        _ => State::Waiting,
    }
}
