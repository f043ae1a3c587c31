//! In lasting contact, friction is what Coulomb's law says.
//!
//! Legs show only the net force on a body, and forces within a group cancel. So a group is judged
//! when all that it stands on has one normal, which splits that force into load and friction.

use glam::DVec3;
use hecs::Entity;
use rustc_hash::FxHashSet;

use super::Finding;
use super::energy::IDLE_SPEED;
use super::ground::{Flat, Ground, NEGLIGIBLE};
use super::groups::Group;
use super::inertia::Inertia;
use super::links::{Links, Open};
use super::report::Faults;
use super::scene::Scene;
use super::track::Track;
use super::turning::Turning;
use crate::files::{counted, rounded};
use crate::geometry::{Path, Vector, VectorExt};

/// The spells of a tick in which a group is judged, longest first. Each costs a pass over the whole
/// group, and a large one can have as many spells as members.
const MAX_SPELLS: usize = 8;

/// The error that a force may have, as a share of the weights and the net forces that go into it.
const FORCE_ERROR: f64 = 1e-6;

/// Without gravity, a force may be nothing but rounding. This is its error as a share of the force
/// that would stop the body in a tick. One that stops an idle speed is rounding too.
const IDLE_ERROR: f64 = 1e-9;

/// Significant digits of a number in a fault.
const DIGITS: usize = 6;

#[derive(Default)]
pub(super) struct Friction {
    forces: u64,
    slides: u64,
    /// Stepped groups times ticks.
    stepped: u64,
    faults: Faults,
}

/// The net force of a group's contacts.
struct Force<V> {
    vector: V,
    noise: f64,
}

impl Friction {
    pub fn see<'a, V: Vector>(&mut self, groups: &[Group<'a, V>], scene: &'a Scene<'a, V>, links: &'a Links) {
        let held: FxHashSet<Entity> = scene.tick.held().collect();
        for group in groups {
            if group.is_stepped() {
                self.stepped += 1;
            } else if has_only_contact_forces(group, links, &held)
                && !group.members.iter().any(|it| it.is_jointed())
            {
                self.check(group, scene, links);
            }
        }
    }

    fn check<'a, V: Vector>(&mut self, group: &Group<'a, V>, scene: &'a Scene<'a, V>, links: &'a Links) {
        let couples = group.couples(scene, links);
        let mut spells = group.spells(*scene.tick.span.end());
        spells.retain(|[from, until]| until - from > scene.tick.time_noise());
        spells.sort_by(|a, b| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));
        for spell in spells.into_iter().take(MAX_SPELLS) {
            let began = group.members.iter().filter_map(|track| track.leg_at(spell[0])).map(|leg| leg.time);
            let ground = Ground::under(&couples, began.fold(spell[0], f64::min), spell);
            if let Err(what) = self.judge(group, &ground, spell, scene) {
                let what = match group.members.len() as u64 - 1 {
                    0 => what,
                    others => format!("with {} {what}", counted(others, "other")),
                };
                return self.faults.add_for_body(
                    scene.tick.number,
                    spell[0],
                    &group.members[0].actor.name,
                    what,
                );
            }
        }
    }

    fn judge<V: Vector>(
        &mut self,
        group: &Group<'_, V>,
        ground: &Ground<V>,
        [from, until]: [f64; 2],
        scene: &Scene<'_, V>,
    ) -> Result<(), String> {
        let force = Force::on(group, from, scene);
        let flat = match ground {
            Ground::Flat(flat) => flat,
            Ground::Nothing if force.vector.length() > force.noise => {
                return Err(format!(
                    "feels a force of {} from nothing",
                    rounded(force.vector.length(), DIGITS)
                ));
            }
            Ground::Nothing | Ground::Uneven => return Ok(()),
        };
        self.forces += 1;
        force.check_cone(flat)?;

        let [track] = group.members[..] else { return Ok(()) };
        force.check_torque(track, flat, from, scene)?;
        let (Some(velocity), Some(path)) = (flat.velocity, track.path_from(from)) else { return Ok(()) };
        let slip = path.seen_from(&Path::straight(V::ZERO, velocity - track.actor.surface_velocity()));
        let Some((slip, give)) = underside(track, slip, flat, [from, until]) else { return Ok(()) };
        let slide = Slide {
            path: slip,
            give,
            solved_for: track.outline_turning_from(from).map(|_| scene.laws.dt()),
            duration: until - from,
            creep: NEGLIGIBLE * scene.laws.slop(&scene.figure(track)) / scene.laws.dt()
                + FORCE_ERROR * path.velocity.length(),
        };
        let Some(turn) = slide.turn(flat, scene.laws.gravity_on(track.actor), scene.laws.dt()) else {
            return Ok(());
        };
        self.slides += 1;
        slide.check(flat, &force, turn)
    }

    pub fn finish(self) -> Finding {
        let (forces, slides) = (counted(self.forces, "force"), counted(self.slides, "slide"));
        let stepped =
            format!("{} of a stepped island, whose legs show no forces", counted(self.stepped, "tick"));
        Finding {
            check: "friction",
            checked: format!("{forces} of lasting contact and {slides} against Coulomb's law"),
            skipped: (self.stepped > 0).then_some(stepped),
            faults: self.faults,
        }
    }
}

