//! The boxes around the bodies' paths.

use smallvec::SmallVec;

use super::mover::PIECE_WIDTHS;
use super::{Bounds, Mover, Workers};
use crate::geometry::Vector;

/// The most pieces that one path starts a tick with.
const MAX_PIECES: f64 = 32.0;

/// Bodies looked at to find the typical width, and the typical travel.
const SAMPLES: usize = 31;

/// So that it holds most deflections too, a moving body's box reaches this many times the typical travel every way from its
/// start. That is at most this share of the typical width, times the root of the ticks, since each pair within it costs time and memory.
const SKIN_OF_TRAVEL: f64 = 1.3;
const SKIN_OF_WIDTH: f64 = 0.13;

/// It reaches this share of that skin beyond the rest of the path.
const MARGIN_OF_SKIN: f64 = 0.2;

/// What happens to paths while their boxes last.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paths {
    /// Nothing. One too long for [`MAX_PIECES`] gets longer pieces.
    Final,
    /// Hits may change them, so boxes have a skin that follows the typical `travel` in a `tick`. A long path is
    /// bounded for just one tick, and of one that is too long even so, only the first piece is.
    Open { tick: f64, travel: f64 },
}

/// The ids that one share of the bodies has sorted out.
#[derive(Default)]
struct Share {
    moving: Vec<u32>,
    standing: Vec<u32>,
    /// Those whose paths may be long.
    long: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Swept<V: Vector> {
    /// A box for each body, then one for each further piece of a long path.
    pub boxes: Vec<Bounds<V>>,
    /// The boxes that move, are fresh, or are not as they were at the last sweep; in order.
    pub moving: Vec<u32>,
    /// Bodies whose pieces end early, and when.
    pub unfinished: Vec<(u32, f64)>,
    /// Those that are bounded for just one tick.
    pub fast: Vec<u32>,
    pub typical_width: f64,
    /// How far a moving box reaches beyond its body: as its path begins, and all along it.
    pub skin: [f64; 2],
    /// The body of each further piece.
    owners: Vec<u32>,
    shares: Vec<Share>,
}

impl<V: Vector> Swept<V> {
    /// Bodies that stand in these boxes.
    pub fn standing_in(boxes: Vec<Bounds<V>>) -> Self {
        let typical_width = median(boxes.len(), |id| Some(f64::from(boxes[id].greatest_width())));
        Self { boxes, typical_width: typical_width.unwrap_or(f64::INFINITY), ..Self::default() }
    }

    /// Bounds the `listed` ones of `count` bodies anew, over `duration`. The list is in order.
    pub fn update(
        &mut self,
        count: usize,
        listed: &[u32],
        [duration, typical_width]: [f64; 2],
        paths: Paths,
        mover: &(impl Fn(u32) -> Option<Mover<V>> + Sync),
    ) {
        let skin = match paths {
            Paths::Open { tick, travel } => {
                let ticks = duration / tick;
                (SKIN_OF_TRAVEL * travel * ticks).min(SKIN_OF_WIDTH * typical_width * ticks.sqrt())
            }
            Paths::Final => 0.0,
        };
        self.skin = [skin, MARGIN_OF_SKIN * skin];
        self.typical_width = typical_width;
        self.boxes.truncate(self.bodies());
        self.boxes.resize(count, Bounds::empty());
        self.bound_whole_paths(listed, duration, self.skin, mover);
        self.cut_long_paths(duration, paths, mover);
    }

