//! The bodies, in dense arrays.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::anchor::Anchor;
use super::{Class, Extras, Filter, Kind, Material, Properties, RigidBody, Rotor, Turning};
use crate::broad_phase::{AHEAD, IdSet, Workers, prefetch, prefetch_whole};
use crate::geometry::{Collider, Path, Posed, Rotation, Spin, Vector};

/// A body's place in the arrays. The arena's walls come first: the lower and upper one of each axis.
pub(crate) type BodyId = u32;

/// What many bodies have in common.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Traits {
    pub restitution: f64,
    pub friction: f64,
    pub filter: Filter,
    pub attracted: bool,
    pub hooked: bool,
    pub is_character: bool,
    pub extras: Extras,
    pub class: Class,
}

/// What is read of a body only when something happens to it.
#[derive(Clone)]
struct Details {
    mass: f64,
    traits: Arc<Traits>,
}

#[derive(Clone, Default)]
pub(crate) struct BodySet<V: Vector> {
    bodies: Vec<RigidBody<V>>,
    details: Vec<Details>,
    /// The last traits that were set, which the next body shares if it can.
    recent: Arc<Traits>,
    /// Whether any body has ever had [`Extras`].
    have_extras: bool,
    /// Or has ever been hooked.
    have_hooks: bool,
    /// Each body's acceleration from `attract`, as far as the last that ever had one.
    pulls: Vec<V>,
    /// As far as the last body that could ever turn.
    rotors: Vec<Rotor<V>>,
    /// As far as the last body that was ever kinematic.
    anchors: Vec<Option<Box<Anchor<V>>>>,
    vacant: Vec<BodyId>,
    /// The bodies that move or have been changed. A tick looks at no others, unless one of these comes near.
    active: IdSet,
    /// Those whose paths or shapes may have changed since the broad phase last looked.
    edited: IdSet,
}

impl<V: Vector> BodySet<V> {
    /// Every record, present or not, by id.
    pub fn all(&self) -> &[RigidBody<V>] {
        &self.bodies
    }

    /// The ids of those that move or have been changed. They are in order as the broad phase begins.
    pub fn active(&self) -> &[BodyId] {
        self.active.ids()
    }

    /// Those whose paths or shapes may have changed since they were last indexed, which they now count as.
    pub(in crate::dynamics) fn take_edited(&mut self) -> Vec<BodyId> {
        self.edited.take()
    }

    #[inline]
    pub(in crate::dynamics) fn mark_indexed(&mut self, id: BodyId) {
        self.edited.discard(id);
    }

    /// Changes what a body's record says of its pairs. That is no edit, or a floor would be searched whenever anything landed.
    #[inline]
    pub(super) fn set_paired(&mut self, id: BodyId, paired: bool) {
        self.bodies[id as usize].paired = paired;
    }

    /// Likewise.
    #[inline]
    pub(super) fn set_supported(&mut self, id: BodyId, supported: bool) {
        self.active.insert(id);
        self.bodies[id as usize].supported = supported;
    }

    pub(in crate::dynamics) fn activate_all(&mut self) {
        (0..self.bodies.len() as BodyId).for_each(|id| self.active.insert(id));
    }

    pub(in crate::dynamics) fn sort_active(&mut self) {
        self.active.sort();
    }

    /// Takes bodies that the broad phase has seen to stand still off the active list, until they are changed.
    pub(in crate::dynamics) fn retire(&mut self, ids: &[BodyId]) {
        self.active.remove(ids);
    }

    /// Starts every path anew at the tick's end.
    pub(in crate::dynamics) fn advance(&mut self, dt: f64) {
        self.active.sort();
        self.advance_kinematic(dt);
        let workers = Workers::for_bodies(self.active.ids().len());
        let turning =
            &self.active.ids()[..self.active.ids().partition_point(|&id| (id as usize) < self.rotors.len())];
        workers.run(workers.share_out(&mut self.rotors, turning), |(first, rotors, ids)| {
            for (turn, &id) in ids.iter().enumerate() {
                ids.get(turn + AHEAD).inspect(|&&next| rotors[next as usize - first].prefetch_motion());
                let (id, body) = (id as usize, &self.bodies[id as usize]);
                if body.spins() && body.present && body.kind != Kind::Kinematic {
                    rotors[id - first].advance(dt, body.since);
                }
            }
        });
        workers.run(workers.share_out(&mut self.bodies, self.active.ids()), |(first, bodies, ids)| {
            for &id in ids {
                let body = &mut bodies[id as usize - first];
                // One that waits to be spawned stays where it will be.
                if body.present {
                    body.path = body.path_from(dt);
                }
                (body.since, body.placed) = (0.0, false);
            }
        });
    }

