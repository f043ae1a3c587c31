//! Every body's shape and true motion through a run.

use std::io;

use hecs::Entity;
use serde::Serialize;

use super::accuracy::Tolerance;
use super::drawing::Drawing;
use super::legs::{Legs, Tracer};
use super::misses::{Miss, Tunnels};
use super::turns::{Turner, Turns};
use crate::actors::{Actor, Actors};
use crate::geometry::{Path, Spin, Vector};
use crate::joined::Joining;
use crate::log::{Observer, crowd};
use crate::sim::{Body, BodyState, Event, EventKind, Followed, JointKind, Kind, Leg, LegStart, Simulation};

/// A page larger than this takes a browser too long to open.
const MAX_MEGABYTES: usize = 64;

/// About how many bytes a number takes on the page, and a line of the log without its names.
const NUMBER_BYTES: usize = 16;
const EVENT_BYTES: usize = 220;

/// What the page needs beside the log.
#[derive(Debug, Serialize)]
pub(super) struct Film {
    title: String,
    gravity: Vec<f64>,
    /// Its least and greatest corner.
    arena: Option<[Vec<f64>; 2]>,
    shapes: Vec<Drawing>,
    bodies: Vec<Role>,
    /// For each `near` event in turn, the ends of its least gap.
    gaps: Vec<[Vec<f64>; 2]>,
    /// For each event that tunnels in turn, where its bodies would have gone.
    misses: Vec<Vec<Miss>>,
    joints: Vec<JointRole>,
}

#[derive(Debug, Serialize)]
struct JointRole {
    name: String,
    kind: &'static str,
    /// The place of each end among the `bodies`, or none for the world, and its anchor in its own axes.
    ends: [(Option<usize>, Vec<f64>); 2],
    made: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    gone: Option<f64>,
}

#[derive(Debug, Serialize)]
struct Role {
    name: String,
    /// Its place in `shapes`.
    shape: usize,
    kind: &'static str,
    sensor: bool,
    legs: Legs,
    /// From its position to the point that its legs follow and its shape is drawn about, in its own axes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pivot: Option<Vec<f64>>,
    /// Of a body that can turn.
    #[serde(skip_serializing_if = "Turns::is_empty")]
    turns: Turns,
    /// When it was despawned.
    #[serde(skip_serializing_if = "Option::is_none")]
    gone: Option<f64>,
}

/// A body that is being followed.
struct Subject<V> {
    body: Entity,
    /// Its place in the film's `bodies`.
    role: usize,
    tracer: Tracer<V>,
    /// Of a body that can turn.
    turner: Option<Box<Turner<V>>>,
}

/// Makes a film as it watches a run.
pub(crate) struct Recorder<'a, V> {
    film: Film,
    actors: Actors<V>,
    /// By entity number, which is much the order that a tick's legs come in.
    subjects: Vec<Option<Subject<V>>>,
    tunnels: Tunnels,
    /// The speed that gravity gives in a tick.
    fall: f64,
    /// The first time that belongs to the coming tick.
    opening: f64,
    /// About how large the page has grown.
    bytes: usize,
    /// The role with the largest drawing, and about how many bytes that takes.
    largest: (usize, usize),
    progress: &'a (dyn Fn() + Sync),
}

impl<'a, V: Vector> Recorder<'a, V> {
    pub fn new(title: &str, simulation: &mut Simulation<V>, progress: &'a (dyn Fn() + Sync)) -> Self {
        let (settings, list) = (simulation.settings(), |vector: V| vector.components().to_vec());
        let (gravity, arena) =
            (list(settings.gravity), settings.arena.map(|arena| [arena.min, arena.max].map(list)));
        let fall = settings.gravity.length() * settings.dt;
        let film = Film {
            title: title.into(),
            gravity,
            arena,
            shapes: Vec::new(),
            bodies: Vec::new(),
            gaps: Vec::new(),
            misses: Vec::new(),
            joints: Vec::new(),
        };
        let (actors, subjects) = (Actors::of(simulation, Followed::Moving), Vec::new());
        let mut recorder = Self {
            film,
            actors,
            subjects,
            tunnels: Tunnels::default(),
            fall,
            opening: 0.0,
            bytes: 0,
            largest: (0, 0),
            progress,
        };
        // So that a run of no ticks still shows its bodies.
        for body in recorder.actors.states(simulation).collect::<Vec<_>>() {
            let (path, spin) = motion_of(&body);
            recorder.follow(&Leg::placed(body.entity, 0.0, path, spin), 0.0);
        }
        recorder
    }

