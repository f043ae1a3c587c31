//! The guess at a mesh's `solid`: bodies that begin inside a closed mesh, which was taken to have no inside.

use std::cell::OnceCell;

use hecs::Entity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::DIGITS;
use super::excursion::position_on;
use crate::actors::{Actor, Actors};
use crate::files::{printable, rounded};
use crate::geometry::{Rotation, Shape, Shell, Vector, mean};
use crate::scenario::{Claim, Scenario, may_be_solid};
use crate::sim::{Body, Followed, Kind, Layer, Leg, LegStart, Simulation};

pub(super) struct Burials<'a, V> {
    /// The claims that bodies keep apart, with their numbers.
    claims: Vec<(usize, &'a Claim)>,
    actors: Actors<V>,
    /// The meshes that do not say whether they are solid. A closed part takes long to find, and is seldom needed.
    meshes: Vec<(Entity, OnceCell<Option<Shell<V>>>)>,
    /// The bodies of the first tick, until that has been seen.
    founders: Vec<Entity>,
    /// By the expectation's number: the first body that could change its verdict, in words.
    found: FxHashMap<usize, String>,
}

/// Where a body is, and how it is turned if it can turn.
type Pose<V> = (V, Rotation<V>);

/// Where bodies were in the last tick.
struct Whereabouts<'a, V: Vector> {
    simulation: &'a Simulation<V>,
    legs: FxHashMap<Entity, Vec<&'a Leg<V>>>,
}

impl<'a, V: Vector> Whereabouts<'a, V> {
    fn of(simulation: &'a Simulation<V>) -> Self {
        let mut legs = FxHashMap::<Entity, Vec<&Leg<V>>>::default();
        simulation.legs().iter().for_each(|leg| legs.entry(leg.body).or_default().push(leg));
        Self { simulation, legs }
    }

    /// `None` if it did not exist then.
    fn pose(&self, body: Entity, time: f64) -> Option<Pose<V>> {
        let Some(legs) = self.legs.get(&body) else {
            return self.simulation.body(body).map(|it| (it.position, it.rotation.unwrap_or_default()));
        };
        let mut begun = legs.iter().rev().filter(|leg| leg.time <= time);
        let leg = begun.find(|leg| leg.start != LegStart::Gone || leg.time < time)?;
        let rotation = leg.spin.unwrap_or_default().rotation_at(time - leg.time);
        (leg.start != LegStart::Gone).then(|| (position_on(leg, time - leg.time), rotation))
    }
}

/// How an actor in a `pose` is turned from the way that its shape is written.
fn rotation_of<V: Vector>(actor: &Actor<V>, pose: &Pose<V>) -> Rotation<V> {
    if actor.can_turn() { pose.1 } else { actor.fixed_rotation() }
}

/// A point in each piece of a shape, well inside it where it has an inside.
fn middles<V: Vector>(shape: &Shape<V>) -> Vec<V> {
    match shape {
        Shape::Capsule { from, to, .. } => vec![mean(&[*from, *to])],
        Shape::Hull { points } => vec![mean(points)],
        Shape::Mesh { points, triangles } => {
            Vec::from_iter(triangles.first().map(|corners| mean(&corners.map(|it| points[it as usize]))))
        }
        Shape::Compound { parts } => {
            let own =
                parts.iter().flat_map(|part| middles(&part.shape).into_iter().map(move |it| (part, it)));
            own.map(|(part, point)| part.position + part.rotation.apply(point)).collect()
        }
        _ => vec![V::ZERO],
    }
}

fn ignores<V>(one: &Body<V>, other: &Body<V>) -> bool {
    let layer = other.layer.as_ref().map_or(Layer::DEFAULT, |layer| &layer.0);
    one.ignores.as_ref().is_some_and(|ignored| ignored.0.iter().any(|it| it == layer))
}

/// Whether the verdict on a claim could change, if the `mesh` that a `body` is in were solid.
fn bears_on<V: Vector>(claim: &Claim, body: &Actor<V>, mesh: &Actor<V>) -> bool {
    let meet = !ignores(&body.body, &mesh.body) && !ignores(&mesh.body, &body.body);
    // The walls would no longer hold a dynamic solid in.
    let is_held = meet && body.body.kind == Kind::Dynamic && body.body.sensor.is_none();
    let is_watched = meet || matches!(claim, Claim::Clearance(_));
    (is_watched && claim.concerns_pair([&body.name, &mesh.name])) || (is_held && claim.concerns(&body.name))
}

