//! What lies around a body at one instant.
//!
//! This looks at third bodies, so it is asked when an event comes up or in a solve, never in a prediction.

use crate::broad_phase::{Bounds, BroadPhase};
use crate::dynamics::state::{BodyId, Contact, Kind, RigidBody, State};
use crate::geometry::{Junction, PairQuery, SubShape, Vector};

/// The solids around the bodies at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a, V: Vector> {
    pub state: &'a State<V>,
    /// A solve runs without one, and knows only the ground that a body is paired with.
    pub broad_phase: Option<&'a BroadPhase<V>>,
    pub now: f64,
}

impl<'a, V: Vector> Surroundings<'a, V> {
    pub fn in_solve(state: &'a State<V>, now: f64) -> Self {
        Self { state, broad_phase: None, now }
    }

    pub fn is_in_solve(&self) -> bool {
        self.broad_phase.is_none()
    }

    /// The place where a `pair` touches along `normal`, with every piece that adjoins it there.
    pub fn junction<'q>(
        &self,
        (pair, query): ([BodyId; 2], &'q PairQuery<'a, V>),
        subshape: SubShape,
        normal: V,
        within: f64,
    ) -> Junction<'q, 'a, V> {
        let (state, within) = (self.state, within + query.rounding.margin);
        let mut junction = Junction::new(query, subshape, normal, within);
        for side in 0..2 {
            let (solid, id) = (pair[side], pair[1 - side]);
            if !junction.is_at_rim(side) || !may_catch(&state.bodies[id], &state.bodies[solid]) {
                continue;
            }
            let mut others = self.adjoin_neighbours(&mut junction, pair, side, within);
            others.push(solid);
            for beside in
                state.contacts.of_body(id).filter(|it| query.has_sliver() && others.contains(&it.other(id)))
            {
                let sign = beside.sign_for(id) * [1.0, -1.0][side];
                junction.known.extend(beside.contacts.iter().map(|contact| contact.normal * sign));
            }
        }
        junction
    }

    /// Gives a junction the pieces of other solids that make one surface with that on one `side`. Returns the solids that it has tried.
    fn adjoin_neighbours(
        &self,
        junction: &mut Junction<'_, 'a, V>,
        pair: [BodyId; 2],
        side: usize,
        within: f64,
    ) -> Vec<BodyId> {
        let (state, solid, id) = (self.state, pair[side], pair[1 - side]);
        // Solids that can be moved do so only where their faces are flush. Elsewhere they are together by chance.
        let faces = (state.bodies[solid].kind == Kind::Dynamic).then(|| junction.faces(side));
        if faces.as_ref().is_some_and(|faces| faces.is_empty()) {
            return Vec::new();
        }
        let mut others = self.solids_near(id, within);
        others.retain(|&other| other != solid && stays_with(&state.bodies[other], &state.bodies[solid]));
        for &other in &others {
            self.for_touching_parts([other, id], within, |_, beside, subshape| {
                let (beside, subshape) = match side {
                    0 => (*beside, subshape),
                    _ => (state.query([id, other], self.now), beside.swapped(subshape)),
                };
                let is_flush = |&face: &V| beside.is_flush(side, subshape, face);
                if faces.as_ref().is_none_or(|faces| faces.iter().any(is_flush)) {
                    junction.adjoin(side, &beside, subshape);
                }
            });
        }
        others
    }

    /// Visits each sub-shape of each solid that is `within` a distance of a body, in rank order. The
    /// query has the solid first, so that its normals point at the body.
    pub fn for_touching(
        &self,
        id: BodyId,
        within: f64,
        mut visit: impl FnMut(BodyId, &PairQuery<'a, V>, SubShape),
    ) {
        for other in self.solids_near(id, within) {
            self.for_touching_parts([other, id], within, &mut visit);
        }
    }

    /// Those that may be, in rank order.
    fn solids_near(&self, id: BodyId, within: f64) -> Vec<BodyId> {
        let (Self { state, now, .. }, mut nearby) = (*self, Vec::new());
        let (bodies, body) = (&state.bodies, &state.bodies[id]);
        if let Some(broad_phase) = self.broad_phase {
            let reach = body.collider.bounds().moved(body.path_from(now).position).grown(within);
            let (reach, bounds_of) = (Bounds::around(&reach), |it: &RigidBody<V>| {
                it.collider.bounds().moved(it.path_from(now).position)
            });
            broad_phase.query(&reach, &mut nearby);
            // How loose the index's boxes are must not show.
            nearby.retain(|&other| Bounds::around(&bounds_of(&bodies[other])).overlaps(&reach));
            nearby
                .extend((0..).zip(bodies.all()).take_while(|(_, body)| body.is_wall()).map(|(wall, _)| wall));
        } else {
            nearby.extend(
                state.contacts.of_body(id).map(|pair| pair.other(id)).filter(|&it| !bodies[it].is_movable()),
            );
        }
        nearby.retain(|&other| {
            other != id
                && state.interact([other, id])
                && !body.passes_through(&bodies[other])
                && !state.is_pierced([other, id])
        });
        nearby.sort_unstable_by_key(|&other| bodies[other].rank);
        nearby.dedup();
        nearby
    }

    /// Visits those of just one solid, which comes first. It leaves out what is being passed through.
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

    /// The `depth` at which a pair may come to a seam; or the `heap_depth`, if it is on the ground and has been in a heap.
    pub fn depth_at_seams(&self, pair: [BodyId; 2], [depth, heap_depth]: [f64; 2]) -> f64 {
        let is_deep = |id: BodyId| {
            let mut contacts = self.state.contacts.of_body(id).flat_map(|it| &it.contacts);
            self.state.bodies[id].is_movable() && contacts.any(Contact::is_deep)
        };
        let has_been_in_heap = || self.state.regime(pair).is_heap() || pair.into_iter().any(is_deep);
        if self.state.has_ground(pair) && has_been_in_heap() { heap_depth } else { depth }
    }

    /// The greatest depth to which either body is inside anything.
    pub fn sinking(&self, pair: [BodyId; 2]) -> f64 {
        let mut deepest: f64 = 0.0;
        for id in pair.into_iter().filter(|&id| self.state.bodies[id].is_movable()) {
            self.for_touching(id, 0.0, |_, query, subshape| {
                deepest = deepest.max(-query.separation(subshape, 0.0).gap - query.rounding.margin);
            });
        }
        deepest
    }
}

/// Whether a `body` may meet a seam between `solid` and another. What tumbles through the air is level with
/// another only by chance.
pub(super) fn may_catch<V: Vector>(body: &RigidBody<V>, solid: &RigidBody<V>) -> bool {
    let tumbles = solid.is_movable() && solid.spins() && !solid.supported;
    body.is_movable() && !(solid.is_ball() || solid.is_wall() || tumbles)
}

/// Whether `other` can make one surface with `solid`. What may move away covers nothing that stays.
fn stays_with<V: Vector>(other: &RigidBody<V>, solid: &RigidBody<V>) -> bool {
    let moves_alike = other.path.velocity == solid.path.velocity && !other.spins() && !solid.spins();
    solid.kind == Kind::Dynamic || (other.kind != Kind::Dynamic && moves_alike)
}