    /// Adds to a body's velocity and angular velocity, between ticks.
    #[inline]
    pub(in crate::dynamics) fn speed_up(&mut self, id: BodyId, [linear, angular]: [V; 2]) {
        let body = &mut self[id];
        body.path.velocity += linear;
        if body.can_turn() && angular != V::ZERO {
            body.turning = Turning::Changing;
            self.rotors[id as usize].spin.velocity += angular;
        }
    }

    /// Puts each kinematic body that moves at the tick's end, by its anchor.
    fn advance_kinematic(&mut self, dt: f64) {
        let count = self.anchors.len();
        for id in self.active.ids().iter().map(|&id| id as usize).take_while(|&id| id < count) {
            let (body, anchor) = (&mut self.bodies[id], &mut self.anchors[id]);
            if body.kind != Kind::Kinematic || !body.present || body.is_still() {
                *anchor = None;
                continue;
            }
            let rotor = self.rotors.get_mut(id).filter(|_| body.spins());
            let motion = (body.path, rotor.as_ref().map(|rotor| rotor.spin));
            anchor.take_if(|anchor| !anchor.holds(&motion, body.since));
            let (path, spin) =
                anchor.get_or_insert_with(|| Anchor::new(motion, body.since).into()).advance(dt);
            (body.path, body.since) = (path, dt);
            rotor.into_iter().zip(spin).for_each(|(rotor, spin)| rotor.spin = spin);
        }
    }

    pub fn set_rank(&mut self, id: BodyId, rank: u32) {
        self.bodies[id as usize].rank = rank;
    }

    /// Whether nothing in the core but the body's own records holds its id between ticks.
    pub fn may_renumber(&self, id: BodyId) -> bool {
        let body = &self[id];
        self.active.contains(id)
            && body.present
            && !body.paired
            && !body.supported
            && body.kind != Kind::Static
    }

    /// Exchanges the ids of two bodies that [may be renumbered](Self::may_renumber).
    #[inline]
    pub fn swap(&mut self, a: BodyId, b: BodyId) {
        let pulls = [self.pull(a), self.pull(b)];
        if self[a].can_turn() || self[b].can_turn() {
            self.rotors.resize(self.bodies.len(), Rotor::default());
            self.rotors.swap(a as usize, b as usize);
        }
        if self[a].kind == Kind::Kinematic || self[b].kind == Kind::Kinematic {
            self.anchors.resize(self.bodies.len(), None);
            self.anchors.swap(a as usize, b as usize);
        }
        self.bodies.swap(a as usize, b as usize);
        self.details.swap(a as usize, b as usize);
        self.set_pull(a, pulls[1]);
        self.set_pull(b, pulls[0]);
    }

    #[inline(always)]
    pub fn pair(&self, pair: [BodyId; 2]) -> [&RigidBody<V>; 2] {
        [&self[pair[0]], &self[pair[1]]]
    }

    #[inline]
    pub fn in_rank_order(&self, [one, other]: [BodyId; 2]) -> [BodyId; 2] {
        if self[one].rank < self[other].rank { [one, other] } else { [other, one] }
    }

    /// The dynamic body of a pair that has one.
    pub fn dynamic_of(&self, pair: [BodyId; 2]) -> BodyId {
        pair[usize::from(self[pair[1]].kind == Kind::Dynamic)]
    }

    #[inline]
    pub fn traits(&self, id: BodyId) -> &Traits {
        &self.details[id as usize].traits
    }

    #[inline]
    pub fn have_extras(&self) -> bool {
        self.have_extras
    }

    #[inline]
    pub fn have_hooks(&self) -> bool {
        self.have_hooks
    }

    /// In a world where no body has any, this reads nothing of the body.
    #[inline]
    pub fn extras(&self, id: BodyId) -> &Extras {
        if self.have_extras { &self.traits(id).extras } else { &Extras::NONE }
    }

