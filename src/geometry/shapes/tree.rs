//! A tree of boxes over the parts of one shape.

use crate::geometry::math::{Aabb, Path, Vector, VectorExt};

/// Boxes under each box. It is a power of two, so that halving can fill each run with neighbours.
pub(crate) const FAN_OUT: usize = 4;

/// It keeps its leaves in order, so those that follow each other should be near each other. The edges of a
/// ring are, and [`in_spatial_order`] arranges any others.
#[derive(Debug)]
pub(crate) struct Tree<V> {
    /// Boxes around each leaf, then around runs of those, up to a single box.
    pub levels: Vec<Vec<Aabb<V>>>,
}

impl<V: Vector> Tree<V> {
    /// `None` if there are no leaves.
    pub fn new(leaves: Vec<Aabb<V>>) -> Option<Self> {
        let around_run = |run: &[Aabb<V>]| run.iter().fold(run[0], |all, next| all.union(next));
        let levels = std::iter::successors(Some(leaves), |below| {
            (below.len() > 1).then(|| below.chunks(FAN_OUT).map(around_run).collect())
        });
        Some(Self { levels: levels.collect() }).filter(|tree| !tree.levels[0].is_empty())
    }

    pub fn bounds(&self) -> Aabb<V> {
        self.levels[self.levels.len() - 1][0]
    }

    /// Visits, in order, the leaves that a course may meet.
    pub fn for_leaves_on(&self, course: &Course<V>, visit: &mut dyn FnMut(u32)) {
        self.visit_run(self.levels.len() - 1, 0, course, visit);
    }

    fn visit_run(&self, level: usize, first: usize, course: &Course<V>, visit: &mut dyn FnMut(u32)) {
        // Which boxes overlap is anyone's guess, so it is found with no branch.
        let run = self.levels[level][first..].iter().take(FAN_OUT).enumerate();
        let mut near =
            run.fold(0u32, |near, (place, bounds)| near | u32::from(course.is_near(bounds)) << place);
        while near != 0 {
            let index = first + near.trailing_zeros() as usize;
            near &= near - 1;
            match level {
                _ if course.passes_beside(&self.levels[level][index]) => {}
                0 => visit(index as u32),
                _ => self.visit_run(level - 1, index * FAN_OUT, course, visit),
            }
        }
    }
}

/// The space that a moving box covers.
pub(crate) struct Course<V> {
    pub area: Aabb<V>,
    /// If it is far less than that: the box half way, and half of its travel.
    chord: Option<(Aabb<V>, V)>,
}

impl<V: Vector> Course<V> {
    pub fn within(area: Aabb<V>) -> Self {
        Self { area, chord: None }
    }

    /// Of `bounds`, grown by `margin`, as its origin follows a `path` for `duration`.
    #[inline]
    pub fn along(bounds: &Aabb<V>, path: &Path<V>, duration: f64, margin: f64) -> Self {
        let half_travel = (path.position_at(duration) - path.position) * 0.5;
        let chord = (half_travel.max_norm() > bounds.size().max_norm()).then(|| {
            let sag = path.acceleration.max_norm() * duration * duration / 8.0;
            (bounds.moved(path.position + half_travel).grown(margin + sag), half_travel)
        });
        Self { area: bounds.swept(&path.bounds(duration).grown(margin)), chord }
    }

    #[inline]
    pub fn may_meet(&self, bounds: &Aabb<V>) -> bool {
        self.is_near(bounds) && !self.passes_beside(bounds)
    }

    #[inline(always)]
    fn is_near(&self, bounds: &Aabb<V>) -> bool {
        let Aabb { min, max } = self.area;
        (0..V::DIM)
            .fold(true, |all, axis| all & (min[axis] <= bounds.max[axis]) & (bounds.min[axis] <= max[axis]))
    }

    /// Whether a plane along the chord parts it from `bounds`.
    #[inline(always)]
    fn passes_beside(&self, bounds: &Aabb<V>) -> bool {
        let Some((middle, run)) = &self.chord else { return false };
        let (offset, room) = (bounds.centre() - middle.centre(), (bounds.size() + middle.size()) * 0.5);
        (0..V::DIM).map(|axis| (axis, (axis + 1) % V::DIM)).any(|(i, j)| {
            (offset[i] * run[j] - offset[j] * run[i]).abs() > room[i] * run[j].abs() + room[j] * run[i].abs()
        })
    }
}

/// The numbers of some things, by their `centres`, in the order in which a [`Tree`] should have them.
pub(crate) fn in_spatial_order<V: Vector>(
    centres: impl Iterator<Item = V> + Clone,
) -> impl Iterator<Item = usize> {
    let bounds = Aabb::around(centres.clone());
    let cells_a_unit = f64::from(u32::MAX) / bounds.size().max_norm();
    let cell = |centre: V| ((centre - bounds.min) * cells_a_unit).to_3d().to_array().map(|part| part as u32);
    let mut items: Vec<Item> = centres.map(cell).zip(0..).collect();
    arrange(&mut items);
    items.into_iter().map(|(_, number)| number as usize)
}

/// A thing's cell in a fine grid, and its number, which settles ties.
type Item = ([u32; 3], u32);

/// Halves along the widest axis, at a power of two.
fn arrange(items: &mut [Item]) {
    if items.len() <= FAN_OUT {
        return items.sort_unstable();
    }
    let (mut least, mut most) = ([u32::MAX; 3], [0; 3]);
    for (cell, _) in &*items {
        least = std::array::from_fn(|axis| least[axis].min(cell[axis]));
        most = std::array::from_fn(|axis| most[axis].max(cell[axis]));
    }
    let axis = (0..3).max_by_key(|&axis| most[axis] - least[axis]).unwrap_or(0);
    let middle = items.len().next_power_of_two() / 2;
    items.select_nth_unstable_by_key(middle, |(cell, number)| {
        u64::from(cell[axis]) << 32 | u64::from(*number)
    });
    let (first, second) = items.split_at_mut(middle);
    arrange(first);
    arrange(second);
}
