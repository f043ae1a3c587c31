//! The contact graph: what is remembered about pairs that overlap or rest.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{BodyId, BodySet, Contact, JointSet, Kind, Regime, Step};
use crate::broad_phase::{IdSet, prefetch_whole};
use crate::geometry::{SubShape, Vector};

pub(crate) type PairId = u32;

/// The event that awaits its ending in the log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Open {
    Enter,
    Rest,
}

/// Whether a body's contacts must be solved again before time goes on, and why.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unsettled {
    #[default]
    No,
    /// Its velocity has jumped.
    Struck,
    /// What it rests on has changed.
    Supports,
    /// Its step is over, or it or a support has been changed from outside. Even a heap is then solved whole.
    Island,
}

#[derive(Clone, Default)]
pub(crate) struct ContactPair<V> {
    pub bodies: [BodyId; 2],
    /// A pair with nothing open lasts out the tick, so that its past is not predicted again.
    pub open: Option<Open>,
    /// Whether nobody in the pair can be pushed.
    pub passes_through: bool,
    /// Whether that is by a verdict, which holds until they have parted.
    pub is_pierced: bool,
    /// Whether a kinematic body is passing into the other for lack of room.
    pub crushed: bool,
    /// Several only where one has parts. A solve takes them out while it works on them.
    pub contacts: Vec<Contact<V>>,
    /// The sub-shapes that are passing through each other, since one is solid only from another side.
    pub passing: Vec<SubShape>,
    /// When in this tick it last logged a `leave`.
    pub left: Option<f64>,
    /// When it last changed.
    pub since: f64,
    /// Differs after each change. It is zero only in a vacant pair.
    pub revision: u32,
    /// Where each body lists it.
    places: [u32; 2],
}

/// One body's share of the graph.
#[derive(Clone, Default)]
pub(crate) struct Node<V> {
    pub pairs: SmallVec<[PairId; 6]>,
    /// Those of a dynamic body's pairs that began with one that is not, so that a raft finds them quickly.
    pub grounds: SmallVec<[PairId; 2]>,
    /// How many of its pairs have contacts, and how many joints it has.
    pub supports: u32,
    pub unsettled: Unsettled,
    pub asleep: bool,
    /// Seconds for which it has hardly moved, and how far it has moved and turned in those.
    pub calm: (f64, [V; 2]),
    pub regime: Regime,
    /// `None` if its leg has its true velocity, and holds to the tick's end.
    pub step: Option<Step<V>>,
}

#[derive(Clone, Default)]
pub(crate) struct ContactGraph<V> {
    pairs: Vec<ContactPair<V>>,
    vacant: Vec<PairId>,
    by_bodies: FxHashMap<[BodyId; 2], PairId>,
    /// By body id, as far as the highest that was ever paired.
    pub nodes: Vec<Node<V>>,
    revisions: u32,
    /// The bodies whose nodes have changed since they were last found asleep.
    stirred: IdSet,
    /// The pairs that have changed in this tick, or are crushed.
    revised: IdSet,
}

impl<V: Vector> ContactPair<V> {
    /// Whether it has anything to remember beyond this tick.
    #[inline]
    pub fn is_live(&self) -> bool {
        self.open.is_some() || self.crushed || !self.passing.is_empty()
    }

    /// Whether two solids that push each other were placed overlapping, and have yet to part.
    pub fn is_stuck(&self) -> bool {
        self.open == Some(Open::Enter) && !self.passes_through && !self.crushed
    }

    pub fn other(&self, id: BodyId) -> BodyId {
        self.bodies[usize::from(self.bodies[0] == id)]
    }

    /// 1 for the second body, which contact forces push along the normal, and -1 for the first.
    pub fn sign_for(&self, id: BodyId) -> f64 {
        if self.bodies[1] == id { 1.0 } else { -1.0 }
    }
}

