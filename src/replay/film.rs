//! Every body's true path through a run, as few parabolas.

use std::io;

use serde::Serialize;

use super::drawing::Drawing;
use super::turns::{Turner, Turns};
use crate::actors::{Actor, Actors};
use crate::geometry::{Path, Spin, Vector, VectorExt};
use crate::log::{Observer, crowd};
use crate::sim::{Event, Followed, Kind, Leg, LegStart, Simulation};

/// A page larger than this takes a browser too long to open.
const MAX_MEGABYTES: usize = 64;

/// About how many bytes a number takes on the page, and a line of the log without its names.
const NUMBER_BYTES: usize = 16;
const EVENT_BYTES: usize = 220;

/// A leg is left out if the last one strays from it by less than this share of the body's least
/// width. That drops every leg of free flight, and the trembling of a pile.
const UNSEEN: f64 = 1e-3;

/// What the page needs beside the log.
#[derive(Debug, Serialize)]
pub(super) struct Film {
    title: String,
    gravity: Vec<f64>,
    /// Its least and greatest corner.
    arena: Option<[Vec<f64>; 2]>,
    shapes: Vec<Drawing>,
    bodies: Vec<Role>,
}

#[derive(Debug, Serialize)]
struct Role {
    name: String,
    /// Its place in `shapes`.
    shape: usize,
    kind: &'static str,
    sensor: bool,
    /// For each leg in turn: its time, then its position, velocity and acceleration.
    legs: Vec<f64>,
    /// Of a body that can turn.
    #[serde(skip_serializing_if = "Turns::is_empty")]
    turns: Turns,
    /// When it was despawned.
    #[serde(skip_serializing_if = "Option::is_none")]
    gone: Option<f64>,
}

/// A body that is being followed.
struct Subject<V> {
    /// Its place in the film's `bodies`.
    role: usize,
    /// The last leg that was kept.
    kept: Leg<V>,
    unseen: f64,
    /// Of a body that can turn.
    turner: Option<Box<Turner<V>>>,
}

/// Makes a film as it watches a run.
pub(super) struct Recorder<'a, V> {
    film: Film,
    actors: Actors<V>,
    /// By entity number, which is much the order that a tick's legs come in.
    subjects: Vec<Option<Subject<V>>>,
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
        let film = Film { title: title.into(), gravity, arena, shapes: Vec::new(), bodies: Vec::new() };
        let (actors, subjects) = (Actors::of(simulation, Followed::Moving), Vec::new());
        let mut recorder = Self { film, actors, subjects, bytes: 0, largest: (0, 0), progress };
        // So that a run of no ticks still shows its bodies.
        for body in simulation.bodies() {
            let path = Path::straight(body.position, body.velocity);
            let turning = body.angular_velocity.map_or(V::ZERO, |velocity| velocity.0);
            recorder.follow(
                &Leg {
                    body: body.entity,
                    time: 0.0,
                    path,
                    before: body.velocity,
                    spin: body.rotation.map(|rotation| Spin::steady(rotation, turning)),
                    turning_before: turning,
                    start: LegStart::Placed,
                },
                0.0,
            );
        }
        recorder
    }

    pub fn finish(self) -> Film {
        self.film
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

    /// Takes in a leg that lasts until `end` at the latest.
    fn follow(&mut self, leg: &Leg<V>, end: f64) {
        self.follow_path(leg, end);
        if let Some(spin) = &leg.spin
            && let Some(Some(Subject { role, turner: Some(turner), .. })) =
                self.subjects.get_mut(leg.body.id() as usize)
        {
            self.bytes +=
                NUMBER_BYTES * turner.follow(spin, [leg.time, end], &mut self.film.bodies[*role].turns);
        }
    }

    fn follow_path(&mut self, leg: &Leg<V>, end: f64) {
        let slot = leg.body.id() as usize;
        let known = self.subjects.get_mut(slot).and_then(Option::as_mut);
        let role = match known.filter(|subject| subject.kept.body == leg.body) {
            Some(subject) if leg.start == LegStart::Gone => {
                return self.film.bodies[subject.role].gone = Some(leg.time);
            }
            Some(subject) if subject.foresees(leg, end) => return,
            Some(subject) => {
                subject.kept = *leg;
                subject.role
            }
            None => {
                let Some(actor) = self.actors.get(leg.body) else { return };
                let (role, bytes) = (self.film.bodies.len(), self.film.add_role(actor));
                self.bytes += bytes;
                if bytes > self.largest.1 {
                    self.largest = (role, bytes);
                }
                self.subjects.resize_with(self.subjects.len().max(slot + 1), || None);
                let unseen = UNSEEN * least_width(actor);
                let turner = actor.can_turn().then(|| Box::new(Turner::new(unseen / actor.reach())));
                self.subjects[slot] = Some(Subject { role, kept: *leg, unseen, turner });
                role
            }
        };
        self.bytes += self.film.bodies[role].add_leg(leg);
    }
}

