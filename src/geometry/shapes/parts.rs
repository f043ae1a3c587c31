//! A shape made of many convex parts, with a tree over them.

use std::borrow::Cow;

use super::hull::Hull;
use super::outline::Outline;
use super::polyhedron::leader;
use super::tree::{Tree, in_spatial_order};
use super::triangle::Triangle;
use crate::geometry::math::{Aabb, Vector};

/// A part's number is its place in the tree.
#[derive(Debug)]
pub(crate) enum Parts<V> {
    /// Thin walls, which may have a solid inside.
    Edges {
        outline: Outline<V>,
        is_filled: bool,
    },
    Triangles {
        corners: Vec<[V; 3]>,
        tree: Tree<V>,
    },
    /// With the least of their widths, and the greatest of their skins.
    Solids {
        hulls: Vec<Hull<V>>,
        tree: Tree<V>,
        width: f64,
        skin: f64,
    },
}

impl<V: Vector> Parts<V> {
    /// `None` if there are none.
    pub fn of_triangles(count: usize, triangle: impl Fn(usize) -> [V; 3]) -> Option<Self> {
        let order = in_spatial_order((0..count).map(|index| Aabb::around(triangle(index)).centre()));
        let corners: Vec<[V; 3]> = order.map(&triangle).collect();
        let tree = Tree::new(corners.iter().map(|&corners| Aabb::around(corners)).collect())?;
        Some(Self::Triangles { corners, tree })
    }

    /// They should be [in order](in_spatial_order). `None` if there are none.
    pub fn of_solids(hulls: Vec<Hull<V>>) -> Option<Self> {
        let tree = Tree::new(hulls.iter().map(Hull::bounds).collect())?;
        let width = hulls.iter().map(|hull| hull.width).fold(f64::INFINITY, f64::min);
        let skin = hulls.iter().map(|hull| hull.skin).fold(0.0, f64::max);
        Some(Self::Solids { hulls, tree, width, skin })
    }

    #[inline]
    pub fn tree(&self) -> &Tree<V> {
        match self {
            Self::Edges { outline, .. } => &outline.tree,
            Self::Triangles { tree, .. } | Self::Solids { tree, .. } => tree,
        }
    }

    pub fn hull(&self, part: u32) -> Cow<'_, Hull<V>> {
        match self {
            Self::Edges { outline, .. } => Cow::Owned(Hull::capsule(outline.edge(part), 0.0)),
            Self::Triangles { corners, .. } => {
                Cow::Owned(Hull::triangle(&Triangle::new(corners[part as usize])))
            }
            Self::Solids { hulls, .. } => Cow::Borrowed(&hulls[part as usize]),
        }
    }

    /// The vertices of one part, and its radius. That is far less work than its [`hull`](Self::hull).
    #[inline]
    pub fn core(&self, part: u32) -> (&[V], f64) {
        match self {
            Self::Edges { outline, .. } => (&outline.edges()[part as usize], 0.0),
            Self::Triangles { corners, .. } => (&corners[part as usize], 0.0),
            Self::Solids { hulls, .. } => (&hulls[part as usize].vertices, hulls[part as usize].radius),
        }
    }

    /// The vertex of one part that leads along a direction.
    #[inline]
    pub fn support_point(&self, part: u32, direction: V) -> V {
        let (vertices, _) = self.core(part);
        let top = match self {
            Self::Solids { hulls, .. } => hulls[part as usize].top(direction),
            _ => leader(vertices, direction),
        };
        vertices[top as usize]
    }

    pub fn count(&self) -> u32 {
        self.tree().levels[0].len() as u32
    }
}
