//! Finding elements in a workbook's XML, so that a few can be changed and the rest kept to the byte.

use std::ops::Range;

use gnumber_protocol::Refusal;
use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};

use super::grid::unreadable;

pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    /// Where it stands in the XML that it was found in.
    pub(super) span: Range<usize>,
    pub(super) inner: &'a str,
}

/// The outermost elements with one of these names, whatever their prefix.
pub(super) fn elements<'a>(xml: &'a str, names: &[&str]) -> Result<Vec<Element<'a>>, Refusal> {
    let mut reader = Reader::from_str(xml);
    let mut found = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        let (tag, inner) = match reader.read_event().map_err(unreadable)? {
            Event::Start(tag) if names.contains(&tag.local_name().as_ref()) => {
                let inner = reader.read_to_end(tag.name()).map_err(unreadable)?;
                (tag, xml.get(inner.start as usize..inner.end as usize).unwrap_or_default())
            }
            Event::Empty(tag) if names.contains(&tag.local_name().as_ref()) => (tag, ""),
            Event::Eof => return Ok(found),
            _ => continue,
        };
        found.push(Element { tag, span: start..reader.buffer_position() as usize, inner });
    }
}

/// `xml` with other text in these spans, which are in order.
pub(super) fn spliced(xml: &str, parts: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let mut out = String::with_capacity(xml.len());
    let mut kept_from = 0;
    for (span, text) in parts {
        out.extend([&xml[kept_from..span.start], &text]);
        kept_from = span.end;
    }
    out + &xml[kept_from..]
}

impl Element<'_> {
    pub(super) fn is(&self, name: &str) -> bool {
        self.tag.local_name().as_ref() == name
    }

    /// With its colon, or empty.
    pub(super) fn prefix(&self) -> String {
        self.tag.name().prefix().map_or_else(String::new, |prefix| format!("{}:", prefix.as_ref()))
    }

    pub(super) fn attribute(&self, name: &str) -> Option<String> {
        let found = self.tag.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
        unescape(&found.value).ok().map(String::from)
    }

    /// The element again, `without` some attributes, with `more` of them, and around `inner`.
    pub(super) fn rewritten(&self, without: &[&str], more: &str, inner: &str) -> String {
        let mut attributes = String::new();
        for attribute in self.tag.attributes().flatten() {
            if !without.contains(&attribute.key.local_name().as_ref()) {
                attributes += &format!(" {}=\"{}\"", attribute.key.as_ref(), attribute.value.replace('"', "&quot;"));
            }
        }
        format!("<{name}{attributes}{more}>{inner}</{name}>", name = self.tag.name().as_ref())
    }

    /// The text inside, without any tags. OpenDocument's tag for spaces, `s`, is one space.
    pub(super) fn text(&self) -> Result<String, Refusal> {
        let mut reader = Reader::from_str(self.inner);
        let mut escaped = String::new();
        loop {
            match reader.read_event().map_err(unreadable)? {
                Event::Text(text) => escaped.push_str(&text.into_inner()),
                Event::GeneralRef(name) => escaped.extend(["&", &name.into_inner(), ";"]),
                Event::Empty(tag) if tag.local_name().as_ref() == "s" => escaped.push(' '),
                Event::Eof => return unescape(&escaped).map(String::from).map_err(unreadable),
                _ => {}
            }
        }
    }
}
