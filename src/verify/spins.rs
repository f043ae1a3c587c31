//! A body that nothing touches keeps its angular momentum, but for what its weight gives a pendulum, and turns as
//! that says.

use glam::{DMat3, DVec3};
use hecs::Entity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Finding;
use super::inertia::Inertia;
use super::links::Links;
use super::report::Faults;
use super::scene::Scene;
use super::track::{Track, is_push};
use super::turning::{Turning, axial, pose_of};
use crate::files::{counted, rounded};
use crate::geometry::{FEW_ULPS, Vector, VectorExt};
use crate::sim::{BodyState, Kind, LegStart, Name};

/// The error that a tick can leave in an angular velocity, as a share of it.
const ROUNDING: f64 = 1e-10;

/// The radians of one step of precession. The square of that is the step's error, as a share of the spin.
const STEP_TURN: f64 = 0.2;

/// A precessing body's momentum is rescaled as the tick of a hit ends, to make good the energy of its earlier steps. So that
/// may change it by this share of the most that it had in the tick, however little the hit has left.
const RESCALING: f64 = 1e-3;

/// Significant digits of a number in a fault.
const DIGITS: usize = 4;

pub(super) struct Spins {
    /// Each angular velocity, as the last tick ended.
    latest: FxHashMap<Entity, DVec3>,
    /// Those whose turning is given key by key.
    routed: FxHashSet<Name>,
    /// Bodies times ticks.
    count: u64,
    faults: Faults,
}

/// One body through one tick. One that contacts cannot turn counts as having a unit inertia.
struct Flight {
    inertia: Inertia,
    /// Of a pendulum: the arm from its pin to its centre of mass, in its own axes, and its weight.
    load: Option<[DVec3; 2]>,
    damping: f64,
    dt: f64,
}

/// A body's true turning at one time.
#[derive(Clone, Copy)]
struct Moment {
    time: f64,
    velocity: DVec3,
    pose: DMat3,
}

impl Spins {
    pub fn new<V: Vector>(bodies: &[BodyState<V>], routed: FxHashSet<Name>) -> Self {
        Self { latest: velocities(bodies), routed, count: 0, faults: Faults::default() }
    }

    pub fn see<V: Vector>(&mut self, scene: &Scene<'_, V>, links: &Links) {
        let tick = scene.tick;
        let earlier = std::mem::replace(&mut self.latest, velocities(&tick.bodies));
        if earlier.is_empty() || scene.is_scripted() {
            return;
        }
        let pushes = links.pairs().filter(|&pair| scene.pair(pair).is_some_and(is_push));
        // The supports of a body that breaks may have passed on more of the blow, in a contact too brief to log.
        let breaks =
            |pair: &[Entity; 2]| pair.iter().any(|&body| scene.track(body).is_some_and(Track::ends_gone));
        let hits = tick.hits().map(|pair| [pair.a.entity, pair.b.entity]);
        let touched: FxHashSet<Entity> = pushes.chain(hits.filter(breaks)).flatten().collect();
        let jammed: FxHashSet<Entity> = tick.jammed().map(|jam| jam.0).collect();
        for state in tick
            .bodies
            .iter()
            .filter(|state| !jammed.contains(&state.entity) && !self.routed.contains(&state.name))
        {
            let (Some(&start), Some(track)) = (earlier.get(&state.entity), scene.track(state.entity)) else {
                continue;
            };
            let (body, inertia) = (&track.actor.body, Inertia::of(track.actor));
            let damping = body.angular_damping.filter(|_| body.kind == Kind::Dynamic).map_or(0.0, |it| it.0);
            let weight = scene.laws.gravity_on(track.actor) * body.mass.0;
            let load = (track.actor.centre != V::ZERO).then(|| [track.actor.centre.to_3d(), weight.to_3d()]);
            let is_drawn = load.is_some() && body.attract.is_some();
            if is_drawn
                || track.is_jointed()
                || (touched.contains(&state.entity) && (inertia.is_some() || damping > 0.0))
            {
                continue;
            }
            let flight =
                Flight { inertia: inertia.unwrap_or(Inertia::UNIT), load, damping, dt: scene.laws.dt() };
            if let Some((time, what)) = flight.fault(track, start, state, *tick.span.end()) {
                self.faults.add_for_body(tick.number, time, &state.name, what);
            }
            self.count += 1;
        }
    }

    pub fn finish(self) -> Finding {
        let checked =
            format!("{} of a body turning freely, with its momentum kept", counted(self.count, "tick"));
        Finding { check: "spin", checked, skipped: None, faults: self.faults }
    }
}

fn velocities<V: Vector>(bodies: &[BodyState<V>]) -> FxHashMap<Entity, DVec3> {
    bodies.iter().filter_map(|body| Some((body.entity, axial(body.angular_velocity?.0)))).collect()
}

