//! The bodies at a tick's end: as lines, and as they close a log.

use std::hash::Hasher;
use std::io::{self, Write};

use fnv::FnvHasher;
use serde_json::Value;
use smallvec::SmallVec;

use super::line::{Json, Line, unsigned_zero};
use crate::geometry::Vector;
use crate::sim::{AngularVelocity, BodyState, Kind, Simulation};

/// A log ends with the bodies that are not static, if there are no more than this.
const MAX_FINAL: usize = 1000;

/// Writes a line for each body, in name order.
pub(crate) fn write_state<V: Vector>(simulation: &Simulation<V>, output: &mut impl Write) -> io::Result<()> {
    let mut buffer = Vec::new();
    simulation.bodies().try_for_each(|body| {
        buffer.clear();
        let line = Line::begin(&mut buffer, "tick", simulation.tick())
            .field("time", simulation.time())
            .field("name", &body.name);
        with_motion(line.field("position", body.position.components()), &body).end();
        output.write_all(&buffer)
    })
}

/// Adds all that follows a body's position.
fn with_motion<'a, V: Vector>(line: Line<'a>, body: &BodyState<V>) -> Line<'a> {
    line.field("velocity", body.velocity.components())
        .optional("rotation", body.rotation.map(|it| Angle(it.numbers())))
        .optional("angular_velocity", body.angular_velocity.map(|it| Angle(degrees_of(it))))
}

/// How a run has ended.
pub(super) struct Ending<V> {
    pub hash: u64,
    pub bodies: Option<Final<V>>,
    /// The components that the program records, if there are any.
    pub components: Option<Value>,
}

/// The bodies that are not static, which are written as an object by their names.
pub(super) struct Final<V>(Vec<BodyState<V>>);

impl<V: Vector> Ending<V> {
    pub fn of(simulation: &Simulation<V>) -> io::Result<Self> {
        let world = simulation.read();
        let is_static =
            |body: &BodyState<V>| world.get::<Kind>(body.entity).is_ok_and(|kind| *kind == Kind::Static);
        let bodies = Vec::from_iter(simulation.bodies().filter(|body| !is_static(body)).take(MAX_FINAL + 1));
        Ok(Self {
            hash: hash(simulation.bodies()),
            bodies: (bodies.len() <= MAX_FINAL).then_some(Final(bodies)),
            components: simulation.recorded().map_err(io::Error::other)?,
        })
    }
}

impl<V: Vector> Json for Final<V> {
    fn write(&self, buffer: &mut Vec<u8>) {
        buffer.push(b'{');
        for (place, body) in self.0.iter().enumerate() {
            buffer.extend((place > 0).then_some(b','));
            body.name.write(buffer);
            buffer.push(b':');
            with_motion(Line::begin(buffer, "position", body.position.components()), body).close();
        }
        buffer.push(b'}');
    }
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
fn hash<V: Vector>(bodies: impl Iterator<Item = BodyState<V>>) -> u64 {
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
