//! Checks that names are unique and that every pattern can match one, in near-linear time.

use rustc_hash::FxHashMap;

use super::limits::MAX_LOOSE_PATTERNS;
use super::model::{Entry, Model};
use super::source::{Fault, Place, Source};
use crate::geometry::Vector;
use crate::sim::{Name, Pattern, PatternMap, WALL_NAMES};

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
}

impl<'a, V: Vector> Names<'a, V> {
    /// Refuses a name that is given twice.
    pub(super) fn of(model: &'a Model<V>, source: &Source) -> Result<Self, Fault> {
        let walls = &WALL_NAMES[..model.settings.arena.map_or(0, |_| 2 * V::DIM)];
        let mut names = Self { entries: &model.entries, by_name: FxHashMap::default(), walls };
        let duplicate = |entry: &Entry<V>| entry.place.fault(format!("duplicate name `{}`", entry.name));
        for entry in &model.entries {
            if let Some(first) = names.by_name.insert(entry.name.stem(), entry) {
                return Err(duplicate(entry)
                    .help(format!("it is first used on {}", source.line_in_words(first.place))));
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
        mentions.retain(|((pattern, walls), _)| *walls == Walls::Excluded || !self.is_wall(pattern));
        let patterns = mentions.iter().map(|((pattern, _), _)| pattern);
        let bodiless = self.bodiless(patterns.filter(|pattern| !self.is_given(pattern.text())).collect());
        let first = mentions.iter().find(|((pattern, _), _)| bodiless.contains(pattern));
        first.map_or(Ok(()), |((pattern, _), place)| Err(self.unmatched(pattern, **place)))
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

    /// Whether a listed body, a swarm or a member is called `name`.
    fn is_given(&self, name: &str) -> bool {
        self.by_name.contains_key(name) || self.swarm_with_member(name).is_some()
    }

    /// Those of `patterns` that match no body.
    fn bodiless(&self, patterns: Vec<&Pattern>) -> PatternMap<()> {
        let mut left: PatternMap<()> = patterns.iter().copied().cloned().collect();
        for Entry { name, swarm, .. } in self.entries {
            left.remove_matching(&if swarm.is_some() { name.member(0) } else { name.clone() });
        }
        // A pattern such as `gas[1*]` matches only later members.
        let wild = patterns.iter().filter(|pattern| left.contains(pattern) && pattern.text().contains('*'));
        let outlines: PatternMap<()> = wild.map(|pattern| outline(pattern)).collect();
        let may_match = |swarm: &Name| !outlines.matching(&members_outline(swarm)).is_empty();
        for entry in self.entries.iter().filter(|entry| entry.count() > 1 && may_match(&entry.name)) {
            for number in 1..entry.count() {
                if left.is_empty() {
                    return left;
                }
                left.remove_matching(&entry.name.member(number));
            }
        }
        left
    }

    /// The swarm that has a member called `name`.
    fn swarm_with_member(&self, name: &str) -> Option<&'a Entry<V>> {
        let (stem, digits) = name.strip_suffix(']')?.rsplit_once('[')?;
        let number = digits.parse::<u32>().ok().filter(|number| number.to_string() == digits)?;
        self.by_name.get(stem).copied().filter(|entry| entry.swarm.is_some() && number < entry.count())
    }
}

/// A pattern without its digits. A swarm's members differ only in those, so a pattern can match one of
/// them only if this matches their [`members_outline`]. That rules most swarms out without counting through them.
pub(super) fn outline(pattern: &Pattern) -> Pattern {
    without_digits(pattern.text()).into()
}

/// The name of any member of `swarm`, without its digits.
pub(super) fn members_outline(swarm: &Name) -> Name {
    (without_digits(swarm.stem()) + "[]").into()
}

fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}
