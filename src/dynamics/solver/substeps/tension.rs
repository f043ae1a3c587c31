//! Geometric stiffness (Tournier and others, "Stable Constrained Dynamics", 2015). A joint that pulls on a body's arm turns it back
//! into line, as tension does a string. Rows keep their Jacobians through a step and would miss that, so a heap's substeps add it.

use super::batches::Units;
use super::lanes::BodyState;
use crate::dynamics::solver::island::Island;
use crate::dynamics::solver::problem::add_scaled;
use crate::dynamics::state::State;
use crate::geometry::{Angular, Vector};

/// A torsion spring for each member of a heap that has joints. Its unit of time is the substep.
#[derive(Default)]
pub(super) struct Tension<const N: usize> {
    /// By columns, in weighted velocities.
    stiffnesses: Vec<[[f64; N]; N]>,
    /// Each stiffness again, and its product with the velocities with which the step began.
    springs: Vec<([[f32; N]; N], [f32; N])>,
}

impl<const N: usize> Tension<N> {
    /// From the forces that the joints last had.
    pub fn measure<V: Vector>(&mut self, state: &State<V>, island: &Island<V>, units: Units) {
        self.springs.clear();
        if island.joints.is_empty() || island.is_small() {
            return;
        }
        self.stiffnesses.clear();
        self.stiffnesses.resize(island.members.len(), [[0.0; N]; N]);
        for link in &island.joints {
            let rows = link.rows(state, |place| island.members[place].body);
            for (side, body) in rows.bodies.iter().enumerate() {
                let (arm, tension) = (link.load.pose.arms[side], rows.tension(side) * units.time.powi(2));
                for (index, column) in
                    self.stiffnesses[link.members[side] as usize].iter_mut().enumerate().skip(V::DIM)
                {
                    let [_, turn] = body.gain::<N>(&std::array::from_fn(|it| f64::from(it == index)));
                    add_scaled(column, &body.jacobian(V::ZERO, arm.moment(turn.at_arm(arm))), tension);
                }
            }
        }
        self.springs.extend(island.members.iter().zip(&self.stiffnesses).map(|(member, stiffness)| {
            let start: [f64; N] = member.body.weighted([member.body.velocity, member.body.angular_velocity]);
            // No swing may be faster than a radian a substep.
            let share = 1.0 / (0..N).map(|index| stiffness[index][index]).sum::<f64>().max(1.0);
            let mut steady = [0.0; N];
            for (column, part) in stiffness.iter().zip(start) {
                add_scaled(&mut steady, column, part * share / (units.root_of_mass * units.speed));
            }
            (stiffness.map(|column| column.map(|it| (it * share) as f32)), steady.map(|it| it as f32))
        }));
    }

    /// The `bodies` are about to move. Has each later substep take away the torque that this adds.
    #[inline]
    pub fn follow(&self, bodies: &mut [BodyState<N>]) {
        for (BodyState { velocity, earlier, .. }, (stiffness, steady)) in bodies.iter_mut().zip(&self.springs)
        {
            for index in 0..N {
                earlier[index] +=
                    (0..N).fold(steady[index], |sum, it| sum + stiffness[it][index] * velocity[it]);
            }
        }
    }
}