    pub(super) fn finish(mut self) -> Film {
        self.film
            .joints
            .iter_mut()
            .zip(&self.actors.joints.all)
            .for_each(|(role, joining)| role.gone = joining.gone);
        self.film
    }

    /// Gives a role to each joint that has none.
    fn admit_joints(&mut self) {
        for joining @ Joining { name, joint, made, .. } in &self.actors.joints.all[self.film.joints.len()..] {
            let role = |body: Entity| self.role_of(body);
            let (roles, anchors) = ([role(joint.a), joint.b.and_then(role)], joining.anchors());
            let kind = match joint.kind {
                JointKind::Slider { .. } => "slider",
                JointKind::Rod { .. } => "rod",
                JointKind::Rope { .. } => "rope",
                JointKind::Spring { .. } => "spring",
                _ => "pin",
            };
            let ends = [0, 1].map(|side| (roles[side], anchors[side].components().to_vec()));
            self.film.joints.push(JointRole { name: name.to_string(), kind, ends, made: *made, gone: None });
            self.bytes += EVENT_BYTES + name.stem().len();
        }
    }

    /// Fails, with advice, if the page has grown too large by the end of `tick`.
    pub fn check_size(&self, tick: u64) -> io::Result<()> {
        if self.bytes <= MAX_MEGABYTES << 20 {
            return Ok(());
        }
        let (role, bytes) = self.largest;
        let run = format!("the run is too large for a page: it passes {MAX_MEGABYTES} MB in tick {tick}");
        Err(io::Error::other(match tick {
            _ if bytes > self.bytes / 2 => format!(
                "the shape of {:?} is too large for a page: it takes about {} MB, and a page takes \
                 {MAX_MEGABYTES} MB in all. Use a coarser mesh, or a smaller part of the level",
                self.film.bodies[role].name,
                bytes >> 20,
            ),
            0 => format!(
                "the shapes are too large for a page: together they pass {MAX_MEGABYTES} MB. \
                 Use coarser meshes, or fewer of them"
            ),
            1 => format!("{run}. Use fewer or slower bodies, or a higher `rate` with `--ticks`"),
            _ => format!("{run}. Show the start of it with `--ticks {}`, or use fewer bodies", tick - 1),
        }))
    }

    /// Takes in a leg of the tick that ends at `end`.
    fn follow(&mut self, leg: &Leg<V>, end: f64) {
        // A tick starts at the time that the last one ended. Its legs begin one double later, so that
        // a time alone says which tick is meant.
        let leg = Leg { time: leg.time.max(self.opening).min(end), ..*leg };
        if self.subject(leg.body).is_none() {
            self.admit(leg.body);
        }
        let Some((subject, role)) = self.subject(leg.body) else { return };
        if leg.start == LegStart::Gone {
            return role.gone = Some(leg.time);
        }
        let mut numbers = subject.tracer.follow(&leg, end, &mut role.legs);
        if let (Some(turner), Some(spin)) = (&mut subject.turner, &leg.spin) {
            numbers += turner.follow(spin, [leg.time, end], &mut role.turns);
        }
        self.bytes += NUMBER_BYTES * numbers;
    }

    /// Notes how far the film is from a body's state at a tick's end, so that the page can say so.
    fn compare(&mut self, body: &BodyState<V>, time: f64) {
        let Some((subject, role)) = self.subject(body.entity) else { return };
        let (path, spin) = motion_of(body);
        let numbers = subject.tracer.compare(time, &path, &mut role.legs);
        if let (Some(turner), Some(spin)) = (&subject.turner, &spin) {
            turner.compare(time, spin, &mut role.turns);
        }
        self.bytes += NUMBER_BYTES * numbers;
    }

    fn role_of(&self, body: Entity) -> Option<usize> {
        Some(self.subjects.get(body.id() as usize)?.as_ref()?.role)
    }

    fn subject(&mut self, body: Entity) -> Option<(&mut Subject<V>, &mut Role)> {
        let subject = self.subjects.get_mut(body.id() as usize)?.as_mut().filter(|it| it.body == body)?;
        let role = &mut self.film.bodies[subject.role];
        Some((subject, role))
    }

    /// Ends the role of a body that an edit has given another look, so that its next leg starts a new one.
    fn recast(&mut self, entity: Entity, body: &Body<V>) {
        let (now, has_look) =
            (self.opening, self.actors.get(entity).is_some_and(|actor| actor.looks_like(body)));
        if let Some((_, role)) = self.subject(entity).filter(|_| !has_look) {
            role.gone = Some(now);
            self.subjects[entity.id() as usize] = None;
        }
    }