/// Whether nothing acts on a group but gravity and surfaces: no jam, pin, damping or `attract`, and no solid that it is inside.
fn has_only_contact_forces<V: Vector>(group: &Group<'_, V>, links: &Links, held: &FxHashSet<Entity>) -> bool {
    let mut states = group.supports.iter().flat_map(|pair| links.states(pair.map(|track| track.entity)));
    let is_free = |track: &Track<'_, V>| {
        track.actor.body.attract.is_none() && track.actor.damping() == 0.0 && !track.is_pinned()
    };
    group.members.iter().all(|track| is_free(track) && !held.contains(&track.entity))
        && states.all(|state| state.1 != Open::Enter)
}

/// The radius and the moment of a ball that contacts alone turn, and as easily about any axis.
fn wheel<V: Vector>(track: &Track<'_, V>) -> Option<(f64, f64)> {
    let is_damped = track.actor.body.angular_damping.is_some_and(|damping| damping.0 > 0.0);
    track.radius().filter(|_| !is_damped).zip(Inertia::of(track.actor)?.only_moment())
}

/// The path of what a body has on the ground, from that of its `centre`, and the [`give`](Slide::give) there.
/// `None` if it turns and is no [`wheel`], so that its points may each slip differently.
fn underside<V: Vector>(
    track: &Track<'_, V>,
    centre: Path<V>,
    flat: &Flat<V>,
    [from, until]: [f64; 2],
) -> Option<(Path<V>, f64)> {
    let turning = track.turning_from(from).unwrap_or(Turning::NONE);
    let Some((radius, moment)) = wheel(track) else {
        let is_level = turning.is_still()
            || turning.top_speed(until - from) * track.actor.reach() <= IDLE_ERROR * centre.velocity.length();
        return is_level.then_some((centre, 1.0));
    };
    let at_ground = |angular: DVec3| V::from_3d(angular.cross(flat.normal.to_3d() * -radius));
    let velocity = centre.velocity + at_ground(turning.velocity_at(0.0));
    let acceleration = centre.acceleration + at_ground(turning.acceleration());
    Some((
        Path { velocity, acceleration, ..centre },
        1.0 + track.actor.body.mass.0 * radius * radius / moment,
    ))
}

impl<V: Vector> Force<V> {
    fn on(group: &Group<'_, V>, time: f64, scene: &Scene<'_, V>) -> Self {
        let dt = scene.laws.dt();
        let mut force = Self { vector: V::ZERO, noise: 0.0 };
        for track in &group.members {
            let (Some(path), mass) = (track.path_from(time), track.actor.body.mass.0) else { continue };
            let gravity = scene.laws.gravity_on(track.actor);
            force.vector += (path.acceleration - gravity) * mass;
            force.noise += FORCE_ERROR * mass * (path.acceleration.length() + gravity.length());
            let idle = IDLE_SPEED * scene.laws.slop(&scene.figure(track)) / dt;
            force.noise += mass * (IDLE_ERROR * path.velocity.length() + idle) / dt;
        }
        force
    }

    /// The least and the greatest friction of a slide under this force, each with room for its error.
    fn limits(&self, flat: &Flat<V>) -> [f64; 2] {
        let (load, [least, most]) = (self.vector.dot(flat.normal), flat.friction);
        [least * (load - self.noise) - self.noise, most * (load + self.noise) + self.noise]
    }

