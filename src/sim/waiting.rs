//! Spawns whose place is taken.
//!
//! Those that would fill the same space stand in one line. What blocks the first blocks them all,
//! so a blocked line costs one try a tick, however long it is.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::pattern::NameIndex;
use super::{Body, Name, Pattern};
use crate::dynamics::state::BodyId;
use crate::geometry::{Vector, VectorExt};

/// A spawn's place in the order of trying. The lowest goes first.
pub(super) type Ticket = u64;

/// Never empty.
type Line = BTreeSet<Ticket>;

#[derive(Clone)]
pub(super) struct Waiter<V> {
    pub name: Name,
    pub body: Box<Body<V>>,
    /// The id made ready for it.
    pub id: BodyId,
}

#[derive(Clone, Default)]
pub(super) struct Waiting<V> {
    waiters: FxHashMap<Ticket, Waiter<V>>,
    by_name: NameIndex<Ticket>,
    /// By the bits of their position.
    lines: FxHashMap<[u64; 3], Vec<Line>>,
    /// The first of each line that has yet to be found blocked at this tick's end.
    untried: BTreeSet<Ticket>,
}

impl<V: Vector> Waiting<V> {
    pub fn begin_tick(&mut self) {
        self.untried = self.lines.values().flatten().filter_map(Line::first).copied().collect();
    }

    pub fn join(&mut self, ticket: Ticket, waiter: Waiter<V>) {
        let lines = self.lines.entry(spot(&waiter.body)).or_default();
        let is_alike = |first: &Ticket| are_blocked_alike(&self.waiters[first].body, &waiter.body);
        let place = lines.iter().position(|line| line.first().is_some_and(is_alike)).unwrap_or_else(|| {
            lines.push(Line::new());
            lines.len() - 1
        });
        lines[place].insert(ticket);
        self.untried.extend(lines[place].first().filter(|&&first| first == ticket));
        self.by_name.insert(&waiter.name, ticket);
        self.waiters.insert(ticket, waiter);
    }

    /// In no order.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.waiters.values().map(|waiter| &waiter.name)
    }

    /// Who is next to try at this tick's end.
    pub fn next_ticket(&self) -> Option<Ticket> {
        self.untried.first().copied()
    }

    /// Tries the next spawn, and gives it up if its place is clear.
    pub fn try_next(&mut self, is_blocked: impl FnOnce(BodyId) -> bool) -> Option<Waiter<V>> {
        let ticket = self.untried.pop_first()?;
        if is_blocked(self.waiters.get(&ticket)?.id) { None } else { self.leave(ticket) }
    }

    /// Drops the spawns that match `pattern`, and returns their ids.
    pub fn cancel(&mut self, pattern: &Pattern) -> Vec<BodyId> {
        let everyone = self.waiters.iter().map(|(&ticket, waiter)| (&waiter.name, ticket));
        let mut tickets = self.by_name.candidates(pattern, everyone);
        tickets.retain(|ticket| pattern.matches(&self.waiters[ticket].name));
        tickets.into_iter().filter_map(|ticket| Some(self.leave(ticket)?.id)).collect()
    }

    /// Takes a spawn out of its line, whose first then has a try.
    fn leave(&mut self, ticket: Ticket) -> Option<Waiter<V>> {
        let waiter = self.waiters.remove(&ticket)?;
        self.by_name.remove(&waiter.name, ticket);
        self.untried.remove(&ticket);
        let lines = self.lines.get_mut(&spot(&waiter.body))?;
        lines.retain_mut(|line| {
            if line.remove(&ticket) {
                self.untried.extend(line.first());
            }
            !line.is_empty()
        });
        if lines.is_empty() {
            self.lines.remove(&spot(&waiter.body));
        }
        Some(waiter)
    }
}

fn spot<V: Vector>(body: &Body<V>) -> [u64; 3] {
    body.position.to_3d().to_array().map(f64::to_bits)
}

/// Whether two bodies at one position overlap, and collide with, the same others.
fn are_blocked_alike<V: Vector>(a: &Body<V>, b: &Body<V>) -> bool {
    (&a.shape, a.rotation, a.kind, a.sensor, &a.layer, &a.ignores, &a.ignores_entities)
        == (&b.shape, b.rotation, b.kind, b.sensor, &b.layer, &b.ignores, &b.ignores_entities)
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, dvec2};

    use super::*;
    use crate::index::scatter::Scatter;

    /// A spawn needs one of a few berths, each a position and a size, and takes up room in it.
    #[test]
    fn lines_let_in_the_same_spawns_in_the_same_order_as_trying_each() {
        let (mut random, mut waiting) = (Scatter::new(1), Waiting::<DVec2>::default());
        let (mut queue, mut berths) = (Vec::<BodyId>::new(), Vec::<usize>::new());
        let name_of = |id: BodyId| Name::from(format!("b{id}"));
        for _ in 0..300 {
            waiting.begin_tick();
            for _ in 0..random.below(8) {
                let (id, berth) = (berths.len() as BodyId, random.below(6));
                let body = Body::ball(1.0 + (berth % 2) as f64).position(dvec2((berth / 2) as f64, 0.0));
                waiting.join(id.into(), Waiter { name: name_of(id), body: Box::new(body), id });
                queue.push(id);
                berths.push(berth);
            }
            let pattern = Pattern::from(format!("*{}", random.below(60)));
            let cancelled: Vec<BodyId> = queue.extract_if(.., |id| pattern.matches(&name_of(*id))).collect();
            assert_eq!(waiting.cancel(&pattern), cancelled);

            let [mut room, mut same_room] = [[(); 6].map(|()| random.below(4).saturating_sub(2)); 2];
            let enters = |room: &mut [usize; 6], id: BodyId| {
                let left = &mut room[berths[id as usize]];
                std::mem::replace(left, left.saturating_sub(1)) > 0
            };
            let (mut entered, mut tries) = (Vec::new(), 0);
            while waiting.next_ticket().is_some() {
                entered.extend(waiting.try_next(|id| !enters(&mut room, id)).map(|waiter| waiter.id));
                tries += 1;
            }
            assert_eq!(entered, queue.extract_if(.., |id| enters(&mut same_room, *id)).collect::<Vec<_>>());
            assert!(tries <= entered.len() + room.len());
        }
        assert!(queue.len() > 20);
    }
}
