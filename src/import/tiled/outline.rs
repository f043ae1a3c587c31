//! Shapes on their way from where Tiled stores them to where it draws them.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use super::Figure;

/// Sides of the polygon inscribed in an ellipse. It strays by under 0.5% of the longer radius.
const ELLIPSE_SIDES: usize = 32;
/// How much an ellipse's radii may differ, as a share of them, for it to be a circle: rounding, no more.
const ROUNDNESS: f64 = 1e-9;

/// A shape that stays of its kind under any affine map. y points down.
#[derive(Clone)]
pub(super) enum Outline {
    Polygon(Vec<DVec2>),
    Polyline(Vec<DVec2>),
    /// An ellipse with these conjugate `radii`, swept between `ends`. The first is along the sweep.
    Round {
        ends: [DVec2; 2],
        radii: [DVec2; 2],
    },
}

impl Outline {
    /// From the origin to `size`.
    pub(super) fn rectangle(size: DVec2) -> Self {
        Self::Polygon(vec![DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)])
    }

    /// The ellipse in that rectangle.
    pub(super) fn ellipse(size: DVec2) -> Self {
        let half = size / 2.0;
        Self::Round { ends: [half; 2], radii: [half.with_y(0.0), half.with_x(0.0)] }
    }

    /// That rectangle, with half circles for its shorter sides.
    pub(super) fn capsule(size: DVec2) -> Self {
        let half = size.abs() / 2.0;
        let radius = half.min_element();
        let along = if half.x > half.y { DVec2::X } else { DVec2::Y } * radius;
        let (middle, reach) = (size / 2.0, half - radius);
        Self::Round { ends: [middle - reach, middle + reach], radii: [along, along.perp()] }
    }

    pub(super) fn shifted(mut self, by: DVec2) -> Self {
        self.points().iter_mut().for_each(|point| *point += by);
        self
    }

    /// Under a map that is `linear`: one that leaves the origin where it is.
    pub(super) fn mapped(mut self, linear: impl Fn(DVec2) -> DVec2) -> Self {
        self.points().iter_mut().for_each(|point| *point = linear(*point));
        if let Self::Round { radii, .. } = &mut self {
            *radii = radii.map(linear);
        }
        self
    }

    /// Turned clockwise about the origin.
    pub(super) fn turned(self, degrees: f64) -> Self {
        let turn = direction(degrees / 360.0);
        self.mapped(|point| turn.rotate(point))
    }

    fn points(&mut self) -> &mut [DVec2] {
        match self {
            Self::Polygon(points) | Self::Polyline(points) => points,
            Self::Round { ends, .. } => ends,
        }
    }

    /// What it costs against the limit on corners. A short polyline takes about as much memory as a cell.
    pub(super) fn corners(&self) -> usize {
        match self {
            Self::Polygon(points) | Self::Polyline(points) => points.len().max(4),
            Self::Round { .. } => ELLIPSE_SIDES,
        }
    }

    /// With y up.
    pub(super) fn into_figure(self) -> Figure {
        match self.mapped(y_up) {
            Self::Polygon(points) => Figure::Polygon(points),
            Self::Polyline(points) => Figure::Polyline(points),
            Self::Round { ends: [from, to], radii: [along, across] } => {
                let radius = along.length();
                let is_circle =
                    along.perp().distance(across).min(along.perp().distance(-across)) <= ROUNDNESS * radius;
                match (is_circle, from == to) {
                    (true, true) => Figure::Circle { centre: from, radius },
                    (true, false) => Figure::Capsule { from, to, radius },
                    (false, _) => Figure::Polygon(inscribe([from, to], [along, across])),
                }
            }
        }
    }
}

pub(super) fn y_up(point: DVec2) -> DVec2 {
    // Unlike negation, these sums never give -0, whose bits differ from 0's.
    dvec2(0.0 + point.x, 0.0 - point.y)
}

/// The corners of a polygon inside an [`Outline::Round`]: half an ellipse about each end.
fn inscribe([from, to]: [DVec2; 2], [along, across]: [DVec2; 2]) -> Vec<DVec2> {
    let steps = ELLIPSE_SIDES / 2 + usize::from(from != to);
    let half = (0..steps).map(|step| {
        let unit = direction(step as f64 / ELLIPSE_SIDES as f64);
        across * unit.x + along * unit.y
    });
    half.clone().map(|radius| to + radius).chain(half.map(|radius| from - radius)).collect()
}

/// The unit vector at this many whole `turns`. It is exact at quarter turns, so walls stay upright.
fn direction(turns: f64) -> DVec2 {
    let quarters = (turns * 4.0).round();
    let (sin, cos) = libm::sincos((turns - quarters / 4.0) * TAU);
    (0..quarters.rem_euclid(4.0) as u8).fold(dvec2(cos, sin), |unit, _| unit.perp())
}
