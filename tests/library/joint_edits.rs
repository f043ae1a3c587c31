//! Joints as entities, which a program reads, edits and restores.

use carom::glam::{DVec2, dvec2};
use carom::*;

use crate::runs::*;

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
