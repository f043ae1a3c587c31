//! Two bodies, for as long as neither changes its path and the log says nothing new about them.

use super::figure::{Figure, Gap, Piece};
use super::track::places;
use crate::geometry::{Path, Vector};

/// Samples close in on a contact within a few steps. Only a pair that circles at the very edge of
/// its allowance needs more than this.
const MAX_SAMPLES: usize = 64;

/// The work of listing one leg or setting up one stretch, in comparisons of two boxes.
pub(super) const STEP_WORK: u64 = 100;

/// What has been measured so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub samples: u64,
    /// In comparisons of two boxes.
    pub work: u64,
}

impl Tally {
    fn count_sample<V: Vector>(&mut self, a: &Piece<V>, b: &Piece<V>) {
        self.samples += 1;
        self.work += a.work_against(b);
    }

    /// A pass over an outline's edges for their boxes, and another for the even-odd rule.
    fn count_scan<V>(&mut self, figure: &Figure<V>) {
        self.work += 2 * figure.pieces.len() as u64;
    }
}

pub(super) struct Stretch<'a, V> {
    /// The one that may be a wall or an outline.
    pub anchor: &'a Figure<V>,
    pub mover: &'a Piece<V>,
    /// The mover's path as the anchor sees it, from time 0.
    pub path: Path<V>,
    pub duration: f64,
    /// The error that a distance may have.
    pub noise: f64,
}

impl<V: Vector> Stretch<'_, V> {
    /// A time at which the two overlap by more than `depth`, if they ever do.
    pub fn sinks_beyond(&self, depth: f64, tally: &mut Tally) -> Option<f64> {
        tally.count_scan(self.anchor);
        if self.burial(0.0).is_some_and(|buried| buried > depth + self.noise) {
            return Some(0.0);
        }
        let pieces = self.pieces_within(0.0);
        pieces.filter_map(|piece| self.march(piece, depth + self.noise, tally)).min_by(f64::total_cmp)
    }

    /// Whether the two are no more than `distance` apart at `time`.
    pub fn is_within(&self, distance: f64, time: f64, tally: &mut Tally) -> bool {
        tally.count_scan(self.anchor);
        let (distance, offset) = (distance + self.noise, self.path.position_at(time));
        let is_near = |piece: &Piece<V>| {
            tally.count_sample(piece, self.mover);
            piece.clearance(self.mover, offset) <= distance
        };
        // Past a sharp corner, a piece that is near by this measure can have a distant box.
        self.burial(time).is_some() || self.pieces_within(distance).chain(&self.anchor.pieces).any(is_near)
    }

    /// Samples one piece. Each sample gives a direction along which the gap is a plain quadratic in
    /// time, and the next is taken where that gap first falls below `-depth`. So nothing can slip
    /// between two samples, however fast or thin.
    fn march(&self, piece: &Piece<V>, depth: f64, tally: &mut Tally) -> Option<f64> {
        let mut time = 0.0;
        for _ in 0..MAX_SAMPLES {
            tally.count_sample(piece, self.mover);
            let Gap { distance, direction } = piece.gap(self.mover, self.path.position_at(time));
            if distance < -depth {
                return Some(time);
            }
            // Aiming a little too deep brings a true overlap out in a finite number of steps.
            let room = distance + depth + self.noise;
            let closing = -self.path.velocity_at(time).dot(direction);
            let pressing = -self.path.acceleration.dot(direction);
            let step = 2.0 * room / (closing + (closing * closing + 2.0 * pressing * room).sqrt());
            time = Some(time + step).filter(|&next| step > 0.0 && next <= self.duration)?;
        }
        None
    }

    /// How deep the mover's centre lies inside an outline, where no edge may be near.
    fn burial(&self, time: f64) -> Option<f64> {
        self.anchor.depth_of(self.path.position_at(time) + self.mover.centre())
    }

    /// The anchor's pieces that the mover may come within `distance` of.
    fn pieces_within(&self, distance: f64) -> impl Iterator<Item = &Piece<V>> {
        let covered = self.mover.bounds.swept(&places(&self.path, self.duration)).grown(distance);
        self.anchor.pieces.iter().filter(move |piece| piece.bounds.overlaps(&covered))
    }
}
