//! The options that a spec gives a built-in bot.

use std::fmt;

use gnumber_protocol::{Text, limits, nearest, quoted, text};

/// Something that a spec may set, as in `level-k:k=2`.
#[derive(Debug)]
pub struct BotOption {
    /// What a spec calls it.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    kind: Kind,
    default: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    /// From the first to the second.
    Real(f64, f64),
    /// From the first to the second.
    Whole(usize, usize),
    /// Held as 1 or 0.
    Switch,
}

/// Every bot takes this one.
pub(crate) const COUNT: BotOption =
    BotOption::new("count", Kind::Whole(1, limits::PLAYERS), 1.0, "how many of this bot to seat");

impl BotOption {
    pub(crate) const fn new(name: &'static str, kind: Kind, default: f64, summary: &'static str) -> Self {
        Self { name, summary, kind, default: Some(default) }
    }

    pub(crate) const fn without_default(name: &'static str, kind: Kind, summary: &'static str) -> Self {
        Self { name, summary, kind, default: None }
    }

    /// Its value when a spec leaves it out, as a spec would write it.
    pub fn default_value(&self) -> Option<String> {
        self.default.map(|value| self.write(value))
    }

    /// The values that it takes, such as "a number from 0 to 1".
    pub fn accepts(&self) -> Text {
        match self.kind {
            Kind::Real(low, high) => text!("a number from {low} to {high}", low, high),
            Kind::Whole(low, high) => text!("a whole number from {low} to {high}", low, high),
            Kind::Switch => text!("true or false"),
        }
    }

    fn read(&self, text: &str) -> Option<f64> {
        match self.kind {
            Kind::Real(low, high) => text.parse().ok().filter(|value| (low..=high).contains(value)),
            Kind::Whole(low, high) => text.parse().ok().filter(|n| (low..=high).contains(n)).map(|n| n as f64),
            Kind::Switch => text.to_lowercase().parse::<bool>().ok().map(f64::from),
        }
    }

    fn write(&self, value: f64) -> String {
        if matches!(self.kind, Kind::Switch) { (value != 0.0).to_string() } else { value.to_string() }
    }
}

/// The options that one spec sets, in its order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options(Vec<(&'static BotOption, f64)>);

impl Options {
    /// Reads `k=2,count=5` for the bot that has this name and these options.
    pub(crate) fn parse(bot: &str, known: &'static [BotOption], text: &str) -> Result<Self, Text> {
        let known = || known.iter().chain([&COUNT]);
        let mut options = Self::default();
        for pair in text.split(',').map(str::trim).filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').map_or((pair, ""), |(key, value)| (key.trim(), value.trim()));
            let Some(option) = known().find(|option| option.name.eq_ignore_ascii_case(key)) else {
                let names: Vec<_> = known().map(|option| option.name).collect();
                let hint = if key.parse::<f64>().is_ok() {
                    text!("Write each option as NAME=VALUE, with a point for decimals.")
                } else {
                    text!("Did you mean `{meant}`?", meant = nearest(key, names.iter().copied()).unwrap_or_default())
                };
                let key = quoted(key);
                let names = Text::list(names);
                return Err(text!(
                    "`{bot}` has no option {key}. {hint} Its options are: {names}.",
                    bot,
                    key,
                    hint,
                    names
                ));
            };
            if options.given(option).is_some() {
                return Err(text!("`{name}` is set twice for `{bot}`. Keep one.", name = option.name, bot));
            }
            let Some(value) = option.read(value) else {
                let name = option.name;
                let accepts = option.accepts();
                let value = quoted(value);
                return Err(text!("In `{bot}:{name}=…`, put {accepts}, not {value}.", bot, name, accepts, value));
            };
            options.0.push((option, value));
        }
        Ok(options)
    }

    pub(crate) fn given(&self, option: &BotOption) -> Option<f64> {
        self.0.iter().find(|(set, _)| set.name == option.name).map(|&(_, value)| value)
    }

    pub(crate) fn real(&self, option: &BotOption) -> f64 {
        self.given(option).or(option.default).unwrap_or_default()
    }

    pub(crate) fn whole(&self, option: &BotOption) -> usize {
        self.real(option) as usize
    }

    pub(crate) fn is_on(&self, option: &BotOption) -> bool {
        self.real(option) != 0.0
    }

    pub(crate) fn without(&self, option: &BotOption) -> Self {
        Self(self.0.iter().filter(|(set, _)| set.name != option.name).copied().collect())
    }
}

/// Writes `:k=2,count=5`, or nothing.
impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, &(option, value))| {
            write!(f, "{}{}={}", if index == 0 { ':' } else { ',' }, option.name, option.write(value))
        })
    }
}
