//! Shapes.

use super::values::{not_negative, positive, vector, vector_of};
use crate::geometry::{Shape, Vector};
use crate::scenario::node::Node;
use crate::scenario::source::Fault;
use crate::scenario::tags;

pub(super) fn shape<V: Vector>(node: Node) -> Result<Shape<V>, Fault> {
    let shape = node.variant("shape", &["Ball", "Box", "Capsule", "Polygon"])?;
    Ok(match shape.name {
        "Ball" => Shape::Ball { radius: shape.fields(&["radius"])?.required("radius", positive)? },
        "Box" => {
            Shape::Box { size: shape.fields(&["size"])?.required("size", |size| vector_of(size, positive))? }
        }
        "Capsule" => {
            let fields = shape.fields(&["from", "to", "radius"])?;
            Shape::Capsule {
                from: fields.required("from", vector)?,
                to: fields.required("to", vector)?,
                radius: fields.required("radius", if V::DIM == 2 { not_negative } else { positive })?,
            }
        }
        _ if V::DIM != 2 => return Err(node.tag().fault("a `Polygon` needs `dimensions: 2`")),
        _ => {
            let fields = shape.fields(&["points", "holes"])?;
            Shape::Polygon { points: fields.required("points", ring)?, holes: fields.list("holes", ring)? }
        }
    })
}

fn ring<V: Vector>(node: Node) -> Result<Vec<V>, Fault> {
    node.items(tags::NAMELESS, "a list of points")?.map(vector).collect()
}
