//! One joint: what it holds, how its bodies lie, and what it bears.

use std::f64::consts::{PI, TAU};

use super::{BodyId, BodySet, HEAP_SLOPS, PRECISION, SETTLING_SECONDS, SINK_DEPTH, SMALL_DEPTH, TOUCHING};
use crate::geometry::{Angular, Rotation, Vector, VectorExt, right_of};

/// What a joint leaves free.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Freedom {
    Hinge,
    Slider,
    Socket,
    Weld,
    /// All but the distance of its anchors, which is this.
    Rod(f64),
    /// All. Its coordinate is that distance, as for a rope or a spring.
    Distance,
    /// All but some axes of the world.
    Lock(Locks),
}

/// Whether a body may not move along each axis of the world, and whether it may not turn about each.
pub(crate) type Locks = [[bool; 3]; 2];

/// What acts along a joint's coordinate, and what breaks the joint. Angles are radians.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct JointLaws {
    /// The least and the most, which may be infinite.
    pub limits: [f64; 2],
    pub restitution: f64,
    /// Its speed, and its greatest force, which may be infinite.
    pub motor: Option<[f64; 2]>,
    pub spring: Option<SpringLaw>,
    pub breaking_force: f64,
    pub breaking_impulse: f64,
    /// Whether its bodies touch each other.
    pub collide: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SpringLaw {
    pub rest: f64,
    pub stiffness: f64,
    pub damping: f64,
}

/// Where a body is: the point that its path follows, and its rotation if it can turn. The default is the world's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Frame<V: Vector> {
    pub position: V,
    pub rotation: Rotation<V>,
}

/// One end of a joint, in its body's own axes: the anchor, the joint's axis, and a unit vector across that.
#[derive(Clone, Copy)]
struct Mount<V> {
    anchor: V,
    axis: V,
    across: V,
}

/// How a joint lies, in the world's axes. All is of the first body, as the second sees it.
#[derive(Clone, Copy, Default)]
pub(crate) struct JointPose<V> {
    /// From each body's position to where the joint's force acts on it.
    pub arms: [V; 2],
    /// That of its coordinate. A hinge's is angular.
    pub axis: V,
    pub coordinate: f64,
    /// How far it has moved, and turned, in the ways that are not free.
    pub linear_error: V,
    pub angular_error: V,
}

/// What a joint's rows give its first body.
#[derive(Clone, Copy, Default)]
pub(crate) struct JointForces<V> {
    /// Of the rows that keep it together.
    pub force: V,
    pub torque: V,
    /// Of the rows along its coordinate. For a hinge they act at its [lever](Joint::lever).
    pub limits: [f64; 2],
    pub motor: f64,
    pub spring: f64,
}

/// What the last solve left in a joint.
#[derive(Clone, Copy, Default)]
pub(crate) struct JointLoad<V> {
    /// The next solve is warm started from them.
    pub forces: JointForces<V>,
    /// Whether it rests on each limit. If not, a solve leaves that limit out, and reaching it is an impact.
    pub is_held: [bool; 2],
    /// When it was last measured, in seconds since the run began, and how it lay.
    pub time: f64,
    pub pose: JointPose<V>,
    /// Whether a direct step began then, and has yet to be finished.
    pub is_unfinished: bool,
    /// The direct steps a second that it last had, if it began with a tick.
    pub step_rate: f64,
    /// Whether it was made after the last solve.
    pub is_new: bool,
    /// Whether its motor may have fallen short of its speed. If not, an impulse keeps it to that speed.
    pub may_lag: bool,
    pub tear: Option<Tear>,
    /// The part of its error that substeps have left. To make that up quickly would throw its load.
    pub sag: f64,
    pub is_broken: bool,
}

/// A joint that has been [torn](is_torn), and has yet to draw together.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tear {
    Closing,
    /// Since it was last measured, it has come next to none of the way that it should have.
    Stuck,
}

