//! The components of a body.
//!
//! Any entity with a [`Position`] and a [`Shape`](crate::Shape) is a body. Every other component is
//! optional, and its absence means its default.

use hecs::Entity;

use super::Pattern;

/// Where a body is. This is also its pivot and its centre of mass. Writing it is a teleport.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position<V>(pub V);

/// Units a second. Zero by default, and always for a static body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity<V>(pub V);

/// A dynamic body's mass, above zero. 1 by default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mass(pub f64);

/// The share of the closing speed that a hit gives back, from 0 to 1. A pair uses the smaller.
/// 1 by default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Restitution(pub f64);

/// Coulomb's coefficient, zero or more. A pair uses the larger. 0 by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Friction(pub f64);

/// Marks a body that reports overlaps, pushes nothing and is pushed by nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sensor;

/// The layer that a body is on. `"default"` by default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer(pub String);

/// The layers that a body passes through in silence. A pair is skipped when either side says so.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ignores(pub Vec<String>);

/// The bodies that a body passes through in silence, such as the one that fired it. Either side may say so.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IgnoresEntities(pub Vec<Entity>);

/// Accelerates a dynamic body towards the nearest other matching body, chosen anew each tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attract {
    /// The bodies to choose from.
    pub to: Pattern,
    /// The size of the acceleration; a negative one repels.
    pub strength: f64,
}

impl Attract {
    /// An acceleration of size `strength` towards the nearest body matching `to`.
    pub fn new(to: impl Into<Pattern>, strength: f64) -> Self {
        Self { to: to.into(), strength }
    }
}

impl Default for Mass {
    fn default() -> Self {
        Self(1.0)
    }
}

impl Default for Restitution {
    fn default() -> Self {
        Self(1.0)
    }
}

impl Layer {
    pub(crate) const DEFAULT: &str = "default";
}
