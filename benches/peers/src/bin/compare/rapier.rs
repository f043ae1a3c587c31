//! The gas in Rapier, with its default solver: elastic, frictionless, weightless and never asleep.
//!
//! Its step also handles spin, and leaves continuous collision between balls off.

use carom::Vector;

use crate::scenes::balls::{Balls, RADIUS};

/// A function that runs one tick.
pub fn stepper<V: Vector>(balls: &Balls<V>) -> Box<dyn FnMut()> {
    // The 2D and 3D crates have the same names and no trait in common.
    macro_rules! stepper_in {
        ($rapier:ident) => {{
            use $rapier::math::Vector as Single;
            use $rapier::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, SharedShape};

            let single = |vector: V| Single::from_array(std::array::from_fn(|axis| vector[axis] as f32));
            let elastic = |shape| ColliderBuilder::new(shape).restitution(1.0).friction(0.0);
            let mut world = PhysicsWorld::new();
            world.gravity = Single::ZERO;
            let ball = SharedShape::ball(RADIUS as f32);
            for (position, velocity) in balls.starts() {
                let body = RigidBodyBuilder::dynamic().translation(single(position)).linvel(single(velocity));
                world.insert(body.can_sleep(false), elastic(ball.clone()));
            }
            for (centre, half_size) in walls(V::from_fn(|_| balls.arena_side), 2.0) {
                let wall = SharedShape::new($rapier::prelude::Cuboid::new(single(half_size)));
                world.insert(RigidBodyBuilder::fixed().translation(single(centre)), elastic(wall));
            }
            Box::new(move || world.step())
        }};
    }
    match V::DIM {
        2 => stepper_in!(rapier2d),
        _ => stepper_in!(rapier3d),
    }
}

/// The centre and half size of each wall around the space from the origin to `size`.
pub fn walls<V: Vector>(size: V, thickness: f64) -> impl Iterator<Item = (V, V)> {
    let half = thickness / 2.0;
    (0..V::DIM).flat_map(move |across| {
        let vector = move |value| V::from_fn(|axis| if axis == across { value } else { size[axis] / 2.0 });
        [-half, size[across] + half].map(|place| (vector(place), vector(half)))
    })
}