#[derive(Clone)]
pub(crate) struct Joint<V> {
    pub a: BodyId,
    /// `None` is the world.
    pub b: Option<BodyId>,
    pub freedom: Freedom,
    pub laws: JointLaws,
    mounts: [Mount<V>; 2],
    /// About how far its bodies reach from its anchor. It turns angles into distances, so that all rows have one unit.
    pub lever: f64,
    pub load: JointLoad<V>,
    /// A hinge's angular speed and acceleration since it was measured, by which its whole turns are counted.
    pub turning: [f64; 2],
    /// When in this tick it is predicted to reach a limit, or to give too far.
    pub due: Option<f64>,
    /// Whether an island has it.
    pub is_taken: bool,
}

impl JointLaws {
    pub const NONE: Self = Self {
        limits: [f64::NEG_INFINITY, f64::INFINITY],
        restitution: 0.0,
        motor: None,
        spring: None,
        breaking_force: f64::INFINITY,
        breaking_impulse: f64::INFINITY,
        collide: false,
    };

    /// Whether it can give its bodies energy.
    pub fn drives(&self) -> bool {
        self.spring.is_some() || self.has_running_motor()
    }

    pub fn has_unlimited_motor(&self) -> bool {
        self.motor.is_some_and(|[_, force]| force.is_infinite())
    }

    pub fn has_running_motor(&self) -> bool {
        self.motor.is_some_and(|[speed, force]| speed != 0.0 && force > 0.0)
    }
}

impl<V> JointForces<V> {
    /// The size of those that can give energy.
    #[inline]
    pub fn driving(&self) -> f64 {
        self.motor.abs() + self.spring.abs()
    }
}

impl<V> JointLoad<V> {
    #[inline]
    pub fn leave_limit(&mut self, side: usize) {
        (self.is_held[side], self.forces.limits[side]) = (false, 0.0);
    }
}

impl<V: Vector> Frame<V> {
    #[inline(always)]
    pub fn of(bodies: &BodySet<V>, id: Option<BodyId>, time: f64) -> Self {
        let Some(id) = id else { return Self::default() };
        let rotation = bodies.rotor(id).map(|rotor| rotor.spin.rotation_at(time - bodies[id].since));
        Self { position: bodies[id].path_from(time).position, rotation: rotation.unwrap_or_default() }
    }
}

impl<V: Vector> Joint<V> {
    /// One that is made at `now`, with its `anchors` and its unit `axis` in the world.
    pub fn new(
        (bodies, now): (&BodySet<V>, f64),
        (a, b): (BodyId, Option<BodyId>),
        (freedom, laws): (Freedom, JointLaws),
        anchors: [V; 2],
        axis: V,
    ) -> Self {
        let across =
            if V::DIM == 2 { right_of(axis) } else { V::from_3d(axis.to_3d().any_orthonormal_vector()) };
        let mounts = [0, 1].map(|side| {
            let Frame { position, rotation } = Frame::of(bodies, [Some(a), b][side], now);
            let [anchor, axis, across] = [anchors[side] - position, axis, across].map(|it| rotation.undo(it));
            Mount { anchor, axis, across }
        });
        let load = JointLoad { is_new: true, ..JointLoad::default() };
        let (turning, due, is_taken) = Default::default();
        let mut joint = Self { a, b, freedom, laws, mounts, lever: 0.0, load, turning, due, is_taken };
        joint.find_lever(bodies);
        joint
    }

    /// Its bodies. The first stands in for the world.
    #[inline]
    pub fn pair(&self) -> [BodyId; 2] {
        [self.a, self.b.unwrap_or(self.a)]
    }

    pub fn bodies(&self) -> impl Iterator<Item = BodyId> + use<V> {
        std::iter::once(self.a).chain(self.b)
    }

    /// Follows a body whose own axes have been turned, and whose path has moved from one pivot to another.
    pub fn remount(&mut self, bodies: &BodySet<V>, id: BodyId, turn: &Rotation<V>, old_pivot: V) {
        let Mount { anchor, axis, across } = &mut self.mounts[usize::from(id != self.a)];
        *anchor = turn.apply(*anchor + old_pivot) - bodies.pivot(id);
        (*axis, *across) = (turn.apply(*axis), turn.apply(*across));
        self.find_lever(bodies);
    }

