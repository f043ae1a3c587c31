//! parry's `Bvh`, which is told only of the bodies that move.

use carom::Vector;
use carom_peers::scenes::boxes::Boxes;
use carom_peers::search::{Finder, Pair};

/// How far a leaf reaches beyond its body, where it does.
const MARGIN: f32 = 0.5;

/// How the tree is kept up to date.
#[derive(Clone, Copy, PartialEq)]
pub enum Upkeep {
    /// Exact leaves, updated in place. The tree is optimised and refitted each tick.
    Exact,
    /// The same with a margin, and only changed leaves are searched.
    Margin,
    /// Leaves that outgrow their margin are reinserted, and only their ancestors are refitted.
    /// This is what Rapier does when few bodies move.
    Reinserting,
}

/// A tree of the scene as it stands.
pub fn finder<V: Vector>(upkeep: Upkeep, boxes: &Boxes<V>) -> Box<dyn Finder<V>> {
    match V::DIM {
        2 => Box::new(flat::Tree::new(upkeep, boxes)),
        _ => Box::new(solid::Tree::new(upkeep, boxes)),
    }
}

/// The 2D and 3D crates have the same names and no trait in common.
macro_rules! tree_module {
    ($module:ident, $parry:ident) => {
        mod $module {
            use $parry::bounding_volume::Aabb;
            use $parry::partitioning::{Bvh, BvhBuildStrategy, BvhLeafUpdateStatus, BvhWorkspace};

            use super::*;

            pub struct Tree {
                upkeep: Upkeep,
                bvh: Bvh,
                workspace: BvhWorkspace,
                /// The leaves reinserted in the last tick.
                reinserted: Vec<u32>,
                searched_before: bool,
            }

            impl Tree {
                pub fn new<V: Vector>(upkeep: Upkeep, boxes: &Boxes<V>) -> Self {
                    let leaves = (0..boxes.bodies.len()).map(|id| (id, leaf(boxes, id as u32)));
                    let mut bvh = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
                    let mut workspace = BvhWorkspace::default();
                    bvh.refit(&mut workspace);
                    Self { upkeep, bvh, workspace, reinserted: Vec::new(), searched_before: false }
                }

                fn update_in_place<V: Vector>(&mut self, boxes: &Boxes<V>, margin: f32) {
                    for &id in &boxes.moving {
                        self.bvh.insert_or_update_partially(leaf(boxes, id), id, margin);
                    }
                    self.bvh.optimize_incremental(&mut self.workspace);
                    self.bvh.refit(&mut self.workspace);
                }

                fn reinsert<V: Vector>(&mut self, boxes: &Boxes<V>) {
                    let changed = boxes.moving.iter().copied().filter(|&id| {
                        let status =
                            self.bvh.reinsert_or_update_with_change_detection(leaf(boxes, id), id, MARGIN);
                        !matches!(status, BvhLeafUpdateStatus::Unchanged)
                    });
                    let changed: Vec<u32> = changed.collect();
                    if self.searched_before {
                        self.bvh.refit_partial(&self.reinserted, &changed);
                    } else {
                        self.bvh.refit(&mut self.workspace);
                    }
                    self.reinserted = changed;
                }
            }

            impl<V: Vector> Finder<V> for Tree {
                fn find_pairs<'a>(&'a mut self, boxes: &Boxes<V>, pairs: &'a mut Vec<Pair>) -> &'a [Pair] {
                    match self.upkeep {
                        Upkeep::Exact => self.update_in_place(boxes, 0.0),
                        Upkeep::Margin => self.update_in_place(boxes, MARGIN),
                        Upkeep::Reinserting => self.reinsert(boxes),
                    }
                    let report = &mut |a, b| pairs.push([a, b]);
                    if self.upkeep != Upkeep::Exact && self.searched_before {
                        self.bvh.traverse_bvtt_single_tree::<true>(&mut self.workspace, report);
                    } else {
                        self.bvh.traverse_bvtt_single_tree::<false>(&mut self.workspace, report);
                    }
                    self.searched_before = true;
                    pairs
                }

                fn reports_changes_only(&self) -> bool {
                    self.upkeep != Upkeep::Exact
                }
            }

            fn leaf<V: Vector>(boxes: &Boxes<V>, id: u32) -> Aabb {
                let single = |corner: V| std::array::from_fn(|axis| corner[axis] as f32);
                let swept = boxes.bodies[id as usize].swept();
                let [min, max] = [swept.min, swept.max].map(single).map($parry::math::Vector::from_array);
                Aabb::new(min, max)
            }
        }
    };
}

tree_module!(flat, parry2d);
tree_module!(solid, parry3d);
