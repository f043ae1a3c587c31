//! The gas in Rapier, with its default solver: elastic, frictionless, weightless and never asleep.
//!
//! Its step also handles spin, and leaves continuous collision between balls off.

use carom::Vector;
use carom_peers::gas::{Gas, Ticks};
use carom_peers::race::Entrant;
use carom_peers::scenes::balls::{Balls, RADIUS};

pub fn gas<V: Vector>(balls: &Balls<V>) -> Box<dyn Entrant> {
    // The 2D and 3D crates have the same names and no trait in common.
    macro_rules! gas_in {
        ($rapier:ident) => {{
            use $rapier::math::Vector as Single;
            use $rapier::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, SharedShape};

            struct Rapier(PhysicsWorld);

            impl<V: Vector> Gas<V> for Rapier {
                fn step(&mut self) {
                    self.0.step();
                }

                fn velocities(&self) -> Vec<V> {
                    let balls = self.0.bodies.iter().filter(|(_, body)| body.is_dynamic());
                    balls.map(|(_, body)| V::from_fn(|axis| body.linvel()[axis].into())).collect()
                }
            }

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
            Ticks::<V>::entrant(Rapier(world))
        }};
    }
    match V::DIM {
        2 => gas_in!(rapier2d),
        _ => gas_in!(rapier3d),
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
