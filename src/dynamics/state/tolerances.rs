//! How near, and how slow, counts as resting.

use super::{BodyId, Kind, RigidBody, State};
use crate::geometry::{CORNER_ROUNDINGS, PairQuery, Vector, VectorExt};

/// The default `slop`, as a share of the least width of a pair's dynamic bodies.
pub(crate) const SLOP_OF_WIDTH: f64 = 0.01;

/// The default `rest_speed`, in default slops a second.
const REST_SLOPS_A_SECOND: f64 = 0.1;

/// However large `slop` is, a body sinks no more than this share of its width.
const DEEPEST_OF_WIDTH: f64 = 0.25;

/// A gap of up to this many roundings is no gap: many hits and solves can leave that much between flush bodies.
pub(crate) const NO_GAP: f64 = 1024.0;

/// Bodies in a heap may overlap by this many times `slop`.
pub(crate) const HEAP_SLOPS: f64 = 3.0;

/// The share of the allowed depth that a contact may use before it must be solved again.
pub(crate) const SINK_DEPTH: f64 = 0.95;

/// A contact is solved again once it has sunk by this share of the room that it had left.
pub(crate) const SINKING: f64 = 0.1;

/// However little room is left, it may sink by this share of the allowed depth between solves, so that time moves on.
pub(crate) const LEAST_SINKING: f64 = 1e-4;

/// But a stepped one is not solved again until it has used this share of its allowed depth.
pub(crate) const STEPPED_DEPTH: f64 = 0.7;

/// Errors of up to this share of the allowed depth are let be. A soft contact gives by about as much.
pub(crate) const SMALL_DEPTH: f64 = 0.25;

/// A pair within this share of the allowed depth, apart or overlapping, just touches.
pub(crate) const TOUCHING: f64 = 0.1;

/// The share of the allowed depth to which gaps are followed. A point within it has landed.
pub(crate) const PRECISION: f64 = 0.01;

/// A dynamic thin wall has no width, and counts as having this share of its length.
const THIN_WIDTH_OF_LENGTH: f64 = 0.05;

/// Errors of depth are made up over this many seconds. An island that stays calm for as long has settled.
pub(crate) const SETTLING_SECONDS: f64 = 0.25;

/// The most turns of any loop that should converge. Two to four are usual. Each Newton iteration finds at least one
/// contact that opens, closes, slips or sticks, and this many halvings reach far below any tolerance.
pub(crate) const MAX_ITERATIONS: usize = 40;

/// How deep a solve plans for a stepped contact to go, of the depth that it is `allowed`. It then has room to sink before the next.
#[inline]
pub(crate) fn planned_depth(allowed: f64) -> f64 {
    (STEPPED_DEPTH - SINKING) * allowed
}

/// The tolerances of lasting contact for one pair.
#[derive(Clone, Copy)]
pub(crate) struct Tolerances {
    /// The least bounce of a pair pressed together.
    pub slop: f64,
    /// How far the pair may sink, or drift apart, and still rest.
    pub depth: f64,
    /// The same in a heap.
    pub heap_depth: f64,
    pub rest_speed: f64,
}

impl Tolerances {
    /// However small `slop` is, it is as deep as a touch can be found, or that could not be told from sinking.
    #[inline]
    pub fn of<V: Vector>(state: &State<V>, pair: [BodyId; 2], query: &PairQuery<'_, V>) -> Self {
        Self::at_least(state, pair, CORNER_ROUNDINGS * query.rounding.distance)
    }

    /// The tolerances, with no distance below `least`.
    #[inline]
    pub fn at_least<V: Vector>(state: &State<V>, pair: [BodyId; 2], least: f64) -> Self {
        let width = width_of(&state.bodies[pair[0]]).min(width_of(&state.bodies[pair[1]]));
        let slop = state.laws.slop.unwrap_or(SLOP_OF_WIDTH * width).max(least);
        let rest_speed = state.laws.rest_speed.unwrap_or(REST_SLOPS_A_SECOND * SLOP_OF_WIDTH * width);
        let [depth, heap_depth] =
            [slop, HEAP_SLOPS * slop].map(|it| it.min(DEEPEST_OF_WIDTH * width).max(least));
        Self { slop, depth, heap_depth, rest_speed }
    }
}

/// The width that a dynamic body's tolerances follow.
#[inline]
pub(crate) fn width_of<V: Vector>(body: &RigidBody<V>) -> f64 {
    match body.collider.width() {
        _ if body.kind != Kind::Dynamic => f64::INFINITY,
        0.0 => THIN_WIDTH_OF_LENGTH * body.collider.unturned().bounds().size().max_norm(),
        width => width,
    }
}

impl<V: Vector> State<V> {
    /// What a thin wall that turns is padded by while it rests. It sinks by no more, so it is never behind a surface, nor
    /// in a seam.
    #[cold]
    pub(in crate::dynamics) fn margin(&self, pair: [BodyId; 2]) -> f64 {
        let ([a, b], tolerances) = (self.bodies.pair(pair), Tolerances::at_least(self, pair, 0.0));
        let may_have_seams =
            |body: &RigidBody<V>| body.kind != Kind::Dynamic && !body.is_wall() && !body.is_ball();
        let may_be_lost =
            may_have_seams(a) || may_have_seams(b) || self.may_cross(pair, tolerances.heap_depth);
        if may_be_lost && !a.passes_through(b) { SINK_DEPTH * tolerances.depth } else { 0.0 }
    }

    /// Whether a pair is so thin that at some `depth` it would be half way through.
    pub(in crate::dynamics) fn may_cross(&self, pair: [BodyId; 2], depth: f64) -> bool {
        self.bodies.pair(pair).iter().map(|body| body.collider.width()).sum::<f64>() < 2.0 * depth
    }
}
