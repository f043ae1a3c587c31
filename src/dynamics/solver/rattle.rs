//! What makes a direct step second order where colliders turn: RATTLE (Andersen, 1983).
//!
//! A steady force at each point, along its normal as the step begins, is chosen so that the point ends the step where it
//! should. The second half of that impulse belongs where the step ends, and is moved there before the next one begins. Every
//! impulse is then between points that coincide, so momentum is kept, and the energy does not drift.

use super::island::{Island, Member};
use super::joint_rows::{JointLink, Moves};
use crate::dynamics::precession::free_turn;
use crate::dynamics::state::{BodyId, Contact, ManifoldPoint, State};
use crate::geometry::{Angular, Rotation, Vector, VectorExt};

/// That correction is of second order. One beyond this share of the fastest speed comes of a lock, and would add energy.
const MOST_CORRECTION: f64 = 0.1;

/// Moves half of the impulse that each point has given since its last solve, to where the point now is. `gains` is a buffer.
/// Returns false, and changes nothing, if that is too much for a direct solve to be trusted.
pub(super) fn finish_last_step<V: Vector>(
    state: &State<V>,
    island: &mut Island<V>,
    gains: &mut Vec<[V; 2]>,
    fastest: f64,
) -> bool {
    let time = state.clock.start() + island.now;
    gains.clear();
    gains.resize(island.members.len(), [V::ZERO; 2]);
    for link in island.links.iter().filter(|link| link.contacts[0].turns()) {
        let (placement, mut wrench) = (link.placement(state, &island.members), [V::ZERO; 3]);
        for (contact, frame) in link.contacts.iter().filter_map(|it| Some((it, it.frame.as_ref()?))) {
            let Some((normal, solved_at)) = frame.normal_at(&placement).zip(contact.solved_at) else {
                continue;
            };
            let half = 0.5 * (time - solved_at).clamp(0.0, state.clock.dt);
            // The least rotation that takes the old normal to the new.
            let (both, cosine) = (normal + contact.normal, normal.dot(contact.normal));
            let turned = |force: V| {
                force - both * (force.dot(both) / (1.0 + cosine).max(1.0))
                    + normal * (2.0 * force.dot(contact.normal))
            };
            for point in contact.points.iter().filter(|point| point.force != V::ZERO) {
                let (before, (arm, _)) = (point.force * half, frame.locate(point, normal, &placement));
                let after = if normal == contact.normal { before } else { turned(before) };
                let of_first = arm.moment(after) - point.arm.moment(before);
                let of_offset = placement.offset.moment(after) - contact.offset.moment(before);
                wrench = [wrench[0] + after - before, wrench[1] + of_first, wrench[2] + of_first - of_offset];
            }
        }
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let place = link.members[side] as usize;
            let [linear, angular] =
                island.members[place].body.response(wrench[0] * sign, wrench[1 + side] * sign);
            gains[place] = [gains[place][0] + linear, gains[place][1] + angular];
        }
    }
    let is_small = |(member, [linear, angular]): (&Member<V>, &[V; 2])| {
        linear.max_norm() + angular.max_norm() * member.body.reach <= MOST_CORRECTION * fastest
    };
    let are_small = island.members.iter().zip(&*gains).all(is_small);
    for (member, &gain) in island.members.iter_mut().zip(&*gains).filter(|_| are_small) {
        member.body = member.body.sped_up(gain);
    }
    let contacts = island.links.iter_mut().flat_map(|link| &mut link.contacts);
    contacts.filter(|_| are_small).for_each(|contact| contact.solved_at = None);
    are_small
}

/// The same for the joints, which it measures. A great load moves a light link much, so no correction is too large here.
pub(super) fn finish_joints<V: Vector>(
    state: &State<V>,
    Island { joints, members, now, .. }: &mut Island<V>,
) {
    for link in joints {
        let gains = link.finish_step(state, *now, |place| members[place].body);
        for (place, gain) in link.members.into_iter().zip(gains) {
            let body = &mut members[place as usize].body;
            *body = body.sped_up(gain);
        }
    }
}

/// How a member moves in one step.
#[derive(Clone, Copy, Default)]
pub(super) struct Stride<V: Vector> {
    shift: V,
    /// The turn that its mean angular velocity suggests, and the one that it truly makes.
    linear_turn: V,
    pub turn: V,
    /// Of its collider, as the step ends.
    rotation: Rotation<V>,
}

impl<V: Vector> Stride<V> {
    /// Of a member whose velocities `gain` so much in a step of some `length` from `now`.
    pub fn of(
        state: &State<V>,
        id: BodyId,
        member: &Member<V>,
        gain: [V; 2],
        [now, length]: [f64; 2],
    ) -> Self {
        let (body, mean) = (&state.bodies[id], member.body.sped_up(gain.map(|it| it * 0.5)));
        let linear_turn = mean.angular_velocity * length;
        let turn = match state.bodies.rotor(id).filter(|rotor| rotor.precesses && body.is_movable()) {
            Some(rotor) => {
                free_turn(rotor, &rotor.spin.rotation_at(now - body.since), mean.angular_velocity, length)
            }
            None => linear_turn,
        };
        let rotation = if body.collider.turns() { member.rotation.turned(turn) } else { member.rotation };
        Self { shift: mean.velocity * length, linear_turn, turn, rotation }
    }
}

/// The [moves](Moves) of a joint's bodies.
pub(super) fn moves<V: Vector>(link: &JointLink<V>, strides: &[Stride<V>]) -> Moves<V> {
    let [a, b] =
        link.members.map(|place| &strides[place as usize]).map(|it| [it.shift, it.linear_turn, it.turn]);
    [a, if link.is_to_world() { [V::ZERO; 3] } else { b }]
}

/// How much further a point moves in a step than the velocities at its arms say: the second body's side of it, as the
/// first sees it.
#[inline]
pub(super) fn curvature<V: Vector>(
    contact: &Contact<V>,
    point: &ManifoldPoint<V>,
    members: [&Member<V>; 2],
    strides: [&Stride<V>; 2],
) -> V {
    let Some(frame) = &contact.frame else { return V::ZERO };
    let (reference, incident, sign) = (frame.side, 1 - frame.side, [1.0, -1.0][frame.side]);
    let (ours, theirs) = (strides[incident], strides[reference]);
    let (core, offset) = (members[incident].rotation.apply(point.anchor), contact.offset * sign);
    let mut moved = offset + ours.shift - theirs.shift + ours.rotation.apply(point.anchor);
    let mut linear = offset + ours.shift - theirs.shift + core + ours.linear_turn.at_arm(core);
    let mut rolling = ours.turn - ours.linear_turn;
    if frame.normal.is_some() {
        moved = members[reference].rotation.apply(theirs.rotation.undo(moved));
        linear -= theirs.linear_turn.at_arm(offset + core);
        rolling -= theirs.turn - theirs.linear_turn;
    }
    (moved - linear) * sign - rolling.at_arm(contact.normal * point.radius)
}
