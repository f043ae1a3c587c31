//! What next happens to a contact that turns.
//!
//! Its pair is not swept. The solver has kept its points apart, and the true shapes are looked at only as the leg
//! begins and ends. A search is made only if they may be too deep, or too far apart.

use super::manifolds::plane_of;
use super::prediction::{Change, Delayed, Meeting};
use super::resting::{earliest, end_of_slip, sinking};
use crate::dynamics::state::{
    BodyId, Contact, LEAST_SINKING, MAX_ITERATIONS, ManifoldPoint, PRECISION, Placement, ReferenceFrame,
    Regime, SINK_DEPTH, SINKING, STEPPED_DEPTH, State,
};
use crate::geometry::{
    ContactPoint, PairQuery, Path, Posed, Rotation, SAME_FACE, Separation, SubShape, Vector, fall_time,
    first_sinking, relative_motion,
};

/// The most radians that a pair turns, or a spring swings, in one direct step. Outside a heap, a pair's step ends at twice
/// that in any case.
pub(crate) const TURN_A_STEP: f64 = 0.1;

type Rotations<V> = [Option<Rotation<V>>; 2];

/// The radians that a pair may turn in one direct step. Its points stray from their parabolas by the cube of that, over
/// 6, of their `reach`.
#[inline]
pub(crate) fn turn_a_step(depth: f64, reach: f64) -> f64 {
    let cube = 0.5 * depth / reach;
    if cube < TURN_A_STEP.powi(3) { libm::cbrt(cube) } else { TURN_A_STEP }
}

/// How far a contact may sink, or drift apart, before it needs an event.
#[derive(Clone, Copy)]
struct Room {
    allowed: f64,
    /// The least that it may sink between two solves.
    least: f64,
    regime: Regime,
}

/// One contact, through what is left of its bodies' step.
struct Leg<'a, V> {
    contact: &'a Contact<V>,
    query: PairQuery<'a, V>,
    room: Room,
}

/// Whether a contact that has just been solved moves too little for anything to happen to it in `duration`.
#[inline]
pub(super) fn turning_contact_persists<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contact: &Contact<V>,
    (sides, path): ([Posed<'_, V>; 2], &Path<V>),
    duration: f64,
) -> bool {
    let start = state.clock.end() - duration;
    let Some(frame) = contact.frame.as_ref().filter(|frame| frame.measured[1] >= start - state.clock.noise())
    else {
        return false;
    };
    let room = Room::of(contact, state.regime(pair));
    let travel = travel(relative_motion(sides, path, duration, frame.viewer, frame.spread), duration);
    let is_steady = |point: &ManifoldPoint<V>| !point.slips && (!point.is_lifted || point.gap > travel);
    let turn = || (sides[0].top_speed(duration) + sides[1].top_speed(duration)) * duration;
    room.holds(frame, frame.measured[0], travel)
        && (room.regime.is_heap() || (contact.points.iter().all(is_steady) && turn() < 2.0 * TURN_A_STEP))
}

/// How far a point can go in `duration`, given bounds on its speed and its acceleration.
#[inline]
fn travel([speed, bend]: [f64; 2], duration: f64) -> f64 {
    (speed + 0.5 * bend * duration) * duration
}

#[inline]
pub(super) fn next_of_turning<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contact: &Contact<V>,
    query: &PairQuery<'_, V>,
) -> Option<Delayed<V>> {
    let room = Room::of(contact, state.regime(pair));
    let mut leg = Leg { contact, query: query.touching_along(contact.normal), room };
    let ends = pair.iter().filter_map(|&id| state.contacts.step(id)).map(|step| step.until);
    let cut =
        ends.filter(|&until| until < state.clock.dt).reduce(f64::min).map(|it| state.clock.horizon() - it);
    leg.query.duration = (query.duration - cut.unwrap_or(0.0)).max(0.0);

    let (rotations, upright) = (query.rotations(0.0), Rotation::default());
    let placement = Placement::of(query.relative.position, &rotations, &upright);
    let has_events = !room.regime.is_heap() && pair.iter().any(|&id| state.bodies[id].is_movable());
    let frame = contact.frame.as_ref();
    let motion = frame.map_or([f64::INFINITY; 2], |frame| leg.motion(frame));
    let reach = travel(motion, leg.query.duration);
    let first = frame
        .filter(|_| has_events)
        .and_then(|frame| next_of_points(state, pair, (contact, frame), query, (&placement, reach)));
    let first = first.filter(|change| change.0 <= leg.query.duration);
    leg.query.duration = first.map_or(leg.query.duration, |change| change.0);
    if frame
        .is_some_and(|frame| room.holds(frame, frame.drift(&placement), travel(motion, leg.query.duration)))
    {
        return first;
    }
    let [parts, sinks] = leg.search(rotations, motion);
    let changes = [(parts, Change::Separate(contact.subshape)), (sinks, sinking(state, pair, contact))];
    earliest(changes, leg.query.duration).or(first)
}

