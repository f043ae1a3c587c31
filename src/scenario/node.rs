//! RON values that know their place in the text.
//!
//! `ron` does the parsing, one level at a time: a [`Node`] is the text of one value, and opening it
//! gives its parts as nodes. So any message can point at the very value that it is about, and no
//! tree of the whole file is ever held.

use std::fmt;

use ron::value::RawValue;
use serde::de::{Deserializer as _, MapAccess, SeqAccess, Visitor};

use super::limits::MAX_NESTING;
use super::source::{Fault, Place};
use super::syntax;

/// The text of one value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node<'a> {
    text: &'a str,
    /// Where `text` starts in the file.
    start: usize,
}

/// What is between a pair of brackets.
enum Parts<T> {
    Named(Vec<(T, T)>),
    Listed(Vec<T>),
}

impl<'a> Node<'a> {
    /// The one value that makes up a file, after any `#![enable(...)]` lines.
    pub(super) fn root(text: &'a str) -> Result<Self, Fault> {
        let file = Self { text, start: 0 };
        let parser = ron::Deserializer::from_str(text).map_err(|error| syntax::explain(text, 0, &error))?;
        if parser.remainder().is_empty() {
            let help = "the least scenario is `(dimensions: 2, duration: 1)`";
            return Err(Place::default().fault("the scenario is empty").help(help));
        }
        Ok(file.part(parser.remainder()))
    }

    pub(super) fn text(self) -> &'a str {
        self.text
    }

    pub(super) fn place(self) -> Place {
        Place { start: self.start, end: self.start + self.text.len() }
    }

    pub(super) fn fault(self, message: impl Into<String>) -> Fault {
        self.place().fault(message)
    }

    pub(super) fn must(self, demand: impl fmt::Display) -> Fault {
        self.place().must(demand)
    }

    /// The name that the value starts with, as in `Ball(radius: 1)` or `Static`. It may be empty.
    pub(super) fn tag(self) -> Self {
        let rest = self.text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let is_name = !self.text.starts_with(|c: char| c.is_ascii_digit());
        Self { text: &self.text[..if is_name { self.text.len() - rest.len() } else { 0 }], ..self }
    }

    /// Which of `names` the value's tag is, in any letter case. `what` says what they are names of.
    pub(super) fn variant(self, what: &str, names: &[&'static str]) -> Result<&'static str, Fault> {
        let tag = self.tag();
        names.iter().copied().find(|name| name.eq_ignore_ascii_case(tag.text)).ok_or_else(|| match tag.text {
            "" => self.fault(format!("expected a {what}")).offer(self.text.trim_matches('"'), names),
            found => tag.fault(format!("unknown {what} `{found}`")).offer(found, names),
        })
    }

    /// The items of `[a, b]` or `(a, b)`. `expected` describes the value, in case it is neither.
    pub(super) fn items(self, expected: &str) -> Result<Vec<Self>, Fault> {
        match self.open()? {
            Some(Parts::Listed(items)) => Ok(items),
            _ => Err(self.must(format!("be {expected}"))),
        }
    }

    /// The fields of `(a: 1, b: 2)`, with or without a tag, unchecked. A bare tag has none.
    pub(super) fn any_fields(self) -> Result<Option<Fields<'a>>, Fault> {
        let entries = match self.open()? {
            Some(Parts::Named(entries)) => entries,
            Some(Parts::Listed(items)) if items.is_empty() => Vec::new(),
            None if self.after_tag().text.is_empty() => Vec::new(),
            _ => return Ok(None),
        };
        Ok(Some(Fields { owner: self, entries }))
    }

    /// The fields of a value that may have those in `known`, each once.
    pub(super) fn fields(self, known: &[&str]) -> Result<Fields<'a>, Fault> {
        let fields = self.any_fields()?.ok_or_else(|| match known.first() {
            Some(first) => {
                self.fault(format!("expected named fields, as in `{}({first}: ...)`", self.tag().text))
            }
            None => self.fault(format!("`{}` takes no values", self.tag().text)),
        })?;
        fields.allow(known)?;
        Ok(fields)
    }

    /// The value inside an optional `Some(...)`, or nothing for `None`.
    fn unwrapped(self) -> Result<Option<Self>, Fault> {
        let tag = self.tag().text;
        if tag.eq_ignore_ascii_case("None") {
            return Ok(None);
        }
        if !tag.eq_ignore_ascii_case("Some") {
            return Ok(Some(self));
        }
        match self.open()? {
            Some(Parts::Listed(items)) if items.len() == 1 => Ok(Some(items[0])),
            _ => Err(self.fault("`Some` takes one value")),
        }
    }

    /// The node for a slice of this one's text, without the comments that may lead it.
    fn part(self, slice: &'a str) -> Self {
        let mut text = slice.trim_start();
        if text.starts_with('/') {
            text = ron::Deserializer::from_str(text).map_or(text, |parser| parser.remainder());
        }
        Self { text, start: self.start + (text.as_ptr().addr() - self.text.as_ptr().addr()) }
    }

    fn after_tag(self) -> Self {
        self.part(&self.text[self.tag().text.len()..])
    }

    /// The parts between the value's brackets, if it has any brackets.
    fn open(self) -> Result<Option<Parts<Self>>, Fault> {
        let inner = self.after_tag();
        if !inner.text.starts_with(['(', '[']) {
            return Ok(None);
        }
        let parts = split(inner.text).map_err(|error| syntax::explain(inner.text, inner.start, &error))?;
        Ok(Some(match parts {
            Parts::Named(all) => {
                Parts::Named(all.iter().map(|(k, v)| (self.part(k), self.part(v))).collect())
            }
            Parts::Listed(all) => Parts::Listed(all.iter().map(|item| self.part(item)).collect()),
        }))
    }
}

