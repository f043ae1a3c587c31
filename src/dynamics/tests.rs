//! What the tests of the core share.

use super::state::{Class, Kind, Laws, Material, Properties, State};
use crate::geometry::{Collider, Path, Vector};

/// A world at 60 ticks a second, with bodies of mass 1 that have no bounce or friction.
pub(super) fn state_of<V: Vector>(gravity: V, bodies: &[(Kind, Collider<V>, [V; 2])]) -> State<V> {
    let mut state = State::new(Laws { gravity, ..Laws::default() }, 1.0 / 60.0);
    for &(kind, ref collider, [position, velocity]) in bodies {
        let material = Material { mass: 1.0, restitution: 0.0, friction: 0.0 };
        let properties = Properties { kind, material, ..Properties::default() };
        let id = state.bodies.insert(collider.clone(), properties, Class::default());
        let acceleration = state.free_acceleration(id);
        state.bodies.set_path(id, Path { position, velocity, acceleration }, 0.0);
        (state.bodies[id].present, state.bodies[id].rank) = (true, id);
    }
    state
}
