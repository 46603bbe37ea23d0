//! Tokens, codes and seeds, all from the system's generator.

use gnumber_protocol::Token;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a random number generator");
    bytes
}

/// A new token of 128 random bits.
pub fn new_token() -> Token {
    Token::new(hex::encode(random_bytes::<16>()))
}

/// What a server publishes so that a client can tell whether its saved token is this server's. None for a token that
/// a person chose, because a hash of that could be guessed.
#[doc(hidden)]
pub fn fingerprint(token: &Token) -> Option<String> {
    let is_generated = hex::decode(token.expose()).is_ok_and(|bytes| bytes.len() >= 16);
    is_generated.then(|| TokenHash::of(&format!("gnumber server {}", token.expose())).to_hex())
}

/// A contest's seed is below this, so that JavaScript reads it exactly.
pub(crate) const SEEDS: u64 = 1 << 53;

pub(crate) fn new_seed() -> u64 {
    u64::from_le_bytes(random_bytes()) % SEEDS
}

pub(crate) fn new_uid() -> String {
    hex::encode(random_bytes::<8>())
}

/// Forty bits, to be read off a projector: no 0, O, 1 or I.
pub(crate) fn new_code() -> String {
    const SIGNS: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    random_bytes::<8>().iter().map(|&byte| char::from(SIGNS[usize::from(byte) % SIGNS.len()])).collect()
}

/// Whether `typed` is `code`, ignoring case, blanks and dashes.
pub(crate) fn is_code(code: &str, typed: &str) -> bool {
    let typed = typed.replace(|c: char| c.is_whitespace() || c == '-', "").to_uppercase();
    TokenHash::of(&typed) == TokenHash::of(code)
}

/// All that the server keeps of a token. Compared in constant time.
#[derive(Clone, Copy, Eq, Serialize, Deserialize)]
pub(crate) struct TokenHash(#[serde(with = "hex")] [u8; 32]);

impl TokenHash {
    pub(crate) fn of(secret: &str) -> Self {
        Self(Sha256::digest(secret.trim()).into())
    }

    pub(crate) fn to_hex(self) -> String {
        hex::encode(self.0)
    }
}

impl From<&Token> for TokenHash {
    fn from(token: &Token) -> Self {
        Self::of(token.expose())
    }
}

impl PartialEq for TokenHash {
    fn eq(&self, other: &Self) -> bool {
        // By halves, because every submission compares these, and subtle takes a step for each item.
        let halves = |hash: &Self| [0, 1].map(|half| u128::from_ne_bytes(hash.0.as_chunks().0[half]));
        halves(self).ct_eq(&halves(other)).into()
    }
}

impl std::hash::Hash for TokenHash {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
