use std::{
    io::{self, IoSlice},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::{Claim, Slot};

/// Every socket has a buffer of this size anyway.
const FREE_INPUT: usize = 4096;
/// No input buffer grows past this. A longer body is the concern of its route.
const LARGEST_INPUT: usize = 256 * 1024;

/// A socket that claims what is buffered on its behalf, whichever protocol is spoken over it.
pub(crate) struct Metered<S> {
    pub(crate) socket: S,
    slot: Arc<Slot>,
    claim: Claim,
    /// A buffer keeps its size once it has grown, so this never falls.
    input: usize,
    /// The most that has been offered since the socket last took everything. A part that is unsent pins the whole.
    output: usize,
}

impl<S> Metered<S> {
    pub(crate) fn new(socket: S, slot: &Arc<Slot>) -> Self {
        Self { socket, slot: Arc::clone(slot), claim: slot.claim_buffers(), input: 0, output: 0 }
    }

    fn note_write(&mut self, offered: usize, outcome: &Poll<io::Result<usize>>) {
        let is_done = matches!(outcome, Poll::Ready(Ok(sent)) if *sent == offered);
        self.output = if is_done { 0 } else { self.output.max(offered) };
        self.claim.set(self.input + self.output);
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Metered<S> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let this = &mut *self;
        let before = buffer.filled().len();
        let outcome = Pin::new(&mut this.socket).poll_read(context, buffer);
        let read = buffer.filled().len() - before;
        let unfinished = this.slot.note_input(read);
        if read > 0 && unfinished > FREE_INPUT {
            // Buffers grow by doubling.
            this.input = this.input.max(unfinished.saturating_mul(2).min(LARGEST_INPUT));
            this.claim.set(this.input + this.output);
        }
        outcome
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Metered<S> {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let outcome = Pin::new(&mut self.socket).poll_write(context, bytes);
        self.note_write(bytes.len(), &outcome);
        outcome
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let outcome = Pin::new(&mut self.socket).poll_write_vectored(context, slices);
        self.note_write(slices.iter().map(|slice| slice.len()).sum(), &outcome);
        outcome
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}
