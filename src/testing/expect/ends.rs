//! `Ends`: the last state of some bodies.

use std::io;

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::excursion::position_on;
use super::{DIGITS, Finding, Shortfall, listed};
use crate::files::{counted, printable, rounded, rounded_vector};
use crate::geometry::{Vector, VectorExt};
use crate::log::Observer;
use crate::scenario::Ending;
use crate::sim::{Followed, LegStart, Name, Pattern, PatternMap, Simulation};

/// How each body that an `Ends` names has ended: as the run did, or as it was despawned.
pub(super) struct Ends<V> {
    /// For each pattern, the states of its bodies.
    states: PatternMap<Vec<LastState<V>>>,
    /// The bodies that are there, of those that a pattern matches.
    present: FxHashMap<Entity, Name>,
}

#[derive(Clone)]
struct LastState<V> {
    name: Name,
    time: f64,
    position: V,
    velocity: V,
}

impl<V: Vector> Ends<V> {
    /// `None` if there are no `patterns`.
    pub fn new(patterns: &[&Pattern], simulation: &mut Simulation<V>) -> Option<Self> {
        patterns.first()?;
        let mut ends = Self { states: PatternMap::default(), present: FxHashMap::default() };
        patterns.iter().for_each(|pattern| _ = ends.states.insert(pattern));
        simulation.follow_known_bodies(Followed::Moving);
        simulation.bodies().for_each(|body| ends.admit(body.entity, &body.name));
        Some(ends)
    }

    fn admit(&mut self, entity: Entity, name: &Name) {
        if !self.states.matching(name).is_empty() {
            self.present.insert(entity, name.clone());
        }
    }

    fn note(&mut self, state: LastState<V>) {
        self.states.matching(&state.name).into_iter().for_each(|it| self.states[it].push(state.clone()));
    }

    pub fn judge(&self, wanted: &Ending) -> Option<Shortfall> {
        let Ending { bodies, within, .. } = wanted;
        let states = self.states.get(bodies)?;
        if states.is_empty() {
            return Some(Shortfall::new(format!(
                "wanted `{bodies}` to end somewhere, and it never appeared"
            )));
        }
        let mut misses = Vec::from_iter(states.iter().filter_map(|state| state.miss(wanted)));
        misses.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (worst, count) = (rounded(misses.first()?.0, 3), counted(misses.len() as u64, "body"));
        let goals = [("at", wanted.position), ("with velocity", wanted.velocity)].into_iter();
        let goals = goals.filter_map(|(words, goal)| Some(format!("{words} {}", shown(V::from_3d(goal?)))));
        let goals = Vec::from_iter(goals).join(" ");
        let findings = Vec::from_iter(misses.into_iter().map(|(_, finding)| finding));
        let rows = findings.iter().map(|Finding { a, detail, .. }| {
            printable(&Vec::from_iter(a.iter().chain(detail).cloned()).join(": ")).into_owned()
        });
        Some(Shortfall {
            headline: format!(
                "wanted `{bodies}` to end {goals} within {within:?}, saw {count} out by up to {worst}"
            ),
            evidence: listed("Furthest out first", rows),
            findings,
        })
    }
}

fn shown<V: Vector>(vector: V) -> String {
    rounded_vector(vector.components(), DIGITS)
}

impl<V: Vector> LastState<V> {
    /// How far it is out, if that is too far.
    fn miss(&self, wanted: &Ending) -> Option<(f64, Finding)> {
        let fields =
            [("position", self.position, wanted.position), ("velocity", self.velocity, wanted.velocity)];
        let errors = fields.into_iter().filter_map(|(field, found, goal)| {
            let error = (found - V::from_3d(goal?)).length();
            (error > wanted.within)
                .then(|| (error, format!("{field} {} is out by {}", shown(found), rounded(error, 3))))
        });
        let (errors, words): (Vec<f64>, Vec<String>) = errors.unzip();
        let finding = Finding::new("end", [&self.name], self.time).detail(words.join(", and "));
        let points = wanted.position.into_iter().flat_map(|goal| [self.position, V::from_3d(goal)]);
        Some((errors.into_iter().reduce(f64::max)?, finding.at(points)))
    }
}

impl<V: Vector> Observer<V> for Ends<V> {
    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        for (entity, body) in simulation.spawned() {
            body.name.iter().for_each(|name| self.admit(*entity, name));
        }
        for leg in simulation.legs().iter().filter(|leg| leg.start == LegStart::Gone) {
            if let Some(name) = self.present.remove(&leg.body) {
                self.note(LastState {
                    name,
                    time: leg.time,
                    position: position_on(leg, 0.0),
                    velocity: leg.path.velocity,
                });
            }
        }
        Ok(())
    }

    fn see_end(&mut self, simulation: &Simulation<V>) {
        for body in simulation.bodies() {
            self.note(LastState {
                name: body.name,
                time: simulation.time(),
                position: body.position,
                velocity: body.velocity,
            });
        }
    }
}
