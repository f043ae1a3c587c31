//! Paths have no breaks, so the other checks see all of a body's motion. In flight they follow gravity and damping.

use std::fmt::Display;

use hecs::Entity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::links::Links;
use super::report::Faults;
use super::scene::Scene;
use super::track::Track;
use super::turning::{Turning, pose_of};
use super::{Finding, Tick};
use crate::actors::Actors;
use crate::files::{counted, rounded};
use crate::geometry::{Path, Rotation, Spin, Vector, VectorExt};
use crate::sim::{BodyState, Kind, Leg, LegStart};

/// The error of following a path, as a share of the coordinates involved.
const ROUNDING: f64 = 64.0 * f64::EPSILON;

/// The error of an acceleration in flight, as a share of its terms.
const FLIGHT_ERROR: f64 = 1e-9;

/// Checks that each leg starts where the last one led, and that each tick ends there.
pub(super) struct Paths<V> {
    /// Each body's leg.
    latest: FxHashMap<Entity, Leg<V>>,
    legs: u64,
    faults: Faults,
}

impl<V: Vector> Paths<V> {
    pub fn new(bodies: &[BodyState<V>]) -> Self {
        let standing = |body: &BodyState<V>| {
            let spin = body.rotation.map(|rotation| Spin::steady(rotation, V::ZERO));
            Leg::placed(body.entity, 0.0, Path::straight(body.position, V::ZERO), spin)
        };
        let latest = bodies.iter().map(|body| (body.entity, standing(body)));
        Self { latest: latest.collect(), legs: 0, faults: Faults::default() }
    }

    pub fn see(&mut self, tick: &Tick<V>, actors: &Actors<V>) {
        for &leg @ Leg { body: entity, time, path, spin, start, .. } in &tick.legs {
            if start != LegStart::Placed {
                self.check_arrival(tick, actors, entity, time, (path.position, spin.map(|it| it.rotation)));
            }
            match start {
                LegStart::Gone => self.latest.remove(&entity),
                _ => self.latest.insert(entity, leg),
            };
        }
        for body in &tick.bodies {
            self.check_arrival(tick, actors, body.entity, *tick.span.end(), (body.position, body.rotation));
        }
        self.legs += tick.legs.len() as u64;
    }

    /// A dynamic body that nothing touches or draws falls as gravity says. A damped one does as each tick ends.
    pub fn see_flights(&mut self, scene: &Scene<'_, V>, links: &Links) {
        let (tick, dt) = (scene.tick, scene.laws.dt());
        let jammed = tick.jammed().map(|jam| jam.0);
        let touched: FxHashSet<Entity> = links.pairs().flatten().chain(jammed).collect();
        for state in tick.bodies.iter().filter(|state| !touched.contains(&state.entity)) {
            let Some(track @ Track { actor, legs, .. }) = scene.track(state.entity) else { continue };
            if actor.body.kind != Kind::Dynamic
                || actor.body.attract.is_some()
                || track.is_pinned()
                || track.is_jointed()
            {
                continue;
            }
            let (path, gravity) = (legs[0].path, scene.laws.gravity_on(actor));
            let is_undisturbed = legs.iter().all(|leg| matches!(leg.start, LegStart::Tick | LegStart::Other));
            let what = if actor.damping() == 0.0 {
                let error = (path.acceleration - gravity).length();
                (error > FLIGHT_ERROR * gravity.length())
                    .then(|| format!("flies with an acceleration that is out by {}", rounded(error, 3)))
            } else if is_undisturbed && !scene.is_scripted() {
                let [position, velocity] = damped(&path, gravity, actor.damping(), dt);
                let error = (state.position - position).length() + (state.velocity - velocity).length() * dt;
                let travel = (path.velocity.length() + gravity.length() * dt) * dt;
                (error
                    > FLIGHT_ERROR * (travel + actor.reach())
                        + ROUNDING * legs.len() as f64 * position.length())
                .then(|| {
                    format!("flies to a place that its damping does not explain, by {}", rounded(error, 3))
                })
            } else {
                None
            };
            what.into_iter()
                .for_each(|what| self.faults.add_for_body(tick.number, legs[0].time, &actor.name, what));
        }
    }

    fn check_arrival(
        &mut self,
        tick: &Tick<V>,
        actors: &Actors<V>,
        entity: Entity,
        time: f64,
        (position, rotation): (V, Option<Rotation<V>>),
    ) {
        let (Some(leg), Some(actor)) = (self.latest.get(&entity), actors.get(entity)) else {
            return;
        };
        let mut add = |what: &dyn Display| self.faults.add_for_body(tick.number, time, &actor.name, what);
        if let Some(jump) = jump(leg, time, position, tick.time_noise()) {
            add(&format_args!("jumps by {}", rounded(jump, 3)));
        }
        if let Some(jump) = rotation.and_then(|it| jump_in_angle(leg, time, &it, tick.time_noise())) {
            add(&format_args!("jumps by {} degrees", rounded(jump.to_degrees(), 3)));
        }
        if actor.body.borrowed().is_pinned() && !leg.path.is_still() {
            add(&"is pinned, and moves");
        }
    }

    pub fn finish(self) -> Finding {
        let checked = format!("{} of motion, each joined to the last", counted(self.legs, "leg"));
        Finding { check: "paths", checked, skipped: None, faults: self.faults }
    }
}

/// The position and the velocity after `time`, from the start of a path.
fn damped<V: Vector>(path: &Path<V>, gravity: V, damping: f64, time: f64) -> [V; 2] {
    let decay = damping * time;
    // The mean of e^(-damping × t), and what gravity makes of that. The second loses its digits as the decay shrinks.
    let mean = -(-decay).exp_m1() / decay;
    let of_gravity = if decay < 1e-5 { 0.5 - decay / 6.0 } else { (1.0 - mean) / decay };
    let position = path.position + (path.velocity * mean + gravity * (of_gravity * time)) * time;
    [position, path.velocity * (-decay).exp() + gravity * (mean * time)]
}

/// How far `position` is from where a leg has led by `time`, if that is more than rounding.
fn jump<V: Vector>(leg: &Leg<V>, time: f64, position: V, time_noise: f64) -> Option<f64> {
    let (path, elapsed) = (&leg.path, time - leg.time);
    let speed = path.velocity.max_norm() + path.acceleration.max_norm() * elapsed;
    let noise = ROUNDING * (position.max_norm() + speed * elapsed) + 2.0 * speed * time_noise;
    Some((position - path.position_at(elapsed)).length()).filter(|jump| *jump > noise || jump.is_nan())
}

/// The same for a rotation, in radians. In 2D whole turns count too.
fn jump_in_angle<V: Vector>(leg: &Leg<V>, time: f64, rotation: &Rotation<V>, time_noise: f64) -> Option<f64> {
    let (turning, elapsed) = (Turning::of(leg, leg.time)?, time - leg.time);
    let speed = turning.top_speed(elapsed);
    let noise = ROUNDING * (1.0 + speed * elapsed) + 2.0 * speed * time_noise;
    let error = pose_of(rotation) - turning.pose_at(elapsed);
    let chord = (0..3).map(|axis| error.col(axis).length()).max_by(f64::total_cmp)?;
    if chord > noise || chord.is_nan() {
        return Some(2.0 * (0.5 * chord).min(1.0).asin());
    }
    let [from, to] = [&leg.spin?.rotation, rotation].map(|rotation| rotation.numbers()[0].to_radians());
    let jump = (to - from - turning.angle_at(elapsed).z).abs();
    (V::DIM == 2 && jump > noise + ROUNDING * to.abs()).then_some(jump)
}
