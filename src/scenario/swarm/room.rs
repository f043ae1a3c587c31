//! Where the members of one swarm may stand, and how much of that they fill.

use super::Member;
use super::space::{FLUSH, Solid};
use crate::geometry::{Aabb, Collider, Rotation, Shape, Vector, VectorExt, volume_of};
use crate::scenario::model::{Swarm, rotation_of};
use crate::scenario::source::Fault;
use crate::sim::{Arena, Body, Kind};

/// A swarm's shape in its region.
pub(super) struct Room<'a, V> {
    /// The region, less any part of it that is inside the arena's walls.
    pub(super) region: Aabb<V>,
    /// The inside of the arena, if its walls bind this swarm.
    walls: Option<Aabb<V>>,
    shape: &'a Shape<V>,
    rotation: Rotation<V>,
    /// The shape at a scale of 1.
    collider: Collider<V>,
}

impl<'a, V: Vector> Room<'a, V> {
    pub(super) fn new(body: &'a Body<V>, swarm: &Swarm<V>, arena: Option<&Arena<V>>) -> Result<Self, Fault> {
        let rotation = rotation_of(body);
        let collider =
            Collider::new(&body.shape, &rotation).map_err(|error| swarm.place.fault(error.to_string()))?;
        let inside = arena.filter(|_| body.sensor.is_none()).map(|arena| Aabb::new(arena.min, arena.max));
        let walls = inside.filter(|inside| inside.overlaps(&swarm.region));
        let cut =
            |walls: Aabb<V>| Aabb::new(swarm.region.min.upper(walls.min), swarm.region.max.lower(walls.max));
        let room =
            Self { region: walls.map_or(swarm.region, cut), walls, shape: &body.shape, rotation, collider };
        match inside.filter(|_| body.kind == Kind::Dynamic) {
            Some(_) if walls.is_none() => Err(swarm.place.fault("the swarm's `region` is outside the arena")),
            Some(inside)
                if (0..V::DIM).any(|axis| fitting(&inside, room.size(swarm.scale[1]), axis) == 0) =>
            {
                Err(swarm
                    .place
                    .fault("the swarm's bodies are wider than the arena, which is overfull with one"))
            }
            _ => Ok(room),
        }
    }

    /// The box around a member, relative to its position.
    pub(super) fn bounds(&self, scale: f64) -> Aabb<V> {
        let bounds = self.collider.bounds();
        Aabb::new(bounds.min * scale, bounds.max * scale)
    }

    pub(super) fn size(&self, scale: f64) -> V {
        self.bounds(scale).size()
    }

    /// The positions at which a member is wholly in the region, or at its middle where that is too thin.
    pub(super) fn positions(&self, scale: f64) -> Aabb<V> {
        let within = |space: &Aabb<V>| {
            let bounds = self.bounds(scale);
            let middle = space.centre() - bounds.centre();
            Aabb::new((space.min - bounds.min).lower(middle), (space.max - bounds.max).upper(middle))
        };
        let positions = within(&self.region);
        // The middle of a thin region along a wall would be partly in that wall.
        self.walls
            .as_ref()
            .map(within)
            .map_or(positions, |free| Aabb::new(clamped(positions.min, &free), clamped(positions.max, &free)))
    }

    pub(super) fn solid(&self, member: &Member<V>) -> Solid<V> {
        let scaled =
            (member.scale != 1.0).then(|| Collider::new(&self.shape.scaled(member.scale), &self.rotation));
        // Both ends of the range of scales were checked as the scenario was read.
        Solid {
            collider: scaled.and_then(Result::ok).unwrap_or_else(|| self.collider.clone()),
            position: member.position,
        }
    }

    /// The share of the region that `members` take up. A thin axis counts as thick as the largest of them.
    pub(super) fn fill(&self, members: &[Member<V>]) -> f64 {
        let extent = self.region.size().upper(self.size(largest_scale(members)));
        let scales: f64 = members.iter().map(|member| box_volume(V::splat(member.scale))).sum();
        match volume_of(self.shape) {
            0.0 => 0.0,
            each => each * scales / box_volume(extent),
        }
    }
}

/// How many bodies of `size` fit side by side along one axis of `space`.
pub(super) fn fitting<V: Vector>(space: &Aabb<V>, size: V, axis: usize) -> usize {
    let length = space.size()[axis] + FLUSH * space.max_norm();
    if size[axis] == 0.0 { usize::MAX } else { (length / size[axis]) as usize }
}

pub(super) fn clamped<V: Vector>(point: V, bounds: &Aabb<V>) -> V {
    point.upper(bounds.min).lower(bounds.max)
}

pub(super) fn largest_scale<V>(members: &[Member<V>]) -> f64 {
    members.iter().map(|member| member.scale).fold(0.0, f64::max)
}

pub(super) fn box_volume<V: Vector>(size: V) -> f64 {
    size.components().iter().product()
}
