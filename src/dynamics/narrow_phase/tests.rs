//! Predictions on states built by hand.

use glam::{DVec2, dvec2};

use super::*;
use crate::dynamics::state::{Kind, Open, State};
use crate::dynamics::tests::state_of;
use crate::geometry::Collider;

/// A wall whose face is at x = 1, and a ball of radius 0.5.
fn ball_and_wall(x: f64, speed: f64) -> State<DVec2> {
    let ball = (Kind::Dynamic, Collider::Ball(0.5), [dvec2(x, 0.0), dvec2(speed, 0.0)]);
    state_of(DVec2::ZERO, &[ball, (Kind::Static, Collider::Box(DVec2::ONE), [dvec2(2.0, 0.0), DVec2::ZERO])])
}

#[test]
fn a_solid_meets_and_a_sensor_enters_at_the_true_time() {
    let mut state = ball_and_wall(0.0, 100.0);
    assert!(
        matches!(predict(&state, [0, 1], None), Some((0.005, Change::Meet(it))) if it.normal == DVec2::X)
    );
    state.bodies[1].sensor = true;
    assert!(matches!(predict(&state, [0, 1], None), Some((0.005, Change::Enter(_)))));
}

#[test]
fn nothing_is_predicted_past_the_tick_or_for_an_absent_body() {
    assert!(predict(&ball_and_wall(0.0, 29.0), [0, 1], None).is_none());
    let mut state = ball_and_wall(0.0, 100.0);
    state.bodies[1].present = false;
    assert!(predict(&state, [0, 1], None).is_none());
}

#[test]
fn a_body_placed_inside_another_is_reported_at_once() {
    let mut state = ball_and_wall(1.0, 0.0);
    state.bodies[0].placed = true;
    assert!(matches!(predict(&state, [0, 1], None), Some((0.0, Change::PlacedInside))));
}

#[test]
fn a_resting_pair_separates_once_it_is_slop_apart() {
    let mut state = ball_and_wall(0.5, -1.0);
    let pair = state.contacts.revise([0, 1], 0.0, &mut state.bodies);
    let contact = new_contact(&state, [0, 1], &state.query([0, 1], 0.0), 0, DVec2::X);
    state.contacts.edit_contacts(pair, &mut state.bodies, |contacts| contacts.push(contact));
    state.contacts[pair].open = Some(Open::Rest);
    let found = predict(&state, [0, 1], Some(&state.contacts[pair]));
    assert!(matches!(found, Some((time, Change::Separate(0))) if (time - 0.01).abs() < 1e-12), "{found:?}");
}
