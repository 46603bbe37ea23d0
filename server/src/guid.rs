//! The classic API's ids.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The version that .NET gave the original service's users, and that ours have too.
const USER_VERSION: u8 = 4;
const STAND_IN_VERSION: u8 = 8;

/// Sixteen bytes, written as 8-4-4-4-12 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Guid([u8; 16]);

/// The first `N` bytes of a hash of `parts`.
fn digest<const N: usize>(parts: &[&[u8]]) -> [u8; N] {
    let hash = Sha256::digest(parts.concat());
    std::array::from_fn(|index| hash[index])
}

impl Guid {
    fn with_version(mut bytes: [u8; 16], version: u8) -> Self {
        bytes[6] = version << 4 | bytes[6] & 0x0f;
        bytes[8] = 0x80 | bytes[8] & 0x3f;
        Self(bytes)
    }

    /// A user's id. Its end is a check made with `key`, so the server knows its own ids without storing them.
    pub(crate) fn of_user(random: [u8; 16], key: &str) -> Self {
        let Self(mut bytes) = Self::with_version(random, USER_VERSION);
        let check = digest::<5>(&[key.as_bytes(), &bytes[..11]]);
        bytes[11..].copy_from_slice(&check);
        Self(bytes)
    }

    pub(crate) fn was_made_with(self, key: &str) -> bool {
        self == Self::of_user(self.0, key)
    }

    pub(crate) fn could_be_user(self) -> bool {
        self == Self::with_version(self.0, USER_VERSION)
    }

    /// What is published for a seat that no classic user plays. It can never be a user's id, so it opens nothing.
    pub(crate) fn stand_in(league_uid: &str, seat: usize) -> Self {
        Self::with_version(digest(&[league_uid.as_bytes(), &(seat as u64).to_be_bytes()]), STAND_IN_VERSION)
    }

    /// A round's id. It is no secret; the league's uid keeps a token for one room from fitting any other.
    pub(crate) fn of_round(room: u32, league_uid: &str, round: u64) -> Self {
        let mut bytes = [0; 16];
        bytes[..4].copy_from_slice(&room.to_be_bytes());
        bytes[4..10].copy_from_slice(&digest::<6>(&[league_uid.as_bytes()]));
        bytes[10..].copy_from_slice(&round.to_be_bytes()[2..]);
        Self(bytes)
    }

    /// The room and the round, if it is a round's id.
    pub(crate) fn room_and_round(self) -> (u32, u64) {
        let whole = u128::from_be_bytes(self.0);
        ((whole >> 96) as u32, whole as u64 & ((1 << 48) - 1))
    }

    /// The first `count` digits, to tell users apart by.
    pub(crate) fn digits(self, count: usize) -> String {
        hex::encode(self.0).chars().take(count).collect()
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex = hex::encode(self.0);
        write!(f, "{}-{}-{}-{}-{}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])
    }
}

impl FromStr for Guid {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut bytes = [0; 16];
        let is_guid = text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && hex::decode_to_slice(text.replace('-', ""), &mut bytes).is_ok();
        if is_guid { Ok(Self(bytes)) } else { Err("not a GUID") }
    }
}

impl TryFrom<String> for Guid {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Guid> for String {
    fn from(id: Guid) -> Self {
        id.to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::class::seeded())]

        #[test]
        fn an_id_reads_back_and_a_damaged_one_is_refused(bytes: [u8; 16], at in 0..36usize, junk in "[^0-9a-fA-F-]{0,2}") {
            let mut text = Guid(bytes).to_string();
            prop_assert_eq!(text.to_uppercase().parse(), Ok(Guid(bytes)));
            text.replace_range(at..=at, &junk);
            prop_assert!(text.parse::<Guid>().is_err());
        }
    }
}
