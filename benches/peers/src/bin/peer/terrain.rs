//! A terrain in parry and Rapier.

use carom::glam::DVec3;
use carom_peers::gas::Gas;
use carom_peers::race::Entrant;
use carom_peers::terrain::{Bouncing, GRAVITY, Job, RADIUS, Terrain};
use rapier3d::math::Vector as Single;
use rapier3d::parry::shape::TriMesh;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, SharedShape};

fn single(vector: DVec3) -> Single {
    Single::from_array(vector.to_array().map(|part| part as f32))
}

fn mesh(terrain: &Terrain) -> TriMesh {
    let points = terrain.points.iter().copied().map(single).collect();
    TriMesh::new(points, terrain.triangles.clone()).expect("the terrain has triangles")
}

pub fn building(terrain: Terrain) -> Box<dyn Entrant> {
    Box::new(Job(move || mesh(&terrain)))
}

struct Rapier(PhysicsWorld);

impl Gas<DVec3> for Rapier {
    fn step(&mut self) {
        self.0.step();
    }

    fn velocities(&self) -> Vec<DVec3> {
        let balls = self.0.bodies.iter().filter(|(_, body)| body.is_dynamic());
        balls.map(|(_, body)| DVec3::from_array(body.linvel().to_array().map(f64::from))).collect()
    }
}

pub fn bouncing(terrain: &Terrain) -> Box<dyn Entrant> {
    let elastic = |shape| ColliderBuilder::new(shape).restitution(1.0).friction(0.0);
    let mut world = PhysicsWorld::new();
    world.gravity = single(GRAVITY);
    world.insert(RigidBodyBuilder::fixed(), elastic(SharedShape::new(mesh(terrain))));
    for [position, velocity] in terrain.balls() {
        let body = RigidBodyBuilder::dynamic().translation(single(position)).linvel(single(velocity));
        world.insert(body.ccd_enabled(true).can_sleep(false), elastic(SharedShape::ball(RADIUS as f32)));
    }
    Box::new(Bouncing(Box::new(Rapier(world))))
}
