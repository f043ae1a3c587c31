//! Laying copies of a scenario side by side.
//!
//! Each copy has a cell of a grid, with walls around it: the arena's, or else some that lie beyond all that the
//! original reached. Rounding differs from copy to copy, so one may stray where the original did not.
//!
//! A body's name gains the number of its copy and a mark, as in `07|hero`. So `07|PATTERN` matches in one copy, and
//! `*|PATTERN` in all. A wall is `07w|arena.x-`, which only the second can match.

use std::sync::Arc;

use super::places::{move_action, move_question};
use crate::geometry::{Aabb, Rotation, Shape, Vector, VectorExt};
use crate::scenario::Place;
use crate::scenario::model::{Cue, Entry, Model};
use crate::sim::{Action, Arena, Body, Kind, Name, NamedJoint, PairRule, Pattern, Probe, Vigil, WALL_NAMES};

/// The least room between what a copy reaches and its outer walls, as a share of the widest of that.
const MARGIN_SHARE: f64 = 0.25;

impl<V: Vector> Model<V> {
    /// Copies with so many `bodies` in all, walls apart. The positions of the original's stay within `visited`.
    pub(super) fn copied(mut self, bodies: usize, visited: &Aabb<V>) -> Self {
        let (count, mark) = (bodies.div_ceil(self.entries.len()), self.unused_character());
        let (cell, walls) = self.cell(visited, mark);
        // The last copy may lack some bodies, and none should fall for want of a floor.
        self.entries.sort_by_key(|entry| (entry.body.kind != Kind::Static, entry.body.kind == Kind::Dynamic));

        let mut all = self.shared(mark);
        let digits = (count - 1).to_string().len();
        for (number, offset) in grid(count, cell).enumerate() {
            let copy = Replica { prefix: format!("{number:0digits$}{mark}"), offset };
            let left = bodies - number * self.entries.len();
            all.entries.extend(self.entries.iter().take(left).map(|entry| copy.entry(entry)));
            all.joints.extend(self.joints.iter().map(|joint| copy.joint(joint)));
            all.script.extend(self.script.iter().map(|cue| copy.cue(cue)));
            all.probes.extend(self.probes.iter().map(|probe| copy.probe(probe)));

            let copy = Replica { prefix: format!("{number:0digits$}w{mark}"), offset };
            all.entries.extend(walls.iter().map(|wall| copy.entry(wall)));
        }
        all.entries.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    /// How much there is to copy, beside the bodies themselves.
    pub(super) fn bulk(&self) -> u64 {
        let of_entry =
            |it: &Entry<V>| bulk_of(&it.body.shape) + it.route.as_ref().map_or(0, |route| route.keys());
        (self.entries.iter().map(of_entry).sum::<usize>()
            + self.joints.len()
            + self.script.len()
            + self.probes.len()) as u64
    }

    /// One that is in no name.
    fn unused_character(&self) -> char {
        let is_unused = |mark: &char| self.entries.iter().all(|entry| !entry.name.stem().contains(*mark));
        ('|'..=char::MAX).find(is_unused).unwrap_or(char::MAX)
    }

    /// The size of a copy's cell, and its walls. They fill the cell around the arena, so that a body which enters
    /// one never comes out behind it.
    fn cell(&self, visited: &Aabb<V>, mark: char) -> (V, Vec<Entry<V>>) {
        let radius = |entry: &Entry<V>| {
            let bounds = entry.body.shape.bounds(&Rotation::default());
            bounds.max.upper(-bounds.min).length()
        };
        let reached = visited.grown(self.entries.iter().map(radius).fold(0.0, f64::max));
        let arena = self.settings.arena;
        let used = arena.map_or(reached, |arena| reached.union(&Aabb::new(arena.min, arena.max)));
        let least =
            self.near.iter().fold(MARGIN_SHARE * used.size().max_norm(), |most, it| most.max(it.within));
        // Offsets in whole multiples of a power of two keep round coordinates exact, and so flush bodies flush.
        let margin = least.log2().ceil().exp2();
        let snapped = |corner: V, round: fn(f64) -> f64| corner.map(|part| round(part / margin) * margin);
        let room = Aabb::new(snapped(used.min, f64::floor), snapped(used.max, f64::ceil)).grown(margin);
        let cell = room.grown(margin);

        let can_stray = self.entries.iter().any(|entry| entry.body.kind == Kind::Dynamic);
        let fence = can_stray.then(|| Arena { restitution: 0.0, ..Arena::new(room.min, room.max) });
        // No layer applies to an arena's walls. Layers have a cost, so they get one only where it matters.
        let layer = self.entries.iter().any(|entry| entry.body.ignores.is_some()).then_some(mark);
        (cell.size(), arena.or(fence).map_or(Vec::new(), |arena| walls(&arena, &cell, layer)))
    }

    /// What holds for all copies at once, with no bodies yet.
    fn shared(&self, mark: char) -> Self {
        let in_all = |pattern: &Pattern| {
            let is_walls = self.settings.arena.is_some() && pattern.text() == "arena";
            let texts = if is_walls { &WALL_NAMES[..2 * V::DIM] } else { &[pattern.text()] };
            Vec::from_iter(texts.iter().map(|text| Pattern::from(format!("*{mark}{text}"))))
        };
        let pairs_in_all = |[a, b]: [&Pattern; 2]| {
            let others = in_all(b);
            Vec::from_iter(in_all(a).iter().flat_map(|a| others.iter().map(move |b| [a.clone(), b.clone()])))
        };
        let mut settings = self.settings.clone();
        (settings.arena, settings.pairs) = (None, Vec::new());
        for rule in &self.settings.pairs {
            let pairs = pairs_in_all([&rule.a, &rule.b]).into_iter();
            settings.pairs.extend(pairs.map(|[a, b]| PairRule { a, b, ..rule.clone() }));
        }
        let mut near = Vec::new();
        for vigil in &self.near {
            let pairs = pairs_in_all(vigil.sides.each_ref()).into_iter();
            near.extend(
                pairs.map(|sides| Arc::new(Vigil { sides, inquiries: Vec::new(), ..Vigil::clone(vigil) })),
            );
        }
        Self {
            settings,
            entries: Vec::new(),
            joints: Vec::new(),
            script: Vec::new(),
            probes: Vec::new(),
            near,
        }
    }
}

/// One copy. Whatever names a body or a point of the world goes through this.
struct Replica<V> {
    prefix: String,
    offset: V,
}

impl<V: Vector> Replica<V> {
    fn name<T: From<String>>(&self, text: &str) -> T {
        format!("{}{text}", self.prefix).into()
    }

