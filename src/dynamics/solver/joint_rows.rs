//! The rows of a joint. Every kind is a choice of directions, in each of which one law acts.
//!
//! Each row pushes the first body, and the second the other way. A row that turns acts at the joint's lever, so all rates are speeds.

use super::body::SolverBody;
use super::bulk::Bulk;
use super::contact_rows::Axes;
use super::problem::{Bound, Constraint, Constraints, Row};
use crate::dynamics::state::{
    Frame, Freedom, Joint, JointForces, JointId, JointLoad, JointPose, PRECISION, SETTLING_SECONDS,
    SMALL_DEPTH, State,
};
use crate::geometry::{Angular, Vector, VectorExt};

/// One joint of a solve.
pub(super) struct JointLink<V: Vector> {
    pub id: JointId,
    /// Places among the members. The first stands in for the world, with a zero Jacobian.
    pub members: [u32; 2],
    pub load: JointLoad<V>,
    frames: [Frame<V>; 2],
    /// The error that it is allowed.
    pub depth: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Law {
    Motor,
    Spring,
    /// The lower limit, which is 0, or the upper.
    Limit(usize),
    /// No motion at all.
    Fixed,
}

/// A law, with the force and the torque of a unit of its impulse.
#[derive(Clone, Copy)]
pub(super) struct JointRow<V> {
    pub law: Law,
    force: V,
    torque: V,
}

/// A joint, with its bodies as a solve sees them.
pub(super) struct JointRows<'a, V: Vector> {
    pub joint: &'a Joint<V>,
    pub link: &'a JointLink<V>,
    pub bodies: [SolverBody<V>; 2],
}

/// How far each of a joint's bodies moves in a step: its shift, the turn that its mean angular velocity suggests, and its true turn.
pub(super) type Moves<V> = [[V; 3]; 2];

impl<V: Vector> JointLink<V> {
    pub fn new(state: &State<V>, id: JointId, members: [u32; 2]) -> Self {
        Self { id, members, load: state.joints[id].load, frames: Default::default(), depth: 0.0 }
    }

    pub fn is_to_world(&self) -> bool {
        self.members[0] == self.members[1]
    }

    /// Where it holds its first body.
    pub fn anchor(&self) -> V {
        self.frames[0].position + self.load.pose.arms[0]
    }

    /// Finds how it lies at `now`. A limit that bears nothing, and has been left, is no longer held.
    #[inline]
    pub fn measure(&mut self, state: &State<V>, now: f64) {
        let (joint, load) = (&state.joints[self.id], &mut self.load);
        (self.frames, self.depth) = (joint.frames(&state.bodies, now), state.joint_tolerances(joint).depth);
        let pose = joint.pose(&self.frames, Some(state.angle_near(joint, now)));
        if joint.freedom == Freedom::Distance && pose.axis.dot(load.pose.axis) < 0.0 {
            // Its anchors have passed through each other.
            load.forces.spring = -load.forces.spring;
        }
        let (elapsed, is_stepped) =
            (state.clock.start() + now - load.time, state.regime(joint.pair()).is_stepped());
        let error = joint.error(&pose);
        load.tear = joint.tear(load, [error, self.depth], elapsed);
        let sag = if is_stepped { error } else { error.min(load.sag * (1.0 - elapsed / SETTLING_SECONDS)) };
        load.sag = if load.tear.is_none() && sag > PRECISION * self.depth { sag } else { 0.0 };
        (load.pose, load.time, load.is_unfinished) = (pose, state.clock.start() + now, false);
        let risen = self.depth * if is_stepped { SMALL_DEPTH } else { PRECISION };
        for side in 0..2 {
            let most = if load.forces.limits[side] == 0.0 { risen } else { self.depth };
            if joint.gap(side, &pose) > most {
                load.leave_limit(side);
            }
        }
    }

    /// `body` gives a member as the solve sees it.
    #[inline]
    pub fn rows<'a>(
        &'a self,
        state: &'a State<V>,
        body: impl Fn(usize) -> SolverBody<V>,
    ) -> JointRows<'a, V> {
        let second = if self.is_to_world() { SolverBody::default() } else { body(self.members[1] as usize) };
        JointRows {
            joint: &state.joints[self.id],
            link: self,
            bodies: [body(self.members[0] as usize), second],
        }
    }

    /// Has it rest on a limit.
    pub fn hold(&mut self, law: Law) {
        if let Law::Limit(side) = law {
            self.load.is_held[side] = true;
        }
    }
}

