//! Testing one box against sixteen.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16};

use crate::broad_phase::{Bounds, Simd as Choice};
use crate::geometry::Vector;

/// Boxes in one compare.
pub(super) const LANES: usize = 16;

/// The least and the greatest coordinates of [`LANES`] boxes on one axis.
pub(super) type Block<'a> = [&'a [f32; LANES]; 2];

/// The instructions to compare with, chosen at run time.
#[derive(Clone, Copy)]
pub(super) enum Kernel {
    Scalar,
    Vector(Level),
}

impl Kernel {
    pub fn new(choice: Choice) -> Self {
        match choice {
            Choice::Auto => Self::Vector(Level::new()),
            Choice::Scalar => Self::Scalar,
        }
    }
}

/// Evaluates `$work` with `$compare` bound to a kernel's [`Compare`]. Whatever it calls must be
/// `#[inline(always)]`, to be compiled for the same instructions.
macro_rules! with_kernel {
    ($kernel:expr, $compare:ident => $work:expr) => {
        match $kernel {
            Kernel::Scalar => {
                let $compare = super::kernel::OneByOne;
                $work
            }
            Kernel::Vector(level) => fearless_simd::dispatch!(level, simd => {
                let $compare = super::kernel::AllAtOnce(simd);
                $work
            }),
        }
    };
}
pub(super) use with_kernel;

pub(super) trait Compare: Copy {
    /// A bit for each of the boxes, given axis by axis, that overlaps `bounds`.
    fn overlaps<'a, V: Vector>(self, bounds: &Bounds<V>, block: impl Fn(usize) -> Block<'a>) -> u32;
}

#[derive(Clone, Copy)]
pub(super) struct OneByOne;

impl Compare for OneByOne {
    #[inline(always)]
    fn overlaps<'a, V: Vector>(self, bounds: &Bounds<V>, block: impl Fn(usize) -> Block<'a>) -> u32 {
        let on_axis = |lane: usize, axis: usize| {
            let [lows, highs] = block(axis);
            lows[lane] <= bounds.max[axis] && bounds.min[axis] <= highs[lane]
        };
        (0..LANES).filter(|&lane| (0..V::DIM).all(|axis| on_axis(lane, axis))).map(|lane| 1 << lane).sum()
    }
}

#[derive(Clone, Copy)]
pub(super) struct AllAtOnce<S>(pub S);

impl<S: Simd> Compare for AllAtOnce<S> {
    #[inline(always)]
    fn overlaps<'a, V: Vector>(self, bounds: &Bounds<V>, block: impl Fn(usize) -> Block<'a>) -> u32 {
        let mut all = SimdMask::splat(self.0, true);
        for axis in 0..V::DIM {
            let [lows, highs] = block(axis);
            let (lows, highs) = (f32x16::from_slice(self.0, lows), f32x16::from_slice(self.0, highs));
            all = lows.simd_le(bounds.max[axis]) & highs.simd_ge(bounds.min[axis]) & all;
        }
        all.to_bitmask() as u32
    }
}
