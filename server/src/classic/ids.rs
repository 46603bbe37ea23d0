//! The classic API's ids, which are all UUIDs.

use sha2::{Digest, Sha256};
use uuid::{Builder, Uuid, Variant, Version, fmt::Hyphenated};

/// The first `N` bytes of a hash of `parts`.
fn digest<const N: usize>(parts: &[&[u8]]) -> [u8; N] {
    let hash = Sha256::digest(parts.concat());
    std::array::from_fn(|index| hash[index])
}

pub(super) fn parse(text: &str) -> Option<Uuid> {
    text.parse().ok().map(Hyphenated::into_uuid)
}

/// Makes a random id into a user's. Its end is a check made with `key`, so the server knows its own ids without
/// storing them.
pub(super) fn of_user(random: Uuid, key: &str) -> Uuid {
    let mut bytes = Builder::from_random_bytes(random.into_bytes()).into_uuid().into_bytes();
    let check = digest::<5>(&[key.as_bytes(), &bytes[..11]]);
    bytes[11..].copy_from_slice(&check);
    Uuid::from_bytes(bytes)
}

/// The original service's users had random ids, as ours have.
pub(super) fn could_be_user(id: Uuid) -> bool {
    id.get_version() == Some(Version::Random) && id.get_variant() == Variant::RFC4122
}

/// What is published for a seat that no classic user plays. It can never be a user's id, so it opens nothing.
pub(super) fn stand_in(league_uid: &str, seat: usize) -> Uuid {
    Builder::from_custom_bytes(digest(&[league_uid.as_bytes(), &(seat as u64).to_be_bytes()])).into_uuid()
}

/// A round's id. It is no secret; the league's uid keeps a token for one room from fitting any other.
pub(super) fn of_round(room: u32, league_uid: &str, round: u64) -> Uuid {
    let mut bytes = [0; 16];
    bytes[..4].copy_from_slice(&room.to_be_bytes());
    bytes[4..10].copy_from_slice(&digest::<6>(&[league_uid.as_bytes()]));
    bytes[10..].copy_from_slice(&round.to_be_bytes()[2..]);
    Uuid::from_bytes(bytes)
}

/// The room and the round, if it is a round's id.
pub(super) fn room_and_round(id: Uuid) -> (u32, u64) {
    ((id.as_u128() >> 96) as u32, id.as_u128() as u64 & ((1 << 48) - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_id_is_known_again_only_with_its_key() {
        let id = of_user(Uuid::from_bytes([7; 16]), "key");
        assert!(could_be_user(id) && of_user(id, "key") == id && of_user(id, "another key") != id);
        assert!(!could_be_user(stand_in("league", 0)));
    }
}
