//! Joints in a direct step, which is RATTLE as for [contacts](super::rattle), and how long a step they allow.

use super::body::SolverBody;
use super::bulk::{Bulk, Drive};
use super::joint_rows::{JointLink, JointRow, JointRows, Law};
use super::problem::{Bound, Problem};
use crate::dynamics::narrow_phase::{TURN_A_STEP, turn_a_step};
use crate::dynamics::state::{Freedom, JointLoad, JointPose, SETTLING_SECONDS, SMALL_DEPTH, State, TOUCHING};
use crate::geometry::{Angular, Vector};

/// However stiff its spring or great its load, a joint asks for no more steps in a tick. Longer ones are stable for a spring.
/// A load that needs more, as in a chain that is drawn straight, is left to substeps, where it gives.
pub(super) const MAX_STIFF_STEPS: f64 = 64.0;

/// This many steps in a tick time an event as well as is promised.
pub(super) const TIMING_STEPS: f64 = 4.0;

impl<V: Vector> JointLink<V> {
    /// Measures it at `now`, and moves half of the impulse that it has given in its step to where it now is. Returns what that
    /// adds to the velocities of each of its bodies.
    #[inline]
    pub fn finish_step(
        &mut self,
        state: &State<V>,
        now: f64,
        body: impl Fn(usize) -> SolverBody<V>,
    ) -> [[V; 2]; 2] {
        let JointLoad { forces, pose, time, is_unfinished, .. } = self.load;
        self.measure(state, now);
        let half = 0.5 * (self.load.time - time).clamp(0.0, state.clock.dt);
        if !is_unfinished || half == 0.0 {
            return [[V::ZERO; 2]; 2];
        }
        let rows = self.rows(state, &body);
        let turned = rows.forces_of(rows.list(), rows.list().map(|row| rows.force(&row)));
        let wrenches =
            |forces, pose: &JointPose<V>| rows.wrenches(rows.joint.wrench(forces, pose), pose.arms);
        let (before, after) = (wrenches(&forces, &pose), wrenches(&turned, &self.load.pose));
        let gain = |side: usize| {
            let added = |part: usize| (after[side][part] - before[side][part]) * half;
            rows.bodies[side].response(added(0), added(1))
        };
        let gains = [gain(0), gain(1)];
        self.load.forces = turned;
        gains
    }

    /// The steps a second that it needs while a torn joint drags its bodies at some `speed`. Its rows do not foresee that turn, so
    /// its anchors stray by half the turn's square of the lever, and may by a [small depth](SMALL_DEPTH).
    pub fn dragging_rate(&self, state: &State<V>, speed: f64) -> f64 {
        speed / (2.0 * SMALL_DEPTH * self.depth * state.joints[self.id].lever).sqrt()
    }
}

