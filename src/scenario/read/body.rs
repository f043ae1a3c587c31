//! The entries of `bodies`.

use std::sync::LazyLock;

use super::path::with_path;
use super::shape::solidity;
use super::turning::{Turn, with_turning};
use super::values::{boolean, choice, fraction, not_negative, number, positive, text, vector};
use super::{Reader, swarm};
use crate::geometry::{
    Collider, MIN_SIZE, Shape, ShapeError, Vector, VectorExt, in_range, self_crossing, volume_of,
};
use crate::scenario::model::{Entry, rotation_of};
use crate::scenario::names::Walls;
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::{Fault, Place};
use crate::scenario::tags;
use crate::sim::{
    Arena, Attract, Body, CentreOfMass, Damping, Friction, GravityScale, Ignores, Kind, Layer, Mass, Name,
    OneWay, Restitution, RollingResistance, Sensor, Solid, SurfaceVelocity, Velocity,
};

/// The fields that say which body it is and where. A map says these for itself.
const OWN_FIELDS: &[&str] = &["name", "shape", "position", "rotation", "swarm", "path", "repeat"];

/// The others.
pub(super) const SHARED_FIELDS: &[&str] = &[
    "velocity",
    "angular_velocity",
    "rotates",
    "inertia",
    "pinned",
    "locked",
    "angular_damping",
    "kind",
    "mass",
    "density",
    "centre_of_mass",
    "restitution",
    "friction",
    "rolling_resistance",
    "sensor",
    "layer",
    "ignores",
    "spawn",
    "despawn",
    "attract",
    "one_way",
    "surface_velocity",
    "gravity_scale",
    "damping",
    "solid",
];

const KINDS: &[(&str, Kind)] =
    &[("Dynamic", Kind::Dynamic), ("Kinematic", Kind::Kinematic), ("Static", Kind::Static)];

impl Reader {
    pub(super) fn entry<V: Turn>(&mut self, node: Node, arena: Option<&Arena<V>>) -> Result<Entry<V>, Fault> {
        static FIELDS: LazyLock<Vec<&str>> = LazyLock::new(|| [OWN_FIELDS, SHARED_FIELDS].concat());
        let fields = node.fields(tags::BODY, &FIELDS)?;
        let name = fields.required("name", name)?;
        let plain = Body::new(fields.required("shape", |node| self.shape(node))?);
        let plain = if fields.has("path") { plain.kind(Kind::Kinematic) } else { plain };
        let entry = with_path(self.described(name, plain, &fields, arena)?, &fields)?;
        check_shape(&entry, &fields)?;
        if fields.has("solid") && !matches!(entry.body.shape, Shape::Mesh { .. }) {
            let fault = fields.place("solid").fault("only a `Mesh` can be `solid` or not");
            return Err(fault.help("for a body that others pass through, use `sensor: true`"));
        }
        if let Some(arena) = arena.filter(|_| entry.swarm.is_none()) {
            check_inside(&entry, arena, fields.place("position"))?;
        }
        Ok(entry)
    }

    /// The entry of a `plain` body, with whatever some `fields` say of it. Its shape is not looked at.
    pub(super) fn described<V: Turn>(
        &mut self,
        name: Name,
        plain: Body<V>,
        fields: &Fields,
        arena: Option<&Arena<V>>,
    ) -> Result<Entry<V>, Fault> {
        let spawn = fields.optional("spawn", not_negative)?.unwrap_or(0.0);
        let rotates = self.rotates || self.jointed.contains(name.stem());
        let mut entry = Entry {
            name,
            place: fields.place("name"),
            body: with_turning(self.body(plain, fields)?, fields, rotates)?,
            spawn,
            despawn: fields.optional("despawn", not_negative)?,
            swarm: fields.optional("swarm", |node| swarm::swarm(node, spawn, arena))?.map(Box::new),
            route: None,
        };
        if entry.despawn.is_some_and(|despawn| despawn <= entry.spawn) {
            return Err(fields.place("despawn").fault("`despawn` must be later than `spawn`"));
        }
        drop_idle_fields(&mut entry, fields);
        if spawn > 0.0 {
            self.appoint(fields.place("spawn"), spawn, "this body never appears");
        }
        Ok(entry)
    }

