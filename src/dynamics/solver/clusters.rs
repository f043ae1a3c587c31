//! Merging bodies into rigid clusters, which disposes of what iterations have left unsolved.
//!
//! A merge keeps momentum, angular too, can only lose energy, and leaves no motion at the contacts inside. So an
//! error shows as a pile that is a little too stiff for a tick, and never as one that sinks or jumps.

use super::lever::Wheel;
use super::problem::{Constraint, Problem, SolverBody};
use crate::geometry::{Angular, Tensor, Vector};

/// A problem whose bodies are clusters of another's.
#[derive(Default)]
pub(super) struct Clusters<V, const TURNS: usize> {
    pub problem: Problem<V, TURNS>,
    /// For each body of the first problem, its cluster.
    pub of_body: Vec<u32>,
    /// A union-find forest over the clusters, and then each one's new place.
    parents: Vec<u32>,
    places: Vec<u32>,
    /// Where each cluster's centre was before a merge, if any can turn.
    centres: Vec<V>,
}

impl<V: Vector, const TURNS: usize> Clusters<V, TURNS> {
    /// Makes each body of `fine` a cluster of its own.
    pub fn start(&mut self, fine: &Problem<V, TURNS>) {
        self.problem.copy_from(fine);
        self.of_body.clear();
        self.of_body.extend(0..fine.bodies.len() as u32);
    }

    /// Merges the movable clusters across each contact that `joins`. Returns whether there were any.
    pub fn merge(&mut self, joins: impl Fn(&Constraint<V, TURNS>, &[SolverBody<V, TURNS>]) -> bool) -> bool {
        let Problem { bodies, constraints, .. } = &self.problem;
        self.parents.clear();
        self.parents.extend(0..bodies.len() as u32);
        let mut any = false;
        for constraint in constraints {
            if constraint.bodies.iter().all(|&body| bodies[body as usize].inverse_mass > 0.0)
                && joins(constraint, bodies)
            {
                let [a, b] = constraint.bodies.map(|body| root(&mut self.parents, body));
                self.parents[a.max(b) as usize] = a.min(b);
                any = true;
            }
        }
        if any {
            self.collapse();
        }
        any
    }

    /// Makes one body of each tree, and drops the contacts inside it.
    fn collapse(&mut self) {
        let (problem, mut count) = (&mut self.problem, 0);
        self.places.clear();
        self.centres.clear();
        self.centres.extend(problem.bodies.iter().flat_map(|body| &body.wheel).map(|wheel| wheel.centre));
        // A parent comes before its children, so its place is known.
        for (index, &parent) in self.parents.iter().enumerate() {
            let body = problem.bodies[index];
            if parent as usize == index {
                problem.bodies[count] = body;
                self.places.push(count as u32);
                count += 1;
            } else {
                self.places.push(self.places[parent as usize]);
                let cluster = &mut problem.bodies[self.places[index] as usize];
                let share = cluster.inverse_mass / (cluster.inverse_mass + body.inverse_mass);
                for (wheel, other) in cluster.wheel.iter_mut().zip(&body.wheel) {
                    let reduced_mass = 1.0 / (cluster.inverse_mass + body.inverse_mass);
                    *wheel = welded([wheel, other], body.velocity - cluster.velocity, share, reduced_mass);
                }
                cluster.velocity += (body.velocity - cluster.velocity) * share;
                cluster.inverse_mass = body.inverse_mass * share;
            }
        }
        problem.bodies.truncate(count);
        self.of_body.iter_mut().for_each(|cluster| *cluster = self.places[*cluster as usize]);

        let mut constraints = std::mem::take(&mut problem.constraints);
        constraints.retain_mut(|constraint| {
            for (index, lever) in constraint.lever.iter_mut().enumerate() {
                for (arm, body) in lever.arms.iter_mut().zip(constraint.bodies.map(|body| body as usize)) {
                    *arm +=
                        self.centres[body] - problem.bodies[self.places[body] as usize].wheel[index].centre;
                }
            }
            constraint.bodies = constraint.bodies.map(|body| self.places[body as usize]);
            let is_between = constraint.bodies[0] != constraint.bodies[1];
            if is_between {
                constraint.weigh(&problem.bodies);
            }
            is_between
        });
        problem.constraints = constraints;
    }

    /// Gives a cluster the very velocity of an immovable body that it `holds` to. Only exact stillness
    /// costs nothing.
    pub fn anchor(&mut self, holds: impl Fn(&Constraint<V, TURNS>, &[SolverBody<V, TURNS>]) -> bool) {
        let Problem { bodies, constraints, .. } = &mut self.problem;
        for constraint in &*constraints {
            let [a, b] = constraint.bodies.map(|body| body as usize);
            let [ground, cluster] = if bodies[a].yields() { [b, a] } else { [a, b] };
            if !bodies[ground].yields() && bodies[cluster].inverse_mass > 0.0 && holds(constraint, bodies) {
                let ground = bodies[ground];
                bodies[cluster].move_with(&ground);
            }
        }
    }

    /// Gives each body of `fine` the velocity of its cluster.
    pub fn write_to(&self, fine: &mut Problem<V, TURNS>) {
        for (body, &cluster) in fine.bodies.iter_mut().zip(&self.of_body) {
            body.move_with(&self.problem.bodies[cluster as usize]);
        }
    }
}

/// The angular part of two bodies made one. The second has `velocity` as the first sees it, and `share` of the mass.
fn welded<V: Vector>([a, b]: [&Wheel<V>; 2], velocity: V, share: f64, reduced_mass: f64) -> Wheel<V> {
    let offset = b.centre - a.centre;
    let reach = (a.reach + offset.length() * share).max(b.reach + offset.length() * (1.0 - share));
    let unturning = Wheel { centre: a.centre + offset * share, reach, ..Wheel::default() };
    if a.inverse_inertia.is_zero() || b.inverse_inertia.is_zero() {
        return unturning;
    }
    let inertias = [a.inverse_inertia.inverse(), b.inverse_inertia.inverse()];
    let momentum = inertias[0].times(a.velocity)
        + inertias[1].times(b.velocity)
        + offset.moment(velocity) * reduced_mass;
    let inverse_inertia =
        inertias[0].plus(inertias[1]).plus(Tensor::of_point(offset).scaled(reduced_mass)).inverse();
    Wheel { velocity: inverse_inertia.times(momentum), inverse_inertia, ..unturning }
}

fn root(parents: &mut [u32], mut body: u32) -> u32 {
    while parents[body as usize] != body {
        parents[body as usize] = parents[parents[body as usize] as usize];
        body = parents[body as usize];
    }
    body
}
