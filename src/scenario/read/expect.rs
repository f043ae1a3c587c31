//! The entries of `expect` and `near`.

use std::sync::Arc;

use super::Reader;
use super::values::{choice, corners, not_negative, positive, text, vector, whole};
use crate::geometry::{Aabb, Vector, VectorExt};
use crate::scenario::expectation::{Claim, Ending, EventName, Expectation, Selector, Threshold};
use crate::scenario::model::Model;
use crate::scenario::names::Walls;
use crate::scenario::node::{Fields, Node, Variant};
use crate::scenario::source::{Fault, Place};
use crate::scenario::tags;
use crate::sim::{Depths, Pattern, Vigil};

/// How far `First`, `Ends` and `Energy` may be out, unless they say.
const DEFAULT_TOLERANCE: f64 = 1e-9;

const CLAIMS: &[&str] =
    &["Count", "Never", "First", "Inside", "Ends", "Energy", "NoTunnelling", "Clearance", "Reported"];

const EVENTS: &[(&str, EventName)] = &[
    ("Hit", EventName::Hit),
    ("Enter", EventName::Enter),
    ("Exit", EventName::Exit),
    ("Rest", EventName::Rest),
    ("Leave", EventName::Leave),
    ("Stop", EventName::Stop),
    ("Break", EventName::Break),
    ("Despawn", EventName::Despawn),
    ("Note", EventName::Note),
    ("Jam", EventName::Jam),
    ("Probe", EventName::Probe),
    ("Near", EventName::Near),
];

impl Reader {
    pub(super) fn expectation<V: Vector>(
        &mut self,
        node: Node,
        model: &Model<V>,
    ) -> Result<Expectation, Fault> {
        let written = node.variant("kind of expectation", CLAIMS)?;
        let claim = match written.name {
            "Count" => self.count(written, node.place())?,
            "Never" => {
                Claim::Never(self.selector(&written.fields(&["event", "a", "b", "min_impulse"])?)?)
            }
            "First" => self.first(written)?,
            "Inside" => self.inside::<V>(written)?,
            "Ends" => self.ends::<V>(written, node.place())?,
            "Energy" => {
                let drift = written.fields(&["drift"])?.optional("drift", not_negative)?;
                Claim::Energy { drift: drift.unwrap_or(DEFAULT_TOLERANCE) }
            }
            "Clearance" => {
                let fields = written.fields(&["a", "b", "at_least"])?;
                Claim::Clearance(self.vigil(&fields, "at_least", false)?)
            }
            "Reported" => self.reported(written, node.place(), model)?,
            _ => Claim::NoTunnelling(self.selector(&written.fields(&["a", "b", "min_impulse"])?)?),
        };
        Ok(Expectation { place: node.place(), claim })
    }

    pub(super) fn near(&mut self, node: Node) -> Result<Arc<Vigil>, Fault> {
        self.vigil(&node.fields(tags::NEAR, &["a", "b", "within"])?, "within", true)
    }

    fn vigil(&mut self, fields: &Fields, distance: &str, is_logged: bool) -> Result<Arc<Vigil>, Fault> {
        let (sides, within) = (self.sides(fields)?, fields.required(distance, positive)?);
        Ok(Arc::new(Vigil { sides, within, is_logged, inquiries: Vec::new(), depths: None }))
    }

    fn sides(&mut self, fields: &Fields) -> Result<[Pattern; 2], Fault> {
        let Selector { a, b, .. } = self.selector(fields)?;
        Ok([a, b].map(|side| side.unwrap_or_else(|| "*".into())))
    }

    fn reported<V: Vector>(
        &mut self,
        written: Variant,
        place: Place,
        model: &Model<V>,
    ) -> Result<Claim, Fault> {
        let fields = written.fields(&[
            "file",
            "a",
            "b",
            "within",
            "margin",
            "max_depth",
            "columns",
            "time_scale",
            "where",
        ])?;
        let within = fields.optional("within", not_negative)?.unwrap_or(model.settings.dt);
        let (sides, margin) = (self.sides(&fields)?, fields.optional("margin", not_negative)?.unwrap_or(0.0));
        let depths = Some(Depths { margin, max_depth: fields.optional("max_depth", not_negative)? });
        let inquiries = self.inquiries(&fields, place, model, &sides, [within, margin])?;
        Ok(Claim::Reported(Arc::new(Vigil { sides, within: 0.0, is_logged: false, inquiries, depths })))
    }

