//! The entries of `pairs`.

use super::Reader;
use super::values::{fraction, not_negative};
use crate::scenario::names::Walls;
use crate::scenario::node::Node;
use crate::scenario::source::Fault;
use crate::scenario::tags;
use crate::sim::PairRule;

impl Reader {
    pub(super) fn pair_rule(&mut self, node: Node) -> Result<PairRule, Fault> {
        let fields = node.fields(tags::PAIR, &["a", "b", "restitution", "friction", "rolling_resistance"])?;
        let rule = PairRule {
            a: fields.required("a", |node| self.pattern(node, Walls::Included))?,
            b: fields.required("b", |node| self.pattern(node, Walls::Included))?,
            restitution: fields.optional("restitution", fraction)?,
            friction: fields.optional("friction", not_negative)?,
            rolling_resistance: fields.optional("rolling_resistance", not_negative)?,
        };
        match (rule.restitution, rule.friction, rule.rolling_resistance) {
            (None, None, None) => Err(node
                .fault("this pair sets nothing")
                .help("give `restitution`, `friction` or `rolling_resistance`")),
            _ => Ok(rule),
        }
    }
}
