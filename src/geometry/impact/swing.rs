//! How long a plane is sure to part two turning hulls.
//!
//! The plane turns at a steady rate of its own. Each vertex's height over it stays above a parabola, with
//! the height's true value and rate, and a bound on its second derivative. Any rate gives a safe answer, and
//! that of the face which the plane lies on gives a long one.

use smallvec::SmallVec;

use super::cast::fall_time;
use crate::geometry::math::{Angular, Path, Vector};

/// An edge lies in the plane if it leans out by less than this angle. It only chooses which rates to try.
const IN_PLANE: f64 = 1e-3;

/// A hull at one instant, and how it turns about its origin.
pub(crate) struct Swing<'a, V> {
    pub vertices: &'a [V],
    /// The distinct unit directions of its edges.
    pub directions: &'a [V],
    /// What is known of the vertices that are left out.
    pub rest: Option<Rest>,
    /// Whether the plane lies on one of its faces.
    pub owns_plane: bool,
    pub rate: V,
    /// How `rate` changes, to within `wobble`.
    pub acceleration: V,
    pub wobble: f64,
}

/// Vertices that are at least `height` above the lowest, and within `reach` of any other and, if they turn, of the origin.
#[derive(Clone, Copy)]
pub(crate) struct Rest {
    pub height: f64,
    pub reach: f64,
}

/// Two hulls at one instant, and the unit `normal` of a plane between them, which points at the second.
pub(crate) struct Parted<'a, V> {
    pub sides: [Swing<'a, V>; 2],
    /// Of the second, as the first sees it.
    pub path: Path<V>,
    pub normal: V,
    /// Whether the plane is a wall's, and so cannot turn.
    pub is_fixed: bool,
}

/// `height + rate t - bend t² / 2`, which something stays above.
#[derive(Clone, Copy, PartialEq)]
struct Floor {
    height: f64,
    rate: f64,
    bend: f64,
}

type Floors = SmallVec<[Floor; 8]>;

impl Floor {
    #[inline]
    fn at(&self, time: f64) -> f64 {
        self.height + (self.rate - 0.5 * self.bend * time) * time
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self {
            height: self.height + other.height,
            rate: self.rate + other.rate,
            bend: self.bend + other.bend,
        }
    }
}

impl<V: Vector> Parted<'_, V> {
    /// A time in which the gap cannot shrink by `room`, or infinity if that is beyond `horizon`. Unless it `is_thorough`, it tries
    /// only the likeliest way for the plane to turn, with one bound for all of a hull's vertices.
    pub fn safe_time(&self, room: f64, horizon: f64, is_thorough: bool) -> f64 {
        let mut longest: f64 = 0.0;
        self.find_plane_rate(|rate| {
            longest = longest.max(self.safe_time_with(rate, room, horizon, is_thorough));
            longest >= horizon || !is_thorough
        });
        if longest >= horizon { f64::INFINITY } else { longest }
    }

    /// Offers rates until one `suffices`. The plane may go with a face that it lies on, in 3D with an edge of
    /// each hull, with either hull, or stand still.
    #[inline(always)]
    fn find_plane_rate(&self, mut suffices: impl FnMut(V) -> bool) -> bool {
        let ([a, b], normal) = (&self.sides, self.normal);
        if self.is_fixed {
            return suffices(V::ZERO);
        }
        let owns = [a.owns_plane, b.owns_plane];
        let in_plane = |edge: &&V| V::DIM == 3 && edge.dot(normal).abs() < IN_PLANE;
        let with_edges = |ours: V, theirs: V| {
            let roll = (b.rate - a.rate).at_arm(normal).dot(theirs) / ours.at_arm(normal).dot(theirs);
            roll.is_finite().then(|| a.rate + ours * roll)
        };
        (owns[0] && suffices(a.rate))
            || (owns[1] && suffices(b.rate))
            || a.directions.iter().filter(in_plane).any(|&ours| {
                b.directions
                    .iter()
                    .filter(in_plane)
                    .filter_map(|&theirs| with_edges(ours, theirs))
                    .any(&mut suffices)
            })
            || (!owns[0] && suffices(a.rate))
            || (!owns[1] && suffices(b.rate))
            || suffices(V::ZERO)
    }

    fn safe_time_with(&self, plane_rate: V, room: f64, horizon: f64, is_thorough: bool) -> f64 {
        let (Path { position, velocity, acceleration }, normal) = (self.path, self.normal);
        let tilting = plane_rate.at_arm(normal);
        let tilt = tilting.length();
        // The bounds grow with the span, and a plane that has turned by a radian is of no more use.
        let span = horizon.min(1.0 / tilt);

        let pivots = [self.sides[0].pivot(position), self.sides[1].pivot(-position)];
        let offset = position + pivots[1] - pivots[0];
        let top_speed = velocity.length() + acceleration.length() * span;
        let swept = plane_rate.length() * (offset.length() + top_speed * span) + 2.0 * top_speed;
        let bend = tilt * (swept + acceleration.length() * span) - acceleration.dot(normal);
        let between =
            Floor { height: room, rate: normal.dot(velocity) + tilting.dot(offset), bend: bend.max(0.0) };

        let (mut of_a, mut of_b) = (Floors::new(), Floors::new());
        self.sides[0].add_floors(pivots[0], -normal, plane_rate, span, is_thorough, &mut of_a);
        self.sides[1].add_floors(pivots[1], normal, plane_rate, span, is_thorough, &mut of_b);
        // The least of some concave floors is concave, so it is above zero until any time at which it is.
        let (mut time, mut last) = (span, None);
        loop {
            let floor = between.plus(lowest(&of_a, time)).plus(lowest(&of_b, time));
            if last.replace(floor) == Some(floor) {
                return time;
            }
            match fall_time(floor.height, floor.rate, -floor.bend).filter(|&root| root < time) {
                Some(root) => time = root,
                None => return time,
            }
        }
    }
}

