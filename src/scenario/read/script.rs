//! The entries of `script` and `probes`.

use super::Reader;
use super::joints::motor;
use super::turning::{Turn, angular_velocity};
use super::values::{corners, not_negative, text, vector, whole, whole_within};
use crate::geometry::Vector;
use crate::scenario::model::Cue;
use crate::scenario::names::Walls;
use crate::scenario::node::Node;
use crate::scenario::source::Fault;
use crate::scenario::tags;
use crate::sim::{Action, Probe, Question};

impl Reader {
    pub(super) fn cue<V: Turn>(&mut self, node: Node) -> Result<Cue<V>, Fault> {
        let line = node.variant(
            "script action",
            &["SetVelocity", "Teleport", "SetAngularVelocity", "ApplyImpulse", "SetMotor"],
        )?;
        let fields = line.fields(match line.name {
            "SetVelocity" => &["at", "body", "velocity"],
            "Teleport" => &["at", "body", "position", "rotation"],
            "SetAngularVelocity" => &["at", "body", "angular_velocity"],
            "SetMotor" => &["at", "joint", "speed", "force"],
            _ => &["at", "body", "impulse", "point"],
        })?;
        let time = fields.required("at", not_negative)?;
        self.appoint(fields.place("at"), time, "this line never acts");
        if line.name == "SetMotor" {
            let joints = fields.required("joint", |node| self.joint_pattern(node, true))?;
            return Ok(Cue { place: node.place(), time, action: Action::SetMotor(joints, motor(&fields)?) });
        }
        let bodies = fields.required("body", |node| self.pattern(node, Walls::Excluded))?;
        let action = match line.name {
            "SetVelocity" => Action::SetVelocity(bodies, fields.required("velocity", vector)?),
            "Teleport" => {
                match (fields.required("position", vector)?, fields.optional("rotation", V::rotation)?) {
                    (position, Some(rotation)) => Action::TeleportAndTurn(bodies, position, rotation),
                    (position, None) => Action::Teleport(bodies, position),
                }
            }
            "SetAngularVelocity" => {
                Action::SetAngularVelocity(bodies, fields.required("angular_velocity", angular_velocity)?)
            }
            _ => Action::ApplyImpulse(
                bodies,
                fields.required("impulse", vector)?,
                fields.optional("point", vector)?,
            ),
        };

        Ok(Cue { place: node.place(), time, action })
    }

    /// A probe, in a run with ticks of `dt` seconds.
    pub(super) fn probe<V: Vector>(&mut self, node: Node, dt: f64) -> Result<Probe<V>, Fault> {
        let fields = node.fields(tags::PROBE, &["name", "every", "among", "ask"])?;
        let probe = Probe {
            name: fields.required("name", |node| self.probe_name(node))?,
            every: fields.optional("every", |node| whole_within(node, 1..=u64::MAX))?.unwrap_or(1),
            among: fields.optional("among", |node| self.pattern(node, Walls::Excluded))?,
            ask: fields.required("ask", question)?,
        };
        self.appoint(fields.place("every"), probe.every as f64 * dt, "this probe never answers");
        Ok(probe)
    }

    fn probe_name(&mut self, node: Node) -> Result<String, Fault> {
        match text(node)? {
            name if name.is_empty() => Err(node.must("not be empty")),
            name if !self.probe_names.insert(name.clone()) => {
                Err(node.fault(format!("duplicate probe name `{name}`")))
            }
            name => Ok(name),
        }
    }
}

fn question<V: Vector>(node: Node) -> Result<Question<V>, Fault> {
    let question = node.variant("question", &["Nearest", "Within", "InBox", "Containing", "Ray"])?;
    Ok(match question.name {
        "Nearest" => {
            let fields = question.fields(&["point", "k"])?;
            let k = usize::try_from(fields.optional("k", whole)?.unwrap_or(1)).unwrap_or(usize::MAX);
            Question::Nearest { point: fields.required("point", vector)?, k }
        }
        "Within" => {
            let fields = question.fields(&["point", "radius"])?;
            let point = fields.required("point", vector)?;
            Question::Within { point, radius: fields.required("radius", not_negative)? }
        }
        "InBox" => {
            let bounds = corners(&question.fields(&["min", "max"])?)?;
            Question::InBox { min: bounds.min, max: bounds.max }
        }
        "Containing" => {
            Question::Containing { point: question.fields(&["point"])?.required("point", vector)? }
        }
        _ => {
            let fields = question.fields(&["from", "to"])?;
            Question::Ray { from: fields.required("from", vector)?, to: fields.required("to", vector)? }
        }
    })
}
