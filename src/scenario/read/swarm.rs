//! A body's `swarm`.

use super::values::{corners, first_items, not_negative, positive, whole_within};
use crate::geometry::{Aabb, MAX_MAGNITUDE, Vector, in_range};
use crate::scenario::limits::MAX_BODIES;
use crate::scenario::model::{Layout, Swarm};
use crate::scenario::node::Node;
use crate::scenario::source::Fault;
use crate::scenario::tags;
use crate::sim::Arena;

/// A swarm whose first member spawns at `spawn`.
pub(super) fn swarm<V: Vector>(node: Node, spawn: f64, arena: Option<&Arena<V>>) -> Result<Swarm<V>, Fault> {
    let fields = node.fields(tags::SWARM, &["count", "region", "layout", "speed", "scale", "every"])?;
    let swarm = Swarm {
        place: node.place(),
        count: fields.required("count", count)?,
        region: fields
            .optional("region", |region| corners(&region.fields(tags::REGION, &["min", "max"])?))?
            .or(arena.map(|arena| Aabb::new(arena.min, arena.max)))
            .ok_or_else(|| node.fault("a swarm needs a `region` when the scenario has no `arena`"))?,
        layout: fields.optional("layout", layout)?.unwrap_or(Layout::Random),
        speed: fields.optional("speed", not_negative)?.unwrap_or(0.0),
        scale: fields.optional("scale", scale)?.unwrap_or([1.0; 2]),
        every: fields.optional("every", not_negative)?.unwrap_or(0.0),
    };
    let last = spawn + swarm.every * f64::from(swarm.count - 1);
    if !in_range(last) {
        let message = format!("the last member would spawn at {last:e}, over the limit of {MAX_MAGNITUDE:e}");
        return Err(fields.place("every").fault(message));
    }
    Ok(swarm)
}

fn count(node: Node) -> Result<u32, Fault> {
    whole_within(node, 1..=MAX_BODIES).map(|count| count as u32)
}

fn layout(node: Node) -> Result<Layout, Fault> {
    let layout = node.variant("layout", &["Random", "Grid", "Clusters"])?;
    match layout.name {
        "Random" => layout.fields(&[]).map(|_| Layout::Random),
        "Grid" => layout.fields(&[]).map(|_| Layout::Grid),
        _ => {
            let fields = layout.fields(&["count", "spread"])?;
            let count = fields.required("count", count)?;
            Ok(Layout::Clusters { count, spread: fields.required("spread", not_negative)? })
        }
    }
}

fn scale(node: Node) -> Result<[f64; 2], Fault> {
    const FORM: &str = "two factors, `(least, most)`";
    let (items, count) = first_items(node, tags::NAMELESS, FORM, 2)?;
    let (&[least, most], 2) = (&items[..], count) else { return Err(node.must(format!("be {FORM}"))) };
    match [positive(least)?, positive(most)?] {
        [least, most] if least > most => Err(node.must("have its smaller factor first")),
        factors => Ok(factors),
    }
}
