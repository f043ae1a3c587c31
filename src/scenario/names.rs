//! Checks that names are unique and that every pattern can match one, in near-linear time.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::limits::MAX_LOOSE_PATTERNS;
use super::model::{Entry, Model};
use super::source::{Fault, Place, Source};
use crate::geometry::Vector;
use crate::sim::{Name, Pattern, WALL_NAMES};

/// Whether matching the arena's walls is enough. They meet bodies, but cannot be moved or probed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Walls {
    Included,
    Excluded,
}

/// The different patterns of a scenario, each with its first mention.
#[derive(Default)]
pub(super) struct Mentions(FxHashMap<(Pattern, Walls), Place>);

impl Mentions {
    pub(super) fn note(&mut self, text: &str, walls: Walls, place: Place) -> Pattern {
        let mention = self.0.entry((Pattern::new(text), walls));
        let pattern = mention.key().0.clone();
        mention.or_insert(place);
        pattern
    }
}

/// Every name that a scenario gives, without spelling out the members of its swarms.
pub(super) struct Names<'a, V> {
    entries: &'a [Entry<V>],
    by_name: FxHashMap<&'a str, &'a Entry<V>>,
    walls: &'static [&'static str],
    /// Built for the first pattern with a wildcard.
    sorted: OnceCell<SortedNames>,
}

impl<'a, V: Vector> Names<'a, V> {
    /// Refuses a name that is given twice.
    pub(super) fn of(model: &'a Model<V>, source: &Source) -> Result<Self, Fault> {
        let walls = &WALL_NAMES[..model.settings.arena.map_or(0, |_| 2 * V::DIM)];
        let mut names =
            Self { entries: &model.entries, by_name: FxHashMap::default(), walls, sorted: OnceCell::new() };
        let duplicate = |entry: &Entry<V>| entry.place.fault(format!("duplicate name `{}`", entry.name));
        for entry in &model.entries {
            if let Some(first) = names.by_name.insert(entry.name.stem(), entry) {
                return Err(duplicate(entry)
                    .help(format!("it is first used on line {}", source.line_of(first.place))));
            }
        }
        for entry in &model.entries {
            if let Some(swarm) = names.swarm_with_member(entry.name.stem()) {
                return Err(duplicate(entry).help(format!("a member of the swarm `{}` has it", swarm.name)));
            }
            if names.is_wall(&Pattern::new(entry.name.stem())) {
                return Err(duplicate(entry).help("the arena has it"));
            }
        }
        Ok(names)
    }

    /// Refuses the first pattern in the text that can match nothing.
    pub(super) fn check(&self, mentions: &Mentions) -> Result<(), Fault> {
        let mut mentions: Vec<_> = mentions.0.iter().collect();
        mentions.sort_unstable_by_key(|&(_, place)| place);
        let mut loose = mentions.iter().filter(|((pattern, _), _)| pattern.text().matches('*').count() > 1);
        if let Some((_, place)) = loose.nth(MAX_LOOSE_PATTERNS) {
            return Err(place.fault(format!(
                "over the limit of {MAX_LOOSE_PATTERNS} different patterns with several `*`"
            )));
        }
        for ((pattern, walls), place) in mentions {
            if !(self.is_body(pattern) || *walls == Walls::Included && self.is_wall(pattern)) {
                return Err(self.unmatched(pattern, *place));
            }
        }
        Ok(())
    }

    fn unmatched(&self, pattern: &Pattern, place: Place) -> Fault {
        let fault = place.fault(format!("the pattern `{pattern}` matches no body"));
        if self.is_wall(pattern) {
            return fault
                .help("the arena's walls can only be named in `pairs`, and in an expectation about events");
        }
        let arena = self.walls.first().map(|_| "arena");
        fault.suggest(pattern.text(), self.by_name.keys().chain(self.walls).copied().chain(arena))
    }

    fn is_wall(&self, pattern: &Pattern) -> bool {
        let text = pattern.text();
        (text.starts_with("arena") || text.contains('*'))
            && self.walls.iter().any(|&wall| pattern.matches(&wall.into()))
    }

    fn is_body(&self, pattern: &Pattern) -> bool {
        let text = pattern.text();
        if !text.contains('*') {
            return self.by_name.contains_key(text) || self.swarm_with_member(text).is_some();
        }
        self.sorted.get_or_init(|| SortedNames::new(self.entries)).any_matches(pattern)
            || self.entries.iter().any(|entry| matches_later_member(pattern, entry))
    }

    /// The swarm that has a member called `name`.
    fn swarm_with_member(&self, name: &str) -> Option<&'a Entry<V>> {
        let (stem, digits) = name.strip_suffix(']')?.rsplit_once('[')?;
        let number = digits.parse::<u32>().ok().filter(|number| number.to_string() == digits)?;
        self.by_name.get(stem).copied().filter(|entry| entry.swarm.is_some() && number < entry.count())
    }
}

/// Whether a pattern such as `gas[1*]` matches a member other than the first.
fn matches_later_member<V>(pattern: &Pattern, entry: &Entry<V>) -> bool {
    if entry.count() == 1 {
        return false;
    }
    // Members differ only in digits. Leaving those out rules most swarms out without counting through them.
    let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    let outline = without_digits(entry.name.stem()) + "[]";
    Pattern::new(&without_digits(pattern.text())).matches(&outline.into())
        && (1..entry.count()).any(|number| pattern.matches(&entry.name.member(number)))
}

/// Each listed body and the first member of each swarm, sorted by their start and by their end.
struct SortedNames {
    forwards: Vec<(Vec<u8>, Name)>,
    backwards: Vec<(Vec<u8>, Name)>,
}

impl SortedNames {
    fn new<V>(entries: &[Entry<V>]) -> Self {
        let sorted_by = |key: fn(&str) -> Vec<u8>| {
            let first = |entry: &Entry<V>| {
                if entry.swarm.is_some() { entry.name.member(0) } else { entry.name.clone() }
            };
            let mut names: Vec<_> =
                entries.iter().map(first).map(|name| (key(&name.to_string()), name)).collect();
            names.sort_unstable();
            names
        };
        Self { forwards: sorted_by(|text| text.into()), backwards: sorted_by(reversed) }
    }

    /// Tries the names that start as the pattern does, or those that end so, whichever are fewer.
    fn any_matches(&self, pattern: &Pattern) -> bool {
        let mut pieces = pattern.text().split('*');
        let (head, tail) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
        let by_head = starting_with(&self.forwards, head.as_bytes());
        let by_tail = starting_with(&self.backwards, &reversed(tail));
        let fewer = if by_head.len() <= by_tail.len() { by_head } else { by_tail };
        fewer.iter().any(|(_, name)| pattern.matches(name))
    }
}

fn reversed(text: &str) -> Vec<u8> {
    text.bytes().rev().collect()
}

fn starting_with<'a>(sorted: &'a [(Vec<u8>, Name)], prefix: &[u8]) -> &'a [(Vec<u8>, Name)] {
    let rest = &sorted[sorted.partition_point(|(key, _)| key.as_slice() < prefix)..];
    &rest[..rest.partition_point(|(key, _)| key.starts_with(prefix))]
}
