//! What has no room, when a solve has no answer. The impulses of the contacts and joints that are to blame grow without end.

use super::island::{Island, Role};
use super::outcome::Outcome;
use super::problem::{Bound, Problem};
use crate::dynamics::state::{Kind, State};
use crate::geometry::Vector;

/// Impulses below this share of the greatest play no part.
pub(super) const BYSTANDER: f64 = 1e-3;

/// Lists the bodies that are pressed, and the pairs in which a kinematic body that moves does the pressing.
pub(super) fn find_conflict<V: Vector, const N: usize>(
    state: &State<V>,
    island: &Island<V>,
    problem: &Problem<N>,
    outcome: &mut Outcome<V>,
) {
    let pushes = || {
        let pushes = problem
            .constraints
            .iter()
            .filter(|it| matches!(it.bound, Bound::Push { .. } | Bound::Fixed { .. }));
        pushes.map(|it| (it.bodies, problem.rows[it.rows().start].impulse.abs()))
    };
    // Bodies that have stopped may hold each other with any force, so only those that move set the scale.
    let moves =
        |places: &[u32; 2]| places.iter().any(|&place| island.members[place as usize].body.speed() > 0.0);
    let least = BYSTANDER * pushes().filter(|it| moves(&it.0)).map(|it| it.1).fold(0.0, f64::max);
    for (places, _) in pushes().filter(|it| it.1 >= least) {
        let members = places.map(|place| island.roster[place as usize]);
        outcome.pressed.extend(members.iter().filter(|it| it.1 != Role::Ground).map(|it| it.0));
        let advances = |id| state.bodies[id].kind == Kind::Kinematic && !state.bodies[id].is_still();
        let pair = members.map(|it| it.0);
        outcome.crushed.extend(
            (pair.into_iter().any(advances) && outcome.crushed.last() != Some(&pair)).then_some(pair),
        );
    }
    outcome.pressed.sort_unstable_by_key(|&id| state.bodies[id].rank);
    outcome.pressed.dedup();
}
