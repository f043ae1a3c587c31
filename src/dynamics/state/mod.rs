//! All that lasts from tick to tick, as plain data.

mod anchor;
mod bodies;
mod body;
mod clock;
mod contact;
mod damping;
mod deferred;
mod extras;
mod filters;
mod graph;
mod joint;
mod joints;
mod overrides;
mod rotor;
mod step;
mod tolerances;
mod verdict;
mod workload;

use rustc_hash::FxHashMap;

use crate::broad_phase::prefetch_whole;
use crate::geometry::{Angular, PairQuery, Path, Vector, VectorExt};
pub(crate) use bodies::{BodyId, BodySet};
pub use body::Kind;
pub(crate) use body::{Material, Properties, RANK_BITS, RigidBody};
pub(crate) use clock::Clock;
pub(super) use clock::{MAX_STEPS_A_TICK, Moment};
pub(super) use contact::{Contact, ContactKind, ManifoldPoint, Placement, ReferenceFrame};
pub(super) use damping::DECAY_A_STEP;
pub(super) use deferred::{Deferred, Motion};
pub(crate) use extras::Extras;
pub(crate) use filters::{Filter, Filters};
pub(super) use graph::{ContactGraph, ContactPair, Open, PairId, Unsettled};
pub(super) use joint::{Frame, JointForces, JointLoad, JointPose, Tear, excess_error, give_left};
pub(crate) use joint::{Freedom, Joint, JointLaws, Locks, SpringLaw};
pub(crate) use joints::{JointId, JointSet};
pub(crate) use overrides::{Class, Override, Overrides};
pub(super) use rotor::Precession;
pub(crate) use rotor::{Mounting, Rotor, Turning};
pub(super) use step::{Regime, Step};
pub(super) use tolerances::{
    HEAP_SLOPS, LEAST_SINKING, MAX_ITERATIONS, NO_GAP, PRECISION, SETTLING_SECONDS, SINK_DEPTH, SINKING,
    SLOP_OF_WIDTH, SMALL_DEPTH, STEPPED_DEPTH, TOUCHING, Tolerances, planned_depth, width_of,
};

pub(super) use verdict::Fracture;
pub(crate) use verdict::{Verdict, Verdicts};
use workload::Workload;

/// The settings that decide how bodies move.
#[derive(Clone, Default)]
pub(crate) struct Laws<V> {
    pub gravity: V,
    pub slop: Option<f64>,
    pub rest_speed: Option<f64>,
    /// The speed at which solids that overlap are moved apart.
    pub push_out: f64,
    pub overrides: Overrides,
}

/// The bodies that have jammed in this tick.
#[derive(Clone, Default)]
pub(super) struct Jams<V> {
    /// Each with the velocity that it will resume.
    pub held: Vec<(BodyId, V)>,
    /// The same for angular velocities.
    pub held_turning: Vec<(BodyId, V)>,
    /// Those that were crushed at some moment, and may since have got free.
    pub crushed: Vec<BodyId>,
    /// Those that were found to have no room.
    pub wedged: Vec<BodyId>,
}

/// A world of bodies at one tick. A clone goes on exactly as the original would.
#[derive(Clone)]
pub(crate) struct State<V: Vector> {
    pub laws: Laws<V>,
    pub clock: Clock,
    pub bodies: BodySet<V>,
    pub filters: Filters,
    pub joints: JointSet<V>,
    pub verdicts: Verdicts<V>,
    pub(super) contacts: ContactGraph<V>,
    /// For each pair of solids that is [stuck](ContactPair::is_stuck): the move of the second that would part them.
    pub(super) penetrations: FxHashMap<[BodyId; 2], V>,
    pub(super) jams: Jams<V>,
    pub(super) deferred: Deferred<V>,
    pub(super) work: Workload,
    /// The greatest speed that has been noted, to judge the default `rest_speed` by.
    pub(super) fastest: f64,
}

impl<V: Vector> State<V> {
    pub fn new(laws: Laws<V>, dt: f64) -> Self {
        let (bodies, filters, joints, verdicts, contacts, penetrations, jams, deferred, work, fastest) =
            Default::default();
        Self {
            laws,
            clock: Clock { ticks: 0, dt },
            bodies,
            filters,
            joints,
            verdicts,
            contacts,
            penetrations,
            jams,
            deferred,
            work,
            fastest,
        }
    }

    /// Starts to fetch all that a solve reads and writes of a body.
    #[inline(always)]
    pub(super) fn prefetch(&self, id: BodyId) {
        self.bodies.prefetch(id);
        self.bodies.prefetch_details(id);
        self.work.prefetch(id);
        self.bodies.prefetch_rotor(id);
        self.contacts.nodes.get(id as usize).into_iter().for_each(prefetch_whole);
    }

