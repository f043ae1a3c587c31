//! Following the overlap of two bodies: how deep it goes, and each further contact that begins while it lasts.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Vigil;
use crate::dynamics::state::{Kind, RigidBody};
use crate::geometry::{
    Collider, PairQuery, SubShape, Vector, VectorExt, first_below, first_closer, penetration,
};
use crate::sim::Pair;

/// Normals within 45 degrees, whose dot product is at least this, are of one contact.
const SAME_CONTACT: f64 = FRAC_1_SQRT_2 - 1e-12;

/// The depth, as a share of the narrower body's width, below which a further contact is taken for an uneven seam.
/// It covers a level that was saved in single precision.
const UNEVENNESS: f64 = 1e-4;

/// A part is left along a normal that the pair already has, if that way is at most this many times the shortest.
/// At a seam, a part's own shortest way out of a tilted cube can be 1/√3 of the true one.
const LONGEST_WAY_OUT: f64 = 2.0;

/// The most parts that the pair is moved out of, in the search for its normals at one instant.
const MAX_PUSHES: usize = 8;

/// The least move between two looks and the greatest, as shares of the narrower body's width.
const STRIDES: [f64; 2] = [1e-3, 0.25];

/// The least move doubles after so many looks, which bounds the work however far a pair skims.
const LOOKS_A_DOUBLING: f64 = 256.0;

/// The usual `max_depth`, as a share of the moving body's least width.
const DEEPEST_SHARE: f64 = 0.25;

/// The depths that matter to a vigil.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Depths {
    /// A contact counts once it is deeper than this.
    pub margin: f64,
    /// Solids that are deeper than this have tunnelled. By default it follows from their widths.
    pub max_depth: Option<f64>,
}

/// What was seen of a pair at one time. It may be seen again and again.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub vigil: Arc<Vigil>,
    pub pair: Pair,
    pub time: f64,
    pub kind: FindingKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FindingKind {
    /// The contact with which the overlap began is deeper than a margin above zero.
    FirstContact,
    /// A further one, which began at this time, is deeper than the margin.
    FurtherContact(f64),
    /// The solids are deeper than this `max_depth`.
    Tunnelled(f64),
}

#[derive(Clone, Copy)]
pub(super) struct Contact<V> {
    normal: V,
    subshape: SubShape,
    depth: f64,
    /// When it began, unless that was when the overlap did.
    since: Option<f64>,
}

/// The contacts that a pair had at the last look.
pub(super) type Overlap<V> = SmallVec<[Contact<V>; 2]>;

fn are_alike<V: Vector>(one: V, other: V) -> bool {
    one.dot(other) >= SAME_CONTACT
}

/// That of the whole shape, and not of one part.
fn least_width<V: Vector>(collider: &Collider<V>) -> f64 {
    if collider.has_parts() { collider.unturned().bounds().size().least() } else { collider.width() }
}

/// One pair through a stretch in which neither body changes its motion.
pub(super) struct Sweep<'a, V> {
    query: PairQuery<'a, V>,
    /// When the stretch begins, in seconds since the run did.
    start: f64,
    margin: f64,
    /// Infinite if either is a sensor.
    max_depth: f64,
    /// What strides and tolerances are shares of.
    width: f64,
}

impl<'a, V: Vector> Sweep<'a, V> {
    pub fn new(
        query: PairQuery<'a, V>,
        Depths { margin, max_depth }: Depths,
        bodies: [&RigidBody<V>; 2],
        moving: [bool; 2],
        start: f64,
    ) -> Self {
        let widths = bodies.map(|body| least_width(&body.collider));
        let of_moving = (0..2).filter(|&side| moving[side]).map(|side| widths[side]).reduce(f64::min);
        // Of two that have stopped, either may have been the one that moved.
        let of_either = (0..2).filter(|&side| bodies[side].kind != Kind::Static).map(|side| widths[side]);
        let usual = DEEPEST_SHARE * of_moving.unwrap_or_else(|| of_either.fold(0.0, f64::max));
        let max_depth =
            if bodies.iter().any(|it| it.sensor) { f64::INFINITY } else { max_depth.unwrap_or(usual) };
        let sizes = bodies.map(|body| body.collider.bounds().size().max_norm());
        let width = widths.into_iter().chain(sizes).filter(|&it| it > 0.0).fold(f64::INFINITY, f64::min);
        Self { query, start, margin, max_depth, width }
    }

    /// Looks at the pair whenever a depth that matters could have been reached, and tells `find` what it sees.
    pub fn run(&self, overlap: &mut Overlap<V>, find: &mut impl FnMut(f64, FindingKind)) {
        let (query, speed) = (&self.query, self.query.top_speed());
        let (mut time, mut looks, mut crossings) = (0.0, 0.0, None);
        loop {
            if overlap.is_empty() {
                let Some(wait) = first_closer(&query.after(time), 0.0) else { return };
                time += wait;
            }
            let depth = self.look(time, overlap, find);
            if time >= query.duration || speed == 0.0 {
                return;
            }
            looks += 1.0;
            // No depth changes faster than the bodies move.
            let levels =
                [self.margin, self.max_depth].into_iter().filter(|&level| level > 0.0 && level >= depth);
            let room = levels.fold(STRIDES[1] * self.width, |room, level| room.min(level - depth));
            let stride = room.max(STRIDES[0] * self.width * libm::exp2(looks / LOOKS_A_DOUBLING));
            let crossings = crossings.get_or_insert_with(|| self.crossings());
            let crossing = crossings.get(crossings.partition_point(|&it| it <= time));
            time =
                (time + stride / speed).max(time.next_up()).min(crossing.copied().unwrap_or(query.duration));
        }
    }

