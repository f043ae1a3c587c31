//! Ways to propose the pairs of bodies that may meet.

mod adjacency;
#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bare;
mod bounds;
mod brute;
mod id_set;
mod mover;
mod movers;
mod neighbours;
mod pixels;
mod proposer;
mod skip_list;
mod slants;
mod sweep;
mod swept;
#[cfg(test)]
mod tests;
mod workers;

use crate::geometry::Vector;
pub(crate) use bounds::Bounds;
pub(crate) use id_set::IdSet;
pub use mover::Mover;
pub use movers::BroadPhase;
pub(crate) use proposer::{Bodies, Proposer};
pub(crate) use workers::{AHEAD, CROWD, Workers, prefetch, prefetch_whole};

/// How pairs are proposed. The choice changes the speed of a run and never its log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Axis lists inside strips, re-sorted whenever the boxes expire.
    #[default]
    Sweep,
    /// A skip list per axis, searched as far as the largest width.
    Neighbours,
    /// A table from each covered cell to its boxes.
    Pixels,
    /// Every pair, as a reference.
    Brute,
}

impl Method {
    pub(crate) const ALL: [Self; 4] = [Self::Sweep, Self::Neighbours, Self::Pixels, Self::Brute];

    /// What users and saved profiles call it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Sweep => "sweep",
            Self::Neighbours => "neighbours",
            Self::Pixels => "pixels",
            Self::Brute => "brute",
        }
    }
}

/// Whether the sweep uses vector instructions. The choice never changes a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// The widest that the processor has.
    #[default]
    Auto,
    /// None, as a reference.
    Scalar,
}

/// An index of boxes, each known by its place in the list last given to `find_pairs`.
///
/// A box may be [`Bounds::empty`], and then overlaps nothing. Others are finite.
pub(crate) trait BoxIndex<V: Vector>: Send + Sync {
    /// Indexes `boxes` anew, forgets every move, and appends each overlapping pair to
    /// `pairs` once, in any order.
    ///
    /// A box that is not among the `moving` is as it was in the previous call, if it was in that. A
    /// pair of two such still boxes may be left out.
    fn find_pairs(&mut self, boxes: &[Bounds<V>], moving: &[u32], pairs: &mut Vec<[u32; 2]>);

    /// Gives box `id` new bounds until the next `find_pairs`.
    fn move_box(&mut self, id: u32, bounds: Bounds<V>);

    /// The bounds that box `id` has, unless they are those that `find_pairs` was given.
    fn moved_box(&self, id: u32) -> Option<Bounds<V>>;

    /// Appends every box that overlaps `bounds`, in any order. It may repeat an id, and may name a
    /// box for bounds that it had before a move. `boxes` are those that `find_pairs` was given.
    fn query(&self, boxes: &[Bounds<V>], bounds: &Bounds<V>, found: &mut Vec<u32>);

    /// Starts to fetch what a query near each of a few of the `boxes` will read.
    fn prefetch_around(&self, _boxes: &[Bounds<V>], _ids: &[u32]) {}

    /// Visits the moving boxes in the order in which it reads them, if that follows space. It may repeat an id.
    fn in_spatial_order(&self, _visit: &mut dyn FnMut(u32)) {}
}

/// An empty index of the given kind.
pub(crate) fn new_index<V: Vector>(method: Method, simd: Simd) -> Box<dyn BoxIndex<V>> {
    match method {
        Method::Sweep => Box::new(sweep::Sweep::new(simd)),
        Method::Neighbours => Box::new(neighbours::Neighbours::default()),
        Method::Pixels => Box::new(pixels::Pixels::default()),
        Method::Brute => Box::new(brute::Brute::default()),
    }
}