impl<V: Vector> ContactGraph<V> {
    #[inline]
    pub fn find(&self, pair: [BodyId; 2], bodies: &BodySet<V>) -> Option<PairId> {
        pair.iter().all(|&id| bodies[id].paired).then(|| self.by_bodies.get(&pair).copied())?
    }

    /// The pairs that have changed in this tick, or just past the last one's end, and those that are crushed.
    pub fn revised(&self) -> impl Iterator<Item = &ContactPair<V>> {
        self.revised.ids().iter().map(|&id| &self[id]).filter(|pair| pair.revision != 0)
    }

    /// Visits the pairs of which one of some `ids` is the first body that moves.
    pub fn for_restless(&self, ids: &[BodyId], bodies: &BodySet<V>, mut visit: impl FnMut(&ContactPair<V>)) {
        let is_first =
            |id: BodyId, pair: &ContactPair<V>| pair.bodies[0] == id || !bodies[pair.bodies[0]].is_restless();
        for (turn, &id) in ids.iter().enumerate().take_while(|_| !self.by_bodies.is_empty()) {
            if self.ids_of_body(id).is_empty() || !bodies[id].is_restless() {
                continue;
            }
            self.prefetch(|ahead| ids.get(turn + ahead).copied());
            if let Some(&next) = ids.get(turn + 1) {
                let own = self.of_body(next).filter(|pair| pair.bodies[0] == next);
                own.flat_map(|pair| pair.contacts.first()).for_each(prefetch_whole);
            }
            self.of_body(id).filter(|pair| is_first(id, pair)).for_each(&mut visit);
        }
    }

    /// Starts to fetch the nodes of bodies that are so many places ahead, and then their pairs.
    #[inline(always)]
    pub fn prefetch(&self, coming: impl Fn(usize) -> Option<BodyId>) {
        coming(6).and_then(|id| self.nodes.get(id as usize)).into_iter().for_each(prefetch_whole);
        coming(3).into_iter().flat_map(|id| self.of_body(id)).for_each(prefetch_whole);
    }

    /// The bodies whose islands must be solved as a tick begins, which it marks as unsettled.
    pub fn unsettle_awake(&mut self, bodies: &BodySet<V>) -> Vec<BodyId> {
        let mut awake = self.stirred.take();
        awake.retain(|&id| {
            let (body, node) = (&bodies[id], &mut self.nodes[id as usize]);
            let is_due = body.rests() && (!node.asleep || node.unsettled != Unsettled::No);
            node.unsettled = if is_due { node.unsettled.max(Unsettled::Supports) } else { Unsettled::No };
            is_due
        });
        awake.iter().for_each(|&id| self.stirred.insert(id));
        awake
    }

    /// Likewise, those that move and have a joint or a turning contact whose direct step has yet to be finished.
    pub fn unsettle_unfinished(&mut self, bodies: &BodySet<V>, joints: &JointSet<V>) -> Vec<BodyId> {
        let is_unfinished = |contact: &Contact<V>| contact.turns() && contact.solved_at.is_some();
        let is_due = |&id: &BodyId| {
            !self.nodes[id as usize].regime.is_stepped()
                && bodies[id].rests()
                && !bodies[id].is_still()
                && (self.of_body(id).flat_map(|pair| &pair.contacts).any(is_unfinished)
                    || joints.of_body(id).iter().any(|&joint| joints[joint].load.is_unfinished))
        };
        let due: Vec<BodyId> = self.stirred.ids().iter().copied().filter(is_due).collect();
        due.iter().for_each(|&id| self.nodes[id as usize].unsettled = Unsettled::Supports);
        due
    }

    pub fn unsettled(&self) -> impl Iterator<Item = BodyId> {
        self.stirred.ids().iter().copied().filter(|&id| self.is_unsettled(id))
    }

    #[inline]
    pub fn of_body(&self, id: BodyId) -> impl Iterator<Item = &ContactPair<V>> {
        self.ids_of_body(id).iter().map(|&pair| &self[pair])
    }

