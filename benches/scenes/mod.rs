//! The seeded scenes that every benchmark shares, and the baseline that they are measured against.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod balls;
pub mod baseline;
pub mod boxes;
mod random;

use carom::Vector;

/// How far an ordinary body moves in a tick, in body widths.
const STEP: f64 = 0.1;

/// Where the far body is, on every axis.
const FAR: f64 = 1e12;

/// The width of the wide body.
const WIDE: f64 = 1e9;

/// The share of its arena that a gas fills.
fn gas_fill<V: Vector>() -> f64 {
    if V::DIM == 2 { 0.15 } else { 0.05 }
}

/// The side of a square or cube of the given volume.
fn side_of<V: Vector>(volume: f64) -> f64 {
    volume.powf(1.0 / V::DIM as f64)
}

fn splat<V: Vector>(value: f64) -> V {
    V::from_fn(|_| value)
}

/// `base` with one component replaced.
fn with<V: Vector>(mut base: V, axis: usize, value: f64) -> V {
    base[axis] = value;
    base
}
