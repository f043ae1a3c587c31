//! The one trait through which 2D and 3D share a code path.

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};

use glam::{DVec2, DVec3};

/// A position or direction: [`DVec2`] or [`DVec3`]. The trait is sealed.
pub trait Vector:
    sealed::Sealed
    + Copy
    + Debug
    + Default
    + PartialEq
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + AddAssign
    + SubAssign
    + Index<usize, Output = f64>
    + IndexMut<usize>
{
    /// The number of axes.
    const DIM: usize;
    /// The origin.
    const ZERO: Self;

    /// The vector whose component on each axis is `component(axis)`.
    fn from_fn(component: impl FnMut(usize) -> f64) -> Self;

    /// The components, in axis order.
    fn components(&self) -> &[f64];

    /// The dot product.
    fn dot(self, other: Self) -> f64;

    /// The squared length.
    #[inline]
    fn length_squared(self) -> f64 {
        self.dot(self)
    }

    /// The length.
    #[inline]
    fn length(self) -> f64 {
        self.length_squared().sqrt()
    }
}

mod sealed {
    use std::fmt::Debug;
    use std::ops::{Index, IndexMut};

    #[derive(Clone, Default)]
    #[repr(align(32))]
    pub struct HalfLine;

    #[derive(Clone, Default)]
    #[repr(align(64))]
    pub struct WholeLine;

    pub trait Sealed {
        /// One single-precision number per axis.
        #[doc(hidden)]
        type Single: Copy
            + Debug
            + Default
            + PartialEq
            + Send
            + Sync
            + Index<usize, Output = f32>
            + IndexMut<usize>;

        /// Aligned so that a body's record lies in as few cache lines as can be.
        #[doc(hidden)]
        type Line: Clone + Default + Send + Sync;
    }
}

macro_rules! implement_vector {
    ($vector:ty, $dim:literal, $line:ty) => {
        impl sealed::Sealed for $vector {
            type Single = [f32; $dim];
            type Line = $line;
        }

        impl Vector for $vector {
            const DIM: usize = $dim;
            const ZERO: Self = <$vector>::ZERO;

            #[inline]
            fn from_fn(component: impl FnMut(usize) -> f64) -> Self {
                Self::from_array(std::array::from_fn(component))
            }

            #[inline]
            fn components(&self) -> &[f64] {
                AsRef::<[f64; $dim]>::as_ref(self)
            }

            #[inline]
            fn dot(self, other: Self) -> f64 {
                <$vector>::dot(self, other)
            }
        }
    };
}

implement_vector!(DVec2, 2, sealed::HalfLine);
implement_vector!(DVec3, 3, sealed::WholeLine);

/// Vector helpers that the crate needs and does not promise to its users.
pub(crate) trait VectorExt: Vector {
    #[inline]
    fn splat(value: f64) -> Self {
        Self::from_fn(|_| value)
    }

    /// The vector of signed `length` along one axis.
    #[inline]
    fn along_axis(axis: usize, length: f64) -> Self {
        Self::from_fn(|other| if other == axis { length } else { 0.0 })
    }

    #[inline]
    fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self::from_fn(|axis| change(self[axis]))
    }

    #[inline]
    fn zip_with(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self::from_fn(|axis| combine(self[axis], other[axis]))
    }

    /// The smaller component on each axis. Neither vector may hold NaN.
    #[inline]
    fn lower(self, other: Self) -> Self {
        self.zip_with(other, |a, b| if a < b { a } else { b })
    }

    /// The larger component on each axis. Neither vector may hold NaN.
    #[inline]
    fn upper(self, other: Self) -> Self {
        self.zip_with(other, |a, b| if a > b { a } else { b })
    }

    /// The largest absolute component.
    #[inline]
    fn max_norm(self) -> f64 {
        let larger = |most: f64, axis: usize| if self[axis].abs() > most { self[axis].abs() } else { most };
        (1..Self::DIM).fold(self[0].abs(), larger)
    }

    /// The sum of the absolute components, which is at least the length.
    #[inline]
    fn sum_norm(self) -> f64 {
        (1..Self::DIM).fold(self[0].abs(), |sum, axis| sum + self[axis].abs())
    }

    /// The smallest component.
    #[inline]
    fn least(self) -> f64 {
        (1..Self::DIM).fold(self[0], |least, axis| if self[axis] < least { self[axis] } else { least })
    }

    #[inline]
    fn all(self, holds: impl Fn(f64) -> bool) -> bool {
        self.components().iter().all(|&component| holds(component))
    }

    /// The unit vector, or `None` for one too short to have a direction.
    #[inline]
    fn direction(self) -> Option<Self> {
        let squared = self.length_squared();
        squared.is_normal().then(|| self / squared.sqrt())
    }

    /// The same point in space; a 2D one lies in the plane z = 0.
    #[inline]
    fn to_3d(self) -> DVec3 {
        DVec3::from_fn(|axis| if axis < Self::DIM { self[axis] } else { 0.0 })
    }

    /// The inverse of [`to_3d`](Self::to_3d).
    #[inline]
    fn from_3d(point: DVec3) -> Self {
        Self::from_fn(|axis| point[axis])
    }
}

impl<V: Vector> VectorExt for V {}

pub(crate) fn mean<V: Vector>(points: &[V]) -> V {
    points.iter().fold(V::ZERO, |sum, &point| sum + point) / points.len() as f64
}