    /// When each part first passes each depth that matters, in order. So no stride steps over a thin one.
    fn crossings(&self) -> Vec<f64> {
        let (query, mut times) = (&self.query, Vec::new());
        let least = 2.0 * self.unevenness();
        query.for_subshapes_near(0.0, query.duration, 0.0, |subshape| {
            let levels = [least, self.margin, self.max_depth].into_iter().filter(|it| it.is_finite());
            times.extend(
                levels.filter_map(|level| first_below(query, subshape, -level, [0.0, query.duration])),
            );
        });
        times.sort_by(f64::total_cmp);
        times
    }

    fn unevenness(&self) -> f64 {
        (UNEVENNESS * self.width).max(self.query.rounding.clearance())
    }

    /// Brings the `overlap` up to `time`, and returns its depth.
    fn look(&self, time: f64, overlap: &mut Overlap<V>, find: &mut impl FnMut(f64, FindingKind)) -> f64 {
        let query = self.query.after(time);
        let deepest_part = -query.nearest(0.0).1.gap;
        // A search for a level ends a whole rounding beyond it.
        let exceeds = |depth: f64, level: f64| depth > level + 0.5 * query.rounding.distance;
        if !exceeds(deepest_part, 0.0) {
            overlap.clear();
            return 0.0;
        }
        let whole = query.has_parts().then(|| penetration(&[query], V::ZERO).length());
        let depth = deepest_part.max(whole.unwrap_or(0.0));
        *overlap = self.followed(time, overlap);
        if exceeds(depth, self.max_depth) {
            find(self.start + time, FindingKind::Tunnelled(self.max_depth));
        }
        if exceeds(depth, self.margin) {
            let mut deep =
                Overlap::from_iter(overlap.iter().copied().filter(|it| exceeds(it.depth, self.margin)));
            // Where only the whole is so deep, it is by the latest contact.
            let latest = overlap.iter().max_by_key(|contact| contact.since.map(f64::to_bits));
            deep.extend(latest.filter(|_| deep.is_empty()).copied());
            for contact in deep {
                let first = (self.margin > 0.0).then_some(FindingKind::FirstContact);
                let kind = contact.since.map(FindingKind::FurtherContact).or(first);
                kind.into_iter().for_each(|kind| find(self.start + time, kind));
            }
        }
        depth
    }

    /// The contacts at `time`, each with the beginning of the one `before` that it goes on from.
    fn followed(&self, time: f64, before: &Overlap<V>) -> Overlap<V> {
        let (query, mut has_jumped) = (self.query.after(time), false);
        let mut now = self.contacts(&query, before);
        for found in now.iter_mut().filter(|_| !before.is_empty()) {
            let likeness = |it: &&Contact<V>| it.normal.dot(found.normal);
            let nearest =
                before.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(&before[0]);
            found.since = if are_alike(nearest.normal, found.normal) {
                nearest.since
            } else if let Some(since) = self.beginning(&query, time, found, before) {
                Some(self.start + since)
            } else {
                has_jumped = true;
                before.iter().find(|it| it.subshape == found.subshape).unwrap_or(nearest).since
            };
        }
        // It is on its way out by another side, and so still has the contacts by which it came in.
        let kept =
            before.iter().filter(|old| has_jumped && !now.iter().any(|it| are_alike(it.normal, old.normal)));
        let kept = Overlap::from_iter(kept.map(|old| Contact { depth: 0.0, ..*old }));
        now.extend(kept);
        now
    }

    /// When a contact began whose normal is unlike those `before`. `None` if nothing new has been touched: past the
    /// middle of a wall, or near the end of a floor, the shortest way out jumps to another side.
    fn beginning(
        &self,
        query: &PairQuery<'_, V>,
        time: f64,
        found: &Contact<V>,
        before: &Overlap<V>,
    ) -> Option<f64> {
        if before.iter().any(|it| it.subshape == found.subshape) {
            return None;
        }
        let (arm, noise) =
            (query.contact_point(found.subshape, found.normal) - query.origin(), query.rounding.speed);
        match query.opening_at(arm, found.normal) {
            // As a stretch begins, only a teleport can have brought it.
            _ if time == 0.0 => Some(0.0),
            opening if opening < -noise => Some((time + found.depth / opening).max(0.0)),
            // It has been handed on to a steep slope.
            opening => {
                before.iter().all(|it| query.opening_at(arm, it.normal) > opening + noise).then_some(time)
            }
        }
    }

    /// The contacts as a `query` begins. The pair is moved out of its deepest part, and then out of the deepest that
    /// it is still in, and so on. The parts of a flat floor are all left at once, so its seams give no normal.
    fn contacts(&self, query: &PairQuery<'_, V>, before: &Overlap<V>) -> Overlap<V> {
        let (mut query, mut contacts) = (*query, Overlap::<V>::new());
        for _ in 0..if query.has_parts() { MAX_PUSHES } else { 1 } {
            let (subshape, found) = query.nearest(0.0);
            let least = -found.gap;
            if least <= self.unevenness() && !contacts.is_empty() {
                break;
            }
            let ways = before.iter().map(|it| (it.normal, -query.gap_along(subshape, it.normal, 0.0)));
            let mut ways =
                ways.filter(|(_, way)| (least / LONGEST_WAY_OUT..=least * LONGEST_WAY_OUT).contains(way));
            let (normal, depth) = ways.next().unwrap_or((found.normal, least));
            query = query.displaced(1, normal * depth);
            if !contacts.iter().any(|it| are_alike(it.normal, normal)) {
                contacts.push(Contact { normal, subshape, depth, since: None });
            }
        }
        contacts
    }
}
