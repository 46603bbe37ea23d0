use std::{fmt, num::NonZeroU64, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{ErrorCode, Refusal, Text, quoted, text, typed::in_ascii};

/// Which numbers a league takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Range {
    /// Above 0 and below 100.
    #[default]
    Open,
    /// From 0 to 100.
    Closed,
    /// Whole numbers from 0 to 100.
    Whole,
}

impl Range {
    /// Whether a league with this range takes `value`.
    #[inline]
    pub fn contains(self, value: f64) -> bool {
        match self {
            Self::Open => value > 0.0 && value < 100.0,
            Self::Closed => (0.0..=100.0).contains(&value),
            Self::Whole => Self::Closed.contains(value) && value.fract() == 0.0,
        }
    }

    /// `value`, if it is in this range.
    ///
    /// # Errors
    /// `invalid_number`, with the cause and the range.
    #[inline]
    pub fn check(self, value: f64) -> Result<Guess, Refusal> {
        Guess::new(value).filter(|_| self.contains(value)).ok_or_else(|| self.refuse(value))
    }

    /// The number of this range that is nearest to `value`; a half is rounded up. NaN becomes the smallest.
    #[inline]
    pub fn nearest(self, value: f64) -> Guess {
        let value = match self {
            Self::Open => return Guess::nearest(value),
            Self::Closed => value,
            Self::Whole => value.round(),
        };
        Guess::new(value.clamp(0.0, 100.0)).unwrap_or(Guess::ZERO)
    }

    #[cold]
    fn refuse(self, value: f64) -> Refusal {
        invalid(match self {
            _ if value.is_nan() => nan(),
            Self::Open if value == 0.0 => text!(
                "0 is not allowed (rounding a tiny number to a few decimals gives 0). Send a number above 0 and \
                 below 100."
            ),
            Self::Open => {
                text!("{value} is out of range. Send a number above 0 and below 100.", value = format!("{value:?}"))
            }
            Self::Closed => {
                text!("{value} is out of range. Send a number from 0 to 100.", value = format!("{value:?}"))
            }
            Self::Whole => {
                text!("{value} is not allowed. Send a whole number from 0 to 100.", value = format!("{value:?}"))
            }
        })
    }
}

fn nan() -> Text {
    text!("NaN is not a number (look for 0/0 or the mean of an empty list). Send a number between 0 and 100.")
}

/// A number from 0 to 100. Whether a league takes it depends on its [`Range`].
// It holds the float's bits plus 1. These order as the numbers do, and never being zero keeps `Option<Numbers>` at 16
// bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guess(NonZeroU64);

impl Guess {
    const ZERO: Self = Self::from_bits(0);
    /// The smallest number above 0, 5e-324.
    pub const MIN: Self = Self::from_bits(1);
    /// The largest number below 100.
    pub const MAX: Self = Self::from_bits(100f64.to_bits() - 1);

    #[inline]
    const fn from_bits(bits: u64) -> Self {
        Self(NonZeroU64::MIN.saturating_add(bits))
    }

    /// `value`, if it is from 0 to 100. -0 becomes 0.
    #[inline]
    pub fn new(value: f64) -> Option<Self> {
        Range::Closed.contains(value).then(|| Self::from_bits(value.abs().to_bits()))
    }

    /// The number above 0 and below 100 that is nearest to `value`. NaN becomes [`Guess::MIN`].
    #[inline]
    pub fn nearest(value: f64) -> Self {
        match value {
            _ if Range::Open.contains(value) => Self::from_bits(value.to_bits()),
            100.0.. => Self::MAX,
            _ => Self::MIN,
        }
    }

    /// The number.
    #[inline]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0.get() - 1)
    }
}

pub(crate) fn invalid(message: impl Into<Text>) -> Refusal {
    Refusal::new(ErrorCode::InvalidNumber, message)
}

/// For a number that no league takes.
pub(crate) fn out_of_every_range(number: impl fmt::Display) -> Refusal {
    invalid(text!("{number} is out of range. Send a number between 0 and 100.", number = number.to_string()))
}

impl TryFrom<f64> for Guess {
    type Error = Refusal;

    fn try_from(value: f64) -> Result<Self, Refusal> {
        match Self::new(value) {
            Some(guess) => Ok(guess),
            None if value.is_nan() => Err(invalid(nan())),
            None => Err(out_of_every_range(format_args!("{value:?}"))),
        }
    }
}

impl FromStr for Guess {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let text = text.trim();
        let plain = in_ascii(text);
        if let Ok(value) = plain.parse::<f64>() {
            return value.try_into();
        }
        let with_point = plain.replacen(',', ".", 1);
        Err(invalid(if with_point.parse::<f64>().is_ok() {
            text!(
                "{text} has a decimal comma. Write it with a point: {with_point}.",
                text = quoted(text),
                with_point = quoted(&with_point)
            )
        } else {
            text!("{text} is not a number. Send one between 0 and 100, such as 12.", text = quoted(text))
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

/// What one seat plays in one round: one or two numbers.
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
            _ => Err(invalid(text!(
                "{count} numbers were sent. Send one, or two where the league's `numbers` setting is 2.",
                count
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
    fn each_range_takes_its_own_numbers() {
        let tried = [-1.0, 0.0, 5e-324, 12.5, 33.0, 100.0, 101.0, f64::NAN, f64::INFINITY];
        let taken = |range: Range| Vec::from_iter(tried.iter().flat_map(|&value| range.check(value)).map(Guess::get));
        assert_eq!(taken(Range::Open), [5e-324, 12.5, 33.0]);
        assert_eq!(taken(Range::Closed), [0.0, 5e-324, 12.5, 33.0, 100.0]);
        assert_eq!(taken(Range::Whole), [0.0, 33.0, 100.0]);
        assert_eq!(Guess::new(-0.0).map(|zero| zero.get().to_bits()), Some(0));
    }

    #[test]
    fn any_value_has_a_nearest_number_in_each_range() {
        let nearest = |range: Range| [-3.0, f64::NAN, 12.5, 1e9].map(|value| range.nearest(value).get());
        assert_eq!(nearest(Range::Closed), [0.0, 0.0, 12.5, 100.0]);
        assert_eq!(nearest(Range::Whole), [0.0, 0.0, 13.0, 100.0]);
        assert_eq!(Guess::MIN.get(), 5e-324);
        assert_eq!(Guess::MAX.get(), 100f64.next_down());
        assert_eq!([-3.0, f64::NAN, 1e9].map(Guess::nearest), [Guess::MIN, Guess::MIN, Guess::MAX]);
    }

    #[test]
    fn an_absent_seat_costs_no_extra_memory() {
        assert_eq!(size_of::<Option<Numbers>>(), 16);
    }
}
