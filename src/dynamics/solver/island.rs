//! Which bodies and contacts one solve takes in.
//!
//! An island is all the dynamic bodies that rest on each other or are joined. While it is solved it owns their contacts and joints, so that
//! islands, and parts of one, can be worked on side by side.

use super::body::SolverBody;
use super::contact_rows::{Axes, ContactRows, Surface};
use super::joint_rows::JointLink;
use super::problem::NOWHERE;
use crate::broad_phase::{Workers, prefetch_whole};
use crate::dynamics::narrow_phase::measure;
use crate::dynamics::state::{
    BodyId, Contact, ContactKind, Freedom, Joint, PairId, Placement, SETTLING_SECONDS, State, TOUCHING,
    Tolerances, Unsettled,
};
use crate::geometry::{Rotation, Vector};

/// An island of up to this many bodies is solved directly. So is a larger one that has no more than this many loops of
/// contacts and contacts over a curve, taken together.
pub(crate) const SMALL: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Moved by the solve, with all of its contacts.
    Free,
    /// A body with a great many contacts, such as a raft. It is solved against the ground alone, in the hope that it
    /// ends as it was and the others need not know.
    Hub,
    /// Immovable.
    Ground,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Member<V: Vector> {
    pub position: V,
    /// Of its collider.
    pub rotation: Rotation<V>,
    pub body: SolverBody<V>,
    /// Zero unless it is a ball.
    pub radius: f64,
}

/// One resting pair of the island.
pub(super) struct Link<V> {
    pub pair: PairId,
    pub bodies: [BodyId; 2],
    /// Places among the members.
    pub members: [u32; 2],
    pub contacts: Vec<Contact<V>>,
    pub surface: Surface,
}

#[derive(Default)]
pub(super) struct Island<V: Vector> {
    /// In breadth-first order. Each link and joint comes with the earlier of its members that move.
    pub roster: Vec<(BodyId, Role)>,
    pub members: Vec<Member<V>>,
    pub links: Vec<Link<V>>,
    pub joints: Vec<JointLink<V>>,
    pub now: f64,
}

/// By body id, its place in the island that is being gathered.
#[derive(Default)]
pub(super) struct Places(Vec<u32>);

impl<V: Vector> Member<V> {
    /// With the velocities of its leg.
    #[inline]
    pub fn of(state: &State<V>, id: BodyId, now: f64) -> Self {
        let (position, rotation) =
            (state.bodies[id].path_from(now).position, state.bodies.rotation_at(id, now));
        Self { position, rotation, body: SolverBody::of(state, id, now), radius: state.bodies[id].radius() }
    }
}

impl<V: Vector> Link<V> {
    /// Starts to fetch the contacts of links that are so many places ahead, and then their points.
    #[inline(always)]
    pub fn prefetch<'a>(coming: impl Fn(usize) -> Option<&'a Self>) {
        coming(4).and_then(|link| link.contacts.first()).into_iter().for_each(prefetch_whole);
        let points =
            coming(2).and_then(|link| link.contacts.first()).filter(|contact| contact.points.spilled());
        points.into_iter().flat_map(|contact| &contact.points).for_each(prefetch_whole);
    }
    #[inline]
    pub fn placement<'a>(&self, state: &State<V>, members: &'a [Member<V>]) -> Placement<'a, V> {
        let [a, b] = self.members.map(|place| &members[place as usize]);
        Placement {
            offset: state.offset(self.bodies, b.position - a.position),
            rotations: [&a.rotation, &b.rotation],
        }
    }

    #[inline]
    pub fn measure(&mut self, state: &State<V>, members: &[Member<V>], now: f64) {
        let placement = self.placement(state, members);
        measure(state, self.bodies, &mut self.contacts, &placement, now);
        self.surface = Surface::of(state, self.bodies, || {
            let query = state.query(self.bodies, now);
            let part = |side: usize| query.part_of(side, self.contacts[0].subshape);
            [0, 1].map(|side| query.sides()[side].collider.unturned().radius(part(side)))
        });
    }

    /// What the rows of one of its contacts share. `body` gives a member as the solve sees it.
    #[inline(always)]
    pub fn rows<'a>(
        &self,
        contact: &Contact<V>,
        body: impl Fn(usize) -> &'a SolverBody<V>,
    ) -> ContactRows<'a, V> {
        let (bodies, axes) = (self.members.map(|place| body(place as usize)), Axes::around(contact.normal));
        ContactRows { places: self.members, bodies, axes, surface: self.surface }
    }
}

