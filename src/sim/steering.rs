//! The actions that change how bodies move.

use super::{Action, Kind, Pattern};
use crate::dynamics::events::{Context, edits};
use crate::dynamics::state::{BodyId, RigidBody};
use crate::geometry::Vector;

impl<V> Action<V> {
    /// What warnings call such an action, and the bodies that it is for.
    pub(super) fn steering(&self) -> Option<(&'static str, &Pattern)> {
        match self {
            Self::Teleport(bodies, _) | Self::TeleportAndTurn(bodies, ..) => Some(("`Teleport`", bodies)),
            Self::SetVelocity(bodies, _) => Some(("`SetVelocity`", bodies)),
            Self::SetAngularVelocity(bodies, _) => Some(("`SetAngularVelocity`", bodies)),
            Self::ApplyImpulse(bodies, ..) => Some(("`ApplyImpulse`", bodies)),
            Self::Despawn(_) | Self::Spawn(_) | Self::SpawnWhenClear(_) | Self::SetMotor(..) => None,
        }
    }
}

/// Runs such an action on some bodies. If it is lost on all of them, returns words that say so.
pub(super) fn steer<V: Vector>(
    cx: &mut Context<'_, V>,
    action: &Action<V>,
    ids: &[BodyId],
) -> Option<&'static str> {
    let bodies = &cx.state.bodies;
    let all = |holds: fn(&RigidBody<V>) -> bool| ids.iter().all(|&id| holds(&bodies[id]));
    let is_pinned = |&id: &BodyId| bodies.rotor(id).is_some_and(|rotor| rotor.mounting.pinned);
    let why_idle = match action {
        Action::SetVelocity(..) | Action::SetAngularVelocity(..) if all(|body| body.kind == Kind::Static) => {
            Some("had no effect: a static body never moves")
        }
        Action::SetVelocity(..) if ids.iter().all(is_pinned) => {
            Some("had no effect: a pinned body stays put")
        }
        Action::SetAngularVelocity(..) | Action::TeleportAndTurn(..) if all(|body| !body.can_turn()) => {
            Some("turned nothing: a body needs an `AngularVelocity` to turn, if only of zero")
        }
        Action::ApplyImpulse(..) if all(|body| body.kind != Kind::Dynamic) => {
            Some("had no effect: only a dynamic body can be pushed")
        }
        _ => None,
    };
    match *action {
        Action::Teleport(_, position) => edits::teleport(cx, ids, position, None),
        Action::TeleportAndTurn(_, position, rotation) => edits::teleport(cx, ids, position, Some(rotation)),
        Action::SetVelocity(_, velocity) => ids.iter().for_each(|&id| edits::set_velocity(cx, id, velocity)),
        Action::SetAngularVelocity(_, velocity) => {
            ids.iter().for_each(|&id| edits::set_angular_velocity(cx, id, velocity.0))
        }
        Action::ApplyImpulse(_, impulse, point) => {
            ids.iter().for_each(|&id| edits::apply_impulse(cx, id, impulse, point))
        }
        Action::Despawn(_) | Action::Spawn(_) | Action::SpawnWhenClear(_) | Action::SetMotor(..) => {}
    }
    // Only the path that its mover chose is known to be clear, so a character that is taken off it waits for the next tick.
    if matches!(action, Action::Teleport(..) | Action::TeleportAndTurn(..) | Action::SetVelocity(..)) {
        for &id in ids {
            if cx.state.bodies.traits(id).is_character {
                edits::set_velocity(cx, id, V::ZERO);
            }
        }
    }
    why_idle
}
