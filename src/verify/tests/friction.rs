//! Friction of the wrong size, or at the wrong time.

use glam::DVec3;

use super::*;

/// Friction of 0.5 brakes at this rate.
const BRAKING: [f64; 2] = [-5.0, 0.0];

/// A unit body called `it` at `x`, resting on a floor that is rough left of the origin and smooth right of it.
fn on_floor(shape: &str, x: f64, fields: &str) -> Forgery<DVec2> {
    let scene = format!(
        r#"gravity: (0, -10), {fields} bodies: [
            (name: "it", shape: {shape}, position: ({x}, 0.5), restitution: 0),
            (name: "rough", kind: Static, shape: Box(size: (20, 2)), position: (-10, -1), friction: 0.5),
            (name: "smooth", kind: Static, shape: Box(size: (20, 2)), position: (10, -1)),
        ]"#
    );
    Forgery::silent(&scene).resting(0.0, ["rough", "it"], UP).resting(0.0, ["smooth", "it"], UP)
}

fn crate_at(x: f64) -> Forgery<DVec2> {
    on_floor("Box(size: (1, 1))", x, "")
}

#[test]
fn a_slide_has_exactly_coulombs_friction() {
    let braked = |rate: f64| crate_at(-15.0).moving("it", &[(0.0, [9.0, 0.0], [-rate, 0.0])]);
    braked(5.0).passes("friction");
    braked(5.001).fails("friction", "it feels friction of 5.001, and Coulomb's limit is 5");
    braked(4.999).fails("friction", "it slides against friction of 4.999, which should be 5");
    let ruled = on_floor("Box(size: (1, 1))", -15.0, r#"pairs: [(a: "rough", b: "it", friction: 0.1)],"#);
    ruled.moving("it", &[(0.0, [9.0, 0.0], BRAKING)]).fails("friction", "limit is 1");
}

#[test]
fn a_stop_comes_at_its_true_time() {
    let sliding = |then: &[_]| crate_at(-15.0).moving("it", &[&[(0.0, [1.25, 0.0], BRAKING)], then].concat());
    sliding(&[(0.25, STILL, STILL)]).passes("friction");
    sliding(&[(0.2, [0.25, 0.0], [-2.5, 0.0]), (0.3, STILL, STILL)]).fails("friction", "friction of 2.5");
    sliding(&[(0.29, STILL, STILL)]).fails("friction", "turns back, and its friction does not");
}

#[test]
fn a_slip_too_slow_to_matter_may_fade() {
    let fading = |speed: f64| crate_at(-15.0).moving("it", &[(0.0, [speed, 0.0], [-speed, 0.0])]);
    fading(0.0009).passes("friction");
    fading(0.002).fails("friction", "slides against");
}

#[test]
fn a_ball_is_not_braked_by_a_tile_that_it_has_left() {
    // It crosses the seam at 0.19 s, and is never a slop away from the rough tile.
    let speed = 0.05 + 5.0 * 0.19;
    let ball = || on_floor("Ball(radius: 0.5)", -0.19 * (speed + 0.05) / 2.0, "");
    ball().moving("it", &[(0.0, [speed, 0.0], BRAKING), (0.19, [0.05, 0.0], STILL)]).passes("friction");
    let late = [(0.0, [speed, 0.0], BRAKING), (0.19, [0.05, 0.0], STILL), (0.65, [0.05, 0.0], [-0.1, 0.0])];
    ball().moving("it", &late).fails("friction", "tick 7: at 0.650000000 s, it feels friction of 0.1");
}

#[test]
fn a_box_on_two_tiles_may_share_its_load_in_any_way() {
    let braked = |rate: f64| {
        let motion = [(0.0, [0.5, 0.0], [-rate, 0.0]), (0.5 / rate, STILL, STILL)];
        crate_at(-0.25).moving("it", &motion)
    };
    [0.0, 2.0, 5.0].into_iter().for_each(|rate| braked(rate).passes("friction"));
    braked(5.1).fails("friction", "Coulomb's limit");
}

#[test]
fn a_support_neither_pulls_nor_acts_from_afar() {
    crate_at(-15.0)
        .moving("it", &[(0.0, STILL, [0.0, -11.0])])
        .fails("friction", "pulled towards its support");
    crate_at(-20.6).moving("it", &[(0.0, STILL, STILL)]).fails("friction", "a force of 10 from nothing");
}

#[test]
fn a_stack_is_judged_as_a_whole_at_any_ratio_of_masses() {
    for mass in [1.0, 1e12] {
        let fields = format!(
            r#"gravity: (0, -10), arena: (min: (-5, 0), max: (15, 5), friction: 0.5), bodies: [
                (name: "low", shape: Box(size: (1, 1)), position: (0, 0.5)),
                (name: "top", shape: Box(size: (1, 1)), position: (0, 1.5), mass: {mass}),
            ]"#
        );
        let braked = |rate: f64| {
            let motion = [(0.0, [9.0, 0.0], [-rate, 0.0])];
            let stack = Forgery::<DVec2>::silent(&fields).moving("low", &motion).moving("top", &motion);
            stack.resting(0.0, ["arena.y-", "low"], UP).resting(0.0, ["low", "top"], UP)
        };
        braked(5.0).passes("friction");
        braked(5.1).fails("friction", "with 1 other feels friction");
    }
}

#[test]
fn in_space_friction_is_straight_against_the_slip() {
    let fields = r#"gravity: (0, 0, -10), arena: (min: (-9, -9, 0), max: (9, 9, 9), friction: 0.5), bodies: [
        (name: "it", shape: Ball(radius: 0.5), position: (0, 0, 0.5), velocity: (6, 8, 0), restitution: 0),
    ]"#;
    Forgery::<DVec3>::honest(fields).passes("friction");
    let askew = Forgery::<DVec3>::honest(fields).moving("it", &[(0.0, [6.0, 8.0, 0.0], [-4.0, -3.0, 0.0])]);
    askew.fails("friction", "slides against friction of 4.8");
}

#[test]
fn a_stepped_island_is_skipped_and_said_to_be() {
    let report = tampered(FLOOR, |run| {
        run.iter_mut().flat_map(|tick| &mut tick.legs).for_each(|leg| leg.is_chord = true)
    });
    assert!(report.to_string().contains("skipped 10 ticks of a stepped island"), "{report}");
}
