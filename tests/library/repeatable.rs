//! The same scenario gives the same events, however it is run.

use carom::broad_phase::{Method, Simd};
use carom::glam::{DVec2, DVec3};
use carom::{Scenario, Vector};

use crate::runs::*;

/// Every feature at once, with enough bodies for threads to be used.
fn everything<V: Vector>(side: f64, reversed: bool) -> Scenario {
    let v = vector::<V>;
    let (middle, gravity) = (v([side / 2.0; 3]), v([0.0, -30.0, 0.0]));
    let turn = if V::DIM == 2 { "25" } else { "(axis: (1, 2, 3), degrees: 25)" };
    let level = if V::DIM == 2 {
        "Tiles(size: 2, rows: [\"#...#\", \"#####\"])"
    } else {
        "Mesh(points: [(0, 1, 0), (4, 0, 0), (4, 1, 4), (0, 0, 4)], triangles: [(0, 2, 1), (0, 3, 2)])"
    };
    let corners =
        [[-0.5, -0.3, -0.3], [0.4, -0.4, -0.2], [0.0, 0.5, 0.0], [0.3, -0.1, 0.5]].map(v).join(", ");
    let mut bodies = [
        format!("name: \"level\", kind: Static, shape: {level}, position: {}", v([5.0; 3])),
        format!("name: \"rock\", shape: Hull(points: [{corners}]), rotates: true, restitution: 0.2, friction: 0.5, swarm: (count: 150, speed: 5)"),
        "name: \"ball\", shape: Ball(radius: 0.4), swarm: (count: 2500, speed: 8, scale: (0.5, 1.5))".into(),
        format!("name: \"crate\", shape: Box(size: {}), restitution: 0.1, friction: 0.5, swarm: (count: 900, speed: 5)", v([0.9, 0.6, 0.7])),
        format!("name: \"rod\", shape: Capsule(from: {}, to: {}, radius: 0.1), rotation: {turn}, restitution: 0.5, swarm: (count: 300)", v([0.0; 3]), v([1.0; 3])),
        format!("name: \"post\", kind: Static, shape: Box(size: {}), rotation: {turn}, swarm: (count: 300)", v([1.0; 3])),
        "name: \"bullet\", shape: Ball(radius: 0.05), mass: 0.01, swarm: (count: 20, speed: 2000)".into(),
        "name: \"zone\", sensor: true, kind: Kinematic, shape: Ball(radius: 2), despawn: 0.21, swarm: (count: 30, speed: 20)".into(),
        "name: \"ghost\", layer: \"ghosts\", ignores: [\"ghosts\"], shape: Ball(radius: 0.3), attract: (to: \"crate\", strength: 40), swarm: (count: 100, every: 0.002)".into(),
        format!("name: \"plough\", kind: Kinematic, shape: Box(size: {}), position: {middle}, velocity: {}", v([2.0, 6.0, 6.0]), v([15.0, 0.0, 0.0])),
    ];
    if reversed {
        bodies.reverse();
    }
    scenario::<V>(&format!(
        r#"ticks: 24, gravity: {gravity}, arena: (min: {}, max: {}, friction: 0.2), bodies: [({})],
        script: [Teleport(at: 0.11, body: "ball[7]", position: {middle}), SetVelocity(at: 0.3, body: "rod", velocity: {gravity})],
        probes: [(name: "near", every: 5, ask: Nearest(point: {middle}, k: 4))]"#,
        v([0.0; 3]),
        v([side; 3]),
        bodies.join("), ("),
    ))
}

fn is_repeatable<V: Vector>(side: f64) {
    let outcome = |reversed: bool, threads: usize, method: Method, simd: Simd| {
        let mut scenario = everything::<V>(side, reversed);
        scenario.set_threads(threads);
        scenario.set_broad_phase(method);
        scenario.set_simd(simd);
        let run = Run::<V>::of(&scenario, |_| {});
        let story = run.story();
        for kind in ["hit", "enter", "exit", "rest", "leave"] {
            assert!(story.iter().any(|words| words.starts_with(kind)), "no {kind}");
        }
        (run.events, run.simulation.bodies().collect::<Vec<_>>())
    };
    let reference = outcome(false, 1, Method::Brute, Simd::Scalar);
    for (reversed, threads, method, simd) in [
        (true, 1, Method::Sweep, Simd::Auto),
        (false, 2, Method::Sweep, Simd::Scalar),
        (false, 5, Method::Sweep, Simd::Auto),
        (false, 2, Method::Neighbours, Simd::Auto),
        (false, 1, Method::Pixels, Simd::Auto),
    ] {
        let found = outcome(reversed, threads, method, simd);
        let first_difference = found.0.iter().zip(&reference.0).find(|(found, wanted)| found != wanted);
        assert!(found == reference, "{method:?} on {threads} threads: {first_difference:?}");
    }
}

#[test]
fn threads_vectors_broad_phase_and_listing_order_change_nothing_in_2d() {
    is_repeatable::<DVec2>(130.0);
}

#[test]
fn threads_vectors_broad_phase_and_listing_order_change_nothing_in_3d() {
    is_repeatable::<DVec3>(32.0);
}
