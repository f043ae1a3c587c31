use std::collections::BTreeMap;
use std::time::Duration;

use glam::{DVec2, DVec3, dvec2, dvec3};

use crate::geometry::{Rotation, Shape, Vector};
use crate::scenario::Scenario;
use crate::sim::{EventKind, Simulation};

fn parsed(text: &str) -> Scenario {
    Scenario::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

fn resized<V: Vector>(text: &str, bodies: u64) -> Simulation<V> {
    let mut scenario = parsed(text);
    let walls = scenario.resize::<V>(bodies, scenario.ticks(), Duration::MAX).unwrap();
    assert_eq!(scenario.census().listed + scenario.census().in_swarms, bodies + walls as u64);
    scenario.simulation().unwrap()
}

fn arena_size<V: Vector>(text: &str, bodies: u64) -> V {
    let simulation = resized::<V>(text, bodies);
    assert_eq!(simulation.bodies().count() as u64, bodies);
    simulation.settings().arena.map(|arena| arena.max - arena.min).unwrap()
}

#[test]
fn stretching_keeps_density_and_leaves_a_plane_flat() {
    let text = r#"(dimensions: 3, ticks: 1, arena: (min: (0, 0, 0), max: (20, 20, 20)), bodies: [
        (name: "a", shape: Ball(radius: 0.1), swarm: (count: 7)),
        (name: "b", shape: Ball(radius: 0.1), swarm: (count: 3)),
    ])"#;
    assert!(arena_size::<DVec3>(text, 640).abs_diff_eq(DVec3::splat(80.0), 1e-9));
    assert!(arena_size::<DVec3>(text, 1).x < 20.0);
    let plane = text.replace("swarm: (", "swarm: (region: (min: (5, 0, 0), max: (5, 20, 20)), ");
    assert!(arena_size::<DVec3>(&plane, 640).abs_diff_eq(dvec3(20.0, 160.0, 160.0), 1e-9));
}

#[test]
fn stretching_keeps_the_density_of_a_row_beside_that_of_a_gas() {
    let text = r#"(dimensions: 2, ticks: 1, arena: (min: (0, 0), max: (20, 20)), bodies: [
        (name: "gas", shape: Ball(radius: 0.1), swarm: (count: 10)),
        (name: "row", shape: Ball(radius: 0.5), swarm: (count: 15, layout: Grid, region: (min: (0, 5), max: (20, 5)))),
    ])"#;
    assert!(arena_size::<DVec2>(text, 10 * 100 + 15 * 10).abs_diff_eq(DVec2::splat(200.0), 1e-9));
}

/// How far the body `it` reaches along each of some directions, which are those of the axes and between them.
fn extents<V: Vector>(simulation: &Simulation<V>, turns: &[Rotation<V>], by_axis: V) -> Vec<f64> {
    let (entity, world) = (simulation.find("it").unwrap(), simulation.read());
    let shape = world.get::<Shape<V>>(entity).unwrap();
    let own = world.get::<Rotation<V>>(entity).map(|it| *it).unwrap_or_default();
    let position = simulation.body(entity).unwrap().position;
    let along = |turn: &Rotation<V>, axis: usize| {
        // A stretched shape reaches along a direction as the plain one does along the stretched direction.
        let direction = V::from_fn(|other| turn.axis(axis)[other] * by_axis[other]);
        position.dot(direction) + support(&shape, own.undo(direction))
    };
    turns.iter().flat_map(|turn| (0..V::DIM).map(move |axis| along(turn, axis))).collect()
}