    fn point(&self, point: V) -> V {
        point + self.offset
    }

    fn entry(&self, original: &Entry<V>) -> Entry<V> {
        let mut entry = original.clone();
        entry.name = self.name(original.name.stem());
        entry.body.position = self.point(original.body.position);
        entry.route = original.route.as_ref().map(|route| Arc::new(route.moved(|point| self.point(point))));
        if let Some(attract) = &mut entry.body.attract {
            attract.to = self.name(attract.to.text());
        }
        entry
    }

    fn joint(&self, NamedJoint { name, a, b, joint }: &NamedJoint<V>) -> NamedJoint<V> {
        let (copied, mut joint) = (|name: &Name| self.name(name.stem()), joint.clone());
        joint.kind = joint.kind.moved(|point| self.point(point));
        NamedJoint { name: copied(name), a: copied(a), b: b.as_ref().map(copied), joint }
    }

    fn cue(&self, original: &Cue<V>) -> Cue<V> {
        let mut cue = original.clone();
        move_action(&mut cue.action, |point| self.point(point));
        match &mut cue.action {
            Action::Despawn(bodies)
            | Action::Teleport(bodies, _)
            | Action::TeleportAndTurn(bodies, ..)
            | Action::SetVelocity(bodies, _)
            | Action::SetAngularVelocity(bodies, _)
            | Action::ApplyImpulse(bodies, ..)
            | Action::SetMotor(bodies, _) => *bodies = self.name(bodies.text()),
            // A script has none of these.
            Action::Spawn(_) | Action::SpawnWhenClear(_) => {}
        }
        cue
    }

    fn probe(&self, original: &Probe<V>) -> Probe<V> {
        let among = Some(self.name(original.among.as_ref().map_or("*", Pattern::text)));
        let mut probe = Probe { name: self.name(&original.name), among, ..original.clone() };
        move_question(&mut probe.ask, |point| self.point(point));
        probe
    }
}

/// The offsets of `count` cells that fill a square or a cube of them about the origin.
fn grid<V: Vector>(count: usize, cell: V) -> impl Iterator<Item = V> {
    let side = (1..=count).find(|side| side.pow(V::DIM as u32) >= count).unwrap_or(1);
    let step =
        move |number: usize, axis: usize| (number / side.pow(axis as u32) % side) as f64 - (side / 2) as f64;
    (0..count).map(move |number| V::from_fn(|axis| cell[axis] * step(number, axis)))
}

/// A static box for each of an arena's walls: as much of that as is in the `cell`.
fn walls<V: Vector>(arena: &Arena<V>, cell: &Aabb<V>, layer: Option<char>) -> Vec<Entry<V>> {
    let wall = |(name, point, inwards): (&str, V, V)| {
        let cut = |corner: V, side: f64| {
            V::from_fn(|axis| if inwards[axis] == side { point[axis] } else { corner[axis] })
        };
        let space = Aabb::new(cut(cell.min, -1.0), cut(cell.max, 1.0));
        let mut body = Body::cuboid(space.size()).position(space.centre()).kind(Kind::Static);
        body =
            layer.into_iter().fold(body.restitution(arena.restitution).friction(arena.friction), Body::layer);
        Entry {
            name: name.into(),
            place: Place::default(),
            body,
            spawn: 0.0,
            despawn: None,
            swarm: None,
            route: None,
        }
    };
    arena.walls().map(wall).collect()
}

/// Its corners, triangles, tiles or parts.
fn bulk_of<V>(shape: &Shape<V>) -> usize {
    match shape {
        Shape::Ball { .. } | Shape::Box { .. } | Shape::Capsule { .. } => 0,
        Shape::Polygon { points, holes } => points.len() + holes.iter().map(Vec::len).sum::<usize>(),
        Shape::Hull { points } | Shape::Chain { points, .. } => points.len(),
        Shape::Compound { parts } => parts.iter().map(|part| bulk_of(&part.shape).max(1)).sum(),
        Shape::Mesh { triangles, .. } => triangles.len(),
        Shape::Tiles { rows, .. } => rows.iter().map(String::len).sum(),
    }
}
