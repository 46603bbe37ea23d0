//! A human language, as its catalogue has it.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Serialize;

const ENGLISH: &str = "en";

/// Plural rules look only at the last two digits of a count, and at whether it has more.
const DISTINCT_COUNTS: u64 = 200;

/// A human language and its translations. The pages get the same thing, as JSON.
#[derive(Debug, Serialize)]
pub struct Locale {
    tag: String,
    /// Each message's plural forms, by its English id.
    messages: BTreeMap<String, Vec<String>>,
    /// Which form goes with each count below [`DISTINCT_COUNTS`].
    forms: Vec<usize>,
}

impl Locale {
    /// The language with this tag, such as `zh`. `form_of` tells which of a message's plural forms a count takes.
    pub fn new(tag: &str, messages: BTreeMap<String, Vec<String>>, form_of: impl Fn(u64) -> usize) -> Self {
        Self { tag: tag.to_owned(), messages, forms: (0..DISTINCT_COUNTS).map(form_of).collect() }
    }

    /// English, which needs no catalogue.
    pub fn english() -> &'static Self {
        static LOCALE: LazyLock<Locale> = LazyLock::new(|| Locale::new(ENGLISH, BTreeMap::new(), |_| 0));
        &LOCALE
    }

    /// Such as `zh`, for `lang` and `Accept-Language`.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// Whether this is the language of the source.
    pub fn is_english(&self) -> bool {
        self.tag == ENGLISH
    }

    /// The same language with only the messages of one context, for a program that needs no others.
    pub fn with_context(&self, context: &str) -> Self {
        let mut messages = self.messages.clone();
        messages.retain(|id, _| Self::split_context(id).0 == Some(context));
        Self { tag: self.tag.clone(), messages, forms: self.forms.clone() }
    }

    /// The two halves of an id such as `a list|{first}, {second}`. Most ids have no context.
    pub fn split_context(id: &str) -> (Option<&str>, &str) {
        let is_context =
            |words: &str| !words.is_empty() && words.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b' ' | b'\''));
        match id.split_once('|') {
            Some((context, english)) if is_context(context) => (Some(context), english),
            _ => (None, id),
        }
    }

    /// A message with its values not yet filled in. A count that is not a whole number takes the last form.
    pub fn translation(&self, id: &str, count: Option<u64>) -> Option<&str> {
        let forms = self.messages.get(id)?;
        let count = count.map(|count| count.min(100 + count % 100) as usize);
        count.and_then(|count| forms.get(self.forms[count])).or(forms.last()).map(String::as_str)
    }
}
