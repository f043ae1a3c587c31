//! What joints bear under loads that rest on them.

use std::f64::consts::PI;

use carom::glam::{DVec2, DVec3};
use carom::*;

use crate::runs::*;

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