impl<V: Vector> Island<V> {
    /// Starts anew with just `seed`.
    pub fn begin(&mut self, state: &State<V>, places: &mut Places, seed: BodyId, now: f64) {
        places.0.resize(state.bodies.all().len(), NOWHERE);
        self.roster.clear();
        self.members.clear();
        self.now = now;
        self.place_of(state, places, seed, false);
    }

    /// Takes in all that rests on its members, and on those in turn. If it may not take the `whole` island, it stops at
    /// hubs, and gives up at a body that is stepped. It returns that one.
    pub fn flood(
        &mut self,
        state: &mut State<V>,
        places: &mut Places,
        whole: bool,
        hubs: bool,
    ) -> Option<BodyId> {
        let mut next = 0;
        while let Some(&(id, role)) = self.roster.get(next) {
            if role != Role::Ground {
                state.contacts.prefetch(|ahead| {
                    self.roster.get(next + ahead).filter(|it| it.1 == Role::Free).map(|it| it.0)
                });
                if !whole && state.regime_of(id).is_stepped() {
                    return Some(id);
                }
                self.add_links(state, places, next, hubs);
            }
            next += 1;
        }
        None
    }

    /// Takes in those of a member's pairs and joints that it does not have yet, and the bodies at their other ends.
    #[inline]
    pub fn add_links(&mut self, state: &mut State<V>, places: &mut Places, place: usize, hubs: bool) {
        let (id, role) = self.roster[place];
        for turn in 0.. {
            let node = &state.contacts.nodes[id as usize];
            let Some(&pair) = if role == Role::Hub { &node.grounds[..] } else { &node.pairs[..] }.get(turn)
            else {
                break;
            };
            let (bodies, mut contacts) =
                (state.contacts[pair].bodies, std::mem::take(&mut state.contacts[pair].contacts));
            if self.now > 0.0 {
                contacts.iter_mut().for_each(|contact| contact.carry(state.clock.ticks, self.now, V::ZERO));
            }
            if !contacts.is_empty() {
                let members = bodies.map(|body| self.place_of(state, places, body, hubs));
                self.links.push(Link { pair, bodies, members, contacts, surface: Surface::default() });
            }
        }
        for turn in 0..state.joints.of_body(id).len() {
            let joint = state.joints.of_body(id)[turn];
            if !std::mem::replace(&mut state.joints[joint].is_taken, true) {
                let members = state.joints[joint].pair().map(|body| self.place_of(state, places, body, hubs));
                self.joints.push(JointLink::new(state, joint, members));
            }
        }
    }

    /// A body's place among the members, which it joins if need be.
    #[inline]
    fn place_of(&mut self, state: &State<V>, places: &mut Places, id: BodyId, hubs: bool) -> u32 {
        if places.0[id as usize] == NOWHERE {
            let (body, node) = (&state.bodies[id], &state.contacts.nodes[id as usize]);
            let role = match body.is_movable() {
                false => Role::Ground,
                true if hubs
                    && !body.can_turn()
                    && node.pairs.len() > SMALL
                    && state.joints.of_body(id).is_empty()
                    && node.unsettled < Unsettled::Supports =>
                {
                    Role::Hub
                }
                true => Role::Free,
            };
            places.0[id as usize] = self.roster.len() as u32;
            self.roster.push((id, role));
        }
        places.0[id as usize]
    }

    /// The speed at which its worst torn joint draws together, if it has any. They must have been measured.
    pub fn mending_speed(&self, state: &State<V>) -> f64 {
        let speed = |link: &JointLink<V>| {
            state.joints[link.id].error(&link.load.pose) / SETTLING_SECONDS + link.depth / state.clock.dt
        };
        self.joints.iter().filter(|link| link.load.tear.is_some()).map(speed).fold(0.0, f64::max)
    }

    /// Lets another island be gathered.
    pub fn forget_places(&self, places: &mut Places) {
        self.roster.iter().for_each(|&(id, _)| places.0[id as usize] = NOWHERE);
    }

    /// Gives the contacts back to the contact graph, and the joints their loads.
    pub fn give_back(&mut self, state: &mut State<V>) {
        self.links.drain(..).for_each(|link| state.contacts[link.pair].contacts = link.contacts);
        for link in self.joints.drain(..) {
            let joint = &mut state.joints[link.id];
            (joint.load, joint.is_taken) = (link.load, false);
        }
    }

    /// Makes ground of the members with these `ids`. It is left with no links, and its members must be read again.
    pub fn ground(&mut self, state: &mut State<V>, ids: &[BodyId]) {
        self.give_back(state);
        self.members.clear();
        self.roster.iter_mut().filter(|it| ids.contains(&it.0)).for_each(|it| it.1 = Role::Ground);
    }

