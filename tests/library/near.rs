//! Least gaps, and motion that is given: neither depends on the tick rate.

use carom::glam::{DVec2, DVec3};
use carom::*;

use crate::runs::{Run, assert_near, run_2d, scenario, vector};

/// When each began, its closest time, its end, and its least gap.
fn spells<V: Vector>(run: &Run<V>) -> Vec<[f64; 4]> {
    let spell = |event: &Event<V>| match event.kind {
        EventKind::Near { since, closest, gap, .. } => Some([since, closest, event.time, gap]),
        _ => None,
    };
    run.events.iter().chain(&run.simulation.still_near()).filter_map(spell).collect()
}

/// One of each pair of shapes passes the other on a bent path. A fine run's own gaps at its ticks are the brute force.
fn agree_with_sampling<V: Vector>(shapes: &[String], turning: &str) {
    for (number, (fixed, moving)) in
        shapes.iter().flat_map(|a| shapes[..5].iter().map(move |b| (a, b))).enumerate()
    {
        let [start, middle, end] =
            [[-4.0, 2.5, 0.3], [0.3, 1.9 + 0.01 * number as f64, 0.1], [4.0, 2.2, -0.4]].map(vector::<V>);
        let path = format!(
            "path: [(at: 0, position: {start}), (at: 0.55, position: {middle}), (at: 1, position: {end})]"
        );
        let text = |rate: u32| {
            let spin = if number % 2 == 0 { format!("angular_velocity: {turning}") } else { String::new() };
            let bodies = format!(
                r#"(name: "a", shape: {fixed}, kind: Kinematic, {spin}), (name: "b", shape: {moving}, {path})"#
            );
            scenario::<V>(&format!("rate: {rate}, duration: 1, bodies: [{bodies}], near: [(within: 1.7)]"))
        };
        let mut samples = Vec::new();
        let fine = spells(&Run::<V>::of(&text(500), |simulation| {
            let b = simulation.find("b").unwrap();
            let (shape, at) =
                (simulation.read().get::<Shape<V>>(b).unwrap(), simulation.body(b).unwrap().position);
            samples.push((
                simulation.time(),
                simulation.distance(&shape, at, 99.0, Filter::new().except(b)).unwrap().unwrap().distance,
            ));
        }));
        let why = format!("{fixed} and {moving}: {fine:?}");
        for (time, gap) in &samples {
            let during = fine.iter().find(|spell| (spell[0]..=spell[2]).contains(time));
            assert!(
                during.map_or(*gap >= 1.7, |spell| (spell[3] - 1e-9..1.7).contains(gap)),
                "{why}, {gap} at {time}"
            );
        }
        let least = |gaps: &mut dyn Iterator<Item = f64>| gaps.fold(1.7, f64::min);
        assert_near(least(&mut fine.iter().map(|it| it[3])), least(&mut samples.iter().map(|it| it.1)), 0.02);
        for coarse in [1, 7].map(|rate| spells(&Run::<V>::of(&text(rate), |_| {}))) {
            let agree = |(a, b): (&[f64; 4], &[f64; 4])| {
                (0..4).all(|it| (a[it] - b[it]).abs() < [1e-9, 1e-6, 1e-9, 1e-9][it])
            };
            assert!(
                coarse.len() == fine.len() && coarse.iter().zip(&fine).all(agree),
                "{why}, and {coarse:?}"
            );
        }
    }
}

fn convex_shapes<V: Vector>() -> Vec<String> {
    let [a, b, c, d, size] =
        [[0.6, 0.1, 0.2], [-0.5, 0.3, 0.1], [0.0, -0.6, 0.3], [0.1, 0.4, -0.6], [1.2, 0.4, 0.7]]
            .map(vector::<V>);
    vec![
        "Ball(radius: 0.5)".into(),
        format!("Box(size: {size})"),
        format!("Capsule(from: {a}, to: {b}, radius: 0.2)"),
        format!("Hull(points: [{a}, {b}, {c}, {d}])"),
        format!("Compound(parts: [(shape: Ball(radius: 0.2), position: {a}), (shape: Box(size: {size}))])"),
    ]
}