impl<V: Vector> Swing<'_, V> {
    /// The point that its vertices are measured from. A hull that does not turn may choose, and the bounds
    /// are tightest from near the `other`.
    fn pivot(&self, other: V) -> V {
        if self.rate != V::ZERO || self.acceleration != V::ZERO {
            return V::ZERO;
        }
        let distance = |vertex: &V| (*vertex - other).length_squared();
        self.vertices.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(V::ZERO)
    }

    /// For each vertex, a floor under its height along `up` above the lowest one's height now.
    #[inline]
    fn add_floors(&self, pivot: V, up: V, plane_rate: V, span: f64, is_thorough: bool, floors: &mut Floors) {
        let rate = self.rate - plane_rate;
        if rate == V::ZERO && self.acceleration == V::ZERO {
            return floors.push(Floor { height: 0.0, rate: 0.0, bend: 0.0 });
        }
        let (mut lowest, mut farthest) = (f64::INFINITY, 0.0);
        for &vertex in self.vertices {
            let (height, squared) = (vertex.dot(up), (vertex - pivot).length_squared());
            (lowest, farthest) = (
                if height < lowest { height } else { lowest },
                if squared > farthest { squared } else { farthest },
            );
        }
        let (speed, skew) = (rate.length(), rate.bracket(plane_rate).length());
        let gain = self.acceleration.length() + self.wobble;
        let top_speed = speed + gain * span;
        // How far the axis may move as the hull sees it, and how fast the turning across the plane may grow.
        let wander = (skew + gain * (1.0 + speed * span)) * span;
        let tipping = skew
            + self.acceleration.at_arm(up).length()
            + self.wobble
            + gain * plane_rate.at_arm(up).length() * span;
        let across_plane = (rate.at_arm(up).length() + tipping * span).min(top_speed);
        let skewing = self.acceleration.bracket(plane_rate).length() + self.wobble * plane_rate.length();
        let steering = tipping.min(skew + gain) + skewing * span;
        let (most_bend, rising) = ((top_speed * across_plane + steering) * farthest.sqrt(), -rate.at_arm(up));
        let own_bend = |arm: V| {
            let circling = (rate.at_arm(arm).length() + wander * arm.length()).min(top_speed * arm.length());
            circling * across_plane + steering * arm.length()
        };
        floors.extend(self.vertices.iter().map(|&vertex| Floor {
            height: vertex.dot(up) - lowest,
            rate: rising.dot(vertex - pivot),
            bend: if is_thorough { own_bend(vertex - pivot) } else { most_bend },
        }));
        floors.extend(self.rest.map(|Rest { height, reach }| Floor {
            height,
            rate: -rising.length() * reach,
            bend: (top_speed * across_plane + steering) * reach,
        }));
    }
}

#[inline]
fn lowest(floors: &[Floor], time: f64) -> Floor {
    let (mut low, mut height) = (0, f64::INFINITY);
    for (index, floor) in floors.iter().enumerate() {
        (low, height) = if floor.at(time) < height { (index, floor.at(time)) } else { (low, height) };
    }
    floors[low]
}
