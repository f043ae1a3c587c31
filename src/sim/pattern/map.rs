//! Finding, among many patterns, those that match one name.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::stencil::{Print, Stencil};
use super::{Name, Pattern};

/// The numbers of some patterns, in rising order.
pub(crate) type Matches = SmallVec<[usize; 4]>;

/// A value for each of some different patterns, which are numbered as they come.
#[derive(Clone, Default)]
pub(crate) struct PatternMap<T> {
    entries: Vec<(Pattern, T)>,
    /// Of the patterns that have not been removed.
    numbers: FxHashMap<Pattern, usize>,
    stencils: BTreeSet<Stencil>,
    by_print: FxHashMap<Print, SmallVec<[usize; 2]>>,
}

impl<T: Default> PatternMap<T> {
    /// The number of `pattern`, which is added with the default value if it is new.
    pub fn insert(&mut self, pattern: &Pattern) -> usize {
        *self.numbers.entry(pattern.clone()).or_insert_with(|| {
            let ((stencil, print), number) = (Stencil::of(pattern), self.entries.len());
            self.stencils.insert(stencil);
            self.by_print.entry(print).or_default().push(number);
            self.entries.push((pattern.clone(), T::default()));
            number
        })
    }

    /// The value of `pattern`, which is added if it is new.
    pub fn entry(&mut self, pattern: &Pattern) -> &mut T {
        let number = self.insert(pattern);
        &mut self[number]
    }

    pub fn get(&self, pattern: &Pattern) -> Option<&T> {
        Some(&self[*self.numbers.get(pattern)?])
    }

    pub fn contains(&self, pattern: &Pattern) -> bool {
        self.numbers.contains_key(pattern)
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    /// The patterns that match `name`.
    pub fn matching(&self, name: &Name) -> Matches {
        let mut found = Matches::new();
        if self.is_empty() {
            return found;
        }
        let text = name.to_string();
        for stencil in &self.stencils {
            stencil.for_prints(name, &text, |print| {
                found.extend(self.by_print.get(&print).into_iter().flatten().copied());
            });
        }
        found.sort_unstable();
        found.dedup();
        found.retain(|number| self.entries[*number].0.matches(name));
        found
    }

    /// Removes the patterns that match `name`. The others keep their numbers.
    pub fn remove_matching(&mut self, name: &Name) {
        for number in self.matching(name) {
            let (pattern, _) = &self.entries[number];
            self.numbers.remove(pattern);
            self.by_print.entry(Stencil::of(pattern).1).or_default().retain(|other| *other != number);
        }
    }
}

impl FromIterator<Pattern> for PatternMap<()> {
    fn from_iter<I: IntoIterator<Item = Pattern>>(patterns: I) -> Self {
        let mut map = Self::default();
        for pattern in patterns {
            map.insert(&pattern);
        }
        map
    }
}

impl<T> Index<usize> for PatternMap<T> {
    type Output = T;

    fn index(&self, number: usize) -> &T {
        &self.entries[number].1
    }
}

impl<T> IndexMut<usize> for PatternMap<T> {
    fn index_mut(&mut self, number: usize) -> &mut T {
        &mut self.entries[number].1
    }
}
