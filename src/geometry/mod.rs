//! Vectors, shapes, distance, manifolds and time of impact, as pure functions.
//!
//! At any instant, a pair of convex pieces reduces to one point, their offset, and one convex set: their
//! Minkowski difference. Every [`PairQuery`] is asked of that. Unless a piece turns, the set stays as it is.
//!
//! Each module uses only those before it: [`math`], [`shapes`], [`pair`], [`distance`], [`manifold`], [`impact`]. The
//! last three each add their questions to [`PairQuery`] in a file called `queries.rs`.

#[cfg(feature = "bench")]
pub mod bare;
mod distance;
mod impact;
mod manifold;
mod math;
mod pair;
mod shapes;
#[cfg(test)]
mod tests;

pub(crate) use distance::{Separation, Witness, gap, least_move, penetration};
pub(crate) use impact::{
    Touch, boxes_miss, closest, fall_time, first_below, first_closer, first_farther, first_sinking,
    plainly_miss,
};
pub(crate) use manifold::{
    CORNER_ROUNDINGS, ContactPlane, ContactPoint, FLUSH, FeatureId, Junction, Manifold, SAME_FACE, manifold,
    reduce,
};
pub use math::{Aabb, Rotation, Vector};
pub(crate) use math::{
    Angular, DRIFT, FEW_ULPS, MAX_MAGNITUDE, NEGLIGIBLE, Path, SAME_NORMAL, Spin, VectorExt, are_aligned,
    in_range, mean, right_of,
};
pub(crate) use pair::{PairQuery, Posed, SubShape, relative_motion};
pub(crate) use shapes::{
    Collider, ConvexHull, Face, MIN_SIZE, OrientedBox, ShapeError, Shell, Tensor, self_crossing, volume_of,
};
#[cfg_attr(not(feature = "import"), allow(unused_imports))]
pub(crate) use shapes::{MAX_PARTS, merged, rectangles_of};
pub use shapes::{Part, Shape};
