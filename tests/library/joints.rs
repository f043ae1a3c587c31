//! Joints against closed forms, and from Rust.

use std::f64::consts::PI;

use carom::glam::{DVec2, DVec3, dvec2};
use carom::*;

use crate::runs::*;

/// The time, speed and impulse of each `stop`.
fn stops<V: Vector>(run: &Run<V>) -> Vec<[f64; 3]> {
    let stop = |event: &Event<V>| match event.kind {
        EventKind::Stop { speed, impulse, .. } => Some([event.time, speed, impulse]),
        _ => None,
    };
    run.events.iter().filter_map(stop).collect()
}

fn falling() -> Simulation<DVec2> {
    let mut settings = Settings::default();
    settings.gravity = dvec2(0.0, -10.0);
    Simulation::new(settings).unwrap()
}

fn step(simulation: &mut Simulation<DVec2>, ticks: u32) {
    (0..ticks).try_for_each(|_| simulation.step()).unwrap();
}

#[test]
fn a_pendulum_keeps_its_energy_and_its_length_for_a_minute() {
    let fields = r#"duration: 60, gravity: (0, -10), bodies: [(name: "bob", shape: Ball(radius: 0.1), position: (2, 0))],
        joints: [Rod(name: "rod", a: "bob", from: (2, 0), to: (0, 0))]"#;
    Run::<DVec2>::of(&scenario::<DVec2>(fields), |simulation| {
        let bob = simulation.bodies().next().unwrap();
        assert_near(0.5 * bob.velocity.length_squared() + 10.0 * bob.position.y, 0.0, 0.01 * 20.0);
        assert_near(bob.position.length(), 2.0, 1e-5);
    });
}

#[test]
fn a_rope_goes_taut_at_its_true_time_however_fast() {
    for speed in [3.0, 3e3, 3e6] {
        let run = run_3d(&format!(
            r#"duration: 2, bodies: [(name: "bob", shape: Ball(radius: 0.1), position: (0, 3, 0), velocity: (0, 0, {speed}), mass: 2, despawn: {})],
            joints: [Rope(name: "line", a: "bob", from: (0, 3, 0), to: (0, 0, 0), length: 5)]"#,
            4.1 / speed
        ));
        let [[time, along, impulse]] = stops(&run)[..] else { panic!("{:?}", run.events) };
        assert_near(time * speed, 4.0, 1e-8);
        assert_near(along / speed, 0.8, 1e-8);
        assert_near(impulse / speed, 1.6, 1e-8);
    }
}

#[test]
fn a_wheel_bounces_between_its_limits_after_whole_turns() {
    let run = run_2d(
        r#"duration: 0.5, bodies: [(name: "wheel", shape: Ball(radius: 1), angular_velocity: 9000, inertia: 2)],
        joints: [Hinge(name: "axle", a: "wheel", at: (0, 0), limits: (-90, 900), restitution: 0.5)]"#,
    );
    let [first, second] = stops(&run)[..] else { panic!("{:?}", run.events) };
    assert_near(first[0], 0.1, 1e-7);
    assert_near(second[0], 0.1 + 990.0 / 4500.0, 1e-7);
    assert_near(second[1], 4500.0, 1e-3);
    assert_near(first[2], 1.5 * 2.0 * 50.0 * PI, 1e-4);
}

#[test]
fn a_bullet_meets_the_effective_mass_of_a_door() {
    for arm in [0.3, 1.0, 1.9f64] {
        let run = run_3d(&format!(
            r#"duration: 0.05, bodies: [
                (name: "bullet", shape: Ball(radius: 0.01), position: ({arm}, 0.4, -5), velocity: (0, 0, 900), mass: 0.1),
                (name: "door", shape: Box(size: (2, 3, 0.1)), position: (1, 0, 0), mass: 30, inertia: (20, 10, 30)),
            ], joints: [Hinge(name: "hinge", a: "door", at: (0, 0, 0), axis: (0, 1, 0))]"#
        ));
        let EventKind::Hit { impulse, .. } = run.events[0].kind else { panic!("{:?}", run.events) };
        assert_near(impulse, 2.0 * 900.0 / (1.0 / 0.1 + arm * arm / 40.0), 1e-5);
    }
}