    /// The acceleration of a body that touches nothing, but for its damping.
    pub fn free_acceleration(&self, id: BodyId) -> V {
        if self.bodies.translates(id) { self.pull_on(id) } else { V::ZERO }
    }

    /// The size of the force that gives it that.
    pub(super) fn weight(&self, id: BodyId) -> f64 {
        self.bodies.mass(id) * self.free_acceleration(id).length()
    }

    /// What gravity, `attract` and any steady force give to a unit of its mass.
    fn pull_on(&self, id: BodyId) -> V {
        let Extras { gravity_scale, acceleration, .. } = *self.bodies.extras(id);
        self.laws.gravity * gravity_scale + (self.bodies.pull(id) + V::from_3d(acceleration))
    }

    /// The force that swings a body which is pinned away from its centre of mass. For any other it is zero.
    #[inline]
    pub(super) fn swinging_weight(&self, id: BodyId) -> V {
        let swings = self.bodies.rotor(id).is_some_and(|rotor| rotor.mounting.is_pendulum());
        if swings { self.pull_on(id) * self.bodies.mass(id) } else { V::ZERO }
    }

    /// Whether either is solid from only one side.
    #[inline]
    pub(super) fn is_one_way(&self, pair: [BodyId; 2]) -> bool {
        pair.iter().any(|&id| self.bodies.extras(id).one_way.is_some())
    }

    /// Whether both are solid where they meet along `normal`.
    pub(super) fn is_solid_along(&self, [a, b]: [BodyId; 2], normal: V) -> bool {
        self.bodies.extras(a).is_solid(normal) && self.bodies.extras(b).is_solid(-normal)
    }

    /// What surface velocities add to the second body's slip over the first, across `normal`.
    #[inline]
    pub(super) fn belt(&self, [a, b]: [BodyId; 2], normal: V) -> V {
        if !self.bodies.have_extras() {
            return V::ZERO;
        }
        let slide =
            V::from_3d(self.bodies.extras(b).surface_velocity - self.bodies.extras(a).surface_velocity);
        slide - normal * slide.dot(normal)
    }

    /// The path from `now` that a body had before this instant's blows, if its predictions rest on that.
    pub(super) fn predicted_path(&self, id: BodyId, now: f64) -> Option<Path<V>> {
        Some(self.deferred.known(id)?.path_from(now))
    }

    pub(super) fn is_crushed(&self, id: BodyId) -> bool {
        self.bodies[id].held && self.contacts.of_body(id).any(|pair| pair.crushed)
    }

    /// What the contact graph knows of a pair, if anything.
    #[inline]
    pub(super) fn record(&self, pair: [BodyId; 2]) -> Option<&ContactPair<V>> {
        self.contacts.find(pair, &self.bodies).map(|id| &self.contacts[id])
    }

    /// Whether a pair makes events at all.
    #[inline]
    pub(super) fn interact(&self, pair: [BodyId; 2]) -> bool {
        let [a, b] = self.bodies.pair(pair);
        a.present
            && b.present
            && (a.kind != Kind::Static || b.kind != Kind::Static)
            && self.collide(pair)
            && !self.is_left_to_mover(pair)
    }

    /// Whether the pair's layers, joints and rules let it meet. No layer keeps a body from the arena's walls.
    #[inline]
    pub fn collide(&self, pair: [BodyId; 2]) -> bool {
        let [a, b] = self.bodies.pair(pair);
        let is_unfiltered = self.filters.is_empty() || a.is_wall() || b.is_wall();
        (is_unfiltered || self.filters.collide(pair.map(|id| self.bodies.traits(id).filter)))
            && !self.joints.part(pair)
            && !self.is_ignored(pair)
    }

