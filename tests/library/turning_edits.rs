//! Turning bodies from Rust and from scripts.

use carom::glam::{DVec2, DVec3, dvec2};
use carom::*;

use crate::runs::*;

fn empty() -> Simulation<DVec2> {
    Simulation::new(Settings::default()).unwrap()
}

#[test]
fn the_components_of_turning_are_written_each_tick_and_can_be_edited() {
    let mut simulation = empty();
    let bar = simulation.spawn(Body::cuboid(dvec2(2.0, 0.2)));
    simulation.step().unwrap();
    assert!(simulation.bodies().all(|body| body.rotation.is_none()));

    simulation.world_mut().insert_one(bar, AngularVelocity::degrees(600.0)).unwrap();
    let angle = |simulation: &Simulation<DVec2>| {
        simulation.world().get::<&Rotation<DVec2>>(bar).unwrap().to_degrees()
    };
    (0..60).try_for_each(|_| simulation.step()).unwrap();
    assert_near(angle(&simulation), 600.0, 1e-9);

    *simulation.world().get::<&mut Rotation<DVec2>>(bar).unwrap() = Rotation::degrees(80.0);
    simulation.step().unwrap();
    assert_near(angle(&simulation), 90.0, 1e-12);
    let snapshot = simulation.snapshot(None).unwrap();
    let holds = |point| !snapshot.ask(Question::Containing { point }).unwrap().bodies.is_empty();
    assert!(holds(dvec2(0.0, 0.9)) && !holds(dvec2(0.9, 0.0)));
    let ray = snapshot.ask(Question::Ray { from: dvec2(-1.0, 0.5), to: dvec2(1.0, 0.5) }).unwrap();
    assert_near(ray.distances.unwrap()[0], 0.9, 1e-12);

    simulation.world_mut().remove_one::<AngularVelocity<DVec2>>(bar).unwrap();
    simulation.step().unwrap();
    assert_near(angle(&simulation), 90.0, 1e-12);
}

#[test]
fn looking_at_the_world_changes_nothing() {
    let text = r#"duration: 2, rotates: true, gravity: (0, -10, 0), arena: (min: (0, 0, 0), max: (3, 4, 3)), bodies: [
        (name: "box", shape: Box(size: (1, 0.5, 0.7)), restitution: 0.4, friction: 0.4, swarm: (count: 6, speed: 3))]"#;
    let [plain, watched] = [false, true].map(|looks| {
        Run::<DVec3>::of(&scenario::<DVec3>(text), |simulation| _ = looks.then(|| simulation.world())).events
    });
    assert!(plain.len() > 20 && plain == watched);
}

#[test]
fn a_script_turns_pushes_and_places_bodies() {
    let run = run_2d(
        r#"duration: 1, bodies: [
            (name: "bar", shape: Box(size: (1, 1)), mass: 2, inertia: 4, rotates: true),
            (name: "door", kind: Kinematic, shape: Box(size: (1, 1)), position: (0, 9)),
            (name: "sign", kind: Static, shape: Box(size: (1, 1)), position: (0, 20)),
        ], script: [
            ApplyImpulse(at: 0.25, body: "bar", impulse: (4, 0), point: (0, -1)),
            SetAngularVelocity(at: 0.21, body: "door", angular_velocity: 100),
            Teleport(at: 0.5, body: "sign", position: (0, 30), rotation: 400),
        ]"#,
    );
    assert_eq!(run.body("bar").velocity, dvec2(2.0, 0.0));
    for (name, angle) in [("bar", 0.75f64.to_degrees()), ("door", 79.0), ("sign", 400.0)] {
        assert_near(run.body(name).rotation.unwrap().to_degrees(), angle, 1e-10);
    }
}

#[test]
fn a_body_that_spawns_inside_a_tick_turns_only_from_then() {
    let run = run_2d(
        r#"duration: 1, bodies: [(name: "late", shape: Box(size: (1, 1)), angular_velocity: 100, spawn: 0.51)]"#,
    );
    assert_near(run.body("late").rotation.unwrap().to_degrees(), 49.0, 1e-10);
}

#[test]
fn bad_turning_is_refused() {
    let bad = [
        Body::ball(1.0).rotates(true).inertia(Inertia::moment(-1.0)),
        Body::ball(1.0).angular_velocity(AngularVelocity::degrees(f64::NAN)),
        Body::ball(1.0).angular_velocity(AngularVelocity::degrees(2e9)),
        Body::ball(1.0).rotates(true).angular_damping(-1.0),
        Body::ball(1.0).rotates(true).rotation(Rotation::degrees(f64::INFINITY)),
        Body::ball(1.0).pinned().rotates(false),
    ];
    for body in bad {
        let mut simulation = empty();
        simulation.spawn(body.clone());
        assert!(matches!(simulation.step(), Err(SimError::InvalidBody { .. })), "{body:?}");
    }
}

#[test]
fn a_scenario_is_told_the_line_of_bad_or_idle_turning() {
    let parse = |fields: &str| {
        Scenario::parse(&format!(
            "(dimensions: 2, ticks: 1, bodies: [(name: \"a\", shape: Ball(radius: 1),\n{fields})])"
        ))
    };
    let errors = [
        ("rotates: true, inertia: -1", "be positive"),
        ("kind: Static, angular_velocity: 5", "a static body never turns"),
        ("angular_velocity: (0, 0, 5)", "be a number"),
        ("angular_velocity: 2e9", "limit"),
        ("pinned: true, rotates: false", "could never move"),
    ];
    for (fields, words) in errors {
        let message = parse(fields).unwrap_err().to_string();
        assert!(message.contains(words) && message.contains(":2:"), "{message}");
    }
    for fields in ["inertia: 1", "kind: Kinematic, pinned: true", "pinned: true, velocity: (1, 0)"] {
        let warnings = parse(fields).unwrap().warnings().concat();
        assert!(warnings.contains("has no effect") && warnings.contains(":2:"), "{warnings}");
    }
}
