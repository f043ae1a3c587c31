//! Joints against closed forms.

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
