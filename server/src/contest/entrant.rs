//! One seat of a contest: a student or a team, with all that she has handed in.

use std::sync::Arc;

use gnumber_protocol::{Name, answers::CheckState};

use super::records::HandIn;
use crate::{
    course::Occupant,
    league::Presence,
    model::{Holder, public_name},
};

#[derive(Clone)]
pub(crate) struct Entrant {
    pub(crate) holder: Holder,
    pub(crate) occupant: Occupant,
    /// Oldest first, so version 1 is the first.
    pub(crate) hand_ins: Vec<Arc<HandIn>>,
    /// Her joins to the contest itself. Each league has its own.
    pub(super) presence: Arc<Presence>,
}

impl Entrant {
    pub(super) fn new(holder: Holder, occupant: Occupant) -> Self {
        Self { holder, occupant, hand_ins: Vec::new(), presence: Arc::new(Presence::new()) }
    }

    pub(crate) fn public_name(&self, seat: usize) -> Name {
        public_name(&self.occupant.name, seat, self.occupant.is_removed)
    }

    pub(crate) fn version(&self, version: u32) -> Option<&HandIn> {
        self.hand_ins.get((version as usize).checked_sub(1)?).map(Arc::as_ref)
    }

    /// Her last version that is ready.
    pub(crate) fn playing(&self) -> Option<&HandIn> {
        self.hand_ins.iter().map(Arc::as_ref).rfind(|hand_in| hand_in.shown.state == CheckState::Ready)
    }

    pub(super) fn playing_version(&self) -> Option<u32> {
        self.playing().map(|hand_in| hand_in.shown.version)
    }

    /// The version that plays, or else her latest.
    pub(crate) fn code(&self) -> Option<&HandIn> {
        self.playing().or(self.hand_ins.last().map(Arc::as_ref))
    }

    /// The file that she last chose to have started.
    pub(crate) fn chosen_start(&self) -> Option<String> {
        self.hand_ins.iter().rev().find_map(|hand_in| hand_in.chosen_start.clone())
    }

    pub(super) fn unchecked(&self) -> impl Iterator<Item = &HandIn> {
        self.hand_ins.iter().map(Arc::as_ref).filter(|hand_in| hand_in.shown.state == CheckState::Checking)
    }
}
