//! The inside of a polygon, by scanline.

use std::ops::RangeInclusive;

use glam::DVec2;
use robust::{Coord, orient2d};

use super::error::check_point;
use super::scanline::Edge;
use super::{IndexError, Scanline};

/// Where a point is, relative to a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// Strictly inside.
    Inside,
    /// Exactly on an edge or a corner.
    Boundary,
    /// Strictly outside, or in a hole.
    Outside,
}

/// A [`Scanline`] over the rings of a polygon, which may be concave, holed or in several parts.
///
/// The even-odd rule decides what is inside, so outlines and holes need not be told apart. Rings
/// may wind either way, be closed or not, repeat points, touch and cross.
///
/// # Errors
/// Every method refuses a coordinate that is not finite.
#[derive(Clone, Debug)]
pub struct PolygonScan {
    scanline: Scanline,
}

impl PolygonScan {
    /// The polygon bounded by `rings`, each a list of corners.
    pub fn new(rings: impl IntoIterator<Item = impl AsRef<[DVec2]>>) -> Result<Self, IndexError> {
        let mut segments = Vec::new();
        for ring in rings {
            let corners = ring.as_ref().iter();
            segments.extend(corners.clone().zip(corners.cycle().skip(1)).map(|(&from, &to)| [from, to]));
        }
        Ok(Self { scanline: Scanline::new(segments)? })
    }

    /// Where `point` is. No rounding enters the answer.
    pub fn locate(&mut self, point: DVec2) -> Result<Location, IndexError> {
        check_point(point)?;
        let coord = |point: DVec2| Coord { x: point.x, y: point.y };
        let mut inside = false;
        for (_, edge) in self.scanline.edges_at(point.y)? {
            let [left, right] = edge.x_range();
            if point.x <= right {
                let leftness = orient2d(coord(edge.low), coord(edge.high), coord(point));
                if leftness == 0.0 && left <= point.x {
                    return Ok(Location::Boundary);
                }
                inside ^= leftness > 0.0 && counts_at(&edge, point.y);
            }
        }
        Ok(if inside { Location::Inside } else { Location::Outside })
    }

    /// Where each of `points` is, in the order given. They are visited in one upward pass.
    pub fn locate_all(&mut self, points: &[DVec2]) -> Result<Vec<Location>, IndexError> {
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by(|&a, &b| points[a].y.total_cmp(&points[b].y));
        let mut locations = vec![Location::Outside; points.len()];
        for place in order {
            locations[place] = self.locate(points[place])?;
        }
        Ok(locations)
    }

    /// The ranges of x that the polygon covers at height `y`, from left to right and apart.
    ///
    /// The boundary is covered, so a corner that only touches the line is a range of no length.
    /// Where the line crosses a sloping edge, the end of the range is rounded.
    pub fn spans(&mut self, y: f64) -> Result<Vec<RangeInclusive<f64>>, IndexError> {
        let (mut crossings, mut pieces) = (Vec::new(), Vec::new());
        for (_, edge) in self.scanline.edges_at(y)? {
            let range = edge.x_range_at(y);
            if counts_at(&edge, y) { crossings.push(range[0]) } else { pieces.push(range) }
        }
        crossings.sort_unstable_by(f64::total_cmp);
        pieces.extend(crossings.as_chunks().0);
        Ok(merged(pieces))
    }
}

/// Whether an edge that reaches height `y` counts for the even-odd rule. Leaving out its top end
/// counts a corner once where the ring passes through, and evenly where it turns back.
fn counts_at(edge: &Edge, y: f64) -> bool {
    y < edge.high.y
}

/// The union of closed ranges.
fn merged(mut pieces: Vec<[f64; 2]>) -> Vec<RangeInclusive<f64>> {
    pieces.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let mut spans: Vec<RangeInclusive<f64>> = Vec::new();
    for [start, end] in pieces {
        match spans.last_mut() {
            Some(last) if start <= *last.end() => *last = *last.start()..=end.max(*last.end()),
            _ => spans.push(start..=end),
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;
    use crate::index::scatter::{Scatter, Spread};

    /// Casts a ray upwards past every edge. Exact for small whole numbers and their halves.
    fn even_odd(rings: &[Vec<DVec2>], point: DVec2) -> Location {
        let mut inside = false;
        for ring in rings {
            for (place, &corner) in ring.iter().enumerate() {
                let (a, b) = (corner - point, ring[(place + 1) % ring.len()] - point);
                if a.perp_dot(b) == 0.0 && a.dot(b) <= 0.0 {
                    return Location::Boundary;
                }
                inside ^= (a.x > 0.0) != (b.x > 0.0) && (a.perp_dot(b) > 0.0) == (a.x > 0.0);
            }
        }
        if inside { Location::Inside } else { Location::Outside }
    }

    #[test]
    fn locations_and_spans_match_the_even_odd_rule_on_tangled_rings() {
        let mut random = Scatter::new(6);
        for spread in [Spread::Lattice, Spread::Even].repeat(40) {
            let mut ring = || (0..random.below(12)).map(|_| random.point(spread)).collect::<Vec<DVec2>>();
            let rings = [ring(), ring(), ring()];
            let points: Vec<DVec2> = (0..200).map(|_| random.point::<DVec2>(spread) * 0.5).collect();
            let mut polygon = PolygonScan::new(&rings).unwrap();
            for (&point, location) in points.iter().zip(polygon.locate_all(&points).unwrap()) {
                assert_eq!(location, even_odd(&rings, point));
                let spans = polygon.spans(point.y).unwrap();
                assert!(spans.is_sorted_by(|a, b| a.end() < b.start()));
                let covered =
                    spans.iter().any(|span| span.start() - 1e-12 <= point.x && point.x <= span.end() + 1e-12);
                assert_eq!(covered, location != Location::Outside);
            }
        }
    }

    #[test]
    fn one_bit_off_a_long_edge_is_off_the_boundary() {
        let mut polygon = PolygonScan::new([[dvec2(-1e9, -1e9), dvec2(1e9, 1e9), dvec2(-1e9, 1e9)]]).unwrap();
        let points = [0.1_f64.next_up(), 0.1, 0.1_f64.next_down()].map(|y| dvec2(0.1, y));
        assert_eq!(
            polygon.locate_all(&points).unwrap(),
            [Location::Inside, Location::Boundary, Location::Outside]
        );
        assert!(polygon.locate(dvec2(f64::NAN, 0.0)).is_err());
    }

    #[test]
    fn spans_skip_a_hole_and_include_its_rim() {
        let square =
            |half: f64| [dvec2(-half, -half), dvec2(half, -half), dvec2(half, half), dvec2(-half, half)];
        let mut frame = PolygonScan::new([square(2.0), square(1.0)]).unwrap();
        assert_eq!(frame.spans(0.0), Ok(vec![-2.0..=-1.0, 1.0..=2.0]));
        for y in [-2.0, -1.0, 1.0, 2.0] {
            assert_eq!(frame.spans(y), Ok(vec![-2.0..=2.0]));
        }
        assert_eq!(frame.spans(3.0), Ok(vec![]));
    }
}
