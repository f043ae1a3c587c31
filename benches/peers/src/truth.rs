//! The pairs that truly meet during a tick, found by means that no entrant shares: a grid, and
//! then the span of time for which two boxes overlap on each axis.

use carom::Vector;

use crate::scenes::boxes::MovingBox;
use crate::search::Pair;

const CELL_SIDE: f64 = 4.0;

/// A body that covers more cells than this is tested against every other instead.
const MAX_CELLS: f64 = 10_000.0;

/// Each pair once, with its lesser id first. Pairs of two bodies that stay put are left out.
pub fn meeting_pairs<V: Vector>(bodies: &[MovingBox<V>]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let mut test = |a: u32, b: u32| {
        let (first, second) = (&bodies[a as usize], &bodies[b as usize]);
        if a != b && (first.step != V::ZERO || second.step != V::ZERO) && meet(first, second) {
            pairs.push([a.min(b), a.max(b)]);
        }
    };
    let mut grid = Vec::new();
    for (id, body) in (0..).zip(bodies) {
        match cells(body) {
            Some(cells) => grid.extend(cells.map(|cell| (cell, id))),
            None => (0..bodies.len() as u32).for_each(|other| test(id, other)),
        }
    }
    grid.sort_unstable();
    for sharers in grid.chunk_by(|a, b| a.0 == b.0) {
        for (place, &(_, a)) in sharers.iter().enumerate() {
            sharers[..place].iter().for_each(|&(_, b)| test(a, b));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// The cells that a body's path may cover, unless they are too many.
fn cells<V: Vector>(body: &MovingBox<V>) -> Option<impl Iterator<Item = [i64; 3]>> {
    let swept = body.swept();
    let cell = |corner: V, axis| if axis < V::DIM { (corner[axis] / CELL_SIDE).floor() as i64 } else { 0 };
    let spans = [0, 1, 2].map(|axis| (cell(swept.min, axis), cell(swept.max, axis)));
    let count: f64 = spans.iter().map(|(first, last)| (last - first + 1) as f64).product();
    let along = move |axis: usize| spans[axis].0..=spans[axis].1;
    let all = along(0).flat_map(move |x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])));
    (count <= MAX_CELLS).then_some(all)
}

fn meet<V: Vector>(a: &MovingBox<V>, b: &MovingBox<V>) -> bool {
    let (mut from, mut until) = (0f64, 1f64);
    for axis in 0..V::DIM {
        // They overlap on this axis while `a` has gained between `least` and `most` on `b`.
        let (least, most) =
            (b.bounds.min[axis] - a.bounds.max[axis], b.bounds.max[axis] - a.bounds.min[axis]);
        let gain = a.step[axis] - b.step[axis];
        if gain != 0.0 {
            from = from.max((least / gain).min(most / gain));
            until = until.min((least / gain).max(most / gain));
        } else if least > 0.0 || most < 0.0 {
            return false;
        }
    }
    from <= until
}