    fn body<V: Turn>(&mut self, plain: Body<V>, fields: &Fields) -> Result<Body<V>, Fault> {
        if fields.has("mass") && fields.has("density") {
            return Err(fields.place("density").fault("give either `mass` or `density`, not both"));
        }
        let ignores = fields.list("ignores", |node| self.ignored_layer(node))?;
        Ok(Body {
            position: fields.optional("position", vector)?.unwrap_or_default(),
            velocity: fields.optional("velocity", vector)?.map(Velocity).unwrap_or_default(),
            rotation: fields.optional("rotation", V::rotation)?,
            kind: fields.optional("kind", |node| choice(node, "kind of body", KINDS))?.unwrap_or(plain.kind),
            mass: fields.optional("mass", positive)?.map(Mass).unwrap_or_default(),
            density: fields.optional("density", positive)?,
            centre_of_mass: fields.optional("centre_of_mass", vector)?.map(CentreOfMass),
            solid: solidity(fields)?.map(Solid),
            restitution: fields.optional("restitution", fraction)?.map(Restitution).unwrap_or_default(),
            friction: fields.optional("friction", not_negative)?.map(Friction).unwrap_or_default(),
            sensor: fields.optional("sensor", boolean)?.unwrap_or(false).then_some(Sensor),
            layer: fields.optional("layer", text)?.map(Layer),
            ignores: (!ignores.is_empty()).then_some(Ignores(ignores)),
            attract: fields.optional("attract", |node| self.attract(node))?,
            one_way: fields.optional("one_way", side)?.map(OneWay),
            surface_velocity: fields.optional("surface_velocity", vector)?.map(SurfaceVelocity),
            gravity_scale: fields.optional("gravity_scale", number)?.map(GravityScale),
            damping: fields.optional("damping", not_negative)?.map(Damping),
            rolling_resistance: fields.optional("rolling_resistance", not_negative)?.map(RollingResistance),
            ..plain
        })
    }

    fn ignored_layer(&mut self, node: Node) -> Result<String, Fault> {
        let layer = text(node)?;
        self.ignored_layers.entry(layer.clone()).or_insert(node.place());
        Ok(layer)
    }

    fn attract(&mut self, node: Node) -> Result<Attract, Fault> {
        let fields = node.fields(tags::ATTRACT, &["to", "strength"])?;
        let to = fields.required("to", |node| self.pattern(node, Walls::Excluded))?;
        Ok(Attract::new(to, fields.required("strength", number)?))
    }
}

/// Checks what only the whole shape can show, at both ends of a swarm's range of sizes.
pub(super) fn check_shape<V: Vector>(entry: &Entry<V>, fields: &Fields) -> Result<(), Fault> {
    let (body, place) = (&entry.body, fields.place("shape"));
    let refuse = |error: ShapeError| place.fault(error.to_string());
    check_compiles(body).map_err(|error| match error {
        ShapeError::ConcaveMoves | ShapeError::Moves(_) => {
            refuse(error).help("add `kind: Static` or `kind: Kinematic`, or use a `Hull` or a `Compound`")
        }
        error => refuse(error),
    })?;
    if let Some(point) = self_crossing(&body.shape) {
        let at = body.position + rotation_of(body).apply(point);
        let message = format!("the outline of `{}` crosses itself at ({}, {})", entry.name, at[0], at[1]);
        fields.warn(place.fault(message).help("it is filled by the even-odd rule"));
    }
    for scale in entry.swarm.iter().flat_map(|swarm| swarm.scale) {
        check_compiles(&body.scaled(scale))
            .map_err(|error| fields.place("swarm").fault(format!("at a `scale` of {scale:e}, {error}")))?;
    }
    Ok(())
}

