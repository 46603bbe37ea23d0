//! One JSON object a WebSocket message.

use std::{io, sync::Arc, time::Duration};

use axum::{
    extract::ws::{Message, WebSocket, WebSocketUpgrade},
    response::Response,
};
use bytes::Bytes;
use futures_util::SinkExt;
use gnumber_protocol::{Refusal, limits::MESSAGE_BYTES};
use tokio::time::timeout;

use super::{
    link::{Link, too_large},
    session::converse,
};
use crate::{
    api::{Guard, Seating},
    net::Slot,
};

/// A message that is somewhat too large is still read, so that its sender can finish and hear why.
const READ_AT_MOST: usize = 2 * MESSAGE_BYTES;
const BUFFER_BYTES: usize = 4096;
const LINGER: Duration = Duration::from_secs(1);

pub(super) fn serve_websocket(
    upgrade: WebSocketUpgrade,
    seating: Arc<Seating>,
    guard: Arc<Guard>,
    slot: Arc<Slot>,
) -> Response {
    let upgrade = upgrade.max_message_size(READ_AT_MOST).max_frame_size(READ_AT_MOST);
    upgrade.read_buffer_size(BUFFER_BYTES).write_buffer_size(BUFFER_BYTES).on_upgrade(|socket| async move {
        slot.closing.clone().run_until_cancelled(converse(socket, seating, guard, slot)).await;
    })
}

impl Link for WebSocket {
    async fn receive(&mut self) -> Option<Result<Bytes, Refusal>> {
        let bytes = match self.recv().await? {
            Ok(Message::Text(text)) => Bytes::from(text),
            Ok(Message::Binary(bytes)) => bytes,
            // A ping says as much as a blank line.
            Ok(_) => Bytes::new(),
            Err(error) => {
                let is_too_large = matches!(error.into_inner().downcast_ref(), Some(tungstenite::Error::Capacity(_)));
                return is_too_large.then(|| Err(too_large()));
            }
        };
        Some(if bytes.len() > MESSAGE_BYTES { Err(too_large()) } else { Ok(bytes) })
    }

    async fn send(&mut self, lines: &[Bytes]) -> io::Result<()> {
        for line in lines {
            let text = line.slice(..line.len() - 1).try_into().map_err(io::Error::other)?;
            self.feed(Message::Text(text)).await.map_err(io::Error::other)?;
        }
        self.flush().await.map_err(io::Error::other)
    }

    async fn close(mut self) {
        let goodbye = async {
            SinkExt::close(&mut self).await.ok();
            while let Some(Ok(_)) = self.recv().await {}
        };
        timeout(LINGER, goodbye).await.ok();
    }
}