    /// The force on a lone [`wheel`] acts where that touches the ground, but for rolling resistance.
    fn check_torque(
        &self,
        track: &Track<'_, V>,
        flat: &Flat<V>,
        time: f64,
        scene: &Scene<'_, V>,
    ) -> Result<(), String> {
        let Some(((radius, moment), turning)) = wheel(track).zip(track.turning_from(time)) else {
            return Ok(());
        };
        let (torque, wanted) =
            (turning.acceleration() * moment, self.vector.to_3d().cross(flat.normal.to_3d()) * radius);
        let arm = scene.laws.slop(&scene.figure(track)) + flat.rolling_resistance * radius;
        let noise = self.noise * radius + self.vector.length() * arm;
        if (torque - wanted).length() > noise + IDLE_ERROR * moment * turning.top_speed(0.0) / scene.laws.dt()
        {
            let [torque, wanted] = [torque, wanted].map(|torque| rounded(torque.length(), DIGITS));
            return Err(format!("feels a torque of {torque}, and its friction gives {wanted}"));
        }
        Ok(())
    }

    fn check_cone(&self, flat: &Flat<V>) -> Result<(), String> {
        let (load, friction) = (self.vector.dot(flat.normal), flat.along(self.vector).length());
        if load < -self.noise {
            return Err(format!("is pulled towards its support by {}", rounded(-load, DIGITS)));
        }
        if friction > self.limits(flat)[1] {
            let [friction, limit] = [friction, flat.friction[1] * load].map(|force| rounded(force, DIGITS));
            return Err(format!("feels friction of {friction}, and Coulomb's limit is {limit}"));
        }
        Ok(())
    }
}

/// A lone body on flat ground, through one spell.
struct Slide<V> {
    /// As the ground sees it.
    path: Path<V>,
    /// How many times faster friction slows the slip than the body, since it turns the body too.
    give: f64,
    /// If its outline can turn, the tick over which its forces are found. A shorter slide is spread over that.
    solved_for: Option<f64>,
    duration: f64,
    /// The speed of a slip that is too slow to matter.
    creep: f64,
}

impl<V: Vector> Slide<V> {
    /// The most that gravity and rolling resistance can turn the slip in a tick, in radians. A leg has one force, so in 3D its
    /// friction lags by that much. `None` if the slip is too slow to have a direction.
    fn turn(&self, flat: &Flat<V>, gravity: V, dt: f64) -> Option<f64> {
        let (slip, pull) = (flat.along(self.path.velocity), flat.along(gravity));
        let speed = Some(slip.length()).filter(|&speed| speed > self.creep)?;
        let sideways = pull - slip * (pull.dot(slip) / (speed * speed));
        let braking = pull.length() + self.give * flat.friction[1] * gravity.length();
        let of_rolling = (self.give - 1.0) * flat.rolling_resistance * gravity.length();
        Some(
            (sideways.length() + if V::DIM == 3 { of_rolling } else { 0.0 }) * dt
                / (speed - braking * dt).max(self.creep),
        )
        .filter(|&turn| turn < 1.0)
    }

    fn check(&self, flat: &Flat<V>, force: &Force<V>, turn: f64) -> Result<(), String> {
        let (slip, friction) = (flat.along(self.path.velocity), flat.along(force.vector));
        let (forwards, [least, most]) = (slip / slip.length(), force.limits(flat));
        if self.solved_for.is_some_and(|dt| flat.along(self.path.velocity_at(dt)).length() <= self.creep) {
            return Ok(());
        }
        let braking = -friction.dot(forwards);
        if braking < least - turn * most {
            let wanted = flat.friction[0] * force.vector.dot(flat.normal);
            let [braking, wanted] = [braking + 0.0, wanted].map(|force| rounded(force, DIGITS));
            return Err(format!("slides against friction of {braking}, which should be {wanted}"));
        }
        if (friction + forwards * braking).length() > force.noise + turn * most {
            return Err("feels friction across its slip".into());
        }
        let has_turned_back = self.path.velocity_at(self.duration).dot(forwards) < -self.creep;
        if has_turned_back && braking > force.noise + turn * most {
            return Err("turns back, and its friction does not".into());
        }
        Ok(())
    }
}