fn support<V: Vector>(shape: &Shape<V>, direction: V) -> f64 {
    let furthest = |points: &[V]| points.iter().map(|point| point.dot(direction)).fold(f64::MIN, f64::max);
    match shape {
        Shape::Ball { radius } => radius * direction.length(),
        Shape::Box { size } => (0..V::DIM).map(|axis| (size[axis] * direction[axis]).abs() / 2.0).sum(),
        Shape::Capsule { from, to, radius } => furthest(&[*from, *to]) + radius * direction.length(),
        Shape::Polygon { points, .. } | Shape::Hull { points } | Shape::Chain { points, .. } => {
            furthest(points)
        }
        Shape::Mesh { points, .. } => furthest(points),
        Shape::Compound { parts } => parts
            .iter()
            .map(|it| it.position.dot(direction) + support(&it.shape, it.rotation.undo(direction)))
            .fold(f64::MIN, f64::max),
        Shape::Tiles { size, rows } => {
            let corners = crate::geometry::rectangles_of::<V>(*size, rows).into_iter().flat_map(|it| {
                [
                    it.min,
                    it.max,
                    V::from_fn(|axis| [it.min[0], it.max[1]][axis]),
                    V::from_fn(|axis| [it.max[0], it.min[1]][axis]),
                ]
            });
            furthest(&Vec::from_iter(corners))
        }
    }
}

fn assert_stretched<V: Vector>(text: &str, bodies: u64, turns: &[Rotation<V>], by_axis: V) {
    let wanted = extents(&parsed(text).simulation().unwrap(), turns, by_axis);
    let found = extents(&resized::<V>(text, bodies), turns, V::from_fn(|_| 1.0));
    assert!(wanted.iter().zip(&found).all(|(a, b)| (a - b).abs() < 1e-9), "{text}\n{wanted:?}\n{found:?}");
}

#[test]
fn every_kind_of_level_covers_the_stretched_space() {
    let turns = [0.0, 40.0, 180.0, 250.0].map(Rotation::degrees);
    for shape in [
        "Box(size: (3, 1))",
        "Capsule(from: (0, 1), to: (4, 2), radius: 0)",
        "Polygon(points: [(0, 0), (4, 0), (1, 1), (0, 3)])",
        "Hull(points: [(0, 0), (4, 1), (1, 3)])",
        "Chain(points: [(0, 0), (4, 1), (1, 3)])",
        r###"Tiles(size: 0.5, rows: ["#..", "##.", ".##"])"###,
        "Compound(parts: [(shape: Box(size: (1, 2)), position: (2, 1), rotation: 20), (shape: Box(size: (1, 1)))])",
    ] {
        for manner in [
            "kind: Static, position: (1, 30)",
            "kind: Static, position: (1, 30), rotation: 90",
            "kind: Kinematic, position: (1, 30), rotation: 25, angular_velocity: 30",
            "path: [(at: 0, position: (1, 30), rotation: 25), (at: 1, position: (2, 30))]",
        ] {
            for (top, bodies, by_axis) in [(9, 91, dvec2(3.0, 3.0)), (0, 31, dvec2(3.0, 1.0))] {
                let text = format!(
                    r#"(dimensions: 2, ticks: 1, bodies: [(name: "it", shape: {shape}, {manner}),
                    (name: "gas", shape: Ball(radius: 0.1), swarm: (count: 10, region: (min: (0, 0), max: (9, {top}))))])"#
                );
                assert_stretched(&text, bodies, &turns, by_axis);
            }
        }
    }
}

#[test]
fn a_turned_mesh_under_a_layer_of_bodies_grows_wider_and_no_higher() {
    let text = r#"(dimensions: 3, ticks: 1, bodies: [
        (name: "it", kind: Static, position: (1, -9, 2), rotation: (axis: (1, 2, 3), degrees: 50),
            shape: Mesh(points: [(0, 0, 0), (4, 1, 0), (0, 2, 5)], triangles: [(0, 1, 2)])),
        (name: "gas", shape: Ball(radius: 0.1), swarm: (count: 10, region: (min: (0, 0, 0), max: (9, 0, 9))))])"#;
    let turns = [0.0, 70.0, 200.0].map(|degrees| Rotation::about(dvec3(3.0, 1.0, 2.0), degrees));
    assert_stretched(text, 91, &turns, dvec3(3.0, 1.0, 3.0));
}