impl<'a, V: Vector> Burials<'a, V> {
    /// `None` if no expectation of `rules` could be at stake.
    pub fn new(rules: &'a Scenario, simulation: &mut Simulation<V>) -> Option<Self> {
        let claims = rules.expectations().iter().map(|it| &it.claim).enumerate();
        let claims = Vec::from_iter(claims.filter(|(_, claim)| claim.forbids_meeting()));
        (V::DIM == 3 && !claims.is_empty()).then(|| Self {
            claims,
            actors: Actors::of(simulation, Followed::Moving),
            meshes: Vec::new(),
            founders: simulation.bodies().map(|body| body.entity).collect(),
            found: FxHashMap::default(),
        })
    }

    /// What was guessed that bears on the expectation of this `number`, and how to settle it.
    pub fn of(&self, number: usize) -> Option<&str> {
        self.found.get(&number).map(String::as_str)
    }

    pub fn see_tick(&mut self, simulation: &Simulation<V>) {
        self.actors.admit_newcomers(simulation);
        let mut newcomers = FxHashSet::from_iter(self.founders.drain(..));
        newcomers.extend(simulation.spawned().iter().map(|(entity, _)| *entity));
        self.meshes.retain(|(mesh, _)| !newcomers.contains(mesh));
        let is_open = |it: &&Entity| self.actors.get(**it).is_some_and(|it| may_be_solid(&it.body));
        self.meshes.extend(newcomers.iter().filter(is_open).map(|&mesh| (mesh, OnceCell::new())));

        // A newcomer that is spawned inside the tick is nowhere as that starts, and has a leg that places it.
        let start = (simulation.tick() - 1) as f64 * simulation.settings().dt;
        let placed = simulation.legs().iter().filter(|leg| leg.start == LegStart::Placed);
        let beginnings =
            newcomers.iter().map(|&it| (it, start)).chain(placed.map(|leg| (leg.body, leg.time)));
        let beginnings = Vec::from_iter(beginnings);
        if beginnings.is_empty() || self.meshes.is_empty() {
            return;
        }
        let (whereabouts, mut burials) = (Whereabouts::of(simulation), Vec::new());
        let mut found = std::mem::take(&mut self.found);
        let everyone = OnceCell::<Vec<Entity>>::new();
        for (entity, time) in beginnings {
            let mut look = |body: Entity, mesh| burials.extend(self.burial(&whereabouts, body, mesh, time));
            for mesh in &self.meshes {
                if mesh.0 != entity {
                    look(entity, mesh);
                    continue;
                }
                // The others that begin as the tick does look for themselves.
                let others = everyone.get_or_init(|| simulation.bodies().map(|body| body.entity).collect());
                let is_old = |it: &&Entity| **it != entity && (time > start || !newcomers.contains(*it));
                others.iter().filter(is_old).for_each(|&other| look(other, mesh));
            }
        }
        burials.sort_by(|a, b| {
            a.0.total_cmp(&b.0).then_with(|| (&a.1.name, &a.2.name).cmp(&(&b.1.name, &b.2.name)))
        });
        for (time, body, mesh) in burials {
            for (number, _) in self.claims.iter().filter(|(_, claim)| bears_on(claim, body, mesh)) {
                found.entry(*number).or_insert_with(|| advice(body, mesh, time));
            }
        }
        self.found = found;
    }

    /// The two actors, with the `time`, if the body is inside the mesh then and that matters.
    fn burial(
        &self,
        whereabouts: &Whereabouts<'_, V>,
        body: Entity,
        (mesh, shell): &(Entity, OnceCell<Option<Shell<V>>>),
        time: f64,
    ) -> Option<(f64, &Actor<V>, &Actor<V>)> {
        let (inner, outer) = (self.actors.get(body)?, self.actors.get(*mesh)?);
        if inner.body.kind == Kind::Static && outer.body.kind == Kind::Static {
            return None;
        }
        let (pose, around) = (whereabouts.pose(body, time)?, whereabouts.pose(*mesh, time)?);
        let is_inside = |middle: V| {
            let offset = pose.0 + rotation_of(inner, &pose).apply(middle) - around.0;
            let point = if outer.can_turn() { around.1.undo(offset) } else { offset };
            let shell =
                || shell.get_or_init(|| Shell::of(&outer.body.shape, &outer.fixed_rotation())).as_ref();
            outer.bounds.contains(point)
                && self.claims.iter().any(|(_, claim)| bears_on(claim, inner, outer))
                && shell().is_some_and(|shell| shell.contains_behind_faces(point))
        };
        middles(&inner.body.shape).into_iter().any(is_inside).then_some((time, inner, outer))
    }
}

fn advice<V>(body: &Actor<V>, mesh: &Actor<V>, time: f64) -> String {
    let words = format!(
        "`{}` begins at time {} inside the closed mesh `{}`, which was taken as a surface with no inside. \
         Say `solid: false` if it is, or `solid: true` if it is filled.",
        body.name,
        rounded(time, DIGITS),
        mesh.name
    );
    printable(&words).into_owned()
}
