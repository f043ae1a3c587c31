//! Hits on bodies that can turn.

use glam::{DVec3, dvec3};

use super::*;

/// A ball that glances off a bar, near its end.
const BAR: &str = r#"rotates: true, bodies: [
    (name: "ball", shape: Ball(radius: 0.25), position: (1, 2), velocity: (1, -4), restitution: 0.5, friction: 0.05),
    (name: "bar", shape: Box(size: (4, 0.5)), mass: 3, inertia: 4),
]"#;

/// A box that lands flat on the arena's floor, and bounces once.
const FLAT: &str = r#"rotates: true, arena: (min: (-9, -9, 0), max: (9, 9, 9)), bodies: [
    (name: "box", shape: Box(size: (2, 3, 1)), position: (0, 0, 1), velocity: (0, 0, -2), restitution: 0.5),
]"#;

fn add_spin<V: Vector>(run: &mut [Tick<V>], spin: V) {
    let leg = run
        .iter_mut()
        .flat_map(|tick| &mut tick.legs)
        .find(|leg| matches!(leg.start, LegStart::Hit { number: 0, .. }));
    leg.unwrap().spin.as_mut().unwrap().velocity += spin;
}

#[test]
fn honest_hits_pass_whatever_holds_the_bar() {
    let mountings = ["inertia: 4", "pinned: true", "angular_velocity: 9, rotates: false"];
    let kinematic = BAR.replace("mass: 3, inertia: 4", "kind: Kinematic, angular_velocity: 9");
    for fields in mountings.map(|it| BAR.replace("inertia: 4", it)).into_iter().chain([kinematic]) {
        let report = tampered(&fields, |run| assert!(events(run).count() > 0));
        assert!(report.passed(), "{report}");
        assert_fails(
            misread(&fields, "restitution: 0.5", "restitution: 0.4999"),
            "hits",
            "the parting speed",
        );
    }
}

#[test]
fn a_hit_that_makes_either_momentum_is_caught() {
    let drift = |run: &mut Run| first_leg_of_hit(run).path.velocity.x += 1e-6;
    assert_fails(tampered(BAR, drift), "hits", "the total momentum changes");
    assert_fails(
        tampered(BAR, |run| add_spin(run, dvec2(1e-4, 0.0))),
        "hits",
        "the total angular momentum changes",
    );
    assert_fails(misread(BAR, "inertia: 4", "inertia: 4.001"), "hits", "the total angular momentum changes");
}

#[test]
fn friction_is_at_its_limit_while_a_slip_is_left() {
    assert_fails(misread(BAR, "0.05", "0.0501"), "hits", "Coulomb's limit");
    assert_fails(misread(BAR, "0.05", "0.0499"), "hits", "left sliding");
}

#[test]
fn a_bounce_may_not_add_energy() {
    let elastic = BAR.replace("restitution: 0.5, friction: 0.05", "restitution: 1");
    let harder = |run: &mut Run| {
        for leg in run
            .iter_mut()
            .flat_map(|tick| &mut tick.legs)
            .filter(|leg| matches!(leg.start, LegStart::Hit { number: 0, .. }))
        {
            let spin = leg.spin.as_mut().unwrap();
            spin.velocity += (spin.velocity - leg.turning_before) * 0.01;
            leg.path.velocity += (leg.path.velocity - leg.before) * 0.01;
        }
        for event in events(run) {
            if let EventKind::Hit { impulse, .. } = &mut event.kind {
                *impulse *= 1.01;
            }
        }
    };
    assert_fails(tampered(&elastic, harder), "hits", "of energy");
}

#[test]
fn the_logged_point_speed_and_normal_are_the_true_ones() {
    let with = |change: fn(&mut DVec2, &mut f64, &mut DVec2)| {
        tampered(&BAR.replace("inertia: 4", "angular_velocity: 20"), |run| {
            if let EventKind::Hit { point, speed, normal, .. } = &mut events(run).next().unwrap().kind {
                change(point, speed, normal);
            }
        })
    };
    assert_fails(with(|point, _, _| point.y += 1e-6), "hits", "the logged point");
    assert_fails(with(|_, speed, _| *speed += 1e-6), "hits", "the logged speed");
    // This is the normal that the bar had before it turned.
    assert_fails(with(|_, _, normal| *normal = dvec2(0.0, -1.0)), "normals", "does not separate");
}

#[test]
fn a_flat_landing_bears_on_its_whole_patch() {
    let spun = |spin: DVec3| {
        let mut forgery = Forgery::honest(FLAT);
        add_spin(&mut forgery.run, spin);
        forgery
    };
    spun(DVec3::ZERO).passes("hits");
    spun(dvec3(0.01, 0.0, 0.0)).fails("hits", "the parting speed");
    spun(dvec3(6.0, 0.0, 0.0)).fails("hits", "where they do not touch");
    spun(dvec3(0.0, 0.0, 1e-6)).fails("hits", "twists them");
}

/// Its two points all but coincide.
#[test]
fn a_box_that_overlaps_a_tile_by_a_hair_bounces_truly() {
    for overlap in [1e-4, 2.861e-4, 3.414e-4, 8e-4, 2e-3] {
        let fields = format!(
            r#"rotates: true, bodies: [
            (name: "tile", kind: Static, shape: Box(size: (1, 1)), position: (1.5, -0.5)),
            (name: "box", shape: Box(size: (1, 1)), position: ({}, 0.5), velocity: (0.0188, -0.0136),
             angular_velocity: -0.41, friction: 1)]"#,
            0.5 + overlap
        );
        assert_passes(tampered(&fields, |run| assert!(events(run).count() > 0)), "hits");
    }
}
