//! Constructed contacts in Rapier, with continuous collision on and its limits on speed lifted.

use carom::Shape;
use carom::glam::DVec3;
use carom_peers::scenes::contacts::{Contact, DT};
use carom_peers::scenes::turn::Turn;

use crate::piles::singles;
use crate::rapier::Angular;

/// Rapier may report a contact in the tick after it begins.
const TICKS: usize = 2;

/// A velocity that changes by less than this share has only been rounded.
const ROUNDING: f32 = 1e-5;

/// Whether Rapier reports a contact of the two, or changes their motion, at any time. It never sweeps one bullet
/// against another, so each body has a turn at being the only one.
pub fn finds<V: Turn>(contact: &Contact<V>) -> bool {
    (0..2).any(|bullet| finds_with(contact, bullet))
}

fn finds_with<V: Turn>(contact: &Contact<V>, bullet: usize) -> bool {
    // The 2D and 3D crates have the same names and no trait in common.
    macro_rules! finds_in {
        ($rapier:ident, $inertia:expr) => {{
            use $rapier::math::Vector as Single;
            use $rapier::prelude::{
                ColliderBuilder, Cuboid, MassProperties, PhysicsWorld, RigidBodyBuilder, SharedShape,
            };

            let (single, mut world) = (|vector: V| Single::from_array(singles(vector)), PhysicsWorld::new());
            (world.integration_parameters.dt, world.gravity) = (DT as f32, Single::ZERO);
            world.integration_parameters.normalized_max_linear_velocity = f32::MAX;
            let shapes = contact.parties.each_ref().map(|party| {
                Some(match &party.shape {
                    &Shape::Ball { radius } => SharedShape::ball(radius as f32),
                    &Shape::Box { size } => SharedShape::new(Cuboid::new(single(size * 0.5))),
                    &Shape::Capsule { from, to, radius: 0.0 } => {
                        SharedShape::segment(single(from), single(to))
                    }
                    &Shape::Capsule { from, to, radius } => {
                        SharedShape::capsule(single(from), single(to), radius as f32)
                    }
                    Shape::Polygon { points, .. } => {
                        let points: Vec<Single> = points.iter().copied().map(single).collect();
                        SharedShape::convex_hull(&points)?
                    }
                    _ => unreachable!("no other shape is constructed"),
                })
            });
            // A polygon that is too thin for it is not held against it.
            let [Some(first), Some(second)] = shapes else { return true };
            let handles = [(0, first), (1, second)].map(|(side, shape)| {
                let party = &contact.parties[side];
                let body = RigidBodyBuilder::dynamic()
                    .translation(single(party.position))
                    .rotation(Angular::of(party.rotation.to_scaled_axis()))
                    .linvel(single(party.velocity))
                    .angvel(Angular::of(party.angular_velocity))
                    .additional_mass_properties(MassProperties::new(Single::ZERO, 1.0, $inertia))
                    .ccd_enabled(side == bullet)
                    .allow_fast_rotation(true);
                world.insert(body, ColliderBuilder::new(shape).density(0.0).restitution(0.5).friction(0.0)).0
            });
            (0..TICKS).any(|_| {
                world.step();
                let is_deflected = handles.iter().zip(&contact.parties).any(|(&handle, party)| {
                    let given = single(party.velocity);
                    (world.bodies[handle].linvel() - given).length() > ROUNDING * given.length()
                });
                is_deflected || world.contact_pairs().any(|pair| pair.has_any_active_contact())
            })
        }};
    }
    match V::DIM {
        2 => finds_in!(rapier2d, 1.0),
        _ => finds_in!(rapier3d, Angular::of(DVec3::ONE)),
    }
}
