//! What a checkpoint covers. The ordinary scenes test that a run goes on the same.

use std::sync::Arc;

use carom::glam::{DVec2, DVec3};
use carom::*;

use crate::runs::scenario;

#[derive(Clone, Debug, PartialEq)]
struct Health(u32);

struct Sprite;

#[test]
fn registered_components_go_back_and_others_stay() {
    let mut simulation = Simulation::<DVec2>::new(Settings::default()).unwrap();
    simulation.register::<Health>();
    let [kept, lost] = [1, 2].map(|health| simulation.world_mut().spawn((Health(health), Sprite)));
    let checkpoint = simulation.checkpoint();
    let next = [(); 3].map(|()| simulation.world_mut().spawn((Health(9),)));
    simulation.world_mut().insert_one(kept, Health(0)).unwrap();
    simulation.world_mut().despawn(lost).unwrap();

    simulation.restore(&checkpoint);
    let world = simulation.world_mut();
    assert_eq!([kept, lost].map(|it| world.get::<&Health>(it).unwrap().0), [1, 2]);
    assert_eq!([kept, lost].map(|it| world.satisfies::<&Sprite>(it)), [true, false]);
    assert_eq!((world.len(), [(); 3].map(|()| world.spawn(()))), (2, next));
}

#[test]
fn a_mesh_is_shared() {
    let points: Arc<[DVec3]> = DVec3::AXES.into();
    let mut simulation = Simulation::new(Settings::default()).unwrap();
    let mesh = Shape::Mesh { points: points.clone(), triangles: [[0, 1, 2]].into() };
    let mesh = simulation.spawn(Body::new(mesh).kind(Kind::Static));
    simulation.step().unwrap();
    let (owners, checkpoint) = (Arc::strong_count(&points), simulation.checkpoint());
    assert_eq!(Arc::strong_count(&points), owners);
    simulation.world_mut().clear();
    simulation.restore(&checkpoint);
    let shape = simulation.read().get::<Shape<DVec3>>(mesh).unwrap();
    assert!(matches!(&*shape, Shape::Mesh { points: found, .. } if Arc::ptr_eq(found, &points)));
}

/// Enough bodies to be renumbered, which happens in the second tick.
#[test]
fn a_crowd_goes_on_the_same_in_another_simulation() {
    let gas = r#"ticks: 1, arena: (min: (0, 0), max: (250, 250)), bodies: [
        (name: "gas", shape: Ball(radius: 0.5), swarm: (count: 10000, speed: 9))]"#;
    let mut original = scenario::<DVec2>(gas).simulation::<DVec2>().unwrap();
    let mut heir = Simulation::new(Settings::default()).unwrap();
    for _ in 0..3 {
        heir.restore(&original.checkpoint());
        for _ in 0..1 + original.tick() {
            original.step().and(heir.step()).unwrap();
            assert!(heir.events() == original.events() && heir.bodies().eq(original.bodies()));
        }
    }
}
