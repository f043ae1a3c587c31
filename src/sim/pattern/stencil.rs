//! What a pattern shares with every name that it matches, so that either can look the other up.
//!
//! Laid over the name `u17.body`, the stencil of `u17.*` shows `u17.`, as it does over the pattern.
//! Patterns that differ only in their letters have the same stencil, so thousands need just a few.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Name, Pattern, WALL_NAMES};

/// A hash of what a stencil shows. Equal prints make a match likely, and unequal ones rule it out.
pub(super) type Print = u64;

/// Where a pattern has fixed text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stencil {
    /// It has no `*`.
    Whole,
    /// The lengths in bytes before the first `*`, of the longest piece between two, and after the last.
    Pieces { head: usize, inner: usize, tail: usize },
}

impl Stencil {
    /// The pattern's stencil, and the print that it takes from each name that the pattern matches.
    pub fn of(pattern: &Pattern) -> (Self, Print) {
        let mut pieces = pattern.text().split('*').map(str::as_bytes);
        let (Some(head), Some(tail)) = (pieces.next(), pieces.next_back()) else {
            return (Self::Whole, FxBuildHasher.hash_one(pattern.text()));
        };
        let inner = pieces.max_by_key(|piece| piece.len()).unwrap_or_default();
        let stencil = Self::Pieces { head: head.len(), inner: inner.len(), tail: tail.len() };
        (stencil, FxBuildHasher.hash_one([head, inner, tail]))
    }

    /// Visits the prints of `name`, which is spelled `text`. Some may come twice.
    pub fn for_prints(self, name: &Name, text: &str, mut visit: impl FnMut(Print)) {
        match self {
            Self::Whole => {
                let swarm = name.number().map(|_| name.stem());
                let arena = WALL_NAMES.contains(&name.stem()).then_some("arena");
                let spellings = [Some(text), swarm, arena].into_iter().flatten();
                spellings.for_each(|spelling| visit(FxBuildHasher.hash_one(spelling)));
            }
            Self::Pieces { head, inner, tail } => {
                let Some(play) = text.len().checked_sub(head + inner + tail) else { return };
                let (head, rest) = text.as_bytes().split_at(head);
                let (middle, tail) = rest.split_at(inner + play);
                for start in 0..=if inner == 0 { 0 } else { play } {
                    visit(FxBuildHasher.hash_one([head, &middle[start..start + inner], tail]));
                }
            }
        }
    }
}
