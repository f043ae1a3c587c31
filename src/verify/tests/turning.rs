//! Bodies that turn through each other, jump, or change their spin for no reason.

use glam::{DVec3, dvec3};

use super::*;
use crate::geometry::{Rotation, Spin};

const WHEEL: &str = r#"bodies: [(name: "wheel", shape: Box(size: (2, 1)), angular_velocity: 90)]"#;

/// A box that tumbles about its middle axis, several steps a tick.
const TUMBLER: &str =
    r#"bodies: [(name: "box", shape: Box(size: (1, 2, 3)), angular_velocity: (20, 400, 20))]"#;

fn spins<V: Vector>(tick: &mut Tick<V>) -> impl Iterator<Item = &mut Spin<V>> {
    tick.legs.iter_mut().filter_map(|leg| leg.spin.as_mut())
}

/// A blade that makes ten whole turns a tick, and whose tip goes `depth` into a sensor.
fn blade<V: Vector>(depth: f64) -> String {
    let (z, spin) = if V::DIM == 2 { ("", "36000") } else { (", 0", "(0, 0, 36000)") };
    format!(
        r#"bodies: [
            (name: "blade", kind: Kinematic, shape: Capsule(from: (0, 0{z}), to: (1, 0{z}), radius: 0.01), angular_velocity: {spin}),
            (name: "gnat", kind: Static, sensor: true, shape: Ball(radius: 0.01), position: (0, {}{z})),
        ]"#,
        1.02 - depth
    )
}

#[test]
fn an_orientation_may_not_jump_even_by_a_whole_turn() {
    for (degrees, words) in [(1e-5, "wheel jumps by 1e-5 degrees"), (360.0, "wheel jumps by 360 degrees")] {
        let twitch =
            |spin: &mut Spin<DVec2>| spin.rotation = Rotation::degrees(spin.rotation.to_degrees() + degrees);
        assert_fails(tampered(WHEEL, |run| spins(&mut run[3]).for_each(twitch)), "paths", words);
    }
    let mut forgery = Forgery::<DVec3>::honest(TUMBLER);
    forgery.run[9].bodies[0].rotation = Some(Rotation::default());
    forgery.fails("paths", "tick 10");
}

#[test]
fn a_pinned_body_stays_put() {
    let pinned = format!("gravity: (0, -10), {}", WHEEL.replace("90", "90, pinned: true"));
    assert!(tampered(&pinned, |_| {}).passed());
    assert_fails(misread(&pinned, "pinned: true", "pinned: false"), "paths", "wheel is pinned, and moves");
}

#[test]
fn a_graze_among_many_turns_is_caught() {
    fn check<V: Vector>() {
        Forgery::<V>::silent(&blade::<V>(1e-6)).fails("distances", "blade / gnat: they overlap");
        Forgery::<V>::silent(&blade::<V>(-1e-6)).passes("distances");
        Forgery::<V>::honest(&blade::<V>(1e-6)).passes("distances");
    }
    check::<DVec2>();
    check::<DVec3>();
}

#[test]
fn partings_among_many_turns_are_caught() {
    // The blade is in the sensor at the middle and the end of every tick.
    let fields = blade::<DVec2>(0.01).replace("36000", "36000, rotation: 90");
    Forgery::<DVec2>::silent(&fields).entering(["blade", "gnat"]).fails("distances", "they are apart");
}

#[test]
fn a_turntable_that_stays_flush_with_the_floor_is_followed_to_the_end() {
    let fields = r#"bodies: [
        (name: "floor", kind: Static, shape: Box(size: (9, 9, 1))),
        (name: "table", kind: Kinematic, shape: Box(size: (2, 2, 1)), position: (0, 0, 1), angular_velocity: (0, 0, 3000)),
    ]"#;
    let report = Forgery::<DVec3>::honest(fields).report();
    assert!(report.passed() && report.0.iter().all(|finding| finding.skipped.is_none()), "{report}");
}

