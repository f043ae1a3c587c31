//! Each check is shown a run with one thing wrong in it.

mod blows;
mod bounds;
mod energy;
mod forgery;
mod friction;
mod jams;
mod joints;
mod normals;
mod placing;
mod rules;
mod turning;

use glam::{DVec2, dvec2};

use super::*;
use crate::sim::LegStart;
use forgery::Forgery;

type Run = Vec<Tick<DVec2>>;

const STILL: [f64; 2] = [0.0, 0.0];
const UP: [f64; 2] = [0.0, 1.0];

/// Two balls that meet off centre at 0.48 s, with the normal (0.8, 0.6).
const BALLS: &str = r#"bodies: [
    (name: "a", shape: Ball(radius: 0.5), velocity: (2.5, 0), restitution: 0.5, friction: 0.1),
    (name: "b", shape: Ball(radius: 0.5), position: (2, 0.6), mass: 3),
]"#;

/// A ball that crosses a sensor in a few ticks, and is removed inside another.
const ZONES: &str = r#"bodies: [
    (name: "ball", shape: Ball(radius: 0.1), velocity: (10, 0), despawn: 0.85),
    (name: "gate", kind: Static, sensor: true, shape: Box(size: (2, 2)), position: (3.05, 0)),
    (name: "goal", kind: Static, sensor: true, shape: Ball(radius: 1), position: (8.55, 0)),
]"#;

/// A box that rests on the arena's floor from the start.
const FLOOR: &str = r#"gravity: (0, -10), arena: (min: (-5, 0), max: (5, 5)), bodies: [
    (name: "crate", shape: Box(size: (1, 1)), position: (0, 0.5), restitution: 0),
]"#;

fn scenario(fields: &str) -> Scenario {
    scenario_in(2, fields)
}

fn scenario_in(dimensions: usize, fields: &str) -> Scenario {
    Scenario::parse(&format!("(dimensions: {dimensions}, rate: 10, duration: 1, {fields})")).unwrap()
}

/// Audits what `ran` does, once `tamper` has changed it, as a run of `claimed`.
fn audit(claimed: &str, ran: &str, budget: u64, tamper: impl FnOnce(&mut Run)) -> Report {
    let claimed = scenario(claimed);
    let mut honest = claimed.simulation().unwrap();
    let mut actors = Actors::of(&mut honest, Followed::Everyone);
    let mut simulation = scenario(ran).simulation().unwrap();
    let mut seen = Actors::of(&mut simulation, Followed::Everyone);
    let mut run: Run = (0..claimed.ticks()).map(|_| Tick::run(&mut simulation, &mut seen).unwrap()).collect();
    tamper(&mut run);

    let mut audit = Audit::new(&claimed, &honest, &actors, budget).unwrap();
    // Its first tick makes the joints.
    Tick::run(&mut honest, &mut actors).unwrap();
    run.iter().for_each(|tick| audit.see(tick, &actors).unwrap());
    audit.finish()
}

fn tampered(fields: &str, tamper: impl FnOnce(&mut Run)) -> Report {
    audit(fields, fields, BUDGET, tamper)
}

/// The audit of a simulator that misreads `right` as `wrong`.
fn misread(fields: &str, right: &str, wrong: &str) -> Report {
    assert!(fields.contains(right));
    audit(fields, &fields.replace(right, wrong), BUDGET, |_| {})
}

#[track_caller]
fn assert_fails(report: Report, check: &str, words: &str) {
    let finding = report.0.iter().find(|finding| finding.check == check).unwrap();
    assert!(!report.passed() && !finding.passed() && finding.to_string().contains(words), "{report}");
}

#[track_caller]
fn assert_passes(report: Report, check: &str) {
    assert!(report.0.iter().any(|finding| finding.check == check && finding.passed()), "{report}");
}

fn events(run: &mut Run) -> impl Iterator<Item = &mut Event<DVec2>> {
    run.iter_mut().flat_map(|tick| &mut tick.events)
}

fn first_leg_of_hit(run: &mut Run) -> &mut Leg<DVec2> {
    run.iter_mut()
        .flat_map(|tick| &mut tick.legs)
        .find(|leg| matches!(leg.start, LegStart::Hit { number: 0, .. }))
        .unwrap()
}

