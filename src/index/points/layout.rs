//! Where the strips lie.
//!
//! Space is cut into slabs across the axis on which the points spread least, and each slab into
//! strips across the next. In 2D there is one slab. Cuts are placed by counting a sample of the
//! points, never by dividing their range, so a far outlier changes nothing.

use std::ops::{Range, RangeInclusive};

use super::search::Search;
use crate::geometry::{Aabb, Vector};

/// One point in this many is sampled.
const SAMPLING: usize = 16;
/// A part holds at least this many sampled points.
const MIN_SAMPLES: usize = 4;
/// How many sampled points have their nearest neighbour measured, and a say in the axes.
const PROBES: usize = 31;
/// The best width for a strip in 2D and in 3D, in distances from a point to its nearest neighbour.
/// Narrower strips make a search enter more of them; wider ones make each walk longer.
const WIDTH: [f64; 2] = [12.0, 6.0];

/// The cuts across one axis. A point on a cut belongs to the part above it.
#[derive(Clone, Debug, Default)]
struct Cuts {
    axis: usize,
    /// The number of the lowest part. The others count on from it.
    first: usize,
    at: Vec<f64>,
}

impl Cuts {
    /// Sorts `sample` and cuts it wherever a part has grown `width` wide or `most` long.
    fn choose<V: Vector>(sample: &mut [V], axis: usize, first: usize, width: f64, most: usize) -> Self {
        let key = |point: &V| point.components()[axis];
        sample.sort_unstable_by(|a, b| key(a).total_cmp(&key(b)));
        let (mut at, mut start) = (Vec::new(), 0);
        for (place, point) in sample.iter().enumerate() {
            let (count, extent) = (place - start, key(point) - key(&sample[start]));
            if count >= MIN_SAMPLES && extent > 0.0 && (extent >= width || count >= most) {
                at.push(key(point));
                start = place;
            }
        }
        Self { axis, first, at }
    }

    fn parts(&self) -> Range<usize> {
        self.first..self.first + self.at.len() + 1
    }

    #[inline]
    fn part_of<V: Vector>(&self, point: V) -> usize {
        let key = point.components()[self.axis];
        self.first + self.at.partition_point(|&cut| cut <= key)
    }

    fn parts_across<V: Vector>(&self, area: Aabb<V>) -> RangeInclusive<usize> {
        self.part_of(area.min)..=self.part_of(area.max)
    }

