//! RON values that know their place in the text.
//!
//! `ron` checks the syntax of the whole file, and decodes numbers and text. A [`Node`] is the text of one
//! value, and opening it gives its parts as nodes. So any message can point at the very value that it is
//! about, and no tree of the whole file is ever held.

use std::fmt;
use std::ops::Range;

use super::source::{Fault, Place};
use super::{split, syntax};

/// The text of one value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node<'a> {
    text: &'a str,
    /// Where `text` starts in the file.
    start: usize,
}

impl<'a> Node<'a> {
    /// The one value that makes up a file.
    pub(super) fn root(text: &'a str) -> Result<Self, Fault> {
        let start = syntax::value_start(text)?;
        let root = Self { text: &text[start..], start };
        if root.text.is_empty() {
            let help = "the least scenario is `(dimensions: 2, duration: 1)`";
            return Err(Place::default().fault("the scenario is empty").help(help));
        }
        if !root.after_tag().text.starts_with('(') {
            let help = "it has the form `(dimensions: 2, duration: 1, bodies: [...])`";
            return Err(root.fault("expected a scenario in RON").help(help));
        }
        syntax::check(text)?;
        Ok(root)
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
        let is_plain = |items: &Vec<Self>| items.first().is_none_or(|first| first.as_field().is_none());
        self.parts().filter(is_plain).ok_or_else(|| self.must(format!("be {expected}")))
    }

    /// The fields of `(a: 1, b: 2)`, with or without a tag, unchecked. A bare tag has none.
    pub(super) fn any_fields(self) -> Option<Fields<'a>> {
        let parts = if self.after_tag().text.is_empty() { Vec::new() } else { self.parts()? };
        let entries = parts.into_iter().map(Self::as_field).collect::<Option<_>>()?;
        Some(Fields { owner: self, entries })
    }

    /// The fields of a value that may have those in `known`, each once.
    pub(super) fn fields(self, known: &[&str]) -> Result<Fields<'a>, Fault> {
        let fields = self.any_fields().ok_or_else(|| match known.first() {
            Some(first) => {
                self.fault(format!("expected named fields, as in `{}({first}: ...)`", self.tag().text))
            }
            None => self.fault(format!("`{}` takes no values", self.tag().text)),
        })?;
        fields.allow(known)?;
        Ok(fields)
    }

    /// The value inside an optional `Some(...)`, or nothing for `None`.
    fn unwrapped(self) -> Option<Self> {
        let tag = self.tag().text;
        if !tag.eq_ignore_ascii_case("Some") {
            return Some(self).filter(|_| !self.text.eq_ignore_ascii_case("None"));
        }
        // RON's `unwrap_variant_newtypes` lets `Some` share its brackets with a vector or a struct.
        Some(match self.parts().as_deref() {
            Some(&[only]) if only.as_field().is_none() => only,
            _ => self.after_tag(),
        })
    }

    /// The parts between the value's brackets, if it has any brackets.
    fn parts(self) -> Option<Vec<Self>> {
        let inner = Some(self.after_tag()).filter(|inner| inner.text.starts_with(['(', '[']))?;
        Some(split::parts(inner.text).into_iter().map(|range| inner.slice(range)).collect())
    }

    /// The name and the value, if this part is `name: value`.
    fn as_field(self) -> Option<(Self, Self)> {
        let rest = self.after_tag();
        rest.text.starts_with(':').then(|| (self.tag(), rest.after(1)))
    }

    fn after_tag(self) -> Self {
        self.after(self.tag().text.len())
    }

    /// What follows the first `length` bytes, and any space and comments after them.
    fn after(self, length: usize) -> Self {
        self.slice(length + split::blank_length(&self.text[length..])..self.text.len())
    }

    fn slice(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, text: &self.text[range] }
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
        value.unwrapped().map(read).transpose().map_err(|fault| fault.about(name))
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