impl<V: Vector> JointRows<'_, V> {
    /// In the order of the laws. Rows that only turn are left out if neither body can be turned.
    #[inline(always)]
    pub fn list(&self) -> impl Iterator<Item = JointRow<V>> + Clone {
        let mut left = self.slots();
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let slot = (left != 0).then_some(left.trailing_zeros())?;
                left &= left - 1;
                Some(self.row(slot as usize))
            },
        )
    }

    /// A bit for each [row](Self::row) that it has.
    #[inline(always)]
    fn slots(&self) -> u32 {
        let (Joint { freedom, laws, .. }, [least, most]) = (self.joint, self.link.load.is_held);
        let bits = |flags: &[bool]| flags.iter().rfold(0, |bits, &flag| bits << 1 | u32::from(flag));
        let (turns, moving) = (self.bodies.iter().any(SolverBody::is_turned), (1 << V::DIM) - 1);
        let turning = if turns { (1 << (2 * V::DIM - 3)) - 1 } else { 0 };
        let along = bits(&[laws.motor.is_some(), laws.spring.is_some(), least, most]);
        let [along, moving, turning] = match freedom {
            Freedom::Hinge => [if turns { along } else { 0 }, moving, turning >> 1],
            Freedom::Slider => [along, moving >> 1, turning],
            Freedom::Socket => [along, moving, 0],
            Freedom::Weld => [along, moving, turning],
            Freedom::Rod(_) => [along, 1, 0],
            Freedom::Distance => [along, 0, 0],
            Freedom::Lock(locks) => [along, moving & bits(&locks[0]), turning & bits(&locks[1])],
        };
        along | moving << 4 | turning << 7
    }

    /// The first four slots are along the coordinate. The next three keep the bodies from moving, and the last from turning.
    #[inline(always)]
    fn row(&self, slot: usize) -> JointRow<V> {
        let (Joint { freedom, lever, .. }, axis) = (self.joint, self.link.load.pose.axis);
        let direction = |index: usize, is_across: bool| match is_across {
            true => Axes::around(axis).tangents()[index],
            false => V::along_axis(index, 1.0),
        };
        let [force, torque] = match slot {
            0 => return self.along(Law::Motor),
            1 => return self.along(Law::Spring),
            2 | 3 => return self.along(Law::Limit(slot - 2)),
            4 if matches!(freedom, Freedom::Rod(_)) => [axis, V::ZERO],
            4..7 => [direction(slot - 4, *freedom == Freedom::Slider), V::ZERO],
            _ => [V::ZERO, direction(slot - 7, *freedom == Freedom::Hinge) * *lever],
        };
        JointRow { law: Law::Fixed, force, torque }
    }

    /// A row along the coordinate. That of a limit opens its gap.
    #[inline]
    pub fn along(&self, law: Law) -> JointRow<V> {
        let axis = self.link.load.pose.axis * if law == Law::Limit(1) { -1.0 } else { 1.0 };
        match self.joint.freedom {
            Freedom::Hinge => JointRow { law, force: V::ZERO, torque: axis * self.joint.lever },
            _ => JointRow { law, force: axis, torque: V::ZERO },
        }
    }

    #[inline]
    pub fn rate(&self, row: &JointRow<V>) -> f64 {
        self.rate_with(row, self.bodies.each_ref().map(|body| [body.velocity, body.angular_velocity]))
    }

    #[inline]
    fn rate_with(&self, row: &JointRow<V>, [a, b]: [[V; 2]; 2]) -> f64 {
        let arms = self.link.load.pose.arms;
        row.force.dot((a[0] + a[1].at_arm(arms[0])) - (b[0] + b[1].at_arm(arms[1])))
            + row.torque.dot(a[1] - b[1])
    }

    /// The distance of which a row has the rate: an error, a limit's gap, or a spring's stretch.
    #[inline]
    pub fn distance(&self, row: &JointRow<V>) -> f64 {
        self.distance_at(row, &self.link.load.pose)
    }

    #[inline]
    fn distance_at(&self, row: &JointRow<V>, pose: &JointPose<V>) -> f64 {
        match row.law {
            Law::Motor => 0.0,
            Law::Spring => {
                (pose.coordinate - self.joint.laws.spring.map_or(0.0, |it| it.rest)) * self.joint.scale()
            }
            Law::Limit(side) => self.joint.gap(side, pose),
            Law::Fixed => row.force.dot(pose.linear_error) + row.torque.dot(pose.angular_error),
        }
    }

    /// For any row: how much more its distance grows, as the bodies make some `moves`, than its rate says.
    #[inline]
    pub fn curvature(&self, moves: Moves<V>) -> impl Fn(&JointRow<V>) -> f64 {
        let (joint, link, straight) = (self.joint, self.link, moves.map(|[shift, turn, _]| [shift, turn]));
        let moved = |side: usize| {
            let (frame, [shift, _, turn]) = (&link.frames[side], moves[side]);
            Frame { position: frame.position + shift, rotation: frame.rotation.turned(turn) }
        };
        let angle = (link.load.is_held != [false; 2])
            .then(|| link.load.pose.coordinate + joint.rate(&link.load.pose, straight));
        let mut end = joint.pose(&[moved(0), moved(1)], angle);
        if matches!(joint.freedom, Freedom::Lock(_)) {
            (end.linear_error, end.angular_error) = (moves[0][0], moves[0][2]);
        }
        move |row| match row.law {
            Law::Motor | Law::Spring => 0.0,
            _ => self.distance_at(row, &end) - self.distance(row) - self.rate_with(row, straight),
        }
    }

    /// For any row: the mean rate of its distance over some `duration`, if the bodies keep their velocities.
    #[inline]
    pub fn mean_rate(&self, duration: f64) -> impl Fn(&JointRow<V>) -> f64 {
        let steady = |body: &SolverBody<V>| [body.velocity, body.angular_velocity, body.angular_velocity];
        let curvature =
            self.curvature(self.bodies.each_ref().map(|body| steady(body).map(|it| it * duration)));
        move |row| self.rate(row) + curvature(row) / duration
    }

    /// The force that a row last had.
    #[inline]
    pub fn force(&self, row: &JointRow<V>) -> f64 {
        let load = &self.link.load.forces;
        match row.law {
            Law::Motor => load.motor,
            Law::Spring => load.spring,
            Law::Limit(side) => load.limits[side],
            Law::Fixed => load.force.dot(row.force) + load.torque.dot(row.torque) / self.joint.lever.powi(2),
        }
    }

    /// The forces with which some of its `rows` have these `sizes`. It takes no more of those than it needs.
    #[inline(always)]
    pub fn forces_of(
        &self,
        rows: impl Iterator<Item = JointRow<V>>,
        sizes: impl Iterator<Item = f64>,
    ) -> JointForces<V> {
        let mut forces = JointForces::default();
        for (row, size) in rows.zip(sizes) {
            match row.law {
                Law::Motor => forces.motor = size,
                Law::Spring => forces.spring = size,
                Law::Limit(side) => forces.limits[side] = size,
                Law::Fixed => {
                    (forces.force, forces.torque) =
                        (forces.force + row.force * size, forces.torque + row.torque * size)
                }
            }
        }
        forces
    }

    /// Whether it breaks under the `impulses` that some of its `rows` give at one instant.
    #[inline]
    pub fn is_broken_by(
        &self,
        rows: impl Iterator<Item = JointRow<V>>,
        impulses: impl Iterator<Item = f64>,
    ) -> bool {
        let impulse = self.joint.wrench(&self.forces_of(rows, impulses), &self.link.load.pose)[0];
        self.link.load.is_broken || impulse.length() > self.joint.laws.breaking_impulse
    }

    /// The whole force and torque that it last had.
    #[inline]
    pub fn wrench(&self) -> [V; 2] {
        self.joint.wrench(&self.link.load.forces, &self.link.load.pose)
    }

    /// The rate that the motor aims for, and its greatest force. One with no limit stops at the joint's.
    #[inline]
    pub fn motor(&self) -> [f64; 2] {
        let ([speed, force], scale) = (self.joint.laws.motor.unwrap_or_default(), self.joint.scale());
        let is_stopped = force.is_infinite() && self.link.load.is_held[usize::from(speed > 0.0)];
        [if is_stopped { 0.0 } else { speed * scale }, force / scale]
    }

    /// The spring's stiffness and damping.
    #[inline]
    pub fn spring(&self) -> [f64; 2] {
        let law = self.joint.laws.spring.map_or([0.0; 2], |it| [it.stiffness, it.damping]);
        law.map(|it| it / self.joint.scale().powi(2))
    }

    /// What a unit impulse adds to a row's rate, if nothing else holds the bodies.
    #[inline]
    pub fn inverse_mass(&self, row: &JointRow<V>) -> f64 {
        let [a, b] = self.wrenches([row.force, row.torque], self.link.load.pose.arms);
        self.rate_with(row, [self.bodies[0].response(a[0], a[1]), self.bodies[1].response(b[0], b[1])])
    }

    /// What a force and a torque at the ends of some `arms` are to each body, about its position.
    #[inline]
    pub fn wrenches(&self, [force, torque]: [V; 2], arms: [V; 2]) -> [[V; 2]; 2] {
        [[force, torque + arms[0].moment(force)], [-force, -torque - arms[1].moment(force)]]
    }

    /// Adds a row with a `bias`, an `impulse` to warm start from, and a `tolerance`.
    #[inline]
    pub fn add<const N: usize>(
        &self,
        to: &mut impl Constraints<N>,
        row: &JointRow<V>,
        bound: Bound,
        [bias, impulse, tolerance]: [f64; 3],
    ) {
        let (wrenches, [a, b]) =
            (self.wrenches([row.force, row.torque], self.link.load.pose.arms), &self.bodies);
        let jacobian =
            [a.jacobian(wrenches[0][0], wrenches[0][1]), b.jacobian(wrenches[1][0], wrenches[1][1])];
        let mobility = a.mobility().powi(2) + b.mobility().powi(2);
        to.add(self.link.members, [Row { jacobian, bias, impulse }], bound, [mobility, tolerance]);
    }

    /// The rows that can give an impulse at one instant. A spring cannot, nor a motor with a limit to its force.
    #[inline(always)]
    pub fn list_rigid(&self) -> impl Iterator<Item = JointRow<V>> + Clone {
        self.list().filter(|row| {
            row.law != Law::Spring && (row.law != Law::Motor || self.joint.laws.has_unlimited_motor())
        })
    }

    /// The same without any motor.
    #[inline(always)]
    pub fn list_passive(&self) -> impl Iterator<Item = JointRow<V>> + Clone {
        self.list().filter(|row| !matches!(row.law, Law::Spring | Law::Motor))
    }

    /// Adds one whose rate an impact does not change. A limit that opens is let be, since a push on it would add energy.
    pub fn add_unchanged<const N: usize>(
        &self,
        to: &mut impl Constraints<N>,
        row: &JointRow<V>,
        tolerance: f64,
        bulk: &Bulk,
    ) {
        let opening = if matches!(row.law, Law::Limit(_)) { self.rate(row).max(0.0) } else { 0.0 };
        if opening > self.link.depth / SETTLING_SECONDS {
            self.add_slack(to, row, tolerance);
        } else {
            self.add_rigid(to, row, [opening, tolerance], bulk);
        }
    }

    /// Adds one that keeps its place among the rows, and gives no impulse.
    pub fn add_slack<const N: usize>(&self, to: &mut impl Constraints<N>, row: &JointRow<V>, tolerance: f64) {
        self.add(to, row, Bound::Motor { limit: 0.0 }, [0.0, 0.0, tolerance]);
    }

    /// Adds one that is rigid.
    #[inline]
    pub fn add_rigid<const N: usize>(
        &self,
        to: &mut impl Constraints<N>,
        row: &JointRow<V>,
        [bias, tolerance]: [f64; 2],
        bulk: &Bulk,
    ) {
        let bound = match row.law {
            Law::Motor => Bound::Motor { limit: self.stalling_impulse(bulk) },
            Law::Limit(_) => Bound::Push { least: -tolerance, most: bias.max(0.0) + tolerance },
            Law::Fixed | Law::Spring => Bound::Fixed { compliance: self.compliance(bulk) },
        };
        self.add(to, row, bound, [bias, 0.0, tolerance]);
    }
}

/// Whether the motor among a joint's `rows` has given all that it can. It takes one of the `constraints` for each row.
#[inline]
pub(super) fn motor_stalls<'a, V>(
    rows: impl Iterator<Item = JointRow<V>>,
    constraints: impl Iterator<Item = &'a Constraint>,
) -> bool {
    rows.zip(constraints).filter(|(row, constraint)| row.law == Law::Motor && !constraint.holds).count() > 0
}

/// Whether some `joints` close a loop, so that their rows may be redundant. All bodies with no mobility count as one.
pub(super) fn has_loop<V: Vector>(joints: &[JointLink<V>], mobilities: &[f64]) -> bool {
    if joints.len() < 2 {
        return false;
    }
    let (ground, mut parents) = (mobilities.len(), Vec::from_iter(0..=mobilities.len()));
    joints.iter().any(|link| {
        let [a, b] = [0, 1].map(|side| {
            let place = link.members[side] as usize;
            let is_ground = mobilities[place] == 0.0 || (side == 1 && link.is_to_world());
            let mut root = if is_ground { ground } else { place };
            while parents[root] != root {
                parents[root] = parents[parents[root]];
                root = parents[root];
            }
            root
        });
        parents[b] = a;
        a == b
    })
}
