//! What the first release exports, with its types. `.ci/compatible` compiles this and never runs it.
//!
//! A change that needs an edit here breaks users' programs.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Add, AddAssign, Div, IndexMut, Mul, Neg, RangeInclusive, Sub, SubAssign};
use std::path::Path;
use std::time::Duration;

use carom::broad_phase::{BroadPhase, Method, Mover, Simd};
use carom::glam::{DVec2, DVec3};
use carom::hecs::{Entity, World};
use carom::index::*;
use carom::testing::{self, Checker, Failure};
use carom::*;

/// Each of the types, in which `V` is any vector, has the traits.
macro_rules! implement {
    ([$($traits:tt)+] $($type:ty),+) => {
        const _: () = {
            fn has<T: $($traits)+>() {}
            fn check<V: Vector>() { $(has::<$type>();)+ }
        };
    };
}

implement!([Vector] DVec2, DVec3);
implement!([Copy + Debug + Default + PartialEq + Send + Sync + 'static]
    V, Position<V>, Velocity<V>, Rotation<V>, Kind, Mass, Restitution, Friction, Sensor, Method, Simd);
implement!([Copy + Debug + PartialEq + Send + Sync] Aabb<V>, Arena<V>, Question<V>, EndCause, JamCause, Stage,
    Handle, Radius, Neighbour, Passage, Transition, Location, Crossing, IndexError);
implement!([Copy + Debug + Send + Sync] Mover<V>, Checker);
implement!([Clone + Debug + PartialEq + Send + Sync] Shape<V>, Settings<V>, BodyState<V>, Event<V>,
    EventKind<V>, Probe<V>, Answer, Attract, Ignores, Layer, Name, Pattern, Pair, Party, SimError);
implement!([Clone + Debug + Send + Sync] Body<V>, Action<V>, Scenario, TickStats, PointIndex<V>, AabbIndex<V>,
    MovingPoint<V>, Scanline, PolygonScan);
implement!([Debug + Send + Sync] Snapshot<V>, BroadPhase<V>);
implement!([Debug + Send] Simulation<V>);
implement!([Default] Settings<V>, Ignores, TickStats, Checker, PointIndex<V>, AabbIndex<V>);
implement!([Eq] Sensor, Layer, Ignores, Pair, Party, EndCause, JamCause, ScenarioError);
implement!([Eq + Hash] Kind, Stage, Method, Simd, Location);
implement!([Ord + Hash] Name, Pattern, Handle, Transition);
implement!([Display + From<String> + for<'a> From<&'a str>] Name, Pattern);
implement!([for<'a> PartialEq<&'a str>] Name);
implement!([Error + Clone + Send + Sync] SimError, ScenarioError, IndexError, Failure);
#[cfg(feature = "cli")]
implement!([clap::ValueEnum] Method, Simd);

/// These can be named without `V: Vector`.
struct Unbounded<V>(
    (Aabb<V>, Rotation<V>, Shape<V>, Mover<V>),
    (Body<V>, BodyState<V>, Position<V>, Velocity<V>),
    (Settings<V>, Arena<V>, Action<V>, Event<V>, EventKind<V>, Probe<V>, Question<V>),
);

fn vectors<V: Vector>() {
    fn sums<V: Add<Output = V> + Sub<Output = V> + Neg<Output = V> + AddAssign + SubAssign>() {}
    fn scales<V: Mul<f64, Output = V> + Div<f64, Output = V> + IndexMut<usize, Output = f64>>() {}
    let _ = (sums::<V>, scales::<V>);
    let _: (usize, V, V) = (V::DIM, V::ZERO, V::from_fn(|_: usize| 0f64));
    let _: fn(&V) -> &[f64] = V::components;
    let _: fn(V, V) -> f64 = V::dot;
    let _: [fn(V) -> f64; _] = [V::length, V::length_squared];
}

fn geometry<V: Vector>(v: V, x: f64) {
    let _: [Aabb<V>; _] = [Aabb { min: v, max: v }, Aabb::new(v, v)];
    let _: fn(&Aabb<V>, V) -> bool = Aabb::contains;
    let _: fn(&Aabb<V>, &Aabb<V>) -> bool = Aabb::overlaps;
    let _: fn(f64) -> Rotation<DVec2> = Rotation::degrees;
    let _: fn(DVec3, f64) -> Rotation<DVec3> = Rotation::about;
    let _: fn(&Rotation<V>, V) -> V = Rotation::apply;
    let _ = [
        Shape::Ball { radius: x },
        Shape::Box { size: v },
        Shape::Capsule { from: v, to: v, radius: x },
        Shape::Polygon { points: vec![v], holes: vec![vec![v]] },
    ];
}

fn bodies<V: Vector>(v: V, x: f64, attract: Attract, state: BodyState<V>) {
    let _ = (Position(v), Velocity(v), Mass(x), Restitution(x), Friction(x), Sensor);
    let _ =
        (Layer(String::new()), Ignores(vec![String::new()]), [Kind::Dynamic, Kind::Kinematic, Kind::Static]);
    let _: (Pattern, f64, Attract) = (attract.to.clone(), attract.strength, Attract::new("", x));
    let _: (Entity, Name, V, V) = (state.entity, state.name, state.position, state.velocity);
    let _: bool = Pattern::new("").matches(&Name::new(""));
    let _: [Body<V>; _] = [Body::new(Shape::Box { size: v }), Body::ball(x), Body::cuboid(v)];
    let _: [fn(Body<V>, V) -> Body<V>; _] = [Body::position, Body::velocity];
    let _: [fn(Body<V>, f64) -> Body<V>; _] = [Body::mass, Body::restitution, Body::friction];
    let _: [fn(Body<V>, &'static str) -> Body<V>; _] = [Body::name, Body::layer, Body::ignore];
    let _: [fn(Body<V>, String) -> Body<V>; _] = [Body::name, Body::layer, Body::ignore];
    let _: Body<V> = Body::ball(x).rotation(Rotation::default()).kind(Kind::Static).sensor().attract(attract);
}

fn settings<V: Vector>(settings: Settings<V>, arena: Arena<V>) {
    let Settings { dt, gravity, rest_speed, slop, broad_phase, simd, threads, .. } = settings;
    let _: (f64, V, Option<Arena<V>>, [Option<f64>; _]) = (dt, gravity, settings.arena, [rest_speed, slop]);
    let _: (Method, Simd, Option<usize>) = (broad_phase, simd, threads);
    let _: (V, V, f64, f64) = (arena.min, arena.max, arena.restitution, arena.friction);
}

fn simulations<V: Vector>(simulation: &mut Simulation<V>, stats: TickStats, error: SimError) {
    type Outcome<T = ()> = Result<T, SimError>;
    let _: fn(Settings<V>) -> Outcome<Simulation<V>> = Simulation::new;
    let _: fn(&Simulation<V>) -> &Settings<V> = Simulation::settings;
    let _: fn(&Simulation<V>) -> &World = Simulation::world;
    let _: fn(&mut Simulation<V>) -> &mut World = Simulation::world_mut;
    let _: fn(&mut Simulation<V>, Body<V>) -> Entity = Simulation::spawn;
    let _: fn(&Simulation<V>, &str) -> Option<Entity> = Simulation::find;
    let _: fn(&mut Simulation<V>, f64, Action<V>) -> Outcome = Simulation::schedule;
    let _: fn(&mut Simulation<V>, Probe<V>) -> Outcome = Simulation::add_probe;
    let _: fn(&mut Simulation<V>) -> Outcome = Simulation::step;
    let _: fn(&Simulation<V>) -> &[Event<V>] = Simulation::events;
    let _: fn(&Simulation<V>) -> &[String] = Simulation::warnings;
    let _: fn(&Simulation<V>) -> &TickStats = Simulation::stats;
    let _: fn(&Simulation<V>) -> u64 = Simulation::tick;
    let _: fn(&Simulation<V>) -> f64 = Simulation::time;
    let _: fn(&mut Simulation<V>, Option<&Pattern>) -> Outcome<Snapshot<V>> = Simulation::snapshot;
    let _: fn(&Snapshot<V>, Question<V>) -> Outcome<Answer> = Snapshot::ask;
    let _: Option<BodyState<V>> = Simulation::bodies(simulation).next();
    // A system may change what it holds, and need not be `Sync` or `Clone`.
    let system = || {
        let mut held: Option<std::sync::mpsc::Receiver<()>> = None;
        move |_: &mut Simulation<V>| drop(held.take())
    };
    simulation.before_step(system());
    simulation.after_step(system());

    use Stage::*;
    let _: [&[Stage]; _] =
        [Stage::ALL, &[Systems, Gather, Contacts, BroadPhase, NarrowPhase, Impacts, WriteBack]];
    let _: (usize, Duration, Duration, &'static str) =
        (stats.pairs, stats.time(Gather), stats.total(), Gather.name());
    let _: fn(String) -> SimError = SimError::InvalidInput;
    if let SimError::InvalidBody { entity, name, reason, .. } = error {
        let _: (Entity, Name, String) = (entity, name, reason);
    }
}

fn actions_and_questions<V: Copy>(v: V, x: f64, k: usize, probe: Probe<V>, answer: Answer) {
    let _: fn(Pattern) -> Action<V> = Action::Despawn;
    let _: [fn(Box<Body<V>>) -> Action<V>; _] = [Action::Spawn, Action::SpawnWhenClear];
    let _: [fn(Pattern, V) -> Action<V>; _] = [Action::Teleport, Action::SetVelocity];
    let _: fn(V, V) -> Arena<V> = Arena::new;
    let _: fn(&'static str, Question<V>) -> Probe<V> = Probe::new;
    let _: (String, u64, Option<Pattern>, Question<V>) = (probe.name, probe.every, probe.among, probe.ask);
    let _: (Vec<Party>, Option<Vec<f64>>) = (answer.bodies, answer.distances);
    let _ = [
        Question::Nearest { point: v, k },
        Question::Within { point: v, radius: x },
        Question::InBox { min: v, max: v },
        Question::Containing { point: v },
        Question::Ray { from: v, to: v },
    ];
}

fn events<V>(event: Event<V>, a: Party, b: Party) {
    let _: (u64, f64, Option<&Pair>, bool) = (event.tick, event.time, event.pair(), event.tunnels());
    let _: (Entity, &Name) = (a.entity, &a.name);
    let _: Pair = Pair { a, b };
    let _: fn(&Pair, Entity) -> Option<&Party> = Pair::other;
    match event.kind {
        EventKind::Hit { pair, point, normal, speed, impulse, tunnel, .. } => {
            let _: (Pair, V, V, f64, f64, bool) = (pair, point, normal, speed, impulse, tunnel);
        }
        EventKind::Enter { pair, point, normal, speed, tunnel, initial, .. } => {
            let _: (Pair, V, V, f64, bool, bool) = (pair, point, normal, speed, tunnel, initial);
        }
        EventKind::Rest { pair, point, normal, .. } => drop::<(Pair, V, V)>((pair, point, normal)),
        EventKind::Exit { pair, cause, .. } | EventKind::Leave { pair, cause, .. } => {
            let _: (Pair, [EndCause; _]) =
                (pair, [cause, EndCause::Moved, EndCause::Despawn, EndCause::Teleport]);
        }
        EventKind::Jam { cause, bodies, .. } => {
            let _: (Vec<Party>, [JamCause; _]) = (bodies, [cause, JamCause::Limit, JamCause::Crush]);
        }
        EventKind::Probe { name, bodies, distances, .. } => {
            let _: (String, Vec<Party>, Option<Vec<f64>>) = (name, bodies, distances);
        }
        _ => {}
    }
}

fn scenarios<V: Vector>(scenario: &Scenario, error: &ScenarioError, path: &Path) {
    let _: [Result<Scenario, ScenarioError>; _] =
        [Scenario::load(path), Scenario::load(""), Scenario::parse("")];
    let _: Result<Simulation<V>, ScenarioError> = scenario.simulation::<V>();
    let _: (usize, u64, &[String]) = (scenario.dimensions(), scenario.ticks(), scenario.warnings());
    let _: Option<usize> = error.line();
    let _: [fn(&mut Scenario, u64); _] = [Scenario::set_ticks, Scenario::set_seed];
    let _: fn(&mut Scenario, usize) = Scenario::set_threads;
    let _: fn(&mut Scenario, Method) = Scenario::set_broad_phase;
    let _: fn(&mut Scenario, Simd) = Scenario::set_simd;
}

fn golden_logs<V: Vector>(simulation: &mut Simulation<V>, path: &Path) {
    testing::assert_scenario(path);
    testing::assert_simulation(simulation, 0u64, path);
    let checker: &Checker = &Checker::new().tolerance(0f64).accept(true);
    let _: [Result<(), Failure>; _] = [checker.scenario(path), checker.simulation(simulation, 0u64, path)];
}

fn broad_phases<V: Vector>(area: Aabb<V>, v: V) {
    let _ = ([Method::Sweep, Method::Neighbours, Method::Pixels, Method::Brute], [Simd::Auto, Simd::Scalar]);
    let mut broad_phase = BroadPhase::<V>::new(Method::Sweep, Simd::Auto);
    let _: &[[u32; 2]] = broad_phase.find_pairs(0usize, |_: usize| Mover::new(area, v));
}

type Found<T> = Result<T, IndexError>;

/// What the indexes of points and of boxes have in common.
macro_rules! holds {
    ($index:ty, $item:ty) => {
        let _: fn() -> $index = <$index>::new;
        let _: fn(std::iter::Empty<$item>) -> Found<$index> = <$index>::build;
        let _: fn(&$index) -> usize = <$index>::len;
        let _: fn(&$index) -> bool = <$index>::is_empty;
        let _: fn(&$index, Handle) -> Found<$item> = <$index>::get;
        let _: fn(&$index) -> Option<(Handle, $item)> = |index| index.iter().next();
        let _: fn(&mut $index, $item) -> Found<Handle> = <$index>::insert;
        let _: fn(&mut $index, Handle) -> Found<$item> = <$index>::remove;
        let _: fn(&mut $index, Handle, $item) -> Found<()> = <$index>::move_to;
        let _: fn(&mut $index, Box<dyn FnMut(Handle, $item) -> $item>) -> Found<()> = <$index>::move_all;
    };
}

fn points<V: Vector>(index: &PointIndex<V>, v: V, found: Neighbour, accept: impl FnMut(Handle) -> bool) {
    holds!(PointIndex<V>, V);
    let radius: Radius = Radius::new(0f64).unwrap_or_else(|_: IndexError| panic!());
    let _: (f64, f64, bool) = (radius.length(), radius.squared(), radius.reaches(v, v));
    let _: (Handle, usize, f64) = (found.handle, found.handle.index(), found.distance);
    let _: [Found<Option<Neighbour>>; _] = [index.nearest(v), index.nearest_where(v, accept)];
    let _: Found<Vec<Neighbour>> = index.k_nearest(v, 0usize);
    let _: Option<(Handle, Neighbour)> = index.nearest_neighbours().next();
    let _: [Found<Vec<Handle>>; _] = [index.within(v, radius), index.in_box(Aabb::new(v, v))];
    let _: [fn(f64) -> IndexError; _] = [IndexError::Coordinate, IndexError::Radius];
    let _ = [IndexError::InvertedBox, IndexError::StaleHandle];
}

fn boxes<V: Vector>(index: &AabbIndex<V>, v: V, point: &MovingPoint<V>, passage: Passage) {
    holds!(AabbIndex<V>, Aabb<V>);
    let _: [Found<Vec<Handle>>; _] = [index.containing(v), index.overlapping(Aabb::new(v, v))];
    let _: Vec<[Handle; 2]> = index.pairs();
    let _: fn(&AabbIndex<V>, V) -> Found<MovingPoint<V>> = MovingPoint::new;
    let _: fn(&mut MovingPoint<V>, &AabbIndex<V>, V) -> Found<Vec<Passage>> = MovingPoint::travel;
    let _: (V, usize, Option<Handle>) = (point.position(), point.inside().len(), point.inside().next());
    let _: (Handle, f64) = (passage.handle, passage.fraction);
    let (Transition::Enter | Transition::Leave) = passage.transition;
}

fn scanlines(v: DVec2, crossing: Crossing, location: Location) {
    let _: (Found<Scanline>, Found<PolygonScan>) = (Scanline::new([[v, v]]), PolygonScan::new([[v]]));
    let _: fn(&mut Scanline, f64) -> Found<Vec<Crossing>> = Scanline::crossings;
    let _: fn(&mut PolygonScan, DVec2) -> Found<Location> = PolygonScan::locate;
    let _: fn(&mut PolygonScan, &[DVec2]) -> Found<Vec<Location>> = PolygonScan::locate_all;
    let _: fn(&mut PolygonScan, f64) -> Found<Vec<RangeInclusive<f64>>> = PolygonScan::spans;
    let _: (usize, f64, f64) = (crossing.segment, crossing.x, crossing.last_x);
    let (Location::Inside | Location::Boundary | Location::Outside) = location;
}
