//! Grids of cells as few rectangles, which have few joins.

use crate::geometry::math::{Aabb, Vector};

/// The solid cells of [`Shape::Tiles`](super::Shape::Tiles).
pub(crate) fn rectangles_of<V: Vector>(size: f64, rows: &[String]) -> Vec<Aabb<V>> {
    let corner =
        |column: usize, row: usize| V::from_fn(|axis| size * [column as f64, 0.0 - row as f64, 0.0][axis]);
    let cells = rows.iter().enumerate().flat_map(|(row, text)| {
        let solid = text.chars().enumerate().filter(|&(_, mark)| mark == '#');
        solid.map(move |(column, _)| Aabb::new(corner(column, row + 1), corner(column + 1, row)))
    });
    merged(cells.collect())
}

/// The same area, with rectangles that share a whole side made one: first along rows, and then down columns.
pub(crate) fn merged<V: Vector>(mut rectangles: Vec<Aabb<V>>) -> Vec<Aabb<V>> {
    for (along, across) in [(0, 1), (1, 0)] {
        let key = |it: &Aabb<V>| [it.min[across], it.max[across], it.min[along]];
        rectangles.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        rectangles.dedup_by(|next, kept| {
            let joins = key(next)[..2] == key(kept)[..2] && next.min[along] <= kept.max[along];
            *kept = if joins { kept.union(next) } else { *kept };
            joins
        });
    }
    rectangles
}
