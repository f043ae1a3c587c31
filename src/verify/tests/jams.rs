//! Chatter, crushes, and the other ends of a tight spot.

use super::*;

#[test]
fn a_pair_may_rest_and_leave_twice_at_one_instant() {
    let chatter = |times: [f64; 3]| {
        let pair = ["arena.y-", "crate"];
        let round = |run: Forgery<DVec2>, time| run.resting(time, pair, UP).leaving(time, pair);
        times.into_iter().fold(Forgery::silent(FLOOR), round)
    };
    chatter([0.25, 0.25, 0.26]).passes("chatter");
    chatter([0.25; 3]).fails("chatter", "arena.y- / crate: they rest and leave more than twice");
}

/// A press that reaches a crate against the wall at 0.25 s, and is 0.75 inside it when the run ends.
fn pressed(ticks: RangeInclusive<usize>, motion: &[(f64, [f64; 2], [f64; 2])]) -> Forgery<DVec2> {
    let fields = r#"arena: (min: (0, 0), max: (9, 9)), bodies: [
        (name: "crate", shape: Box(size: (1, 1)), position: (0.5, 4), restitution: 0),
        (name: "press", kind: Kinematic, shape: Box(size: (2, 4)), position: (2.25, 4), velocity: (-1, 0)),
    ]"#;
    Forgery::silent(fields).moving("crate", motion).jamming(ticks, JamCause::Crush, "crate")
}

#[test]
fn a_crushed_body_stands_still() {
    pressed(3..=10, &[(0.0, UP, STILL), (0.25, STILL, STILL)]).passes("crushes");
    pressed(3..=10, &[(0.0, UP, STILL)]).fails("crushes", "crate is crushed, and never stops");
    let falling = [(0.0, STILL, STILL), (0.52, STILL, [0.0, -10.0]), (0.58, STILL, STILL)];
    pressed(3..=10, &falling).fails("crushes", "tick 6: at 0.520000000 s, crate moves while it is crushed");
}

#[test]
fn every_tick_of_a_crush_has_a_jam() {
    pressed(3..=10, &[(0.0, STILL, STILL)]).passes("distances");
    pressed(3..=9, &[(0.0, STILL, STILL)]).fails("distances", "tick 10");
}

#[test]
fn a_held_or_crushed_body_is_hit_as_if_static_and_one_that_fits_is_not() {
    let hit_while = |cause| {
        let mut forgery = Forgery::<DVec2>::honest(BALLS).jamming(5..=5, cause, "b");
        let walled = Forgery::<DVec2>::honest(&BALLS.replace("mass: 3", "kind: Static"));
        forgery.run[4].legs.clone_from(&walled.run[4].legs);
        forgery.run[4].events[0].clone_from(&walled.run[4].events[0]);
        forgery
    };
    hit_while(JamCause::Limit).passes("hits");
    hit_while(JamCause::Crush).passes("hits");
    hit_while(JamCause::Fit).fails("hits", "does not push");
}

#[test]
fn a_collapsed_hit_parts_at_zero() {
    let collapse = |run: &mut Run| {
        for event in events(run) {
            if let EventKind::Hit { collapsed, .. } = &mut event.kind {
                *collapsed = true;
            }
        }
    };
    assert_fails(tampered(BALLS, collapse), "hits", "the parting speed is 1, and should be 0");
    let dead = BALLS.replace("restitution: 0.5", "restitution: 0");
    let without_rests = |run: &mut Run| drop_events(run, |kind| !matches!(kind, EventKind::Hit { .. }));
    assert_fails(audit(BALLS, &dead, BUDGET, without_rests), "hits", "the parting speed");
    let as_collapse = |run: &mut Run| {
        without_rests(run);
        collapse(run);
    };
    assert_passes(audit(BALLS, &dead, BUDGET, as_collapse), "hits");
}
