//! Descending the trees of both colliders together, nearest boxes first, under one bound on their motion
//! (Tang, Kim and Manocha, 2009).
//!
//! All is seen from the *host*, a collider that has parts. There each point of the other, the *guest*, stays near
//! the chord from its first place to its last, so a plane that parts two boxes at both ends parts them throughout.

use smallvec::SmallVec;

use super::posed::Posed;
use crate::geometry::math::{Aabb, Path, Rotation, Vector, VectorExt};
use crate::geometry::shapes::{Collider, Course, FAN_OUT, Parts, Tree};

/// A box of a tree, by its level and its place there. A convex collider is one leaf.
#[derive(Clone, Copy)]
struct Node<V> {
    level: usize,
    index: usize,
    centre: V,
    half: V,
}

/// The guest's axes and origin, as the host sees them at one time.
type Pose<V> = (Rotation<V>, V);

pub(crate) struct Descent<'a, V> {
    /// The host's, and then the guest's.
    trees: [Option<&'a Tree<V>>; 2],
    roots: [Node<V>; 2],
    /// As the span begins, and as it ends if anything moves.
    poses: SmallVec<[Pose<V>; 2]>,
    /// How far a point may stray from its chord: so much, and so much more for each unit from the guest's origin.
    sag: [f64; 2],
    /// If the host does not turn: all that the guest may cover.
    course: Option<Course<V>>,
    /// What the boxes leave out: a ball's radius, and rounding.
    skin: f64,
    margin: f64,
}

