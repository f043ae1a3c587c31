//! Which bodies and contacts one solve takes in.
//!
//! An island is all the dynamic bodies that rest on each other. A solve takes in the whole of one,
//! with two exceptions. In a pile it stops a few contacts from what is awake or disturbed. At a hub, such
//! as a raft, a blow goes on only to the ground.

use crate::dynamics::narrow_phase::{measure, measure_points};
use crate::dynamics::state::{BodyId, Footing, PairId, State, Unsettled};
use crate::geometry::{Path, Vector};

/// An island is a pile, too costly to solve exactly, if it has more than this many curved contacts and
/// independent loops of contacts, taken together.
const PILE: usize = 32;

/// A body with more pairs than this is a hub, unless it can turn.
const HUB_PAIRS: usize = 32;

const NOWHERE: u32 = u32::MAX;

/// How far a solve goes.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    /// How many contacts from a disturbed body, in a pile.
    pub depth: u32,
    pub past_hubs: bool,
}

impl Reach {
    pub const NEAR: Self = Self { depth: 0, past_hubs: false };
    pub const AWAKE: Self = Self { depth: 1, past_hubs: true };
    pub const WHOLE: Self = Self { depth: u32::MAX, past_hubs: true };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Moved by the solve, with all of its contacts.
    Free,
    /// Moved by the solve, in the hope that it ends as it was and its other contacts need not know.
    Hub,
    /// Part of a pile beyond the reach, which keeps its path.
    Border,
    /// Immovable.
    Ground,
}

#[derive(Clone, Copy)]
pub(super) struct Member<V> {
    pub id: BodyId,
    pub role: Role,
    /// From now.
    pub path: Path<V>,
    /// How many contacts it is from a disturbed body.
    depth: u32,
}

impl<V> Member<V> {
    pub fn moves(&self) -> bool {
        matches!(self.role, Role::Free | Role::Hub)
    }
}

/// One contact of the island.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub pair: PairId,
    /// Its place among the pair's contacts.
    pub index: usize,
    /// Places among the members.
    pub members: [u32; 2],
    pub gap: f64,
}

#[derive(Default)]
pub(super) struct Island<V> {
    pub members: Vec<Member<V>>,
    pub joints: Vec<Joint>,
    pub now: f64,
    pub is_pile: bool,
    /// Of the whole island; for a pile with a border, as that was last known.
    pub mass: f64,
    /// Of the members that move.
    pub moving_mass: f64,
}

/// By body id, its place among the members of the island that is being gathered.
pub(super) type Places = Vec<u32>;

impl<V: Vector> Island<V> {
    /// Becomes the island around `seed`, with each contact measured at its time `now`.
    pub fn gather(&mut self, state: &mut State<V>, places: &mut Places, seed: BodyId, reach: Reach) {
        places.resize(state.bodies.all().len(), NOWHERE);
        self.members.clear();
        self.joints.clear();
        self.place_of(state, places, seed, 0, reach);
        let mut next = 0;
        while let Some(member) = self.members.get(next) {
            if member.moves() {
                self.add_contacts(state, places, next as u32, reach);
            }
            next += 1;
        }
        self.members.iter().for_each(|member| places[member.id as usize] = NOWHERE);

        let (mut moving, mut mass, mut pile_mass) = (0, 0.0, 0.0f64);
        for member in &self.members {
            if member.moves() {
                (moving, mass) = (moving + 1, mass + state.bodies.mass(member.id));
            } else if member.role == Role::Border {
                pile_mass = pile_mass.max(state.contacts.nodes[member.id as usize].pile_mass);
            }
        }
        let is_inside =
            |joint: &Joint| joint.members.iter().all(|&place| self.members[place as usize].moves());
        let (mut inside, mut curved): (usize, usize) = (0, 0);
        for patch in self.patches(state) {
            let footing = state.contacts[patch[0].pair].contacts[patch[0].index].footing;
            inside += usize::from(is_inside(&patch[0]));
            curved +=
                usize::from(footing == Footing::Curved || (footing == Footing::Point && patch.len() == 1));
        }
        self.is_pile = pile_mass > 0.0 || (inside + 1).saturating_sub(moving) + curved > PILE;
        (self.mass, self.moving_mass) = (pile_mass.max(mass), mass);
    }

    /// The joints, with those together that are the points of one sub-shape.
    #[inline]
    pub fn patches<'a>(&'a self, state: &'a State<V>) -> impl Iterator<Item = &'a [Joint]> {
        let subshape = |joint: &Joint| state.contacts[joint.pair].contacts[joint.index].subshape;
        self.joints.chunk_by(move |a, b| a.pair == b.pair && subshape(a) == subshape(b))
    }

    /// The members that the solve moves.
    pub fn moving(&self) -> impl Iterator<Item = &Member<V>> {
        self.members.iter().filter(|member| member.moves())
    }

    pub fn has(&self, role: Role) -> bool {
        self.members.iter().any(|member| member.role == role)
    }

    /// Adds a member's contacts, but for those that a member before it has added.
    fn add_contacts(&mut self, state: &mut State<V>, places: &mut Places, place: u32, reach: Reach) {
        let Member { id, role, depth, .. } = self.members[place as usize];
        for turn in 0.. {
            let node = &state.contacts.nodes[id as usize];
            let Some(&pair) = if role == Role::Hub { &node.grounds[..] } else { &node.pairs[..] }.get(turn)
            else {
                break;
            };
            let (bodies, other) = (state.contacts[pair].bodies, state.contacts[pair].other(id));
            let known = places[other as usize];
            if known < place && self.members[known as usize].role == Role::Free {
                continue;
            }
            if state.contacts[pair].contacts.first().is_some_and(|contact| contact.footing.is_point()) {
                measure_points(state, pair, self.now);
                // If no point bears any more, the other body must still hear of it.
                self.place_of(state, places, other, depth + 1, reach);
            }
            for index in 0..state.contacts[pair].contacts.len() {
                if state.contacts[pair].contacts[index].footing.bears() {
                    let across = self.place_of(state, places, other, depth + 1, reach);
                    let members = if bodies[0] == id { [place, across] } else { [across, place] };
                    let [a, b] = members.map(|place| self.members[place as usize].path.position);
                    self.joints.push(Joint {
                        pair,
                        index,
                        members,
                        gap: measure(state, pair, index, state.offset(bodies, b - a), self.now),
                    });
                }
            }
        }
    }

    /// A body's place among the members, which it joins if need be.
    #[inline]
    fn place_of(
        &mut self,
        state: &State<V>,
        places: &mut Places,
        id: BodyId,
        depth: u32,
        reach: Reach,
    ) -> u32 {
        if places[id as usize] == NOWHERE {
            let (body, node) = (&state.bodies[id], &state.contacts.nodes[id as usize]);
            let depth = if node.unsettled == Unsettled::No { depth } else { 0 };
            let role = if !body.is_movable() {
                Role::Ground
            } else if depth > reach.depth && node.pile_mass > 0.0 {
                Role::Border
            } else if !(reach.past_hubs || body.can_turn())
                && node.pairs.len() > HUB_PAIRS
                && node.unsettled < Unsettled::Supports
            {
                Role::Hub
            } else {
                Role::Free
            };
            places[id as usize] = self.members.len() as u32;
            self.members.push(Member { id, role, path: body.path_from(self.now), depth });
        }
        places[id as usize]
    }
}
