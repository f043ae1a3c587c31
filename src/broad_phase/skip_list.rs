//! A sorted list with quick insertion, in which an id is the handle to its own place.

/// Stands for the head before each level, and for the end after it.
const NONE: u32 = u32::MAX;
/// Enough for every `u32` id, when each level has a quarter of the nodes of the one below.
const LEVELS: usize = 16;

/// A node's neighbours on one level.
#[derive(Clone, Copy)]
struct Link {
    previous: u32,
    next: u32,
}

impl Link {
    const LOOSE: Self = Self { previous: NONE, next: NONE };
}

#[derive(Clone, Copy)]
struct Node {
    /// NaN while the id is not in the list.
    key: f32,
    /// Kept here so that each step of a walk reads one place.
    lowest: Link,
    /// Where its links for the other levels start in `SkipList::links`.
    first_link: u32,
}

/// Ids in order of their keys, and then of themselves.
pub(super) struct SkipList {
    /// The first id on each level.
    heads: [u32; LEVELS],
    nodes: Vec<Node>,
    links: Vec<Link>,
}

impl Default for SkipList {
    fn default() -> Self {
        Self { heads: [NONE; LEVELS], nodes: Vec::new(), links: Vec::new() }
    }
}

impl SkipList {
    /// Makes room for the ids below `count`, and removes the others.
    pub fn resize(&mut self, count: usize) {
        for id in (count..self.nodes.len()).rev() {
            self.remove(id as u32);
            self.links.truncate(self.nodes[id].first_link as usize);
        }
        self.nodes.truncate(count);
        for id in self.nodes.len()..count {
            self.nodes.push(Node { key: f32::NAN, lowest: Link::LOOSE, first_link: self.links.len() as u32 });
            self.links.resize(self.links.len() + height(id as u32) - 1, Link::LOOSE);
        }
    }

    /// Moves `id` to the place for `key`, or with `None` out of the list.
    pub fn set(&mut self, id: u32, key: Option<f32>) {
        if key != Some(self.key(id)) {
            let old_neighbour = self.remove(id);
            if let Some(key) = key {
                self.insert(id, key, old_neighbour);
            }
        }
    }

    /// The ids after `id`, which is in the list, as far as the key `last`.
    pub fn after(&self, id: u32, last: f32) -> impl Iterator<Item = u32> {
        let listed = |id: u32| (id != NONE).then_some(id);
        std::iter::successors(listed(self.next(id, 0)), move |&id| listed(self.next(id, 0)))
            .take_while(move |&id| self.key(id) <= last)
    }

    /// The ids with keys in `first..=last`.
    pub fn between(&self, first: f32, last: f32) -> impl Iterator<Item = u32> {
        self.after(self.path_to((first, 0), NONE, 1)[0], last)
    }

    /// On each of the lowest `levels`, the last id that sorts before `target`.
    ///
    /// The search climbs from `start` only as high as it must, so a short move is quick.
    fn path_to(&self, target: (f32, u32), start: u32, levels: usize) -> [u32; LEVELS] {
        let is_before = |id: u32| id != NONE && (self.key(id), id) < target;
        let (mut path, mut at) = ([NONE; LEVELS], start);
        while at != NONE && !(is_before(at) && height(at) >= levels) {
            at = self.link(at, height(at) - 1).previous;
        }
        while is_before(self.next(at, height(at) - 1)) {
            at = self.next(at, height(at) - 1);
        }
        for level in (0..height(at)).rev() {
            while is_before(self.next(at, level)) {
                at = self.next(at, level);
            }
            path[level] = at;
        }
        path
    }

    fn insert(&mut self, id: u32, key: f32, near: u32) {
        let path = self.path_to((key, id), near, height(id));
        for (level, &previous) in path[..height(id)].iter().enumerate() {
            let next = self.next(previous, level);
            self.join(previous, id, level);
            self.join(id, next, level);
        }
        self.nodes[id as usize].key = key;
    }

    /// Needs no search, since the node knows its neighbours. Returns the id that was before it.
    fn remove(&mut self, id: u32) -> u32 {
        if std::mem::replace(&mut self.nodes[id as usize].key, f32::NAN).is_nan() {
            return NONE;
        }
        for level in 0..height(id) {
            let Link { previous, next } = self.link(id, level);
            self.join(previous, next, level);
        }
        self.link(id, 0).previous
    }

    fn join(&mut self, previous: u32, next: u32, level: usize) {
        match previous {
            NONE => self.heads[level] = next,
            _ => self.link_mut(previous, level).next = next,
        }
        if next != NONE {
            self.link_mut(next, level).previous = previous;
        }
    }

    #[inline]
    fn key(&self, id: u32) -> f32 {
        self.nodes[id as usize].key
    }

    /// What follows `id` on a level. The head follows [`NONE`].
    #[inline]
    fn next(&self, id: u32, level: usize) -> u32 {
        if id == NONE { self.heads[level] } else { self.link(id, level).next }
    }

    #[inline]
    fn link(&self, id: u32, level: usize) -> Link {
        let node = &self.nodes[id as usize];
        if level == 0 { node.lowest } else { self.links[node.first_link as usize + level - 1] }
    }

    fn link_mut(&mut self, id: u32, level: usize) -> &mut Link {
        let node = &mut self.nodes[id as usize];
        if level == 0 { &mut node.lowest } else { &mut self.links[node.first_link as usize + level - 1] }
    }
}

/// How many levels `id` is on. A hash stands in for the usual coin, so a node never changes size.
/// [`NONE`] hashes to 0, which puts the head on every level.
#[inline]
fn height(id: u32) -> usize {
    /// 2³² over the golden ratio, whose multiples are spread evenly.
    const GOLDEN: u32 = 0x9e37_79b9;
    let hash = id.wrapping_add(1).wrapping_mul(GOLDEN);
    1 + (hash | 1).leading_zeros() as usize / 2
}
