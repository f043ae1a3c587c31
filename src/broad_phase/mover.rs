//! A body as the broad phase sees it.

use super::Bounds;
use super::bounds::PADDING;
use crate::geometry::{Aabb, Path, Vector, VectorExt};

/// A path is cut into pieces this many body widths long, since one box around a long diagonal
/// would hold mostly bodies that it never comes near.
pub(super) const PIECE_WIDTHS: f64 = 3.0;

/// A box and its motion over one tick.
#[derive(Clone, Copy, Debug)]
pub struct Mover<V> {
    start: Aabb<V>,
    /// From the origin.
    path: Path<V>,
    /// Whether its pairs are wanted even if it has stayed put.
    fresh: bool,
}

impl<V: Vector> Mover<V> {
    /// A box that starts the tick as `bounds` and moves straight by `displacement`.
    #[inline]
    pub fn new(bounds: Aabb<V>, displacement: V) -> Self {
        Self { start: bounds, path: Path::straight(V::ZERO, displacement), fresh: false }
    }

    /// A body that reaches to `extent` around a path, padded for some `duration`.
    #[inline(always)]
    pub(crate) fn on_path(extent: Aabb<V>, path: Path<V>, duration: f64, fresh: bool) -> Self {
        let travel = (path.velocity.map(f64::abs) + path.acceleration.map(f64::abs) * duration) * duration;
        let magnitude = (path.position.map(f64::abs) + extent.max.upper(-extent.min) + travel).max_norm();
        let start = extent.moved(path.position).grown(PADDING * magnitude);
        Self { start, path: Path { position: V::ZERO, ..path }, fresh }
    }

    /// The bounds of the first `duration` seconds.
    #[inline(always)]
    pub(super) fn bounds(&self, duration: f64) -> Bounds<V> {
        Bounds::rounded(&self.start.swept(&self.places(duration)))
    }

    /// The same with a `skin` all round its start, and a `margin` all along its path.
    #[inline(always)]
    pub(super) fn loose_bounds(&self, duration: f64, [skin, margin]: [f64; 2]) -> Bounds<V> {
        let places = self.places(duration).grown(margin).union(&Aabb::new(V::splat(-skin), V::splat(skin)));
        Bounds::rounded(&self.start.swept(&places))
    }

    #[inline(always)]
    fn places(&self, duration: f64) -> Aabb<V> {
        let step = self.path.velocity * duration;
        match self.path.acceleration == V::ZERO {
            true => Aabb::new(step.lower(V::ZERO), step.upper(V::ZERO)),
            false => self.path.bounds(duration),
        }
    }

    /// Whether it is where it was, as far as it can tell.
    #[inline(always)]
    pub(super) fn stands(&self) -> bool {
        self.path.is_still() && !self.fresh
    }

    #[inline]
    pub(super) fn width(&self) -> f64 {
        self.start.size().max_norm()
    }

    /// The same motion, with its clock started `time` later.
    pub(super) fn after(&self, time: f64) -> Self {
        let path = self.path.after(time);
        Self { start: self.start.moved(path.position), path: Path { position: V::ZERO, ..path }, ..*self }
    }

    /// At least the farthest that it goes on any axis in `duration`.
    #[inline]
    pub(super) fn travel(&self, duration: f64) -> f64 {
        (self.path.velocity.max_norm() + 0.5 * duration * self.path.acceleration.max_norm()) * duration
    }

    /// Whether the path makes more than one piece in `duration`.
    #[inline]
    pub(super) fn is_long(&self, duration: f64, typical_width: f64) -> bool {
        self.travel(duration) > PIECE_WIDTHS * self.width().max(typical_width)
    }

    /// How many pieces the path makes in `duration`, not rounded.
    #[inline]
    pub(super) fn pieces(&self, duration: f64, typical_width: f64) -> f64 {
        self.travel(duration) / (PIECE_WIDTHS * self.width().max(typical_width))
    }
}
