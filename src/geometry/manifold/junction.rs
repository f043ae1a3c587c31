//! Ghost collisions: pieces that adjoin act as one surface, and nothing catches on the seam between them.
//!
//! Where a body meets the rim of a piece, several normals are as good for that piece alone. One is *buried* if a
//! neighbour at that place rises above its plane, and *exposed* if none does.

use std::cell::OnceCell;
use std::cmp::Reverse;

use smallvec::SmallVec;

use super::plane::SAME_FACE;
use crate::geometry::distance::Normals;
use crate::geometry::math::{SAME_NORMAL, Vector, VectorExt};
use crate::geometry::pair::{PairQuery, SubShape};
use crate::geometry::shapes::away_from_segment;

/// A touch of corners is found a rounding deep on one face, when on a steeper one it may be this many.
pub(crate) const CORNER_ROUNDINGS: f64 = 64.0;

/// A piece is a neighbour only this many depths from where the body touches: one for the body's sinking,
/// and one for the gap between the pieces.
const NEIGHBOURHOOD: f64 = 2.0;

/// A body that lies flat may still lean by this share of the depth that it is allowed.
const LEAN: f64 = 0.01;

/// One convex piece of a surface, and the body that touches it.
#[derive(Clone, Copy)]
struct Piece<'a, V> {
    query: PairQuery<'a, V>,
    subshape: SubShape,
    /// Which of the query's colliders it belongs to.
    side: usize,
}

impl<V: Vector> Piece<'_, V> {
    fn gap(&self, normal: V) -> f64 {
        self.query.gap_along(self.subshape, normal, 0.0)
    }

    fn is_among(&self, others: &[Self]) -> bool {
        let key = |it: &Self| (it.side, it.subshape, std::ptr::from_ref(it.query.sides()[it.side].collider));
        others.iter().any(|other| key(other) == key(self))
    }

    /// Whether one of some `others` lies against it where it is outermost along a normal, and does not just border on it.
    fn is_covered_by(&self, others: &[Self], normal: V, lean: f64) -> bool {
        others.iter().filter(|other| other.side == self.side).any(|other| {
            let middle = self.query.middle_of_facet(self.side, self.subshape, normal, lean);
            other.query.reaches(other.side, other.subshape, middle, lean)
        })
    }
}

type Pieces<'a, V> = SmallVec<[Piece<'a, V>; 2]>;

/// A normal, with how far the neighbours rise above its plane, and the pair's own gap along it.
struct Candidate<V> {
    normal: V,
    rise: f64,
    gap: f64,
}

type Candidates<V> = SmallVec<[Candidate<V>; 8]>;

/// The place where one sub-shape touches at time 0, with the pieces that meet there.
pub(crate) struct Junction<'q, 'a, V> {
    query: &'q PairQuery<'a, V>,
    subshape: SubShape,
    normal: V,
    /// How deep the pair may be along a normal that is still as good.
    within: f64,
    choices: Normals<V>,
    /// For each collider, whether the normal could be buried in the surface that it is part of.
    is_at_rim: [bool; 2],
    points: [OnceCell<V>; 2],
    neighbours: Pieces<'a, V>,
    /// The normals of a thin wall's lasting contacts, which tell the side that it is on.
    pub known: Normals<V>,
}

impl<'q, 'a, V: Vector> Junction<'q, 'a, V> {
    /// Of a pair that meets along `normal`, with the neighbours that the colliders' own seams give.
    pub fn new(query: &'q PairQuery<'a, V>, subshape: SubShape, normal: V, within: f64) -> Self {
        let choices = query.normals_within(subshape, within);
        let is_plain = choices.iter().all(|&other| (other - normal).max_norm() <= SAME_NORMAL);
        let is_at_rim = [0, 1].map(|side| !(is_plain && query.has_face(side, subshape, normal)));
        let (points, neighbours, known) = Default::default();
        let mut junction =
            Self { query, subshape, normal, within, choices, is_at_rim, points, neighbours, known };
        for side in (0..2).filter(|&side| is_at_rim[side] && query.sides()[side].collider.has_parts()) {
            let pieces = junction.across_seams(side, junction.point(side));
            junction.neighbours.extend(pieces);
        }
        junction
    }