impl<V: Vector> Observer<V> for Recorder<'_, V> {
    fn see_events(&mut self, events: &[Event<V>]) {
        for event in events {
            let named = event.pair().into_iter().flat_map(|pair| [&pair.a, &pair.b]).chain(crowd(event));
            self.bytes +=
                EVENT_BYTES + named.map(|party| party.name.stem().len() + NUMBER_BYTES).sum::<usize>();
        }
    }

    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        self.actors.admit_newcomers(simulation);
        simulation.legs().iter().for_each(|leg| self.follow(leg, simulation.time()));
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
        let (legs, turns, gone) = Default::default();
        self.bodies.push(Role { name: name.to_string(), shape, kind, sensor, legs, turns, gone });
        name.stem().len() + NUMBER_BYTES * numbers
    }
}

impl Role {
    /// Adds a leg in place of one that had no time to run, and returns about how many bytes that takes.
    fn add_leg<V: Vector>(&mut self, Leg { time, path, .. }: &Leg<V>) -> usize {
        let (known, stride) = (self.legs.len(), 1 + 3 * V::DIM);
        if known >= stride && self.legs[known - stride] == *time {
            self.legs.truncate(known - stride);
        }
        self.legs.push(*time);
        for vector in [path.position, path.velocity, path.acceleration] {
            self.legs.extend(vector.components());
        }
        NUMBER_BYTES * (self.legs.len() - known)
    }
}

impl<V: Vector> Subject<V> {
    /// Whether the last leg kept stays on `leg` until the time `end`. Three points fix a parabola.
    fn foresees(&self, leg: &Leg<V>, end: f64) -> bool {
        let error = self.kept.path.after(leg.time - self.kept.time).seen_from(&leg.path);
        let is_close = |share: f64| error.position_at(share * (end - leg.time)).max_norm() <= self.unseen;
        // A body that has stopped gets no more legs, so nothing would correct a slow drift.
        let stops = leg.path.is_still() && !self.kept.path.is_still();
        matches!(leg.start, LegStart::Tick | LegStart::Other)
            && !stops
            && [0.0, 0.5, 1.0].into_iter().all(is_close)
    }
}

fn least_width<V: Vector>(actor: &Actor<V>) -> f64 {
    actor.body.shape.bounds(&Default::default()).size().least()
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use crate::replay::Replay;
    use crate::scenario::Scenario;

    fn legs_and_end(fields: &str) -> (Vec<Vec<f64>>, Option<f64>) {
        let scenario = Scenario::parse(&format!("(dimensions: 2, {fields})")).unwrap();
        let role = Replay::record::<DVec2>(&scenario, "", &|| {}, &mut Default::default())
            .unwrap()
            .film
            .bodies
            .remove(0);
        (role.legs.chunks(7).map(<[f64]>::to_vec).collect(), role.gone)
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

    fn turns(fields: &str) -> serde_json::Value {
        let scenario = Scenario::parse(&format!("(dimensions: 2, duration: 2, {fields})")).unwrap();
        let film = Replay::record::<DVec2>(&scenario, "", &|| {}, &mut Default::default()).unwrap().film;
        serde_json::to_value(&film.bodies[0]).unwrap()["turns"].take()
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
    fn a_body_that_lives_inside_one_tick_is_filmed() {
        let (legs, gone) = legs_and_end(
            r#"rate: 1, ticks: 1,
            bodies: [(name: "spark", shape: Ball(radius: 1), velocity: (2, 0), spawn: 0.25, despawn: 0.5)]"#,
        );
        assert_eq!((legs, gone), (vec![vec![0.25, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0]], Some(0.5)));
    }
}
