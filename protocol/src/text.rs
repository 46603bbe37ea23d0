//! Sentences for people, kept as data until their reader's language is known.

use std::{
    borrow::{Borrow, Cow},
    cell::Cell,
    collections::BTreeMap,
    fmt,
    ops::Deref,
    sync::Arc,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Locale;

/// Makes a [`Text`] from an English sentence and its named values. The sentence is also its id in the catalogues.
///
/// ```
/// use gnumber_protocol::text;
///
/// let name = "ada";
/// let rounds = text!("{count} round" | "{count} rounds", count = 3);
/// assert_eq!(text!("{name} has missed {rounds}.", name, rounds), "ada has missed 3 rounds.");
/// assert_eq!(text!("a league's state|open"), "open");
/// ```
///
/// The value `count` picks among plural forms. Lower-case words and a `|` in front tell two meanings apart, for
/// translators. Braces are doubled as in `format!`, and the compiler checks that names and values match.
#[macro_export]
macro_rules! text {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($id:literal $(| $plural:literal)? $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        let _ = format_args!(concat!($id $(, $plural, "{count}")?) $(, $name = "")*);
        $crate::Text::message(
            $id,
            None $(.or(Some($plural)))?,
            [$((stringify!($name), $crate::ToText::to_text(&$crate::text!(@value $name $($value)?)))),*],
        )
    }};
}

/// Something to tell a person: a message made by [`text!`], or words that are the same in every language.
///
/// As a `str` and in JSON it is its English. [`Worded`] and [`AsData`] serialise it in other ways.
#[derive(Clone, Default)]
pub struct Text {
    english: Box<str>,
    message: Option<Arc<Message>>,
}

#[derive(Serialize, Deserialize)]
struct Message {
    id: Cow<'static, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plural: Option<Cow<'static, str>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    values: BTreeMap<Cow<'static, str>, Text>,
}

impl Text {
    #[doc(hidden)]
    pub fn message<const N: usize>(
        id: &'static str,
        plural: Option<&'static str>,
        values: [(&'static str, Text); N],
    ) -> Self {
        let values = values.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Message { id: id.into(), plural: plural.map(Cow::from), values }.into_text()
    }

    /// Words that no catalogue changes: a name, a number, a program's output.
    pub fn verbatim(words: impl fmt::Display) -> Self {
        Self { english: words.to_string().into(), message: None }
    }

    /// The sentence in this language, or in English if its catalogue lacks it.
    pub fn worded(&self, locale: &Locale) -> Cow<'_, str> {
        match &self.message {
            Some(message) if !locale.is_english() => message.worded(locale).into(),
            _ => Cow::Borrowed(&self.english),
        }
    }

    /// Inside a sentence, what [`quoted`](crate::quoted) has put in quotes gets the language's own.
    fn as_value(&self, locale: &Locale) -> Cow<'_, str> {
        let in_quotes = self.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        match in_quotes.filter(|words| self.message.is_none() && !locale.is_english() && !words.contains('"')) {
            Some(words) => text!("a quotation|\"{words}\"", words).worded(locale).into_owned().into(),
            None => self.worded(locale),
        }
    }

    /// For a list or a limit: at most about twice `chars` of English, however much a program has printed into it.
    ///
    /// Long values are cut first, and then later sentences dropped, since half a sentence cannot be translated.
    #[must_use]
    pub fn shortened(&self, chars: usize) -> Self {
        let Some((end, _)) = self.char_indices().nth(chars) else { return self.clone() };
        let with_short_values = self.message.as_deref().map(|Message { id, plural, values }| {
            let values = values.iter().map(|(name, value)| (name.clone(), value.shortened(chars))).collect();
            Message { id: id.clone(), plural: plural.clone(), values }.into_text()
        });
        let fitting = with_short_values.filter(|text| text.chars().count() <= 2 * chars);
        let first_half = || {
            let first = self.message.as_ref()?.values.get("first")?.shortened(chars);
            Some(if first.ends_with('…') { first } else { Self::sentences([first, Self::verbatim('…')]) })
        };
        fitting.or_else(first_half).unwrap_or_else(|| Self::verbatim(format!("{}…", &self[..end])))
    }

    /// Whole sentences, one after another. Empty ones are left out.
    pub fn sentences(sentences: impl IntoIterator<Item = Text>) -> Self {
        let sentences: Vec<Text> = sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect();
        join(&sentences, |first, second| text!("two sentences|{first} {second}", first, second))
    }