impl Room {
    #[inline]
    fn of<V: Vector>(contact: &Contact<V>, regime: Regime) -> Self {
        Self {
            allowed: SINK_DEPTH * contact.allowed_depth(regime.is_heap()),
            least: LEAST_SINKING * contact.depth,
            regime,
        }
    }

    /// The gap at which it is solved again, if it now has this one.
    #[inline]
    fn floor_under(&self, gap: f64) -> f64 {
        let step = (SINKING * (self.allowed + gap.min(0.0))).max(self.least);
        let stepped =
            if self.regime.is_stepped() { -(STEPPED_DEPTH / SINK_DEPTH) * self.allowed } else { 0.0 };
        (gap.min(0.0) - step).min(stepped)
    }

    /// Whether a pair needs no look, if it has moved by `drift` since its `frame` was found, and has yet to `travel` so far.
    #[inline]
    fn holds<V>(&self, frame: &ReferenceFrame<V>, drift: f64, travel: f64) -> bool {
        let least = frame.least_gap - drift;
        least - travel >= self.floor_under(least) && frame.gap + drift + travel <= self.allowed
    }
}

impl<V: Vector> Leg<'_, V> {
    /// Bounds on the speed and the acceleration of one body's points, as the other sees them.
    #[inline]
    fn motion(&self, frame: &ReferenceFrame<V>) -> [f64; 2] {
        relative_motion(
            self.query.sides(),
            &self.query.relative,
            self.query.duration,
            frame.viewer,
            frame.spread,
        )
    }

    /// At least the second derivative of any point's gap. A plane that turns as it passes the viewer adds a Coriolis term.
    #[inline]
    fn bend(&self, frame: &ReferenceFrame<V>, [speed, bend]: [f64; 2]) -> f64 {
        if frame.side == frame.viewer { bend } else { bend + 2.0 * self.query.top_angular_speed() * speed }
    }

    /// When it is first too far apart, and when too deep.
    fn search(&self, first: Rotations<V>, motion: [f64; 2]) -> [Option<f64>; 2] {
        let (Self { contact, query, room }, frame) = (self, self.contact.frame.as_ref());
        let (rotations, surface) = ([first, query.rotations(query.duration)], contact.surface);
        // How far a point may stray from its chord. A direct solve has allowed for that where it would sink,
        // but not for a thin wall, which must stay within its margin, nor for a contact that is deep.
        let sag =
            frame.map_or(f64::INFINITY, |frame| self.bend(frame, motion) * query.duration.powi(2) / 8.0);
        let has_room =
            query.rounding.margin == 0.0 && frame.is_some_and(|frame| frame.least_gap > -0.5 * room.allowed);
        let dip = if !room.regime.is_stepped() && has_room { 0.0 } else { sag };
        let ends = |part: SubShape| {
            [
                query.separation_at(part, 0.0, &rotations[0]),
                query.separation_at(part, query.duration, &rotations[1]),
            ]
        };
        let sinking_time = |part: SubShape, ends @ [start, _]: [Separation<V>; 2]| {
            let level = surface + room.floor_under(start.gap - surface);
            let margin = SINKING * (start.gap - level).min(room.allowed + level - surface).max(room.least);
            (!self.stays_above(part, ends, &rotations, level + dip))
                .then(|| first_sinking(query, part, level, margin))?
        };
        let (own @ [start, end], others) =
            (ends(contact.subshape), plane_of(query, contact).others(query.duration, 0.0));
        let sinks = others.into_iter().filter_map(|part| sinking_time(part, ends(part)));
        // The search for a parting may miss a rise of `precision`. A heap has room to spare, since its next solve ends
        // a contact that is only a little too far apart.
        let spare = (room.allowed - contact.depth).max(0.0);
        let precision = PRECISION * contact.depth + 0.25 * spare;
        let apart = surface + contact.depth + spare - 2.0 * precision;
        let is_aside = |found: Separation<V>| found.normal.dot(contact.normal) < SAME_FACE;
        // Along a straight line the gap is convex, so only turning and acceleration can make it peak between the ends.
        let swing =
            0.5 * query.duration * query.sides().iter().map(|it| it.rim_speed(query.duration)).sum::<f64>();
        let either = query.on_either_side();
        let distance = |found: Separation<V>, time: f64| {
            let found = if query.has_sliver() { either.separation(contact.subshape, time) } else { found };
            match V::DIM == 3 && found.gap > 0.0 && is_aside(found) {
                true => either.distance_of(contact.subshape, time).gap,
                false => found.gap,
            }
        };
        let farthest = distance(start, 0.0).max(distance(end, query.duration));
        let is_within_reach = || {
            let height = room.allowed - sag;
            farthest - surface + swing <= height || self.has_point_within(&rotations, height)
        };
        let parts = (farthest > apart || !is_within_reach())
            .then(|| either.first_gap_of(contact.subshape, apart, precision));

        let may_enter_seam = query.has_parts() || query.rounding.margin > 0.0;
        let in_seam = (start.gap.min(end.gap) < 0.0
            && (is_aside(start) || (may_enter_seam && is_aside(end))))
        .then(|| self.sinking_into_seam(&rotations))
        .flatten()
        // It may go on past the piece's rim, but only into the neighbour, which it has sunk into as well.
        .filter(|&time| end.gap < 0.0 || query.separation(contact.subshape, time).gap < 0.0);
        [parts.flatten(), sinks.chain(sinking_time(contact.subshape, own)).chain(in_seam).reduce(f64::min)]
    }

    /// A sharp tip in a seam is hardly inside either piece, however far it sinks. So its depth is taken along the normal. That
    /// gap is concave, so a chord of it reaches the floor first.
    fn sinking_into_seam(&self, [first, last]: &[Rotations<V>; 2]) -> Option<f64> {
        let Self { contact, query, .. } = self;
        let gap_at = |time: f64, rotations: &Rotations<V>| {
            let normal = self.carried(contact.normal, first, rotations);
            query.gap_along_at(contact.subshape, normal, time, rotations) - contact.surface
        };
        let (mut above, mut below) =
            ([0.0, gap_at(0.0, first)], [query.duration, gap_at(query.duration, last)]);
        // A corner that overhangs the face is no point of the manifold, and no solve would lift it.
        let overhang =
            Some(self.least_point_gap(first) - above[1]).filter(|&it| it > PRECISION * contact.depth);
        let floor = self.room.floor_under(above[1] + overhang.unwrap_or(0.0)) - overhang.unwrap_or(0.0);
        (below[1] < floor && above[1] > -contact.depth).then_some(())?;
        // A chord from the start would be far too early for a point that only curves in.
        for _ in 0..MAX_ITERATIONS {
            let half = [0.5 * below[0], gap_at(0.5 * below[0], &query.rotations(0.5 * below[0]))];
            if half[1] >= floor {
                above = half;
                break;
            }
            below = half;
        }
        Some(above[0] + (below[0] - above[0]) * (above[1] - floor) / (above[1] - below[1]))
    }

    /// That of the deepest point as the leg begins, with these `rotations`.
    fn least_point_gap(&self, rotations: &Rotations<V>) -> f64 {
        let (Self { contact, query, .. }, upright) = (self, Rotation::default());
        let Some(frame) = &contact.frame else { return f64::NEG_INFINITY };
        let placement = Placement::of(query.relative.position, rotations, &upright);
        let normal = frame.normal_at(&placement).unwrap_or(contact.normal);
        contact
            .points
            .iter()
            .map(|point| frame.locate(point, normal, &placement).1)
            .fold(f64::INFINITY, f64::min)
    }

    /// A normal that turns with the reference body, as the pair goes `from` some rotations `to` others.
    #[inline]
    fn carried(&self, normal: V, from: &Rotations<V>, to: &Rotations<V>) -> V {
        let carrier = self.contact.frame.as_ref().map_or(0, |frame| frame.side);
        from[carrier]
            .as_ref()
            .zip(to[carrier].as_ref())
            .map_or(normal, |(from, to)| to.apply(from.undo(normal)))
    }

    /// Whether one point is within a `height` of the reference body at both ends of the leg. Its distance is convex too.
    #[inline]
    fn has_point_within(&self, rotations: &[Rotations<V>; 2], height: f64) -> bool {
        let (Self { contact, query, .. }, upright) = (self, Rotation::default());
        let Some(frame) = &contact.frame else { return false };
        let ends = [
            Placement::of(query.relative.position, &rotations[0], &upright),
            Placement::of(query.relative.position_at(query.duration), &rotations[1], &upright),
        ];
        let normal = |end: usize| frame.normal_at(&ends[end]).unwrap_or(contact.normal);
        let (normals, queries) = ([normal(0), normal(1)], [*query, query.after(query.duration)]);
        contact.points.iter().any(|point| {
            let places = [0, 1].map(|end| frame.locate(point, normals[end], &ends[end]));
            // Its height above the plane is that distance only while it is over the face.
            let is_near = |(query, (arm, _)): (&PairQuery<'_, V>, (V, f64))| {
                query.reaches(frame.side, contact.subshape, query.origin() + arm, contact.surface + height)
            };
            places.iter().all(|place| place.1 <= height) && queries.iter().zip(places).all(is_near)
        })
    }

    /// Whether the plane that parts a sub-shape at one of the `ends` keeps it above a `level` at both, as it turns with the
    /// reference body. The gap along one plane is concave, so it is then so in between.
    #[inline]
    fn stays_above(
        &self,
        subshape: SubShape,
        ends: [Separation<V>; 2],
        rotations: &[Rotations<V>; 2],
        level: f64,
    ) -> bool {
        let holds_at_other = |own: usize| {
            let normal = self.carried(ends[own].normal, &rotations[own], &rotations[1 - own]);
            self.query.gap_along_at(subshape, normal, [self.query.duration, 0.0][own], &rotations[1 - own])
                >= level
        };
        ends[0].gap.min(ends[1].gap) >= level && (holds_at_other(0) || holds_at_other(1))
    }
}

