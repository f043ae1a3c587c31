//! Finding, among many names, those that one pattern matches.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::stencil::{Print, Stencil};
use super::{Name, Pattern};

/// Keys by the prints of their names. No key is `None`, which sorts first and so starts a search.
type Filed<K> = BTreeSet<(Print, Option<K>)>;

/// An index of a changing set of named things, each known by a key.
///
/// The first pattern with a new stencil reads every name. Until then the index holds and costs nothing.
pub(in crate::sim) struct NameIndex<K>(Mutex<BTreeMap<Stencil, Filed<K>>>);

impl<K> Default for NameIndex<K> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K> Clone for NameIndex<K> {
    /// The copy files the names again when it is first asked.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<K: Copy + Ord> NameIndex<K> {
    pub fn insert(&mut self, name: &Name, key: K) {
        self.edit(name, |filed, print| filed.insert((print, Some(key))));
    }

    pub fn remove(&mut self, name: &Name, key: K) {
        self.edit(name, |filed, print| filed.remove(&(print, Some(key))));
    }

    /// The keys, in order, of all that `pattern` matches and seldom of others. `everyone` is the whole set.
    pub fn candidates<'a>(&self, pattern: &Pattern, everyone: impl Iterator<Item = (&'a Name, K)>) -> Vec<K> {
        let ((stencil, print), mut stencils) = (Stencil::of(pattern), self.stencils());
        let filed = stencils.entry(stencil).or_insert_with(|| {
            let mut prints = Vec::new();
            for (name, key) in everyone {
                stencil.for_prints(name, &name.to_string(), |print| prints.push((print, Some(key))));
            }
            prints.into_iter().collect()
        });
        filed.range((print, None)..).map_while(|&(found, key)| key.filter(|_| found == print)).collect()
    }

    fn edit(&mut self, name: &Name, edit: impl Fn(&mut Filed<K>, Print) -> bool) {
        for (stencil, filed) in self.stencils().iter_mut() {
            stencil.for_prints(name, &name.to_string(), |print| _ = edit(filed, print));
        }
    }

    fn stencils(&self) -> MutexGuard<'_, BTreeMap<Stencil, Filed<K>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
