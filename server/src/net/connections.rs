//! The cap on open sockets. At the cap the least useful one is closed, so nobody can lock the class out by holding
//! sockets open.

use std::{
    collections::BTreeMap,
    net::IpAddr,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;
use tokio_util::sync::CancellationToken;

use super::{Claim, MemoryBudget};
use crate::model::limits;

/// File descriptors left for the store, the listeners and sockets that are still closing.
const SPARE_FILES: u64 = 48;

pub(crate) struct Connections {
    most: usize,
    open: Mutex<BTreeMap<u64, Weak<Slot>>>,
    /// Orders arrivals and uses.
    clock: AtomicU64,
    buffers: Arc<MemoryBudget>,
    gauge: Gauge,
    stopping: CancellationToken,
}

/// One open socket's place.
pub(crate) struct Slot {
    pub(crate) peer: IpAddr,
    /// Cancelled when the socket must make room, or the server stops.
    pub(crate) closing: CancellationToken,
    arrived: u64,
    /// When it last showed a valid token: 0 if never, and the maximum while it holds a seat in play.
    worth: AtomicU64,
    /// Bytes read since its last whole message.
    unfinished: AtomicUsize,
    connections: Arc<Connections>,
}

impl Connections {
    pub(crate) fn new(gauge: Gauge, stopping: CancellationToken) -> Arc<Self> {
        let wanted = limits::CONNECTIONS as u64 + SPARE_FILES;
        let files = rlimit::increase_nofile_limit(wanted).unwrap_or(wanted).min(wanted);
        let most = files.saturating_sub(SPARE_FILES).max(files / 4) as usize;
        if most < limits::CONNECTIONS {
            tracing::info!(connections = most, "the limit on open files (ulimit -n) caps connections");
        }
        let buffers = MemoryBudget::new(limits::BUFFER_BYTES);
        Arc::new(Self { most, open: Mutex::default(), clock: AtomicU64::new(1), buffers, gauge, stopping })
    }

    /// A place for a new socket; none if every open one holds a seat in play.
    pub(crate) fn admit(self: &Arc<Self>, peer: IpAddr) -> Option<Arc<Slot>> {
        let is_full = self.open.lock().len() >= self.most;
        if is_full && !self.make_room() {
            return None;
        }
        let slot = Arc::new(Slot {
            peer,
            closing: self.stopping.child_token(),
            arrived: self.clock.fetch_add(1, Relaxed),
            worth: AtomicU64::new(0),
            unfinished: AtomicUsize::new(0),
            connections: Arc::clone(self),
        });
        self.open.lock().insert(slot.arrived, Arc::downgrade(&slot));
        self.gauge.inc();
        Some(slot)
    }

    /// Closes the oldest socket that never showed a token, or else the one that showed one longest ago.
    pub(crate) fn make_room(&self) -> bool {
        // Collected first, because dropping a slot takes the lock.
        let open: Vec<Arc<Slot>> = self.open.lock().values().filter_map(Weak::upgrade).collect();
        let spare = open.iter().filter(|slot| slot.worth.load(Relaxed) < u64::MAX);
        let Some(least) = spare.min_by_key(|slot| slot.worth.load(Relaxed)) else { return false };
        self.open.lock().remove(&least.arrived);
        least.closing.cancel();
        true
    }
}

impl Slot {
    pub(crate) fn claim_buffers(&self) -> Claim {
        self.connections.buffers.claim(self.closing.clone())
    }

    /// Returns how many bytes have come since the last whole message.
    pub(crate) fn note_input(&self, bytes: usize) -> usize {
        self.unfinished.fetch_add(bytes, Relaxed).saturating_add(bytes)
    }

    /// A whole message has been taken from its buffer.
    pub(crate) fn note_message(&self) {
        self.unfinished.store(0, Relaxed);
    }

    /// It has just shown a valid token.
    pub(crate) fn note_use(&self) {
        self.worth.store(self.connections.clock.fetch_add(1, Relaxed), Relaxed);
    }

    /// It holds a seat in play, and is never closed to make room.
    pub(crate) fn keep(&self) {
        self.worth.store(u64::MAX, Relaxed);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.connections.open.lock().remove(&self.arrived);
        self.connections.gauge.dec();
    }
}