    /// The pair on its paths, from `time` to the tick's end, as its contacts see it: moved apart by any penetration, and
    /// with any [margin](Self::margin).
    #[inline(always)]
    pub(super) fn query(&self, pair: [BodyId; 2], time: f64) -> PairQuery<'_, V> {
        let mut query = self.true_query(pair, time);
        if query.has_turning_sliver()
            && pair.iter().all(|&id| self.has_contact(id) || !self.bodies[id].is_movable())
        {
            query.rounding.margin = self.margin(pair);
        }
        match self.penetration(pair) {
            shift if shift == V::ZERO => query,
            // The points of a contact stay on a dynamic body.
            shift if self.bodies[pair[0]].kind == Kind::Dynamic => query.displaced(1, shift),
            shift => query.displaced(0, -shift),
        }
    }

    /// The second body's offset from the first as their contacts see it, given the `true_offset`.
    #[inline(always)]
    pub(super) fn offset(&self, pair: [BodyId; 2], true_offset: V) -> V {
        if self.penetrations.is_empty() { true_offset } else { true_offset + self.penetration(pair) }
    }

    /// Of a pair in either order.
    #[inline(always)]
    pub(super) fn penetration(&self, pair @ [a, b]: [BodyId; 2]) -> V {
        if self.penetrations.is_empty() {
            return V::ZERO;
        }
        let reversed = || Some(-*self.penetrations.get(&[b, a])?);
        self.penetrations.get(&pair).copied().or_else(reversed).unwrap_or(V::ZERO)
    }

    /// The pair where it truly is.
    #[inline(always)]
    pub(super) fn true_query(&self, pair: [BodyId; 2], time: f64) -> PairQuery<'_, V> {
        let ([a, b], span) = (self.bodies.pair(pair), [time, self.clock.horizon()]);
        let posed = [self.bodies.posed(pair[0], time), self.bodies.posed(pair[1], time)];
        PairQuery::between(posed[0], a.path_from(time), posed[1], b.path_from(time), span)
    }

    /// The radius of each body that is a ball, and zero for any other.
    #[inline]
    pub(super) fn radii(&self, pair: [BodyId; 2]) -> [f64; 2] {
        self.bodies.pair(pair).map(RigidBody::radius)
    }

    /// That of a body which rests on nothing, or cannot be moved, is direct.
    #[inline]
    pub(super) fn regime_of(&self, id: BodyId) -> Regime {
        let node = self.contacts.nodes.get(id as usize).filter(|_| self.bodies[id].is_movable());
        node.map_or(Regime::Direct, |node| node.regime)
    }

    /// The acceleration that presses a pair together, given what its legs have `shown`. A stepped body's straight leg hides its
    /// weight, so it would rattle against a support or a limit without end.
    #[inline]
    pub(super) fn true_pressing(&self, pair: [BodyId; 2], shown: f64) -> f64 {
        if self.regime(pair).is_stepped() { shown.max(self.laws.gravity.length()) } else { shown }
    }

    /// A heap's has precedence.
    #[inline]
    pub(super) fn regime(&self, pair: [BodyId; 2]) -> Regime {
        let (a, b) = (self.regime_of(pair[0]), self.regime_of(pair[1]));
        if a.is_stepped() && !b.is_heap() { a } else { b }
    }

    /// What turning adds to the second body's velocity, as the first sees it, at the ends of some `arms`;
    /// and what it adds to the acceleration.
    pub(super) fn turning_at(&self, pair: [BodyId; 2], arms: [V; 2], time: f64) -> [V; 2] {
        let across = |[a, b]: [V; 2]| b.at_arm(arms[1]) - a.at_arm(arms[0]);
        let velocities = pair.map(|id| self.bodies.angular_velocity(id, time));
        [across(velocities), across(pair.map(|id| self.bodies.angular_acceleration(id)))]
    }

    /// Whether either cannot be moved.
    #[inline]
    pub(super) fn has_ground(&self, pair: [BodyId; 2]) -> bool {
        pair.iter().any(|&id| !self.bodies[id].is_movable())
    }

    #[inline]
    pub(super) fn can_turn(&self, pair: [BodyId; 2]) -> bool {
        self.bodies[pair[0]].can_turn() || self.bodies[pair[1]].can_turn()
    }

    #[inline]
    pub(super) fn restitution(&self, pair: [BodyId; 2]) -> f64 {
        let [a, b] = pair.map(|id| self.bodies.traits(id));
        let set = self.laws.overrides.find([a.class, b.class], |rule| rule.restitution);
        set.unwrap_or(a.restitution.min(b.restitution))
    }

    #[inline]
    pub(super) fn friction(&self, pair: [BodyId; 2]) -> f64 {
        let [a, b] = pair.map(|id| self.bodies.traits(id));
        let set = self.laws.overrides.find([a.class, b.class], |rule| rule.friction);
        set.unwrap_or(a.friction.max(b.friction))
    }

    #[inline]
    pub(super) fn rolling_resistance(&self, pair: [BodyId; 2]) -> f64 {
        let [a, b] = pair.map(|id| self.bodies.traits(id));
        let set = self.laws.overrides.find([a.class, b.class], |rule| rule.rolling_resistance);
        set.unwrap_or(a.extras.rolling_resistance.max(b.extras.rolling_resistance))
    }
}
