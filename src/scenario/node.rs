//! RON values that know their place in the text.
//!
//! `ron` checks the syntax of the whole file, and decodes numbers and text. A [`Node`] is the text of one
//! value, and opening it gives its parts as nodes. So any message can point at the very value that it is
//! about, and no tree of the whole file is ever held.

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;

use super::doubts::Warnings;
use super::source::{Fault, Place};
use super::tags::{self, Tags};
use super::{split, syntax};

/// The text of one value.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    text: &'a str,
    /// Where `text` starts in the file.
    start: usize,
    /// Those of the whole file.
    warnings: &'a RefCell<Warnings>,
}

impl<'a> Node<'a> {
    /// The one value that makes up a file, whose syntax has yet to be checked.
    pub(super) fn root(text: &'a str, warnings: &'a RefCell<Warnings>) -> Result<Self, Fault> {
        let start = syntax::value_start(text)?;
        let root = Self { text: &text[start..], start, warnings };
        if root.text.is_empty() {
            let help = "the least scenario is `(dimensions: 2, duration: 1)`";
            return Err(Place::default().fault("the scenario is empty").help(help));
        }
        if !root.after_tag().text.starts_with('(') {
            let help = "it has the form `(dimensions: 2, duration: 1, bodies: [...])`";
            return Err(root.fault("expected a scenario in RON").help(help));
        }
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

    /// The name that the value starts with, as in `Ball(radius: 1)` or `r#Static`. It may be empty.
    pub(super) fn tag(self) -> Self {
        self.slice(split::identifier(self.text))
    }

    /// Which of `names` the value's tag is, in any letter case. `what` says what they are names of.
    pub(super) fn variant(self, what: &str, names: &[&'static str]) -> Result<Variant<'a>, Fault> {
        let tag = self.tag();
        match (names.iter().find(|name| name.eq_ignore_ascii_case(tag.text)), tag.text) {
            (Some(name), _) => Ok(Variant { name, node: self }),
            (None, "") => {
                Err(self.fault(format!("expected a {what}")).offer(self.text.trim_matches('"'), names))
            }
            (None, found) => Err(tag.fault(format!("unknown {what} `{found}`")).offer(found, names)),
        }
    }

    /// The items of `[a, b]` or `(a, b)`. `expected` describes the value, in case it is neither.
    pub(super) fn items(self, tags: Tags, expected: &str) -> Result<impl Iterator<Item = Self>, Fault> {
        let parts = self.parts().map(Iterator::peekable);
        let mut parts = parts.ok_or_else(|| self.must(format!("be {expected}")))?;
        if parts.peek().is_some_and(|first| first.as_field().is_some()) {
            return Err(self.must(format!("be {expected}")));
        }
        self.check_tag(tags);
        Ok(parts)
    }

    /// The fields of `(a: 1, b: 2)`, which may be those in `known`, each once.
    pub(super) fn fields(self, tags: Tags, known: &[&str]) -> Result<Fields<'a>, Fault> {
        self.check_tag(tags);
        Fields::of(self, known)
    }

    /// The same, where the tag is another's to check.
    pub(super) fn fields_under_any_tag(self, known: &[&str]) -> Result<Fields<'a>, Fault> {
        Fields::of(self, known)
    }

    /// The keys and values of `{"a": 1, "b": 2}`. `expected` describes the value, in case it is not that.
    pub(super) fn entries(self, expected: &str) -> Result<Vec<(Self, Self)>, Fault> {
        let entry = |part: Self| {
            let key = part.slice(0..split::token_length(part.text));
            let rest = part.after(key.text.len());
            rest.text.starts_with(':').then(|| (key, rest.after(1)))
        };
        let parts =
            self.text.starts_with('{').then(|| split::parts(self.text).map(|range| entry(self.slice(range))));
        parts.and_then(Iterator::collect).ok_or_else(|| self.must(format!("be {expected}")))
    }

    /// One field, before the others have been checked. `None` and `Some` are seen through.
    pub(super) fn peek(self, name: &str) -> Option<Self> {
        self.field(name)?.unwrapped()
    }

    /// One field, just as it is written.
    pub(super) fn field(self, name: &str) -> Option<Self> {
        Some(self.parts()?.map_while(Self::as_field).find(|(key, _)| key.text == name)?.1)
    }

    /// The empty place just inside the value's opening bracket.
    pub(super) fn opening(self) -> Place {
        Place::at(self.after_tag().start + 1)
    }

    /// Whether the value starts as `(name: ...` does.
    pub(super) fn has_fields(self) -> bool {
        self.parts().is_some_and(|mut parts| parts.next().is_none_or(|first| first.as_field().is_some()))
    }

    fn check_tag(self, Tags { own, hint }: Tags) {
        let tag = self.tag();
        if !tag.text.is_empty() && !own.iter().any(|name| name.eq_ignore_ascii_case(tag.text)) {
            let warning = || tag.fault(format!("the name `{}` is ignored here", tag.text)).help(hint);
            self.warnings.borrow_mut().add(warning);
        }
    }

    /// The value inside an optional `Some(...)`, or nothing for `None`.
    pub(super) fn unwrapped(self) -> Option<Self> {
        if !self.tag().text.eq_ignore_ascii_case("Some") {
            return Some(self).filter(|_| !self.text.eq_ignore_ascii_case("None"));
        }
        // RON's `unwrap_variant_newtypes` lets `Some` share its brackets with a vector or a struct.
        Some(match self.parts().map(|mut parts| [parts.next(), parts.next()]) {
            Some([Some(only), None]) if only.as_field().is_none() => only,
            _ => self.after_tag(),
        })
    }

    /// The parts between the value's brackets, if it has any brackets. Each is found as it is asked for.
    pub(super) fn parts(self) -> Option<impl Iterator<Item = Self>> {
        let inner = Some(self.after_tag()).filter(|inner| inner.text.starts_with(['(', '[']))?;
        Some(split::parts(inner.text).map(move |range| inner.slice(range)))
    }

    /// The name and the value, if this part is `name: value`.
    pub(super) fn as_field(self) -> Option<(Self, Self)> {
        let rest = self.after_tag();
        rest.text.starts_with(':').then(|| (self.tag(), rest.after(1)))
    }

    fn after_tag(self) -> Self {
        self.after(split::identifier(self.text).end)
    }

    /// What follows the first `length` bytes, and any space and comments after them.
    fn after(self, length: usize) -> Self {
        self.slice(length + split::blank_length(&self.text[length..])..self.text.len())
    }

    fn slice(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, text: &self.text[range], ..self }
    }
}