    pub fn is_at_rim(&self, side: usize) -> bool {
        self.is_at_rim[side]
    }

    /// The normals that are as good and are those of faces, or nearly, of one `side`.
    pub fn faces(&self, side: usize) -> Normals<V> {
        self.choices
            .iter()
            .copied()
            .filter(|&normal| self.query.is_flush(side, self.subshape, normal))
            .collect()
    }

    /// Adds a sub-shape of another solid, if it reaches this place. Its `query` has it on the same `side`.
    pub fn adjoin(&mut self, side: usize, query: &PairQuery<'a, V>, subshape: SubShape) {
        let touches_same_part =
            query.part_of(1 - side, subshape) == self.query.part_of(1 - side, self.subshape);
        if touches_same_part && query.reaches(side, subshape, self.point(side), self.reach()) {
            self.neighbours.push(Piece { query: *query, subshape, side });
        }
    }

    /// The normal of the surface as a whole: the pair's own unless that is buried.
    pub fn normal(&self) -> V {
        if self.is_buried() { self.exposed(|_| true)[0] } else { self.normal }
    }

    /// Whether the pair's own normal is, or is that of a thin wall which has sunk through the piece.
    pub fn is_buried(&self) -> bool {
        self.rise(self.normal, &self.neighbours) > 0.0 || self.has_crossed()
    }

    /// Whether a normal is only that of concave edges, as at a saddle. A body reaches those only by sinking into the faces beside them.
    pub fn is_in_crease(&self, normal: V) -> bool {
        let ((buriers, level), lean) = (self.buriers_and_level(normal), self.lean());
        level.iter().all(|it| {
            it.is_covered_by(&buriers, normal, lean)
                && it.query.leading_dimension(it.side, it.subshape, normal, lean) < V::DIM - 1
        })
    }

    /// Of its own normal and the others that are `wanted`, those that are least buried, best first.
    pub fn exposed(&self, wanted: impl Fn(&V) -> bool) -> Normals<V> {
        let mut ranked = Candidates::new();
        self.rank(&mut ranked, self.choices.iter().copied().filter(&wanted).chain([self.normal]));
        if ranked.iter().all(|it| it.rise > 0.0) {
            self.rank(&mut ranked, self.lent_by(&self.neighbours).filter(&wanted));
        }
        // Just beside a vertex, the only open face may be that of a piece which shares nothing else with this one.
        if ranked.iter().all(|it| it.rise > self.within) {
            let mut farther = Pieces::new();
            for piece in ranked.iter().flat_map(|it| self.neighbours_along(it.normal)) {
                if !piece.is_among(&self.neighbours) && !piece.is_among(&farther) {
                    farther.push(piece);
                }
            }
            self.rank(&mut ranked, self.lent_by(&farther).filter(&wanted));
        }
        // An open face is open wherever the body touches it, and an edge may not be.
        let is_open_face = |it: &Candidate<V>| {
            it.rise == 0.0
                && self
                    .neighbours
                    .iter()
                    .any(|piece| self.query.has_face(piece.side, self.subshape, it.normal))
        };
        if ranked.iter().any(is_open_face) {
            ranked.retain(|it| is_open_face(it));
        }
        // How deep the body is in the whole surface, along a normal.
        let depth = |it: &Candidate<V>| it.rise + self.beyond_rounding(-it.gap);
        ranked.sort_by(|a, b| depth(a).total_cmp(&depth(b)).then(b.gap.total_cmp(&a.gap)));
        match ranked.iter().find(|it| it.rise <= self.within) {
            Some(best) => {
                let is_as_good = |it: &&Candidate<V>| it.rise <= best.rise && depth(it) <= depth(best);
                ranked.iter().filter(is_as_good).map(|it| it.normal).collect()
            }
            None => Normals::from_elem(self.normal_in_corner(&ranked), 1),
        }
    }