#[test]
fn least_gaps_are_true_for_every_shape_at_any_tick_rate() {
    let flat = [
        "Polygon(points: [(-1, -0.5), (0, 0.8), (0.9, -0.5), (0, 0)])",
        "Chain(points: [(-1, 0), (0, 0.7), (0.8, -0.3)])",
        r###"Tiles(size: 0.4, rows: ["#.", "##"])"###,
    ];
    agree_with_sampling::<DVec2>(&[convex_shapes::<DVec2>(), flat.map(String::from).into()].concat(), "700");
    let mesh = "Mesh(points: [(-1, 0, 0), (0, 0.7, 0.5), (0.8, 0, 0), (0, 0.2, -0.9)], triangles: [(0, 1, 2), (0, 2, 3)])";
    agree_with_sampling::<DVec3>(&[convex_shapes::<DVec3>(), vec![mesh.into()]].concat(), "(200, -100, 600)");
}

#[test]
fn a_bounce_has_a_gap_of_zero_and_near_changes_nothing_else() {
    let world = r#"duration: 2.5, gravity: (0, -10), arena: (min: (-9, 0), max: (9, 9)),
        bodies: [(name: "ball", shape: Ball(radius: 1), position: (0, 6))]"#;
    let watched = run_2d(&format!(r#"{world}, near: [(a: "ball", b: "arena", within: 1.8)]"#));
    let [spell] = spells(&watched)[..] else { panic!("{:?}", watched.events) };
    (0..4).for_each(|it| assert_near(spell[it], [0.8, 1.0, 1.2, 0.0][it], 1e-9));
    assert_eq!(watched.events[..1], run_2d(world).events);
}

#[test]
fn a_teleport_a_despawn_and_the_end_of_the_run_each_end_a_spell() {
    let run = run_2d(
        r#"duration: 1, rate: 1, near: [(a: "a", within: 1)], bodies: [
            (name: "a", shape: Ball(radius: 1)), (name: "b", shape: Ball(radius: 1), position: (2.5, 0)),
            (name: "c", shape: Ball(radius: 1), position: (-2.25, 0), spawn: 0.125, despawn: 0.5)],
        script: [Teleport(at: 0.25, body: "b", position: (9, 0)), Teleport(at: 0.75, body: "b", position: (0, 2.75))]"#,
    );
    assert_eq!(spells(&run), [[0.0, 0.0, 0.25, 0.5], [0.125, 0.125, 0.5, 0.25], [0.75, 0.75, 1.0, 0.75]]);
}

#[test]
fn a_kinematic_body_does_not_drift_however_many_ticks_it_takes() {
    let body = r#"(name: "it", kind: Kinematic, shape: Box(size: (1, 1)), velocity: (0.48, 0), angular_velocity: 3.6)"#;
    let it = run_2d(&format!("duration: 100, rate: 300, bodies: [{body}]")).body("it");
    assert_near(it.position.x, 48.0, 2e-14);
    assert_near(it.rotation.unwrap().to_degrees(), 360.0, 2e-13);
}

#[test]
fn a_path_waits_turns_literally_and_starts_over_by_a_teleport() {
    let keys =
        "(at: 1, position: (0, 0)), (at: 2, position: (4, 0), rotation: 720), (at: 3, position: (4, 2))";
    let world = format!(
        r#"duration: 4, rate: 2, bodies: [(name: "it", shape: Box(size: (1, 1)), repeat: true, path: [{keys}])]"#
    );
    let mut poses = Vec::new();
    Run::<DVec2>::of(&scenario::<DVec2>(&world), |simulation| {
        poses.extend(
            simulation
                .bodies()
                .map(|it| [it.position.x, it.position.y, it.rotation.unwrap().to_degrees().round()]),
        );
    });
    let (start, lap) = ([0.0; 3], [[2.0, 0.0, 360.0], [4.0, 0.0, 720.0]]);
    assert_eq!(poses, [start, start, lap[0], lap[1], [4.0, 1.0, 720.0], start, lap[0], lap[1]]);
}
