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

mod error;
mod handle;
mod points;
mod radius;
#[cfg(test)]
pub(crate) mod scatter;

pub use error::IndexError;
pub use handle::Handle;
pub use points::{Neighbour, PointIndex};
pub use radius::Radius;