fn drop_events(run: &mut Run, is_dropped: fn(&EventKind<DVec2>) -> bool) {
    run.iter_mut().for_each(|tick| tick.events.retain(|event| !is_dropped(&event.kind)));
}

#[test]
fn honest_runs_pass_with_nothing_skipped() {
    for fields in [BALLS, ZONES, FLOOR] {
        let report = tampered(fields, |_| {});
        assert!(report.passed() && report.0.iter().all(|finding| finding.skipped.is_none()), "{report}");
    }
}

#[test]
fn a_last_digit_differs_from_the_reference() {
    let nudge = |run: &mut Run| events(run).for_each(|event| event.time = event.time.next_up());
    assert_fails(tampered(BALLS, nudge), "reference", "a / b");
    let nudge = |run: &mut Run| run[9].bodies[1].velocity.x *= 1.0 + f64::EPSILON;
    assert_fails(tampered(BALLS, nudge), "reference", "tick 10: b ends the tick differently");
}

#[test]
fn a_jump_breaks_the_path() {
    assert_fails(tampered(BALLS, |run| run[2].legs[0].path.position.y += 1e-6), "paths", "a jumps by 1e-6");
}

#[test]
fn a_bullet_that_slips_through_any_thin_shape_is_caught() {
    let shapes = [
        "Capsule(from: (0, -1), to: (0.3, 1), radius: 0)",
        "Box(size: (0.001, 1)), rotation: 30",
        "Ball(radius: 0.001)",
        "Polygon(points: [(0, -1), (1, -1), (1, -0.5), (0.001, -0.5), (0.001, 1), (0, 1)])",
    ];
    for shape in shapes {
        let fields = format!(
            r#"bodies: [
                (name: "bullet", shape: Ball(radius: 0.001), velocity: (1e6, 0), ignores: ["none"]),
                (name: "wall", kind: Static, position: (12345, 0), shape: {shape}),
            ]"#
        );
        assert_fails(misread(&fields, "none", "default"), "distances", "bullet / wall: they overlap");
    }
}

#[test]
fn an_arc_that_grazes_a_ceiling_inside_a_tick_is_caught() {
    // The top of the arc is at 0.55 s, and a millionth above the ceiling.
    let fields = r#"gravity: (0, -10), arena: (min: (-5, -5), max: (5, 2.012499)), bodies: [
        (name: "ball", shape: Ball(radius: 0.5), velocity: (0, 5.5)),
    ]"#;
    assert_fails(misread(fields, "2.012499", "3"), "distances", "arena.y+ / ball: they overlap");
}

#[test]
fn a_body_deep_inside_a_polygon_needs_an_enter() {
    let fields = r#"bodies: [
        (name: "ball", shape: Ball(radius: 0.1), position: (1, 1)),
        (name: "zone", kind: Static, sensor: true, shape: Polygon(points: [(0, 0), (9, 0), (3, 3), (0, 9)])),
    ]"#;
    assert_fails(tampered(fields, |run| drop_events(run, |_| true)), "distances", "no contact");
}

