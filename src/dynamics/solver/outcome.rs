//! What a solve has decided.

use super::contact_rows::Axes;
use super::convergence::{EXACT, Solution};
use super::island::Island;
use super::problem::{Bound, Constraint, Problem};
use crate::dynamics::state::{BodyId, JointId, ManifoldPoint, PairId, Regime, State, Step};
use crate::geometry::{Path, SubShape, Vector};

/// One body's motion from now.
#[derive(Clone, Copy, Default)]
pub(crate) struct NewLeg<V> {
    pub id: BodyId,
    pub path: Path<V>,
    /// Its angular velocity and acceleration.
    pub turning: [V; 2],
    /// Of a body that precesses, in a direct solve: the rate at which its angular momentum changes.
    pub torque: Option<V>,
    pub step: Option<Step<V>>,
}

#[derive(Default)]
pub(crate) struct Outcome<V> {
    pub legs: Vec<NewLeg<V>>,
    /// Bodies that it has settled and left on the legs that they had.
    pub unmoved: Vec<BodyId>,
    /// Bodies whose legs are good only for this instant, so that their island needs a new step.
    pub unplanned: Vec<BodyId>,
    pub regime: Regime,
    /// The contacts that open too fast, or are too far apart, to last.
    pub parted: Vec<([BodyId; 2], SubShape)>,
    /// The pairs that must be predicted again, even if no leg has changed.
    pub revised: Vec<PairId>,
    /// The joints that it has solved.
    pub joints: Vec<JointId>,
    /// The contacts that have exchanged an impulse at this instant, each with its normal and what the second body gains.
    pub exchanged: Vec<([BodyId; 2], V, V)>,
    /// Of a solve that has no answer: the bodies that have no room, and the pairs in which a kinematic one presses them.
    pub pressed: Vec<BodyId>,
    pub crushed: Vec<[BodyId; 2]>,
    /// The bodies of joints that have had to give, for want of room.
    pub jammed: Vec<BodyId>,
    /// Whether friction is braking a slip.
    pub brakes: bool,
    /// Whether a solve that leaves the island still would always do so.
    pub(super) is_exact: bool,
}

impl<V: Vector> NewLeg<V> {
    pub(super) fn standing(id: BodyId, position: V) -> Self {
        Self { id, path: Path::straight(position, V::ZERO), ..Self::default() }
    }
}

impl<V: Vector> Outcome<V> {
    pub(super) fn clear(&mut self) {
        self.legs.clear();
        self.unmoved.clear();
        self.unplanned.clear();
        self.parted.clear();
        self.revised.clear();
        self.joints.clear();
        self.exchanged.clear();
        self.pressed.clear();
        self.crushed.clear();
        self.jammed.clear();
        (self.regime, self.brakes, self.is_exact) = (Regime::Direct, false, false);
    }

    /// Notes the impulses with which a `problem` has stopped an island's contacts closing. Its `constraints` are for the points that `take_part`.
    pub(super) fn note_impulses<'a, const N: usize>(
        &mut self,
        island: &Island<V>,
        (problem, constraints): (&Problem<N>, impl Iterator<Item = &'a Constraint>),
        take_part: impl Fn(&&ManifoldPoint<V>) -> bool,
    ) {
        let mut pushes = constraints.filter(|it| matches!(it.bound, Bound::Push { .. }));
        for link in &island.links {
            for contact in link.contacts.iter().filter(|contact| contact.bears()) {
                let own = pushes.by_ref().take(contact.points.iter().filter(&take_part).count());
                let felt = own.filter(|it| {
                    problem.rows[it.rows().start].impulse > EXACT.sqrt() * it.tolerance * it.mass
                });
                let impulse = |push: &Constraint| {
                    let mut impulses = problem.rows[push.rows().start..].iter().map(|row| row.impulse);
                    Axes::around(contact.normal).wrench(&link.surface, &mut impulses)[0]
                };
                let sum = felt.map(impulse).reduce(|sum, it| sum + it);
                self.exchanged.extend(sum.map(|sum| (link.bodies, contact.normal, sum)));
            }
        }
    }

    /// Lists an island's joints, and takes the rounding of the solve out of the axes on which its bodies are locked.
    pub(super) fn note_joints(&mut self, state: &State<V>, island: &Island<V>) {
        if island.joints.is_empty() {
            return;
        }
        self.joints.extend(island.joints.iter().map(|link| link.id));
        for NewLeg { id, path, turning, step, .. } in
            self.legs.iter_mut().filter(|_| state.bodies.have_extras())
        {
            [path.velocity, turning[0]] = state.unlocked(*id, [path.velocity, turning[0]]);
            [path.acceleration, turning[1]] = state.unlocked(*id, [path.acceleration, turning[1]]);
            for lag in step.iter_mut().flat_map(|step| [&mut step.first_lag, &mut step.last_lag]) {
                *lag = state.unlocked(*id, *lag);
            }
        }
    }

    /// Notes what one of a direct solve's problems has reached, and says whether that will do.
    pub(super) fn accepts(&mut self, solution: Solution) -> bool {
        self.is_exact &= solution == Solution::Exact;
        solution != Solution::None
    }
}