    fn bound_whole_paths(
        &mut self,
        listed: &[u32],
        duration: f64,
        skin: [f64; 2],
        mover: &(impl Fn(u32) -> Option<Mover<V>> + Sync),
    ) {
        let (workers, least_piece) = (Workers::for_bodies(listed.len()), PIECE_WIDTHS * self.typical_width);
        self.shares.resize_with(workers.shares(), Share::default);
        // The first share fills the whole list's buffer, which spares one thread a copy.
        std::mem::swap(&mut self.moving, &mut self.shares[0].moving);
        for Share { moving, standing, long } in &mut self.shares {
            [moving, standing, long].into_iter().for_each(Vec::clear);
        }
        let shares = workers.share_out(&mut self.boxes, listed).zip(&mut self.shares);
        workers.run(shares, |((first, boxes, ids), share)| {
            for &id in ids {
                let bounds = &mut boxes[id as usize - first];
                match mover(id) {
                    Some(mover) if !mover.stands() => {
                        *bounds = mover.loose_bounds(duration, skin);
                        share.moving.push(id);
                        if mover.travel(duration) > least_piece && !bounds.is_empty() {
                            share.long.push(id);
                        }
                    }
                    standing => {
                        let now = standing.map_or(Bounds::empty(), |mover| mover.bounds(0.0));
                        share.moving.extend((std::mem::replace(bounds, now) != now).then_some(id));
                        share.standing.push(id);
                    }
                }
            }
        });
        std::mem::swap(&mut self.moving, &mut self.shares[0].moving);
        self.shares[1..].iter().for_each(|share| self.moving.extend(&share.moving));
    }

    fn cut_long_paths(&mut self, duration: f64, paths: Paths, mover: &impl Fn(u32) -> Option<Mover<V>>) {
        self.owners.clear();
        self.unfinished.clear();
        self.fast.clear();
        let tick = if let Paths::Open { tick, .. } = paths { tick } else { duration };
        let long = self.shares.iter().flat_map(|share| &share.long);
        for (id, mover) in long.filter_map(|&id| Some((id, mover(id)?))) {
            if !mover.is_long(duration, self.typical_width) {
                continue;
            }
            self.fast.push(id);
            let wanted = mover.pieces(tick, self.typical_width).ceil().max(1.0);
            let (pieces, span) = if wanted > MAX_PIECES && paths != Paths::Final {
                self.unfinished.push((id, tick / wanted));
                (1.0, tick / wanted)
            } else {
                (wanted.min(MAX_PIECES), tick / wanted.min(MAX_PIECES))
            };
            self.boxes[id as usize] = mover.bounds(span);
            for piece in 1..pieces as u32 {
                self.moving.push(self.boxes.len() as u32);
                self.boxes.push(mover.after(span * f64::from(piece)).bounds(span));
                self.owners.push(id);
            }
        }
    }

    /// The listed bodies that stand still or are absent.
    pub fn standing(&self) -> impl Iterator<Item = u32> + Clone {
        self.shares.iter().flat_map(|share| share.standing.iter().copied())
    }

    #[inline]
    pub fn bodies(&self) -> usize {
        self.boxes.len() - self.owners.len()
    }

    pub fn further_pieces(&self) -> usize {
        self.owners.len()
    }

    pub fn has_pieces(&self) -> bool {
        !self.owners.is_empty()
    }

    /// The body of a box.
    #[inline]
    pub fn owner(&self, box_id: u32) -> u32 {
        (box_id as usize).checked_sub(self.bodies()).map_or(box_id, |piece| self.owners[piece])
    }
}

/// That of a few of `count` bodies. With no width to go by it is infinite, so that no path is cut.
pub(super) fn typical_width<V: Vector>(count: usize, mover: impl Fn(u32) -> Option<Mover<V>>) -> f64 {
    median(count, |id| Some(mover(id as u32)?.width())).unwrap_or(f64::INFINITY)
}

/// The median of a few of `count` values, if it is above zero.
pub(super) fn median(count: usize, value: impl Fn(usize) -> Option<f64>) -> Option<f64> {
    let sampled = (0..count).step_by(count.div_ceil(SAMPLES).max(1)).filter_map(value);
    let mut values: SmallVec<[f64; 32]> = sampled.collect();
    values.sort_unstable_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied().filter(|&value| value > 0.0)
}
