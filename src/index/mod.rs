//! Geometric questions answered by sorted arrays. Nothing here needs a simulation.
//!
//! Everything rests on one argument: in a list sorted along an axis, the gap on that axis alone
//! rules out all that lies further along.
//!
//! ```
//! use carom::glam::dvec2;
//! use carom::index::PointIndex;
//!
//! let wells = PointIndex::build([dvec2(0.0, 0.0), dvec2(3.0, 4.0), dvec2(9.0, 9.0)])?;
//! let nearest = wells.nearest(dvec2(3.0, 6.0))?.unwrap();
//! assert_eq!((nearest.handle.index(), nearest.distance), (1, 2.0));
//! # Ok::<(), carom::index::IndexError>(())
//! ```

mod boxes;
mod error;
mod handle;
mod intervals;
mod moving_point;
mod points;
mod polygon;
mod radius;
mod scanline;
#[cfg(test)]
pub(crate) mod scatter;

pub use boxes::AabbIndex;
pub use error::IndexError;
pub use handle::Handle;
pub use moving_point::{MovingPoint, Passage, Transition};
pub use points::{Neighbour, PointIndex};
pub use polygon::{Location, PolygonScan};
pub use radius::Radius;
pub use scanline::{Crossing, Scanline};