#[test]
fn a_path_is_stretched_and_a_free_body_keeps_its_size_unless_it_holds_a_swarm() {
    let text = r#"(dimensions: 2, ticks: 60, bodies: [
        (name: "lift", shape: Ball(radius: 1), path: [(at: 0, position: (50, 0)), (at: 0.5, position: (50, 4))]),
        (name: "hero", shape: Ball(radius: 1), position: (20, 0)),
        (name: "wheel", shape: Ball(radius: 1), position: (30, 0), pinned: true),
        (name: "bag", shape: Ball(radius: 9), sensor: true),
        (name: "gas", shape: Ball(radius: 0.1), swarm: (count: 10, region: (min: (0, 0), max: (5, 5))))])"#;
    let mut simulation = resized::<DVec2>(text, 44);
    for (ticks, height) in [(15, 4.0), (30, 8.0)] {
        (0..ticks).for_each(|_| simulation.step().unwrap());
        let lift = simulation.body(simulation.find("lift").unwrap()).unwrap();
        assert!(lift.position.abs_diff_eq(dvec2(100.0, height), 1e-9), "{lift:?}");
    }
    for (name, radius) in [("lift", 2.0), ("hero", 1.0), ("wheel", 2.0), ("bag", 18.0)] {
        let shape = simulation.read().get::<Shape<DVec2>>(simulation.find(name).unwrap()).unwrap();
        assert!((support(&shape, DVec2::X) - radius).abs() < 1e-9, "{name}");
    }
}

/// By copy, the times of each kind of event among each set of bodies. An event across copies fails.
fn stories<V: Vector>(mut simulation: Simulation<V>, ticks: u64) -> Vec<BTreeMap<String, Vec<f64>>> {
    let mut stories = BTreeMap::<String, BTreeMap<String, Vec<f64>>>::new();
    for _ in 0..ticks {
        simulation.step().unwrap();
        for event in simulation.events() {
            let mut names = match &event.kind {
                EventKind::Probe { name, bodies, .. } => {
                    bodies.iter().map(|it| it.name.to_string()).chain([name.clone()]).collect()
                }
                _ => event.pair().map(|pair| vec![pair.a.name.to_string(), pair.b.name.to_string()]).unwrap(),
            };
            let copy_of = |name: &str| name.split_once('|').map_or("", |it| it.0).replace('w', "");
            let copy = copy_of(&names[0]);
            assert!(names.iter().all(|name| copy_of(name) == copy), "{names:?}");
            names.iter_mut().for_each(|name| *name = name.rsplit('|').next().unwrap().into());
            names.sort();
            let what = format!("{:?} {names:?}", std::mem::discriminant(&event.kind));
            stories.entry(copy).or_default().entry(what).or_default().push(event.time);
        }
    }
    stories.into_values().collect()
}

fn assert_copies_alike<V: Vector>(text: &str, least_kinds: usize) {
    let original = parsed(text);
    let wanted = stories(original.simulation::<V>().unwrap(), original.ticks()).remove(0);
    assert!(wanted.len() >= least_kinds, "{wanted:?}");
    let copies = stories(resized::<V>(text, 30 * original.census().listed), original.ticks());
    assert_eq!(copies.len(), 30);
    for copy in copies {
        let agree = |(a, b): (&Vec<f64>, &Vec<f64>)| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-6)
        };
        assert!(
            copy.keys().eq(wanted.keys()) && copy.values().zip(wanted.values()).all(agree),
            "{copy:?}\n{wanted:?}"
        );
    }
}

