//! What the scenes of balls and of boxes have in common.

use carom::Vector;

/// How far an ordinary body moves in a tick, in body widths.
pub const STEP: f64 = 0.1;

/// Where the far body is, on every axis.
pub const FAR: f64 = 1e12;

/// The width of the wide body.
pub const WIDE: f64 = 1e9;

/// The share of its arena that a gas fills.
pub fn gas_fill<V: Vector>() -> f64 {
    if V::DIM == 2 { 0.15 } else { 0.05 }
}

/// The side of a square or cube of the given volume.
pub fn side_of<V: Vector>(volume: f64) -> f64 {
    volume.powf(1.0 / V::DIM as f64)
}

pub fn splat<V: Vector>(value: f64) -> V {
    V::from_fn(|_| value)
}

/// `base` with one component replaced.
pub fn with<V: Vector>(mut base: V, axis: usize, value: f64) -> V {
    base[axis] = value;
    base
}
