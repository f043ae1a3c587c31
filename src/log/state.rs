//! The bodies at a tick's end: as lines, and as the hash that closes a log.

use std::hash::Hasher;
use std::io::{self, Write};

use fnv::FnvHasher;
use smallvec::SmallVec;

use super::line::{Json, Line, unsigned_zero};
use crate::geometry::Vector;
use crate::sim::{AngularVelocity, BodyState, Simulation};

/// Writes a line for each body, in name order.
pub(crate) fn write_state<V: Vector>(simulation: &Simulation<V>, output: &mut impl Write) -> io::Result<()> {
    let mut buffer = Vec::new();
    simulation.bodies().try_for_each(|body| {
        buffer.clear();
        Line::begin(&mut buffer, "tick", simulation.tick())
            .field("time", simulation.time())
            .field("name", &body.name)
            .field("position", body.position.components())
            .field("velocity", body.velocity.components())
            .optional("rotation", body.rotation.map(|it| Angle(it.numbers())))
            .optional("angular_velocity", body.angular_velocity.map(|it| Angle(degrees_of(it))))
            .end();
        output.write_all(&buffer)
    })
}

/// One number in 2D, and a list in 3D.
struct Angle(SmallVec<[f64; 4]>);

impl Json for Angle {
    fn write(&self, buffer: &mut Vec<u8>) {
        if let [number] = self.0[..] { number.write(buffer) } else { self.0[..].write(buffer) }
    }
}

fn degrees_of<V: Vector>(velocity: AngularVelocity<V>) -> SmallVec<[f64; 4]> {
    velocity.in_degrees().components()[..if V::DIM == 2 { 1 } else { 3 }].into()
}

/// 64-bit FNV-1a over each body's name as a JSON string, then the numbers of its line from its position on,
/// as little-endian doubles. Golden logs hold this, so it must never change.
pub(super) fn hash<V: Vector>(bodies: impl Iterator<Item = BodyState<V>>) -> u64 {
    let (mut hasher, mut bytes) = (FnvHasher::default(), Vec::new());
    for body in bodies {
        bytes.clear();
        body.name.write(&mut bytes);
        let turning =
            body.rotation.map(|it| it.numbers()).into_iter().chain(body.angular_velocity.map(degrees_of));
        let moving = body.position.components().iter().chain(body.velocity.components());
        for number in moving.copied().chain(turning.flatten()) {
            bytes.extend_from_slice(&unsigned_zero(number).to_le_bytes());
        }
        hasher.write(&bytes);
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use glam::dvec2;
    use hecs::Entity;

    use super::*;

    #[test]
    fn the_hash_is_pinned_and_blind_to_the_sign_of_zero() {
        for zero in [0.0, -0.0] {
            let (position, velocity) = (dvec2(1.5, zero), dvec2(-2.0, 3.0));
            let body = BodyState::new(Entity::DANGLING, &"ball".into(), [position, velocity], None);
            assert_eq!(hash([body].into_iter()), 0x3fe3_f413_6124_5bbb);
        }
    }
}
