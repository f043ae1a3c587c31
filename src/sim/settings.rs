//! What holds for a whole simulation.

use std::ops::RangeInclusive;

use super::error::{Fault, IN_RANGE, check_material, require};
use super::{PairRule, WALL_NAMES};
use crate::broad_phase::{Method, Simd};
use crate::dynamics::state::Material;
use crate::geometry::{Vector, VectorExt, in_range};

/// More threads than this is a slip of the hand.
pub(crate) const MAX_THREADS: usize = 1024;

/// The seconds that a tick may last. With the other limits, they keep every product finite.
pub(crate) const DT: RangeInclusive<f64> = 1e-12..=1e9;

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
    /// Solids that were placed overlapping are moved apart at this speed, and gain no velocity by it. Zero by default.
    pub push_out: f64,
    /// Rules for chosen pairs. For each figure, the last rule that matches counts.
    pub pairs: Vec<PairRule>,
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
            push_out: 0.0,
            pairs: Vec::new(),
            broad_phase: Method::default(),
            simd: Simd::default(),
            threads: None,
        }
    }
}

impl<V: Vector> Settings<V> {
    pub(super) fn check(&self) -> Result<(), Fault> {
        let is_length = |value: f64| value >= 0.0 && in_range(value);
        require(DT.contains(&self.dt), "dt", "from 1e-12 to 1e9 seconds")?;
        require(self.gravity.all(in_range), "gravity", IN_RANGE)?;
        require(self.rest_speed.is_none_or(is_length), "rest_speed", "from 0 to 1e15")?;
        require(self.slop.is_none_or(is_length), "slop", "from 0 to 1e15")?;
        require(is_length(self.push_out), "push_out", "from 0 to 1e15")?;
        require(
            self.threads.is_none_or(|count| (1..=MAX_THREADS).contains(&count)),
            "threads",
            "from 1 to 1024",
        )?;
        self.pairs.iter().try_for_each(PairRule::check).map_err(|fault| format!("a pair's {fault}"))?;
        let Some(arena) = &self.arena else { return Ok(()) };
        require(arena.min.all(in_range) && arena.max.all(in_range), "the arena's corners", IN_RANGE)?;
        require((arena.max - arena.min).least() > 0.0, "the arena's max", "above its min on every axis")?;
        check_material(&arena.material())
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

    /// Each wall's name, a point on it, and the unit vector into the arena.
    pub(crate) fn walls(&self) -> impl Iterator<Item = (&'static str, V, V)>
    where
        V: Vector,
    {
        WALL_NAMES.into_iter().take(2 * V::DIM).enumerate().map(|(side, name)| {
            let (axis, (corner, inwards)) = (side / 2, [(self.min, 1.0), (self.max, -1.0)][side % 2]);
            (name, V::along_axis(axis, corner[axis]), V::along_axis(axis, inwards))
        })
    }

    pub(super) fn material(&self) -> Material {
        Material { mass: 1.0, restitution: self.restitution, friction: self.friction }
    }
}
