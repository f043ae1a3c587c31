//! How far bodies have sunk into each other, judged from their poses alone.

use carom::glam::DVec3;

use super::scene::{Pile, RADIUS, Shape};
use super::upright;
use crate::scenes::turn::Turn;

const WIDTH: f64 = 2.0 * RADIUS;

/// Bodies whose centres are this far apart on any axis cannot touch.
const REACH: f64 = 1.75 * WIDTH;

/// Edges that cross at less than this angle give no direction.
const PARALLEL: f64 = 1e-6;

type Pose = (DVec3, [DVec3; 3]);

/// The greatest depth of a body in another or in a wall, in body widths.
pub fn worst<V: Turn>(pile: &Pile<V>, positions: Vec<V>, axes: Vec<[V; 3]>) -> f64 {
    assert_eq!(positions.len(), pile.starts.len(), "a body was lost");
    assert!(positions.iter().all(|position| position.length().is_finite()), "a position is not finite");
    let axes = axes.into_iter().chain(std::iter::repeat(upright())).map(|axes| axes.map(V::in_space));
    let mut poses: Vec<Pose> = positions.into_iter().map(V::in_space).zip(axes).collect();
    poses.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let depths = poses.iter().enumerate().flat_map(|(index, one)| {
        let near = poses[index + 1..].iter().take_while(move |other| other.0.x - one.0.x < REACH);
        let near = near.filter(move |other| other.0.distance(one.0) < REACH);
        near.map(move |other| between::<V>(pile.shape, one, other)).chain([in_walls(pile, one)])
    });
    depths.fold(0.0, f64::max) / WIDTH
}

/// How far a body reaches along a unit vector.
fn reach(shape: Shape, pose: &Pose, direction: DVec3) -> f64 {
    if shape == Shape::Ball {
        RADIUS
    } else {
        pose.1.iter().map(|axis| RADIUS * axis.dot(direction).abs()).sum()
    }
}

/// The least move that would part two bodies. Negative if they are apart.
fn between<V: Turn>(shape: Shape, a: &Pose, b: &Pose) -> f64 {
    if shape == Shape::Ball {
        return WIDTH - a.0.distance(b.0);
    }
    let crossings = a.1.iter().flat_map(|ours| b.1.map(|theirs| ours.cross(theirs))).filter(|_| V::DIM == 3);
    let directions = a.1.into_iter().chain(b.1).chain(crossings).filter(|axis| axis.length() > PARALLEL);
    let depth = |axis: DVec3| reach(shape, a, axis) + reach(shape, b, axis) - (b.0 - a.0).dot(axis).abs();
    directions.map(|axis| depth(axis.normalize())).fold(f64::INFINITY, f64::min)
}

/// The walls count as endlessly thick, so a body that has escaped is deep in one.
fn in_walls<V: Turn>(pile: &Pile<V>, pose: &Pose) -> f64 {
    let depth = |axis: usize| {
        reach(pile.shape, pose, DVec3::AXES[axis]) - pose.0[axis].min(pile.size[axis] - pose.0[axis])
    };
    (0..V::DIM).map(depth).fold(f64::NEG_INFINITY, f64::max)
}
