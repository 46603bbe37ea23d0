//! What clients send.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::Error as _};
use serde_json::{Value, value::RawValue};

use crate::{
    Guess, Numbers, Refusal, Token,
    guess::{invalid, out_of_every_range},
    parse_object, quoted, text,
};

/// One line or WebSocket message from a client.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    /// Takes a seat, or returns to one.
    Join(Box<Join>),
    /// Plays a round.
    Submit(Submit),
    /// Sits a round out, so that nobody waits for this seat. It gets no answer.
    Pass {
        /// The open round.
        round: u64,
    },
}

/// How much of each result a client wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    /// With every seat's numbers and points.
    #[default]
    Full,
    /// Without `numbers` and `points`.
    Summary,
}

/// Asks for a seat.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Join {
    /// The league's id; `main` by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub league: Option<String>,
    /// 1 to 40 characters. A known token needs none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A known token returns to its seat. With a new name, one of 24 or more characters becomes the seat's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<Token>,
    /// The join code, where `entry` is `code`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The protocol version that the client speaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<u32>,
    /// Join only if the league has this `uid`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    /// Send the results of the rounds after this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<u64>,
    /// How much of each result to send.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Detail>,
    /// For `practice`: `gentle`, `class` or `champion`. The default is `class` at a contest's table, and else `gentle`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    /// For `practice`: play one league, whose opponents, their draws and the wildcards all follow from this number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The language of refusals and of the debrief, such as `zh`. It is English if the server has no such language.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lang: Option<String>,
    /// Which of this bot's joins it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<JoinAttempt>,
    /// Send `debrief` before `finished`, unless the league is a contest's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub debrief: bool,
}

/// Tells a join that was slow on its way from a second copy of the bot. A join with a lower number than one already
/// seen from the same run is dropped, and replaces nobody.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct JoinAttempt {
    /// Random, and the same for as long as the bot runs. At most 64 characters.
    pub run: String,
    /// Counts up with each join.
    pub number: u64,
}

impl JoinAttempt {
    /// The join with this number, of this run.
    pub fn new(run: impl Into<String>, number: u64) -> Self {
        Self { run: run.into(), number }
    }
}

/// Numbers for a round.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Submit {
    /// The round, counted from 1.
    pub round: u64,
    /// One or two numbers in the league's `range`.
    // Illegal numbers travel on as their refusal, so that the seat's receipts can say what became of the round.
    #[serde(serialize_with = "legal_numbers")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<f64>, min_items = 1, max_items = 2))]
    pub numbers: Result<Numbers, Refusal>,
}

fn legal_numbers<S: Serializer>(numbers: &Result<Numbers, Refusal>, serializer: S) -> Result<S::Ok, S::Error> {
    numbers.as_ref().map_err(S::Error::custom)?.serialize(serializer)
}

/// The fields that tell a message's type, and all those of the commonest one.
#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow, rename = "type")]
    kind: Option<Kind<'a>>,
    round: Option<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "even_null")]
    numbers: Option<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "even_null")]
    number: Option<&'a RawValue>,
}

/// Serde borrows a `Cow` only when it stands alone, and not inside an `Option`.
#[derive(Deserialize)]
#[serde(transparent)]
struct Kind<'a>(#[serde(borrow)] Cow<'a, str>);

/// A null is a number that went wrong, not a missing field.
fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

impl ClientMessage {
    /// Reads a line, forgiving what can be understood.
    ///
    /// # Errors
    /// `bad_request`, with the fix.
    pub fn parse(line: &[u8]) -> Result<Self, Refusal> {
        let envelope: Envelope = parse_object(line)?;
        match envelope.kind.as_ref().map(|kind| &*kind.0) {
            Some("submit") => envelope.into_submit().map(Self::Submit),
            Some("pass") => envelope.round().map(|round| Self::Pass { round }),
            Some("join") => parse_object(line).map(Self::Join),
            Some(other) => Err(Refusal::bad_request(text!(
                "There is no message of type {other}. A client sends \"join\", \"submit\" or \"pass\".",
                other = quoted(other)
            ))),
            None => Err(Refusal::bad_request(text!(
                "The message has no type. Add \"type\":\"join\" or \"type\":\"submit\"."
            ))),
        }
    }
}

impl Submit {
    /// Legal numbers for a round.
    pub fn new(round: u64, numbers: Numbers) -> Self {
        Self { round, numbers: Ok(numbers) }
    }

    /// Reads an HTTP body, which needs no `type`.
    ///
    /// # Errors
    /// `bad_request`, with the fix.
    pub fn parse(body: &[u8]) -> Result<Self, Refusal> {
        parse_object::<Envelope>(body)?.into_submit()
    }
}

impl Envelope<'_> {
    fn round(&self) -> Result<u64, Refusal> {
        let round = self.round.and_then(|raw| {
            let digits = raw.get().trim_matches('"');
            digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
        });
        round.ok_or_else(|| {
            Refusal::bad_request(text!(
                "The message needs \"round\": the whole number that the server last sent as `round`."
            ))
        })
    }

    fn into_submit(self) -> Result<Submit, Refusal> {
        let round = self.round()?;
        let numbers =
            self.numbers.filter(|raw| raw.get() != "null").or(self.number).or(self.numbers).ok_or_else(|| {
                Refusal::bad_request(text!("The submission has no numbers. Add \"numbers\":[12.5].")).in_round(round)
            })?;
        Ok(Submit { round, numbers: read_numbers(numbers.get()) })
    }
}

fn read_numbers(json: &str) -> Result<Numbers, Refusal> {
    // The usual list needs no allocation. The rest is for whatever else can be understood, or explained.
    if let Ok(numbers) = serde_json::from_str(json) {
        return Ok(numbers);
    }
    match serde_json::from_str(json) {
        Ok(Value::Array(values)) => Numbers::gather(values.iter().map(read_guess)),
        Ok(value) => read_guess(&value).map(Numbers::one),
        Err(_) => Err(out_of_every_range(quoted(json))),
    }
}

fn read_guess(value: &Value) -> Result<Guess, Refusal> {
    match (value, value.as_f64()) {
        (_, Some(number)) => number.try_into(),
        (Value::String(text), _) => text.parse(),
        (Value::Null, _) => {
            Err(invalid(text!("null is not a number. Does your function return one, and is it not NaN?")))
        }
        (other, _) => {
            Err(invalid(text!("{other} is not a number. Send \"numbers\":[12.5].", other = quoted(&other.to_string()))))
        }
    }
}
