//! What a group of bodies really stands on.

use super::couple::Couple;
use super::touch::Touch;
use crate::geometry::Vector;

/// Normals that differ by less than this angle are one. It is well below the error allowed in a force.
const SAME_NORMAL: f64 = 1e-7;

/// A distance too short to matter, as a share of `slop`: a tick's slip, or the way past a support's edge.
pub(super) const NEGLIGIBLE: f64 = 0.01;

/// What a group stands on through a spell.
pub(super) enum Ground<V> {
    Nothing,
    Flat(Flat<V>),
    /// Surfaces with several normals, among which the force may be split in many ways.
    Uneven,
}

pub(super) struct Flat<V> {
    pub normal: V,
    /// The least and the greatest coefficient. The load may be split between them in any way.
    pub friction: [f64; 2],
    /// The greatest.
    pub rolling_resistance: f64,
    /// That of all the supports, if they share one and do not turn.
    pub velocity: Option<V>,
}

impl<V: Vector> Ground<V> {
    /// A `rest` stays open past a support's edge, so the shapes say what counts, at either end of the spell. A force keeps the
    /// normal that it had when it was `solved`, so that one counts too.
    pub fn under(couples: &[Couple<'_, V>], solved: f64, [from, until]: [f64; 2]) -> Self {
        let times = || [from, until].into_iter().chain((solved < from).then_some(solved));
        let touches = couples
            .iter()
            .flat_map(|couple| times().map(move |time| Some((couple, Touch::new(couple, time)?))));
        let touches: Vec<_> = touches.flatten().collect();
        let contacts: Vec<_> = touches
            .iter()
            .flat_map(|(couple, touch)| touch.pieces().map(move |piece| (*couple, touch, piece)))
            .collect();
        if contacts.iter().all(|(_, touch, _)| touch.time < from) {
            return Self::Nothing;
        }
        let mut shared: Option<V> = None;
        for &(_, touch, piece) in &contacts {
            for normal in touch.normals(piece) {
                let is_known = shared.is_some_and(|shared| (normal - shared).length() <= SAME_NORMAL);
                if !is_known && !touch.is_buried(piece, normal) && shared.replace(normal).is_some() {
                    return Self::Uneven;
                }
            }
        }
        let Some(normal) = shared else { return Self::Uneven };
        let bearing = contacts.iter().filter(|(couple, touch, piece)| {
            touch.time >= from && touch.stands_on(*piece, normal, NEGLIGIBLE * couple.slop())
        });
        let flats = bearing.map(|(couple, ..)| Flat {
            normal,
            friction: [couple.scene.laws.friction(couple.tracks.map(|track| track.actor)); 2],
            rolling_resistance: couple.scene.laws.rolling_resistance(couple.tracks.map(|track| track.actor)),
            velocity: Some(couple.tracks[0]).filter(|support| !support.turns_at(from)).and_then(|support| {
                Some(support.path_from(from)?.velocity + support.actor.surface_velocity())
            }),
        });
        flats.reduce(Flat::joined).map_or(Self::Uneven, Self::Flat)
    }
}

impl<V: Vector> Flat<V> {
    fn joined(self, other: Self) -> Self {
        Self {
            normal: self.normal,
            friction: [self.friction[0].min(other.friction[0]), self.friction[1].max(other.friction[1])],
            rolling_resistance: self.rolling_resistance.max(other.rolling_resistance),
            velocity: self.velocity.filter(|_| self.velocity == other.velocity),
        }
    }

    /// The part of a vector that lies in the surface.
    pub fn along(&self, vector: V) -> V {
        vector - self.normal * vector.dot(self.normal)
    }
}