#[test]
fn each_copy_has_the_events_of_the_original() {
    let text = r#"(dimensions: 2, duration: 3, gravity: (0, -3), arena: (min: (0, 0), max: (10, 10), restitution: 0.9),
        bodies: [
            (name: "ball", shape: Ball(radius: 0.5), position: (2, 2), velocity: (9, -4), ignores: ["default"]),
            (name: "moth", shape: Ball(radius: 0.2), position: (8, 8), attract: (to: "l*", strength: 6), despawn: 2.5),
            (name: "lamp", kind: Static, shape: Ball(radius: 1), position: (5, 7)),
            (name: "late", shape: Ball(radius: 0.3), position: (1, 1), spawn: 2.1),
            (name: "train", shape: Ball(radius: 0.4), sensor: true, path: [(at: 0, position: (1, 6.5)), (at: 2, position: (60, 7))]),
        ],
        pairs: [(a: "ball", b: "arena", restitution: 0.7), (a: "arena.x+", b: "b*", restitution: 1)],
        script: [Teleport(at: 2, body: "ball", position: (3, 1)), ApplyImpulse(at: 2.2, body: "*", impulse: (-5, 0))],
        probes: [(name: "all", every: 50, ask: Nearest(point: (0, 0), k: 99)), (name: "ray", every: 40, ask: Ray(from: (-900, 7), to: (900, 7)))],
        near: [(a: "ball", b: "arena", within: 0.3), (a: "moth", b: "*", within: 0.5)],
    )"#;
    assert_copies_alike::<DVec2>(text, 12);
}

#[test]
fn copies_with_no_arena_have_room_for_all_that_flies_off() {
    let text = r#"(dimensions: 3, duration: 2, gravity: (0, 0, -10), bodies: [
        (name: "bullet", shape: Ball(radius: 0.05), velocity: (1000, 0, 0)),
        (name: "wall", kind: Static, shape: Box(size: (0.02, 4, 4)), position: (5, 0, 0)),
        (name: "loner", shape: Ball(radius: 0.5), position: (0, 9, 0), attract: (to: "loner", strength: 900)),
        (name: "goal", kind: Static, sensor: true, shape: Box(size: (2, 2, 2)), position: (0, 9, -10)),
    ], near: [(a: "loner", b: "*", within: 1)])"#;
    assert_copies_alike::<DVec3>(text, 4);
}

#[test]
fn a_copy_that_strays_beyond_the_rehearsal_meets_only_its_own_walls() {
    let mut scenario = parsed(
        r#"(dimensions: 2, ticks: 1, bodies: [(name: "ball", shape: Ball(radius: 1), velocity: (30, 20))])"#,
    );
    assert_eq!(scenario.resize::<DVec2>(9, 1, Duration::MAX).unwrap(), 9 * 4);
    assert_eq!(stories(scenario.simulation::<DVec2>().unwrap(), 200).len(), 9);
}

#[test]
fn the_last_copy_makes_up_the_count_with_its_level_first() {
    let text = r#"(dimensions: 2, ticks: 1, bodies: [
        (name: "a|", shape: Ball(radius: 1), kind: Kinematic), (name: "b", shape: Ball(radius: 1), kind: Static)])"#;
    let names: Vec<String> = resized::<DVec2>(text, 3).bodies().map(|body| body.name.to_string()).collect();
    assert_eq!(names, ["0}a|", "0}b", "1}b"]);
}

#[test]
fn counts_that_cannot_be_made_are_refused() {
    let refusal = |bodies: &str, count| {
        parsed(&format!("(dimensions: 2, ticks: 1, bodies: [{bodies}])"))
            .check_count(count)
            .unwrap_err()
            .to_string()
    };
    let (hull, gas) = (
        r#"(name: "a", shape: Hull(points: [(0, 0), (1, 0), (0, 1)]))"#,
        r#"(name: "gas", shape: Ball(radius: 1), swarm: (count: 1, region: (min: (5, 5), max: (9, 9))))"#,
    );
    assert!(refusal("", 5).contains("no bodies"));
    assert!(
        refusal(&format!("{hull}, {}", hull.replace("\"a\"", "\"b\"")), 1).contains("less than one copy")
    );
    assert!(refusal(hull, 7_000_000).contains("7000000 copies"));
    assert!(refusal(&format!("{hull}, {gas}"), 1).contains("nothing for its swarms"));
}
