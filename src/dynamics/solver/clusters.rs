//! Merging bodies into rigid clusters, which disposes of what iterations have left unsolved.
//!
//! A merge keeps momentum, can only lose energy, and leaves no motion at the contacts inside. So an
//! error shows as a pile that is a little too stiff for a tick, and never as one that sinks or jumps.

use super::problem::{Constraint, Problem, SolverBody};
use crate::geometry::Vector;

/// A problem whose bodies are clusters of another's.
#[derive(Default)]
pub(super) struct Clusters<V> {
    pub problem: Problem<V>,
    /// For each body of the first problem, its cluster.
    pub of_body: Vec<u32>,
    /// A union-find forest over the clusters, and then each one's new place.
    parents: Vec<u32>,
    places: Vec<u32>,
}

impl<V: Vector> Clusters<V> {
    /// Makes each body of `fine` a cluster of its own.
    pub fn start(&mut self, fine: &Problem<V>) {
        self.problem.copy_from(fine);
        self.of_body.clear();
        self.of_body.extend(0..fine.bodies.len() as u32);
    }

    /// Merges the movable clusters across each contact that `joins`. Returns whether there were any.
    pub fn merge(&mut self, joins: impl Fn(&Constraint<V>, &[SolverBody<V>]) -> bool) -> bool {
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
                cluster.velocity += (body.velocity - cluster.velocity) * share;
                cluster.inverse_mass = body.inverse_mass * share;
            }
        }
        problem.bodies.truncate(count);
        self.of_body.iter_mut().for_each(|cluster| *cluster = self.places[*cluster as usize]);

        let mut constraints = std::mem::take(&mut problem.constraints);
        constraints.retain_mut(|constraint| {
            constraint.bodies = constraint.bodies.map(|body| self.places[body as usize]);
            let is_between = constraint.bodies[0] != constraint.bodies[1];
            if is_between {
                constraint.mass = problem.mass_between(constraint.bodies);
            }
            is_between
        });
        problem.constraints = constraints;
    }

    /// Gives a cluster the very velocity of an immovable body that it `holds` to. Only exact stillness
    /// costs nothing.
    pub fn anchor(&mut self, holds: impl Fn(&Constraint<V>, &[SolverBody<V>]) -> bool) {
        let Problem { bodies, constraints, .. } = &mut self.problem;
        for constraint in &*constraints {
            let [a, b] = constraint.bodies.map(|body| body as usize);
            let [ground, cluster] = if bodies[a].inverse_mass == 0.0 { [a, b] } else { [b, a] };
            if bodies[ground].inverse_mass == 0.0 && holds(constraint, bodies) {
                bodies[cluster].velocity = bodies[ground].velocity;
            }
        }
    }

    /// Gives each body of `fine` the velocity of its cluster.
    pub fn write_to(&self, fine: &mut Problem<V>) {
        for (body, &cluster) in fine.bodies.iter_mut().zip(&self.of_body) {
            body.velocity = self.problem.bodies[cluster as usize].velocity;
        }
    }
}

fn root(parents: &mut [u32], mut body: u32) -> u32 {
    while parents[body as usize] != body {
        parents[body as usize] = parents[parents[body as usize] as usize];
        body = parents[body as usize];
    }
    body
}
