//! Play over a stream of messages. TCP and WebSocket differ only in their [`Link`].

mod feed;
mod lines;
mod session;
mod websocket;

use std::io;

use bytes::Bytes;
use gnumber_protocol::{ErrorCode, Refusal, ServerMessage, limits::MESSAGE_BYTES};

pub(crate) use self::{lines::serve_tcp, websocket::serve_websocket};
use crate::wire;

/// Moves messages, and knows nothing of the game.
trait Link {
    /// The next message, or what was wrong with its framing; none once the client has gone. Cancelling loses nothing.
    async fn receive(&mut self) -> Option<Result<Bytes, Refusal>>;

    /// Sends lines, in one write where it can.
    async fn send(&mut self, lines: &[Bytes]) -> io::Result<()>;

    /// Hangs up so that the client can still read the last lines.
    async fn close(self);
}

fn too_large() -> Refusal {
    let message = format!("A message may have {MESSAGE_BYTES} bytes. Does each of yours end with a newline?");
    Refusal::new(ErrorCode::TooLarge, message)
}

/// An `error` line, for a connection that is not served.
pub(crate) fn raw_refusal(refusal: Refusal) -> Vec<u8> {
    wire::line(&ServerMessage::Error(refusal)).into()
}
