use std::{
    io::{self, IoSlice},
    net::Shutdown,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use bytes::{Buf, Bytes};
use gnumber_protocol::{ErrorCode, Refusal, limits::MESSAGE_BYTES, text};
use socket2::SockRef;
use tokio::{
    io::AsyncWrite,
    net::{TcpStream, tcp::OwnedWriteHalf},
};

/// Moves messages, and knows nothing of the game.
pub(super) trait Link {
    /// The next message, or what was wrong with its framing; none once the client has gone. Cancelling loses nothing.
    async fn receive(&mut self) -> Option<Result<Bytes, Refusal>>;

    /// Sends lines, in one write where it can.
    async fn send(&mut self, lines: &[Bytes]) -> io::Result<()>;

    /// A way for the league's task to write to the socket, if lines need no framing.
    fn shortcut(&self) -> Option<Shortcut> {
        None
    }

    /// Hangs up so that the client can still read the last lines.
    async fn close(self);
}

pub(super) fn too_large() -> Refusal {
    let message =
        text!("A message may have {most} bytes. Does each of yours end with a newline?", most = MESSAGE_BYTES);
    Refusal::new(ErrorCode::TooLarge, message)
}

/// Copying this much into one piece is cheaper than a vectored write.
const JOIN_UP_TO_BYTES: usize = 8 * 1024;

/// The writing half of a TCP socket, which its connection shares with its league.
#[derive(Clone)]
pub(super) struct Shortcut(pub(super) Arc<OwnedWriteHalf>);

impl Shortcut {
    pub(super) fn socket(&self) -> &TcpStream {
        (*self.0).as_ref()
    }

    /// Writes what the socket takes at once, and returns the rest. An error is left for the next write to meet.
    pub(super) fn try_send(&self, mut lines: Vec<Bytes>) -> Vec<Bytes> {
        let sent = if lines.iter().map(Bytes::len).sum::<usize>() <= JOIN_UP_TO_BYTES {
            self.0.try_write(&lines.concat())
        } else {
            self.0.try_write_vectored(&Vec::from_iter(lines.iter().map(|line| IoSlice::new(line))))
        };
        let mut sent = sent.unwrap_or(0);
        lines.retain_mut(|line| {
            let taken = sent.min(line.len());
            line.advance(taken);
            sent -= taken;
            !line.is_empty()
        });
        lines
    }
}

impl AsyncWrite for Shortcut {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(self: Pin<&mut Self>, context: &mut Context, slices: &[IoSlice]) -> Poll<io::Result<usize>> {
        loop {
            ready!(self.socket().poll_write_ready(context))?;
            match self.0.try_write_vectored(slices) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                outcome => return Poll::Ready(outcome),
            }
        }
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(SockRef::from(self.socket()).shutdown(Shutdown::Write))
    }
}
