//! The same scenario with more or fewer bodies, at the same density.

use std::sync::Arc;

use super::limits::MAX_BODIES;
use super::model::{Census, Entry, Layout, Model, Swarm, rotation_of};
use super::{Scenario, ScenarioError};
use crate::geometry::{Aabb, Shape, Vector, VectorExt};
use crate::sim::{Action, Body, Kind, Question};

/// A static box that spans this share of the scene on an axis is a wall, and grows along that axis.
const WALL_SHARE: f64 = 0.5;

/// Enough to narrow any range of stretch factors to one float.
const HALVINGS: u32 = 64;

impl Scenario {
    /// Whether the swarms can be grown or shrunk so that there are `bodies` in all.
    pub(crate) fn check_count(&self, bodies: u64) -> Result<(), ScenarioError> {
        let Census { listed, in_swarms } = self.census;
        Err(self.error(match bodies {
            _ if in_swarms == 0 => {
                "it has no swarm to grow, so it can only be profiled as it is, without --counts".to_owned()
            }
            _ if bodies <= listed => {
                format!("a count of {bodies} leaves nothing for its swarms, as it lists {listed} bodies")
            }
            _ if bodies > MAX_BODIES => {
                format!("a count of {bodies} is over the limit of {MAX_BODIES} bodies")
            }
            _ => return Ok(()),
        }))
    }

    /// Makes it `bodies` in all. Swarms grow in proportion, and space with them.
    pub(crate) fn resize<V: Vector>(&mut self, bodies: u64) -> Result<(), ScenarioError> {
        self.check_count(bodies)?;
        let in_swarms = bodies - self.census.listed;
        self.model = Arc::new(self.model::<V>()?.resized(in_swarms));
        self.census.in_swarms = in_swarms;
        Ok(())
    }
}

impl<V: Vector> Model<V> {
    /// The model with space stretched until its swarms, at the same density, total `members`.
    fn resized(&self, members: u64) -> Self {
        let factor = self.factor_for(members as f64);
        let stretch = self.stretch(factor);
        let mut counts = apportion(members, self.counts_at(factor).collect());
        let mut resized = self.clone();
        if let Some(arena) = &mut resized.settings.arena {
            stretch.apply([&mut arena.min, &mut arena.max]);
        }
        for entry in &mut resized.entries {
            match &mut entry.swarm {
                Some(swarm) => stretch.swarm(swarm, counts.next().unwrap_or(0)),
                None if entry.route.is_some() => {}
                None => stretch.listed_body(&mut entry.body),
            }
        }
        resized.entries.retain(|entry| entry.count() > 0);
        resized.script.iter_mut().for_each(|cue| stretch.action(&mut cue.action));
        resized.probes.iter_mut().for_each(|probe| stretch.question(&mut probe.ask));
        resized
    }

    /// How many members each swarm has room for once lengths are multiplied by `factor`.
    fn counts_at(&self, factor: f64) -> impl Iterator<Item = f64> {
        self.swarms().map(move |(entry, swarm)| {
            let axes = (0..V::DIM).filter(|&axis| spreads(entry, swarm, axis));
            axes.fold(f64::from(swarm.count), |count, _| count * factor)
        })
    }

    /// The inverse of the sum of [`counts_at`](Self::counts_at), by bisection.
    fn factor_for(&self, members: f64) -> f64 {
        let (mut low, mut high) = (1.0 / MAX_BODIES as f64, MAX_BODIES as f64);
        for _ in 0..HALVINGS {
            let middle = (low * high).sqrt();
            if self.counts_at(middle).sum::<f64>() < members { low = middle } else { high = middle }
        }
        high
    }

    /// Only the axes along which some swarm spreads can give it room, so a plane stays a plane.
    fn stretch(&self, factor: f64) -> Stretch<V> {
        let grows = |axis| self.swarms().any(|(entry, swarm)| spreads(entry, swarm, axis));
        let scene = match self.settings.arena {
            Some(arena) => Aabb::new(arena.min, arena.max),
            None => Aabb::around(self.swarms().flat_map(|(_, swarm)| [swarm.region.min, swarm.region.max])),
        };
        let by_axis = V::from_fn(|axis| if grows(axis) { factor } else { 1.0 });
        Stretch { factor, by_axis, scene: scene.size() }
    }
}

/// Whether a swarm gains room as `axis` is stretched. A stream leaves its region, and so gains on all.
fn spreads<V: Vector>(entry: &Entry<V>, swarm: &Swarm<V>, axis: usize) -> bool {
    let size = entry.body.shape.bounds(&rotation_of(&entry.body)).size() * swarm.scale[0];
    swarm.every > 0.0 || swarm.region.size()[axis] > size[axis]
}

/// Whole numbers in proportion to `weights`. Rounding the running sum makes them add up to `total`.
fn apportion(total: u64, weights: Vec<f64>) -> impl Iterator<Item = u32> {
    let per_weight = total as f64 / weights.iter().sum::<f64>();
    let (mut weight_so_far, mut given) = (0.0, 0);
    weights.into_iter().map(move |weight| {
        weight_so_far += weight;
        let due = (weight_so_far * per_weight).round() as u32;
        due - std::mem::replace(&mut given, due)
    })
}

/// A scaling of space about the origin.
struct Stretch<V> {
    factor: f64,
    /// `factor` or 1.
    by_axis: V,
    /// The size of the scene before.
    scene: V,
}

impl<V: Vector> Stretch<V> {
    fn apply<'a>(&self, points: impl IntoIterator<Item = &'a mut V>) {
        multiply(points, self.by_axis);
    }

    fn swarm(&self, swarm: &mut Swarm<V>, count: u32) {
        swarm.every *= f64::from(swarm.count) / f64::from(count.max(1));
        swarm.count = count;
        self.apply([&mut swarm.region.min, &mut swarm.region.max]);
        if let Layout::Clusters { spread, .. } = &mut swarm.layout {
            *spread *= self.factor;
        }
    }

    fn listed_body(&self, body: &mut Body<V>) {
        self.apply([&mut body.position]);
        if body.kind != Kind::Static || body.rotation.is_some() {
            return;
        }
        match &mut body.shape {
            Shape::Ball { .. } => {}
            Shape::Box { size } => {
                let is_long = |axis: usize| size[axis] >= WALL_SHARE * self.scene[axis];
                let factors = V::from_fn(|axis| if is_long(axis) { self.by_axis[axis] } else { 1.0 });
                multiply([size], factors);
            }
            // These points may be far from the position, and must move with the rest of the scene.
            Shape::Capsule { from, to, .. } => self.apply([from, to]),
            Shape::Polygon { points, holes } => {
                self.apply(points.iter_mut().chain(holes.iter_mut().flatten()))
            }
            level => *level = level.scaled(self.factor),
        }
    }

    fn action(&self, action: &mut Action<V>) {
        if let Action::Teleport(_, position)
        | Action::TeleportAndTurn(_, position, _)
        | Action::ApplyImpulse(_, _, Some(position)) = action
        {
            self.apply([position]);
        }
    }

    fn question(&self, question: &mut Question<V>) {
        match question {
            Question::Nearest { point, .. }
            | Question::Within { point, .. }
            | Question::Containing { point } => self.apply([point]),
            Question::InBox { min: a, max: b } | Question::Ray { from: a, to: b } => self.apply([a, b]),
        }
    }
}

fn multiply<'a, V: Vector>(points: impl IntoIterator<Item = &'a mut V>, factors: V) {
    for point in points {
        *point = point.zip_with(factors, |component, factor| component * factor);
    }
}
