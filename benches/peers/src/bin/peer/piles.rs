//! A pile in Rapier and in Box2D. Only tumbling boxes turn, and all else is as the engine has it by default.

use carom::Vector;
use carom_peers::pile::scene::{DT, FRICTION, Pile, RADIUS, RESTITUTION, Shape};
use carom_peers::pile::{Engine, upright};
use carom_peers::scenes::turn::Turn;

use crate::rapier::{Angular, walls};

/// What Box2D's manual recommends.
const BOX2D_SUBSTEPS: i32 = 4;

/// Many ticks' travel for the fastest body, so that none passes through a peer's wall.
const WALL_THICKNESS: f64 = 10.0;

pub fn rapier<V: Turn>(pile: &Pile<V>) -> Box<dyn Engine<V>> {
    // The 2D and 3D crates have the same names and no trait in common.
    macro_rules! pile_in {
        ($rapier:ident) => {{
            use $rapier::math::Vector as Single;
            use $rapier::prelude::{ColliderBuilder, Cuboid, PhysicsWorld, RigidBodyBuilder, SharedShape};

            struct Rapier(PhysicsWorld);

            impl<V: Vector> Engine<V> for Rapier {
                fn step(&mut self) {
                    self.0.step();
                }

                fn positions(&mut self) -> Vec<V> {
                    let falling = self.0.bodies.iter().filter(|(_, body)| body.is_dynamic());
                    falling.map(|(_, body)| V::from_fn(|axis| body.translation()[axis].into())).collect()
                }

                fn axes(&mut self) -> Vec<[V; 3]> {
                    let turned = |body: &$rapier::prelude::RigidBody, axis: V| {
                        let turned = *body.rotation() * Single::from_array(singles(axis));
                        V::from_fn(|axis| turned[axis].into())
                    };
                    let falling = self.0.bodies.iter().filter(|(_, body)| body.is_dynamic());
                    falling.map(|(_, body)| upright().map(|axis| turned(body, axis))).collect()
                }
            }

            let single = |vector: V| Single::from_array(singles(vector));
            let cuboid = |half_size| SharedShape::new(Cuboid::new(half_size));
            let rough =
                |shape| ColliderBuilder::new(shape).restitution(RESTITUTION as f32).friction(FRICTION as f32);
            let mut world = PhysicsWorld::new();
            (world.integration_parameters.dt, world.gravity) = (DT as f32, single(pile.gravity));
            let shape = match pile.shape {
                Shape::Ball => SharedShape::ball(RADIUS as f32),
                Shape::Box | Shape::Tumbling => cuboid(Single::splat(RADIUS as f32)),
            };
            for (&position, turning) in pile.starts.iter().zip(pile.turning()) {
                let body = RigidBodyBuilder::dynamic().translation(single(position));
                let body = if pile.shape == Shape::Tumbling {
                    body.angvel(Angular::of(turning))
                } else {
                    body.lock_rotations()
                };
                world.insert(body, rough(shape.clone()));
            }
            for (centre, half_size) in walls(pile.size, WALL_THICKNESS) {
                let wall = RigidBodyBuilder::fixed().translation(single(centre));
                world.insert(wall, rough(cuboid(single(half_size))));
            }
            Box::new(Rapier(world))
        }};
    }
    match V::DIM {
        2 => pile_in!(rapier2d),
        _ => pile_in!(rapier3d),
    }
}

/// For 2D only.
pub fn box2d<V: Vector>(pile: &Pile<V>) -> Box<dyn Engine<V>> {
    Box::new(Box2d::new(pile).expect("the pile is valid"))
}

struct Box2d {
    world: boxdd::World,
    falling: Vec<boxdd::BodyId>,
}

impl Box2d {
    fn new<V: Vector>(pile: &Pile<V>) -> boxdd::Result<Self> {
        use boxdd::{BodyType, Foundation, MotionLocks, ShapeDef, SurfaceMaterial, shapes};

        let foundation = Foundation::initialize_default()?;
        let gravity: [f32; 2] = singles(pile.gravity);
        let mut world = foundation.create_world(foundation.world_builder().gravity(gravity).build()?)?;
        let material = SurfaceMaterial::default()
            .with_restitution(RESTITUTION as f32)?
            .with_friction(FRICTION as f32)?;
        let rough = ShapeDef::builder().material(material).build()?;
        let (radius, mut falling) = (RADIUS as f32, Vec::new());
        for &position in &pile.starts {
            let body = world.body_builder().body_type(BodyType::Dynamic).position(singles::<V, 2>(position));
            let upright = MotionLocks { angular_z: true, ..MotionLocks::default() };
            let id = world.create_body(body.motion_locks(upright).build()?)?;
            match pile.shape {
                Shape::Ball => world.body(id)?.create_circle(&rough, &shapes::circle([0.0; 2], radius)?)?,
                Shape::Box | Shape::Tumbling => {
                    world.body(id)?.create_polygon(&rough, &shapes::box_polygon(radius, radius)?)?
                }
            };
            falling.push(id);
        }
        for (centre, half_size) in walls(pile.size, WALL_THICKNESS) {
            let id = world.create_body(world.body_builder().position(singles::<V, 2>(centre)).build()?)?;
            let [half_width, half_height] = singles(half_size);
            world.body(id)?.create_polygon(&rough, &shapes::box_polygon(half_width, half_height)?)?;
        }
        Ok(Self { world, falling })
    }
}

impl<V: Vector> Engine<V> for Box2d {
    fn step(&mut self) {
        let step = self.world.step(DT as f32, BOX2D_SUBSTEPS).expect("the step is valid");
        assert!(step.post_step_error().is_none(), "Box2D failed");
    }

    fn positions(&mut self) -> Vec<V> {
        let position = |&id| {
            let found = self.world.body(id).and_then(|body| body.position()).expect("the body exists");
            V::from_fn(|axis| [found.x, found.y][axis].into())
        };
        self.falling.iter().map(position).collect()
    }
}

pub fn singles<V: Vector, const DIM: usize>(vector: V) -> [f32; DIM] {
    std::array::from_fn(|axis| vector[axis] as f32)
}
