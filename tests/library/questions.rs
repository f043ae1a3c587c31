//! Rays and points, asked through the index of a tick or of a snapshot.

use carom::glam::{DVec2, DVec3, dvec2};
use carom::{BodyState, EventKind, Probe, Question, Vector};

use crate::runs::*;

/// The balls of radius 0.5 that a segment passes through, by name.
fn crossed<V: Vector>(bodies: impl Iterator<Item = BodyState<V>>, from: V, to: V) -> Vec<String> {
    let is_crossed = |body: &BodyState<V>| {
        let share =
            (body.position - from).dot(to - from) / (to - from).length_squared().max(f64::MIN_POSITIVE);
        (from + (to - from) * share.clamp(0.0, 1.0) - body.position).length() <= 0.5
    };
    let mut names: Vec<String> = bodies.filter(is_crossed).map(|body| body.name.to_string()).collect();
    names.sort();
    names
}

fn agree_with_geometry<V: Vector>(side: f64) {
    let fields = format!(
        r#"ticks: 1, arena: (min: {}, max: {}), bodies: [
            (name: "gas", shape: Ball(radius: 0.5), swarm: (count: 150, speed: 20)),
            (name: "bullet", shape: Ball(radius: 0.5), swarm: (count: 3, speed: 9000)),
            (name: "brief", shape: Ball(radius: 0.5), despawn: 0.11, swarm: (count: 30, every: 0.003)),
            (name: "post", kind: Static, shape: Ball(radius: 0.5), swarm: (count: 500))]"#,
        vector::<V>([0.0; 3]),
        vector::<V>([side; 3]),
    );
    let mut simulation = scenario::<V>(&fields).simulation::<V>().unwrap();
    let point =
        |seed: usize| V::from_fn(|axis| (seed as f64 * [0.754_877, 0.569_84, 0.437_1][axis]).fract() * side);
    let rays: Vec<[V; 2]> =
        (0..60).map(|n| [point(n), point(n) + (point(n + 99) - point(n)) * (n % 3) as f64]).collect();
    let question = |[from, to]: [V; 2]| {
        if from == to { Question::Containing { point: to } } else { Question::Ray { from, to } }
    };
    for (number, &ray) in rays.iter().enumerate() {
        simulation.add_probe(Probe::new(format!("{number:02}"), question(ray))).unwrap();
    }
    let mut met = 0;
    for _ in 0..12 {
        simulation.step().unwrap();
        let snapshot = simulation.snapshot(None).unwrap();
        let events = simulation.events();
        for (event, &[from, to]) in events[events.len() - rays.len()..].iter().zip(&rays) {
            let EventKind::Probe { bodies, distances, .. } = &event.kind else { panic!("{event:?}") };
            let answer = snapshot.ask(question([from, to])).unwrap();
            assert_eq!((&answer.bodies, &answer.distances), (bodies, distances));
            let mut names: Vec<String> = bodies.iter().map(|body| body.name.to_string()).collect();
            names.sort();
            assert_eq!(names, crossed(simulation.bodies(), from, to));
            met += names.len();
        }
    }
    assert!(met > 500, "{met}");
}

#[test]
fn probes_and_snapshots_find_each_ball_on_a_ray_or_a_point() {
    agree_with_geometry::<DVec2>(50.0);
    agree_with_geometry::<DVec3>(16.0);
}

#[test]
fn a_polygon_contains_its_boundary_and_nothing_beyond() {
    let mut run = run_2d(
        r#"ticks: 1, bodies: [(name: "a", kind: Static, shape: Polygon(points: [(0, 0), (4, 0), (0, 4)]))]"#,
    );
    let snapshot = run.simulation.snapshot(None).unwrap();
    let count = |y: f64| snapshot.ask(Question::Containing { point: dvec2(1.0, y) }).unwrap().bodies.len();
    assert_eq!([3.0, 3.0 + 1e-14, 0.0, -1e-14].map(count), [1, 0, 1, 0]);
}