    /// Gives a body a role, and starts to follow it.
    fn admit(&mut self, body: Entity) {
        let Some(actor) = self.actors.get(body) else { return };
        let (role, bytes) = (self.film.bodies.len(), self.film.add_role(actor));
        self.bytes += bytes;
        if bytes > self.largest.1 {
            self.largest = (role, bytes);
        }
        let (slot, tolerance) = (body.id() as usize, Tolerance::of(actor, self.fall));
        let turner = actor.can_turn().then(|| Box::new(Turner::new(tolerance.of_turning(actor.reach()))));
        self.subjects.resize_with(self.subjects.len().max(slot + 1), || None);
        self.subjects[slot] = Some(Subject { body, role, tracer: Tracer::new(tolerance), turner });
    }
}

impl<V: Vector> Observer<V> for Recorder<'_, V> {
    fn see_events(&mut self, events: &[Event<V>]) {
        for event in events {
            self.tunnels.see(event);
            if let EventKind::Near { points, .. } = &event.kind {
                self.film.gaps.push(points.map(|point| point.components().to_vec()));
            }
            let named = event.pair().into_iter().flat_map(|pair| [&pair.a, &pair.b]).chain(crowd(event));
            self.bytes +=
                EVENT_BYTES + named.map(|party| party.name.stem().len() + NUMBER_BYTES).sum::<usize>();
        }
    }

    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        simulation.spawned().iter().for_each(|(entity, body)| self.recast(*entity, body));
        self.actors.admit_newcomers(simulation);
        let end = simulation.time();
        simulation.legs().iter().for_each(|leg| self.follow(leg, end));
        self.admit_joints();
        let misses =
            std::mem::take(&mut self.tunnels).misses(simulation.legs(), end, |body| self.role_of(body));
        self.bytes += NUMBER_BYTES * misses.iter().flatten().map(Miss::numbers).sum::<usize>();
        self.film.misses.extend(misses);
        let states: Vec<BodyState<V>> = self.actors.states(simulation).collect();
        states.iter().for_each(|body| self.compare(body, end));
        self.opening = end.next_up();
        (self.progress)();
        self.check_size(simulation.tick())
    }
}

impl Film {
    /// Adds a body with no legs yet, and returns about how many bytes that takes.
    fn add_role<V: Vector>(&mut self, actor @ Actor { name, body, .. }: &Actor<V>) -> usize {
        // The members of a swarm come one after another, and share a shape.
        let drawing = Drawing::of(&body.shape, &actor.fixed_rotation());
        let is_new = self.shapes.last() != Some(&drawing);
        let numbers = if is_new { drawing.points() * V::DIM } else { 0 };
        self.shapes.extend(is_new.then_some(drawing));

        let kind = match body.kind {
            Kind::Dynamic => "dynamic",
            Kind::Kinematic => "kinematic",
            Kind::Static => "static",
        };
        let (shape, sensor) = (self.shapes.len() - 1, body.sensor.is_some());
        let pivot = (actor.pivot != V::ZERO).then(|| actor.pivot.components().to_vec());
        let (legs, turns, gone) = Default::default();
        self.bodies.push(Role { name: name.to_string(), shape, kind, sensor, legs, pivot, turns, gone });
        name.stem().len() + NUMBER_BYTES * numbers
    }
}

