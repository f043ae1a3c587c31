//! Finding the boxes that overlap a given one, without the simulator's broad phase.

use smallvec::{SmallVec, smallvec};

use crate::geometry::{Aabb, Vector};

/// A balanced tree in a list: the middle node of each run is the root of that run.
pub(super) struct Tree<V>(Vec<Node<V>>);

struct Node<V> {
    item: usize,
    own: Aabb<V>,
    /// Around the whole run.
    all: Aabb<V>,
}

impl<V: Vector> Tree<V> {
    pub fn new(items: impl Iterator<Item = (usize, Aabb<V>)>) -> Self {
        let mut nodes: Vec<_> = items.map(|(item, own)| Node { item, own, all: own }).collect();
        arrange(&mut nodes);
        Self(nodes)
    }

    /// The items whose boxes overlap `bounds`.
    pub fn overlapping(&self, bounds: Aabb<V>) -> impl Iterator<Item = usize> {
        let mut runs: SmallVec<[&[Node<V>]; 16]> = smallvec![&self.0[..]];
        let visits = std::iter::from_fn(move || {
            loop {
                let run = runs.pop()?;
                let middle = run.len() / 2;
                if let Some(root) = run.get(middle).filter(|root| root.all.overlaps(&bounds)) {
                    runs.extend([&run[..middle], &run[middle + 1..]]);
                    return Some(root);
                }
            }
        });
        visits.filter(move |node| node.own.overlaps(&bounds)).map(|node| node.item)
    }
}

fn arrange<V: Vector>(run: &mut [Node<V>]) {
    if run.len() < 2 {
        return;
    }
    let all = run.iter().fold(run[0].own, |all, node| all.union(&node.own));
    let spread = Aabb::around(run.iter().map(|node| node.own.min)).size();
    let axis = (0..V::DIM).max_by(|&a, &b| spread[a].total_cmp(&spread[b])).unwrap_or_default();
    let (before, root, after) =
        run.select_nth_unstable_by(run.len() / 2, |a, b| a.own.min[axis].total_cmp(&b.own.min[axis]));
    root.all = all;
    arrange(before);
    arrange(after);
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, dvec2};
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn any_box() -> impl Strategy<Value = Aabb<DVec2>> {
        let around =
            |(x, y, reach): (u8, u8, u8)| Aabb::around([dvec2(x.into(), y.into())]).grown(reach.into());
        (0..40u8, 0..40u8, 0..6u8).prop_map(around)
    }

    proptest! {
        #[test]
        fn the_tree_agrees_with_brute_force(boxes in vec(any_box(), 0..60), asked in any_box()) {
            let mut found: Vec<_> = Tree::new(boxes.iter().copied().enumerate()).overlapping(asked).collect();
            found.sort_unstable();
            let wanted: Vec<_> = (0..boxes.len()).filter(|&item| boxes[item].overlaps(&asked)).collect();
            prop_assert_eq!(found, wanted);
        }
    }
}
