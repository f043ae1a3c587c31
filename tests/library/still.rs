//! A tick passes over what stands still, and must still notice all that concerns it.

use carom::glam::{DVec2, dvec2};
use carom::{Action, Body, Kind, Position, Settings, Shape, Simulation, Velocity};

use crate::runs::*;

fn steps(simulation: &mut Simulation<DVec2>, count: usize) -> Vec<String> {
    let step = |_| {
        simulation.step().unwrap();
        simulation.events().iter().map(tell).collect::<Vec<_>>()
    };
    (0..count).flat_map(step).collect()
}

#[test]
fn the_world_shows_a_body_that_stopped_long_before_anyone_looked() {
    let run = run_2d(
        r#"ticks: 200, gravity: (0, -10), arena: (min: (0, 0), max: (20, 20)), bodies: [
            (name: "crate", shape: Box(size: (1, 1)), position: (5, 3), restitution: 0),
            (name: "ball", shape: Ball(radius: 0.5), position: (15, 9))]"#,
    );
    assert_eq!(run.body("crate").velocity, DVec2::ZERO);
    for body in run.simulation.bodies() {
        let world = run.simulation.read();
        assert_eq!(world.get::<Position<DVec2>>(body.entity).unwrap().0, body.position);
        assert_eq!(world.get::<Velocity<DVec2>>(body.entity).unwrap().0, body.velocity);
    }
}

#[test]
fn a_slanted_wall_meets_a_still_body_when_it_is_spawned_edited_or_teleported() {
    let mut simulation = Simulation::new(Settings::default()).unwrap();
    let wall = |name: &str| {
        let shape = Shape::Capsule { from: dvec2(-9.0, -9.0), to: dvec2(9.0, 9.0), radius: 0.0 };
        Body::new(shape).name(name).kind(Kind::Static).sensor()
    };
    simulation.spawn(Body::ball(0.5).name("ball").position(dvec2(3.0, 3.0)));
    assert!(steps(&mut simulation, 3).is_empty());
    let first = simulation.spawn(wall("wall"));
    assert_eq!(steps(&mut simulation, 3), ["enter ball wall initial"]);
    simulation.world_mut().insert_one(first, Position(dvec2(4.0, 0.0))).unwrap();
    assert_eq!(steps(&mut simulation, 3), ["exit ball wall Teleport"]);

    simulation.schedule(0.21, Action::Teleport("wall".into(), dvec2(-4.0, 0.0))).unwrap();
    simulation.schedule(0.31, Action::SetVelocity("ball".into(), dvec2(-60.0, 0.0))).unwrap();
    assert_eq!(steps(&mut simulation, 30), ["enter ball wall", "exit ball wall"]);
}

#[test]
fn many_islands_settle_alike_on_any_number_of_threads() {
    let outcome = |threads: usize| {
        let mut settings = Settings::default();
        (settings.gravity, settings.threads) = (dvec2(0.0, -10.0), Some(threads));
        let mut simulation = Simulation::new(settings).unwrap();
        let belt = Body::cuboid(dvec2(2000.0, 1.0)).position(dvec2(0.0, -0.5));
        simulation.spawn(belt.kind(Kind::Kinematic).velocity(dvec2(1.0, 0.0)));
        for (stack, level) in (0..420).flat_map(|stack| (0..10).map(move |level| (stack, level))) {
            let parcel =
                Body::cuboid(dvec2(1.0, 1.0)).position(dvec2(2.0 * f64::from(stack), 0.5 + f64::from(level)));
            simulation.spawn(parcel.restitution(0.0).friction(0.1 + 0.002 * f64::from(stack + level)));
        }
        (steps(&mut simulation, 12), simulation.bodies().collect::<Vec<_>>())
    };
    let alone = outcome(1);
    assert!(alone.0.len() >= 4200 && alone.1.iter().all(|body| body.velocity.x > 0.1));
    assert!(outcome(3) == alone);
}
