//! The one secret from which a contest's deal and the seeds of all its leagues follow.

use sha2::{Digest, Sha256};

/// A seed has 53 bits, so that JavaScript reads it exactly. Hashing it this often makes trying them all cost 2^65.
const HASHINGS: usize = 4096;

/// A contest's seed.
#[derive(Clone, Debug)]
pub struct Seed {
    number: u64,
    key: [u8; 32],
}

impl Seed {
    /// Works out the key from which the hash and the leagues' seeds follow.
    pub fn new(number: u64) -> Self {
        let mut key = Sha256::digest(number.to_string());
        for _ in 1..HASHINGS {
            key = Sha256::digest(key);
        }
        Self { number, key: key.into() }
    }

    /// The secret itself.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// What is public from the start, and shows afterwards that the seed was not changed.
    pub fn hash(&self) -> String {
        hex::encode(self.derive("public"))
    }

    /// The seed of one league. A bot that is given it learns nothing about any other league.
    pub fn of_league(&self, heat: u32, group: usize) -> u64 {
        self.number_for(&format!("heat {heat} group {group}"))
    }

    /// The seed of a league's steady bots. All groups of a heat meet the same ones. The ladder, which is heat 0, draws
    /// them for each league.
    pub(super) fn of_steady_bots(&self, heat: u32, group: usize) -> u64 {
        self.number_for(&if heat == 0 { format!("bots of group {group}") } else { format!("bots of heat {heat}") })
    }

    fn number_for(&self, purpose: &str) -> u64 {
        u64::from_le_bytes(self.derive(purpose).as_chunks().0[0])
    }

    fn derive(&self, purpose: &str) -> [u8; 32] {
        Sha256::new().chain_update(self.key).chain_update(purpose).finalize().into()
    }
}
