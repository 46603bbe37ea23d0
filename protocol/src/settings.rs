use std::{fmt, ops::RangeInclusive, str::FromStr};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{LeagueId, Range, Refusal, Text, ToText, limits, nearest, parse_factor, quoted, text, typed::is_factor};

/// Who gets how many points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Scoring {
    /// Every nearest seat gets 1.
    #[default]
    Winner,
    /// Every nearest seat gets the number of seats that played, and every farthest seat loses 2.
    Classic,
}

/// Who may take a seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// Anyone.
    #[default]
    Open,
    /// Anyone with the join code.
    Code,
    /// Only those for whom the organiser made a seat.
    Roster,
}

/// What ends a round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Close {
    /// Everyone has answered, or the deadline has come. The next round opens at once.
    #[default]
    Auto,
    /// The organiser's `close` or `stop`, or the deadline. The league is then paused until she opens the next round.
    Organiser,
}

macro_rules! words {
    ($kind:ty, $key:literal, $($word:literal => $value:expr),*) => {
        impl FromStr for $kind {
            type Err = Refusal;

            fn from_str(text: &str) -> Result<Self, Refusal> {
                match text.trim().to_lowercase().as_str() {
                    $($word => Ok($value),)*
                    _ => Err(must_be($key, text!("one of {words}", words = Text::list([$($word),*])), quoted(text))),
                }
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }
    };
}

words!(Scoring, "scoring", "winner" => Self::Winner, "classic" => Self::Classic);
words!(Range, "range", "open" => Self::Open, "closed" => Self::Closed, "whole" => Self::Whole);
words!(Close, "close", "auto" => Self::Auto, "organiser" => Self::Organiser);
words!(Entry, "entry", "open" => Self::Open, "code" => Self::Code, "roster" => Self::Roster);

/// A league's settings: one vocabulary for JSON, TOML and flags.
///
/// `Deserialize` ignores unknown keys, as a client must. Read what people wrote with [`Settings::from_json`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// 1 to 40 of `a-z`, `0-9` and `-`.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub id: LeagueId,
    /// How many rounds to play; 0 is endless.
    pub rounds: u64,
    /// 1 or 2 a seat.
    pub numbers: usize,
    /// Which numbers it takes.
    pub range: Range,
    /// G is this times the mean. A person may write it as a fraction, such as `"2/3"`.
    pub factor: f64,
    /// Who gets how many points.
    pub scoring: Scoring,
    /// The chance that a round gets one more number, which counts only toward G.
    pub wildcard: f64,
    /// What ends a round.
    pub close: Close,
    /// The longest ordinary round.
    pub deadline_ms: u64,
    /// The shortest round; 0 is as fast as the bots answer.
    pub pace_ms: u64,
    /// How long a seat may miss every round before nobody waits for it.
    pub patience_ms: u64,
    /// The share of the last round's outside players that a round needs.
    pub quorum: f64,
    /// Start once this many outside players have joined.
    pub start_when_players: Option<usize>,
    /// Who may take a seat.
    pub entry: Entry,
    /// Built-in bots to seat, as specs such as `level-k:k=2,count=5`.
    pub bots: Vec<String>,
    /// The most players, built-in ones included.
    pub max_players: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(LeagueId::main())
    }
}

impl Settings {
    /// Every setting's name.
    pub const KEYS: &[&str] = &[
        "id",
        "rounds",
        "numbers",
        "range",
        "factor",
        "scoring",
        "wildcard",
        "close",
        "deadline_ms",
        "pace_ms",
        "patience_ms",
        "quorum",
        "start_when_players",
        "entry",
        "bots",
        "max_players",
    ];

    /// The defaults.
    pub fn new(id: LeagueId) -> Self {
        Self {
            id,
            rounds: 1700,
            numbers: 1,
            range: Range::Open,
            factor: 0.618,
            scoring: Scoring::Winner,
            wildcard: 0.0,
            close: Close::Auto,
            deadline_ms: 1000,
            pace_ms: 100,
            patience_ms: 15_000,
            quorum: 0.5,
            start_when_players: None,
            entry: Entry::Open,
            bots: Vec::new(),
            max_players: 500,
        }
    }

    /// Reads settings that a person wrote. Only `id` is required.
    ///
    /// # Errors
    /// As [`Settings::with`].
    pub fn from_json(fields: &Map<String, Value>) -> Result<Self, Refusal> {
        let settings = Self::default().with(fields)?;
        if !fields.contains_key("id") {
            return Err(Refusal::bad_request(text!("A league needs an `id`, such as \"week-1\".")).in_field("id"));
        }
        Ok(settings)
    }