#[test]
fn a_contact_across_a_gap_or_a_layer_is_false() {
    assert_fails(misread(BALLS, "radius: 0.5), pos", "radius: 0.5001), pos"), "distances", "are apart");
    let fields = BALLS.replace("mass: 3", r#"ignores: ["default"]"#);
    assert_fails(misread(&fields, "default", "none"), "distances", "should ignore each other");
}

#[test]
fn sinking_beyond_slop_is_caught() {
    let sunk_by = |depth: f64| {
        tampered(FLOOR, |run| run[5].legs.iter_mut().for_each(|leg| leg.path.position.y = 0.5 - depth))
    };
    assert_fails(sunk_by(0.011), "distances", "more than slop");
    assert_passes(sunk_by(0.009), "distances");
}

#[test]
fn a_missing_exit_is_caught() {
    let without_exits =
        || tampered(ZONES, |run| drop_events(run, |kind| matches!(kind, EventKind::Exit { .. })));
    assert_fails(
        without_exits(),
        "distances",
        "ball / gate: they are apart, and their contact has not ended",
    );
    assert_fails(without_exits(), "pairing", "ball / goal: an enter is still open after a despawn");
}

#[test]
fn unpaired_and_misplaced_events_are_caught() {
    let without_enters = |run: &mut Run| drop_events(run, |kind| matches!(kind, EventKind::Enter { .. }));
    assert_fails(tampered(ZONES, without_enters), "pairing", "an enter ends while nothing is open");
    let twice = |run: &mut Run| run[0].events.extend_from_within(..);
    assert_fails(tampered(FLOOR, twice), "pairing", "a rest begins while a rest is open");
    let late = |run: &mut Run| events(run).for_each(|event| event.time += 0.1);
    assert_fails(tampered(BALLS, late), "pairing", "out of order");
}

#[test]
fn a_hit_that_makes_momentum_is_caught() {
    let drift = |run: &mut Run| {
        let legs = run
            .iter_mut()
            .flat_map(|tick| &mut tick.legs)
            .filter(|leg| matches!(leg.start, LegStart::Hit { number: 0, .. }));
        legs.for_each(|leg| leg.path.velocity += dvec2(0.0, 0.25));
    };
    assert_fails(tampered(BALLS, drift), "hits", "the total momentum changes by 1");
    assert_fails(misread(BALLS, "mass: 3", "mass: 3.001"), "hits", "the logged impulse");
    assert_fails(
        tampered(BALLS, |run| first_leg_of_hit(run).start = LegStart::Other),
        "hits",
        "does not push",
    );
}

#[test]
fn a_hit_that_makes_or_loses_energy_is_caught() {
    let spin_off = |run: &mut Run| {
        let legs = run
            .iter_mut()
            .flat_map(|tick| &mut tick.legs)
            .filter(|leg| matches!(leg.start, LegStart::Hit { number: 0, .. }));
        legs.zip([9.0, -3.0]).for_each(|(leg, speed)| leg.path.velocity += dvec2(0.6, -0.8) * speed);
    };
    assert_fails(tampered(BALLS, spin_off), "hits", "of energy");
    assert_fails(misread(BALLS, "restitution: 0.5", "restitution: 0.4999"), "hits", "the parting speed");
    assert_fails(misread(BALLS, "friction: 0.1", "friction: 0.11"), "hits", "sliding");
    assert_fails(tampered(BALLS, |run| first_leg_of_hit(run).before.x += 1e-6), "hits", "the logged speed");
}

#[test]
fn the_last_matching_pair_sets_each_figure() {
    let fields = format!(
        r#"{BALLS}, pairs: [(a: "*", b: "*", restitution: 0.9, friction: 0.05), (a: "b", b: "a", restitution: 0.7)]"#
    );
    assert_passes(tampered(&fields, |_| {}), "hits");
    assert_fails(misread(&fields, "restitution: 0.7", "restitution: 0.9"), "hits", "the parting speed");
    assert_fails(misread(&fields, "friction: 0.05", "friction: 0.1"), "hits", "sliding");
}

#[test]
fn a_hit_is_sound_at_any_ratio_of_masses_and_however_slow() {
    assert!(tampered(&BALLS.replace("mass: 3", "mass: 1e12"), |_| {}).passed());
    for scale in [1e-100, 1e-160, 1e-320] {
        let slow_down = |run: &mut Run| {
            for leg in run.iter_mut().flat_map(|tick| &mut tick.legs) {
                (leg.before, leg.path.velocity) = (leg.before * scale, leg.path.velocity * scale);
            }
            for event in events(run) {
                if let EventKind::Hit { speed, impulse, .. } = &mut event.kind {
                    (*speed, *impulse) = (*speed * scale, *impulse * scale);
                }
            }
        };
        assert_passes(tampered(BALLS, slow_down), "hits");
    }
}

#[test]
fn a_large_scene_is_sampled_and_still_shows_a_common_fault() {
    let gas = r#"arena: (min: (0, 0), max: (60, 60)), bodies: [
        (name: "gas", shape: Ball(radius: 0.5), swarm: (count: 600, speed: 9), ignores: ["none"]),
    ]"#;
    let report = audit(gas, gas, 500_000, |_| {});
    let text = report.to_string();
    assert!(report.passed() && text.contains("skipped the last") && text.contains("took turns"), "{text}");
    let text = audit(gas, gas, 100_000, |_| {}).to_string();
    assert!(text.contains("skipped brute force"), "{text}");
    assert_fails(audit(gas, &gas.replace("none", "default"), 500_000, |_| {}), "distances", "no contact");
}