pub(super) fn check_compiles<V: Vector>(body: &Body<V>) -> Result<(), ShapeError> {
    let rotation = rotation_of(body);
    match (&body.shape, body.kind) {
        (shape, Kind::Dynamic) => {
            Collider::dynamic(shape, &rotation)?;
            let mass = body.density.map_or(body.mass.0, |density| density * volume_of(shape));
            if mass >= MIN_SIZE && in_range(mass) { Ok(()) } else { Err(ShapeError::NoMass) }
        }
        // It takes long to compile, and nothing more can be wrong with it.
        (mesh @ Shape::Mesh { .. }, _) => {
            mesh.check()?;
            body.solid.map_or(Ok(()), |_| body.borrowed().shell(&rotation).map(drop))
        }
        (shape, _) => Collider::new(shape, &rotation).map(drop),
    }
}

/// Warns of the fields that mean nothing for this body, and resets them.
fn drop_idle_fields<V: Vector>(entry: &mut Entry<V>, fields: &Fields) {
    let warn = |field, message: &str| fields.warn(fields.place(field).fault(message));
    let Entry { body, swarm, .. } = entry;
    if body.kind == Kind::Static {
        if std::mem::take(&mut body.velocity.0) != V::ZERO {
            warn("velocity", "a static body never moves, so `velocity` has no effect");
        }
        if swarm.as_mut().is_some_and(|swarm| std::mem::take(&mut swarm.speed) != 0.0) {
            warn("swarm", "a static body never moves, so `speed` has no effect");
        }
    }
    if body.kind != Kind::Dynamic && body.attract.take().is_some() {
        warn("attract", "only a dynamic body accelerates, so `attract` has no effect");
    }
    if body.kind != Kind::Dynamic && body.gravity_scale.take().is_some_and(|scale| scale.0 != 1.0) {
        warn("gravity_scale", "only a dynamic body falls, so `gravity_scale` has no effect");
    }
    if body.kind != Kind::Dynamic && body.damping.take().is_some_and(|damping| damping.0 > 0.0) {
        warn("damping", "only a dynamic body slows down, so `damping` has no effect");
    }
    if body.kind != Kind::Dynamic {
        // Like `mass`, it counts only for a dynamic body. A level has no volume.
        body.density = None;
    }
    if body.sensor.is_some() && body.surface_velocity.take().is_some_and(|velocity| velocity.0 != V::ZERO) {
        warn("surface_velocity", "a sensor has no friction, so `surface_velocity` has no effect");
    }
    if swarm.is_some() && std::mem::take(&mut body.position) != V::ZERO {
        warn("position", "a swarm is placed by its `region`, so `position` has no effect");
    }
}

fn side<V: Vector>(node: Node) -> Result<V, Fault> {
    Some(vector::<V>(node)?)
        .filter(|side| side.max_norm() >= MIN_SIZE)
        .ok_or_else(|| node.must("not be zero"))
}

pub(super) fn name(node: Node) -> Result<Name, Fault> {
    match text(node)? {
        name if name.is_empty() => Err(node.must("not be empty")),
        name if name.contains('*') => Err(node.must("not contain `*`, which is the wildcard of patterns")),
        name => Ok(name.into()),
    }
}

/// A dynamic solid may start by overlapping a wall, but not with its middle beyond one.
pub(super) fn check_inside<V: Vector>(entry: &Entry<V>, arena: &Arena<V>, place: Place) -> Result<(), Fault> {
    let body = &entry.body;
    let middle = body.position + body.shape.bounds(&rotation_of(body)).centre();
    let outside = |axis: usize| middle[axis] < arena.min[axis] || middle[axis] > arena.max[axis];
    if body.kind == Kind::Dynamic && body.sensor.is_none() && (0..V::DIM).any(outside) {
        let message = format!("the dynamic body `{}` is outside the arena", entry.name);
        return Err(place.fault(message).help("the arena's walls are solid and endlessly thick"));
    }
    Ok(())
}
