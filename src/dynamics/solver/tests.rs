//! Islands built by hand, against statics and Coulomb's law.

use glam::{DVec2, dvec2};

use super::*;
use crate::dynamics::state::{Contact, Kind};
use crate::dynamics::tests::state_of;
use crate::geometry::Collider;

/// A floor, and a stack of unit crates on it that all have `velocity`.
fn solved_stack(crates: u32, velocity: DVec2, friction: f64) -> Island<DVec2> {
    let floor = (Kind::Static, Collider::Wall(DVec2::Y), [DVec2::ZERO; 2]);
    let level = |level| {
        (Kind::Dynamic, Collider::Box(DVec2::splat(0.5)), [dvec2(0.0, f64::from(level) + 0.5), velocity])
    };
    let mut state =
        state_of(dvec2(0.0, -10.0), &Vec::from_iter([floor].into_iter().chain((0..crates).map(level))));
    let mut rough = state.bodies.properties(0);
    rough.material.friction = friction;
    state.bodies.set_properties(0, rough);
    for below in 0..crates {
        let pair = state.contacts.revise([below, below + 1], 0.0, &mut state.bodies);
        let contact = Contact { subshape: 0, normal: DVec2::Y, surface: 0.0, force: DVec2::ZERO };
        state.contacts.edit_contacts(pair, &mut state.bodies, |contacts| contacts.push(contact));
    }
    let mut island = Island::default();
    assert!(island.solve_around(&mut state, 1, Care::Thorough, 0.0));
    island
}

#[test]
fn each_contact_of_a_stack_bears_the_weight_above_it() {
    let island = solved_stack(5, DVec2::ZERO, 0.0);
    let forces: Vec<f64> =
        island.later.impulses.iter().map(|impulse| (impulse.y * 60.0 * 1e6).round() / 1e6).collect();
    assert_eq!(forces, [50.0, 40.0, 30.0, 20.0, 10.0]);
}

#[test]
fn a_sliding_crate_slows_as_coulomb_says() {
    let island = solved_stack(1, dvec2(3.0, 0.0), 0.5);
    assert!((island.members[0].gain * 60.0).abs_diff_eq(dvec2(-5.0, 0.0), 1e-9));
}