impl Flight {
    fn fault<V: Vector>(
        &self,
        track: &Track<'_, V>,
        start: DVec3,
        last: &BodyState<V>,
        end: f64,
    ) -> Option<(f64, String)> {
        let (mut known, mut is_hit, mut most) = (None::<Moment>, false, 0.0f64);
        let ends = track.legs.iter().skip(1).map(|leg| leg.time).chain([end]);
        for (leg, until) in track.legs.iter().zip(ends) {
            let turning = Turning::of(leg, leg.time)?;
            let with = |velocity: DVec3| Moment { time: leg.time, velocity, pose: turning.pose_at(0.0) };
            let mut now = with(if known.is_some() { axial(leg.turning_before) } else { start });
            if let Some(what) = known.and_then(|known| self.change_of_momentum(&known, &now, 0.0)) {
                return Some((leg.time, what));
            }
            if matches!(leg.start, LegStart::Hit { .. }) {
                (now, is_hit) = (with(turning.velocity_at(0.0)), true);
            }
            if until > leg.time && self.load.is_none() && !self.follows(&turning, &now, until - leg.time) {
                return Some((leg.time, "does not turn at its angular velocity".into()));
            }
            (known, most) = (Some(now), most.max(self.momentum(&now).length()));
        }
        let with = |time, velocity, pose| Moment { time, velocity, pose };
        let last = with(end, axial(last.angular_velocity?.0), pose_of(&last.rotation?));
        let rescaling = if is_hit && self.precesses() { RESCALING * most } else { 0.0 };
        if let Some(what) = self.change_of_momentum(&known?, &last, rescaling) {
            return Some((end, what));
        }
        let first = &track.legs[0];
        let first = with(first.time, start, pose_of(&first.spin?.rotation));
        (!is_hit && self.load.is_none() && !self.keeps_energy(&first, &last))
            .then(|| (end, "changes its energy of turning".into()))
    }

    /// What is wrong, if it changes by more than rounding and some `leeway`.
    fn change_of_momentum(&self, from: &Moment, to: &Moment, leeway: f64) -> Option<String> {
        let (duration, [arm, weight]) = (to.time - from.time, self.load.unwrap_or_default());
        let gain = ((from.pose + to.pose) * arm * 0.5).cross(weight) * duration;
        let wanted = (self.momentum(from) + gain * 0.5) * self.decay(duration) + gain * 0.5;
        let size = self.inertia.most() * from.velocity.length() + arm.length() * weight.length() * duration;
        let of_swing =
            self.load.map_or(0.0, |_| (from.velocity.length().max(to.velocity.length()) * duration).powi(2));
        let noise = (ROUNDING + self.damping_error() + of_swing) * size;
        let change = (self.momentum(to) - wanted).length();
        (change > noise + leeway || change.is_nan()).then(|| {
            let [change, whole] = [change, wanted.length()].map(|momentum| rounded(momentum, DIGITS));
            format!("has its angular momentum of {whole} changed by {change}, and nothing touches it")
        })
    }

    fn keeps_energy(&self, from: &Moment, to: &Moment) -> bool {
        let wanted =
            self.inertia.posed(from.pose).energy(from.velocity) * self.decay(to.time - from.time).powi(2);
        let noise = (ROUNDING + self.damping_error()) * self.inertia.most() * from.velocity.length_squared();
        (self.inertia.posed(to.pose).energy(to.velocity) - wanted).abs() <= noise
    }

    /// Whether a leg turns as the body truly does. In precession only the rate about the momentum is steady.
    fn follows(&self, turning: &Turning, truth: &Moment, duration: f64) -> bool {
        let speed = truth.velocity.length();
        let error = turning.velocity_at(0.5 * duration) - truth.velocity * self.decay(0.5 * duration);
        if !self.precesses() {
            return error.length() <= (ROUNDING + self.damping_error()) * speed;
        }
        let axis = self.momentum(truth).direction();
        let share = STEP_TURN.max(speed * duration).powi(2) + self.damping * self.dt;
        // A step's turn comes from orientations, and so has their rounding, however small it is.
        axis.map_or(error.length(), |axis| error.dot(axis).abs()) <= share * speed + FEW_ULPS / duration
    }

    fn momentum(&self, moment: &Moment) -> DVec3 {
        self.inertia.posed(moment.pose).momentum(moment.velocity)
    }

    fn precesses(&self) -> bool {
        self.inertia.only_moment().is_none()
    }

    fn decay(&self, duration: f64) -> f64 {
        (-self.damping * duration).exp()
    }

    /// Damping is followed tick by tick, with an error that falls with the square of a tick.
    fn damping_error(&self) -> f64 {
        (self.damping * self.dt).powi(2)
    }
}