/// A value whose tag has been found among those that choose what it is.
#[derive(Clone, Copy)]
pub(super) struct Variant<'a> {
    /// As the format spells it.
    pub(super) name: &'static str,
    node: Node<'a>,
}

impl<'a> Variant<'a> {
    /// Its fields, which may be those in `known`, each once. A bare tag has none.
    pub(super) fn fields(self, known: &[&str]) -> Result<Fields<'a>, Fault> {
        Fields::of(self.node, known)
    }
}

/// The named fields of one value.
pub(super) struct Fields<'a> {
    owner: Node<'a>,
    entries: Vec<(&'a str, Node<'a>)>,
}

impl<'a> Fields<'a> {
    fn of(owner: Node<'a>, known: &[&str]) -> Result<Self, Fault> {
        let misshapen = || match (known.first(), owner.tag().text) {
            (Some(first), tag) => owner.fault(format!("expected named fields, as in `{tag}({first}: ...)`")),
            (None, tag) => owner.fault(format!("`{tag}` takes no values")),
        };
        let mut fields = Self { owner, entries: Vec::new() };
        if owner.after_tag().text.is_empty() {
            return Ok(fields);
        }
        for part in owner.parts().ok_or_else(misshapen)? {
            let (key, value) = part.as_field().ok_or_else(misshapen)?;
            if !known.contains(&key.text) {
                let fault = key.fault(format!("unknown field `{}`", key.text));
                return Err(if known.is_empty() { fault } else { fault.offer(key.text, known) });
            }
            if fields.find(key.text).is_some() {
                return Err(key.fault(format!("duplicate field `{}`", key.text)));
            }
            fields.entries.push((key.text, value));
        }
        Ok(fields)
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
        let all = |list: Node<'a>| list.items(tags::NAMELESS, "a list, `[...]`")?.map(read).collect();
        Ok(self.optional(name, all)?.unwrap_or_default())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.find(name).and_then(Node::unwrapped).is_some()
    }

    /// Where a field's value is, or its owner if it was left out.
    pub(super) fn place(&self, name: &str) -> Place {
        self.find(name).unwrap_or(self.owner).place()
    }

    /// Warns of something that does not stop the scenario from running.
    pub(super) fn warn(&self, warning: Fault) {
        self.owner.warnings.borrow_mut().add(|| warning);
    }

    fn find(&self, name: &str) -> Option<Node<'a>> {
        self.entries.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
    }
}