    /// Reads the members, with their true velocities.
    pub fn load(&mut self, state: &State<V>) {
        let (workers, now) = (self.workers(), self.now);
        self.members.resize(self.roster.len(), Member::default());
        let length = workers.share_length(self.roster.len());
        workers.run(self.members.chunks_mut(length).zip(self.roster.chunks(length)), |(members, roster)| {
            for (turn, (member, &(id, _))) in members.iter_mut().zip(roster).enumerate() {
                roster.get(turn + 4).into_iter().for_each(|coming| state.prefetch(coming.0));
                *member = Member::of(state, id, now);
                state
                    .contacts
                    .step(id)
                    .into_iter()
                    .for_each(|it| member.body = member.body.sped_up(it.lag_at(now)));
            }
        });
    }

    pub fn workers(&self) -> Workers {
        Workers::for_bodies(self.roster.len())
    }

    /// The ids of the members that the solve moves, each with its place.
    pub fn moving(&self) -> impl Iterator<Item = (usize, BodyId)> {
        self.roster.iter().enumerate().filter(|it| it.1.1 != Role::Ground).map(|(place, it)| (place, it.0))
    }

    pub fn has(&self, role: Role) -> bool {
        self.roster.iter().any(|it| it.1 == role)
    }

    /// The energy that it takes to lift each member by its allowed depth.
    pub fn lifting_energy(&self, state: &State<V>) -> f64 {
        self.moving().map(|(_, id)| state.weight(id) * Tolerances::at_least(state, [id; 2], 0.0).depth).sum()
    }

    /// Whether anything immovable holds it.
    pub fn is_grounded(&self) -> bool {
        self.has(Role::Ground) || self.joints.iter().any(JointLink::is_to_world)
    }

    /// Whether a contact can turn any of its members.
    pub fn turns(&self) -> bool {
        self.members.iter().any(|member| member.body.is_turned())
    }

    pub fn has_turning_contact(&self) -> bool {
        self.links.iter().any(|link| link.contacts[0].turns())
    }

    /// Whether a joint has a motor, or breaks at some force. Substeps pass a motor's load slowly through a light part, and a soft
    /// joint's force ripples. So a direct solve is then worth any search.
    pub fn needs_true_forces(&self, state: &State<V>) -> bool {
        let mut laws = self.joints.iter().map(|link| &state.joints[link.id].laws);
        laws.any(|it| it.motor.is_some() || it.breaking_force.is_finite())
    }

    pub fn is_small(&self) -> bool {
        self.moving().nth(SMALL).is_none()
    }

    /// Whether it has had to be stepped, and a loop of its joints has given. To close those up again might take any force.
    fn is_drawn_taut(&self, state: &State<V>) -> bool {
        let joints = || {
            self.joints
                .iter()
                .map(|link| &state.joints[link.id])
                .filter(|it| !matches!(it.freedom, Freedom::Lock(_)))
        };
        let has_given = |joint: &Joint<V>| {
            state.regime(joint.pair()).is_stepped()
                && joint.error(&joint.load.pose) > TOUCHING * state.joint_tolerances(joint).depth
        };
        joints().any(has_given) && joints().count() >= self.moving().count() + usize::from(self.is_grounded())
    }

    /// Whether it is small, or else much like a tree, as stacks, rows and rafts are. Bodies that turn, and have had to be
    /// stepped, stay so while more than two are together, or until the next tick if it [needs true forces](Self::needs_true_forces).
    pub fn suits_direct_solve(&self, state: &State<V>) -> bool {
        let is_stepped = |(_, id): (usize, BodyId)| state.regime_of(id).is_stepped();
        let tumbles =
            self.moving().nth(2).is_some() && self.moving().any(is_stepped) && self.has_turning_contact();
        let tries_again = || self.now == 0.0 && self.needs_true_forces(state);
        if (tumbles && !tries_again()) || self.is_drawn_taut(state) {
            return false;
        }
        let is_inside = |members: &[u32; 2]| {
            members[0] != members[1] && members.iter().all(|&it| self.roster[it as usize].1 != Role::Ground)
        };
        let is_curved = |contact: &&Contact<V>| match contact.kind {
            ContactKind::Turning => {
                contact.frame.is_some()
                    && contact.points.iter().filter(|it| it.gap <= contact.depth).count() < 2
            }
            kind => kind == ContactKind::Curved,
        };
        self.is_small() || {
            let edges =
                self.links.iter().map(|link| link.members).chain(self.joints.iter().map(|link| link.members));
            let loops = (edges.filter(is_inside).count() + 1).saturating_sub(self.moving().count());
            let mut curved = self.links.iter().flat_map(|link| &link.contacts).filter(is_curved);
            loops <= SMALL && curved.nth(SMALL - loops).is_none()
        }
    }
}
