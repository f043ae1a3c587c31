//! Growing a scenario's swarms, and stretching space and its level with them.

use std::sync::Arc;

use super::places::{move_action, move_question};
use crate::geometry::{Part, Rotation, Shape, Vector, VectorExt, rectangles_of};
use crate::scenario::limits::MAX_BODIES;
use crate::scenario::model::{Entry, Layout, Model, Swarm, rotation_of};
use crate::sim::{Body, Kind};

/// Enough to narrow any range of stretch factors to one float.
const HALVINGS: u32 = 64;

impl<V: Vector> Model<V> {
    /// The model with space stretched until its swarms, at the same density, total `members`.
    pub(super) fn stretched(&self, members: u64) -> Self {
        let factor = self.factor_for(members as f64);
        let stretch = self.stretch(factor);
        let place = |point: V| stretch.apply(point);
        let mut counts = apportion(members, self.counts_at(factor).collect());
        let mut model = self.clone();
        if let Some(arena) = &mut model.settings.arena {
            (arena.min, arena.max) = (place(arena.min), place(arena.max));
        }
        for entry in &mut model.entries {
            if let Some(swarm) = &mut entry.swarm {
                stretch.swarm(swarm, counts.next().unwrap_or(0));
                continue;
            }
            if self.is_level(&entry.body) {
                stretch.level(&mut entry.body);
            }
            entry.body.position = place(entry.body.position);
            if let Some(route) = &mut entry.route {
                (*route, entry.body.velocity.0) =
                    (Arc::new(route.moved(place)), place(entry.body.velocity.0));
            }
        }
        model.entries.retain(|entry| entry.count() > 0);
        model.joints.iter_mut().for_each(|named| named.joint.kind = named.joint.kind.moved(place));
        model.script.iter_mut().for_each(|cue| move_action(&mut cue.action, place));
        model.probes.iter_mut().for_each(|probe| move_question(&mut probe.ask, place));
        model
    }

    /// How many members each swarm has room for once lengths are multiplied by `factor`.
    fn counts_at(&self, factor: f64) -> impl Iterator<Item = f64> {
        self.swarms().map(move |(entry, swarm)| {
            let axes = (0..V::DIM).filter(|&axis| spreads(entry, swarm, axis));
            axes.fold(f64::from(swarm.count), |count, _| count * factor)
        })
    }

    /// The inverse of the sum of [`counts_at`](Self::counts_at), by bisection.
    fn factor_for(&self, members: f64) -> f64 {
        let (mut low, mut high) = (1.0 / MAX_BODIES as f64, MAX_BODIES as f64);
        for _ in 0..HALVINGS {
            let middle = (low * high).sqrt();
            if self.counts_at(middle).sum::<f64>() < members { low = middle } else { high = middle }
        }
        high
    }

    /// Only the axes along which some swarm spreads can give it room, so a plane stays a plane.
    fn stretch(&self, factor: f64) -> Stretch<V> {
        let grows = |axis| self.swarms().any(|(entry, swarm)| spreads(entry, swarm, axis));
        Stretch { factor, by_axis: V::from_fn(|axis| if grows(axis) { factor } else { 1.0 }) }
    }

    /// Whether a listed body is part of the space in which the swarms live, and not one of those that live in it.
    fn is_level(&self, body: &Body<V>) -> bool {
        if body.kind != Kind::Dynamic || body.borrowed().is_pinned() {
            return true;
        }
        let bounds = body.shape.bounds(&rotation_of(body)).moved(body.position);
        self.swarms().any(|(_, swarm)| bounds.contains(swarm.region.min) && bounds.contains(swarm.region.max))
    }
}

/// Whether a swarm gains room as `axis` is stretched. A stream leaves its region, and so gains on all.
fn spreads<V: Vector>(entry: &Entry<V>, swarm: &Swarm<V>, axis: usize) -> bool {
    let size = entry.body.shape.bounds(&rotation_of(&entry.body)).size() * swarm.scale[0];
    swarm.every > 0.0 || swarm.region.size()[axis] > size[axis]
}

