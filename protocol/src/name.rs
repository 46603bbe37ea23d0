use std::{fmt, ops::Deref, str::FromStr, sync::Arc};

use caseless::Caseless;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::{Refusal, Text, ToText, limits::NAME_CHARS, quoted, steers_text, text};

/// A player's name: 1 to 40 characters, none of which can steer a terminal or reorder the text around it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(value_type = String))]
#[serde(try_from = "String")]
pub struct Name(Arc<str>);

/// Characters that draw nothing. Emoji and some scripts need them, but they must not tell two names apart.
fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{ad}' | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}'
        | '\u{feff}' | '\u{ffa0}' | '\u{e0000}'..='\u{e0fff}')
}

impl Name {
    /// The nearest legal name to `text`, for names that come from files and folders.
    pub fn lossy(text: &str) -> Self {
        let plain: String = text.trim().chars().filter(|&c| !steers_text(c)).take(NAME_CHARS).collect();
        plain.parse().unwrap_or_else(|_| Self("unnamed".into()))
    }

    /// Equal for names that differ only in case, Unicode form, spacing or invisible characters.
    pub fn key(&self) -> String {
        let visible = self.0.chars().filter(|&c| !is_invisible(c));
        let folded: String = visible.nfd().default_case_fold().nfkd().default_case_fold().nfkc().collect();
        folded.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl FromStr for Name {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let text = text.trim();
        let length = text.chars().count();
        let problem = if length > NAME_CHARS {
            text!("The name has {length} characters. Shorten it to {most}.", length, most = NAME_CHARS)
        } else if let Some(c) = text.chars().find(|&c| steers_text(c)) {
            text!(
                "The name holds the control character U+{c}. Use letters, digits and signs.",
                c = format!("{:04X}", u32::from(c))
            )
        } else if text.chars().all(|c| is_invisible(c) || c.is_whitespace()) {
            text!("The name is empty. Choose one of 1 to {most} characters.", most = NAME_CHARS)
        } else {
            return Ok(Self(text.into()));
        };
        Err(Refusal::bad_request(problem))
    }
}

/// A league's id: 1 to 40 of `a-z`, `0-9` and `-`, so it is safe in a URL and a file name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(value_type = String))]
#[serde(try_from = "String")]
pub struct LeagueId(Arc<str>);

impl LeagueId {
    /// The id [`MAIN_LEAGUE`](crate::MAIN_LEAGUE).
    pub fn main() -> Self {
        Self(crate::MAIN_LEAGUE.into())
    }
}

impl FromStr for LeagueId {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let is_allowed = |b: u8| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-';
        if (1..=NAME_CHARS).contains(&text.len()) && text.bytes().all(is_allowed) {
            return Ok(Self(text.into()));
        }
        Err(Refusal::bad_request(text!(
            "{text} cannot be a league's id. Use 1 to {most} of a-z, 0-9 and -, such as \"week-1\".",
            text = quoted(text),
            most = NAME_CHARS
        )))
    }
}

macro_rules! reads_as_text {
    ($($checked:ty),*) => {$(
        impl TryFrom<String> for $checked {
            type Error = Refusal;

            fn try_from(text: String) -> Result<Self, Refusal> {
                text.parse()
            }
        }

        impl Deref for $checked {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl ToText for $checked {
            fn to_text(&self) -> Text {
                Text::verbatim(self)
            }
        }

        impl fmt::Display for $checked {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    )*};
}

reads_as_text!(Name, LeagueId);

#[cfg(test)]
mod tests {
    use super::*;

    fn key(text: &str) -> String {
        text.parse::<Name>().unwrap().key()
    }

    #[test]
    fn lookalike_names_share_a_key() {
        for (a, b) in
            [("Ada", "ADA"), ("Zoë", "Zoe\u{308}"), ("Ａｄａ", "ada"), ("Straße", "STRASSE"), ("a  b", "a\u{200b} b")]
        {
            assert_eq!(key(a), key(b));
        }
        assert_ne!(key("Zoë"), key("Zoe"));
    }

    #[test]
    fn names_that_steer_text_or_show_nothing_are_refused() {
        for text in ["", "  ", "\u{200b}", "a\u{1b}[31m", "a\u{202e}b", "a\nb", &"x".repeat(41)] {
            assert!(text.parse::<Name>().is_err(), "{text:?}");
            assert!(Name::lossy(text).parse::<Name>().is_ok());
        }
        for text in ["<script>", "=1+1", "👩‍💻", &"明".repeat(40)] {
            assert_eq!(&*text.parse::<Name>().unwrap(), text);
        }
    }
}
