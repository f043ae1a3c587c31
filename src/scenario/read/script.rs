//! The entries of `script` and `probes`.

use super::Reader;
use super::values::{corners, not_negative, text, vector, whole, whole_within};
use crate::geometry::Vector;
use crate::scenario::names::Walls;
use crate::scenario::node::Node;
use crate::scenario::source::Fault;
use crate::sim::{Action, Probe, Question};

impl Reader {
    /// An action and its time.
    pub(super) fn action<V: Vector>(&mut self, node: Node) -> Result<(f64, Action<V>), Fault> {
        let (value, action): (_, fn(_, _) -> _) =
            match node.variant("script action", &["SetVelocity", "Teleport"])? {
                "SetVelocity" => ("velocity", Action::SetVelocity),
                _ => ("position", Action::Teleport),
            };
        let fields = node.fields(&["at", "body", value])?;
        let at = fields.required("at", not_negative)?;
        let bodies = fields.required("body", |node| self.pattern(node, Walls::Excluded))?;
        Ok((at, action(bodies, fields.required(value, vector)?)))
    }

    pub(super) fn probe<V: Vector>(&mut self, node: Node) -> Result<Probe<V>, Fault> {
        let fields = node.fields(&["name", "every", "among", "ask"])?;
        Ok(Probe {
            name: fields.required("name", |node| self.probe_name(node))?,
            every: fields.optional("every", |node| whole_within(node, 1..=u64::MAX))?.unwrap_or(1),
            among: fields.optional("among", |node| self.pattern(node, Walls::Excluded))?,
            ask: fields.required("ask", question)?,
        })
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
    Ok(match node.variant("question", &["Nearest", "Within", "InBox", "Containing", "Ray"])? {
        "Nearest" => {
            let fields = node.fields(&["point", "k"])?;
            let k = usize::try_from(fields.optional("k", whole)?.unwrap_or(1)).unwrap_or(usize::MAX);
            Question::Nearest { point: fields.required("point", vector)?, k }
        }
        "Within" => {
            let fields = node.fields(&["point", "radius"])?;
            let point = fields.required("point", vector)?;
            Question::Within { point, radius: fields.required("radius", not_negative)? }
        }
        "InBox" => {
            let bounds = corners(&node.fields(&["min", "max"])?)?;
            Question::InBox { min: bounds.min, max: bounds.max }
        }
        "Containing" => Question::Containing { point: node.fields(&["point"])?.required("point", vector)? },
        _ => {
            let fields = node.fields(&["from", "to"])?;
            Question::Ray { from: fields.required("from", vector)?, to: fields.required("to", vector)? }
        }
    })
}