    fn count(&mut self, written: Variant, place: Place) -> Result<Claim, Fault> {
        let fields = written.fields(&["event", "a", "b", "min_impulse", "is", "at_least", "at_most"])?;
        let bound = |name| fields.optional(name, whole);
        let allowed = match (bound("is")?, bound("at_least")?, bound("at_most")?) {
            (None, None, None) => return Err(place.fault("`Count` needs `is`, `at_least` or `at_most`")),
            (Some(count), None, None) => count..=count,
            (Some(_), ..) => return Err(place.fault("`is` cannot be combined with `at_least` or `at_most`")),
            (None, least, most) => least.unwrap_or(0)..=most.unwrap_or(u64::MAX),
        };
        if allowed.is_empty() {
            return Err(fields.place("at_most").fault("`at_most` must not be below `at_least`"));
        }
        Ok(Claim::Count { events: self.selector(&fields)?, allowed })
    }

    fn first(&mut self, written: Variant) -> Result<Claim, Fault> {
        let fields = written.fields(&["event", "a", "b", "min_impulse", "time", "within"])?;
        Ok(Claim::First {
            events: self.selector(&fields)?,
            time: fields.required("time", not_negative)?,
            within: fields.optional("within", not_negative)?.unwrap_or(DEFAULT_TOLERANCE),
        })
    }

    fn inside<V: Vector>(&mut self, written: Variant) -> Result<Claim, Fault> {
        let fields = written.fields(&["bodies", "min", "max"])?;
        let bodies = fields.optional("bodies", |node| self.pattern(node, Walls::Excluded))?;
        let Aabb { min, max } = corners::<V>(&fields)?;
        Ok(Claim::Inside {
            bodies: bodies.unwrap_or_else(|| "*".into()),
            bounds: Aabb::new(min.to_3d(), max.to_3d()),
        })
    }

    fn ends<V: Vector>(&mut self, written: Variant, place: Place) -> Result<Claim, Fault> {
        let fields = written.fields(&["body", "position", "velocity", "within"])?;
        if !fields.has("position") && !fields.has("velocity") {
            return Err(place.fault("`Ends` needs `position` or `velocity`"));
        }
        Ok(Claim::Ends(Ending {
            bodies: fields.required("body", |node| self.pattern(node, Walls::Excluded))?,
            position: fields.optional("position", vector::<V>)?.map(V::to_3d),
            velocity: fields.optional("velocity", vector::<V>)?.map(V::to_3d),
            within: fields.optional("within", not_negative)?.unwrap_or(DEFAULT_TOLERANCE),
        }))
    }

    fn selector(&mut self, fields: &Fields) -> Result<Selector, Fault> {
        let event = fields.optional("event", |node| choice(node, "kind of event", EVENTS))?;
        let min_impulse = fields.optional("min_impulse", not_negative)?.map(Threshold::new);
        if min_impulse.is_some() && !matches!(event, None | Some(EventName::Hit | EventName::Stop)) {
            let fault = fields.place("min_impulse").fault("this kind of event has no impulse");
            return Err(fault.help("only a `Hit` and a `Stop` have one"));
        }
        let subject = match event {
            Some(EventName::Stop | EventName::Break) => Some("joint"),
            Some(EventName::Despawn) => Some("body"),
            Some(EventName::Note) => Some("note"),
            _ => None,
        };
        if let Some(subject) = subject {
            if fields.has("b") {
                return Err(fields
                    .place("b")
                    .fault("this kind of event has no `b`")
                    .help(format!("`a` is the name of its {subject}")));
            }
            let a = fields.optional("a", |node| match subject {
                "joint" => self.joint_pattern(node, false),
                "body" => self.pattern(node, Walls::Excluded),
                _ => text(node).map(Pattern::from),
            })?;
            return Ok(Selector { event, a, b: None, min_impulse });
        }
        Ok(Selector {
            event,
            min_impulse,
            a: fields.optional("a", |node| self.pattern(node, Walls::Included))?,
            b: fields.optional("b", |node| self.pattern(node, Walls::Included))?,
        })
    }
}