    fn find_lever(&mut self, bodies: &BodySet<V>) {
        let reach = |(id, mount): (BodyId, &Mount<V>)| {
            let size = bodies[id].collider.bounds().size().max_norm();
            bodies[id].is_movable().then(|| 0.5 * size + mount.anchor.length())
        };
        self.lever = self.bodies().zip(&self.mounts).filter_map(reach).reduce(f64::max).unwrap_or(1.0);
    }

    /// What turns its coordinate into a distance.
    #[inline]
    pub fn scale(&self) -> f64 {
        if self.freedom == Freedom::Hinge { self.lever } else { 1.0 }
    }

    /// The speed, as a distance a second, at which any motor would run.
    pub fn motor_speed(&self) -> f64 {
        self.laws.motor.map_or(0.0, |[speed, _]| speed.abs() * self.scale())
    }

    /// How far it is from its lower limit, which is `side` 0, or from its upper.
    #[inline]
    pub fn gap(&self, side: usize, pose: &JointPose<V>) -> f64 {
        (pose.coordinate - self.laws.limits[side]) * (self.scale() * [1.0, -1.0][side])
    }

    /// How far it is from any way in which it may lie.
    #[inline]
    pub fn error(&self, pose: &JointPose<V>) -> f64 {
        let beyond = (0..2).map(|side| -self.gap(side, pose)).fold(0.0, f64::max);
        pose.linear_error.length() + pose.angular_error.length() * self.lever + beyond
    }

    #[inline]
    pub fn has_limits(&self) -> bool {
        self.laws.limits.iter().any(|limit| limit.is_finite())
    }

    /// The sides on which it has a limit that it does not rest on.
    pub fn open_limits(&self) -> impl Iterator<Item = usize> {
        (0..2).filter(|&side| self.laws.limits[side].is_finite() && !self.load.is_held[side])
    }

    #[inline]
    pub fn frames(&self, bodies: &BodySet<V>, time: f64) -> [Frame<V>; 2] {
        [Frame::of(bodies, Some(self.a), time), Frame::of(bodies, self.b, time)]
    }

    /// About what a hinge's angle is, so many seconds after it was measured.
    #[inline]
    pub fn angle_after(&self, elapsed: f64) -> f64 {
        self.load.pose.coordinate + (self.turning[0] + 0.5 * self.turning[1] * elapsed) * elapsed
    }

    /// How it lies with its bodies in some `frames`. A hinge's angle is costly, and is found only if it is said to be `near`
    /// some value, within half a turn.
    #[inline(always)]
    pub fn pose(&self, frames: &[Frame<V>; 2], near: Option<f64>) -> JointPose<V> {
        let ([first, second], [a, b]) = ([&frames[0].rotation, &frames[1].rotation], &self.mounts);
        let arms = [first.apply(a.anchor), second.apply(b.anchor)];
        let apart = (frames[0].position - frames[1].position) + (arms[0] - arms[1]);
        let mut pose = JointPose { arms, linear_error: apart, ..JointPose::default() };
        match self.freedom {
            Freedom::Socket => {}
            Freedom::Lock(_) => pose = JointPose::default(),
            Freedom::Rod(_) | Freedom::Distance => {
                (pose.axis, pose.coordinate) =
                    (apart.direction().unwrap_or(self.mounts[1].axis), apart.length());
                let stretch =
                    if let Freedom::Rod(length) = self.freedom { pose.coordinate - length } else { 0.0 };
                pose.linear_error = pose.axis * stretch;
            }
            Freedom::Hinge | Freedom::Weld | Freedom::Slider => {
                let axes = [first.apply(a.axis), second.apply(b.axis)];
                let pole = if V::DIM == 2 { V::along_axis(0, 1.0) } else { axes[1] };
                let twist = || {
                    let across = [first.apply(a.across), second.apply(b.across)];
                    libm::atan2(across[1].moment(across[0]).dot(pole), across[1].dot(across[0]))
                };
                pose.angular_error = axes[1].bracket(axes[0]);
                if V::DIM == 3 && axes[0].dot(axes[1]) < 0.0 {
                    // Past a right angle the sine shrinks again, and upside down it would be no error at all.
                    let way = pose.angular_error.direction().unwrap_or(second.apply(b.across));
                    pose.angular_error = way * 2.0 - pose.angular_error;
                }
                if self.freedom == Freedom::Hinge {
                    (pose.axis, pose.coordinate) = (pole, near.map_or(0.0, |near| unwrapped(twist(), near)));
                } else {
                    pose.angular_error += pole * twist();
                }
                if self.freedom == Freedom::Slider {
                    (pose.axis, pose.coordinate) = (axes[1], apart.dot(axes[1]));
                    (pose.linear_error, pose.arms[1]) =
                        (apart - pose.axis * pose.coordinate, arms[1] + apart);
                }
            }
        }
        pose
    }

