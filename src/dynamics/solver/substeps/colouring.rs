//! Greedy graph colouring. Links of one colour share no body, so they can be solved side by side.

use std::ops::Range;

use super::batches::LANES;

/// A link that has rows.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub link: u32,
    pub bodies: [u32; 2],
    /// Its colour, and then the bits of its kind. Links can share a batch only if these agree.
    class: u32,
}

/// A kind of link has `BITS` bits, which say what rows it begins with.
#[derive(Default)]
pub(super) struct Colouring<const BITS: u32> {
    /// For each body, a bit for each colour that it has.
    taken: Vec<u64>,
    /// The links by class, and within that by their number of points, so that a batch has few empty rows.
    buckets: Vec<Vec<Seat>>,
    /// How many of those have been used, and then all of them in order.
    used: usize,
    order: Vec<Seat>,
}

impl<const BITS: u32> Colouring<BITS> {
    pub fn reset(&mut self, bodies: usize) {
        self.taken.clear();
        self.taken.resize(bodies, 0);
    }

    /// Gives a link the first colour that neither of its `bodies` has. One that is out of range cannot move, and has none.
    #[inline]
    pub fn add(&mut self, link: u32, bodies: [u32; 2], kind: u32, points: u32) {
        let of_body = |side: usize| self.taken.get(bodies[side] as usize).copied().unwrap_or(0);
        let taken = of_body(0) | of_body(1);
        for body in bodies {
            self.taken
                .get_mut(body as usize)
                .into_iter()
                .for_each(|own| *own |= !taken & taken.wrapping_add(1));
        }
        let class = taken.trailing_ones() << BITS | kind;
        let bucket = (class << 2 | (points.min(4) - 1)) as usize;
        if bucket >= self.used {
            self.used = bucket + 1;
            self.buckets.resize_with(self.buckets.len().max(self.used), Vec::new);
        }
        self.buckets[bucket].push(Seat { link, bodies, class });
    }

    /// Takes out the links in order, and the runs of them that make batches. Those for which no colour was left have one each.
    pub fn batches(&mut self) -> (&[Seat], impl Iterator<Item = Range<usize>>) {
        self.order.clear();
        for bucket in &mut self.buckets[..std::mem::take(&mut self.used)] {
            self.order.append(bucket);
        }
        let alike = self.order.chunk_by(|a, b| a.class == b.class && a.class >> BITS < u64::BITS);
        let lengths = alike.flat_map(|run| run.chunks(LANES)).map(<[Seat]>::len);
        (&self.order, lengths.scan(0, |next, length| Some(std::mem::replace(next, *next + length)..*next)))
    }
}
