//! Two bodies, for as long as neither changes its path and the log says nothing new about them.

use std::rc::Rc;

use super::figure::Figure;
use super::piece::{Gap, Piece};
use super::swing::Swing;
use super::track::places;
use super::turning::Turning;
use crate::geometry::{Aabb, Path, Vector, VectorExt};

/// Samples close in on a contact within a few steps. Only a pair that circles at the very edge of
/// its allowance needs more than this.
const MAX_SAMPLES: usize = 64;

/// A turning pair needs a few samples for each turn, and very many if it stays flush as it turns. After
/// this many, the stretch is reported as unfinished.
const MAX_TURNING_SAMPLES: u64 = 1 << 18;

/// The work of turning two pieces and of bounding their motion, in comparisons of two boxes.
const TURN_WORK: u64 = 500;

/// The work of listing one leg or setting up one stretch, in comparisons of two boxes.
pub(super) const STEP_WORK: u64 = 100;

/// What has been measured so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub samples: u64,
    /// In comparisons of two boxes.
    pub work: u64,
    /// Stretches of a turning pair that were not followed to their end.
    pub unfinished: u64,
}

impl Tally {
    fn count_sample<V: Vector>(&mut self, a: &Piece<V>, b: &Piece<V>) {
        self.samples += 1;
        self.work += a.work_against(b);
    }

    /// For each of the second's pieces, a search of the first's tree, and another for the even-odd rule.
    fn count_scan<V>(&mut self, [a, b]: &[Rc<Figure<V>>; 2]) {
        self.work += 2 * (a.pieces.len() as u64).min(STEP_WORK) * b.pieces.len() as u64;
    }
}

pub(super) struct Stretch<V> {
    /// As they stand at time 0. Only the first may be a wall.
    pub figures: [Rc<Figure<V>>; 2],
    pub turnings: [Turning; 2],
    /// The second's path as the first sees it, from time 0.
    pub path: Path<V>,
    pub duration: f64,
    /// The error that a distance may have.
    pub noise: f64,
}

impl<V: Vector> Stretch<V> {
    pub fn turns(&self) -> bool {
        !self.turnings.iter().all(Turning::is_still)
    }

    /// At least the radians that the two turn through.
    pub fn angle(&self) -> f64 {
        self.turnings.iter().map(|turning| turning.top_speed(self.duration) * self.duration).sum()
    }

    /// A time at which the two overlap by more than `depth`, if they ever do.
    pub fn sinks_beyond(&self, depth: f64, tally: &mut Tally) -> Option<f64> {
        tally.count_scan(&self.figures);
        let (depth, mut spare) = (depth + self.noise, MAX_TURNING_SAMPLES);
        if self.burials(0.0).any(|buried| buried > depth) {
            return Some(0.0);
        }
        let sinkings =
            self.pieces_within(0.0).filter_map(|pieces| self.sinking(pieces, depth, &mut spare, tally));
        let first = sinkings.map(|(time, _)| time).min_by(f64::total_cmp);
        tally.unfinished += u64::from(spare == 0);
        first
    }

    /// The same for one-way bodies. It counts just the first pieces to overlap at all, if their normal `is_solid` and
    /// they go on to sink so far. Any others may have been let in by a join with those.
    pub fn sinks_from(&self, is_solid: impl Fn(V) -> bool, depth: f64, tally: &mut Tally) -> Option<f64> {
        tally.count_scan(&self.figures);
        let mut spare = MAX_TURNING_SAMPLES;
        let onsets = self
            .pieces_within(0.0)
            .filter_map(|it| Some((self.sinking(it, self.noise, &mut spare, tally)?, it)));
        let ((time, normal), pieces) = onsets.min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
        let is_from_outside = time > 0.0 && self.burials(0.0).next().is_none() && is_solid(normal);
        Some(self.sinking(pieces, depth + self.noise, &mut spare, tally).filter(|_| is_from_outside)?.0)
    }

    /// A time at which two pieces overlap by more than `depth`, and their normal then.
    fn sinking(
        &self,
        pieces: [&Piece<V>; 2],
        depth: f64,
        spare: &mut u64,
        tally: &mut Tally,
    ) -> Option<(f64, V)> {
        if self.turns() {
            self.march_turning(pieces, depth, spare, tally)
        } else {
            self.march(pieces, depth, tally)
        }
    }

