//! The cap on memory that sockets pin: input that is not yet a whole message, and output that is not being read.
//!
//! At the cap the socket that has been stuck longest is closed. Making newcomers wait instead would let clients that
//! never read hold up those that do.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

/// So many bytes, for many sockets to draw on.
pub(crate) struct MemoryBudget(Mutex<Ledger>);

struct Ledger {
    most: usize,
    total: usize,
    next_entry: u64,
    /// Oldest first.
    entries: BTreeMap<u64, (usize, CancellationToken)>,
}

/// What one socket has drawn.
pub(crate) struct Claim {
    budget: Arc<MemoryBudget>,
    closing: CancellationToken,
    entry: Option<u64>,
}

impl MemoryBudget {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_claim_that_has_been_stuck_longest_gives_way() {
        let budget = MemoryBudget::new(100);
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
