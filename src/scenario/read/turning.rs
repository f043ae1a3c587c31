//! Rotations, and the fields of a body that can turn.

use glam::{DVec2, DVec3};

use super::values::{boolean, choice, not_negative, number, positive_within, vector, vector_of};
use crate::geometry::{Rotation, Vector};
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::Fault;
use crate::scenario::tags;
use crate::sim::{
    AngularDamping, AngularVelocity, Body, INERTIA, Inertia, Kind, Lock, Locked, MAX_ANGULAR_SPEED, Pinned,
    Rotates,
};

/// The parts of a scenario that are written differently in 2D and in 3D.
pub(in crate::scenario) trait Turn: Vector {
    fn rotation(node: Node) -> Result<Rotation<Self>, Fault>;

    /// A quantity about each axis of turning, which `component` reads.
    fn angular(node: Node, component: fn(Node) -> Result<f64, Fault>) -> Result<Self, Fault>;
}

impl Turn for DVec2 {
    fn rotation(node: Node) -> Result<Rotation<Self>, Fault> {
        let degrees = number(node).map_err(|fault| fault.help("in 2D a rotation is an angle in degrees"))?;
        Ok(Rotation::degrees(degrees))
    }

    fn angular(node: Node, component: fn(Node) -> Result<f64, Fault>) -> Result<Self, Fault> {
        Ok(Self::new(component(node)?, 0.0))
    }
}

impl Turn for DVec3 {
    fn rotation(node: Node) -> Result<Rotation<Self>, Fault> {
        if !node.has_fields() {
            return Err(node.must("be `(axis: (x, y, z), degrees: ...)` in 3D"));
        }
        let fields = node.fields(tags::ROTATION, &["axis", "degrees"])?;
        let axis = fields.required("axis", vector)?;
        if axis == Self::ZERO {
            return Err(fields.place("axis").fault("`axis` must not be zero"));
        }
        Ok(Rotation::about(axis, fields.required("degrees", number)?))
    }

    fn angular(node: Node, component: fn(Node) -> Result<f64, Fault>) -> Result<Self, Fault> {
        vector_of(node, component)
    }
}

pub(super) fn angular_velocity<V: Turn>(node: Node) -> Result<AngularVelocity<V>, Fault> {
    let speed = |node: Node| match number(node)? {
        speed if speed.abs() <= MAX_ANGULAR_SPEED => Ok(speed),
        _ => Err(node.must(format!("be within the limit of ±{MAX_ANGULAR_SPEED:e} degrees a second"))),
    };
    V::angular(node, speed).map(AngularVelocity::of_degrees)
}

fn inertia<V: Turn>(node: Node) -> Result<Inertia<V>, Fault> {
    let moments = V::angular(node, |node| positive_within(node, INERTIA))?;
    Ok(Inertia(if V::DIM == 2 { V::from_fn(|_| moments[0]) } else { moments }))
}

fn lock<V: Vector>(node: Node) -> Result<Lock, Fault> {
    const LOCKS: [(&str, Lock); 6] = [
        ("MoveX", Lock::MoveX),
        ("MoveY", Lock::MoveY),
        ("MoveZ", Lock::MoveZ),
        ("TurnX", Lock::TurnX),
        ("TurnY", Lock::TurnY),
        ("TurnZ", Lock::TurnZ),
    ];
    let lock = choice(node, "lock", &LOCKS)?;
    if lock.exists_in::<V>() {
        Ok(lock)
    } else {
        Err(node.fault("2D has only the locks `MoveX`, `MoveY` and `TurnZ`"))
    }
}

/// `body`, with how it turns. `by_default` is the scenario's own `rotates`.
pub(super) fn with_turning<V: Turn>(
    body: Body<V>,
    fields: &Fields,
    by_default: bool,
) -> Result<Body<V>, Fault> {
    let rotates = fields.optional("rotates", boolean)?;
    let mut body = Body {
        angular_velocity: fields.optional("angular_velocity", angular_velocity)?,
        rotates: rotates.or((by_default && body.kind == Kind::Dynamic).then_some(true)).map(Rotates),
        inertia: fields.optional("inertia", inertia)?,
        pinned: fields.optional("pinned", boolean)?.unwrap_or(false).then_some(Pinned),
        angular_damping: fields.optional("angular_damping", not_negative)?.map(AngularDamping),
        locked: Some(fields.list("locked", lock::<V>)?).filter(|locks| !locks.is_empty()).map(Locked),
        ..body
    };
    if body.kind == Kind::Static && body.angular_velocity.take().is_some_and(|given| given.0 != V::ZERO) {
        let fault = fields
            .place("angular_velocity")
            .fault("a static body never turns, so it can have no `angular_velocity`");
        return Err(fault.help("use `kind: Kinematic`"));
    }
    if body.borrowed().is_pinned() && rotates == Some(false) {
        let fault = fields.place("rotates").fault("a `pinned` body that does not rotate could never move");
        return Err(fault.help("use `kind: Static` or `kind: Kinematic`"));
    }
    drop_idle_fields(&mut body, fields);
    Ok(body)
}

/// Warns of the fields that mean nothing for this body, and resets them.
fn drop_idle_fields<V: Vector>(body: &mut Body<V>, fields: &Fields) {
    let warn = |field: &'static str, why: &str| {
        fields.warn(fields.place(field).fault(format!("{why}, so `{field}` has no effect")))
    };
    if body.kind != Kind::Dynamic {
        let given = [
            ("rotates", body.rotates.take() == Some(Rotates(true))),
            ("pinned", body.pinned.take().is_some()),
            ("locked", body.locked.take().is_some()),
            ("inertia", body.inertia.take().is_some()),
            ("angular_damping", body.angular_damping.take().is_some_and(|damping| damping.0 > 0.0)),
        ];
        given
            .into_iter()
            .filter(|field| field.1)
            .for_each(|(field, _)| warn(field, "this body is not dynamic"));
    }
    if !body.borrowed().is_turned_by_contacts() && body.inertia.take().is_some() {
        warn("inertia", "this body lacks `rotates: true`");
    }
    if body.pinned.is_some() && std::mem::take(&mut body.velocity.0) != V::ZERO {
        warn("velocity", "a pinned body stays put");
    }
}
