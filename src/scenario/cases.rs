//! Cases: the scenario with some fields replaced.
//!
//! A case is spliced into the scenario's text, which is then read like any other.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::doubts::Warnings;
use super::node::{Fields, Node};
use super::read::{FIELDS, text};
use super::source::{Fault, Place, Source};
use super::splice::{Edit, Part};
use super::{ScenarioError, syntax, tags};
use crate::files::printable;

/// Two ways to say one thing. To give either takes out the other.
const ALTERNATIVES: [[&str; 2]; 3] = [["rate", "dt"], ["duration", "ticks"], ["mass", "density"]];

/// A case's name is part of a file's, and some system refuses each of these there.
const NOT_IN_FILE_NAMES: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

/// More names than this would not fit in a line of help.
const MOST_OFFERED: usize = 20;

/// The name of each case of a scenario, with its fields.
fn listed(root: Node) -> Result<Vec<(String, Node)>, Fault> {
    let Some(cases) = root.peek("cases") else { return Ok(Vec::new()) };
    let entries = cases.entries(r#"a map, as in `{"slow": (rate: 30)}`"#).map_err(|it| it.about("cases"))?;
    let mut taken = BTreeSet::new();
    let named = entries.into_iter().map(|(key, fields)| {
        let name = text(key).map_err(|fault| fault.about("name"))?;
        if name.is_empty() || name.contains(NOT_IN_FILE_NAMES) || name.contains(char::is_control) {
            let help =
                format!("it goes in a file's name, so use none of {}", String::from_iter(NOT_IN_FILE_NAMES));
            return Err(key.fault("a case cannot have this name").help(help));
        }
        if !taken.insert(name.to_lowercase()) {
            let help = "names must differ by more than letter case, since the names of files must";
            return Err(key.fault(format!("duplicate case `{name}`")).help(help));
        }
        Ok((name, fields))
    });
    named.collect()
}

/// The names of a scenario's cases, once each is seen to name only fields and entries that there are.
pub(super) fn checked_names(root: Node) -> Result<Vec<String>, Fault> {
    let mut patcher = Patcher::default();
    listed(root)?.into_iter().map(|(name, case)| patcher.scenario(root, case).map(|()| name)).collect()
}

/// The names of the cases in a text that has yet to be read.
pub(super) fn names(source: &Source) -> Option<Vec<String>> {
    Node::root(&source.text, &RefCell::default()).and_then(checked_names).ok()
}

/// The text of one case.
pub(super) fn with_case(base: &Arc<Source>, name: &str) -> Result<Source, ScenarioError> {
    let warnings = RefCell::default();
    let root = root_of(base, &warnings)?;
    let cases = listed(root).map_err(|fault| base.error(&fault))?;
    let Some((_, case)) = cases.iter().find(|(known, _)| known == name) else {
        let known = Vec::from_iter(cases.iter().map(|(known, _)| known.as_str()));
        let fault = no_such_case(name, &known);
        return Err(ScenarioError::of(format_args!("{}: {fault}", base.name)));
    };
    let mut patcher = Patcher::default();
    patcher.scenario(root, *case).map_err(|fault| base.error(&fault))?;
    patcher
        .edits
        .extend(root.peek("cases").map(|cases| Edit { range: cases.place(), parts: vec![Part::Glue("{}")] }));
    Ok(Source::spliced(base, base, patcher.edits))
}

/// The message for a case that is not among those that are `known`.
pub(crate) fn no_such_case(name: &str, known: &[&str]) -> String {
    let fault = Place::default().fault(format!("there is no case `{}`", printable(name)));
    hinted(fault, name, known).to_string()
}

/// With the `known` name that a `name` may be a slip for, or else with them all, if they are few.
fn hinted(fault: Fault, name: &str, known: &[&str]) -> Fault {
    if (1..=MOST_OFFERED).contains(&known.len()) {
        fault.offer(name, known)
    } else {
        fault.suggest(name, known.iter().copied())
    }
}

/// The text with some `fields` replaced. Messages call those by a `name`.
pub(super) fn with_fields(base: &Arc<Source>, name: &str, fields: &str) -> Result<Source, ScenarioError> {
    let (warnings, patch) = (RefCell::default(), Arc::new(Source::enclosed(name, ["(", fields, ")"])));
    let mut patcher = Patcher::default();
    patcher
        .scenario(root_of(base, &warnings)?, root_of(&patch, &warnings)?)
        .map_err(|fault| patch.error(&fault))?;
    Ok(Source::spliced(base, &patch, patcher.edits))
}

fn root_of<'a>(source: &'a Source, warnings: &'a RefCell<Warnings>) -> Result<Node<'a>, ScenarioError> {
    let root = Node::root(&source.text, warnings).and_then(|root| syntax::check(&source.text).and(Ok(root)));
    root.map_err(|fault| source.error(&fault))
}

/// Works out the edits that a patch asks for. Each of its faults is at a place in the patch.
#[derive(Default)]
struct Patcher<'a> {
    edits: Vec<Edit>,
    /// The entries of each list that has been searched, by name, each with all the text up to the next.
    lists: BTreeMap<Place, BTreeMap<String, (Node<'a>, Place)>>,
}

impl<'a> Patcher<'a> {
    fn scenario(&mut self, root: Node<'a>, patch: Node<'a>) -> Result<(), Fault> {
        if !patch.has_fields() {
            return Err(patch.fault("expected the fields to change, such as `rate: 240`"));
        }
        let fields = patch.fields(tags::SCENARIO, FIELDS)?;
        for (key, value) in patch.parts().into_iter().flatten().filter_map(Node::as_field) {
            let list = root.peek(key.text());
            match key.text() {
                "cases" => return Err(key.fault("`cases` cannot be changed")),
                "expect" if list.is_some() => self.append(list, &fields)?,
                _ if value.text().starts_with('{') => self.entries(list, key, value)?,
                _ => self.replace(root, patch, key, value),
            }
        }
        Ok(())
    }

    /// Adds the patch's expectations after those of a `list`.
    fn append(&mut self, list: Option<Node<'a>>, patch: &Fields<'a>) -> Result<(), Fault> {
        let added = patch.list("expect", Ok)?;
        let Some(list) = list.filter(|list| list.parts().is_some()) else { return Ok(()) };
        let last = list.parts().into_iter().flatten().last();
        let quotes = added.iter().flat_map(|it| [Part::Glue(", "), Part::Quote(it.place())]);
        let range = last.map_or(list.opening(), |last| Place::at(last.place().end));
        self.edits.push(Edit { range, parts: quotes.skip(last.is_none().into()).collect() });
        Ok(())
    }

    /// Changes the entries of a `list` that a `map` names, or takes out those for which it has `None`.
    fn entries(&mut self, list: Option<Node<'a>>, field: Node<'a>, map: Node<'a>) -> Result<(), Fault> {
        let mut changed = BTreeSet::new();
        for (key, patch) in map.entries("a map from names to fields").map_err(|it| it.about(field.text()))? {
            let name = text(key).map_err(|fault| fault.about("name"))?;
            let by_name = self.lists.entry(list.map_or(Place::default(), Node::place));
            let by_name = by_name.or_insert_with(|| list.map(named_entries).unwrap_or_default());
            let Some(&(entry, range)) = by_name.get(&name) else {
                let fault = key.fault(format!("no entry of `{}` is named `{name}`", field.text()));
                return Err(hinted(fault, &name, &Vec::from_iter(by_name.keys().map(String::as_str))));
            };
            if !changed.insert(name) {
                return Err(key.fault("this entry is changed twice"));
            }
            match patch.unwrapped() {
                Some(patch) => self.entry(entry, patch)?,
                None => self.edits.push(Edit { range, parts: Vec::new() }),
            }
        }
        Ok(())
    }

    /// Whether an entry can have such fields is left to its reader.
    fn entry(&mut self, entry: Node<'a>, patch: Node<'a>) -> Result<(), Fault> {
        let given = Vec::from_iter(patch.parts().into_iter().flatten().filter_map(Node::as_field));
        if !patch.has_fields() {
            return Err(patch.fault("expected the fields to change, as in `(position: ...)`, or `None`"));
        }
        patch.fields_under_any_tag(&Vec::from_iter(given.iter().map(|(key, _)| key.text())))?;
        given.into_iter().for_each(|(key, value)| self.replace(entry, patch, key, value));
        Ok(())
    }

    /// Gives an `owner` one field of a `patch`.
    fn replace(&mut self, owner: Node<'a>, patch: Node<'a>, key: Node<'a>, value: Node<'a>) {
        let [key_part, value_part] = [key, value].map(|node| Part::Quote(node.place()));
        self.edits.push(match owner.field(key.text()) {
            Some(old) => Edit { range: old.place(), parts: vec![value_part] },
            None => Edit {
                range: owner.opening(),
                parts: vec![key_part, Part::Glue(": "), value_part, Part::Glue(", ")],
            },
        });
        let alternatives =
            ALTERNATIVES.iter().filter(|pair| pair.contains(&key.text()) && value.unwrapped().is_some());
        let displaced = alternatives
            .flatten()
            .filter(|other| patch.field(other).is_none())
            .filter_map(|other| owner.field(other));
        self.edits.extend(displaced.map(|old| Edit { range: old.place(), parts: vec![Part::Glue("None")] }));
    }
}

fn named_entries(list: Node) -> BTreeMap<String, (Node, Place)> {
    let entries = Vec::from_iter(list.parts().into_iter().flatten());
    let ends = entries.iter().skip(1).map(|next| next.place().start).chain([list.place().end - 1]);
    let named = entries.iter().zip(ends).filter_map(|(&entry, end)| {
        Some((text(entry.peek("name")?).ok()?, (entry, Place { end, ..entry.place() })))
    });
    named.collect()
}