/// Whole numbers in proportion to `weights`. Rounding the running sum makes them add up to `total`.
fn apportion(total: u64, weights: Vec<f64>) -> impl Iterator<Item = u32> {
    let per_weight = total as f64 / weights.iter().sum::<f64>();
    let (mut weight_so_far, mut given) = (0.0, 0);
    weights.into_iter().map(move |weight| {
        weight_so_far += weight;
        let due = (weight_so_far * per_weight).round() as u32;
        due - std::mem::replace(&mut given, due)
    })
}

/// A scaling of space about the origin.
struct Stretch<V> {
    factor: f64,
    /// `factor` or 1.
    by_axis: V,
}

impl<V: Vector> Stretch<V> {
    fn apply(&self, point: V) -> V {
        point.zip_with(self.by_axis, |component, factor| component * factor)
    }

    /// The same, in the axes of what has this `rotation`.
    fn apply_within(&self, rotation: &Rotation<V>, point: V) -> V {
        rotation.undo(self.apply(rotation.apply(point)))
    }

    fn swarm(&self, swarm: &mut Swarm<V>, count: u32) {
        swarm.every *= f64::from(swarm.count) / f64::from(count.max(1));
        swarm.count = count;
        (swarm.region.min, swarm.region.max) = (self.apply(swarm.region.min), self.apply(swarm.region.max));
        if let Layout::Clusters { spread, .. } = &mut swarm.layout {
            *spread *= self.factor;
        }
    }

    /// A dynamic body keeps its density.
    fn level(&self, body: &mut Body<V>) {
        let rotation = rotation_of(body);
        body.shape = self.shape(&body.shape, &rotation);
        if let Some(centre) = &mut body.centre_of_mass {
            centre.0 = self.apply_within(&rotation, centre.0);
        }
        if body.kind == Kind::Dynamic {
            let volume: f64 = self.by_axis.components().iter().product();
            body.mass.0 *= volume;
            if let Some(inertia) = &mut body.inertia {
                inertia.0 = inertia.0 * (volume * self.factor * self.factor);
            }
        }
    }

    /// What covers the stretched space of a `shape`, at the same `rotation`. What is round stays round, and so
    /// takes the least factor.
    fn shape(&self, shape: &Shape<V>, rotation: &Rotation<V>) -> Shape<V> {
        if self.by_axis == V::splat(self.factor) {
            return shape.scaled(self.factor);
        }
        let place = |point: &V| self.apply_within(rotation, *point);
        let place_all = |points: &mut Vec<V>| points.iter_mut().for_each(|point| *point = place(point));
        let part = |part: &Part<V>| {
            let shape = self.shape(&part.shape, &rotation.after(&part.rotation));
            Part::new(shape).position(place(&part.position)).rotation(part.rotation)
        };
        let mut shape = shape.clone();
        match &mut shape {
            Shape::Ball { radius } => *radius *= self.by_axis.least(),
            Shape::Box { size } if rotation.is_square() => *size = place(size),
            Shape::Box { size } => {
                return Shape::Hull { points: corners(*size).map(|it| place(&it)).collect() };
            }
            Shape::Capsule { from, to, radius } => {
                (*from, *to, *radius) = (place(from), place(to), *radius * self.by_axis.least())
            }
            Shape::Polygon { points, holes } => holes.iter_mut().chain([points]).for_each(place_all),
            Shape::Hull { points } | Shape::Chain { points, .. } => place_all(points),
            Shape::Mesh { points, .. } => *points = points.iter().map(place).collect(),
            Shape::Compound { parts } => *parts = parts.iter().map(part).collect(),
            Shape::Tiles { size, rows } => {
                let parts = rectangles_of(*size, rows).iter().map(|it| part(&Part::filling(it))).collect();
                return Shape::Compound { parts };
            }
        }
        shape
    }
}

/// Of a centred box.
fn corners<V: Vector>(size: V) -> impl Iterator<Item = V> {
    (0..1_u32 << V::DIM).map(move |bits| V::from_fn(|axis| size[axis] * (f64::from(bits >> axis & 1) - 0.5)))
}
