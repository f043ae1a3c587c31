//! Rays, swept shapes and distances, on the live world.

use std::sync::Arc;

use hecs::Entity;

use super::{Simulation, locked};
use crate::geometry::{Collider, MAX_MAGNITUDE, Path, Rotation, Shape, Vector, VectorExt, in_range};
use crate::sim::error::{IN_RANGE, require};
use crate::sim::targets::{Overlay, Target, Targets};
use crate::sim::{Filter, Name, SimError};

/// The search for the nearest body starts at the shape's own size, and widens by this factor.
const WIDENING: f64 = 4.0;

/// What a cast has met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<V> {
    /// The body, or a wall of the arena.
    pub entity: Entity,
    /// Where on its surface.
    pub point: V,
    /// The unit vector out of that surface, towards the caster.
    pub normal: V,
    /// How far the cast went. For [`Simulation::distance`], the gap, which is negative for an overlap.
    pub distance: f64,
}

/// These look among the bodies that a [`Filter`] admits. Of two that are as near, they find the first by name. Any number of
/// threads may ask at once. Bodies count as standing still.
///
/// They see the edits that were made before the first cast since the last call of [`world`](Self::world),
/// [`world_mut`](Self::world_mut), [`spawn`](Self::spawn) or [`despawn`](Self::despawn). That cast makes a pass over the bodies, and no
/// `Position`, `Rotation` or `Shape` may then be borrowed mutably.
impl<V: Vector> Simulation<V> {
    /// Where a segment first touches a body. One that starts inside a body meets it at once.
    ///
    /// # Errors
    /// If a point is not finite.
    pub fn cast_ray(&self, from: V, to: V, filter: Filter<'_>) -> Result<Option<Hit<V>>, SimError> {
        check(&[from, to])?;
        let (dot, ray) = (Collider::default(), Path::straight(from, to - from));
        Ok(self.nearest([from, to], &dot, 0.0, filter, |target| {
            let (query, length) = (target.query(&dot, ray), ray.velocity.length());
            let share = query.first_reach()?;
            // A thin surface has two normals, so it is looked at from just before.
            let normal = query.nearest((share - query.rounding.clearance() / length).max(0.0)).1.normal;
            Some(Hit {
                entity: target.entity,
                point: ray.position_at(share),
                normal,
                distance: share * length,
            })
        }))
    }

    /// Where a shape that moves in a straight line is first stopped. It slides along what it only touches, and
    /// may leave what it overlaps. To turn the shape, make it the [`Part`](crate::Part) of a compound.
    ///
    /// # Errors
    /// If the shape is invalid, or a point is not finite.
    pub fn cast_shape(
        &self,
        shape: &Shape<V>,
        from: V,
        to: V,
        filter: Filter<'_>,
    ) -> Result<Option<Hit<V>>, SimError> {
        check(&[from, to])?;
        let (collider, path) = (compile(shape)?, Path::straight(from, to - from));
        Ok(self.nearest([from, to], &collider, 0.0, filter, |target| {
            let (subshape, touch) = target.query(&collider, path).first_touch()?;
            let point =
                target.query(&collider, path.after(touch.time)).whole_contact_point(subshape, touch.normal);
            let distance = touch.time * path.velocity.length();
            Some(Hit { entity: target.entity, point, normal: touch.normal, distance })
        }))
    }

    /// The body that is nearest to a shape that stands `at` a place, if the gap is no more than `within`.
    ///
    /// # Errors
    /// If the shape is invalid, the place is not finite, or `within` is negative.
    pub fn distance(
        &self,
        shape: &Shape<V>,
        at: V,
        within: f64,
        filter: Filter<'_>,
    ) -> Result<Option<Hit<V>>, SimError> {
        check(&[at])?;
        require(within >= 0.0, "within", "zero or more").map_err(SimError::InvalidInput)?;
        let collider = compile(shape)?;
        let (within, size) = (within.min(WIDENING * MAX_MAGNITUDE), collider.bounds().size().max_norm());
        let wider = |&reach: &f64| {
            (reach < within).then(|| (WIDENING * reach).clamp(f64::EPSILON, within.max(f64::EPSILON)))
        };
        Ok(std::iter::successors(Some(size.min(within)), wider).find_map(|reach| {
            self.nearest([at; 2], &collider, reach, filter, |target| gap_to(target, &collider, at, reach))
        }))
    }

    /// Every body that a shape touches or overlaps as it stands `at` a place, in name order. Each hit is at its deepest place.
    ///
    /// # Errors
    /// If the shape is invalid, or the place is not finite.
    pub fn overlapping(&self, shape: &Shape<V>, at: V, filter: Filter<'_>) -> Result<Vec<Hit<V>>, SimError> {
        check(&[at])?;
        let (collider, mut hits) = (compile(shape)?, Vec::new());
        self.targets().for_each_along([at; 2], &collider.bounds(), |target| {
            let hit = filter.admits(target).then(|| gap_to(target, &collider, at, 0.0)).flatten();
            hits.extend(
                hit.filter(|hit| filter.admits_along(target, hit.normal))
                    .map(|hit| (Name::clone(&target.name), hit)),
            );
        });
        hits.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(hits.into_iter().map(|(_, hit)| hit).collect())
    }

    /// The nearest of the hits on what comes within a `margin` of a collider, on its way between two `ends`.
    fn nearest(
        &self,
        ends: [V; 2],
        collider: &Collider<V>,
        margin: f64,
        filter: Filter<'_>,
        hit_on: impl Fn(&Target<'_, V>) -> Option<Hit<V>>,
    ) -> Option<Hit<V>> {
        let mut best: Option<(Hit<V>, Name)> = None;
        self.targets().for_each_along(ends, &collider.bounds().grown(margin), |target| {
            if filter.admits(target)
                && let Some(hit) = hit_on(target).filter(|hit| filter.admits_along(target, hit.normal))
                && best
                    .as_ref()
                    .is_none_or(|(best, name)| (hit.distance, &*target.name) < (best.distance, name))
            {
                best = Some((hit, Name::clone(&target.name)));
            }
        });
        best.map(|(hit, _)| hit)
    }

    fn targets(&self) -> Targets<'_, V> {
        let edited = self.edited_world();
        let build = || Arc::new(Overlay::new(&self.scene, edited));
        let is_needed = edited.is_some() || !self.scene.is_indexed;
        Targets {
            scene: &self.scene,
            overlay: is_needed.then(|| locked(&self.overlay).get_or_insert_with(build).clone()),
        }
    }
}

/// Where a collider is nearest to a target, if that is `within` a distance.
fn gap_to<V: Vector>(target: &Target<'_, V>, collider: &Collider<V>, at: V, within: f64) -> Option<Hit<V>> {
    let query = target.query(collider, Path::straight(at, V::ZERO));
    let (subshape, found) = query.distance(0.0, within)?;
    let [point, _] = query.nearest_points(subshape, found);
    Some(Hit { entity: target.entity, point, normal: found.normal, distance: found.gap })
}

fn check<V: Vector>(points: &[V]) -> Result<(), SimError> {
    require(points.iter().all(|point| point.all(in_range)), "a cast's points", IN_RANGE)
        .map_err(SimError::InvalidInput)
}

fn compile<V: Vector>(shape: &Shape<V>) -> Result<Collider<V>, SimError> {
    Collider::new(shape, &Rotation::default()).map_err(|error| SimError::InvalidInput(error.to_string()))
}
