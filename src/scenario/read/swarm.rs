//! A body's `swarm`.

use super::values::{corners, not_negative, positive, whole_within};
use crate::geometry::{Aabb, Vector};
use crate::scenario::limits::MAX_BODIES;
use crate::scenario::model::{Layout, Swarm};
use crate::scenario::node::Node;
use crate::scenario::source::Fault;
use crate::sim::Arena;

pub(super) fn swarm<V: Vector>(node: Node, arena: Option<&Arena<V>>) -> Result<Swarm<V>, Fault> {
    let fields = node.fields(&["count", "region", "layout", "speed", "scale", "every"])?;
    Ok(Swarm {
        place: node.place(),
        count: fields.required("count", count)?,
        region: fields
            .optional("region", |region| corners(&region.fields(&["min", "max"])?))?
            .or(arena.map(|arena| Aabb::new(arena.min, arena.max)))
            .ok_or_else(|| node.fault("a swarm needs a `region` when the scenario has no `arena`"))?,
        layout: fields.optional("layout", layout)?.unwrap_or(Layout::Random),
        speed: fields.optional("speed", not_negative)?.unwrap_or(0.0),
        scale: fields.optional("scale", scale)?.unwrap_or([1.0; 2]),
        every: fields.optional("every", not_negative)?.unwrap_or(0.0),
    })
}

fn count(node: Node) -> Result<u32, Fault> {
    whole_within(node, 1..=MAX_BODIES).map(|count| count as u32)
}

fn layout(node: Node) -> Result<Layout, Fault> {
    match node.variant("layout", &["Random", "Grid", "Clusters"])? {
        "Random" => node.fields(&[]).map(|_| Layout::Random),
        "Grid" => node.fields(&[]).map(|_| Layout::Grid),
        _ => {
            let fields = node.fields(&["count", "spread"])?;
            let count = fields.required("count", count)?;
            Ok(Layout::Clusters { count, spread: fields.required("spread", not_negative)? })
        }
    }
}

fn scale(node: Node) -> Result<[f64; 2], Fault> {
    const FORM: &str = "two factors, `(least, most)`";
    let [least, most] = node.items(FORM)?[..] else { return Err(node.must(format!("be {FORM}"))) };
    match [positive(least)?, positive(most)?] {
        [least, most] if least > most => Err(node.must("have its smaller factor first")),
        factors => Ok(factors),
    }
}
