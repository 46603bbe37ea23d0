//! The languages that the server speaks: English, and one for each gettext catalogue in `server/locales`.

mod plural_rule;

use std::sync::LazyLock;

use gnumber_protocol::Locale;
use polib::message::MessageView;
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "locales"]
struct Catalogues;

static TRANSLATED: LazyLock<Vec<Locale>> = LazyLock::new(|| {
    let mut locales = Vec::new();
    for name in Catalogues::iter() {
        let Some(tag) = name.strip_suffix(".po") else { continue };
        let Some(file) = Catalogues::get(&name) else { continue };
        match read(tag, &file.data) {
            Ok(locale) => locales.push(locale),
            Err(problem) => tracing::error!(%name, problem, "a catalogue cannot be read"),
        }
    }
    locales
});

/// Every language, English first.
pub fn locales() -> impl Iterator<Item = &'static Locale> {
    [Locale::english()].into_iter().chain(TRANSLATED.iter())
}

/// The language for a tag such as `zh` or `zh-CN`. A region that has no catalogue of its own gets its language's.
pub fn find_locale(tag: &str) -> Option<&'static Locale> {
    let exactly = |tag: &str| locales().find(|locale| locale.tag().eq_ignore_ascii_case(tag));
    exactly(tag).or_else(|| exactly(tag.split_once(['-', '_'])?.0))
}

/// The best liked language of an `Accept-Language` header that we have. Of equals, it is the first.
pub(crate) fn accepted_locale(header: &str) -> Option<&'static Locale> {
    let mut best = None;
    let mut best_weight = 0.0;
    for choice in header.split(',') {
        let (tag, weight) = choice.split_once(';').unwrap_or((choice, "q=1"));
        let weight = weight.split_once('=').and_then(|(_, number)| number.trim().parse().ok()).unwrap_or(0.0);
        if let Some(locale) = find_locale(tag.trim()).filter(|_| weight > best_weight) {
            best = Some(locale);
            best_weight = weight;
        }
    }
    best
}

fn read(tag: &str, file: &[u8]) -> Result<Locale, String> {
    let catalogue = polib::po_file::parse_from_reader(file).map_err(|error| error.to_string())?;
    let rule = &catalogue.metadata.plural_rules.expr;
    plural_rule::evaluate(rule, 0).ok_or_else(|| format!("the plural rule {rule} is not understood"))?;
    let finished = catalogue.messages().filter(|message| message.is_translated() && !message.is_fuzzy());
    let form_of = |count| plural_rule::evaluate(rule, count).unwrap_or(0) as usize;
    Ok(Locale::new(tag, finished.map(id_and_forms).collect(), form_of))
}

fn id_and_forms(message: &dyn MessageView) -> (String, Vec<String>) {
    let id = match message.msgctxt() {
        Some(context) => format!("{context}|{}", message.msgid()),
        None => message.msgid().to_owned(),
    };
    let forms = match message.msgstr() {
        Ok(only) => vec![only.to_owned()],
        Err(_) => message.msgstr_plural().cloned().unwrap_or_default(),
    };
    (id, forms)
}

#[cfg(test)]
mod tests {
    use gnumber_protocol::{Text, text};

    use super::*;

    #[test]
    fn a_browser_gets_the_language_that_it_likes_best() {
        for (header, tag) in [
            ("zh-CN,zh;q=0.9,en;q=0.8", Some("zh")),
            ("en-GB, zh", Some("en")),
            ("en;q=0.5, tlh, ZH-Hans-cn; q=0.7", Some("zh")),
            ("zh;q=0", None),
            ("zh;q=NaN, *, ;,", None),
        ] {
            assert_eq!(accepted_locale(header).map(Locale::tag), tag, "{header}");
        }
    }

    #[test]
    fn another_language_is_one_file() {
        let file = r#"
msgid ""
msgstr "Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);\n"

msgid "{count} round"
msgid_plural "{count} rounds"
msgstr[0] "{count} runda"
msgstr[1] "{count} rundy"
msgstr[2] "{count} rund"

#, fuzzy
msgid "Paused"
msgstr "Pauza?"
"#;
        let polish = read("pl", file.as_bytes()).unwrap();
        let rounds = Text::list([1, 2, 12, 101, 1022].map(|count| text!("{count} round" | "{count} rounds", count)));
        assert_eq!(rounds.worded(&polish), "1 runda, 2 rundy, 12 rund, 101 rund, 1022 rundy");
        assert_eq!(text!("Paused").worded(&polish), "Paused");
    }
}
