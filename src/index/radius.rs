//! The test for closeness.

use super::IndexError;
use crate::geometry::Vector;

/// A distance, stored with its square so that no test needs a root.
///
/// ```
/// use carom::{glam::dvec2, index::Radius};
///
/// let earshot = Radius::new(5.0)?;
/// assert!(earshot.reaches(dvec2(0.0, 0.0), dvec2(3.0, 4.0)));
/// assert!(!earshot.reaches(dvec2(0.0, 0.0), dvec2(4.0, 4.0)));
/// # Ok::<(), carom::index::IndexError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Radius {
    length: f64,
    squared: f64,
}

impl Radius {
    /// A radius of the given length, which may be zero or infinite.
    ///
    /// # Errors
    /// If `length` is negative or NaN.
    #[inline]
    pub fn new(length: f64) -> Result<Self, IndexError> {
        if length >= 0.0 {
            Ok(Self { length, squared: length * length })
        } else {
            Err(IndexError::Radius(length))
        }
    }

    /// R.
    #[inline]
    pub fn length(self) -> f64 {
        self.length
    }

    /// R².
    #[inline]
    pub fn squared(self) -> f64 {
        self.squared
    }

    /// Whether `a` and `b` are at most this far apart: the boundary counts.
    ///
    /// The gap on the first axis is tried alone, and only then the squared distance. Nothing
    /// reaches a point with a NaN in it.
    #[inline]
    pub fn reaches<V: Vector>(self, a: V, b: V) -> bool {
        (a[0] - b[0]).abs() <= self.length && (a - b).length_squared() <= self.squared
    }
}
