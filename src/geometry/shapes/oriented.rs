//! Boxes that are turned to fit a shape.

use super::collider::Collider;
use crate::geometry::math::{Aabb, Vector, VectorExt};

/// For its axes and its volume, a shape counts as at least this share of its length thick.
const LEAST_THICKNESS: f64 = 1e-3;

/// A shape is slanted if its upright box has this many times the volume of a turned one.
const SLANTED: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OrientedBox<V> {
    pub centre: V,
    /// Unit vectors at right angles. In 2D the third is unused.
    pub axes: [V; 3],
    /// The half width along each.
    pub half: V,
}

impl<V: Vector> OrientedBox<V> {
    /// The box of a convex collider at `position`, if an upright one would fit it badly.
    pub fn of_slanted(collider: &Collider<V>, position: V) -> Option<Self> {
        if !matches!(collider, Collider::General(_)) || collider.has_parts() {
            return None;
        }
        let upright = collider.bounds().size() * 0.5;
        let least = LEAST_THICKNESS * upright.max_norm();
        let axes = axes_of(&collider.hull(0).vertices, least)?;
        let fitted = Self::spanning(axes, |axis| [-collider.support(0, -axis), collider.support(0, axis)]);
        let volume = |half: V| half.components().iter().map(|half| half + least).product::<f64>();
        (SLANTED * volume(fitted.half) < volume(upright))
            .then_some(Self { centre: position + fitted.centre, ..fitted })
    }

    /// The box that covers the `span` of each axis.
    fn spanning(axes: [V; 3], span: impl Fn(V) -> [f64; 2]) -> Self {
        let mut spanning = Self { centre: V::ZERO, axes, half: V::ZERO };
        for (index, &axis) in axes.iter().enumerate().take(V::DIM) {
            let [least, most] = span(axis);
            spanning.centre += axis * (0.5 * (least + most));
            spanning.half[index] = 0.5 * (most - least);
        }
        spanning
    }

    /// The least box with the same axes that holds all of `boxes`.
    pub fn grown_around<'a>(&self, boxes: impl Iterator<Item = &'a Self> + Clone) -> Self {
        Self::spanning(self.axes, |axis| {
            let spans = boxes.clone().map(|it| (it.centre.dot(axis), it.reach(axis)));
            spans.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], (middle, reach)| {
                [least.min(middle - reach), most.max(middle + reach)]
            })
        })
    }

    pub fn grown(&self, margin: f64) -> Self {
        Self { half: self.half + V::splat(margin), ..*self }
    }

    /// How far it extends from its centre along a unit vector.
    #[inline]
    pub fn reach(&self, direction: V) -> f64 {
        V::from_fn(|index| self.axes[index].dot(direction).abs()).dot(self.half)
    }

    /// About its largest absolute coordinate.
    pub fn max_norm(&self) -> f64 {
        self.centre.max_norm() + self.half.length()
    }

    /// False if one of its own axes separates it from `area`.
    #[inline]
    pub fn may_meet(&self, area: &Aabb<V>) -> bool {
        let (offset, half) = (area.centre() - self.centre, area.size() * 0.5);
        (0..V::DIM).all(|index| {
            let axis = self.axes[index];
            offset.dot(axis).abs() <= self.half[index] + half.dot(axis.map(f64::abs))
        })
    }
}

/// Axes at right angles, each towards the vertex that lies farthest from those before. Where all lie
/// within `least`, any direction serves.
fn axes_of<V: Vector>(vertices: &[V], least: f64) -> Option<[V; 3]> {
    let mut axes = [V::ZERO; 3];
    for index in 0..V::DIM {
        let offsets = vertices.iter().map(|&vertex| vertex - vertices[0]);
        let candidates = offsets.chain((0..V::DIM).map(|axis| V::along_axis(axis, least)));
        let across =
            |offset: V| axes[..index].iter().fold(offset, |rest, &axis| rest - axis * rest.dot(axis));
        let farthest =
            candidates.map(across).max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        axes[index] = across(farthest?).direction()?;
    }
    Some(axes)
}
