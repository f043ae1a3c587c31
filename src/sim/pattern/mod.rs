//! Choosing bodies by name.

mod map;
mod name_index;
mod stencil;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use hecs::Entity;

use super::{Name, Party};
pub(crate) use map::{Matches, PatternMap};
pub(super) use name_index::NameIndex;

/// The names of the arena's walls: the lower and upper one of each axis.
pub(crate) const WALL_NAMES: [&str; 6] =
    ["arena.x-", "arena.x+", "arena.y-", "arena.y+", "arena.z-", "arena.z+"];

/// A body's name, a swarm's name, `arena` for its walls, or text in which `*` stands for anything.
///
/// One that is made from an [`Entity`] chooses just that, in an action, a probe or an `Attract`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pattern(Arc<str>, Option<Entity>);

impl Pattern {
    /// The pattern that `text` spells.
    pub fn new(text: &str) -> Self {
        Self(text.into(), None)
    }

    /// Whether the pattern chooses the body called `name`.
    pub fn matches(&self, name: &Name) -> bool {
        let pattern = &*self.0;
        if self.1.is_some() {
            return false;
        } else if pattern.contains('*') {
            return match name.number() {
                None => wildcard_matches(pattern, name.stem()),
                Some(_) => pattern == "*" || wildcard_matches(pattern, &name.to_string()),
            };
        }
        name.stem() == pattern
            || *name == pattern
            || (pattern == "arena" && WALL_NAMES.contains(&name.stem()))
    }

    /// The same for a body or a joint that is known as an entity too.
    pub(super) fn chooses(&self, party: &Party) -> bool {
        self.1 == Some(party.entity) || self.matches(&party.name)
    }

    pub(super) fn entity(&self) -> Option<Entity> {
        self.1
    }

    /// Runs of the name order that hold every match but the arena's walls; `None` for a wildcard.
    pub(super) fn ranges(&self) -> Option<impl Iterator<Item = RangeInclusive<Name>>> {
        let name = Some(Name::new(&self.0)).filter(|_| !self.0.contains('*'))?;
        let member = name.as_member();
        let swarm = name.member(0)..=name.member(u32::MAX);
        Some(member.into_iter().chain([name]).map(|name| name.clone()..=name).chain([swarm]))
    }

    /// The pattern as it was written.
    pub(crate) fn text(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Pattern {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self(text.into(), None)
    }
}

impl From<Entity> for Pattern {
    fn from(entity: Entity) -> Self {
        Self(format!("entity {entity:?}").into(), Some(entity))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Matches a pattern with at least one `*`. Taking each piece at its first place never needs undoing.
fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
    let middle = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.is_some_and(|middle| {
        pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
    })
}
