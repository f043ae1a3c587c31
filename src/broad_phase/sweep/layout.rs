//! Choosing the axis and the strips from a sample of the boxes.
//!
//! Strips are all as wide, and wrap round: the cell after the last is the first strip again. So a
//! far body or a second cluster costs nothing, and a huge box is in each strip just once.

use std::ops::Range;

use crate::broad_phase::Bounds;
use crate::geometry::Vector;

/// The boxes that should start within the length of a box, in its strip.
const NEIGHBOURS: f32 = 6.0;

/// The axis is kept until it is this many times as crowded as another, since bodies are stored in its order.
const LOYALTY: f32 = 1.25;

/// A strip is at least this many boxes wide, or too many would be dealt twice.
const LEAST_WIDTHS: f32 = 4.0;

/// A strip should hold at least this many boxes, to be worth its upkeep.
const LEAST_BOXES: usize = 64;

/// The share of the sample at each end that is taken for outliers.
const OUTLIERS: f32 = 0.01;

/// Whole numbers from 1.5 times 2^23 on are one apart in their bits, so adding it rounds a float
/// to a cell number.
const ROUNDER: f32 = 12_582_912.0;

/// The most cells in a unit, which keeps a coordinate times this finite.
const FINEST: f32 = 1e18;

/// The most strips on one axis, before the limit on their total.
const MOST_CUTS: f32 = 65_536.0;

/// The share of the boxes that [`LEAST_WIDTHS`] is measured for.
const MOST_BOXES: f32 = 0.75;

/// Even cells along one axis. A greater coordinate never has a lesser cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ruler {
    origin: f32,
    cells_a_unit: f32,
}

impl Ruler {
    /// The cell of the origin.
    pub const ZERO: u32 = ROUNDER.to_bits();

    pub fn new(origin: f32, cell_width: f32) -> Self {
        Self { origin, cells_a_unit: (1.0 / cell_width).min(FINEST) }
    }

    #[inline(always)]
    pub fn cell(&self, coordinate: f32) -> u32 {
        let shifted = (coordinate - self.origin) * self.cells_a_unit + ROUNDER;
        (if shifted > 0.0 { shifted } else { 0.0 }).to_bits()
    }
}

/// How one axis is cut into strips.
#[derive(Clone, Copy, Debug, Default)]
struct Cuts {
    axis: usize,
    ruler: Ruler,
    /// The number of strips, a power of two, less one.
    mask: u32,
}

