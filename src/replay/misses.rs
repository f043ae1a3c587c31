//! Where bodies would have been at a tick's end, but for an event that tunnels.

use hecs::Entity;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::geometry::Vector;
use crate::sim::{Event, EventKind, Leg, LegStart};

/// The rest of one body's tick, had it kept to the path that it was on.
#[derive(Debug, Serialize)]
pub(super) struct Miss {
    /// Its place among the film's bodies.
    body: usize,
    /// The three control points of the parabola.
    arc: [Vec<f64>; 3],
    /// At the tick's end, for a body that can turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<Vec<f64>>,
}

/// The events of a tick that tunnel.
#[derive(Default)]
pub(super) struct Tunnels {
    /// Each with its time, its bodies, and the number of hits before it.
    events: Vec<(f64, [Entity; 2], u32)>,
    hits: u32,
}

impl Tunnels {
    pub fn see<V>(&mut self, event: &Event<V>) {
        let pair = event.pair().filter(|_| event.tunnels());
        self.events.extend(pair.map(|pair| (event.time, [pair.a.entity, pair.b.entity], self.hits)));
        self.hits += u32::from(matches!(event.kind, EventKind::Hit { .. }));
    }

    /// For each event, the misses of its bodies that move, given the `legs` of a tick that ends at `end`.
    pub fn misses<V: Vector>(
        self,
        legs: &[Leg<V>],
        end: f64,
        role: impl Fn(Entity) -> Option<usize>,
    ) -> Vec<Vec<Miss>> {
        let parties = self.events.iter().flat_map(|(_, pair, _)| *pair);
        let mut by_body = FxHashMap::from_iter(parties.map(|body| (body, Vec::new())));
        // Time alone cannot order the legs of one instant, so each is dated by the hits that have been solved too.
        let mut solved = 0;
        for leg in legs {
            if let LegStart::Hit { together: [_, after], .. } = leg.start {
                solved = after;
            }
            by_body.entry(leg.body).and_modify(|own| own.push((leg, solved)));
        }
        let miss = |body: Entity, time: f64, hits: u32| {
            let own = &by_body[&body];
            let earlier = own.partition_point(|(leg, solved)| leg.time <= time && *solved <= hits);
            Miss::of(role(body)?, own[..earlier].last()?.0, [time, end])
        };
        let misses = |&(time, pair, hits): &(f64, [Entity; 2], u32)| {
            pair.into_iter().filter_map(|body| miss(body, time, hits)).collect()
        };
        self.events.iter().map(misses).collect()
    }
}

impl Miss {
    /// `None` if the body stands still on this `leg`.
    fn of<V: Vector>(body: usize, leg: &Leg<V>, [time, end]: [f64; 2]) -> Option<Self> {
        let path = leg.path.after(time - leg.time);
        let arc = [
            path.position,
            path.position + path.velocity * (0.5 * (end - time)),
            path.position_at(end - time),
        ];
        let rotation = leg.spin.map(|spin| spin.rotation_at(end - leg.time).numbers().to_vec());
        let moves = !path.is_still() || leg.spin.is_some_and(|spin| !spin.is_still());
        moves.then(|| Self { body, arc: arc.map(|point| point.components().to_vec()), rotation })
    }

    /// How many numbers it has.
    pub fn numbers(&self) -> usize {
        1 + self.arc.iter().chain(&self.rotation).map(Vec::len).sum::<usize>()
    }
}