    /// Whole lines, one below another.
    pub fn lines(lines: impl IntoIterator<Item = Text>) -> Self {
        join(&Vec::from_iter(lines), |first, second| text!("two lines|{first}\n{second}", first, second))
    }

    /// Such as "a, b, c".
    pub fn list(items: impl IntoIterator<Item: ToText>) -> Self {
        let items: Vec<Text> = items.into_iter().map(|item| item.to_text()).collect();
        join(&items, |first, second| text!("a list|{first}, {second}", first, second))
    }

    /// Such as "a, b and c".
    pub fn all_of(items: impl IntoIterator<Item: ToText>) -> Self {
        list_ending(items, |others, last| text!("a list|{others} and {last}", others, last))
    }

    /// Such as "a, b or c".
    pub fn one_of(items: impl IntoIterator<Item: ToText>) -> Self {
        list_ending(items, |others, last| text!("a list|{others} or {last}", others, last))
    }
}

/// Joins halves, so that a long list nests only a few levels deep. JSON readers refuse more than 128.
fn join(items: &[Text], pair: fn(Text, Text) -> Text) -> Text {
    match items {
        [] => Text::default(),
        [only] => only.clone(),
        _ => {
            let (first, second) = items.split_at(items.len() / 2);
            pair(join(first, pair), join(second, pair))
        }
    }
}

fn list_ending(items: impl IntoIterator<Item: ToText>, ending: fn(Text, Text) -> Text) -> Text {
    let mut others: Vec<Text> = items.into_iter().map(|item| item.to_text()).collect();
    let last = others.pop().unwrap_or_default();
    if others.is_empty() { last } else { ending(Text::list(others), last) }
}

impl Message {
    fn into_text(self) -> Text {
        Text { english: self.worded(Locale::english()).into(), message: Some(Arc::new(self)) }
    }

    fn worded(&self, locale: &Locale) -> String {
        let count = self.values.get("count").and_then(|count| count.trim_start_matches('-').parse().ok());
        let english = match &self.plural {
            Some(plural) if count != Some(1) => plural,
            _ => Locale::split_context(&self.id).1,
        };
        let mut rest = locale.translation(&self.id, count).unwrap_or(english);
        let mut sentence = String::with_capacity(rest.len());
        while let Some(start) = rest.find(['{', '}']) {
            let (before, from_brace) = rest.split_at(start);
            sentence.push_str(before);
            let (brace, after) = from_brace.split_at(1);
            let named = after.split_once('}').filter(|_| brace == "{");
            match named.and_then(|(name, after)| Some((self.values.get(name)?, after))) {
                Some((value, after)) => {
                    sentence.push_str(&value.as_value(locale));
                    rest = after;
                }
                None => {
                    sentence.push_str(brace);
                    rest = after.strip_prefix(brace).unwrap_or(after);
                }
            }
        }
        sentence + rest
    }
}

/// What can be a value in a message. Format anything else first, such as a number with two decimals.
pub trait ToText {
    /// A [`Text`] stays a message, and so is worded with the sentence around it. Anything else is verbatim.
    fn to_text(&self) -> Text;
}

impl ToText for Text {
    fn to_text(&self) -> Text {
        self.clone()
    }
}

impl<T: ToText + ?Sized> ToText for &T {
    fn to_text(&self) -> Text {
        T::to_text(self)
    }
}

macro_rules! verbatim {
    ($($kind:ty),+) => {$(
        impl ToText for $kind {
            fn to_text(&self) -> Text {
                Text::verbatim(self)
            }
        }
    )+};
}

