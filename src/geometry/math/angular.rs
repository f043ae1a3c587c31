//! Angular velocities, torques and the like, in the same type as the vectors that they turn.
//!
//! In 3D such a quantity is a right-handed vector. In 2D it is the first component, anticlockwise, and the
//! second is zero. Angles are radians.

use super::vector::{Vector, VectorExt};

pub(crate) trait Angular: Vector {
    /// The velocity that this angular velocity gives to the end of `arm`.
    #[inline(always)]
    fn at_arm(self, arm: Self) -> Self {
        if Self::DIM == 2 {
            Self::from_fn(|axis| [-arm[1], arm[0]][axis]) * self[0]
        } else {
            self.bracket(arm)
        }
    }

    /// The torque of `force` at the end of this arm.
    #[inline(always)]
    fn moment(self, force: Self) -> Self {
        if Self::DIM == 2 {
            Self::along_axis(0, self[0] * force[1] - self[1] * force[0])
        } else {
            self.bracket(force)
        }
    }

    /// The cross product of two angular quantities. In 2D they are parallel.
    #[inline(always)]
    fn bracket(self, other: Self) -> Self {
        if Self::DIM == 2 { Self::ZERO } else { Self::from_3d(self.to_3d().cross(other.to_3d())) }
    }
}

impl<V: Vector> Angular for V {}

/// A 2D vector turned a quarter clockwise.
pub(crate) fn right_of<V: Vector>(vector: V) -> V {
    V::from_fn(|axis| if axis == 0 { vector[1] } else { -vector[0] })
}
