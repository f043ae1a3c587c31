//! Bodies that fall from a grid into a box.

use std::fmt;

use crate::scenes::turn::Turn;
use crate::{Random, scenes, side_of};
use carom::glam::DVec3;

pub const TICKS: usize = 600;
pub const DT: f64 = 1.0 / 60.0;
pub const RESTITUTION: f64 = 0.3;
pub const FRICTION: f64 = 0.4;

/// Half the width of every body.
pub const RADIUS: f64 = 0.5;

/// The distance between the grid's points.
const PITCH: f64 = 1.5;

/// How far a body may start from its point, either way on each axis.
const JITTER: f64 = 0.2;

/// Radians a second, so that tumbling boxes land at all angles.
const TURNING: f64 = 2.0;

const GRAVITY: f64 = 9.81;
const UP: usize = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Ball,
    Box,
    /// A box that is free to turn.
    Tumbling,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ball => "balls",
            Self::Box => "boxes",
            Self::Tumbling => "tumbling",
        })
    }
}

pub struct Pile<V> {
    pub shape: Shape,
    pub gravity: V,
    /// The space inside the walls reaches from the origin to here. No body reaches its top.
    pub size: V,
    pub starts: Vec<V>,
}

impl<V: Turn> Pile<V> {
    /// Each body's angular velocity as it starts, if it can turn.
    pub fn turning(&self) -> impl Iterator<Item = DVec3> {
        let mut random = scenes::random::Random::seeded();
        std::iter::repeat_with(move || V::any_axis(&mut random) * TURNING)
    }

    pub fn new(shape: Shape, count: usize) -> Self {
        let width = side_of::<V>(2.0 * count as f64);
        let across = (width / PITCH) as usize;
        let in_layer = across.pow(V::DIM as u32 - 1);
        let mut random = Random::new(1);
        let start = |index: usize| {
            let cell = [index % across, index / in_layer, index % in_layer / across];
            V::from_fn(|axis| (cell[axis] as f64 + 0.5) * PITCH - JITTER) + random.uniform(2.0 * JITTER)
        };
        let height = 2.0 * PITCH * count.div_ceil(in_layer) as f64;
        Self {
            shape,
            gravity: V::from_fn(|axis| if axis == UP { -GRAVITY } else { 0.0 }),
            size: V::from_fn(|axis| if axis == UP { height } else { width }),
            starts: (0..count).map(start).collect(),
        }
    }
}
