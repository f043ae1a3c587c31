//! Finding the pairs to forecast: all at the tick's start, and one body's after its path changes.

use super::Engine;
use super::queue::{Forecast, Happening};
use super::roster::{Id, Slot};
use crate::broad_phase::{Bounds, Mover, Overlong, Workers};
use crate::geometry::{Path, Vector, plainly_miss};

/// Pairs are sifted this many at a time, so that those kept are still in cache.
const SIFT: usize = 64;

impl<V: Vector> Engine<V> {
    /// Runs the broad phase, and returns how many pairs it proposed.
    pub(super) fn propose_pairs(&mut self) -> usize {
        let (slots, horizon) = (&self.roster.slots, self.clock.horizon());
        self.broad_phase.sweep(slots.len(), horizon, Overlong::Defer, |id| {
            let slot = &slots[id];
            (slot.present && !slot.is_wall()).then(|| mover(slot, slot.path, horizon))
        });
        self.broad_phase.pairs().len()
    }

    /// Fills the queue from the proposed pairs, the arena's walls and the links.
    pub(super) fn forecast_all(&mut self) {
        let mut batches = std::mem::take(&mut self.forecasts);
        let (workers, pairs) = (Workers::for_bodies(self.slot_count()), self.broad_phase.pairs());
        batches.resize_with(1 + workers.shares(), Vec::new);
        batches.iter_mut().for_each(Vec::clear);
        let (unproposed, shares) = batches.split_at_mut(1);
        let share_out = || {
            workers.run(pairs.chunks(workers.share_length(pairs.len())).zip(shares), |(pairs, batch)| {
                for pairs in pairs.chunks(SIFT) {
                    pairs.as_flattened().iter().for_each(|&id| self.roster.warm_slot(id));
                    let mut run = [[0; 2]; SIFT];
                    run[..pairs.len()].copy_from_slice(pairs);
                    let kept = self.sift(&mut run[..pairs.len()], |pair| pair);
                    batch.extend(run[..kept].iter().filter_map(|&pair| self.forecast_proposed(pair)));
                }
            })
        };

        workers.join(|| self.forecast_unproposed(&mut unproposed[0]), share_out);
        self.queue.start(&batches);
        self.forecasts = batches;
    }

    /// Forecasts what the broad phase does not propose: walls, links and the ends of pieces.
    fn forecast_unproposed(&self, forecasts: &mut Vec<Forecast<V>>) {
        if let Some(room) = self.room {
            for (id, bounds) in self.broad_phase.boxes_leaving(&room) {
                forecasts.extend(
                    walls_reached(bounds, &room).filter_map(|wall| self.forecast_proposed([id, wall])),
                );
            }
        }
        forecasts.extend(self.links.all().filter_map(|link| self.forecast_linked(link)));
        forecasts.extend(
            self.broad_phase
                .unfinished()
                .iter()
                .map(|&(id, time)| self.reminder(id, time, Happening::SweepOn)),
        );
    }

    /// Forecasts a body's new path against everything.
    pub(super) fn sweep_again(&mut self, id: Id) {
        for &link in self.links.of_body(id) {
            if let Some(forecast) = self.forecast_linked(&self.links[link]) {
                self.queue.push(forecast);
            }
        }
        self.sweep_on(id);
    }

    /// Indexes the next piece of a body's path, and forecasts what it may meet there.
    ///
    /// Two bodies that meet are both in indexed pieces at that moment, so whichever was indexed
    /// later finds the other. Pieces double in length, so that any speed takes few.
    pub(super) fn sweep_on(&mut self, id: Id) {
        let (now, slot) = (self.clock.now, &self.roster[id]);
        let remaining = (self.clock.horizon() - now).max(0.0);
        // However fast the body, time must move on.
        let least = (now - slot.since).max(now.next_up() - now);
        let mover = mover(slot, slot.path_from(now), self.clock.horizon());
        let (bounds, duration) = self.broad_phase.reroute(id, &mover, [least, remaining], &mut self.nearby);
        if duration < remaining {
            self.queue.push(self.reminder(id, now + duration, Happening::SweepOn));
        }
        if let Some(room) = self.room.filter(|room| !room.surrounds(&bounds)) {
            self.nearby.extend(walls_reached(&bounds, &room));
        }
        let mut nearby = std::mem::take(&mut self.nearby);
        let kept = self.sift(&mut nearby, |other| [id, other]);
        for &other in &nearby[..kept] {
            if let Some(forecast) = self.forecast_proposed([id, other]) {
                self.queue.push(forecast);
            }
        }
        self.nearby = nearby;
    }

    /// Moves to the front the items whose pairs are not plain misses, and counts them. With no
    /// branch to wait for, the processor fetches the bodies of several pairs at once.
    #[inline(always)]
    fn sift<T: Copy>(&self, items: &mut [T], pair_of: impl Fn(T) -> [Id; 2]) -> usize {
        let (horizon, mut kept) = (self.clock.horizon(), 0);
        for index in 0..items.len() {
            let [a, b] = pair_of(items[index]).map(|id| &self.roster[id]);
            let start = if a.since > b.since { a.since } else { b.since };
            items[kept] = items[index];
            kept += usize::from(!plainly_miss(
                [&a.collider, &b.collider],
                [a.path_from(start), b.path_from(start)],
                horizon - start,
                a.fresh | b.fresh,
            ));
        }
        kept
    }

    /// A forecast about one body.
    pub(super) fn reminder(&self, id: Id, time: f64, happening: Happening<V>) -> Forecast<V> {
        Forecast::new(self.clock.moment(time), happening, [id; 2], [&self.roster[id]; 2], 0)
    }
}

#[inline(always)]
fn mover<V: Vector>(slot: &Slot<V>, path: Path<V>, horizon: f64) -> Mover<V> {
    Mover::on_path(slot.collider.bounds(), path, horizon, slot.fresh)
}

/// The ids of the walls that `bounds` reaches.
fn walls_reached<V: Vector>(bounds: &Bounds<V>, room: &Bounds<V>) -> impl Iterator<Item = Id> {
    let sides =
        (0..V::DIM).flat_map(|axis| [bounds.min[axis] <= room.min[axis], bounds.max[axis] >= room.max[axis]]);
    (0..).zip(sides).filter_map(|(wall, reached)| reached.then_some(wall))
}
