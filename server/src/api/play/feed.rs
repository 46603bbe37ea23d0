//! What a seated connection has heard, and so what it must be sent next.

use std::sync::Arc;

use bytes::Bytes;
use gnumber_protocol::{Detail, Join, LeagueInfo, Refusal, ServerMessage};
use tokio::sync::watch;

use crate::{
    league::{Attachment, Player, Reader, Span, View},
    model::wire,
};

/// A connection that is behind is sent this much at a time, which bounds its memory.
const CATCH_UP_BYTES: usize = 64 * 1024;

pub(super) struct Feed {
    pub(super) player: Player,
    views: watch::Receiver<Arc<View>>,
    attachment: Attachment,
    detail: Detail,
    /// The last round whose result was sent.
    heard: u64,
    pub(super) is_behind: bool,
    revision: u64,
    asked: Option<u64>,
    pub(super) has_finished: bool,
}

pub(super) enum Wake {
    News,
    Replaced,
    Gone,
}

impl Feed {
    /// Follows on from a welcome that showed `view`.
    pub(super) fn new(player: Player, view: &View, join: &Join) -> Result<Self, Refusal> {
        let LeagueInfo { played, .. } = view.info;
        Ok(Self {
            views: player.league.subscribe(),
            attachment: player.presence.attach(join.attempt.as_ref())?,
            player,
            detail: join.detail.unwrap_or_default(),
            heard: join.after.map_or(played, |after| after.min(played)),
            is_behind: false,
            revision: view.revision,
            asked: None,
            has_finished: false,
        })
    }

    /// Waits until there may be something to send.
    pub(super) async fn wake(&mut self) -> Wake {
        tokio::select! {
            biased;
            _ = &mut self.attachment => Wake::Replaced,
            () = std::future::ready(()), if self.is_behind => Wake::News,
            changed = self.views.changed() => if changed.is_ok() { Wake::News } else { Wake::Gone },
        }
    }

    /// Adds what the connection has yet to hear: results without gaps, then the state, then `round` or `finished`.
    pub(super) async fn add_news(&mut self, out: &mut Vec<Bytes>) -> Result<(), Refusal> {
        let view = self.views.borrow_and_update().clone();
        self.player.check(&view)?;
        if self.heard < view.info.played {
            let span = Span { bytes: CATCH_UP_BYTES, ..Span::after(self.heard, self.detail).by(Reader::Player) };
            let lines = self.player.league.result_lines(&view, span).await?;
            self.heard += lines.len() as u64;
            out.extend(lines);
        }
        self.is_behind = self.heard < view.info.played;
        if self.is_behind {
            return Ok(());
        }
        if std::mem::replace(&mut self.revision, view.revision) != view.revision {
            out.push(wire::line(&ServerMessage::State { league: Box::new(view.info.clone()) }));
        }
        if self.asked != Some(view.asking)
            && let Some(round) = view.round_for(self.player.seat)
        {
            self.asked = Some(view.asking);
            out.push(wire::line(&ServerMessage::Round(round)));
        }
        if view.is_finished() && !std::mem::replace(&mut self.has_finished, true) {
            out.push(view.finished_line());
        }
        Ok(())
    }
}
