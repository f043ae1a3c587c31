//! What is remembered about pairs that overlap or rest.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::roster::{Id, Roster};
use crate::geometry::{SubShape, Vector};

pub(super) type LinkId = u32;

/// The event that awaits its ending in the log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Open {
    Enter,
    Rest,
}

/// One place where two solids are in lasting contact.
#[derive(Clone, Copy)]
pub(super) struct Contact<V> {
    pub subshape: SubShape,
    /// Unit vector from the first body towards the second.
    pub normal: V,
    /// The gap at which they count as touching: zero, unless they were placed overlapping.
    pub surface: f64,
    /// The force on the second body, which the next solve starts from.
    pub force: V,
}

pub(super) struct Link<V> {
    pub pair: [Id; 2],
    /// A link with nothing open lasts out the tick, so that its past is not forecast again.
    pub open: Option<Open>,
    /// Whether nobody in the pair can be pushed.
    pub ghostly: bool,
    /// Whether a kinematic body is passing into the other for lack of room.
    pub crushed: bool,
    /// Several only against a concave polygon.
    pub contacts: SmallVec<[Contact<V>; 1]>,
    /// When it last changed.
    pub since: f64,
    /// Differs after each change, and is never zero.
    pub revision: u32,
    /// Where each body lists it.
    places: [u32; 2],
}

/// One body's share of the links.
#[derive(Clone, Default)]
pub(super) struct Node {
    pub links: SmallVec<[LinkId; 4]>,
    contacts: u32,
    /// Seconds for which it has hardly moved.
    pub calm: f64,
    pub asleep: bool,
    /// Whether its contacts must be solved again before time goes on.
    pub unsettled: bool,
}

#[derive(Default)]
pub(super) struct Links<V> {
    /// A vacant link has revision zero.
    links: Vec<Link<V>>,
    vacant: Vec<LinkId>,
    by_pair: FxHashMap<[Id; 2], LinkId>,
    /// By body id, as far as the highest that was ever linked.
    pub nodes: Vec<Node>,
    revisions: u32,
}

impl<V: Vector> Link<V> {
    pub fn other(&self, id: Id) -> Id {
        self.pair[usize::from(self.pair[0] == id)]
    }

    /// 1 for the second body, which contact forces push along the normal, and -1 for the first.
    pub fn sign_for(&self, id: Id) -> f64 {
        if self.pair[1] == id { 1.0 } else { -1.0 }
    }
}

impl<V: Vector> Links<V> {
    #[inline]
    pub fn find(&self, pair: [Id; 2], roster: &Roster<V>) -> Option<LinkId> {
        pair.iter().all(|&id| roster[id].linked).then(|| self.by_pair.get(&pair).copied())?
    }

    pub fn all(&self) -> impl Iterator<Item = &Link<V>> {
        self.links.iter().filter(|link| link.revision != 0)
    }

    #[inline]
    pub fn of_body(&self, id: Id) -> &[LinkId] {
        self.nodes.get(id as usize).map_or(&[], |node| &node.links)
    }

    /// The node of a body that has been linked.
    pub fn node(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    pub fn is_unsettled(&self, id: Id) -> bool {
        self.nodes.get(id as usize).is_some_and(|node| node.unsettled)
    }

    /// The pair's link, made if need be, marked as changed at `now`.
    pub fn revise(&mut self, pair: [Id; 2], now: f64, roster: &mut Roster<V>) -> LinkId {
        let id = self.find(pair, roster).unwrap_or_else(|| self.insert(pair, roster));
        self.revisions = self.revisions.wrapping_add(1).max(1);
        (self[id].since, self[id].revision) = (now, self.revisions);
        id
    }

    fn insert(&mut self, pair: [Id; 2], roster: &mut Roster<V>) -> LinkId {
        let id = self.vacant.pop().unwrap_or(self.links.len() as LinkId);
        self.nodes.resize_with(self.nodes.len().max(pair[0].max(pair[1]) as usize + 1), Node::default);
        let places = pair.map(|body| {
            roster[body].linked = true;
            self.node(body).links.push(id);
            self.node(body).links.len() as u32 - 1
        });
        let (open, ghostly, crushed, contacts, since, revision) = Default::default();
        let link = Link { pair, open, ghostly, crushed, contacts, since, revision, places };
        match self.links.get_mut(id as usize) {
            Some(vacant) => *vacant = link,
            None => self.links.push(link),
        }
        self.by_pair.insert(pair, id);
        id
    }

    /// Forgets a link that has no contacts.
    pub fn remove(&mut self, id: LinkId, roster: &mut Roster<V>) {
        let Link { pair, places, .. } = self[id];
        for (body, place) in pair.into_iter().zip(places) {
            let listed = &mut self.node(body).links;
            listed.swap_remove(place as usize);
            roster[body].linked = !listed.is_empty();
            if let Some(&moved) = listed.get(place as usize) {
                let side = usize::from(self[moved].pair[1] == body);
                self[moved].places[side] = place;
            }
        }
        self.by_pair.remove(&pair);
        self[id].revision = 0;
        self.vacant.push(id);
    }

    /// Changes a link's contacts, and keeps its bodies' counts true.
    pub fn edit_contacts(
        &mut self,
        id: LinkId,
        roster: &mut Roster<V>,
        edit: impl FnOnce(&mut SmallVec<[Contact<V>; 1]>),
    ) {
        let before = self[id].contacts.len() as u32;
        edit(&mut self[id].contacts);
        let after = self[id].contacts.len() as u32;
        for body in self[id].pair {
            let node = self.node(body);
            node.contacts = node.contacts + after - before;
            roster[body].supported = node.contacts > 0;
        }
    }

    /// Drops the links that have closed, and restarts the clocks of the others.
    pub fn end_tick(&mut self, end: f64, roster: &mut Roster<V>) {
        for id in 0..self.links.len() as LinkId {
            let link = &mut self[id];
            // One that changed a rounding past the end must not be forecast from before that.
            link.since = (link.since - end).max(0.0);
            if link.revision != 0 && link.open.is_none() && !link.crushed {
                self.remove(id, roster);
            }
        }
    }
}

impl<V> Index<LinkId> for Links<V> {
    type Output = Link<V>;

    #[inline]
    fn index(&self, id: LinkId) -> &Link<V> {
        &self.links[id as usize]
    }
}

impl<V> IndexMut<LinkId> for Links<V> {
    #[inline]
    fn index_mut(&mut self, id: LinkId) -> &mut Link<V> {
        &mut self.links[id as usize]
    }
}