#[test]
fn a_chain_holds_a_thousand_times_a_links_weight() {
    let mut simulation = falling();
    let (mut above, mut hinges) = (None, Vec::new());
    for link in 0..10 {
        let mass = if link == 9 { 1000.0 } else { 1.0 };
        let top = dvec2(0.0, -f64::from(link));
        let body = simulation.spawn(Body::cuboid(dvec2(0.1, 1.0)).position(top - DVec2::Y * 0.5).mass(mass));
        let mut hinge = Joint::hinge(body, top);
        hinge.b = above.replace(body);
        hinges.push(simulation.join(format!("hinge {link}"), hinge));
    }
    step(&mut simulation, 60);
    assert_near(simulation.body(above.unwrap()).unwrap().position.y, -9.5, 1e-6);
    assert_near(simulation.joint(hinges[0]).unwrap().force.y, 10_090.0, 0.01);
}

#[test]
fn a_net_with_a_heavy_hem_swings_without_sagging_or_shaking() {
    let (mut bodies, mut joints) = (String::new(), String::new());
    for (row, column) in (0..81).map(|index| (index / 9, index % 9)) {
        let (x, y, mass) = (f64::from(column), -f64::from(row), if row == 8 { 300 } else { 1 });
        let motion = if row == 0 {
            "kind: Static".into()
        } else {
            format!("mass: {mass}, velocity: (0, 0, {})", -y / 7.0)
        };
        bodies += &format!(
            r#"(name: "{row}_{column}", shape: Ball(radius: 0.2), position: ({x}, {y}, 0), {motion}),"#
        );
        for (up, left) in [(1, 0), (0, 1)].into_iter().filter(|&(_, left)| row > 0 && column >= left) {
            let (b, at) = (
                format!("{}_{}", row - up, column - left),
                (x - 0.5 * f64::from(left), y + 0.5 * f64::from(up), 0),
            );
            joints += &format!(r#"Socket(name: "{b}_{up}", a: "{row}_{column}", b: "{b}", at: {at:?}),"#);
        }
    }
    let run = run_3d(&format!("duration: 5, gravity: (0, -10, 0), bodies: [{bodies}], joints: [{joints}]"));
    assert_eq!(run.story(), [""; 0]);
    assert_near(run.body("8_4").position.with_x(0.0).length(), 8.0, 0.02);
    // The whole net swings at up to 8 degrees a second.
    let spins = run.simulation.bodies().filter_map(|body| body.angular_velocity);
    assert!(spins.map(|spin| spin.to_vector().length()).fold(0.0, f64::max) < 100.0);
}

#[test]
fn a_parallelogram_with_a_link_too_many_swings_as_one_pendulum() {
    let rods =
        [-1, 0, 1].map(|x| format!(r#"Rod(name: "rod {x}", a: "seat", from: ({x}, 0), to: ({x}, 2)),"#));
    let run = run_2d(&format!(
        r#"ticks: 120, dt: {}, gravity: (0, -10), joints: [{}],
        bodies: [(name: "seat", shape: Box(size: (2, 0.2)), velocity: (0.05, 0))]"#,
        PI * 0.2f64.sqrt() / 120.0,
        rods.concat()
    ));
    assert_near(run.body("seat").velocity.x, -0.05, 1e-5);
    assert_near(run.body("seat").rotation.unwrap().to_degrees(), 0.0, 1e-4);
}

#[test]
fn a_motor_gives_no_more_than_its_force_and_keeps_that_when_the_script_sets_its_speed() {
    let run = run_2d(
        r#"duration: 1.5, bodies: [(name: "cart", shape: Box(size: (1, 1)), mass: 2)],
        joints: [Slider(name: "rail", a: "cart", axis: (1, 0), motor: (speed: 9, force: 6))],
        script: [SetMotor(at: 1, joint: "rail", speed: -9)]"#,
    );
    assert_near(run.body("cart").velocity.x, 1.5, 1e-6);
    assert_near(run.body("cart").position.x, 1.5 + 1.5 - 0.375, 1e-3);
}

#[test]
fn a_motor_with_no_limit_keeps_its_speed_whatever_it_turns() {
    let spring = r#"Spring(name: "spring", a: "it", from: (2, 0), to: (2, -3), stiffness: 1e4)"#;
    for (body, other) in [
        ("shape: Ball(radius: 0.05), position: (2, 0)", ""),
        ("shape: Ball(radius: 0.01), position: (5, 0), mass: 1000", ""),
        ("shape: Ball(radius: 0.1), inertia: 100", ""),
        ("shape: Box(size: (4, 0.2))", spring),
    ] {
        for rate in [60, 240] {
            let run = run_2d(&format!(
                r#"duration: 1, rate: {rate}, gravity: (0, -10), bodies: [(name: "it", {body})],
                joints: [Hinge(name: "axle", a: "it", at: (0, 0), motor: (speed: 90)), {other}],
                script: [SetMotor(at: 0.5, joint: "axle", speed: 30)]"#
            ));
            let axle = run.simulation.find("axle").unwrap();
            assert_near(run.simulation.joint(axle).unwrap().coordinate, 60.0, 0.01);
        }
    }
}

#[test]
fn a_ram_with_no_limit_lifts_a_boom_close_to_its_pivot() {
    for speed in [0.0, 0.02] {
        let run = run_2d(&format!(
            r#"duration: 2, gravity: (0, -10), bodies: [
            (name: "barrel", shape: Box(size: (0.1, 0.5)), position: (0.2, -0.75)),
            (name: "ram", shape: Box(size: (0.1, 0.5)), position: (0.2, -0.25)),
            (name: "boom", shape: Box(size: (4, 0.1)), position: (2, 0), mass: 100)], joints: [
            Slider(name: "stroke", a: "ram", b: "barrel", axis: (0, 1), motor: (speed: {speed})),
            Hinge(name: "pivot", a: "boom", at: (0, 0)), Hinge(name: "foot", a: "barrel", at: (0.2, -1)),
            Hinge(name: "eye", a: "ram", b: "boom", at: (0.2, 0))]"#
        ));
        assert_near((0.1 * run.body("boom").position).distance(dvec2(0.2, -1.0)), 1.0 + 2.0 * speed, 1e-4);
    }
}

#[test]
fn a_welded_table_that_is_put_down_at_rest_keeps_its_legs() {
    let corners = [(0.9, 0.9), (0.9, -0.9), (-0.9, 0.9), (-0.9, -0.9)].into_iter().enumerate();
    let (legs, welds): (String, String) = corners
        .map(|(leg, (x, z))| {
            (
                format!(r#"(name: "leg{leg}", shape: Box(size: (0.1, 1, 0.1)), position: ({x}, -0.55, {z}), restitution: 0),"#),
                format!(r#"Weld(name: "weld{leg}", a: "leg{leg}", b: "top", breaks_at: (force: 150)),"#),
            )
        })
        .unzip();
    let run = run_3d(&format!(
        r#"duration: 0.5, gravity: (0, -10, 0), joints: [{welds}], bodies: [{legs}
        (name: "top", shape: Box(size: (2, 0.1, 2)), mass: 40),
        (name: "floor", kind: Static, shape: Box(size: (9, 1, 9)), position: (0, -1.55, 0), friction: 0.5)]"#
    ));
    assert_eq!(run.simulation.world().query::<&Joint<DVec3>>().iter().count(), 4);
}

#[test]
fn ropes_feel_no_jolt_from_a_heap_that_begins_at_rest_on_their_platform() {
    let crates = String::from_iter((0..40).map(|it| {
        let (x, y) = (f64::from(it % 10) - 4.5, f64::from(it / 10) + 0.5);
        format!(r#"(name: "crate{it}", shape: Box(size: (1, 1)), position: ({x}, {y}), mass: 10, restitution: 0),"#)
    }));
    // Each rope bears 2,500.
    let run = run_2d(&format!(
        r#"duration: 0.5, gravity: (0, -10), rotates: true, bodies: [{crates}
        (name: "deck", shape: Box(size: (12, 0.4)), position: (0, -0.2), mass: 100, restitution: 0)], joints: [
        Rope(name: "left", a: "deck", from: (-5.8, 0), to: (-5.8, 6), breaks_at: (force: 3200)),
        Rope(name: "right", a: "deck", from: (5.8, 0), to: (5.8, 6), breaks_at: (force: 3200))]"#
    ));
    assert_eq!(run.simulation.world().query::<&Joint<DVec2>>().iter().count(), 2);
}

#[test]
fn ropes_under_a_pyramid_bear_just_its_weight_when_it_is_put_down_and_when_it_is_woken() {
    let bricks = String::from_iter((0..12).flat_map(|row| (row..12).map(move |it| (row, it))).map(|(row, it)| {
        let (x, y) = (f64::from(it) - 0.5 * f64::from(row) - 5.5, f64::from(row) + 0.5);
        format!(r#"(name: "brick{row}_{it}", shape: Box(size: (1, 1)), position: ({x}, {y}), mass: 10, restitution: 0, friction: 0.5),"#)
    }));
    let ropes_left = |force: f64| {
        let run = run_2d(&format!(
            r#"duration: 1.5, gravity: (0, -10), rotates: true, bodies: [{bricks}
            (name: "marble", shape: Ball(radius: 0.2), position: (0, 12.5), mass: 0.1, restitution: 0, spawn: 0.7),
            (name: "deck", shape: Box(size: (14, 1)), position: (0, -0.5), mass: 100, restitution: 0, friction: 0.5)], joints: [
            Rope(name: "left", a: "deck", from: (-7, 0), to: (-7, 35), breaks_at: (force: {force})),
            Rope(name: "right", a: "deck", from: (7, 0), to: (7, 35), breaks_at: (force: {force}))]"#
        ));
        run.simulation.world().query::<&Joint<DVec2>>().iter().count()
    };
    // Each bears 4,400.
    assert_eq!([ropes_left(4532.0), ropes_left(4312.0)], [2, 0]);
}

#[test]
fn ropes_under_a_loaded_pallet_bear_just_its_weight() {
    let crates = String::from_iter((0..16).map(|it| {
        let [x, z] = [it % 4, it / 4].map(|row| 0.6 * f64::from(row) - 0.9);
        format!(r#"(name: "crate{it}", shape: Box(size: (0.5, 0.5, 0.5)), position: ({x}, 0.25, {z}), mass: 20, restitution: 0),"#)
    }));
    let ropes_left = |force: f64| {
        let ropes = String::from_iter([(2, 2), (2, -2), (-2, 2), (-2, -2)].map(|(x, z)| {
            format!(r#"Rope(name: "rope{x}{z}", a: "pallet", from: ({x}, 0, {z}), to: ({x}, 3, {z}), breaks_at: (force: {force})),"#)
        }));
        let run = run_3d(&format!(
            r#"duration: 0.2, gravity: (0, -10, 0), rotates: true, joints: [{ropes}], bodies: [{crates}
            (name: "pallet", shape: Box(size: (4, 0.2, 4)), position: (0, -0.1, 0), mass: 40, restitution: 0, friction: 0.8)]"#
        ));
        run.simulation.world().query::<&Joint<DVec3>>().iter().count()
    };
    // Each bears 900.
    assert_eq!([ropes_left(909.0), ropes_left(891.0)], [4, 0]);
}

#[test]
fn a_light_welded_drum_turns_its_heavy_load_without_a_jam() {
    let corner = |it: i32| 3.0 * DVec2::from_angle(f64::from(it) * PI / 3.0);
    let (walls, welds): (String, String) = (0..6)
        .map(|it| {
            let [from, to] = [it, it + 1].map(|it| format!("({}, {})", corner(it).x, corner(it).y));
            (
                format!(r#"(name: "wall{it}", shape: Capsule(from: {from}, to: {to}, radius: 0.1), restitution: 0, friction: 0.6),"#),
                format!(r#"Weld(name: "weld{it}", a: "wall{it}", b: "hub"),"#),
            )
        })
        .unzip();
    let crates = String::from_iter((0..8).map(|it| {
        let x = 0.31 * f64::from(it) - 1.085;
        format!(r#"(name: "crate{it}", shape: Box(size: (0.3, 0.3)), position: ({x}, -2.34), mass: 5, restitution: 0, friction: 0.5),"#)
    }));
    let run = run_2d(&format!(
        r#"duration: 1, gravity: (0, -10), rotates: true, pairs: [(a: "wall*", b: "wall*", ignore: true)],
        bodies: [(name: "hub", shape: Box(size: (1, 1))), {walls} {crates}],
        joints: [Hinge(name: "axle", a: "hub", at: (0, 0), motor: (speed: 2)), {welds}]"#
    ));
    assert!(!run.events.iter().any(|event| matches!(event.kind, EventKind::Jam { .. })));
    assert_near(run.body("hub").rotation.unwrap().apply(DVec2::X).to_angle().to_degrees(), 2.0, 1e-3);
}

#[test]
fn a_teleport_leaves_joined_bodies_no_velocity() {
    let run = run_2d(
        r#"duration: 3, script: [Teleport(at: 0.1, body: "a", position: (3, 9))], joints: [Hinge(name: "pin", a: "a", b: "b", at: (0, 0))],
        bodies: [(name: "a", shape: Box(size: (1, 0.2)), position: (0.5, 0)), (name: "b", shape: Box(size: (1, 0.2)), position: (-0.5, 0))]"#,
    );
    let [a, b] = ["a", "b"].map(|name| run.body(name));
    let end = |body: &BodyState<DVec2>, x: f64| body.position + body.rotation.unwrap().apply(dvec2(x, 0.0));
    assert_near(end(&a, -0.5).distance(end(&b, 0.5)), 0.0, 1e-4);
    assert_near((a.position + b.position).distance(dvec2(2.5, 9.0)), 0.0, 1e-3);
    for body in [a, b] {
        assert_near(body.velocity.length(), 0.0, 1e-3);
        assert_near(body.angular_velocity.unwrap().to_degrees(), 0.0, 0.1);
    }
}

#[test]
fn a_torn_hinge_keeps_to_its_motor_and_does_not_bounce_off_its_limit() {
    for (laws, degrees) in [("motor: (speed: 5)", 15.0), ("limits: (-30, 30), restitution: 1", 30.0)] {
        let run = run_2d(&format!(
            r#"duration: 3, bodies: [(name: "bar", shape: Box(size: (2, 0.1)), position: (1, 0))],
            joints: [Hinge(name: "pin", a: "bar", at: (0, 0), {laws})], script: [Teleport(at: 0.5, body: "bar", position: (1, 3))]"#
        ));
        assert_near(run.body("bar").position.to_angle().to_degrees(), degrees, 0.2);
        assert_near(run.body("bar").position.length(), 1.0, 1e-4);
        assert!(run.events.is_empty(), "{:?}", run.story());
    }
}

#[test]
fn a_platform_that_a_torn_weld_lifts_does_not_throw_its_load() {
    let fields = r#"duration: 3, gravity: (0, -10), joints: [Weld(name: "weld", a: "deck", b: "post")], bodies: [
        (name: "deck", shape: Box(size: (4, 0.2)), restitution: 0),
        (name: "load", shape: Box(size: (0.5, 0.5)), position: (0, 0.35), restitution: 0),
        (name: "post", kind: Static, shape: Ball(radius: 0.2), position: (0, -30))],
        script: [Teleport(at: 0.5, body: "post", position: (0, -27))]"#;
    let run = Run::<DVec2>::of(&scenario::<DVec2>(fields), |simulation| {
        assert!(simulation.bodies().all(|body| body.position.y < 3.36));
    });
    assert_near(run.body("load").position.y, 3.35, 0.005);
}

#[test]
fn a_hinge_that_is_turned_upside_down_rights_itself() {
    let run = run_3d(
        r#"duration: 3, bodies: [(name: "wheel", shape: Box(size: (1, 0.2, 1)))], joints: [Hinge(name: "axle", a: "wheel", at: (0, 0, 0), axis: (0, 1, 0))],
        script: [Teleport(at: 0.1, body: "wheel", position: (0, 0, 0), rotation: (axis: (1, 0, 0), degrees: 180))]"#,
    );
    assert_near(run.body("wheel").rotation.unwrap().apply(DVec3::Y).distance(DVec3::Y), 0.0, 1e-3);
}

#[test]
fn a_light_turntable_keeps_its_speed_and_its_place_under_crates_that_slip() {
    let crates = String::from_iter((0..16).map(|it| {
        let [x, z] = [it % 4, it / 4].map(|row| 0.6 * f64::from(row) - 0.9);
        format!(r#"(name: "crate{it}", shape: Box(size: (0.5, 0.5, 0.5)), position: ({x}, 0.25, {z}), mass: 20, restitution: 0),"#)
    }));
    let run = run_3d(&format!(
        r#"duration: 0.5, gravity: (0, -10, 0), rotates: true, bodies: [{crates}
        (name: "table", shape: Box(size: (6, 0.2, 6)), position: (0, -0.1, 0), restitution: 0, friction: 0.8)],
        joints: [Hinge(name: "axle", a: "table", at: (0, 0, 0), axis: (0, 1, 0), motor: (speed: 30), breaks_at: (force: 3400))]"#
    ));
    let table = run.body("table");
    assert_near(table.angular_velocity.unwrap().to_vector().distance(30.0 * DVec3::Y), 0.0, 0.01);
    assert_near(table.position.y, -0.1, 1e-5);
}

#[test]
fn rods_that_have_sagged_under_a_heap_do_not_toss_what_is_left_when_it_goes() {
    let balls = String::from_iter((0..48).map(|it| {
        let (x, y) = (1.01 * f64::from(it % 8) + 0.3 * f64::from(it / 8 % 2) - 4.0, 1 + it / 8);
        format!(r#"(name: "ball{it}", shape: Ball(radius: 0.5), position: ({x}, {y}), mass: 20, restitution: 0, despawn: 1.5),"#)
    }));
    let fields = format!(
        r#"duration: 1.8, gravity: (0, -10), rotates: true, bodies: [{balls}
        (name: "crate", shape: Box(size: (1, 1)), position: (6, 0.5), restitution: 0),
        (name: "tray", position: (0, -0.5), mass: 50, restitution: 0, shape: Compound(parts: [(shape: Box(size: (14, 1))),
            (shape: Box(size: (1, 8)), position: (-5.1, 4)), (shape: Box(size: (1, 8)), position: (4.5, 4))]))],
        joints: [Rod(name: "left", a: "tray", from: (-7, 0), to: (-7, 5)), Rod(name: "right", a: "tray", from: (7, 0), to: (7, 5))]"#
    );
    Run::<DVec2>::of(&scenario::<DVec2>(&fields), |simulation| {
        assert!(simulation.time() < 1.51 || simulation.bodies().all(|body| body.velocity.y < 0.03));
    });
}

#[test]
fn a_load_that_is_teleported_behind_a_wall_is_drawn_up_to_it_and_jams() {
    let run = run_2d(
        r#"duration: 1, script: [Teleport(at: 0.1, body: "load", position: (0, -11))],
        bodies: [(name: "load", shape: Ball(radius: 0.2), position: (0, -2)), (name: "wall", kind: Static, shape: Box(size: (4, 0.2)), position: (0, -6))],
        joints: [Rope(name: "line", a: "load", from: (0, -2), to: (0, 0))]"#,
    );
    assert_near(run.body("load").position.y, -6.3, 0.004);
    assert_eq!([run.times("hit").len(), run.times("rest load wall").len()], [0, 1]);
    assert!(run.events.iter().any(|event| matches!(event.kind, EventKind::Jam { .. })));
}

#[test]
fn a_door_whose_limits_are_narrowed_stops_at_the_new_one() {
    let mut simulation = Simulation::new(Settings::default()).unwrap();
    let door = simulation.spawn(Body::cuboid(dvec2(2.0, 0.1)).position(dvec2(1.0, 0.0)));
    let hinge = simulation.join("hinge", Joint::hinge(door, DVec2::ZERO).motor(80.0, None));
    let edit = |simulation: &mut Simulation<DVec2>, edit: fn(&mut Joint<DVec2>), ticks| {
        edit(&mut simulation.world_mut().get::<&mut Joint<DVec2>>(hinge).unwrap());
        step(simulation, ticks);
    };
    step(&mut simulation, 60);
    edit(&mut simulation, |joint| joint.motor = Some(Motor { speed: 0.0, force: None }), 2);
    edit(&mut simulation, |joint| (joint.motor, joint.limits) = (None, Some((-90.0, 10.0))), 180);
    assert_near(simulation.joint(hinge).unwrap().coordinate, 10.0, 0.1);
}

#[test]
fn redundant_joints_share_a_load_evenly_whatever_their_names() {
    // Each bears 10, as a weight or as a blow.
    for (load, motion) in
        [("force", "gravity_scale: 1"), ("impulse", "gravity_scale: 0, velocity: (0, -10, 0)")]
    {
        for joint in ["Hinge(at: (X, 0, 0), axis: (1, 0, 0)", "Rope(from: (X, 0, 0), to: (X, 1, 0)"] {
            for (weak, strength) in (0..3).flat_map(|weak| [(weak, 9.9), (weak, 10.1)]) {
                let joints = String::from_iter((0..3).map(|place| {
                    let (kind, strength) =
                        (joint.replace('X', &place.to_string()), if place == weak { strength } else { 1e3 });
                    format!(r#"{kind}, name: "j{place}", a: "flap", breaks_at: ({load}: {strength})),"#)
                }));
                let run = run_3d(&format!(
                    r#"duration: 0.1, gravity: (0, -10, 0), joints: [{joints}],
                    bodies: [(name: "flap", shape: Box(size: (2, 2, 0.1)), position: (1, -1, 0), mass: 3, {motion})]"#
                ));
                let breaks = run.events.iter().filter(|it| matches!(it.kind, EventKind::Break { .. }));
                assert_eq!(breaks.count(), usize::from(strength < 10.0), "{joints}");
            }
        }
    }
}

#[test]
fn a_joint_breaks_only_past_its_impulse() {
    for (strength, breaks) in [(19, 1), (21, 0)] {
        let run = run_2d(&format!(
            r#"duration: 1, bodies: [(name: "bob", shape: Ball(radius: 0.1), position: (1, 0), velocity: (10, 0), mass: 2)],
            joints: [Rope(name: "line", a: "bob", from: (1, 0), to: (0, 0), length: 2, breaks_at: (impulse: {strength}))]"#
        ));
        let times =
            run.events.iter().filter(|it| matches!(it.kind, EventKind::Break { .. })).map(|it| it.time);
        assert_eq!(times.inspect(|&time| assert_near(time, 0.1, 1e-9)).count(), breaks);
        assert_eq!(run.simulation.world().query::<&Joint<DVec2>>().iter().count(), 1 - breaks);
    }
}

#[test]
fn joined_bodies_touch_only_if_asked_to() {
    for (collide, hits) in [(false, 0), (true, 1)] {
        let run = run_2d(&format!(
            r#"duration: 1, joints: [Slider(name: "rail", a: "a", b: "b", axis: (1, 0), collide: {collide})], bodies: [
                (name: "a", shape: Ball(radius: 0.5), velocity: (4, 0)), (name: "b", shape: Ball(radius: 0.5), position: (2, 0))]"#
        ));
        assert_eq!((run.events.len(), run.times("hit").len()), (hits, hits));
    }
}

#[test]
fn a_locked_body_stays_in_its_plane() {
    let run = run_3d(
        r#"duration: 1, rotates: true, bodies: [
            (name: "ball", shape: Ball(radius: 0.5), position: (-3, 0.3, -3), velocity: (9, 0, 9), friction: 0.5),
            (name: "box", shape: Ball(radius: 0.5), locked: [MoveZ, TurnX, TurnY])]"#,
    );
    let (body, spin) = (run.body("box"), run.body("box").angular_velocity.unwrap().to_vector());
    assert!(body.velocity.x > 1.0 && DVec3::new(body.position.z, spin.x, spin.y).length() < 1e-9, "{body:?}");
}

#[test]
fn a_joint_is_made_when_both_bodies_exist_and_goes_with_either() {
    let run = run_2d(
        r#"duration: 3, joints: [Weld(name: "weld", a: "early", b: "late")], bodies: [
            (name: "early", shape: Ball(radius: 0.5), velocity: (4, 0)),
            (name: "late", shape: Ball(radius: 0.5), position: (9, 0), mass: 3, spawn: 1.01, despawn: 2)]"#,
    );
    assert_near(run.body("early").position.x, 4.04 + 1.99, 1e-6);
    assert_eq!(run.simulation.world().query::<&Joint<DVec2>>().iter().count(), 0);
}

#[test]
fn a_joint_is_read_edited_and_despawned_as_an_entity() {
    let mut simulation = falling();
    let wheel = simulation.spawn(Body::ball(1.0).mass(3.0));
    let axle = simulation.join("axle", Joint::hinge(wheel, DVec2::ZERO).motor(720.0, None));
    step(&mut simulation, 60);
    assert_near(simulation.joint(axle).unwrap().coordinate, 720.0, 1e-4);
    assert_near(simulation.joint(axle).unwrap().force.y, 30.0, 1e-4);

    simulation.world_mut().get::<&mut Joint<DVec2>>(axle).unwrap().motor =
        Some(Motor { speed: -90.0, force: None });
    step(&mut simulation, 60);
    assert_near(simulation.joint(axle).unwrap().coordinate, 630.0, 1e-4);

    simulation.world_mut().despawn(axle).unwrap();
    step(&mut simulation, 60);
    assert_near(simulation.body(wheel).unwrap().position.y, -5.0, 1e-6);
    assert!(simulation.joint(axle).is_none());
}

#[test]
fn a_rope_is_let_out_and_wound_in_from_where_it_is_tied() {
    let mut simulation = falling();
    let bob = simulation.spawn(Body::ball(0.1).position(dvec2(0.6, -1.9)));
    let kind = |length| JointKind::Rope { from: dvec2(0.6, -1.9), to: DVec2::ZERO, length: Some(length) };
    let rope = simulation.join("rope", Joint::new(bob, kind(2.0)));
    for length in
        (0..50).map(|it| 2.0 + 0.001 * f64::from(it)).chain((0..200).map(|it| 2.05 - 0.002 * f64::from(it)))
    {
        simulation.world_mut().get::<&mut Joint<DVec2>>(rope).unwrap().kind = kind(length);
        step(&mut simulation, 1);
        assert_near(simulation.body(bob).unwrap().position.length(), length, 0.03);
    }
}

#[test]
fn a_bad_joint_is_an_error_that_can_be_mended() {
    let mut simulation = falling();
    let bob = simulation.spawn(Body::ball(1.0));
    let hinge = simulation.join("hinge", Joint::hinge(bob, DVec2::ZERO).to(bob));
    let error = simulation.step().unwrap_err().to_string();
    assert!(error.contains("hinge") && error.contains("itself"), "{error}");
    simulation.world_mut().get::<&mut Joint<DVec2>>(hinge).unwrap().b = None;
    step(&mut simulation, 9);
    assert_near(simulation.body(bob).unwrap().position.y, 0.0, 1e-9);
}

#[test]
fn a_restore_mends_a_broken_joint_and_it_breaks_again_in_the_same_way() {
    let mut simulation = falling();
    let bob = simulation.spawn(Body::ball(0.1).position(DVec2::X));
    let rod = Joint::new(bob, JointKind::Rod { from: DVec2::X, to: DVec2::ZERO });
    let rod = simulation.join("rod", rod.breaks_at(Some(25.0), None));
    step(&mut simulation, 9);
    let checkpoint = simulation.checkpoint();
    let [first, second] = [(); 2].map(|()| {
        simulation.restore(&checkpoint);
        assert!(simulation.joint(rod).is_some());
        step(&mut simulation, 60);
        assert!(!simulation.world().contains(rod));
        simulation.body(bob)
    });
    assert_eq!(first, second);
}

#[test]
fn bad_joints_are_refused_at_their_line() {
    for (joint, words) in [
        (r#"Weld(name: "j", a: "bobb")"#, "there is no body called `bobb`"),
        (r#"Weld(name: "j", a: "bob", b: "bob")"#, "joined to itself"),
        (r#"Weld(name: "j", a: "post")"#, "needs a dynamic body"),
        (r#"Weld(name: "j", a: "bob"), Weld(name: "j", a: "bob")"#, "duplicate joint name"),
        (r#"Slider(name: "j", a: "bob", axis: (0, 0))"#, "not zero"),
        (r#"Hinge(name: "j", a: "bob", at: (0, 0), limits: (10, 20))"#, "where the joint starts"),
        (r#"Socket(name: "j", a: "bob", at: (0, 0))"#, "is for 3D"),
        (r#"Rope(name: "j", a: "bob", from: (0, 0), to: (0, 2), length: 1)"#, "at least the 2"),
        (r#"Rope(name: "j", a: "bob", from: (0, 0), to: (0, 0))"#, "unless there is a `length`"),
    ] {
        let text = format!(
            r#"(dimensions: 2, ticks: 1, bodies: [(name: "bob", shape: Ball(radius: 1)),
            (name: "post", kind: Static, shape: Ball(radius: 1), position: (5, 0))],
            joints: [{joint}])"#
        );
        let error = Scenario::parse(&text).err().unwrap().to_string();
        assert!(error.contains(words) && error.contains(":3:"), "{error}");
    }
}
