//! How far bodies have sunk into each other, judged from their positions alone.

use carom::Vector;

use super::scene::{Pile, RADIUS, Shape};

const WIDTH: f64 = 2.0 * RADIUS;

/// The greatest depth of a body in another or in a wall, in body widths.
pub fn worst<V: Vector>(pile: &Pile<V>, mut positions: Vec<V>) -> f64 {
    assert_eq!(positions.len(), pile.starts.len(), "a body was lost");
    assert!(positions.iter().all(|position| position.length().is_finite()), "a position is not finite");
    positions.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let depths = positions.iter().enumerate().flat_map(|(index, &one)| {
        let near = positions[index + 1..].iter().take_while(move |other| other[0] - one[0] < WIDTH);
        near.map(move |&other| between(pile.shape, other - one)).chain([in_walls(pile.size, one)])
    });
    depths.fold(0.0, f64::max) / WIDTH
}

/// The least move that would part two bodies. Negative if they are apart.
fn between<V: Vector>(shape: Shape, offset: V) -> f64 {
    match shape {
        Shape::Ball => WIDTH - offset.length(),
        Shape::Box => WIDTH - offset.components().iter().fold(0.0, |most, part| part.abs().max(most)),
    }
}

/// The walls count as endlessly thick, so a body that has escaped is deep in one.
fn in_walls<V: Vector>(size: V, position: V) -> f64 {
    let clearances = (0..V::DIM).map(|axis| position[axis].min(size[axis] - position[axis]));
    RADIUS - clearances.fold(f64::INFINITY, f64::min)
}
