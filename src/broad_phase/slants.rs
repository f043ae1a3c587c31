//! Long thin bodies that stand at a slant, in a tree of boxes that lean as they do.
//!
//! The upright box around such a body is mostly empty, so in the axis lists it would pair with everything.

use std::collections::BTreeMap;

use super::Bounds;
use super::bounds::PADDING;
use crate::geometry::{OrientedBox, Vector};

/// A box around the leaves below it. Its first child comes next in the list.
struct Node<V: Vector> {
    space: OrientedBox<V>,
    /// The place of the first node that is not below it.
    end: u32,
    /// The body of a leaf.
    id: Option<u32>,
}

#[derive(Default)]
pub(super) struct Slants<V: Vector> {
    /// A body that has ceased to be one may stay here, which only proposes a pair too many.
    members: BTreeMap<u32, OrientedBox<V>>,
    nodes: Vec<Node<V>>,
    is_stale: bool,
}

impl<V: Vector> Slants<V> {
    /// Notes where a body stands, or that it is no member. One that is `fresh` counts as changed.
    pub fn set(&mut self, id: u32, space: Option<OrientedBox<V>>, fresh: bool) {
        let before = match space {
            Some(space) => self.members.insert(id, space),
            None => self.members.remove(&id),
        };
        self.is_stale |= before != space || (fresh && space.is_some());
    }

    /// Brings the tree up to date, and returns whether anything had changed.
    pub fn refresh(&mut self) -> bool {
        if self.is_stale {
            let padded =
                |(&id, space): (&u32, &OrientedBox<V>)| (id, space.grown(PADDING * space.max_norm()));
            let mut leaves: Vec<(u32, OrientedBox<V>)> = self.members.iter().map(padded).collect();
            self.nodes.clear();
            self.add_nodes(&mut leaves);
        }
        std::mem::take(&mut self.is_stale)
    }

    fn add_nodes(&mut self, leaves: &mut [(u32, OrientedBox<V>)]) {
        let (place, Some(&(id, first))) = (self.nodes.len(), leaves.first()) else { return };
        let space = first.grown_around(leaves.iter().map(|leaf| &leaf.1));
        self.nodes.push(Node { space, end: 0, id: (leaves.len() == 1).then_some(id) });
        if leaves.len() > 1 {
            // Halves overlap least along the axis on which the leaves are thinnest for their spread.
            let spread = |axis: usize| {
                space.half[axis] / leaves.iter().map(|leaf| leaf.1.reach(space.axes[axis])).sum::<f64>()
            };
            let best = (0..V::DIM).max_by(|&a, &b| spread(a).total_cmp(&spread(b))).unwrap_or(0);
            let along = |leaf: &(u32, OrientedBox<V>)| leaf.1.centre.dot(space.axes[best]);
            leaves.select_nth_unstable_by(leaves.len() / 2, |a, b| along(a).total_cmp(&along(b)));
            let (lower, upper) = leaves.split_at_mut(leaves.len() / 2);
            self.add_nodes(lower);
            self.add_nodes(upper);
        }
        self.nodes[place].end = self.nodes.len() as u32;
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Visits each member that may be in `bounds`.
    #[inline]
    pub fn query(&self, bounds: &Bounds<V>, mut visit: impl FnMut(u32)) {
        if self.is_empty() || bounds.is_empty() {
            return;
        }
        let (area, mut place) = (bounds.widened(), 0);
        while let Some(node) = self.nodes.get(place) {
            let meets = node.space.may_meet(&area);
            node.id.filter(|_| meets).into_iter().for_each(&mut visit);
            place = if meets { place + 1 } else { node.end as usize };
        }
    }
}