    #[inline]
    pub fn mass(&self, id: BodyId) -> f64 {
        self.details[id as usize].mass
    }

    /// Zero for a body that nothing can push along.
    #[inline]
    pub fn inverse_mass(&self, id: BodyId) -> f64 {
        if self.translates(id) { 1.0 / self.mass(id) } else { 0.0 }
    }

    /// Whether a force moves its position.
    #[inline]
    pub fn translates(&self, id: BodyId) -> bool {
        self[id].is_movable() && !self.rotor(id).is_some_and(|rotor| rotor.mounting.pinned)
    }

    /// Whether any body can turn, or ever could.
    #[inline]
    pub fn have_rotors(&self) -> bool {
        !self.rotors.is_empty()
    }

    #[inline]
    pub fn rotor(&self, id: BodyId) -> Option<&Rotor<V>> {
        self[id].can_turn().then(|| &self.rotors[id as usize])
    }

    /// Gives a body its angular part, whose clock is that of its path; or takes that away.
    pub fn set_rotor(&mut self, id: BodyId, rotor: Option<Rotor<V>>) {
        let turning = rotor.as_ref().map_or(Turning::Never, Rotor::turning);
        self.active.insert(id);
        // A body that turns has the same box at any angle.
        if turning != self[id].turning {
            self[id].turning = turning;
        }
        if let Some(rotor) = rotor {
            self.rotors.resize(self.rotors.len().max(id as usize + 1), rotor);
            self.rotors[id as usize] = rotor;
        }
    }

    /// Changes the angular part of a body that has one.
    #[inline]
    pub fn edit_rotor(&mut self, id: BodyId, edit: impl FnOnce(&mut Rotor<V>)) {
        if self[id].can_turn() {
            edit(&mut self.rotors[id as usize]);
            self[id].turning = self.rotors[id as usize].turning();
        }
    }

    /// The spin of a body that can turn, with its clock started at `time`.
    pub fn spin_from(&self, id: BodyId, time: f64) -> Option<Spin<V>> {
        Some(self.rotor(id)?.spin.after(time - self[id].since))
    }

    /// How its collider is turned at `time`. That of a ball, or of a body that cannot turn, never is.
    #[inline]
    pub fn rotation_at(&self, id: BodyId, time: f64) -> Rotation<V> {
        self.posed(id, time).rotation_at(0.0).unwrap_or_default()
    }

    /// From the origin of a body's shape to the point that its path follows, in its own axes.
    #[inline]
    pub fn pivot(&self, id: BodyId) -> V {
        self.rotor(id).map_or(V::ZERO, |rotor| rotor.mounting.pivot())
    }

    /// The same in the world's axes, as its path begins. `None` stands for zero.
    #[inline]
    pub fn turned_pivot(&self, id: BodyId) -> Option<V> {
        Some(self.rotor(id).filter(|_| self.pivot(id) != V::ZERO)?.spin.rotation.apply(self.pivot(id)))
    }

    /// Where the origin of its shape is as its path begins. Users know this as its position.
    #[inline]
    pub fn origin(&self, id: BodyId) -> V {
        let position = self[id].path.position;
        self.turned_pivot(id).map_or(position, |pivot| position - pivot)
    }

    /// Its true angular velocity at `time`.
    #[inline]
    pub fn angular_velocity(&self, id: BodyId, time: f64) -> V {
        self.rotor(id).map_or(V::ZERO, |rotor| rotor.velocity_at(time, self[id].since))
    }

    #[inline]
    pub fn angular_acceleration(&self, id: BodyId) -> V {
        self.rotor(id).map_or(V::ZERO, |rotor| rotor.spin.acceleration)
    }

