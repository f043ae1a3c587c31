//! Names settle ties, so the order in which bodies are spawned between two steps changes nothing.

use carom::glam::{DVec2, DVec3};
use carom::{
    Arena, Body, Friction, Name, Position, Restitution, Settings, Shape, Simulation, Vector, Velocity,
};

use crate::runs::tell;

const BODIES: usize = 48;
const TICKS: usize = 150;
const RESTITUTION: f64 = 0.3;
const FRICTION: f64 = 0.4;

/// A way to add the body of a given number.
type Spawn<V> = fn(&mut Simulation<V>, usize);

/// Balls and boxes on a grid, so that many of their events tie as they fall into a heap.
fn parts<V: Vector>(number: usize) -> (Name, Shape<V>, Position<V>, Velocity<V>) {
    let (column, layer) = (number % 4, number / 4);
    let cell = if V::DIM == 2 { [column, layer, 0] } else { [column % 2, layer, column / 2] };
    let shape = match number % 3 {
        0 => Shape::Box { size: V::from_fn(|_| 1.0) },
        _ => Shape::Ball { radius: 0.5 },
    };
    let position = V::from_fn(|axis| 1.0 + 1.25 * cell[axis] as f64);
    let velocity = V::from_fn(|axis| if axis == 1 { 0.0 } else { (layer % 3) as f64 - 1.0 });
    (format!("body {number}").into(), shape, Position(position), Velocity(velocity))
}

fn through_the_builder<V: Vector>(simulation: &mut Simulation<V>, number: usize) {
    let (name, shape, Position(position), Velocity(velocity)) = parts(number);
    let body = Body::new(shape).name(name).position(position).velocity(velocity);
    simulation.spawn(body.restitution(RESTITUTION).friction(FRICTION));
}

/// Marks some bodies, so that hecs keeps them apart from the rest and visits them out of turn.
struct Marked;

fn through_hecs<V: Vector>(simulation: &mut Simulation<V>, number: usize) {
    let world = simulation.world_mut();
    let entity = world.spawn(parts::<V>(number));
    world.insert(entity, (Restitution(RESTITUTION), Friction(FRICTION))).unwrap();
    if number.is_multiple_of(2) {
        world.insert_one(entity, Marked).unwrap();
    }
}

/// A snapshot makes the simulation take the body in at once, with no others to sort it among.
fn one_at_a_time<V: Vector>(simulation: &mut Simulation<V>, number: usize) {
    through_the_builder(simulation, number);
    simulation.snapshot(None).unwrap();
}

/// What a tick gave, less the entities, which do depend on the order.
#[derive(Debug, PartialEq)]
struct Tick<V> {
    events: Vec<(f64, String)>,
    bodies: Vec<(Name, V, V)>,
}

/// Spawns every `stride`th body, round and round. The stride must share no factor with [`BODIES`].
fn run<V: Vector>(spawn: Spawn<V>, stride: usize) -> [Tick<V>; TICKS] {
    let mut settings = Settings::default();
    let width = if V::DIM == 2 { 5.75 } else { 3.25 };
    settings.gravity = V::from_fn(|axis| if axis == 1 { -10.0 } else { 0.0 });
    settings.arena = Some(Arena::new(V::ZERO, V::from_fn(|axis| if axis == 1 { 20.0 } else { width })));
    let mut simulation = Simulation::new(settings).unwrap();
    (0..BODIES).for_each(|turn| spawn(&mut simulation, turn * stride % BODIES));
    std::array::from_fn(|_| {
        simulation.step().unwrap();
        Tick {
            events: simulation.events().iter().map(|event| (event.time, tell(event))).collect(),
            bodies: simulation.bodies().map(|body| (body.name, body.position, body.velocity)).collect(),
        }
    })
}

fn changes_nothing<V: Vector>(spawn: Spawn<V>) {
    let reference = run::<V>(through_the_builder, 1);
    for kind in ["hit body", "rest body", "leave body"] {
        let events = reference.iter().flat_map(|tick| &tick.events);
        assert!(events.filter(|(_, words)| words.starts_with(kind)).count() >= 10, "too few of `{kind}`");
    }
    for stride in [BODIES - 1, 11] {
        for (tick, (found, wanted)) in (1..).zip(run(spawn, stride).iter().zip(&reference)) {
            assert_eq!(found, wanted, "{}D, stride {stride}, tick {tick}", V::DIM);
        }
    }
}

#[test]
fn the_order_of_spawns_changes_nothing() {
    changes_nothing::<DVec2>(through_the_builder);
    changes_nothing::<DVec3>(through_the_builder);
}

#[test]
fn the_order_of_plain_hecs_spawns_changes_nothing() {
    changes_nothing::<DVec2>(through_hecs);
    changes_nothing::<DVec3>(through_hecs);
}

#[test]
fn snapshots_between_spawns_change_nothing() {
    changes_nothing::<DVec2>(one_at_a_time);
    changes_nothing::<DVec3>(one_at_a_time);
}
