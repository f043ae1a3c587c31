//! A scene in Rapier, Box2D and Box3D, each as it comes by default.

use std::sync::Arc;

use carom::glam::{DMat3, DQuat, DVec3};
use carom::{Kind, Vector};
use carom_peers::pile::scene::{DT, Scene, Solid};
use carom_peers::pile::{Engine, Pose, axes_of};
use carom_peers::scenes::turn::Turn;

use crate::rapier::Angular;

/// What the manuals of Box2D and Box3D recommend.
const SUBSTEPS: i32 = 4;

pub fn rapier(scene: &Scene) -> Box<dyn Engine> {
    // The 2D and 3D crates have the same names and no trait in common.
    macro_rules! scene_in {
        ($rapier:ident, $double:ty, $join:expr) => {{
            use $rapier::math::Vector as Single;
            use $rapier::prelude::{ColliderBuilder, Cuboid, PhysicsWorld, RigidBodyBuilder, SharedShape};

            struct Rapier(PhysicsWorld);

            impl Engine for Rapier {
                fn step(&mut self) {
                    self.0.step();
                }

                fn poses(&mut self) -> Vec<Pose> {
                    let double = |vector: Single| <$double>::from_fn(|axis| vector[axis].into());
                    let pose = |(_, body): (_, &$rapier::prelude::RigidBody)| {
                        let turn = |axis| double(*body.rotation() * Single::from_array(singles(axis)));
                        (double(body.translation()).in_space(), axes_of(turn))
                    };
                    self.0.bodies.iter().filter(|(_, body)| !body.is_fixed()).map(pose).collect()
                }
            }

            let single = |vector: DVec3| Single::from_array(singles(vector));
            let mut world = PhysicsWorld::new();
            (world.integration_parameters.dt, world.gravity) = (DT as f32, single(scene.gravity));
            let mut handles = Vec::new();
            for item in scene.with_walls() {
                let body = match item.kind {
                    Kind::Dynamic if scene.rotates => RigidBodyBuilder::dynamic(),
                    Kind::Dynamic => RigidBodyBuilder::dynamic().lock_rotations(),
                    Kind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
                    _ => RigidBodyBuilder::fixed(),
                };
                let body =
                    body.translation(single(item.position)).rotation(Angular::of(DVec3::Z * item.angle));
                let body = body.linvel(single(item.velocity)).angvel(Angular::of(DVec3::Z * item.spin));
                let handle = world.bodies.insert(body);
                handles.push(handle);
                for &(solid, centre) in &item.parts {
                    let shape = match solid {
                        Solid::Ball(radius) => SharedShape::ball(radius as f32),
                        Solid::Box(size) => SharedShape::new(Cuboid::new(single(size / 2.0))),
                    };
                    let collider =
                        ColliderBuilder::new(shape).translation(single(centre)).mass(item.mass as f32);
                    let collider =
                        collider.restitution(scene.restitution as f32).friction(scene.friction as f32);
                    world.colliders.insert_with_parent(collider, handle, &mut world.bodies);
                }
            }
            $join(&mut world, scene, &handles);
            Box::new(Rapier(world))
        }};
    }
    match scene.dimensions {
        2 => scene_in!(rapier2d, carom::glam::DVec2, join_in_rapier),
        _ => scene_in!(rapier3d, DVec3, |_, _, _| ()),
    }
}

fn join_in_rapier(
    world: &mut rapier2d::prelude::PhysicsWorld,
    scene: &Scene,
    bodies: &[rapier2d::prelude::RigidBodyHandle],
) {
    for hinge in &scene.hinges {
        let [of_a, of_b] = hinge.anchors(scene).map(|it| rapier2d::math::Vector::from_array(singles(it)));
        let mut joint = rapier2d::prelude::RevoluteJointBuilder::new()
            .local_anchor1(of_b)
            .local_anchor2(of_a)
            .contacts_enabled(false);
        if let Some(limits) = hinge.limits {
            joint = joint.limits(limits.map(|it| it.to_radians() as f32));
        }
        world.insert_impulse_joint(bodies[hinge.b], bodies[hinge.a], joint);
    }
}

/// Box2D or Box3D.
pub fn box_engine(scene: &Scene) -> Box<dyn Engine> {
    match scene.dimensions {
        2 => Box::new(Box2d::new(scene).expect("the scene is valid")),
        _ => Box::new(Box3d::new(scene).expect("the scene is valid")),
    }
}

struct Box2d {
    world: boxdd::World,
    moving: Vec<boxdd::BodyId>,
}