fn motion_of<V: Vector>(body: &BodyState<V>) -> (Path<V>, Option<Spin<V>>) {
    let turning = body.angular_velocity.map_or(V::ZERO, |velocity| velocity.0);
    let spin = body.rotation.map(|rotation| Spin::steady(rotation, turning));
    (Path::straight(body.position, body.velocity), spin)
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use crate::replay::Replay;
    use crate::scenario::Scenario;

    fn film(fields: &str) -> super::Film {
        let scenario = Scenario::parse(&format!("(dimensions: 2, {fields})")).unwrap();
        Replay::record::<DVec2>(&mut scenario.simulation().unwrap(), scenario.ticks(), "", &|| {}, &mut [])
            .unwrap()
            .film
    }

    fn legs_and_end(fields: &str) -> (Vec<Vec<f64>>, Option<f64>) {
        let role = film(fields).bodies.remove(0);
        (role.legs.numbers.chunks(7).map(<[f64]>::to_vec).collect(), role.gone)
    }

    #[test]
    fn a_flight_is_one_leg_from_bounce_to_bounce() {
        let (legs, _) = legs_and_end(
            r#"duration: 3.5, gravity: (0, -10), arena: (min: (-1, -0.5), max: (1, 9)),
            bodies: [(name: "ball", shape: Ball(radius: 0.5), position: (0, 5))]"#,
        );
        let wanted = [[0.0, 0.0, 5.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0, 10.0], [3.0, 0.0, 0.0, 0.0, 10.0]];
        assert_eq!(legs.len(), wanted.len());
        for (leg, wanted) in legs.iter().zip(wanted) {
            assert!(leg.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 1e-9), "{leg:?}");
            assert_eq!(leg[5..], [0.0, -10.0]);
        }
    }

    #[test]
    fn a_body_that_comes_after_another_has_gone_has_a_role_of_its_own() {
        let (legs, gone) = legs_and_end(
            r#"rate: 1, ticks: 2, bodies: [
                (name: "early", shape: Ball(radius: 1), despawn: 0.5),
                (name: "late", shape: Ball(radius: 1), position: (5, 0), spawn: 0.5, despawn: 1.5)]"#,
        );
        assert_eq!((legs, gone), (vec![vec![0.0; 7]], Some(0.5)));
    }

    #[test]
    fn a_change_of_speed_is_kept_however_little_it_moves_a_large_body() {
        let (legs, _) = legs_and_end(
            r#"duration: 2, bodies: [(name: "ship", shape: Box(size: (300, 40)), velocity: (0.01, 0))],
            script: [SetVelocity(at: 1, body: "ship", velocity: (0.002, 0))]"#,
        );
        assert_eq!(legs.iter().map(|leg| [leg[0], leg[3]]).collect::<Vec<_>>(), [[0.0, 0.01], [1.0, 0.002]]);
    }

    fn turns(fields: &str) -> serde_json::Value {
        let film = film(&format!("duration: 2, {fields}"));
        serde_json::to_value(&film.bodies[0]).unwrap()["turns"]["numbers"].take()
    }

    #[test]
    fn a_steady_spin_is_one_leg_through_any_number_of_turns_and_smooth_hits() {
        let ball = |fields: &str| {
            turns(&format!(
                r#"arena: (min: (-1, -1), max: (1, 1)),
                bodies: [(name: "ball", shape: Ball(radius: 0.5), velocity: (3, 2), rotation: 30, {fields})]"#
            ))
        };
        assert_eq!(
            ball("angular_velocity: 46080"),
            serde_json::json!([0.0, 30.0, 46080f64.to_radians(), 0.0])
        );
        assert!(ball("").is_null());
    }

    #[test]
    fn a_change_of_spin_by_whole_turns_a_tick_is_kept() {
        let turns = turns(
            r#"rate: 1, bodies: [(name: "fan", kind: Kinematic, shape: Box(size: (2, 1)), angular_velocity: 720)],
            script: [SetAngularVelocity(at: 1, body: "fan", angular_velocity: 1440)]"#,
        );
        assert_eq!((turns[4].as_f64(), turns[6].as_f64()), (Some(1.0), Some(1440f64.to_radians())));
    }

    #[test]
    fn a_miss_goes_on_from_what_else_happened_at_its_instant() {
        let ends = |fields: &str| {
            let misses = serde_json::to_value(film(&format!("rate: 1, ticks: 1, {fields}")).misses).unwrap();
            Vec::from_iter(
                misses.as_array().unwrap().iter().map(|event| event[0]["arc"][2][0].as_f64().unwrap()),
            )
        };
        let [ball, wall] = ["shape: Ball(radius: 0.5)", "kind: Static, shape: Box(size: (1, 9))"];
        let scripted = format!(
            r#"bodies: [(name: "a", {ball}), (name: "wall", {wall}, position: (1, 0))],
            script: [SetVelocity(at: 0.5, body: "a", velocity: (100, 0))]"#
        );
        assert_eq!(ends(&scripted), [50.0]);
        let cradle = format!(
            r#"bodies: [(name: "a", {ball}, position: (-51, 0), velocity: (100, 0)), (name: "b", {ball}),
            (name: "c", {ball}, position: (1, 0))]"#
        );
        assert_eq!(ends(&cradle), [49.0, 50.0]);
    }

    #[test]
    fn a_body_that_lives_inside_one_tick_is_filmed() {
        let (legs, gone) = legs_and_end(
            r#"rate: 1, ticks: 1,
            bodies: [(name: "spark", shape: Ball(radius: 1), velocity: (2, 0), spawn: 0.25, despawn: 0.5)]"#,
        );
        assert_eq!((legs, gone), (vec![vec![0.25, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0]], Some(0.5)));
    }
}