    /// These settings with `fields` changed.
    ///
    /// # Errors
    /// `bad_request` for an unknown key (naming the nearest known one) or an impossible value.
    pub fn with(mut self, fields: &Map<String, Value>) -> Result<Self, Refusal> {
        for (key, value) in fields {
            let field = Field { key, value };
            match key.as_str() {
                "id" => self.id = field.text()?.parse().map_err(|refusal: Refusal| refusal.in_field("id"))?,
                "rounds" => self.rounds = field.whole()?,
                "numbers" => self.numbers = field.whole()?,
                "range" => self.range = field.text()?.parse()?,
                "factor" if value.is_string() => self.factor = parse_factor(field.text()?)?,
                "factor" => self.factor = field.real()?,
                "scoring" => self.scoring = field.text()?.parse()?,
                "wildcard" => self.wildcard = field.real()?,
                "close" => self.close = field.text()?.parse()?,
                "deadline_ms" => self.deadline_ms = field.whole()?,
                "pace_ms" => self.pace_ms = field.whole()?,
                "patience_ms" => self.patience_ms = field.whole()?,
                "quorum" => self.quorum = field.real()?,
                "start_when_players" if value.is_null() => self.start_when_players = None,
                "start_when_players" => self.start_when_players = Some(field.whole()?),
                "entry" => self.entry = field.text()?.parse()?,
                "bots" => self.bots = field.texts()?,
                "max_players" => self.max_players = field.whole()?,
                _ => {
                    let meant = nearest(key, Self::KEYS.iter().copied()).unwrap_or_default();
                    let message = text!("There is no setting {key}. Did you mean `{meant}`?", key = quoted(key), meant);
                    return Err(Refusal::bad_request(message).because("no_setting").in_field(key));
                }
            }
        }
        self.validate()?;
        Ok(self)
    }

    /// Whether a league with the `other` settings has as many rounds, takes the same numbers and scores them alike.
    pub fn has_same_rules(&self, other: &Self) -> bool {
        let rules = |of: &Self| (of.rounds, of.numbers, of.range, of.factor, of.scoring, of.wildcard);
        rules(self) == rules(other)
    }

    /// Checks every value's range.
    ///
    /// # Errors
    /// `bad_request`, naming the setting and its range.
    pub fn validate(&self) -> Result<(), Refusal> {
        within("rounds", self.rounds, 0..=limits::ROUNDS)?;
        within("numbers", self.numbers, 1..=2)?;
        if !is_factor(self.factor) {
            return Err(must_be("factor", text!("above 0 and at most 1"), self.factor));
        }
        within("wildcard", self.wildcard, 0.0..=1.0)?;
        within("deadline_ms", self.deadline_ms, 1..=limits::DURATION_MS)?;
        within("pace_ms", self.pace_ms, 0..=limits::DURATION_MS)?;
        within("patience_ms", self.patience_ms, 0..=limits::DURATION_MS)?;
        within("quorum", self.quorum, 0.0..=1.0)?;
        within("max_players", self.max_players, 1..=limits::PLAYERS)?;
        match self.start_when_players {
            Some(players) if players > self.max_players => {
                let wanted = text!("at most `max_players` ({max_players})", max_players = self.max_players);
                Err(must_be("start_when_players", wanted, players).because("above_field").with("other", "max_players"))
            }
            _ => Ok(()),
        }
    }
}

fn must_be(key: &str, wanted: Text, got: impl ToText) -> Refusal {
    Refusal::bad_request(text!("`{key}` must be {wanted}, not {got}.", key, wanted, got)).in_field(key)
}

fn within<T>(key: &str, value: T, range: RangeInclusive<T>) -> Result<(), Refusal>
where
    T: Copy + PartialOrd + ToText + Into<Value>,
{
    if range.contains(&value) {
        return Ok(());
    }
    let (min, max) = range.into_inner();
    let refusal = must_be(key, text!("from {min} to {max}", min, max), value);
    Err(refusal.because("out_of_range").with("min", min).with("max", max).with("value", value))
}

struct Field<'a> {
    key: &'a str,
    value: &'a Value,
}

impl Field<'_> {
    fn wrong(&self, wanted: Text) -> Refusal {
        match self.value {
            Value::String(text) => must_be(self.key, wanted, text!("the text {text}", text = quoted(text))),
            Value::Array(_) | Value::Object(_) => must_be(self.key, wanted, quoted(&self.value.to_string())),
            plain => must_be(self.key, wanted, plain.to_string()),
        }
    }

    fn text(&self) -> Result<&str, Refusal> {
        self.value.as_str().ok_or_else(|| self.wrong(text!("text in quotes")))
    }

    fn texts(&self) -> Result<Vec<String>, Refusal> {
        Vec::deserialize(self.value)
            .map_err(|_| self.wrong(text!("a list of texts, such as [\"two-stage\", \"random\"]")))
    }

    fn real(&self) -> Result<f64, Refusal> {
        self.value.as_f64().ok_or_else(|| self.wrong(text!("a number without quotes, such as 0.5")))
    }

    fn whole<T: TryFrom<u64>>(&self) -> Result<T, Refusal> {
        let whole = self.value.as_f64().filter(|x| *x >= 0.0 && x.fract() == 0.0);
        whole.and_then(|x| T::try_from(x as u64).ok()).ok_or_else(|| self.wrong(text!("a whole number, 0 or more")))
    }
}
