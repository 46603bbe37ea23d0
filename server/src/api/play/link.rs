use std::io;

use bytes::Bytes;
use gnumber_protocol::{ErrorCode, Refusal, limits::MESSAGE_BYTES};

/// Moves messages, and knows nothing of the game.
pub(super) trait Link {
    /// The next message, or what was wrong with its framing; none once the client has gone. Cancelling loses nothing.
    async fn receive(&mut self) -> Option<Result<Bytes, Refusal>>;

    /// Sends lines, in one write where it can.
    async fn send(&mut self, lines: &[Bytes]) -> io::Result<()>;

    /// Hangs up so that the client can still read the last lines.
    async fn close(self);
}

pub(super) fn too_large() -> Refusal {
    let message = format!("A message may have {MESSAGE_BYTES} bytes. Does each of yours end with a newline?");
    Refusal::new(ErrorCode::TooLarge, message)
}