    /// Its collider as it turns from `time` on.
    #[inline(always)]
    pub fn posed(&self, id: BodyId, time: f64) -> Posed<'_, V> {
        Posed::new(&self[id].collider, || (&self.rotors[id as usize].spin, time - self[id].since))
    }

    pub fn pull(&self, id: BodyId) -> V {
        self.pulls.get(id as usize).copied().unwrap_or(V::ZERO)
    }

    pub fn set_pull(&mut self, id: BodyId, pull: V) {
        if pull != self.pull(id) {
            self.pulls.resize(self.bodies.len(), V::ZERO);
            self.pulls[id as usize] = pull;
        }
    }

    #[inline]
    pub fn properties(&self, id: BodyId) -> Properties {
        let Traits { restitution, friction, filter, attracted, hooked, is_character, extras, .. } =
            *self.traits(id);
        let material = Material { mass: self.mass(id), restitution, friction };
        Properties {
            kind: self[id].kind,
            sensor: self[id].sensor,
            material,
            filter,
            attracted,
            hooked,
            is_character,
            extras,
        }
    }

    pub fn set_properties(&mut self, id: BodyId, properties: Properties) {
        self.describe(id, properties, self.traits(id).class);
    }

    pub fn set_class(&mut self, id: BodyId, class: Class) {
        if class != self.traits(id).class {
            self.describe(id, self.properties(id), class);
        }
    }

    fn describe(&mut self, id: BodyId, properties: Properties, class: Class) {
        let Properties { kind, sensor, material, filter, attracted, hooked, is_character, extras } =
            properties;
        let Material { mass, restitution, friction } = material;
        let traits = Traits { restitution, friction, filter, attracted, hooked, is_character, extras, class };
        if kind == Kind::Kinematic {
            self.anchors.resize(self.anchors.len().max(id as usize + 1), None);
        }
        self.have_extras |= extras != Extras::NONE;
        self.have_hooks |= hooked;
        if *self.recent != traits {
            self.recent = Arc::new(traits);
        }
        self.active.insert(id);
        self.edited.insert(id);
        let (body, details) = (&mut self.bodies[id as usize], &mut self.details[id as usize]);
        (body.kind, body.sensor) = (kind, sensor);
        (details.mass, details.traits) = (mass, self.recent.clone());
        self.set_pull(id, V::ZERO);
    }

    /// Puts a body on a new path from `now`, which voids every prediction made of the old one. It turns on
    /// as it did.
    #[inline]
    pub fn set_path(&mut self, id: BodyId, path: Path<V>, now: f64) {
        if let Some(spin) = self.spin_from(id, now) {
            self.rotors[id as usize].spin = spin;
        }
        let body = &mut self[id];
        body.placed &= body.since == now;
        (body.path, body.since, body.version) = (path, now, body.version.wrapping_add(1));
    }

    pub fn reserve(&mut self, newcomers: usize) {
        self.bodies.reserve(newcomers);
        self.details.reserve(newcomers);
    }

    /// Adds a body that is still, at the origin, and not yet present.
    pub fn insert(&mut self, collider: Collider<V>, properties: Properties, class: Class) -> BodyId {
        let collider = match self.bodies.last() {
            Some(last) => collider.shared_with(&last.collider),
            None => collider,
        };
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.bodies.push(RigidBody::default());
            self.details.push(Details { mass: 0.0, traits: self.recent.clone() });
            self.bodies.len() as BodyId - 1
        });
        self[id] = RigidBody::new(collider);
        self.describe(id, properties, class);
        id
    }

    /// Lets the ids of bodies that have gone be used again.
    pub fn recycle(&mut self, ids: &mut Vec<BodyId>) {
        self.vacant.append(ids);
    }

    /// Starts to fetch a body's record, which lies in at most two cache lines.
    #[inline(always)]
    pub fn prefetch(&self, id: BodyId) {
        prefetch(&self[id].path);
        prefetch(&self[id].supported);
    }

    #[inline(always)]
    pub fn prefetch_spin(&self, id: BodyId) {
        self.rotors.get(id as usize).into_iter().for_each(Rotor::prefetch_motion);
    }

    #[inline(always)]
    pub fn prefetch_rotor(&self, id: BodyId) {
        self.rotors.get(id as usize).into_iter().for_each(prefetch_whole);
    }

    #[inline(always)]
    pub fn prefetch_details(&self, id: BodyId) {
        prefetch(&self.details[id as usize].traits);
    }
}

impl<V: Vector> Index<BodyId> for BodySet<V> {
    type Output = RigidBody<V>;

    #[inline]
    fn index(&self, id: BodyId) -> &RigidBody<V> {
        &self.bodies[id as usize]
    }
}

impl<V: Vector> IndexMut<BodyId> for BodySet<V> {
    #[inline]
    fn index_mut(&mut self, id: BodyId) -> &mut RigidBody<V> {
        self.active.insert(id);
        self.edited.insert(id);
        &mut self.bodies[id as usize]
    }
}
