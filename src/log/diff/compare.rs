//! Whether two lines say the same, and in which fields they do not.

use serde::Serialize;
use serde_json::Value;

use crate::log::record::Record;

/// The relative error allowed in `tick * dt`, which a log's times meet only to rounding.
const TICK_END_ROUNDING: f64 = 4.0 * f64::EPSILON;

/// How far apart the numbers of two logs may be. The default is exact.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tolerance {
    value: f64,
    pub(super) time: f64,
    /// Whether one was asked for. Even 0 lets ties swap and leaves out the state hash.
    pub(super) given: bool,
}

impl Tolerance {
    /// Absolute tolerances for every number, and for `time` if that is to have its own.
    pub(crate) fn new(value: Option<f64>, time: Option<f64>) -> Self {
        let time = time.or(value);
        Self { value: value.unwrap_or(0.0), time: time.unwrap_or(0.0), given: time.is_some() }
    }
}

/// A field that differs. A side that lacks it has `None`.
#[derive(Clone, Debug, Serialize)]
pub(super) struct FieldChange {
    pub(super) field: String,
    /// Whose it is, if it is part of how a run ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) body: Option<String>,
    pub(super) a: Option<Value>,
    pub(super) b: Option<Value>,
    /// The largest gap between their numbers, where nothing else differs.
    pub(super) by: Option<f64>,
}

impl FieldChange {
    /// The field, and whose it is.
    pub(super) fn label(&self) -> String {
        self.body.as_ref().map_or(self.field.clone(), |body| format!("{} of {body}", self.field))
    }
}

/// The rules by which the lines of two logs are compared.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub(super) tolerance: Tolerance,
    /// Seconds a tick, if the log says.
    dt: Option<f64>,
}

impl Comparison {
    pub(super) fn new(tolerance: Tolerance, start: &Record) -> Self {
        Self { tolerance, dt: start.fields.number("dt") }
    }

    pub(super) fn agree(self, a: &Record, b: &Record) -> bool {
        self.differing(a, b).next().is_none()
    }

    pub(super) fn changes(self, a: &Record, b: &Record) -> Vec<FieldChange> {
        let change = |key: &str| {
            let (a, b) = (a.fields.get(key), b.fields.get(key));
            let by = a.zip(b).map(|(a, b)| gap(a, b)).filter(|gap| gap.is_finite());
            FieldChange { field: key.into(), body: None, a: a.cloned(), b: b.cloned(), by }
        };
        self.differing(a, b).map(change).collect()
    }

    /// How two values of a `body`'s `field` differ, if they do beyond the tolerance.
    pub(super) fn change(self, body: &str, field: &str, [a, b]: [Option<&Value>; 2]) -> Option<FieldChange> {
        let by = a.zip(b).map(|(a, b)| gap(a, b)).filter(|gap| gap.is_finite());
        by.is_none_or(|by| by > self.tolerance.value).then(|| FieldChange {
            field: field.into(),
            body: Some(body.into()),
            a: a.cloned(),
            b: b.cloned(),
            by,
        })
    }

    /// The keys that differ beyond the tolerance, in A's order and then B's.
    fn differing<'a>(self, a: &'a Record, b: &'a Record) -> impl Iterator<Item = &'a str> {
        let changed = a.fields.iter().filter(move |&(key, value)| {
            !b.fields.get(key).is_some_and(|other| gap(value, other) <= self.allowance(key))
        });
        let added = b.fields.iter().filter(|(key, _)| a.fields.get(key).is_none());
        changed.chain(added).map(|(key, _)| key).filter(move |key| !self.overlooks(key, a, b))
    }

    fn allowance(self, key: &str) -> f64 {
        match key {
            "time" => self.tolerance.time,
            // Counts are not measurements.
            "tick" | "ticks" | "count" | "dimensions" => 0.0,
            _ => self.tolerance.value,
        }
    }

    fn overlooks(self, key: &str, a: &Record, b: &Record) -> bool {
        match key {
            // The events themselves tell this better.
            "events" => a.kind() == "finish",
            "state" => a.kind() == "finish" && self.tolerance.given,
            "tick" | "tunnel" => self.tolerance.given && self.cross_a_tick_end(a, b) == Some(true),
            _ => false,
        }
    }

    /// Whether the events are in different ticks, and within the tolerance of each tick's end
    /// between those.
    fn cross_a_tick_end(self, a: &Record, b: &Record) -> Option<bool> {
        let (tick_a, tick_b, dt) = (a.fields.number("tick")?, b.fields.number("tick")?, self.dt?);
        let ends = [tick_a.min(tick_b) * dt, (tick_a.max(tick_b) - 1.0) * dt];
        let is_near =
            |end: f64, time: f64| (time - end).abs() <= self.tolerance.time + end * TICK_END_ROUNDING;
        Some(tick_a != tick_b && ends.iter().all(|&end| is_near(end, a.time) && is_near(end, b.time)))
    }
}

/// The largest difference between matching numbers; infinite if anything else differs.
/// `1` and `1.0` are the same, since tools that rewrite JSON swap them freely.
fn gap(a: &Value, b: &Value) -> f64 {
    match (a, b) {
        // A hash or a bit mask has more digits than a double.
        (Value::Number(a), Value::Number(b)) => match a.as_i128().zip(b.as_i128()) {
            Some((a, b)) => a.abs_diff(b) as f64,
            None => a.as_f64().zip(b.as_f64()).map_or(f64::INFINITY, |(a, b)| (a - b).abs()),
        },
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).map(|(a, b)| gap(a, b)).fold(0.0, f64::max)
        }
        (Value::Object(a), Value::Object(b)) if a.keys().eq(b.keys()) => {
            a.values().zip(b.values()).map(|(a, b)| gap(a, b)).fold(0.0, f64::max)
        }
        _ if a == b => 0.0,
        _ => f64::INFINITY,
    }
}
