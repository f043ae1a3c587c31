//! Shapes as users describe them, and as they are compiled: convex hulls, and trees of convex parts.

mod collider;
mod convex_hull;
mod drawn;
mod hull;
mod inertia;
mod oriented;
mod outline;
mod parts;
mod polyhedron;
mod ring;
mod seams;
mod shape;
mod shell;
mod tiles;
mod tree;
mod triangle;

pub(crate) use collider::Collider;
pub(crate) use convex_hull::{ConvexHull, convex_ring, edges_of_facet};
pub(crate) use hull::{Face, Hull, box_corners};
pub(crate) use inertia::{Tensor, volume_of};
pub(crate) use oriented::OrientedBox;
pub(crate) use outline::self_crossing;
pub(crate) use parts::Parts;
pub(crate) use polyhedron::leader;
pub(crate) use ring::{away_from_segment, edges_of};
pub(crate) use shape::{MAX_PARTS, MIN_SIZE, ShapeError};
pub use shape::{Part, Shape};
pub(crate) use shell::Shell;
#[cfg_attr(not(feature = "import"), allow(unused_imports))]
pub(crate) use tiles::{merged, rectangles_of};
pub(crate) use tree::{Course, FAN_OUT, Tree};
pub(crate) use triangle::Triangle;