verbatim!(str, String, Box<str>, Arc<str>, Cow<'_, str>, char);
verbatim!(u8, u16, u32, u64, u128, usize, i32, i64, f64);

/// How a [`Text`] is serialised.
#[derive(Clone, Copy)]
enum Form {
    English,
    Worded(&'static Locale),
    Data,
}

thread_local! {
    /// Serde has no way to hand an argument down to a nested value. This is set only while a wrapper is serialised.
    static FORM: Cell<Form> = const { Cell::new(Form::English) };
}

impl Form {
    fn serialize<S: Serializer>(self, value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
        struct Restore(Form);
        impl Drop for Restore {
            fn drop(&mut self) {
                FORM.set(self.0);
            }
        }
        let _restore = Restore(FORM.replace(self));
        value.serialize(serializer)
    }
}

/// Serialises a value with every [`Text`] in it as a sentence of one language. [`Locale::word`] makes it.
pub struct Worded<T>(T, &'static Locale);

impl Locale {
    /// Wraps a value, so that every [`Text`] in it is serialised in this language.
    pub fn word<T: Serialize>(&'static self, value: T) -> Worded<T> {
        Worded(value, self)
    }
}

impl<T: Serialize> Serialize for Worded<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Form::Worded(self.1).serialize(&self.0, serializer)
    }
}

/// Serialises a value with every [`Text`] in it as its id and values, so that it can be worded when it is read.
pub struct AsData<T>(pub T);

impl<T: Serialize> Serialize for AsData<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Form::Data.serialize(&self.0, serializer)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (FORM.get(), &self.message) {
            (Form::Data, Some(message)) => message.serialize(serializer),
            (Form::Worded(locale), _) => serializer.serialize_str(&self.worded(locale)),
            _ => serializer.serialize_str(&self.english),
        }
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a sentence")]
        enum Either {
            Words(String),
            Data(Message),
        }
        Ok(match Either::deserialize(deserializer)? {
            Either::Words(words) => Self::verbatim(words),
            Either::Data(message) => message.into_text(),
        })
    }
}

#[cfg(feature = "openapi")]
impl utoipa::PartialSchema for Text {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        String::schema()
    }
}

#[cfg(feature = "openapi")]
impl utoipa::ToSchema for Text {}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.english
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        &self.english
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.english, f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.english, f)
    }
}

impl std::error::Error for Text {}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.english == other.english
    }
}

impl Eq for Text {}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        &*self.english == *other
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self::verbatim(words)
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        Self::verbatim(words)
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.english.into()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A made-up language with a plural form for 2.
    fn dual() -> &'static Locale {
        let messages = [
            ("{count} round", vec!["rounds×{count}", "both rounds"]),
            ("{name} missed {rounds}.", vec!["{{{rounds}}} by {name}"]),
            ("a list|{first}, {second}", vec!["{first}+{second}"]),
        ];
        let messages = messages.map(|(id, forms)| (id.to_owned(), forms.into_iter().map(String::from).collect()));
        Box::leak(Box::new(Locale::new("xx", messages.into(), |count| usize::from(count == 2))))
    }

    fn missed(name: &str, count: u64) -> Text {
        text!("{name} missed {rounds}.", name, rounds = text!("{count} round" | "{count} rounds", count))
    }

    #[test]
    fn nested_messages_and_plurals_follow_the_language() {
        assert_eq!(missed("ada", 1), "ada missed 1 round.");
        assert_eq!(missed("ada", 2), "ada missed 2 rounds.");
        assert_eq!(missed("ada", 2).worded(dual()), "{both rounds} by ada");
        assert_eq!(missed("ada", 202).worded(dual()), "{rounds×202} by ada");
    }

    #[test]
    fn a_value_is_never_read_as_a_message() {
        assert_eq!(missed("{rounds} }} a|b", 1), "{rounds} }} a|b missed 1 round.");
        assert_eq!(Text::verbatim("{count} round").worded(dual()), "{count} round");
    }

    #[test]
    fn a_message_that_the_catalogue_lacks_stays_english() {
        assert_eq!(text!("Send {{\"a\":{{\"b\":{b}}}}}.", b = 1).worded(dual()), r#"Send {"a":{"b":1}}."#);
        assert_eq!(Text::all_of(["a", "b", "c"]).worded(dual()), "a+b and c");
    }

    #[test]
    fn a_long_value_is_cut_before_its_sentence_is() {
        let long = missed("adalovelace-adalovelace", 2);
        assert_eq!(long.shortened(20).worded(dual()), "{both rounds} by adalovelace-adalovel…");
        assert_eq!(long.shortened(5).worded(dual()), "adalo…");
        let many = Text::sentences(vec![missed("ada", 2); 8]);
        assert_eq!(many.shortened(20).worded(dual()), "{both rounds} by ada …");
    }

    #[test]
    fn only_data_can_be_worded_after_it_is_stored() {
        let entries = [missed("ada", 2), Text::list(0..1000)];
        let stored = serde_json::to_string(&AsData(&entries)).unwrap();
        let read: [Text; 2] = serde_json::from_str(&stored).unwrap();
        assert_eq!(read, entries);
        assert_eq!(json!(dual().word(&read))[0], "{both rounds} by ada");

        let old_row: Text = serde_json::from_value(json!(entries[0])).unwrap();
        assert_eq!(json!(dual().word(old_row)), "ada missed 2 rounds.");
    }
}
