//! Two solids at one instant: which surfaces meet, and whether those are open to the air.

use std::rc::Rc;

use super::couple::Couple;
use super::figure::{Figure, Piece};
use crate::geometry::{Aabb, Path, Vector};

/// How far from a contact its surface is looked at, in allowed errors of a distance. It must be
/// many, for a gentle slope to rise clear of the floor that it starts from.
const REACH_OF_NOISE: f64 = 1e4;

/// The same in leeways. A body that is sunk by one must still see the wall above the floor.
const REACH_OF_LEEWAY: f64 = 2.0;

/// Points are relative to the couple's first body, and normals lead from it to the second, the mover.
pub(super) struct Touch<'a, V> {
    couple: &'a Couple<'a, V>,
    time: f64,
    /// The first body's path, from now on.
    anchor: Path<V>,
    mover: &'a Piece<V>,
    /// Where the mover is.
    offset: V,
    leeway: f64,
    noise: f64,
}

/// A figure, and where it is.
type Placed<V> = (Rc<Figure<V>>, V);

impl<'a, V: Vector> Touch<'a, V> {
    /// `None` if either body is not there at `time`.
    pub fn new(couple: &'a Couple<'a, V>, time: f64) -> Option<Self> {
        let (stretch, anchor) = (couple.stretch(time, time)?, couple.tracks[0].path_from(time)?);
        let (mover, offset, noise) = (stretch.mover, stretch.path.position, stretch.noise);
        Some(Self { couple, time, anchor, mover, offset, leeway: couple.leeway(), noise })
    }

    /// The first body's pieces that the mover touches.
    pub fn pieces(&self) -> impl Iterator<Item = &'a Piece<V>> {
        let near =
            self.couple.figures[0].pieces_near(self.mover.bounds.moved(self.offset).grown(self.reach()));
        near.filter(|piece| piece.clearance(self.mover, self.offset) <= self.tolerance())
    }

    /// Whether a plane with this normal lies between a piece and the mover.
    pub fn separates(&self, piece: &Piece<V>, normal: V) -> bool {
        piece.gap_along(self.mover, self.offset, normal) >= -self.tolerance()
    }

    /// The normals with which a piece may push. Near a corner there is a choice.
    pub fn normals(&self, piece: &Piece<V>) -> Vec<V> {
        let mut normals = vec![piece.gap(self.mover, self.offset).direction];
        for normal in piece.flat_directions(self.mover) {
            if !normals.contains(&normal) && self.separates(piece, normal) {
                normals.push(normal);
            }
        }
        normals
    }

    /// Whether the mover stands over a piece, and not beside it: set down along `normal`, it comes
    /// within `distance`.
    pub fn stands_on(&self, piece: &Piece<V>, normal: V, distance: f64) -> bool {
        let height = piece.gap_along(self.mover, self.offset, normal);
        height.abs() <= self.tolerance()
            && piece.gap(self.mover, self.offset - normal * height).distance <= distance + self.noise
    }

    /// Whether the place where an immovable piece meets the mover with this normal is inside the
    /// surface as a whole, like the side of a floor tile. It is not if any surface there shows that normal.
    pub fn is_buried(&self, piece: &Piece<V>, normal: V) -> bool {
        let Some(point) = self.meeting_point(piece, normal) else { return false };
        let around = Aabb::around([point]).grown(2.0 * self.reach());
        let solids = self.solids_in(around);
        solids.iter().all(|(figure, position)| {
            figure.pieces_near(around.moved(-*position)).all(|piece| {
                let spots = piece.facet(normal, self.noise).moved(*position).spots_near(point, self.reach());
                spots.into_iter().all(|spot| solids.iter().any(|solid| self.covers(solid, spot, normal)))
            })
        })
    }

    /// A place on the piece's outermost part along `normal` that the mover's innermost part is near.
    fn meeting_point(&self, piece: &Piece<V>, normal: V) -> Option<V> {
        let ours = piece.facet(normal, self.noise);
        let theirs = self.mover.facet(-normal, self.noise).moved(self.offset);
        let their_point = theirs.nearest(ours.nearest(self.offset + self.mover.centre()));
        let point = ours.nearest(their_point);
        (!piece.is_wall && (point - their_point).length() <= self.reach()).then_some(point)
    }

    /// The solids that make one surface with the first body, itself included: those that move as it does.
    fn solids_in(&self, bounds: Aabb<V>) -> Vec<Placed<V>> {
        let Couple { scene, tracks: [_, mover], .. } = self.couple;
        let near = scene.immovables_near(bounds.moved(self.anchor.position));
        let placed = near.filter(|track| track.interacts(mover)).filter_map(|track| {
            let path = track.path_from(self.time)?.seen_from(&self.anchor);
            (path.velocity == V::ZERO).then(|| (scene.figure(track), path.position))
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

    fn tolerance(&self) -> f64 {
        self.leeway + self.noise
    }

    fn reach(&self) -> f64 {
        REACH_OF_LEEWAY * self.leeway + REACH_OF_NOISE * self.noise
    }
}
