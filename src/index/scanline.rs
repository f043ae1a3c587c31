//! A horizontal line that moves over segments, with a list of those that it touches.

use glam::DVec2;

use super::IndexError;
use super::error::{check_coordinate, check_point};
use super::intervals::{Cursor, Interval, Intervals};

/// Where a horizontal line meets a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// The segment's place in the order given.
    pub segment: usize,
    /// Where they meet, leftmost.
    pub x: f64,
    /// Where they meet, rightmost. It differs from `x` only if the segment lies along the line.
    pub last_x: f64,
}

/// A segment, with `low.y <= high.y`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub low: DVec2,
    pub high: DVec2,
}

impl Edge {
    /// The least and greatest x of the whole edge.
    pub fn x_range(&self) -> [f64; 2] {
        [self.low.x.min(self.high.x), self.low.x.max(self.high.x)]
    }

    /// The least and greatest x at a height that the edge reaches. Exact at its ends, so edges that
    /// share a corner agree there.
    pub fn x_range_at(&self, y: f64) -> [f64; 2] {
        let (Self { low, high }, [left, right]) = (*self, self.x_range());
        match (y == low.y, y == high.y) {
            (true, true) => [left, right],
            (false, true) => [high.x; 2],
            _ => [(low.x + (y - low.y) / (high.y - low.y) * (high.x - low.x)).clamp(left, right); 2],
        }
    }
}

/// Finds where horizontal lines cross a fixed set of segments.
///
/// It keeps the segments that the last line touched, and steps from there to the next. Heights may
/// come in any order, and are cheapest in rising or falling order. Clone it for another thread.
#[derive(Clone, Debug)]
pub struct Scanline {
    edges: Vec<Edge>,
    heights: Intervals<usize>,
    cursor: Cursor,
    /// The edges that hold the cursor's height.
    active: Vec<Interval<usize>>,
}

impl Scanline {
    /// A scanline over `segments`, each given by its two ends.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn new(segments: impl IntoIterator<Item = [DVec2; 2]>) -> Result<Self, IndexError> {
        let edge = |[a, b]: [DVec2; 2]| {
            check_point(a).and(check_point(b))?;
            Ok(if a.y <= b.y { Edge { low: a, high: b } } else { Edge { low: b, high: a } })
        };
        let edges: Vec<Edge> = segments.into_iter().map(edge).collect::<Result<_, IndexError>>()?;
        let heights =
            edges.iter().enumerate().map(|(id, edge)| Interval { start: edge.low.y, end: edge.high.y, id });
        Ok(Self { heights: Intervals::new(heights), edges, cursor: Cursor::default(), active: Vec::new() })
    }

    /// Each segment that the line at height `y` touches, ends included: from left to right, and at
    /// the same `x` in the order given.
    ///
    /// # Errors
    /// If `y` is not finite.
    pub fn crossings(&mut self, y: f64) -> Result<Vec<Crossing>, IndexError> {
        let crossing = |(segment, edge): (usize, Edge)| {
            // Adding zero clears the sign of -0.0, which would sort apart from 0.0.
            let [x, last_x] = edge.x_range_at(y).map(|x| x + 0.0);
            Crossing { segment, x, last_x }
        };
        let mut crossings: Vec<Crossing> = self.edges_at(y)?.map(crossing).collect();
        crossings.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.segment.cmp(&b.segment)));
        Ok(crossings)
    }

    /// Moves the line to `y`, and lists the active edges with their places in the order given.
    pub(super) fn edges_at(&mut self, y: f64) -> Result<impl Iterator<Item = (usize, Edge)>, IndexError> {
        check_coordinate(y)?;
        let passed = self.heights.advance(&mut self.cursor, y);
        if !passed.left.is_empty() {
            self.active.retain(|edge| edge.holds(y));
        }
        self.active.extend(passed.entered.iter().filter(|edge| edge.holds(y)));
        Ok(self.active.iter().map(|edge| (edge.id, self.edges[edge.id])))
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;
    use crate::index::scatter::{Scatter, Spread};

    #[test]
    fn crossings_match_brute_force_at_heights_in_any_order() {
        for spread in [Spread::Even, Spread::Lattice, Spread::Cross] {
            let mut random = Scatter::new(5);
            let segments: Vec<[DVec2; 2]> =
                (0..200).map(|_| [random.point(spread), random.point(spread)]).collect();
            let mut scanline = Scanline::new(segments.clone()).unwrap();
            for _ in 0..200 {
                let y = random.point::<DVec2>(spread).y;
                let crossings = scanline.crossings(y).unwrap();
                assert!(crossings.is_sorted_by(|a, b| (a.x, a.segment) < (b.x, b.segment)));
                let touching = segments.iter().filter(|[a, b]| (a.y - y) * (b.y - y) <= 0.0);
                assert_eq!(crossings.len(), touching.count());
                for crossing in crossings {
                    let ([a, b], at) = (segments[crossing.segment], dvec2(crossing.x, y));
                    assert!(at.distance(a) + at.distance(b) - a.distance(b) < 1e-12);
                    assert!((at - a).perp_dot(b - a).abs() < 1e-12);
                }
            }
        }
    }

    #[test]
    fn a_segment_along_the_line_reports_its_extent() {
        let mut scanline = Scanline::new([[dvec2(4.0, 1.0), dvec2(2.0, 1.0)]]).unwrap();
        assert_eq!(scanline.crossings(1.0), Ok(vec![Crossing { segment: 0, x: 2.0, last_x: 4.0 }]));
        assert_eq!(scanline.crossings(1.0_f64.next_up()), Ok(vec![]));
    }

    #[test]
    fn nan_is_refused() {
        assert!(Scanline::new([[DVec2::ZERO, DVec2::NAN]]).is_err());
        assert!(Scanline::new([]).unwrap().crossings(f64::NAN).is_err());
    }
}
