//! Two solids at one instant: which surfaces meet, and whether those are open to the air.

use std::rc::Rc;

use super::couple::Couple;
use super::facet::PARALLEL;
use super::figure::Figure;
use super::piece::Piece;
use crate::geometry::{Aabb, Path, Vector, VectorExt};

/// How far from a contact its surface is looked at, in allowed errors of a distance. It must be
/// many, for a gentle slope to rise clear of the floor that it starts from.
const REACH_OF_NOISE: f64 = 1e4;

/// The same in leeways. A body that is sunk by one must still see the wall above the floor.
const REACH_OF_LEEWAY: f64 = 2.0;

/// Points are relative to the couple's first body, and normals lead from it to the second, the mover.
pub(super) struct Touch<'a, V> {
    couple: &'a Couple<'a, V>,
    pub time: f64,
    /// The first body's path, from now on.
    anchor: Path<V>,
    /// As they stand now.
    figures: [Rc<Figure<V>>; 2],
    /// Where the mover is.
    offset: V,
    pub leeway: f64,
    pub noise: f64,
}

/// A piece of each body.
type Pieces<'a, V> = [&'a Piece<V>; 2];

/// A figure, and where it is.
type Placed<V> = (Rc<Figure<V>>, V);

impl<'a, V: Vector> Touch<'a, V> {
    /// `None` if either body is not there at `time`.
    pub fn new(couple: &'a Couple<'a, V>, time: f64) -> Option<Self> {
        let (stretch, anchor) = (couple.stretch(time, time)?, couple.tracks[0].path_from(time)?);
        let (figures, offset, noise) = (stretch.figures, stretch.path.position, stretch.noise);
        let leeway = couple.leeway() + couple.travel_in_instant(time);
        Some(Self { couple, time, anchor, figures, offset, leeway, noise })
    }

