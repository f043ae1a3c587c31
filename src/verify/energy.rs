//! With nothing to drive a scene, its energy does not grow.

use super::Finding;
use super::inertia::Inertia;
use super::joints::{Joints, Strain};
use super::laws::Laws;
use super::links::Links;
use super::report::Faults;
use super::scene::Scene;
use super::track::{Track, is_push};
use super::turning::{Turning, axial, pose_of};
use crate::actors::{Actor, Actors};
use crate::files::{counted, rounded};
use crate::geometry::Vector;
use crate::joined::Joining;
use crate::sim::{BodyState, Kind, LegStart};

/// The error that a long run can leave in the energy, as a share of the terms that are summed.
const DRIFT: f64 = 1e-9;

/// A scene that has come to a stop is left with speeds that are only rounding. They are below this
/// share of `slop` a tick.
pub(super) const IDLE_SPEED: f64 = 1e-6;

/// The energy of bodies that turn in contact ripples by up to this share of their kinetic energy. What was lost before
/// a driven tick still counts against that, since the total is then no higher than if nothing had been lost.
const RIPPLE: f64 = 1e-3;

/// That of bodies which swing on joints ripples by up to this share of the most that their motion has had.
const JOINT_RIPPLE: f64 = 5e-3;

/// Significant digits of a number in a fault.
const DIGITS: usize = 4;

pub(super) struct Energy {
    /// As the run began, or as the latest driven tick ended.
    start: Total,
    began_in_heap: bool,
    /// As the last tick ended, and what had been lost by then before each driven tick.
    latest: f64,
    lost: f64,
    /// The most that motion and springs have had, while there were joints.
    most_swing: f64,
    checked: u64,
    driven: u64,
    faults: Faults,
}

/// The dynamic bodies' kinetic and potential energy.
#[derive(Clone, Copy, Default)]
struct Total {
    energy: f64,
    /// What it would be if no terms cancelled, which its rounding follows.
    size: f64,
    kinetic: f64,
}

impl Total {
    fn of<V: Vector>(bodies: &[BodyState<V>], actors: &Actors<V>, laws: &Laws<V>) -> Self {
        let mut total = Self::default();
        for state in bodies {
            let actor = actors.get(state.entity).filter(|actor| actor.body.kind == Kind::Dynamic);
            let Some(actor @ Actor { body, .. }) = actor else { continue };
            let turning = turning_energy(actor, state).unwrap_or(0.0);
            (total.energy, total.size) = (total.energy + turning, total.size + turning);
            let (kinetic, gravity) = (0.5 * state.velocity.length_squared(), laws.gravity_on(actor));
            let centre = state.position + state.rotation.unwrap_or_default().apply(actor.centre);
            total.kinetic += turning + body.mass.0 * kinetic;
            total.energy += body.mass.0 * (kinetic - gravity.dot(centre));
            total.size += body.mass.0 * (kinetic + gravity.length() * centre.length());
        }
        total
    }
}

fn turning_energy<V: Vector>(actor: &Actor<V>, state: &BodyState<V>) -> Option<f64> {
    Some(Inertia::of(actor)?.posed(pose_of(&state.rotation?)).energy(axial(state.angular_velocity?.0)))
}

impl Energy {
    pub fn new<V: Vector>(bodies: &[BodyState<V>], actors: &Actors<V>, laws: &Laws<V>) -> Self {
        let start = Total::of(bodies, actors, laws);
        let (began_in_heap, lost, checked, driven, faults) = Default::default();
        Self { start, began_in_heap, latest: start.energy, lost, most_swing: 0.0, checked, driven, faults }
    }