    /// A body's pairs, by the rank of the other body.
    pub fn in_rank_order(&self, id: BodyId, bodies: &BodySet<V>) -> SmallVec<[PairId; 16]> {
        let mut pairs: SmallVec<[PairId; 16]> = self.ids_of_body(id).into();
        pairs.sort_unstable_by_key(|&pair| bodies[self[pair].other(id)].rank);
        pairs
    }

    #[inline]
    fn ids_of_body(&self, id: BodyId) -> &[PairId] {
        self.nodes.get(id as usize).map_or(&[], |node| &node.pairs)
    }

    /// The node of a body that has been paired.
    pub fn node(&mut self, id: BodyId) -> &mut Node<V> {
        self.stirred.insert(id);
        &mut self.nodes[id as usize]
    }

    pub fn is_unsettled(&self, id: BodyId) -> bool {
        self.nodes.get(id as usize).is_some_and(|node| node.unsettled != Unsettled::No)
    }

    pub fn mark_settled(&mut self, id: BodyId) {
        if let Some(node) = self.nodes.get_mut(id as usize) {
            node.unsettled = Unsettled::No;
        }
    }

    /// Has a body's island solved as the next tick begins.
    pub fn wake(&mut self, id: BodyId) {
        if (id as usize) < self.nodes.len() {
            let node = self.node(id);
            (node.calm, node.asleep, node.unsettled) = (Default::default(), false, Unsettled::Island);
        }
    }

    /// The pair's record, made if need be, marked as changed at `now`, which voids its predictions.
    pub fn revise(&mut self, pair: [BodyId; 2], now: f64, bodies: &mut BodySet<V>) -> PairId {
        let id = self.find(pair, bodies).unwrap_or_else(|| self.insert(pair, bodies));
        self.revised.insert(id);
        self.revisions = self.revisions.wrapping_add(1).max(1);
        (self[id].since, self[id].revision) = (now, self.revisions);
        self[id].passes_through = self[id].is_pierced || bodies[pair[0]].passes_through(&bodies[pair[1]]);
        id
    }

