//! The closed part of a mesh, which has an inside.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::convex_hull::{edges_of_facet, height_above};
use super::shape::Shape;
use super::tree::{Course, Tree, in_spatial_order};
use crate::geometry::math::{Aabb, Rotation, Vector, VectorExt};

/// Triangles that leave no edge open.
#[derive(Debug)]
pub(crate) struct Shell<V> {
    corners: Vec<[V; 3]>,
    tree: Tree<V>,
    /// Whether neighbours all wind the same way. Closed surfaces may then overlap.
    is_oriented: bool,
}

impl<V: Vector> Shell<V> {
    /// What is left of a valid mesh once its open sheets are peeled away, if that is closed.
    pub fn of(mesh: &Shape<V>, rotation: &Rotation<V>) -> Option<Self> {
        let Shape::Mesh { points, triangles } = mesh else { return None };
        let triangles = peeled(distinct(welded(points, triangles)));
        let mut balances: FxHashMap<[u32; 2], i32> = FxHashMap::default();
        for edge @ [from, to] in triangles.iter().copied().flat_map(edges_of_facet) {
            *balances.entry(undirected(edge)).or_default() += if from < to { 1 } else { -1 };
        }
        if balances.values().any(|balance| balance % 2 != 0) {
            return None;
        }
        let placed = |index: usize| triangles[index].map(|corner| rotation.apply(points[corner as usize]));
        let order = in_spatial_order((0..triangles.len()).map(|index| Aabb::around(placed(index)).centre()));
        let corners: Vec<[V; 3]> = order.map(placed).collect();
        let tree = Tree::new(corners.iter().map(|&corners| Aabb::around(corners)).collect())?;
        Some(Self { corners, tree, is_oriented: balances.values().all(|&balance| balance == 0) })
    }

    /// On the surface, either answer.
    pub fn contains(&self, point: V) -> bool {
        let winding = self.winding_number(point);
        if self.is_oriented { winding != 0 } else { winding % 2 != 0 }
    }

    /// Whether `point` is inside, and not in a room whose faces all point at it.
    pub fn contains_behind_faces(&self, point: V) -> bool {
        if self.is_oriented { self.winding_number(point) > 0 } else { self.contains(point) }
    }

    /// How many more faces a ray along x meets from behind than from in front.
    fn winding_number(&self, point: V) -> i32 {
        let (ray, mut winding) = (Aabb::new(point, point + V::along_axis(0, f64::INFINITY)), 0);
        if self.tree.bounds().contains(point) {
            self.tree.for_leaves_on(&Course::within(ray), &mut |leaf| {
                winding += crossing(self.corners[leaf as usize], point);
            });
        }
        winding
    }
}

/// 1 if a ray along x from `point` meets a triangle from behind, -1 if from in front, and otherwise 0.
fn crossing<V: Vector>(corners @ [a, b, c]: [V; 3], point: V) -> i32 {
    let side = |from: V, to: V| {
        let [from, to, point] = [from, to, point].map(|it| robust::Coord { x: it[1], y: it[2] });
        // A ray through an edge or a corner is nudged, the same way for every triangle.
        let signs = [robust::orient2d(from, to, point), from.y - to.y, to.x - from.x];
        signs.into_iter().find(|&sign| sign != 0.0).map_or(0, |sign| sign.signum() as i32)
    };
    let facing = side(a, b);
    let is_met = side(b, c) == facing && side(c, a) == facing;
    if is_met && height_above(corners, point) * f64::from(facing) < 0.0 { facing } else { 0 }
}

/// The triangles, with each corner numbered as the first point in its place.
pub(crate) fn welded<V: Vector>(points: &[V], triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let mut firsts: FxHashMap<[u64; 3], u32> = FxHashMap::default();
    // Adding zero makes the two zeros one.
    let place = |point: &V| (point.to_3d() + 0.0).to_array().map(f64::to_bits);
    let numbers: Vec<u32> =
        points.iter().zip(0..).map(|(point, number)| *firsts.entry(place(point)).or_insert(number)).collect();
    triangles.iter().map(|corners| corners.map(|corner| numbers[corner as usize])).collect()
}

/// Each triangle once. One that comes with both windings is a wall between two insides, or none, and is left out.
fn distinct(mut triangles: Vec<[u32; 3]>) -> Vec<[u32; 3]> {
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    for corners in &mut triangles {
        let least = (0..3).min_by_key(|&index| corners[index]).unwrap_or(0);
        corners.rotate_left(least);
    }
    triangles.sort_unstable();
    triangles.dedup();
    triangles.iter().copied().filter(|&[a, b, c]| triangles.binary_search(&[a, c, b]).is_err()).collect()
}

/// Takes away each triangle that has an edge to itself, until none has.
fn peeled(triangles: Vec<[u32; 3]>) -> Vec<[u32; 3]> {
    let mut around: FxHashMap<[u32; 2], SmallVec<[u32; 2]>> = FxHashMap::default();
    for (&corners, number) in triangles.iter().zip(0..) {
        edges_of_facet(corners)
            .into_iter()
            .for_each(|it| around.entry(undirected(it)).or_default().push(number));
    }
    let mut open: Vec<u32> = around.values().filter(|sharers| sharers.len() == 1).map(|it| it[0]).collect();
    let mut is_kept = vec![true; triangles.len()];
    while let Some(number) = open.pop() {
        if std::mem::take(&mut is_kept[number as usize]) {
            for edge in edges_of_facet(triangles[number as usize]) {
                let sharers = around.entry(undirected(edge)).or_default();
                sharers.retain(|other| *other != number);
                open.extend(sharers.first().filter(|_| sharers.len() == 1));
            }
        }
    }
    triangles.into_iter().zip(is_kept).filter_map(|(corners, is_kept)| is_kept.then_some(corners)).collect()
}

fn undirected([from, to]: [u32; 2]) -> [u32; 2] {
    [from.min(to), from.max(to)]
}
