//! Paths have no breaks, so the other checks see all of a body's motion. In flight they follow gravity and damping.

use std::fmt::Display;

use hecs::Entity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::links::Links;
use super::report::Faults;
use super::scene::Scene;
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
        let standing = |body: &BodyState<V>| Leg {
            body: body.entity,
            time: 0.0,
            path: Path::straight(body.position, V::ZERO),
            before: V::ZERO,
            spin: body.rotation.map(|rotation| Spin::steady(rotation, V::ZERO)),
            turning_before: V::ZERO,
            start: LegStart::Tick,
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

    /// A dynamic body that nothing touches or draws has the acceleration that leads to its true velocity a tick later.
    pub fn see_flights(&mut self, scene: &Scene<'_, V>, links: &Links) {
        let jammed = scene.tick.jammed().map(|jam| jam.0);
        let touched: FxHashSet<Entity> = links.pairs().flatten().chain(jammed).collect();
        for track in scene.tracks.iter().filter(|track| !touched.contains(&track.entity)) {
            let (actor, path, dt) = (track.actor, track.legs[0].path, scene.laws.dt());
            let (gravity, drag) = (scene.laws.gravity_on(actor), path.velocity * actor.damping());
            let share = match actor.damping() * dt {
                0.0 => 1.0,
                decay => -(-decay).exp_m1() / decay,
            };
            let error = (path.acceleration - (gravity - drag) * share).length();
            let flies =
                actor.body.kind == Kind::Dynamic && actor.body.attract.is_none() && !track.is_pinned();
            if flies && error > FLIGHT_ERROR * (gravity.length() + drag.length()) {
                let what = format!("flies with an acceleration that is out by {}", rounded(error, 3));
                self.faults.add_for_body(scene.tick.number, track.legs[0].time, &actor.name, what);
            }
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