    /// The pieces that touch.
    pub fn pieces(&self) -> impl Iterator<Item = Pieces<'_, V>> {
        let near = self.figures[1].pieces.iter().flat_map(|mover| {
            let around = mover.bounds.moved(self.offset).grown(self.reach());
            self.figures[0].pieces_near(around).map(move |piece| [piece, mover])
        });
        near.filter(|[piece, mover]| piece.clearance(mover, self.offset) <= self.tolerance())
    }

    /// How far from just touching the two are, whether apart or overlapping.
    pub fn height(&self) -> f64 {
        self.pieces().map(|[piece, mover]| piece.gap(mover, self.offset).distance.abs()).fold(0.0, f64::max)
    }

    /// How far apart along a `normal`, which may lead either way, the places are where they touch. Compounds can interlock.
    pub fn spread(&self, normal: V) -> f64 {
        let level = |pieces @ [piece, _]: Pieces<'_, V>| match self.separates(pieces, normal) {
            true => Some(piece.reach(normal)),
            false => self.separates(pieces, -normal).then(|| -piece.reach(-normal)),
        };
        let levels = || self.pieces().filter(|[piece, _]| !piece.is_wall).filter_map(level);
        (levels().fold(f64::NEG_INFINITY, f64::max) - levels().fold(f64::INFINITY, f64::min)).max(0.0)
    }

    /// Whether a point of the world is within `margin` of where they touch, or between such places. It is if they
    /// do not touch, which is for `distances` to say.
    pub fn includes(&self, point: V, margin: f64) -> bool {
        let (point, margin) = (point - self.anchor.position, margin + REACH_OF_LEEWAY * self.tolerance());
        let is_on_both = |[piece, mover]: Pieces<'_, V>| {
            // A round body that has sunk meets the next piece of a surface before it is over that.
            let margin = margin + (2.0 * self.leeway * (piece.radius + mover.radius)).sqrt();
            piece.clearance_of(point).max(mover.clearance_of(point - self.offset)) <= margin
        };
        let shared = |[piece, mover]: Pieces<'_, V>| {
            let (ours, theirs) = (piece.bounds, mover.bounds.moved(self.offset));
            [ours.min.upper(theirs.min), ours.max.lower(theirs.max)]
        };
        let is_between =
            || !self.has_ball() && Aabb::around(self.pieces().flat_map(shared)).grown(margin).contains(point);
        match self.pieces().count() {
            0 => true,
            count => self.pieces().any(is_on_both) || (count > 1 && is_between()),
        }
    }

    /// At least the width of the patch over which they may push with a normal, which may lead either way.
    /// That of a pair that `rests` takes in all that is within its leeway.
    pub fn patch_width(&self, normal: V, rests: bool) -> f64 {
        let meets_at_a_point = |[piece, mover]: Pieces<'_, V>| {
            let gap = |normal: V| piece.gap_along(mover, self.offset, normal);
            let normal = if gap(normal) > gap(-normal) { normal } else { -normal };
            // A long face that leans by next to nothing still lies flat on a short one.
            let facets = [(piece, normal), (mover, -normal)];
            facets.iter().any(|&(piece, normal)| piece.facet(normal, REACH_OF_NOISE * self.noise).is_point())
        };
        let is_point =
            self.has_ball() || (!rests && self.pieces().count() < 2 && self.pieces().all(meets_at_a_point));
        if is_point { 0.0 } else { self.couple.least_size() }
    }

    pub fn has_ball(&self) -> bool {
        self.couple.tracks.iter().any(|track| track.radius().is_some() && track.actor.inwards.is_none())
    }

    /// Whether a plane with this normal lies between two pieces.
    pub fn separates(&self, [piece, mover]: Pieces<'_, V>, normal: V) -> bool {
        piece.gap_along(mover, self.offset, normal) >= -self.tolerance()
    }

    /// The normals with which they may push. Near a corner there is a choice. A mover that has sunk may keep that of the
    /// piece which it came from.
    pub fn normals(&self, pieces @ [piece, mover]: Pieces<'_, V>) -> Vec<V> {
        let gap = piece.gap(mover, self.offset);
        let is_sunk = gap.distance < -self.noise;
        let neighbours = self.figures[0].pieces_near(piece.bounds.grown(self.noise)).filter(|_| is_sunk);
        let mut normals = vec![gap.direction];
        for normal in [piece].into_iter().chain(neighbours).flat_map(|it| it.flat_directions(mover)) {
            if !normals.contains(&normal) && self.separates(pieces, normal) {
                normals.push(normal);
            }
        }
        normals
    }

    /// Whether the mover stands over a piece, and not beside it: set down along `normal`, it comes
    /// within `distance`.
    pub fn stands_on(&self, [piece, mover]: Pieces<'_, V>, normal: V, distance: f64) -> bool {
        let height = piece.gap_along(mover, self.offset, normal);
        height.abs() <= self.tolerance()
            && piece.gap(mover, self.offset - normal * height).distance <= distance + self.lean() + self.noise
    }

    /// Whether the place where an immovable piece meets the mover with this normal is inside the
    /// surface as a whole, like the side of a floor tile. It is not if any surface there shows that normal.
    pub fn is_buried(&self, pieces: Pieces<'_, V>, normal: V) -> bool {
        let Some(point) = self.meeting_point(pieces, normal) else { return false };
        let around = Aabb::around([point]).grown(2.0 * self.reach());
        let solids = self.solids_in(around);
        // However thin a solid is, its far side is no part of its facet.
        let flatness = |piece: &Piece<V>| {
            let lean = self.lean() + PARALLEL * piece.bounds.size().max_norm();
            match piece.corners.len() > V::DIM {
                true => self.noise + lean.min(0.5 * (piece.reach(normal) + piece.reach(-normal))),
                false => self.noise + lean,
            }
        };
        let is_open = |piece: &Piece<V>, position: V, flatness: f64| {
            let spots = piece.facet(normal, flatness).moved(position).spots_near(point, self.reach());
            spots.into_iter().any(|spot| !solids.iter().any(|solid| self.covers(solid, spot, normal)))
        };
        !solids.is_empty()
            && !solids.iter().any(|(figure, position)| {
                let mut near = figure.pieces_near(around.moved(-*position));
                near.any(|piece| {
                    is_open(piece, *position, self.noise) || is_open(piece, *position, flatness(piece))
                })
            })
    }

    /// A place on the piece's outermost part along `normal` that the mover's innermost part is near.
    fn meeting_point(&self, [piece, mover]: Pieces<'_, V>, normal: V) -> Option<V> {
        let ours = piece.facet(normal, self.noise);
        let theirs = mover.facet(-normal, self.noise).moved(self.offset);
        let their_point = theirs.nearest(ours.nearest(self.offset + mover.centre()));
        let point = ours.nearest(their_point);
        (!piece.is_wall && (point - their_point).length() <= self.reach()).then_some(point)
    }

    /// The solids that make one surface with the first body, itself included: those that move as it does.
    /// A one-way body can be inside the mover, and so covers nothing.
    fn solids_in(&self, bounds: Aabb<V>) -> Vec<Placed<V>> {
        let Couple { scene, tracks: [anchor, mover], .. } = self.couple;
        let near = scene.immovables_near(bounds.moved(self.anchor.position));
        let near = near.filter(|track| track.one_way().or(anchor.one_way()).is_none());
        // One that the mover sticks to counts as joined for the whole tick.
        let placed = near
            .filter(|track| track.interacts(mover) || track.entity == self.couple.tracks[0].entity)
            .filter_map(|track| {
                let path = track.path_from(self.time)?.seen_from(&self.anchor);
                if track.entity == anchor.entity {
                    return Some((self.figures[0].clone(), V::ZERO));
                }
                let turns = [track, anchor].iter().any(|track| track.turns_at(self.time));
                (path.velocity == V::ZERO && !turns)
                    .then(|| (scene.figure_at(track, self.time), path.position))
            });
        placed.collect()
    }

    /// Whether a solid reaches a spot and goes on past it along `normal`.
    fn covers(&self, (figure, position): &Placed<V>, spot: V, normal: V) -> bool {
        let spot = spot - *position;
        let goes_past = |piece: &Piece<V>| {
            piece.reach(normal) > spot.dot(normal) + self.tolerance() && piece.distance_to(spot) <= self.noise
        };
        figure.pieces_near(Aabb::around([spot]).grown(self.noise)).any(goes_past)
            || figure.encloses(spot + normal * self.noise)
    }

    /// A resting body that can turn may lean by its leeway, and its faces with it.
    fn lean(&self) -> f64 {
        self.couple.tracks[1].outline_turning_from(self.time).map_or(0.0, |_| self.leeway)
    }

    fn tolerance(&self) -> f64 {
        self.leeway + self.noise
    }

    fn reach(&self) -> f64 {
        REACH_OF_LEEWAY * self.leeway + REACH_OF_NOISE * self.noise
    }
}