    /// In a concave corner all are buried. The best is that of a face, or else of an edge, and one that runs out into the
    /// open, or else the least buried. Then it is the one that the fewest pieces bury, that most share, that none lies
    /// against, and that is a face's exactly.
    fn normal_in_corner(&self, ranked: &[Candidate<V>]) -> V {
        let lean = self.lean();
        let key = |normal: V| {
            let (buriers, level) = self.buriers_and_level(normal);
            let dimensions: SmallVec<[usize; 8]> = level
                .iter()
                .map(|it| it.query.leading_dimension(it.side, it.subshape, normal, lean))
                .collect();
            let most = dimensions.iter().copied().max().unwrap_or(0);
            let is_covered = |piece: &Piece<'a, V>| piece.is_covered_by(&buriers, normal, lean);
            (
                Reverse(most),
                // Lengths above zero are in the order of their bits.
                level.iter().all(is_covered).then(|| self.rise(normal, &buriers).to_bits()),
                buriers.len(),
                Reverse(dimensions.iter().filter(|&&it| it == most).count()),
                (0..2).any(|side| is_covered(&self.own(side))),
                !(0..2).any(|side| self.query.has_face(side, self.subshape, normal)),
            )
        };
        // Two bodies that turn are flush only by chance, so there a normal may be only as deep as they have truly sunk.
        let is_chance = self.query.sides().iter().all(|it| it.spin.is_some()) && !self.query.has_sliver();
        let gaps = self.neighbours.iter().map(|it| it.query.separation(it.subshape, 0.0).gap);
        let floor = if is_chance { NEIGHBOURHOOD * gaps.fold(-lean, f64::min) } else { -self.within };
        let as_good = ranked.iter().filter(|it| it.normal == self.normal || it.gap >= floor);
        as_good.map(|it| it.normal).min_by_key(|&normal| key(normal)).unwrap_or(self.normal)
    }

    /// The neighbours that rise above a normal's plane, and the pieces of the same surface that lie against it.
    fn buriers_and_level(&self, normal: V) -> (Pieces<'a, V>, Pieces<'a, V>) {
        let (buriers, mut level): (Pieces<'a, V>, Pieces<'a, V>) =
            self.neighbours_along(normal).into_iter().partition(|it| it.gap(normal) < -self.within);
        level.extend([self.own(0), self.own(1)]);
        level.retain(|it| buriers.is_empty() || buriers.iter().any(|burier| burier.side == it.side));
        (buriers, level)
    }

    /// The normals that some other `pieces` have with the body.
    fn lent_by(&self, pieces: &[Piece<'a, V>]) -> impl Iterator<Item = V> {
        pieces.iter().flat_map(|it| it.query.normals_within(it.subshape, self.within))
    }

    /// Adds those of some `normals` that are new and as good.
    fn rank(&self, ranked: &mut Candidates<V>, normals: impl Iterator<Item = V>) {
        for normal in normals {
            if ranked.iter().all(|known| (known.normal - normal).max_norm() > SAME_NORMAL) {
                let gap = self.query.gap_along(self.subshape, normal, 0.0);
                let is_good = match normal == self.normal {
                    true => !self.has_crossed(),
                    false => gap >= -self.within && !self.is_behind(normal),
                };
                ranked.extend(is_good.then(|| Candidate { normal, rise: self.rise_for(normal), gap }));
            }
        }
    }

    /// Whether a normal is that of the far side of a thin wall that moves, which is near too. The two faces at the tip of a
    /// wedge may look as far apart, and either can be the true one.
    fn is_behind(&self, normal: V) -> bool {
        let front = |piece: &Piece<'_, V>| {
            let Piece { query, subshape, side } = *piece;
            let front = self.known_front(piece).unwrap_or_else(|| query.separation(subshape, 0.0).normal);
            // To be off the end of one is to be on neither side.
            let collider = query.sides()[side].collider;
            let is_end_on =
                collider.width() == 0.0 && !collider.has_parts() && !query.is_flush(side, subshape, front);
            (!is_end_on).then_some(front)
        };
        let own = self.known_front(&self.own(0)).unwrap_or(self.normal);
        let mut fronts = self.neighbours.iter().filter_map(front).chain([own]);
        self.query.has_sliver() && fronts.any(|front| front.dot(normal) < -SAME_FACE)
    }

