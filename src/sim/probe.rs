//! Questions asked of the world at tick ends.

use super::Pattern;
use super::error::{Fault, IN_RANGE, require};
use crate::geometry::{Vector, VectorExt, in_range};

/// A question that is asked regularly, and whose answers are events.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe<V> {
    /// What its events are called. Answers in one tick come in the order of these names.
    pub name: String,
    /// It is asked at the end of each tick whose number is a multiple of this.
    pub every: u64,
    /// The bodies that may answer; all of them if `None`. The arena's walls never do.
    pub among: Option<Pattern>,
    /// What is asked.
    pub ask: Question<V>,
}

impl<V> Probe<V> {
    /// A probe asked of every body, every tick.
    pub fn new(name: impl Into<String>, ask: Question<V>) -> Self {
        Self { name: name.into(), every: 1, among: None, ask }
    }
}

/// A spatial question. Boundaries always count as inside.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Question<V> {
    /// The bodies whose positions are nearest to a point.
    Nearest {
        /// The point.
        point: V,
        /// How many.
        k: usize,
    },
    /// The bodies whose positions are near a point.
    Within {
        /// The point.
        point: V,
        /// How near.
        radius: f64,
    },
    /// The bodies whose positions are in an upright box.
    InBox {
        /// The box's least corner.
        min: V,
        /// Its greatest corner.
        max: V,
    },
    /// The bodies whose shapes hold a point.
    Containing {
        /// The point.
        point: V,
    },
    /// The bodies whose shapes a segment touches, with the distance along it to each.
    Ray {
        /// Where the segment starts.
        from: V,
        /// Where it ends.
        to: V,
    },
}

impl<V: Vector> Question<V> {
    pub(super) fn check(&self) -> Result<(), Fault> {
        let points = match *self {
            Self::Nearest { point, .. } | Self::Containing { point } => [point; 2],
            Self::Within { point, radius } => {
                require(radius >= 0.0 && in_range(radius), "radius", "from 0 to 1e15")?;
                [point; 2]
            }
            Self::InBox { min, max } => {
                require((max - min).least() >= 0.0, "max", "at least min on every axis")?;
                [min, max]
            }
            Self::Ray { from, to } => [from, to],
        };
        require(points.iter().all(|point| point.all(in_range)), "a question's points", IN_RANGE)
    }
}
