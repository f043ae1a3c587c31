//! A body's `path`.

use std::sync::Arc;

use super::turning::Turn;
use super::values::{boolean, not_negative, vector};
use crate::geometry::{MAX_MAGNITUDE, Rotation, Vector, VectorExt, in_range};
use crate::scenario::model::Entry;
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::{Fault, Place};
use crate::scenario::tags;
use crate::sim::{AngularVelocity, Kind, MAX_ANGULAR_SPEED, Route, Velocity};

/// A lap may be no shorter than this share of a second, or a tick could hold laps without end.
const SHORTEST_LAP: f64 = 1e-6;

pub(super) const TOO_FAST: &str = "the body would move or turn too fast on its way from here";

struct Key<V> {
    place: Place,
    time: f64,
    position: V,
    rotation: Option<Rotation<V>>,
}

fn key<V: Turn>(node: Node) -> Result<Key<V>, Fault> {
    let fields = node.fields(tags::KEY, &["at", "position", "rotation"])?;
    Ok(Key {
        place: fields.place("at"),
        time: fields.required("at", not_negative)?,
        position: fields.required("position", vector)?,
        rotation: fields.optional("rotation", V::rotation)?,
    })
}

pub(super) fn with_path<V: Turn>(entry: Entry<V>, fields: &Fields) -> Result<Entry<V>, Fault> {
    let (keys, repeats) =
        (fields.list("path", key::<V>)?, fields.optional("repeat", boolean)?.unwrap_or(false));
    let (Some(first), Some(last)) = (keys.first(), keys.last()) else {
        return match (fields.has("path"), repeats) {
            (true, _) => Err(fields.place("path").fault("a `path` needs at least one key")),
            (_, true) => Err(fields.place("repeat").fault("`repeat` needs a `path`")),
            _ => Ok(entry),
        };
    };
    if entry.swarm.is_some() {
        return Err(fields.place("path").fault("a swarm cannot have a `path`"));
    }
    if let Some([_, early]) = keys.windows(2).find(|pair| pair[1].time <= pair[0].time) {
        return Err(early.place.fault("each key must be later than the one before"));
    }
    if repeats && last.time - first.time < SHORTEST_LAP {
        return Err(fields
            .place("repeat")
            .fault(format!("a `path` that repeats needs keys at least {SHORTEST_LAP:e} s apart")));
    }
    let turns = keys.iter().any(|key| key.rotation.is_some());
    let (mut numbers, mut rotation) = (Vec::new(), entry.body.rotation.unwrap_or_default());
    for key in &keys {
        rotation = key.rotation.unwrap_or(rotation);
        numbers.extend([key.time].iter().chain(key.position.components()));
        numbers.extend(rotation.numbers().into_iter().filter(|_| turns));
    }
    if fields.has("position") && entry.body.position != first.position {
        fields.warn(
            fields.place("position").fault("a `path` says where the body is, so `position` has no effect"),
        );
    }
    let stride = numbers.len() / keys.len();
    let route = Route::new(numbers, stride, repeats);
    check_driven(&entry, turns, fields)?;
    too_fast::<V>(&route).map_or(Ok(()), |key| Err(keys[key].place.fault(TOO_FAST)))?;
    Ok(on_route(entry, route))
}

/// Refuses, or warns of, what a body that follows a route cannot have.
pub(super) fn check_driven<V: Vector>(entry: &Entry<V>, turns: bool, fields: &Fields) -> Result<(), Fault> {
    if entry.body.kind != Kind::Kinematic {
        return Err(fields.place("kind").fault("a body whose motion is given must be `Kinematic`"));
    }
    for field in
        ["velocity"].into_iter().chain(turns.then_some("angular_velocity")).filter(|it| fields.has(it))
    {
        fields.warn(
            fields.place(field).fault(format!("this body's motion is given, so `{field}` has no effect")),
        );
    }
    Ok(())
}

/// The first key from which a speed is over its limit.
pub(super) fn too_fast<V: Vector>(route: &Route) -> Option<usize> {
    route.find_leg::<V>(|(path, spin)| {
        !path.velocity.all(in_range)
            || spin.is_some_and(|it| it.velocity.length().to_degrees() > MAX_ANGULAR_SPEED)
    })
}

pub(in crate::scenario) fn on_route<V: Vector>(mut entry: Entry<V>, route: Route) -> Entry<V> {
    let ((path, spin), body) = (route.motion_at::<V>(entry.spawn.min(MAX_MAGNITUDE)), &mut entry.body);
    (body.position, body.velocity) = (path.position, Velocity(path.velocity));
    if let Some(spin) = spin {
        (body.rotation, body.angular_velocity) = (Some(spin.rotation), Some(AngularVelocity(spin.velocity)));
    }
    Entry { route: Some(Arc::new(route)), ..entry }
}
