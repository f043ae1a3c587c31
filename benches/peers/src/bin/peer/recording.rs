//! A run of Rapier as two tables: its positions, and the contacts that it begins.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use carom::glam::DVec2;
use carom_peers::recording::{DT, Scene, TICKS};
use rapier2d::math::Vector as Single;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

/// With `ccd`, every other ball is a bullet, since Rapier never sweeps one bullet against another.
pub fn record(scene: &Scene, ccd: bool, folder: &Path) {
    let single = |vector: DVec2| Single::new(vector.x as f32, vector.y as f32);
    let elastic = |collider: ColliderBuilder| collider.restitution(1.0).friction(0.0);
    let (mut world, mut names, mut balls) = (PhysicsWorld::new(), HashMap::new(), Vec::new());
    world.gravity = Single::ZERO;
    for (number, &[centre, size]) in scene.walls.iter().enumerate() {
        let wall = elastic(ColliderBuilder::cuboid(size.x as f32 / 2.0, size.y as f32 / 2.0));
        names.insert(
            world.insert(RigidBodyBuilder::fixed().translation(single(centre)), wall).1,
            format!("wall{number}"),
        );
    }
    for (number, &[position, velocity]) in scene.balls.iter().enumerate() {
        let body = RigidBodyBuilder::dynamic().translation(single(position)).linvel(single(velocity));
        let (body, collider) = world.insert(
            body.ccd_enabled(ccd && number % 2 == 0).can_sleep(false),
            elastic(ColliderBuilder::ball(scene.radius as f32)),
        );
        names.insert(collider, number.to_string());
        balls.push(body);
    }
    let (mut positions, mut hits) = ("id,time,x,y\n".to_owned(), "time,a,b\n".to_owned());
    let mut touching = BTreeSet::new();
    for time in (0..=TICKS).map(|tick| tick as f64 * DT) {
        for (id, &ball) in balls.iter().enumerate() {
            let at = world.bodies[ball].translation();
            positions += &format!("{id},{time},{},{}\n", at.x, at.y);
        }
        // A step finds its contacts where the bodies stand as it begins.
        world.step();
        let pairs = world.narrow_phase.contact_pairs().filter(|pair| pair.has_any_active_contact());
        let before = std::mem::replace(
            &mut touching,
            pairs.map(|it| [&names[&it.collider1], &names[&it.collider2]]).collect(),
        );
        hits.extend(touching.difference(&before).map(|[a, b]| format!("{time},{a},{b}\n")));
    }
    for (name, table) in [("positions.csv", positions), ("hits.csv", hits)] {
        std::fs::write(folder.join(name), table).expect("the folder can be written");
    }
}