    /// Visits the parts beside `home`, nearest first, until the gap on this axis rules out the rest.
    ///
    /// `floor` is the squared gap on other axes, and `visit` is given that of its part.
    #[inline]
    fn outwards<V: Vector, S: Search>(
        &self,
        home: usize,
        point: V,
        floor: f64,
        search: &mut S,
        mut visit: impl FnMut(usize, f64, &mut S),
    ) {
        let key = point.components()[self.axis];
        let (mut lowest, mut highest) = (home - self.first, home - self.first);
        while highest - lowest < self.at.len() {
            let down = lowest.checked_sub(1).map_or(f64::INFINITY, |cut| key - self.at[cut]);
            let up = self.at.get(highest).map_or(f64::INFINITY, |cut| cut - key);
            let gap = if down < up { down } else { up };
            let floor = floor + gap * gap;
            if search.rules_out(floor) {
                return;
            }
            (lowest, highest) = if down < up { (lowest - 1, highest) } else { (lowest, highest + 1) };
            visit(self.first + if down < up { lowest } else { highest }, floor, search);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    slabs: Cuts,
    /// The cuts within each slab.
    strips: Vec<Cuts>,
    /// The slab of each strip.
    slab_of: Vec<usize>,
}

impl Layout {
    /// A layout that suits `points`, of which there are `count`.
    pub fn choose<V: Vector>(points: impl Iterator<Item = V>, count: usize) -> Self {
        let mut sample = sample(points);
        let probes: Vec<V> = sample.iter().copied().step_by(sample.len() / PROBES + 1).collect();
        let axes = axes_by_spread(&probes);
        let width = WIDTH[V::DIM - 2] * spacing(&probes, &sample);
        let most = longest_strip::<V>(count) / SAMPLING;

        let mut layout = Self::default();
        if let Some(&axis) = axes.get(2) {
            let most = (most * sample.len()).isqrt();
            layout.slabs = Cuts::choose(&mut sample, axis, 0, width, most);
        }
        let mut rest = &mut sample[..];
        for slab in layout.slabs.parts() {
            let members;
            (members, rest) =
                rest.split_at_mut(rest.partition_point(|&point| layout.slabs.part_of(point) <= slab));
            let cuts = Cuts::choose(members, axes[1], layout.strip_count(), width, most);
            layout.slab_of.resize(cuts.parts().end, slab);
            layout.strips.push(cuts);
        }
        layout
    }

    pub fn strip_count(&self) -> usize {
        self.slab_of.len()
    }

    #[inline]
    pub fn strip_of<V: Vector>(&self, point: V) -> usize {
        self.strips[if V::DIM == 2 { 0 } else { self.slabs.part_of(point) }].part_of(point)
    }

    pub fn strips_across<V: Vector>(&self, area: Aabb<V>) -> impl Iterator<Item = usize> {
        self.slabs.parts_across(area).flat_map(move |slab| self.strips[slab].parts_across(area))
    }

    /// Visits each strip but `home`, which holds `point`, that the search may still reach.
    #[inline]
    pub fn outwards<V: Vector, S: Search>(
        &self,
        home: usize,
        point: V,
        search: &mut S,
        visit: impl Fn(usize, &mut S),
    ) {
        let slab = self.slab_of[home];
        self.strips[slab].outwards(home, point, 0.0, search, |strip, _, search| visit(strip, search));
        self.slabs.outwards(slab, point, 0.0, search, |slab, floor, search| {
            let facing = self.strips[slab].part_of(point);
            visit(facing, search);
            self.strips[slab].outwards(facing, point, floor, search, |strip, _, search| visit(strip, search));
        });
    }
}

/// The most points that a strip should hold, out of `count`: twice as many as if they filled a
/// square or a cube evenly.
pub(super) fn longest_strip<V: Vector>(count: usize) -> usize {
    // Among random points, the nearest is about half of the mean spacing away.
    let across = WIDTH[V::DIM - 2] / 2.0;
    let even = root::<V>(count as f64) * (1..V::DIM).map(|_| across).product::<f64>();
    (2 * even as usize).max(SAMPLING * MIN_SAMPLES)
}

/// The axes, starting from the one on which the middle half of `points` is widest. Ties go to the
/// lower axis.
pub(super) fn axes_by_spread<V: Vector>(points: &[V]) -> Vec<usize> {
    let spread = V::from_fn(|axis| {
        let mut keys: Vec<f64> = points.iter().map(|point| point[axis]).collect();
        keys.sort_unstable_by(f64::total_cmp);
        let quarter = keys.len() / 4;
        keys.get(quarter).map_or(0.0, |low| keys[keys.len() - 1 - quarter] - low)
    });
    let mut axes: Vec<usize> = (0..V::DIM).collect();
    axes.sort_by(|&a, &b| spread[b].total_cmp(&spread[a]));
    axes
}

/// One of every [`SAMPLING`] points, picked irregularly so as not to fall in step with a lattice.
fn sample<V: Vector>(mut points: impl Iterator<Item = V>) -> Vec<V> {
    /// 2³² over the golden ratio, whose multiples never settle into a short cycle.
    const GOLDEN: u32 = 0x9e37_79b9;
    let skips = (0..).map(|turn: u32| SAMPLING / 2 + (turn.wrapping_mul(GOLDEN) >> 16) as usize % SAMPLING);
    skips.map_while(|skip| points.nth(skip)).collect()
}

/// The median distance from a point to its nearest neighbour, judged from the sample.
fn spacing<V: Vector>(probes: &[V], sample: &[V]) -> f64 {
    let nearest = |&probe: &V| {
        let squares = sample.iter().map(|&other| (other - probe).length_squared());
        squares.fold(
            f64::INFINITY,
            |least, squared| if 0.0 < squared && squared < least { squared } else { least },
        )
    };
    let mut squares: Vec<f64> = probes.iter().map(nearest).collect();
    squares.sort_unstable_by(f64::total_cmp);
    squares.get(squares.len() / 2).map_or(0.0, |median| median.sqrt() / root::<V>(SAMPLING as f64))
}

/// The side of a square or cube of the given volume.
fn root<V: Vector>(volume: f64) -> f64 {
    if V::DIM == 2 { volume.sqrt() } else { libm::cbrt(volume) }
}