/// The first landing of a point or end of a slip, or else when the pair has turned much further than was planned. No point
/// moves further than `reach`.
fn next_of_points<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    (contact, frame): (&Contact<V>, &ReferenceFrame<V>),
    query: &PairQuery<'_, V>,
    (placement, reach): (&Placement<'_, V>, f64),
) -> Option<Delayed<V>> {
    let normal = frame.normal_at(placement).unwrap_or(contact.normal);
    let located = |point: &ManifoldPoint<V>| frame.as_found(point, frame.locate(point, normal, placement));
    let landing = |point: ContactPoint<V>| {
        fall_time(
            point.gap.max(0.0),
            query.opening_at(point.arm, normal),
            query.acceleration_at(&point, normal),
        )
    };
    let stop = |point: ContactPoint<V>| {
        let (path, now) = (&query.relative, state.clock.horizon() - query.duration);
        let turning = pair.map(|id| state.bodies.angular_velocity(id, now));
        let convective = point.convective_acceleration([path.position, path.velocity], turning, normal);
        end_of_slip(state, pair, query, (normal, [point.arm, point.arm - path.position]), convective)
    };
    let [mut lands, mut stops] = [f64::INFINITY; 2];
    for point in contact.points.iter().filter(|it| it.is_lifted || it.slips) {
        let found = located(point);
        if point.is_lifted && found.gap <= reach {
            lands = lands.min(landing(found).unwrap_or(lands));
        }
        if point.slips {
            stops = stops.min(stop(found).unwrap_or(stops));
        }
    }
    let changes = [
        (Some(lands), Change::Meet(Meeting::at(contact.subshape, normal, false))),
        (Some(stops), Change::Stick(contact.subshape)),
        (query.time_to_turn(2.0 * TURN_A_STEP), Change::Turn),
    ];
    earliest(changes, query.duration)
}
