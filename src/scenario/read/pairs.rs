//! The entries of `pairs`.

use super::Reader;
use super::values::{boolean, fraction, not_negative, whole_within};
use crate::scenario::names::Walls;
use crate::scenario::node::Node;
use crate::scenario::source::Fault;
use crate::scenario::tags;
use crate::sim::{OnHit, PairRule};

const SETTINGS: [&str; 5] = ["restitution", "friction", "rolling_resistance", "ignore", "on_hit"];

impl Reader {
    pub(super) fn pair_rule(&mut self, node: Node) -> Result<PairRule, Fault> {
        let fields = node.fields(tags::PAIR, &[&["a", "b"][..], &SETTINGS].concat())?;
        let on_hit = fields.optional("on_hit", on_hit)?;
        // No rule can remove a wall.
        let walls =
            if on_hit.is_some_and(|it| it != OnHit::Stick) { Walls::Excluded } else { Walls::Included };
        let rule = PairRule {
            a: fields.required("a", |node| self.pattern(node, walls))?,
            b: fields.required("b", |node| self.pattern(node, Walls::Included))?,
            restitution: fields.optional("restitution", fraction)?,
            friction: fields.optional("friction", not_negative)?,
            rolling_resistance: fields.optional("rolling_resistance", not_negative)?,
            ignore: fields.optional("ignore", boolean)?,
            on_hit,
        };
        if rule.ignore == Some(true) && on_hit.is_some() {
            return Err(fields
                .place("on_hit")
                .fault("a pair that is ignored has no hit; give `ignore` or `on_hit`, not both"));
        }
        match SETTINGS.iter().any(|name| fields.has(name)) {
            true => Ok(rule),
            false => Err(node
                .fault("this pair sets nothing")
                .help(format!("give any of `{}`", SETTINGS.join("`, `")))),
        }
    }
}

fn on_hit(node: Node) -> Result<OnHit, Fault> {
    let written = node.variant("rule for a hit", &["Despawn", "Break", "Pierce", "Stick"])?;
    Ok(match written.name {
        "Break" => OnHit::Break { impulse: written.fields(&["impulse"])?.required("impulse", not_negative)? },
        "Pierce" => {
            let times = written
                .fields(&["times"])?
                .required("times", |node| whole_within(node, 0..=u32::MAX.into()))?;
            OnHit::Pierce { times: times as u32 }
        }
        "Stick" => written.fields(&[]).map(|_| OnHit::Stick)?,
        _ => written.fields(&[]).map(|_| OnHit::Despawn)?,
    })
}