impl Cuts {
    /// The cells that a box covers, cut short before they wrap.
    #[inline(always)]
    fn cells<V: Vector>(&self, bounds: &Bounds<V>) -> Range<u32> {
        let (first, last) = (self.ruler.cell(bounds.min[self.axis]), self.ruler.cell(bounds.max[self.axis]));
        first..first + (last - first).min(self.mask) + 1
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layout {
    /// The axis that is sorted and swept.
    pub axis: usize,
    /// Where on it all but the outliers start.
    pub span: [f32; 2],
    /// The length along it of the median box, and that beyond which a box is unusually long.
    pub typical_length: f32,
    pub long: f32,
    /// The greatest width of the median box.
    pub typical_width: f32,
    /// The other axes; in 2D the second is unused.
    cuts: [Cuts; 2],
}

impl Layout {
    /// How many boxes to plan from. Enough pairs among them must be neighbours to measure crowding.
    pub fn sample_size(count: usize) -> usize {
        (3 * count.isqrt()).max(8)
    }

    /// The next plan, for `count` boxes like those of `sample`, which it reorders.
    pub fn plan<V: Vector>(&self, sample: &mut [Bounds<V>], count: usize, scratch: &mut Vec<f32>) -> Self {
        if sample.is_empty() {
            return Self::default();
        }
        let crowding =
            std::array::from_fn::<usize, 3, _>(|axis| if axis < V::DIM { crowding(sample, axis) } else { 0 });
        let best = (0..V::DIM).min_by_key(|&axis| crowding[axis]).unwrap_or(0);
        let axis =
            if crowding[self.axis] as f32 <= LOYALTY * crowding[best] as f32 { self.axis } else { best };
        let across = [1, 2].map(|step| (axis + step) % V::DIM);
        let width = strip_width(sample, axis, &across[..V::DIM - 1], count, scratch);

        let mut quantile = |share: f32, measure: &dyn Fn(&Bounds<V>) -> f32| {
            scratch.clear();
            scratch.extend(sample.iter().map(measure));
            *scratch.select_nth_unstable_by((share * sample.len() as f32) as usize, f32::total_cmp).1
        };
        let mut layout = Self {
            axis,
            span: [OUTLIERS, 1.0 - OUTLIERS].map(|share| quantile(share, &|bounds| bounds.min[axis])),
            typical_length: quantile(0.5, &|bounds| bounds.width(axis)),
            long: 2.0 * quantile(1.0 - 2.0 * OUTLIERS, &|bounds| bounds.width(axis)),
            typical_width: quantile(0.5, &Bounds::greatest_width),
            cuts: Default::default(),
        };
        for (cuts, axis) in layout.cuts.iter_mut().zip(across).take(V::DIM - 1) {
            let [low, high] =
                [OUTLIERS, 1.0 - OUTLIERS].map(|share| quantile(share, &|bounds| bounds.min[axis]));
            let width = width.max(LEAST_WIDTHS * quantile(MOST_BOXES, &|bounds| bounds.width(axis)));
            let strips = (((high - low) / width).min(MOST_CUTS) as u32 + 1).next_power_of_two();
            // The middle of a cell, so that boxes which all start there are not cut.
            *cuts = Cuts { axis, ruler: Ruler::new(low, width), mask: strips - 1 };
        }
        while layout.strips() > (count / LEAST_BOXES).max(1) {
            layout.cuts[usize::from(layout.cuts[1].mask > layout.cuts[0].mask)].mask /= 2;
        }
        layout
    }

    pub fn strips(&self) -> usize {
        self.cuts.iter().map(|cuts| cuts.mask as usize + 1).product()
    }

    /// Visits each strip that a box covers, once. The box must not be empty.
    #[inline(always)]
    pub fn for_strips_of<V: Vector>(&self, bounds: &Bounds<V>, mut visit: impl FnMut(usize)) {
        let columns = self.cuts[0].cells(bounds);
        for row in if V::DIM == 3 { self.cuts[1].cells(bounds) } else { 0..1 } {
            columns.clone().for_each(|column| visit(self.strip_at([column, row])));
        }
    }

    /// The strip of a box's least corner, and whether the box reaches beyond that cell.
    #[inline(always)]
    pub fn home_of<V: Vector>(&self, bounds: &Bounds<V>) -> (usize, bool) {
        let [first, last] = [&bounds.min, &bounds.max].map(|corner| self.cells_at::<V>(|axis| corner[axis]));
        (self.strip_at(first), (first[0] != last[0]) | (first[1] != last[1]))
    }

    /// As [`for_strips_of`](Self::for_strips_of), without the box's home.
    #[inline(always)]
    pub fn for_further_strips_of<V: Vector>(&self, bounds: &Bounds<V>, mut visit: impl FnMut(usize)) {
        let [first, last] = [&bounds.min, &bounds.max].map(|corner| self.cells_at::<V>(|axis| corner[axis]));
        let (home, farthest) = (self.strip_at(first), self.strip_at(last));
        // Most reach just one cell further, in one direction.
        if u64::from(last[0] - first[0]) + u64::from(last[1] - first[1]) == 1 && farthest != home {
            return visit(farthest);
        }
        self.for_strips_of(bounds, |strip| {
            if strip != home {
                visit(strip)
            }
        });
    }

    /// The one strip that answers for a pair: that of the least corner of their overlap, whose
    /// coordinates `corner` gives.
    #[inline(always)]
    pub fn owner<V: Vector>(&self, corner: impl Fn(usize) -> f32) -> usize {
        self.strip_at(self.cells_at::<V>(corner))
    }

    #[inline(always)]
    fn cells_at<V: Vector>(&self, point: impl Fn(usize) -> f32) -> [u32; 2] {
        let cell = |cuts: &Cuts| cuts.ruler.cell(point(cuts.axis));
        [cell(&self.cuts[0]), if V::DIM == 3 { cell(&self.cuts[1]) } else { 0 }]
    }

    #[inline(always)]
    fn strip_at(&self, [column, row]: [u32; 2]) -> usize {
        let [columns, rows] = self.cuts.map(|cuts| cuts.mask);
        ((row & rows) * (columns + 1) + (column & columns)) as usize
    }
}

fn sort_along<V: Vector>(sample: &mut [Bounds<V>], axis: usize) {
    sample.sort_unstable_by(|a, b| a.min[axis].total_cmp(&b.min[axis]));
}

/// The boxes after the first that start within it, in a list sorted along `axis`.
fn followers<V: Vector>(sorted: &[Bounds<V>], axis: usize) -> &[Bounds<V>] {
    let rest = &sorted[1..];
    &rest[..rest.partition_point(|other| other.min[axis] <= sorted[0].max[axis])]
}

/// How many pairs overlap on one axis.
fn crowding<V: Vector>(sample: &mut [Bounds<V>], axis: usize) -> usize {
    sort_along(sample, axis);
    (0..sample.len()).map(|first| followers(&sample[first..], axis).len()).sum()
}

/// The strip width that leaves each box its share of neighbours. It is measured on the pairs that
/// overlap along `axis`, so that it suits the places where the boxes really are.
fn strip_width<V: Vector>(
    sample: &mut [Bounds<V>],
    axis: usize,
    across: &[usize],
    count: usize,
    offsets: &mut Vec<f32>,
) -> f32 {
    /// Followers looked at for one box, which bounds the work when nearly all overlap.
    const MOST_FOLLOWERS: usize = 64;

    sort_along(sample, axis);
    offsets.clear();
    for (first, bounds) in sample.iter().enumerate() {
        let offset = |other: &Bounds<V>| {
            across.iter().map(|&axis| (other.min[axis] - bounds.min[axis]).abs()).fold(0.0, f32::max)
        };
        // A box that was drawn twice is not its own neighbour.
        let others = followers(&sample[first..], axis).iter().filter(|&other| other != bounds);
        offsets.extend(others.take(MOST_FOLLOWERS).map(offset));
    }
    // A pair of boxes is in the sample with the square of the chance that one box is.
    let wanted = (NEIGHBOURS * sample.len().pow(2) as f32 / count as f32) as usize;
    // A strip of width w holds as many neighbours as lie within w / 2 on either side.
    if wanted < offsets.len() {
        2.0 * *offsets.select_nth_unstable_by(wanted, f32::total_cmp).1
    } else {
        f32::INFINITY
    }
}