    fn insert(&mut self, pair: [BodyId; 2], bodies: &mut BodySet<V>) -> PairId {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.pairs.push(ContactPair::default());
            self.pairs.len() as PairId - 1
        });
        self.nodes.resize_with(self.nodes.len().max(pair[0].max(pair[1]) as usize + 1), Node::default);
        let places = pair.map(|body| {
            bodies.set_paired(body, true);
            let is_ground =
                bodies[body].kind == Kind::Dynamic && pair.iter().any(|&it| bodies[it].kind != Kind::Dynamic);
            self.node(body).grounds.extend(is_ground.then_some(id));
            self.node(body).pairs.push(id);
            self.node(body).pairs.len() as u32 - 1
        });
        self[id] = ContactPair { bodies: pair, places, ..ContactPair::default() };
        self.by_bodies.insert(pair, id);
        id
    }

    /// Forgets a pair that has no contacts.
    pub fn remove(&mut self, id: PairId, bodies: &mut BodySet<V>) {
        let ContactPair { bodies: pair, places, .. } = self[id];
        for (body, place) in pair.into_iter().zip(places) {
            self.node(body).grounds.retain(|listed| *listed != id);
            let listed = &mut self.node(body).pairs;
            listed.swap_remove(place as usize);
            bodies.set_paired(body, !listed.is_empty());
            if let Some(&moved) = listed.get(place as usize) {
                let side = usize::from(self[moved].bodies[1] == body);
                self[moved].places[side] = place;
            }
        }
        self.by_bodies.remove(&pair);
        self[id].revision = 0;
        self.vacant.push(id);
    }

    /// Changes a pair's contacts, and keeps its bodies' counts true.
    pub fn edit_contacts(
        &mut self,
        id: PairId,
        bodies: &mut BodySet<V>,
        edit: impl FnOnce(&mut Vec<Contact<V>>),
    ) {
        let before = u32::from(!self[id].contacts.is_empty());
        let wedged = |pair: &ContactPair<V>| pair.contacts.iter().filter(|contact| contact.wedged).count();
        let wedged_before = wedged(&self[id]);
        edit(&mut self[id].contacts);
        if wedged(&self[id]) < wedged_before {
            self.unwedge(self[id].bodies, bodies);
        }
        let after = u32::from(!self[id].contacts.is_empty());
        self[id].bodies.into_iter().for_each(|body| self.change_supports(body, [after, before], bodies));
    }

    /// Counts a joint that a body has `gained`, or else lost.
    pub fn count_support(&mut self, id: BodyId, gained: bool, bodies: &mut BodySet<V>) {
        self.nodes.resize_with(self.nodes.len().max(id as usize + 1), Node::default);
        self.change_supports(id, [gained, !gained].map(u32::from), bodies);
    }

    #[inline]
    fn change_supports(&mut self, id: BodyId, [gained, lost]: [u32; 2], bodies: &mut BodySet<V>) {
        let node = self.node(id);
        node.supports = node.supports + gained - lost;
        bodies.set_supported(id, node.supports > 0);
        if node.supports == 0 {
            (node.calm, node.asleep, node.regime) = Default::default();
        }
    }

    /// The step of any body, paired or not.
    #[inline]
    pub fn step(&self, id: BodyId) -> Option<&Step<V>> {
        self.nodes.get(id as usize)?.step.as_ref()
    }

    /// Has a body's leg count as its true motion from now on.
    pub fn take_step(&mut self, id: BodyId) -> Option<Step<V>> {
        self.nodes.get_mut(id as usize)?.step.take()
    }

    /// Ends every step as the tick does, and gives `make_up` each body's lag.
    pub fn end_steps(&mut self, mut make_up: impl FnMut(BodyId, [V; 2])) {
        for &id in self.stirred.ids() {
            self.nodes[id as usize].step.take().into_iter().for_each(|step| make_up(id, step.last_lag));
        }
    }

    /// A set of contacts that left no room has lost a member, so the rest pass on hits again.
    fn unwedge(&mut self, pair: [BodyId; 2], bodies: &BodySet<V>) {
        let mut reached = Vec::from(pair);
        while let Some(id) = reached.pop() {
            for &pair in self.nodes[id as usize].pairs.iter().filter(|_| bodies[id].is_movable()) {
                let pair = &mut self.pairs[pair as usize];
                if pair
                    .contacts
                    .iter_mut()
                    .fold(false, |any, contact| any | std::mem::take(&mut contact.wedged))
                {
                    reached.push(pair.other(id));
                }
            }
        }
    }

    /// Drops the pairs that have closed, and restarts the clocks of the others.
    pub fn end_tick(&mut self, end: f64, bodies: &mut BodySet<V>) {
        for id in self.revised.take() {
            let pair = &mut self[id];
            // One that changed a rounding past the end must not be predicted from before that.
            (pair.since, pair.left) = ((pair.since - end).max(0.0), None);
            pair.contacts.iter_mut().for_each(|contact| (contact.slide_offs, contact.stops) = (0, 0));
            if pair.revision != 0 && !pair.is_live() {
                self.remove(id, bodies);
            } else if pair.since > 0.0 || pair.crushed {
                self.revised.insert(id);
            }
        }
    }
}

impl<V> Index<PairId> for ContactGraph<V> {
    type Output = ContactPair<V>;

    #[inline]
    fn index(&self, id: PairId) -> &ContactPair<V> {
        &self.pairs[id as usize]
    }
}

impl<V> IndexMut<PairId> for ContactGraph<V> {
    #[inline]
    fn index_mut(&mut self, id: PairId) -> &mut ContactPair<V> {
        &mut self.pairs[id as usize]
    }
}
