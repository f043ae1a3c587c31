//! A run that keeps going back to its checkpoints has the events and the states of one that never did.

use carom::glam::{DVec2, DVec3};
use carom::{Body, Checkpoint, Position, Scenario, Simulation, Vector, Velocity};
use rayon::prelude::*;

use super::{scene, seeds, turning};

const MOST_TICKS: u64 = 150;

#[derive(Clone, Debug)]
struct Edits(u64);

fn draw(seed: u64, step: u64) -> usize {
    let mixed = (seed << 32 | step).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as usize
}

/// Perhaps edits a body, as the `seed` and the tick say.
fn edit<V: Vector>(simulation: &mut Simulation<V>, seed: u64) {
    let bodies: Vec<_> =
        simulation.bodies().filter(|body| body.name.to_string().starts_with("body")).collect();
    let roll = draw(seed, simulation.tick());
    let Some(body) = bodies.get(roll / 40 % bodies.len().max(1)) else { return };
    let count = simulation.read().get::<Edits>(body.entity).map_or(0, |edits| edits.0);
    let nudge = V::from_fn(|axis| 0.01 * (count + axis as u64) as f64);
    match roll % 40 {
        0 => simulation.world_mut().despawn(body.entity).unwrap(),
        1 => _ = simulation.spawn(Body::ball(0.1).position(body.position).sensor()),
        2 => simulation.world_mut().insert(body.entity, (Velocity(nudge * 50.0), Edits(count + 1))).unwrap(),
        3 => simulation
            .world_mut()
            .insert(body.entity, (Position(body.position + nudge * 0.01), Edits(count + 1)))
            .unwrap(),
        4 => _ = simulation.world_mut().remove_one::<Edits>(body.entity),
        _ => {}
    }
}

/// All that a tick shows, to the last bit. Then comes an edit, which a checkpoint may find unread.
fn step<V: Vector>(simulation: &mut Simulation<V>, seed: u64) -> String {
    simulation.step().unwrap();
    let bodies: Vec<_> = simulation.bodies().collect();
    let contacts: Vec<_> = bodies.iter().flat_map(|body| simulation.contacts(body.entity)).collect();
    let shown = format!("{:?} {:?} {bodies:?} {contacts:?}", simulation.events(), simulation.warnings());
    edit(simulation, seed);
    shown
}

fn check<V: Vector>(scenario: &Scenario, seed: u64) -> Result<(), String> {
    let start = || {
        let mut simulation = scenario.simulation::<V>().unwrap();
        simulation.register::<Edits>();
        simulation
    };
    let (mut steady, mut restless, ticks) = (start(), start(), scenario.ticks().min(MOST_TICKS));
    let wanted: Vec<String> = (0..ticks).map(|_| step(&mut steady, seed)).collect();
    let mut checkpoints: Vec<Checkpoint<V>> = vec![restless.checkpoint()];
    for turn in 0.. {
        let (tick, roll) = (restless.tick(), draw(seed + 1, turn));
        match roll % 16 {
            _ if tick == ticks => break,
            0 | 1 => checkpoints.push(restless.checkpoint()),
            2 if turn < 2 * ticks => {
                // A future that did not come true.
                (0..3).for_each(|wrong| _ = step(&mut restless, seed + turn + wrong));
                restless.restore(&checkpoints[checkpoints.len().saturating_sub(1 + roll / 16 % 2)]);
            }
            _ if step(&mut restless, seed) == wanted[tick as usize] => {}
            _ => return Err(format!("seed {seed} differs in tick {}", tick + 1)),
        }
    }
    Ok(())
}

#[test]
fn a_restored_run_goes_on_exactly_as_it_would_have() {
    let failure = |seed: u64| {
        let text = [scene(seed), scene::level(seed), turning(scene(seed))];
        let scenario = Scenario::parse(&text[seed as usize % 3]).unwrap();
        if scenario.dimensions() == 2 {
            check::<DVec2>(&scenario, seed)
        } else {
            check::<DVec3>(&scenario, seed)
        }
        .err()
    };
    let failures: Vec<String> = seeds(0..90).into_par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