impl<V: Vector> JointRows<'_, V> {
    /// Whether it moves off a limit so fast that it would rise clear against its load.
    pub fn leaves_limit(&self, side: usize) -> bool {
        let (row, depth) = (self.along(Law::Limit(side)), self.link.depth);
        let rate = self.rate(&row);
        rate > depth / SETTLING_SECONDS
            && rate * rate > 2.0 * self.force(&row) * self.inverse_mass(&row) * depth
    }

    /// The rate that a row should not have now, and that an impulse takes away. A motor that lags is left so, unless it has the full `drive`.
    #[inline]
    pub fn rate_to_stop(&self, row: &JointRow<V>, drive: Drive) -> f64 {
        match row.law {
            Law::Motor if self.link.load.may_lag && drive != Drive::Full => 0.0,
            Law::Motor => self.rate(row) - self.motor()[0],
            _ => self.rate(row),
        }
    }

    /// The share of its error that a step of some `length` makes up: its allowed error in each tick, and the rest and any
    /// [sag](JointLoad::sag) gently.
    #[inline]
    pub fn share_made_up(&self, length: f64, dt: f64) -> f64 {
        let JointLink { load, depth, .. } = self.link;
        let (error, most) = (self.joint.error(&load.pose), depth * (length / dt).max(TOUCHING));
        let at_once = if load.sag > 0.0 { most.min(error - load.sag) } else { most };
        (at_once / error + length / SETTLING_SECONDS).min(1.0)
    }

    /// Adds the rows of a step of some `length`, which begins with these bodies. `later` has them as it would end with no forces.
    /// It makes up a `share` of its error. That must be the same for all joints, or those of a loop would ask for the impossible.
    pub fn add_step<const N: usize>(
        &self,
        problem: &mut Problem<N>,
        later: &Self,
        [length, tolerance, share]: [f64; 3],
        (bulk, dt): (&Bulk, f64),
    ) {
        for ref row in self.list() {
            // The mean of its rates now and at the end must take it to where it should be.
            let (rates, distance) = (self.rate(row) + later.rate(row), self.distance(row));
            let bias_for = |rise: f64| rates - 2.0 * rise / length;
            let (bound, bias) = match row.law {
                Law::Fixed => {
                    (Bound::Fixed { compliance: self.compliance(bulk) }, bias_for(-distance * share))
                }
                Law::Limit(_) => {
                    let rise = if distance > 0.0 { distance } else { distance * share };
                    (Bound::Push { least: -tolerance, most: tolerance }, bias_for(-rise))
                }
                Law::Motor => (
                    Bound::Motor { limit: self.motor_force(bulk, dt) * length },
                    later.rate(row) - self.motor()[0],
                ),
                // The implicit midpoint rule, which keeps a spring's energy however stiff it is.
                Law::Spring => {
                    let [stiffness, damping] = self.spring();
                    let resistance = 0.5 * stiffness * length + damping;
                    let compliance = 2.0 / (resistance * length);
                    (Bound::Spring { compliance }, rates + 2.0 * stiffness * distance / resistance)
                }
            };
            later.add(problem, row, bound, [bias, self.force(row) * length, tolerance]);
        }
    }

    /// The angular speed of whatever its rows follow, and the distance at which that acts.
    fn turning(&self, state: &State<V>) -> [f64; 2] {
        let (joint, load) = (self.joint, &self.link.load);
        if joint.freedom == Freedom::Distance && joint.laws.spring.is_none() && !load.is_held[1] {
            return [0.0, joint.lever];
        }
        let of_body = |(side, id)| {
            let spin: V = self.bodies[side as usize].angular_velocity;
            let precesses = state.bodies.rotor(id).is_some_and(|rotor| rotor.precesses);
            match joint.freedom {
                _ if precesses || load.pose.arms[side as usize] != V::ZERO => spin.length(),
                Freedom::Hinge => spin.bracket(load.pose.axis).length(),
                Freedom::Slider | Freedom::Weld => spin.length(),
                _ => 0.0,
            }
        };
        let spin = (0u8..).zip(joint.bodies()).map(of_body).fold(0.0, f64::max);
        let relative =
            self.bodies[0].velocity_at(load.pose.arms[0]) - self.bodies[1].velocity_at(load.pose.arms[1]);
        if joint.freedom == Freedom::Slider && spin > 0.0 {
            // Its arm changes as it turns. This speed gives a fixed arm as great a third derivative.
            let reach = joint.lever.max(load.pose.arms[1].length());
            let sliding = relative.length() / reach;
            return [libm::cbrt(spin * (spin * spin + 3.0 * sliding * (spin + 2.0 * sliding))), reach];
        }
        let (Freedom::Rod(_) | Freedom::Distance) = joint.freedom else { return [spin, joint.lever] };
        let swing = load.pose.axis.moment(relative).length() / self.length();
        [spin.max(swing), joint.lever.max(load.pose.coordinate)]
    }

    /// Of a joint between two points. A spring's may pass through zero, where its direction does not matter.
    fn length(&self) -> f64 {
        let least = self.joint.laws.spring.map_or(self.link.depth, |_| self.joint.lever);
        self.link.load.pose.coordinate.max(least)
    }

    /// The steps a second in which its anchors stray from their parabolas by only a small part of its allowed error.
    #[inline]
    pub fn turning_rate(&self, state: &State<V>) -> f64 {
        let [speed, reach] = self.turning(state);
        if speed > 0.0 { speed / turn_a_step(self.link.depth, reach) } else { 0.0 }
    }

    /// The same for legs that are chords. Those stray by the square of the turn, over 8, of the reach, and may by half of the error.
    #[inline]
    pub fn chord_rate(&self, state: &State<V>) -> f64 {
        let [speed, reach] = self.turning(state);
        speed * (0.25 * reach / self.link.depth).sqrt()
    }

    /// The steps a second that time a break, once it bears half of its breaking force.
    #[inline]
    pub fn breaking_rate(&self, dt: f64) -> f64 {
        let is_near = 2.0 * self.wrench()[0].length() > self.joint.laws.breaking_force;
        if is_near { TIMING_STEPS / dt } else { 0.0 }
    }

    /// The steps a second that follow its spring. Its period is then right to the square of [`TURN_A_STEP`], over 12.
    #[inline]
    pub fn spring_rate(&self, dt: f64) -> f64 {
        self.joint.laws.spring.map_or(0.0, |_| {
            let [stiffness, damping] =
                self.spring().map(|it| it * self.inverse_mass(&self.along(Law::Spring)));
            (stiffness.sqrt() / TURN_A_STEP).max(damping).min(MAX_STIFF_STEPS / dt)
        })
    }

    /// The steps a second that are stable under its load, or under a force of at `most` so much.
    ///
    /// A load makes a joint stiff across its line, as tension does a string, and a step takes that into account only once it has
    /// ended. So no step may be longer than a radian of such a swing. The [pull on its arms](Self::tension) may be followed in
    /// several `parts` of a step.
    #[inline]
    pub fn load_rate(&self, state: &State<V>, most: f64, parts: f64) -> f64 {
        let (joint, load, wrench) = (self.joint, &self.link.load, self.wrench());
        let (force, torque) = (wrench[0].length().min(most), wrench[1].length().min(most * joint.lever));
        let mut squared = 0.0;
        for (side, id) in joint.bodies().enumerate() {
            let ([linear, angular], arm) =
                (self.bodies[side].inverse_masses(), load.pose.arms[side].length());
            let across = match joint.freedom {
                Freedom::Slider => force * arm,
                _ => load.pose.arms[side].bracket(wrench[0]).length().min(force * arm),
            };
            // A body that hangs by this joint alone can only turn about it, which is harder.
            let hangs = state.joints.of_body(id).len() == 1
                && self.bodies[1 - side].mobility() == 0.0
                && linear > 0.0;
            let angular = if hangs { angular / (1.0 + angular * arm * arm / linear) } else { angular };
            squared += (across.max(force * arm / (parts * parts)) + if V::DIM == 3 { torque } else { 0.0 })
                * angular;
            if let Freedom::Rod(_) | Freedom::Distance = joint.freedom {
                squared += 2.0 * force * (linear + angular * arm * arm) / self.length();
            }
        }
        squared.sqrt()
    }

    /// The part of its force that pulls one body's arm outwards, as a multiple of that arm. A slider's turns with the body, and
    /// does not count.
    #[inline]
    pub fn tension(&self, side: usize) -> f64 {
        let arm = self.link.load.pose.arms[side];
        let pull = self.wrench()[0].dot(arm) * [1.0, -1.0][side];
        if pull > 0.0 && self.joint.freedom != Freedom::Slider { pull / arm.length_squared() } else { 0.0 }
    }
}