impl Box2d {
    fn new(scene: &Scene) -> boxdd::Result<Self> {
        use boxdd::{BodyType, Foundation, MotionLocks, ShapeDef, SurfaceMaterial, Transform, shapes};

        // Box2D's warnings would go to standard output, among this program's answers.
        let config =
            boxdd::FoundationConfig::default().with_log_hook(Arc::new(|it: &str| eprintln!("Box2D: {it}")));
        let (foundation, flat) = (Foundation::initialize(config)?, singles::<DVec3, 2>);
        let mut world =
            foundation.create_world(foundation.world_builder().gravity(flat(scene.gravity)).build()?)?;
        let material = SurfaceMaterial::default()
            .with_restitution(scene.restitution as f32)?
            .with_friction(scene.friction as f32)?;
        let (mut moving, mut all) = (Vec::new(), Vec::new());
        for item in scene.with_walls() {
            let kind = match item.kind {
                Kind::Dynamic => BodyType::Dynamic,
                Kind::Kinematic => BodyType::Kinematic,
                _ => BodyType::Static,
            };
            let body =
                world.body_builder().body_type(kind).position(flat(item.position)).angle(item.angle as f32);
            let body = body.linear_velocity(flat(item.velocity)).angular_velocity(item.spin as f32);
            let locks = MotionLocks { angular_z: !scene.rotates, ..MotionLocks::default() };
            let id = world.create_body(body.motion_locks(locks).build()?)?;
            let rough =
                ShapeDef::builder().material(material).density(scene.density(&item) as f32).build()?;
            for &(solid, centre) in &item.parts {
                match solid {
                    Solid::Ball(radius) => world
                        .body(id)?
                        .create_circle(&rough, &shapes::circle(flat(centre), radius as f32)?)?,
                    Solid::Box(size) => {
                        let ([x, y], place) =
                            (flat(size / 2.0), Transform::from_pos_angle(flat(centre), 0.0)?);
                        world.body(id)?.create_polygon(&rough, &shapes::offset_box_polygon(x, y, place)?)?
                    }
                };
            }
            moving.extend((item.kind != Kind::Static).then_some(id));
            all.push(id);
        }
        for hinge in &scene.hinges {
            let mut joint = world.revolute(all[hinge.b], all[hinge.a]).anchor_world(flat(hinge.at));
            if let Some([least, most]) = hinge.limits {
                joint = joint.limit_deg(least as f32, most as f32);
            }
            joint.build()?;
        }
        Ok(Self { world, moving })
    }
}

impl Engine for Box2d {
    fn step(&mut self) {
        let step = self.world.step(DT as f32, SUBSTEPS).expect("the step is valid");
        assert!(step.post_step_error().is_none(), "Box2D failed");
    }

    fn poses(&mut self) -> Vec<Pose> {
        let pose = |&id| -> boxdd::Result<Pose> {
            let body = self.world.body(id)?;
            let (at, angle) = (body.position()?, body.rotation()?.angle());
            Ok((DVec3::new(at.x.into(), at.y.into(), 0.0), DMat3::from_rotation_z(angle.into())))
        };
        self.moving.iter().map(pose).collect::<Result<_, _>>().expect("the bodies exist")
    }
}

struct Box3d {
    world: boxddd::World,
    moving: Vec<boxddd::BodyId>,
}

impl Box3d {
    fn new(scene: &Scene) -> boxddd::Result<Self> {
        use boxddd::{BodyType, BoxHull, Foundation, MotionLocks, Quat, Sphere, Vec3};

        let (foundation, single) =
            (Foundation::initialize_default()?, |it: DVec3| Vec3::from(singles(it) as [f32; 3]));
        let mut world = foundation
            .create_world(foundation.world_def_builder().gravity(single(scene.gravity)).build()?)?;
        let (mut moving, locked) = (Vec::new(), !scene.rotates);
        for item in scene.with_walls() {
            let kind = match item.kind {
                Kind::Dynamic => BodyType::Dynamic,
                Kind::Kinematic => BodyType::Kinematic,
                _ => BodyType::Static,
            };
            let turn = DQuat::from_rotation_z(item.angle);
            let body = foundation.body_def_builder().body_type(kind).position(single(item.position));
            let body = body.rotation(Quat::new(single(turn.xyz()), turn.w as f32));
            let body =
                body.linear_velocity(single(item.velocity)).angular_velocity(single(DVec3::Z * item.spin));
            let locks = MotionLocks::new(false, false, false, locked, locked, locked);
            let id = world.create_body(body.motion_locks(locks).build()?)?;
            let rough = foundation.shape_def_builder().density(scene.density(&item) as f32);
            let rough =
                rough.friction(scene.friction as f32).restitution(scene.restitution as f32).build()?;
            for &(solid, centre) in &item.parts {
                match solid {
                    Solid::Ball(radius) => {
                        world.create_sphere_shape(id, &rough, &Sphere::new(single(centre), radius as f32))?
                    }
                    Solid::Box(size) => {
                        let [x, y, z] = singles(size / 2.0);
                        world.create_hull_shape(id, &rough, &BoxHull::offset(x, y, z, single(centre))?)?
                    }
                };
            }
            moving.extend((item.kind != Kind::Static).then_some(id));
        }
        Ok(Self { world, moving })
    }
}

impl Engine for Box3d {
    fn step(&mut self) {
        self.world.step(DT as f32, SUBSTEPS).expect("the step is valid");
    }

    fn poses(&mut self) -> Vec<Pose> {
        let pose = |&id| -> boxddd::Result<Pose> {
            let (at, turn) = (self.world.body_position(id)?, self.world.body_rotation(id)?);
            let turn = DQuat::from_array([turn.v.x, turn.v.y, turn.v.z, turn.s].map(f64::from));
            Ok((DVec3::from_array([at.x, at.y, at.z].map(f64::from)), DMat3::from_quat(turn.normalize())))
        };
        self.moving.iter().map(pose).collect::<Result<_, _>>().expect("the bodies exist")
    }
}

pub fn singles<V: Vector, const DIM: usize>(vector: V) -> [f32; DIM] {
    std::array::from_fn(|axis| vector[axis] as f32)
}
