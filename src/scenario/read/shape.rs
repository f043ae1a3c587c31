//! Shapes.

use super::Reader;
use super::turning::Turn;
use super::values::{boolean, first_items, not_negative, positive, text, vector, vector_of, whole};
use crate::geometry::{ConvexHull, Part, Shape, ShapeError, Vector};
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::Fault;
use crate::scenario::tags;

const SHAPES: &[&str] = &["Ball", "Box", "Capsule", "Polygon", "Hull", "Compound", "Mesh", "Chain", "Tiles"];

const MESH_FIELDS: &[&str] = &["points", "triangles", "file", "scale", "solid"];

impl Reader {
    pub(super) fn shape<V: Turn>(&mut self, node: Node) -> Result<Shape<V>, Fault> {
        let shape = node.variant("shape", SHAPES)?;
        Ok(match (shape.name, V::DIM) {
            (name @ ("Polygon" | "Chain" | "Tiles"), 3) | (name @ "Mesh", 2) => {
                return Err(node.tag().fault(format!("a `{name}` needs `dimensions: {}`", 5 - V::DIM)));
            }
            ("Ball", _) => Shape::Ball { radius: shape.fields(&["radius"])?.required("radius", positive)? },
            ("Box", _) => Shape::Box {
                size: shape.fields(&["size"])?.required("size", |size| vector_of(size, positive))?,
            },
            ("Capsule", _) => {
                let fields = shape.fields(&["from", "to", "radius"])?;
                Shape::Capsule {
                    from: fields.required("from", vector)?,
                    to: fields.required("to", vector)?,
                    radius: fields.required("radius", if V::DIM == 2 { not_negative } else { positive })?,
                }
            }
            ("Polygon", _) => {
                let fields = shape.fields(&["points", "holes"])?;
                Shape::Polygon {
                    points: fields.required("points", points)?,
                    holes: fields.list("holes", points)?,
                }
            }
            ("Hull", _) => self.hull(&shape.fields(&["points", "file", "scale"])?, node)?,
            ("Compound", _) => Shape::Compound {
                parts: shape.fields(&["parts"])?.list("parts", |part| self.part(part))?.into(),
            },
            ("Mesh", _) => self.mesh(&shape.fields(MESH_FIELDS)?)?,
            ("Chain", _) => {
                let fields = shape.fields(&["points", "closed"])?;
                let closed = fields.optional("closed", boolean)?.unwrap_or(false);
                Shape::Chain { points: fields.required("points", points)?, closed }
            }
            _ => {
                let fields = shape.fields(&["size", "rows"])?;
                Shape::Tiles {
                    size: fields.optional("size", positive)?.unwrap_or(1.0),
                    rows: fields.list("rows", text)?,
                }
            }
        })
    }

    fn part<V: Turn>(&mut self, node: Node) -> Result<Part<V>, Fault> {
        let fields = node.fields(tags::PART, &["shape", "position", "rotation"])?;
        let shape = fields.required("shape", |shape| match shape.variant("shape", SHAPES)?.name {
            "Compound" | "Mesh" | "Chain" | "Tiles" => {
                Err(shape.tag().fault(ShapeError::PartNotConvex.to_string()))
            }
            _ => self.shape(shape),
        })?;
        Ok(Part {
            shape,
            position: fields.optional("position", vector)?.unwrap_or_default(),
            rotation: fields.optional("rotation", V::rotation)?.unwrap_or_default(),
        })
    }

    /// It keeps just its corners, since each member of a swarm finds the hull again.
    fn hull<V: Vector>(&mut self, fields: &Fields, node: Node) -> Result<Shape<V>, Fault> {
        let hull = match self.mesh(fields)? {
            mesh @ Shape::Mesh { .. } if mesh.check_numbers().is_err() => Err(ShapeError::OutOfRange),
            Shape::Mesh { points, .. } => ConvexHull::of(&points),
            _ => Err(ShapeError::NoVolume),
        };
        Ok(Shape::Hull { points: hull.map_err(|error| node.fault(error.to_string()))?.corners })
    }

    /// Points and any triangles, listed or from a file.
    fn mesh<V: Vector>(&mut self, fields: &Fields) -> Result<Shape<V>, Fault> {
        let mesh = match ["points", "triangles"].into_iter().find(|name| fields.has(name)) {
            Some(name) if fields.has("file") => {
                return Err(fields.place(name).fault(format!("give either `file` or `{name}`, not both")));
            }
            Some(_) => {
                let points = fields.required("points", points)?;
                let triangles = fields.list("triangles", |node| triangle(node, points.len()))?;
                Shape::Mesh { points: points.into(), triangles: triangles.into() }
            }
            None if fields.has("file") => self.mesh_file(fields)?,
            None => return Err(fields.place("file").fault("missing field `points` or `file`")),
        };
        Ok(fields.optional("scale", positive)?.map(|scale| mesh.scaled(scale)).unwrap_or(mesh))
    }
}

/// Whether a body's mesh is `solid`. The mesh may say so, or the body, as a map's layer must.
pub(super) fn solidity(body: &Fields) -> Result<Option<bool>, Fault> {
    let of_mesh = body.optional("shape", |node| match node.variant("shape", SHAPES)? {
        shape if shape.name == "Mesh" => shape.fields(MESH_FIELDS)?.optional("solid", boolean),
        _ => Ok(None),
    })?;
    match (of_mesh.flatten(), body.optional("solid", boolean)?) {
        (Some(_), Some(_)) => Err(body.place("solid").fault("the mesh has a `solid` already")),
        (of_mesh, of_body) => Ok(of_mesh.or(of_body)),
    }
}

fn points<V: Vector>(node: Node) -> Result<Vec<V>, Fault> {
    node.items(tags::NAMELESS, "a list of points")?.map(vector).collect()
}

/// Three places among `count` points.
fn triangle(node: Node, count: usize) -> Result<[u32; 3], Fault> {
    const FORM: &str = "a list of triangles, each of three points' numbers, as in `[(0, 1, 2)]`";
    let (items, length) = first_items(node, tags::NAMELESS, FORM, 3)?;
    let (&[a, b, c], 3) = (&items[..], length) else { return Err(node.must(format!("be {FORM}"))) };
    let corner = |node: Node| match u32::try_from(whole(node)?).unwrap_or(u32::MAX) {
        place if (place as usize) < count => Ok(place),
        place => Err(node.fault(ShapeError::NoSuchPoint(place, count).to_string())),
    };
    Ok([corner(a)?, corner(b)?, corner(c)?])
}