impl<'a, V: Vector> Descent<'a, V> {
    /// `path` is the guest's as the host sees it, from `from` on. Boxes count from a `margin` apart.
    pub fn new(
        sides: [Posed<'a, V>; 2],
        path: &Path<V>,
        span @ [from, until]: [f64; 2],
        margin: f64,
        rounding: f64,
    ) -> Self {
        let (duration, [host, guest]) = (until - from, sides);
        let pose = |time: f64| {
            let [ours, theirs] = sides.map(|side| side.rotation_at(time).unwrap_or_default());
            (ours.inverse().after(&theirs), ours.undo(path.position_at(time - from)))
        };
        let poses = span[..if duration > 0.0 { 2 } else { 1 }].iter().map(|&time| pose(time)).collect();
        let trees = sides.map(|side| side.collider.parts().map(Parts::tree));
        let radius = if let Collider::Ball(radius) = guest.collider { *radius } else { 0.0 };
        let root = |side: usize, radius: f64| {
            let level = trees[side].map_or(0, |tree| tree.levels.len() - 1);
            Node::of(level, 0, &sides[side].collider.unturned().bounds().grown(-radius))
        };
        let reach = margin.max(0.0) + rounding;
        let course = (host.spin.is_none() && duration > 0.0 && reach.is_finite())
            .then(|| Course::along(&guest.collider.bounds(), path, duration, reach));
        let (roots, sag) = ([root(0, 0.0), root(1, radius)], sag_of(sides, path, span));
        Self { trees, roots, poses, sag, course, skin: radius + rounding, margin }
    }

    /// Visits each part of the host with each of the guest that it may come within the margin of. `visit` returns the
    /// margin from then on, which may only shrink.
    pub fn run(mut self, visit: &mut dyn FnMut([u32; 2]) -> f64) {
        if self.least_gap(&self.roots) <= self.margin {
            self.open(self.roots, visit);
        }
    }

    fn open(&mut self, nodes: [Node<V>; 2], visit: &mut dyn FnMut([u32; 2]) -> f64) {
        let size = |node: &Node<V>| if node.level == 0 { -1.0 } else { node.half.length_squared() };
        let side = usize::from(size(&nodes[1]) > size(&nodes[0]));
        let (Some(tree), Some(level)) = (self.trees[side], nodes[side].level.checked_sub(1)) else {
            return self.margin = visit(nodes.map(|node| node.index as u32));
        };
        let (first, mut near) =
            (nodes[side].index * FAN_OUT, SmallVec::<[(f64, [Node<V>; 2]); FAN_OUT]>::new());
        for (bounds, index) in tree.levels[level][first..].iter().take(FAN_OUT).zip(first..) {
            if side == 1 || self.course.as_ref().is_none_or(|course| course.may_meet(bounds)) {
                let mut pair = nodes;
                pair[side] = Node::of(level, index, bounds);
                near.extend(Some((self.least_gap(&pair), pair)).filter(|(gap, _)| *gap <= self.margin));
            }
        }
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (gap, pair) in near {
            if gap <= self.margin {
                self.open(pair, visit);
            }
        }
    }

    /// At most the signed distance between two boxes at any time. It stops short at any figure beyond the margin.
    #[inline]
    fn least_gap(&self, [host, guest]: &[Node<V>; 2]) -> f64 {
        let arm = if self.sag[1] > 0.0 { guest.centre.length() + guest.half.length() } else { 0.0 };
        let slack = self.skin + self.sag[0] + self.sag[1] * arm;
        let (mut above, mut below, mut offsets) =
            (V::splat(f64::INFINITY), V::splat(f64::INFINITY), [V::ZERO; 2]);
        for ((rotation, origin), offset) in self.poses.iter().zip(&mut offsets) {
            *offset = rotation.apply(guest.centre) + *origin - host.centre;
            let reach =
                (0..V::DIM).fold(host.half, |sum, it| sum + rotation.axis(it).map(f64::abs) * guest.half[it]);
            (above, below) = (above.lower(*offset - reach), below.lower(-*offset - reach));
        }
        let across_host = above.upper(below).upper(V::ZERO).length();
        let mut gap = if across_host > 0.0 { across_host } else { -(-above.upper(below)).least() };
        for &axis in self.poses[0].0.axes() {
            if gap - slack > self.margin {
                break;
            }
            let axis = axis * axis.dot(offsets[0]).signum();
            let gaps = self.poses.iter().zip(offsets).map(|((rotation, _), offset)| {
                axis.dot(offset) - guest.half.dot(rotation.undo(axis).map(f64::abs))
            });
            gap = gap.max(gaps.fold(f64::INFINITY, f64::min) - host.half.dot(axis.map(f64::abs)));
        }
        gap - slack
    }
}

impl<V: Vector> Node<V> {
    #[inline]
    fn of(level: usize, index: usize, bounds: &Aabb<V>) -> Self {
        Self { level, index, centre: bounds.centre(), half: bounds.size() * 0.5 }
    }
}

/// A quick test that a guest which is convex stays more than `margin` from all parts of a host that turns, as most do
/// inside a drum. False settles nothing.
#[inline]
pub(super) fn stays_clear<V: Vector>(
    [host, guest]: [Posed<'_, V>; 2],
    path: &Path<V>,
    [from, until]: [f64; 2],
    margin: f64,
) -> bool {
    let (Some(parts), Some(_), None, &(Collider::Ball(reach) | Collider::Turning { reach, .. })) =
        (host.collider.parts(), host.spin, guest.collider.parts(), guest.collider)
    else {
        return false;
    };
    let duration = until - from;
    let travel = (path.velocity.length() + path.acceleration.length() * duration) * duration;
    let swing = host.top_speed(until) * duration * path.position.length();
    let area = Aabb::around([host.own(path.position, from)]).grown(reach + travel + swing + margin);
    let mut is_clear = margin.is_finite();
    if is_clear {
        parts.tree().for_leaves_on(&Course::within(area), &mut |_| is_clear = false);
    }
    is_clear
}

/// How far a point of the second collider may stray from its chord, as the first sees it: so much, and so much more
/// for each unit from the second's origin. A path strays by at most its acceleration times the span squared, over 8.
#[inline(always)]
pub(crate) fn sag_of<V: Vector>(
    sides: [Posed<'_, V>; 2],
    path: &Path<V>,
    [from, until]: [f64; 2],
) -> [f64; 2] {
    let (duration, speeds) = (until - from, sides.map(|side| side.top_speed(until)));
    let (gains, bend) = (sides.map(|side| side.top_gain(until)), duration * duration / 8.0);
    let speed = path.velocity.length() + path.acceleration.length() * duration;
    let distance = path.position.length() + speed * duration;
    let of_origin = (speeds[0] * speeds[0] + gains[0]) * distance + 2.0 * speeds[0] * speed;
    let of_arm = (speeds[0] + speeds[1]).powi(2) + gains[0] + gains[1];
    // However fast it turns, an arm's end stays within two lengths of its chord.
    [((of_origin + path.acceleration.length()) * bend).min(2.0 * distance), (of_arm * bend).min(2.0)]
}