/// The named fields of one value.
pub(super) struct Fields<'a> {
    owner: Node<'a>,
    entries: Vec<(Node<'a>, Node<'a>)>,
}

impl<'a> Fields<'a> {
    /// Refuses a field that is not in `known`, or that is given twice.
    pub(super) fn allow(&self, known: &[&str]) -> Result<(), Fault> {
        for (index, (key, _)) in self.entries.iter().enumerate() {
            if !known.contains(&key.text) {
                let fault = key.fault(format!("unknown field `{}`", key.text));
                return Err(if known.is_empty() { fault } else { fault.offer(key.text, known) });
            }
            if self.entries[..index].iter().any(|(earlier, _)| earlier.text == key.text) {
                return Err(key.fault(format!("duplicate field `{}`", key.text)));
            }
        }
        Ok(())
    }

    /// Reads a field that may be left out.
    pub(super) fn optional<T>(
        &self,
        name: &str,
        read: impl FnOnce(Node<'a>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        let Some(value) = self.find(name) else { return Ok(None) };
        value.unwrapped()?.map(read).transpose().map_err(|fault| fault.about(name))
    }

    /// Reads a field that must be given.
    pub(super) fn required<T>(
        &self,
        name: &str,
        read: impl FnOnce(Node<'a>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.optional(name, read)?.ok_or_else(|| self.owner.fault(format!("missing field `{name}`")))
    }

    /// Reads each item of a list that is empty if left out.
    pub(super) fn list<T>(
        &self,
        name: &str,
        read: impl FnMut(Node<'a>) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let all = |list: Node<'a>| list.items("a list, `[...]`")?.into_iter().map(read).collect();
        Ok(self.optional(name, all)?.unwrap_or_default())
    }

    /// Where a field's value is, or its owner if it was left out.
    pub(super) fn place(&self, name: &str) -> Place {
        self.find(name).unwrap_or(self.owner).place()
    }

    fn find(&self, name: &str) -> Option<Node<'a>> {
        self.entries.iter().find(|(key, _)| key.text == name).map(|&(_, value)| value)
    }
}

/// Cuts a bracketed value into the texts of its parts, checking the syntax of the whole.
fn split(text: &str) -> ron::error::SpannedResult<Parts<&str>> {
    // `ron` counts two steps for each pair of brackets.
    let options = ron::Options::default().with_recursion_limit(2 * MAX_NESTING);
    let mut parser = ron::Deserializer::from_str_with_options(text, &options)?;
    let parts = parser.deserialize_any(Splitter).and_then(|parts| parser.end().map(|()| parts));
    parts.map_err(|code| parser.span_error(code))
}

struct Splitter;

impl<'a> Visitor<'a> for Splitter {
    type Value = Parts<&'a str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("values in brackets")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Parts::Listed(Vec::new()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element::<&RawValue>()? {
            items.push(item.get_ron());
        }
        Ok(Parts::Listed(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<&str, &RawValue>()? {
            entries.push((key, value.get_ron()));
        }
        Ok(Parts::Named(entries))
    }
}