    /// The rate of its coordinate, given each body's velocity and angular velocity; or likewise from their accelerations.
    #[inline]
    pub fn rate(&self, pose: &JointPose<V>, [a, b]: [[V; 2]; 2]) -> f64 {
        pose.axis.dot(match self.freedom {
            Freedom::Hinge => a[1] - b[1],
            _ => (a[0] + a[1].at_arm(pose.arms[0])) - (b[0] + b[1].at_arm(pose.arms[1])),
        })
    }

    /// How torn it is with some `error`, of which it may have `depth`, so many seconds after it had some `load`.
    #[inline]
    pub fn tear(&self, load: &JointLoad<V>, [error, depth]: [f64; 2], elapsed: f64) -> Option<Tear> {
        let Some(known) = load.tear else { return is_torn(error, depth).then_some(Tear::Closing) };
        let last = self.error(&load.pose);
        let is_stuck = last - error < TOUCHING * last * elapsed / SETTLING_SECONDS;
        match elapsed > 0.0 {
            false => Some(known),
            true if is_stuck => is_torn(error, depth).then_some(Tear::Stuck),
            true => (error > PRECISION * depth).then_some(Tear::Closing),
        }
    }

    /// Whether a `load` is more than its breaking force.
    #[inline]
    pub fn is_overloaded(&self, JointLoad { forces, pose, .. }: &JointLoad<V>) -> bool {
        self.laws.breaking_force.is_finite()
            && self.wrench(forces, pose)[0].length() > self.laws.breaking_force
    }

    /// The size of a `load`, with its torque as a force at the lever.
    #[inline]
    pub fn burden(&self, JointLoad { forces, pose, .. }: &JointLoad<V>) -> f64 {
        let [force, torque] = self.wrench(forces, pose);
        force.length() + torque.length() / self.lever
    }

    /// The whole force and torque of some `forces`, about the anchor.
    #[inline]
    pub fn wrench(&self, forces: &JointForces<V>, pose: &JointPose<V>) -> [V; 2] {
        let along = pose.axis * (forces.limits[0] - forces.limits[1] + forces.motor + forces.spring);
        match self.freedom {
            Freedom::Hinge => [forces.force, forces.torque + along * self.lever],
            _ => [forces.force + along, forces.torque],
        }
    }
}

/// An `angle`, with the whole turns that bring it `near` another.
#[inline]
fn unwrapped(angle: f64, near: f64) -> f64 {
    if (near - angle).abs() < PI { angle } else { angle + ((near - angle) / TAU).round() * TAU }
}

/// How much more a soft joint with some `error` may give before it is solved again: a part of the room that is left. One that has
/// been torn apart has none, and gives as if it had all.
#[inline]
pub(crate) fn give_left(error: f64, depth: f64) -> f64 {
    let room = HEAP_SLOPS * depth - error;
    (SMALL_DEPTH * if room > 0.0 { room.min(depth) } else { depth }).max(PRECISION * depth)
}

/// How far a soft joint's `error` is into the last of its room, which a blow must win back. One that has been torn apart has none.
#[inline]
pub(crate) fn excess_error(error: f64, depth: f64) -> f64 {
    if is_torn(error, depth) { 0.0 } else { (error - SINK_DEPTH * HEAP_SLOPS * depth).max(0.0) }
}

/// Whether a joint has more `error` than any solve leaves, as after a teleport.
#[inline]
fn is_torn(error: f64, depth: f64) -> bool {
    error > HEAP_SLOPS * depth
}
