//! The cap on memory that sockets pin: input that is not yet a whole message, and output that is not being read.
//!
//! At the cap the socket that has been stuck longest is closed. Making newcomers wait instead would let clients that
//! never read hold up those that do.

use std::{
    collections::BTreeMap,
    io::{self, IoSlice},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_util::sync::CancellationToken;

use crate::connections::Slot;

/// Every socket has a buffer of this size anyway.
const FREE_INPUT: usize = 4096;
/// No input buffer grows past this. A longer body is the concern of its route.
const LARGEST_INPUT: usize = 256 * 1024;

/// So many bytes, for many sockets to draw on.
pub(crate) struct Budget(Mutex<Ledger>);

struct Ledger {
    most: usize,
    total: usize,
    next_entry: u64,
    /// Oldest first.
    entries: BTreeMap<u64, (usize, CancellationToken)>,
}

/// What one socket has drawn.
pub(crate) struct Claim {
    budget: Arc<Budget>,
    closing: CancellationToken,
    entry: Option<u64>,
}

impl Budget {
    pub(crate) fn new(most: usize) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Ledger { most, total: 0, next_entry: 0, entries: BTreeMap::new() })))
    }

    /// `closing` is cancelled if the claim must give way.
    pub(crate) fn claim(self: &Arc<Self>, closing: CancellationToken) -> Claim {
        Claim { budget: Arc::clone(self), closing, entry: None }
    }
}

impl Claim {
    /// Makes this the newest claim, of `bytes`, and closes the oldest ones until it fits.
    pub(crate) fn set(&mut self, bytes: usize) {
        if bytes == 0 && self.entry.is_none() {
            return;
        }
        let ledger = &mut *self.budget.0.lock();
        if let Some((earlier, _)) = self.entry.take().and_then(|entry| ledger.entries.remove(&entry)) {
            ledger.total -= earlier;
        }
        if bytes == 0 {
            return;
        }
        while ledger.total + bytes > ledger.most
            && let Some((_, (freed, closing))) = ledger.entries.pop_first()
        {
            ledger.total -= freed;
            closing.cancel();
        }
        ledger.total += bytes;
        ledger.next_entry += 1;
        ledger.entries.insert(ledger.next_entry, (bytes, self.closing.clone()));
        self.entry = Some(ledger.next_entry);
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.set(0);
    }
}

/// A socket that claims what is buffered on its behalf, whichever protocol is spoken over it.
pub(crate) struct Weighed<S> {
    pub(crate) socket: S,
    slot: Arc<Slot>,
    claim: Claim,
    /// A buffer keeps its size once it has grown, so this never falls.
    input: usize,
    /// The most that has been offered since the socket last took everything. A part that is unsent pins the whole.
    output: usize,
}

impl<S> Weighed<S> {
    pub(crate) fn new(socket: S, slot: &Arc<Slot>) -> Self {
        Self { socket, slot: Arc::clone(slot), claim: slot.claim_buffers(), input: 0, output: 0 }
    }

    fn note_write(&mut self, offered: usize, outcome: &Poll<io::Result<usize>>) {
        let is_done = matches!(outcome, Poll::Ready(Ok(sent)) if *sent == offered);
        self.output = if is_done { 0 } else { self.output.max(offered) };
        self.claim.set(self.input + self.output);
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Weighed<S> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let (this, before) = (&mut *self, buffer.filled().len());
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

impl<S: AsyncWrite + Unpin> AsyncWrite for Weighed<S> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_claim_that_has_been_stuck_longest_gives_way() {
        let budget = Budget::new(100);
        let [mut reading, mut stuck, mut gone, mut new] = [(); 4].map(|()| budget.claim(CancellationToken::new()));
        reading.set(40);
        stuck.set(40);
        gone.set(20);
        drop(gone);
        reading.set(40);
        new.set(20);
        assert!(!stuck.closing.is_cancelled(), "all of them fit");
        new.set(21);
        assert_eq!([&reading, &stuck, &new].map(|claim| claim.closing.is_cancelled()), [false, true, false]);
        drop((reading, stuck, new));
        assert_eq!(budget.0.lock().total, 0);
    }
}