#[test]
fn two_concave_outlines_are_measured_as_they_are() {
    let hook = |scale: f64, fields: &str| {
        let points = [(-1, -1), (1, -1), (1, 0), (0, 0), (0, 1), (-1, 1)];
        let points = points.map(|(x, y)| (f64::from(x) * scale, f64::from(y) * scale));
        format!("(kind: Kinematic, shape: Polygon(points: {points:?}), {fields})")
    };
    let with_small_at = |place: f64| {
        let small =
            hook(0.1, &format!(r#"name: "small", position: ({place}, {place}), angular_velocity: 900"#));
        format!("bodies: [{}, {small}]", hook(1.0, r#"name: "large""#))
    };
    Forgery::<DVec2>::silent(&with_small_at(0.142)).passes("distances");
    for place in [0.141, -0.5] {
        Forgery::<DVec2>::silent(&with_small_at(place)).fails("distances", "no contact");
        Forgery::<DVec2>::honest(&with_small_at(place)).passes("distances");
    }
}

#[test]
fn a_static_body_is_measured_as_a_teleport_has_turned_it() {
    let fields = r#"bodies: [
        (name: "ball", shape: Ball(radius: 0.1), position: (-5, 2), velocity: (10, 0)),
        (name: "gate", kind: Static, shape: Box(size: (6, 0.1))),
    ], script: [Teleport(at: 0.15, body: "gate", position: (0, 0), rotation: 80)]"#;
    assert!(tampered(fields, |_| {}).passed());
    let through = Forgery::<DVec2>::silent(fields).moving("ball", &[(0.0, [10.0, 0.0], STILL)]);
    through.fails("distances", "ball / gate: they overlap");
}

#[test]
fn a_free_body_keeps_its_angular_momentum() {
    assert!(Forgery::<DVec3>::honest(TUMBLER).report().passed());
    let mut forgery = Forgery::<DVec3>::honest(TUMBLER);
    forgery.run[9].bodies[0].angular_velocity.as_mut().unwrap().0 += dvec3(1e-7, 0.0, 0.0);
    forgery.fails("spin", "tick 10: at 1.000000000 s, box has its angular momentum of");

    let damped = WHEEL.replace("90", "90, angular_damping: 0.1");
    assert_passes(tampered(&damped, |_| {}), "spin");
    assert_fails(misread(&damped, "0.1", "0.2"), "spin", "wheel");
}

#[test]
fn a_box_that_does_not_precess_is_caught() {
    let mut forgery = Forgery::<DVec3>::honest(TUMBLER);
    forgery.run = Forgery::honest(&TUMBLER.replace("angular", "inertia: (1, 1, 1), angular")).run;
    forgery.fails("spin", "angular momentum");
}

#[test]
fn a_body_turns_at_its_angular_velocity() {
    let hurry = |run: &mut Run| spins(&mut run[3]).for_each(|spin| spin.velocity *= 1.000001);
    for fields in ["90", "90, kind: Kinematic", "90, rotates: false"] {
        assert_fails(
            tampered(&WHEEL.replace("90", fields), hurry),
            "spin",
            "does not turn at its angular velocity",
        );
    }
    let mut forgery = Forgery::<DVec3>::honest(TUMBLER);
    spins(&mut forgery.run[3]).for_each(|spin| spin.velocity *= 1.1);
    forgery.fails("spin", "does not turn at its angular velocity");
}

#[test]
fn turning_counts_as_energy_unless_a_motor_drives_it() {
    let faster = |run: &mut Run| run[9].bodies[0].angular_velocity.as_mut().unwrap().0 *= 1.000001;
    assert_fails(tampered(WHEEL, faster), "energy", "tick 10");
    for motor in ["kind: Kinematic", "rotates: false"] {
        let fields = WHEEL.replace(
            "90)",
            &format!(r#"90, {motor}), (name: "ball", shape: Ball(radius: 0.1), position: (0, 0.9))"#),
        );
        let report = tampered(&fields, |run| assert!(run[9].bodies[0].velocity.length() > 0.5));
        assert!(report.passed(), "{report}");
    }
}

#[test]
fn a_ball_slides_into_a_roll_as_its_friction_says() {
    let fields = r#"gravity: (0, -10), arena: (min: (-5, 0), max: (50, 5), friction: 0), bodies: [
        (name: "ball", shape: Ball(radius: 0.5), position: (0, 0.5), velocity: (4, 0), friction: 0.2, rotates: true, inertia: 0.125),
    ]"#;
    assert!(tampered(fields, |_| {}).passed());
    assert_fails(misread(fields, "0.125", "0.15"), "friction", "feels a torque");
    assert_fails(
        misread(fields, "friction: 0.2", "friction: 0.19"),
        "friction",
        "slides against friction of 1.9",
    );
}

#[test]
fn a_crushed_body_does_not_turn() {
    let fields = r#"arena: (min: (0, 0), max: (9, 9)), bodies: [
        (name: "ball", shape: Ball(radius: 0.5), position: (0.5, 4), restitution: 0, rotates: true),
        (name: "press", kind: Kinematic, shape: Box(size: (2, 4)), position: (2.25, 4), velocity: (-1, 0)),
    ]"#;
    assert_passes(tampered(fields, |_| {}), "crushes");
    let spin_up = |run: &mut Run| spins(&mut run[6]).for_each(|spin| spin.acceleration.x = 1.0);
    assert_fails(tampered(fields, spin_up), "crushes", "ball moves while it is crushed");
}