    /// Whether the two are no more than `distance` apart at `time`.
    pub fn is_within(&self, distance: f64, time: f64, tally: &mut Tally) -> bool {
        if self.turns() && time > 0.0 {
            tally.work += self.figures.iter().map(|it| TURN_WORK * it.pieces.len() as u64).sum::<u64>();
            return self.frozen_at(time).is_within(distance, 0.0, tally);
        }
        tally.count_scan(&self.figures);
        let (distance, offset) = (distance + self.noise, self.path.position_at(time));
        let is_near = |[a, b]: [&Piece<V>; 2]| {
            tally.count_sample(a, b);
            a.clearance(b, offset) <= distance
        };
        // Past a sharp corner, a piece that is near by this measure can have a distant box.
        let [anchor, mover] = &self.figures;
        let all = mover.pieces.iter().flat_map(|b| anchor.pieces.iter().map(move |a| [a, b]));
        self.burials(time).next().is_some() || self.pieces_within(distance).chain(all).any(is_near)
    }

    fn frozen_at(&self, time: f64) -> Self {
        let figures = [0, 1].map(|side| match &self.turnings[side] {
            turning if turning.is_still() => self.figures[side].clone(),
            turning => self.figures[side].turned(turning.turn_by(time)).into(),
        });
        let (turnings, path) = ([Turning::NONE; 2], self.path.after(time));
        Self { figures, turnings, path, duration: 0.0, noise: self.noise }
    }

    /// Samples two pieces. Each sample gives a direction along which the gap is a plain quadratic in
    /// time, and the next is taken where that gap first falls below `-depth`. So nothing can slip
    /// between two samples, however fast or thin.
    fn march(&self, [piece, mover]: [&Piece<V>; 2], depth: f64, tally: &mut Tally) -> Option<(f64, V)> {
        let mut time = 0.0;
        for _ in 0..MAX_SAMPLES {
            tally.count_sample(piece, mover);
            let Gap { distance, direction } = piece.gap(mover, self.path.position_at(time));
            if distance < -depth {
                return Some((time, direction));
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

    /// As [`march`](Self::march), with a bound in place of the quadratic. Each step takes a `spare` sample.
    fn march_turning(
        &self,
        pieces: [&Piece<V>; 2],
        depth: f64,
        spare: &mut u64,
        tally: &mut Tally,
    ) -> Option<(f64, V)> {
        let mut time = 0.0;
        loop {
            let [a, b] = [0, 1].map(|side| pieces[side].turned(self.turnings[side].turn_by(time)));
            tally.count_sample(&a, &b);
            tally.work += TURN_WORK;
            let Gap { distance, direction } = a.gap(&b, self.path.position_at(time));
            if distance < -depth {
                return Some((time, direction));
            }
            let (turnings, path) = (self.turnings.each_ref(), self.path);
            let swing = Swing { pieces: [&a, &b], turnings, path, time, end: self.duration };
            time = Some(time + swing.safe_delay(direction, depth + self.noise))
                .filter(|&it| it < self.duration)?;
            *spare = spare.checked_sub(1)?;
        }
    }

    /// How deep each one's pieces have their centres inside the other's outline, where no edge may be near.
    fn burials(&self, time: f64) -> impl Iterator<Item = f64> {
        let ([anchor, mover], offset) = (&self.figures, self.path.position_at(time));
        let nestings = [(anchor, mover, offset), (mover, anchor, -offset)].into_iter();
        nestings.filter(|(outer, ..)| outer.is_outline).flat_map(|(outer, inner, offset)| {
            let pieces = inner.pieces.iter().filter(|piece| !piece.is_wall);
            pieces.filter_map(move |piece| outer.depth_of(offset + piece.centre()))
        })
    }

    /// The pairs of pieces that may come within `distance`.
    fn pieces_within(&self, distance: f64) -> impl Iterator<Item = [&Piece<V>; 2]> {
        let ([anchor, mover], places) = (&self.figures, places(&self.path, self.duration));
        let swings = self.turnings.map(|turning| turning.swing(self.duration));
        let sway = swings[0] * anchor.bounds.max.upper(-anchor.bounds.min).length();
        mover.pieces.iter().flat_map(move |b| {
            let covered = swung(b, swings[1]).swept(&places).grown(distance);
            let near = anchor.pieces_near(covered.grown(sway));
            near.filter(move |a| swung(a, swings[0]).overlaps(&covered)).map(move |a| [a, b])
        })
    }
}

/// A box around a piece whose corners move by up to `swing` times their distance from the origin.
fn swung<V: Vector>(piece: &Piece<V>, swing: f64) -> Aabb<V> {
    if swing > 0.0 { piece.bounds.grown(swing * piece.arm()) } else { piece.bounds }
}
