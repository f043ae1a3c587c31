//! What an index refuses.

use crate::geometry::{Aabb, Vector};

/// The largest coordinate accepted. No squared distance overflows below it.
const MAX_COORDINATE: f64 = 1e150;

/// Why a call was refused. The index is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum IndexError {
    /// This coordinate is NaN, infinite, or beyond 1e150 in size.
    #[error("a coordinate must be a finite number between -1e150 and 1e150, not {0:?}")]
    Coordinate(f64),
    /// This radius is negative or NaN.
    #[error("a radius must be zero or more, not {0:?}")]
    Radius(f64),
    /// A box's least corner lies beyond its greatest.
    #[error("a box's `min` must not exceed its `max` on any axis")]
    InvertedBox,
    /// The handle's item has been removed.
    #[error("the handle is stale: its item is not in this index")]
    StaleHandle,
}

#[inline]
pub(super) fn check_coordinate(value: f64) -> Result<(), IndexError> {
    if value.abs() <= MAX_COORDINATE { Ok(()) } else { Err(IndexError::Coordinate(value)) }
}

#[inline]
pub(super) fn check_point<V: Vector>(point: V) -> Result<(), IndexError> {
    point.components().iter().copied().try_for_each(check_coordinate)
}

pub(super) fn check_box<V: Vector>(area: Aabb<V>) -> Result<(), IndexError> {
    check_point(area.min)?;
    check_point(area.max)?;
    if area.contains(area.min) { Ok(()) } else { Err(IndexError::InvertedBox) }
}
