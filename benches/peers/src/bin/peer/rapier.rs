//! A gas in Rapier, with its default solver: elastic, frictionless, weightless and never asleep.
//!
//! Its step also handles spin, and leaves continuous collision between bodies off.

use carom::Vector;
use carom::glam::DVec3;
use carom_peers::gas::{Gas, Ticks};
use carom_peers::race::Entrant;
use carom_peers::scenes::balls::RADIUS;
use carom_peers::scenes::tumblers::Tumblers;
use carom_peers::scenes::turn::Turn;

/// An angular quantity as Rapier holds it, from one in space.
pub trait Angular {
    fn of(vector: DVec3) -> Self;
}

impl Angular for f32 {
    fn of(vector: DVec3) -> Self {
        vector.z as f32
    }
}

impl Angular for rapier3d::math::Vector {
    fn of(vector: DVec3) -> Self {
        Self::from_array(vector.to_array().map(|part| part as f32))
    }
}

/// The gas of `boxes`, or of the balls that they stand in for.
pub fn gas<V: Turn>(boxes: &Tumblers<V>, as_balls: bool) -> Box<dyn Entrant> {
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
            let cube = SharedShape::new($rapier::prelude::Cuboid::new(Single::splat(RADIUS as f32)));
            let shape = if as_balls { SharedShape::ball(RADIUS as f32) } else { cube };
            for (position, velocity, turning) in boxes.starts() {
                let body = RigidBodyBuilder::dynamic().translation(single(position)).linvel(single(velocity));
                let body = if as_balls { body } else { body.angvel(Angular::of(turning)) };
                world.insert(body.can_sleep(false), elastic(shape.clone()));
            }
            for (centre, half_size) in walls(V::from_fn(|_| boxes.balls.arena_side), 2.0) {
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