    fn has_crossed(&self) -> bool {
        self.known_front(&self.own(0)).is_some_and(|front| front.dot(self.normal) < -SAME_FACE)
    }

    /// The first of the known normals that parts a piece from the body.
    fn known_front(&self, piece: &Piece<'_, V>) -> Option<V> {
        self.known.iter().copied().find(|&normal| piece.gap(normal) >= -self.within)
    }

    fn own(&self, side: usize) -> Piece<'a, V> {
        Piece { query: *self.query, subshape: self.subshape, side }
    }

    /// How far a normal is buried: here, or else where it touches.
    fn rise_for(&self, normal: V) -> f64 {
        match self.rise(normal, &self.neighbours) {
            here if here > self.within => here,
            _ => self.rise(normal, &self.neighbours_along(normal)),
        }
    }

    /// Where edges are all but parallel, another normal is that of a place far away, with other neighbours. Those count too.
    fn neighbours_along(&self, normal: V) -> Pieces<'a, V> {
        let (query, mut pieces) = (self.query, self.neighbours.clone());
        let may_differ = |&side: &usize| {
            V::DIM == 3
                && normal != self.normal
                && query.sides()[side].collider.has_parts()
                && !query.has_face(side, self.subshape, normal)
        };
        for side in (0..2).filter(may_differ) {
            let mut there =
                self.across_seams(side, query.contact_point_on(side, self.subshape, normal, self.lean()));
            there.retain(|it| !it.is_among(&self.neighbours));
            pieces.extend(there);
        }
        pieces
    }

    /// How far some `neighbours` rise above the piece's plane, beyond rounding.
    fn rise(&self, normal: V, neighbours: &[Piece<'a, V>]) -> f64 {
        let gaps = neighbours.iter().map(|it| it.gap(normal));
        let rise = gaps
            .reduce(f64::min)
            .map_or(0.0, |least| self.query.gap_along(self.subshape, normal, 0.0) - least);
        self.beyond_rounding(rise)
    }

    fn beyond_rounding(&self, length: f64) -> f64 {
        if length > CORNER_ROUNDINGS * self.query.rounding.distance { length } else { 0.0 }
    }

    /// The parts of one `side` whose seams with this one pass near a `point`.
    fn across_seams(&self, side: usize, point: V) -> Pieces<'a, V> {
        let (query, posed, reach) = (self.query, self.query.sides()[side], self.reach());
        let point = posed.own(point - query.origin() - query.relative.position * side as f64, 0.0);
        let seams = posed.collider.seams(query.parts(self.subshape)[side]).iter();
        let near = seams.filter(|seam| away_from_segment(seam.ends, point).length() <= reach);
        let mut pieces = SmallVec::from_iter(near.map(|seam| Piece {
            query: *query,
            subshape: query.with_part(self.subshape, side, seam.neighbour),
            side,
        }));
        pieces.dedup_by_key(|piece: &mut Piece<'a, V>| piece.subshape);
        pieces
    }

    fn point(&self, side: usize) -> V {
        *self.points[side]
            .get_or_init(|| self.query.contact_point_on(side, self.subshape, self.normal, self.lean()))
    }

    fn lean(&self) -> f64 {
        (LEAN * self.within).max(self.query.rounding.distance)
    }

    /// A round body that has sunk touches all over a disc.
    fn reach(&self) -> f64 {
        NEIGHBOURHOOD * self.within + (2.0 * self.within * self.query.radius(self.subshape)).sqrt()
    }
}
