//! The fields that hold for a whole scenario.

use super::values::{corners, fraction, not_negative, positive_within, vector, whole, whole_within};
use crate::geometry::Vector;
use crate::scenario::limits::{DT, RATE, VERSION, most_ticks};
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::{Fault, Place};
use crate::scenario::tags;
use crate::sim::{Arena, Settings};

/// The share of a duration that counts as float noise when it is rounded up to whole ticks: a few
/// dozen roundings, and far less than one tick of the longest run.
const DURATION_NOISE: f64 = 1e-14;

pub(super) fn version(node: Node) -> Result<(), Fault> {
    match whole_within(node, 1..=u64::MAX)? {
        ..=VERSION => Ok(()),
        newer => Err(node
            .fault(format!(
                "this scenario is version {newer}, which is newer than this carom reads (version {VERSION})"
            ))
            .help("upgrade carom")),
    }
}

pub(super) fn dimensions(node: Node) -> Result<usize, Fault> {
    match whole(node) {
        Ok(count @ (2 | 3)) => Ok(count as usize),
        _ => Err(node.must("be 2 or 3")),
    }
}

pub(super) fn settings<V: Vector>(fields: &Fields) -> Result<Settings<V>, Fault> {
    let defaults = Settings::default();
    Ok(Settings {
        dt: dt(fields)?.unwrap_or(defaults.dt),
        gravity: fields.optional("gravity", vector)?.unwrap_or_default(),
        arena: fields.optional("arena", arena)?,
        rest_speed: fields.optional("rest_speed", not_negative)?,
        slop: fields.optional("slop", not_negative)?,
        push_out: fields.optional("push_out", not_negative)?.unwrap_or(defaults.push_out),
        ..defaults
    })
}

fn dt(fields: &Fields) -> Result<Option<f64>, Fault> {
    let rate = fields.optional("rate", |node| positive_within(node, RATE))?;
    match (rate, fields.optional("dt", |node| positive_within(node, DT))?) {
        (Some(_), Some(_)) => Err(fields.place("dt").fault("give either `rate` or `dt`, not both")),
        (Some(rate), None) => Ok(Some((1.0 / rate).clamp(*DT.start(), *DT.end()))),
        (None, dt) => Ok(dt),
    }
}

/// The length of the run, if it is given.
pub(super) fn ticks(fields: &Fields, dt: f64) -> Result<Option<u64>, Fault> {
    let ticks = fields.optional("ticks", |node| whole_within(node, 0..=most_ticks(dt)))?;
    let place = fields.place("duration");
    match (fields.optional("duration", not_negative)?, ticks) {
        (Some(_), Some(_)) => Err(place.fault("give either `duration` or `ticks`, not both")),
        (Some(duration), None) => ticks_in(duration, dt, place).map(Some),
        (None, ticks) => Ok(ticks),
    }
}

/// The fewest that cover a `duration`.
pub(super) fn ticks_in(duration: f64, dt: f64, place: Place) -> Result<u64, Fault> {
    match ((duration / dt * (1.0 - DURATION_NOISE)).ceil() as u64, most_ticks(dt)) {
        (ticks, most) if ticks <= most => Ok(ticks),
        (_, most) => Err(place.fault(format!("the `duration` is longer than the limit of {most} ticks"))),
    }
}

fn arena<V: Vector>(node: Node) -> Result<Arena<V>, Fault> {
    let fields = node.fields(tags::ARENA, &["min", "max", "restitution", "friction"])?;
    let inside = corners::<V>(&fields)?;
    if inside.size().components().contains(&0.0) {
        return Err(fields.place("max").fault("the arena's `max` must be above its `min` on every axis"));
    }
    let plain = Arena::new(inside.min, inside.max);
    Ok(Arena {
        restitution: fields.optional("restitution", fraction)?.unwrap_or(plain.restitution),
        friction: fields.optional("friction", not_negative)?.unwrap_or(plain.friction),
        ..plain
    })
}
