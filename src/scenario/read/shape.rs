//! Shapes and rotations.

use glam::{DVec2, DVec3};

use super::values::{not_negative, number, positive, vector, vector_of};
use crate::geometry::{Rotation, Shape, Vector};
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

/// The one part of a scenario that is written differently in 2D and in 3D.
pub(in crate::scenario) trait Turn: Vector {
    fn rotation(node: Node) -> Result<Rotation<Self>, Fault>;
}

impl Turn for DVec2 {
    fn rotation(node: Node) -> Result<Rotation<Self>, Fault> {
        let degrees = number(node).map_err(|fault| fault.help("in 2D a rotation is an angle in degrees"))?;
        Ok(Rotation::degrees(degrees))
    }
}

impl Turn for DVec3 {
    fn rotation(node: Node) -> Result<Rotation<Self>, Fault> {
        if !node.has_fields() {
            return Err(node.must("be `(axis: (x, y, z), degrees: ...)` in 3D"));
        }
        let fields = node.fields(tags::ROTATION, &["axis", "degrees"])?;
        let axis = fields.required("axis", vector)?;
        if axis == Self::ZERO {
            return Err(fields.place("axis").fault("`axis` must not be zero"));
        }
        Ok(Rotation::about(axis, fields.required("degrees", number)?))
    }
}
