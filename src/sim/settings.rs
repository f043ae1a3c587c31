//! What holds for a whole simulation.

use crate::broad_phase::{Method, Simd};
use crate::geometry::Vector;

/// The laws of a simulation, and how it uses the machine.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings<V> {
    /// Seconds a tick. 1/60 by default.
    pub dt: f64,
    /// The acceleration of dynamic bodies. Zero by default.
    pub gravity: V,
    /// Walls around the world. None by default.
    pub arena: Option<Arena<V>>,
    /// An inelastic pair that would part slower than this comes to rest. By default, a tenth of
    /// the pair's default `slop` a second.
    pub rest_speed: Option<f64>,
    /// How far resting bodies may overlap, and the least bounce of a pair pressed together. By
    /// default, 1% of the least width of the pair's dynamic bodies.
    pub slop: Option<f64>,
    /// How pairs are proposed.
    pub broad_phase: Method,
    /// Whether vector instructions are used.
    pub simd: Simd,
    /// How many threads to use. By default, those of the current rayon pool.
    pub threads: Option<usize>,
}

impl<V: Vector> Default for Settings<V> {
    fn default() -> Self {
        Self {
            dt: 1.0 / 60.0,
            gravity: V::ZERO,
            arena: None,
            rest_speed: None,
            slop: None,
            broad_phase: Method::default(),
            simd: Simd::default(),
            threads: None,
        }
    }
}

/// Solid walls of endless thickness around a box, named `arena.x-`, `arena.x+` and so on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arena<V> {
    /// The least corner of the space inside.
    pub min: V,
    /// Its greatest corner.
    pub max: V,
    /// The walls' [`Restitution`](crate::Restitution).
    pub restitution: f64,
    /// The walls' [`Friction`](crate::Friction).
    pub friction: f64,
}

impl<V> Arena<V> {
    /// Elastic, frictionless walls.
    pub fn new(min: V, max: V) -> Self {
        Self { min, max, restitution: 1.0, friction: 0.0 }
    }
}