    pub fn see<V: Vector>(
        &mut self,
        scene: &Scene<'_, V>,
        actors: &Actors<V>,
        links: &Links,
        joints: &Joints,
    ) {
        let mut now = Total::of(&scene.tick.bodies, actors, scene.laws);
        let [first, last] = spring_energies(scene, joints);
        (self.start.energy, self.latest) = (self.start.energy + first, self.latest + first);
        (now.energy, now.size) = (now.energy + last, now.size + last);
        self.most_swing = if scene.tracks.iter().any(Track::is_jointed) {
            self.most_swing.max(now.kinetic + last)
        } else {
            self.most_swing
        };
        let before = std::mem::replace(&mut self.latest, now.energy);
        if is_driven(scene, links) || scene.joints.iter().any(|&joint| is_driving(scene, joint, joints)) {
            self.lost = (self.lost + self.start.energy - before).max(0.0);
            (self.start, self.driven) = (now, self.driven + 1);
            self.began_in_heap =
                scene.tracks.iter().any(|it| links.is_heaped(it.entity, *scene.tick.span.end()));
            return;
        }
        self.checked += 1;
        // The soft contacts of a heap hold energy, which the total leaves out, and may give it back later.
        let credit = if self.began_in_heap { self.lost } else { self.lost.min(RIPPLE * now.kinetic) };
        let noise = DRIFT * (self.start.size + now.size) + credit + JOINT_RIPPLE * self.most_swing;
        let gain = now.energy - self.start.energy;
        if gain > noise && gain > noise + allowance(scene) {
            let [gain, allowed] = [gain, allowance(scene)].map(|energy| rounded(energy, DIGITS));
            let what = format_args!("the energy has grown by {gain}, and slop accounts for {allowed}");
            self.faults.add(scene.tick.number, what);
            // Otherwise one gain would be reported again at every tick.
            self.start = now;
        }
    }

    pub fn finish(self) -> Finding {
        let checked = format!("no gain in {}; {} more driven", counted(self.checked, "tick"), self.driven);
        Finding { check: "energy", checked, skipped: None, faults: self.faults }
    }
}

/// What the springs that a tick makes hold as they are made, and what all hold as it ends.
fn spring_energies<V: Vector>(scene: &Scene<'_, V>, joints: &Joints) -> [f64; 2] {
    let mut energies = [0.0; 2];
    for &(place, joining) in &scene.joints {
        let Some(spring) = joining.joint.spring else { continue };
        let energy = |coordinate: f64| 0.5 * spring.stiffness * (coordinate - joining.joint.length()).powi(2);
        if joining.made >= *scene.tick.span.start() && scene.tick.number == 1 {
            energies[0] += energy(Strain::of(joining, joining.placings).coordinate);
        }
        if joining.gone.is_none() {
            energies[1] += energy(joints.coordinate(place));
        }
    }
    energies
}

/// Whether a joint can give energy: by a motor, by an end that nothing slows, or as it draws together again.
fn is_driving<V: Vector>(
    scene: &Scene<'_, V>,
    (place, joining): (usize, &Joining<V>),
    joints: &Joints,
) -> bool {
    joining.joint.motor.is_some_and(|motor| motor.speed != 0.0)
        || joints.is_torn(place, *scene.tick.span.start())
        || scene.ends(joining).is_some_and(|ends| ends.into_iter().any(is_driver))
}

fn is_driven<V: Vector>(scene: &Scene<'_, V>, links: &Links) -> bool {
    let hits = scene.tick.hits().map(|pair| [pair.a.entity, pair.b.entity]);
    let mut contacts = hits.chain(links.pairs()).filter_map(|pair| scene.pair(pair));
    scene.is_scripted()
        || scene.tracks.iter().any(changes_the_total)
        || contacts.any(|pair| pair.iter().any(|track| is_driver(track)) && is_push(pair))
}

/// Whether a dynamic body comes, goes, jumps or is attracted.
fn changes_the_total<V>(track: &Track<'_, V>) -> bool {
    let body = &track.actor.body;
    let comes_or_goes =
        || track.legs.iter().any(|leg| matches!(leg.start, LegStart::Placed | LegStart::Gone));
    body.kind == Kind::Dynamic && (body.attract.is_some() || comes_or_goes())
}

/// Whether a body, or its surface, moves or turns in a way that no contact can slow.
fn is_driver<V: Vector>(track: &Track<'_, V>) -> bool {
    let (body, legs) = (&track.actor.body, || track.legs.iter());
    let turns = legs().filter_map(|leg| Turning::of(leg, leg.time)).any(|turning| !turning.is_still());
    (body.kind == Kind::Kinematic && legs().any(|leg| !leg.path.is_still()))
        || track.actor.surface_velocity() != V::ZERO
        || (turns && !body.borrowed().is_turned_by_contacts())
}

/// The energy that it takes to lift each dynamic solid by its `slop`, and to give it an idle speed.
fn allowance<V: Vector>(scene: &Scene<'_, V>) -> f64 {
    let of_body = |track: &Track<'_, V>| {
        let slop = scene.laws.slop(&scene.figure(track));
        let speed = IDLE_SPEED * slop / scene.laws.dt();
        track.actor.body.mass.0 * (scene.laws.gravity_on(track.actor).length() * slop + 0.5 * speed * speed)
    };
    scene.tracks.iter().filter(|track| track.is_movable()).map(of_body).sum()
}
