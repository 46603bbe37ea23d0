//! The `token` of a room that requires tokens: Base64 of the SHA-256 of `uid + rid + secret`.

use base64::{Engine, prelude::BASE64_STANDARD};
use gnumber_protocol::Token;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// What may stand before and after the secret. Bots sign with the whole of `token.txt`, as an editor saved it.
const FILE_MARGINS: [(&str, &str); 6] =
    [("", ""), ("", "\n"), ("", "\r\n"), ("\u{feff}", ""), ("\u{feff}", "\n"), ("\u{feff}", "\r\n")];

pub(super) struct Signature {
    ids: Sha256,
    hash: Vec<u8>,
}

impl Signature {
    pub(super) fn read(uid: &str, rid: &str, token: &str) -> Option<Self> {
        // A `+` that was not escaped arrives as a space.
        let hash = BASE64_STANDARD.decode(token.trim_end().replace(' ', "+")).ok()?;
        Some(Self { ids: Sha256::new().chain_update(uid).chain_update(rid), hash })
    }

    pub(super) fn was_made_with(&self, secret: &Token) -> bool {
        FILE_MARGINS.iter().any(|(before, after)| {
            let hash = self.ids.clone().chain_update(before).chain_update(secret.expose()).chain_update(after);
            hash.finalize().as_slice().ct_eq(&self.hash).into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_protocols_own_example_is_accepted_for_its_secret_alone() {
        let uid = "11111111-1111-1111-1111-111111111111";
        let rid = "22222222-2222-2222-2222-222222222222";
        let signature = Signature::read(uid, rid, "087oxzNNKnIOhLewlWpone4eBUFNST7h5/M0e5dzlLc=").unwrap();
        assert!(signature.was_made_with(&Token::new("secret")));
        assert!(!signature.was_made_with(&Token::new("Secret")));
    }
}
