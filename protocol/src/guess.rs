use std::{fmt, num::NonZeroU64, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{ErrorCode, Refusal, quoted};

/// A legal number: finite, above 0 and below 100.
// Positive floats order as their bits do, and never being zero keeps `Option<Numbers>` at 16 bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guess(NonZeroU64);

impl Guess {
    /// The smallest legal number, 5e-324.
    pub const MIN: Self = Self(NonZeroU64::MIN);
    /// The largest legal number, just below 100.
    pub const MAX: Self = Self(NonZeroU64::MIN.saturating_add(100f64.to_bits() - 2));

    /// `value`, if it is legal.
    #[inline]
    pub fn new(value: f64) -> Option<Self> {
        if value > 0.0 && value < 100.0 { NonZeroU64::new(value.to_bits()).map(Self) } else { None }
    }

    /// The legal number nearest to `value`. NaN becomes [`Guess::MIN`].
    #[inline]
    pub fn nearest(value: f64) -> Self {
        Self::new(value).unwrap_or(if value >= 100.0 { Self::MAX } else { Self::MIN })
    }

    /// The number.
    #[inline]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0.get())
    }
}

pub(crate) fn invalid(message: impl Into<String>) -> Refusal {
    Refusal::new(ErrorCode::InvalidNumber, message)
}

impl TryFrom<f64> for Guess {
    type Error = Refusal;

    fn try_from(value: f64) -> Result<Self, Refusal> {
        Self::new(value).ok_or_else(|| {
            let cause = if value.is_nan() {
                "NaN is not a number (look for 0/0 or the mean of an empty list)".to_owned()
            } else if value == 0.0 {
                "0 is not allowed (rounding a tiny number to a few decimals gives 0)".to_owned()
            } else {
                format!("{value:?} is out of range")
            };
            invalid(format!("{cause}. Send a number above 0 and below 100."))
        })
    }
}

impl FromStr for Guess {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let text = text.trim();
        if let Ok(value) = text.parse::<f64>() {
            return value.try_into();
        }
        let with_point = text.replacen(',', ".", 1);
        Err(invalid(if with_point.parse::<f64>().is_ok() {
            format!("{} has a decimal comma. Write it with a point: {}.", quoted(text), quoted(&with_point))
        } else {
            format!("{} is not a number. Send one above 0 and below 100, such as 12.5.", quoted(text))
        }))
    }
}

impl fmt::Debug for Guess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl Serialize for Guess {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.get())
    }
}

impl<'de> Deserialize<'de> for Guess {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}

/// What one seat plays in one round: one or two legal numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Numbers {
    first: Guess,
    second: Option<Guess>,
}

impl Numbers {
    /// One number.
    #[inline]
    pub fn one(first: Guess) -> Self {
        Self { first, second: None }
    }

    /// Two numbers.
    #[inline]
    pub fn two(first: Guess, second: Guess) -> Self {
        Self { first, second: Some(second) }
    }

    /// The first, or only, number.
    #[inline]
    pub fn first(self) -> f64 {
        self.first.get()
    }

    /// The second number, in a two-number league.
    #[inline]
    pub fn second(self) -> Option<f64> {
        self.second.map(Guess::get)
    }

    /// 1 or 2.
    #[inline]
    pub fn count(self) -> usize {
        1 + usize::from(self.second.is_some())
    }

    /// Each number, in the order sent.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = f64> + Clone {
        std::iter::once(self.first()).chain(self.second())
    }

    pub(crate) fn gather(mut guesses: impl ExactSizeIterator<Item = Result<Guess, Refusal>>) -> Result<Self, Refusal> {
        let count = guesses.len();
        match (guesses.next(), guesses.next()) {
            (Some(first), second) if count <= 2 => Ok(Self { first: first?, second: second.transpose()? }),
            _ => Err(invalid(format!(
                "{count} numbers were sent. Send one, or two where the league's `numbers` setting is 2."
            ))),
        }
    }
}

impl TryFrom<&[f64]> for Numbers {
    type Error = Refusal;

    fn try_from(values: &[f64]) -> Result<Self, Refusal> {
        Self::gather(values.iter().map(|&value| value.try_into()))
    }
}

impl fmt::Debug for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrTwo;

        impl<'de> de::Visitor<'de> for OneOrTwo {
            type Value = Numbers;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of one or two numbers")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Numbers, A::Error> {
                let first = list.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
                let second = list.next_element()?;
                if second.is_some() && list.next_element::<de::IgnoredAny>()?.is_some() {
                    return Err(de::Error::invalid_length(3, &self));
                }
                Ok(Numbers { first, second })
            }
        }

        deserializer.deserialize_seq(OneOrTwo)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_open_range_is_legal() {
        for illegal in [0.0, -0.0, -1.0, 100.0, f64::NAN, f64::INFINITY] {
            assert_eq!(Guess::new(illegal), None, "{illegal}");
        }
        assert_eq!(Guess::MIN.get(), 5e-324);
        assert_eq!(Guess::MAX.get(), 100f64.next_down());
        assert_eq!([-3.0, f64::NAN, 1e9].map(Guess::nearest), [Guess::MIN, Guess::MIN, Guess::MAX]);
    }

    #[test]
    fn an_absent_seat_costs_no_extra_memory() {
        assert_eq!(size_of::<Option<Numbers>>(), 16);
    }
}
