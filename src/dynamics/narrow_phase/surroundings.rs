//! What lies around a body at one instant.
//!
//! This looks at third bodies, so it is asked when an event comes up, never in a prediction.

use crate::broad_phase::{Bounds, BroadPhase};
use crate::dynamics::state::{BodyId, State};
use crate::geometry::{PairQuery, SubShape, Vector};

/// The solids around the bodies at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a, V: Vector> {
    pub state: &'a State<V>,
    pub broad_phase: &'a BroadPhase<V>,
    pub now: f64,
}

impl<'a, V: Vector> Surroundings<'a, V> {
    /// Visits each sub-shape of each solid that is `within` a distance of a body, in rank order. The
    /// query has the solid first, so that its normals point at the body.
    pub fn for_touching(
        &self,
        id: BodyId,
        within: f64,
        mut visit: impl FnMut(BodyId, &PairQuery<'a, V>, SubShape),
    ) {
        let (Self { state, now, .. }, mut nearby) = (*self, Vec::new());
        let (bodies, body) = (&state.bodies, &state.bodies[id]);
        let reach = body.collider.bounds().moved(body.path_from(now).position).grown(within);
        self.broad_phase.query(&Bounds::around(&reach), &mut nearby);
        nearby.extend((0..).zip(bodies.all()).take_while(|(_, body)| body.is_wall()).map(|(wall, _)| wall));
        nearby.retain(|&other| {
            other != id && state.interact([other, id]) && !body.passes_through(&bodies[other])
        });
        nearby.sort_unstable_by_key(|&other| bodies[other].rank);
        nearby.dedup();
        nearby.into_iter().for_each(|other| self.for_touching_parts([other, id], within, &mut visit));
    }

    /// The same for just one solid, which comes first. It leaves out what is being passed through.
    fn for_touching_parts(
        &self,
        pair: [BodyId; 2],
        within: f64,
        mut visit: impl FnMut(BodyId, &PairQuery<'a, V>, SubShape),
    ) {
        let query = self.state.query(pair, self.now);
        query.for_subshapes_near(0.0, 0.0, within, |subshape| {
            let is_passing = || {
                let (pair, subshape) = self.in_rank_order(pair, &query, subshape);
                self.state.record(pair).is_some_and(|known| known.passing.contains(&subshape))
            };
            if query.separation(subshape, 0.0).gap <= within && !(self.state.is_one_way(pair) && is_passing())
            {
                visit(pair[0], &query, subshape);
            }
        });
    }

    /// The pair and a sub-shape of its `query`, as the contact graph knows them.
    pub fn in_rank_order(
        &self,
        pair: [BodyId; 2],
        query: &PairQuery<'_, V>,
        subshape: SubShape,
    ) -> ([BodyId; 2], SubShape) {
        let ranked = self.state.bodies.in_rank_order(pair);
        (ranked, if ranked == pair { subshape } else { query.swapped(subshape) })
    }

    /// The greatest depth to which either body is inside anything.
    pub fn sinking(&self, pair: [BodyId; 2]) -> f64 {
        let mut deepest: f64 = 0.0;
        for id in pair.into_iter().filter(|&id| self.state.bodies[id].is_movable()) {
            self.for_touching(id, 0.0, |_, query, subshape| {
                deepest = deepest.max(-query.separation(subshape, 0.0).gap);
            });
        }
        deepest
    }
}
