//! A gas of smooth elastic boxes that turn.

use carom::glam::DVec3;
use carom::{Body, Simulation};

use super::balls::{Balls, RADIUS};
use super::common::splat;
use super::random::Random;
use super::turn::Turn;

/// The mean angular speed in radians a second, which is about what gives turning its share of the energy.
const TURNING: f64 = 12.0;

/// The gas of balls, with an upright unit box in place of each.
pub struct Tumblers<V> {
    pub balls: Balls<V>,
}

impl<V: Turn> Tumblers<V> {
    pub fn gas(count: usize) -> Self {
        Self { balls: Balls::gas(count) }
    }

    /// Each box's position, velocity and angular velocity.
    pub fn starts(&self) -> impl Iterator<Item = (V, V, DVec3)> {
        let mut random = Random::seeded();
        self.balls.starts().map(move |(position, velocity)| {
            (position, velocity, V::any_axis(&mut random) * (TURNING * (0.5 + random.fraction())))
        })
    }

    pub fn simulation(&self, threads: usize) -> Simulation<V> {
        let mut simulation = Balls::empty(self.balls.arena_side).simulation(threads);
        for (position, velocity, turning) in self.starts() {
            let body = Body::cuboid(splat(2.0 * RADIUS)).position(position).velocity(velocity);
            simulation.spawn(body.angular_velocity(V::angular_velocity(turning)));
        }
        simulation
    }
}
