//! Bare boxes that pass through each other and bounce off the walls.

use std::f64::consts::TAU;

use carom::broad_phase::{BroadPhase, Mover};
use carom::{Aabb, Vector};

use super::common::{FAR, STEP, WIDE, gas_fill, side_of, splat, with};
use super::random::Random;

const CLUSTERS: usize = 20;

/// Clusters would spread into a gas, so their bodies turn back after this many ticks.
const CLUSTER_TICKS: u64 = 50;

/// Which scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Unit boxes that fill 15% (2D) or 5% (3D) of the arena.
    Gas,
    /// Gaussian clusters, 4 times as dense as gas at their centres, in an arena 10 times as wide.
    Clustered,
    /// Sides log-uniform from 0.2 to 5, one in 1,000 of side 50, and walls. As full as gas.
    Mixed,
    /// Gas with one body in 100 moving 50 a tick.
    Bullets,
    /// Gas with one body in 20 moving.
    MostlyStatic,
    /// Every body has the same x and keeps it. They cover 15% of that line or plane.
    Plane,
    /// Gas, and one moving body at 1e12.
    GasAndFar,
    /// Gas, and a sliding floor a billion wide that reaches into it.
    GasAndWide,
}

impl Layout {
    /// The scenes on which broad phases are compared.
    pub const SIX: [Self; 6] =
        [Self::Gas, Self::Clustered, Self::Mixed, Self::Bullets, Self::MostlyStatic, Self::Plane];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gas => "gas",
            Self::Clustered => "clustered",
            Self::Mixed => "mixed",
            Self::Bullets => "bullets",
            Self::MostlyStatic => "mostly_static",
            Self::Plane => "plane",
            Self::GasAndFar => "gas_and_far",
            Self::GasAndWide => "gas_and_wide",
        }
    }
}

/// A box at the start of a tick, and how far it moves in that tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MovingBox<V> {
    pub bounds: Aabb<V>,
    pub step: V,
}

impl<V: Vector> MovingBox<V> {
    fn cube(corner: V, side: f64, step: V) -> Self {
        Self { bounds: Aabb::new(corner, corner + splat(side)), step }
    }

    /// The least box around everything that it covers in the tick.
    #[inline]
    pub fn swept(&self) -> Aabb<V> {
        let back = V::from_fn(|axis| if self.step[axis] < 0.0 { self.step[axis] } else { 0.0 });
        Aabb::new(self.bounds.min + back, self.bounds.max + (self.step - back))
    }

    fn turn_from_walls(&mut self, arena_side: f64) {
        for axis in 0..V::DIM {
            let step = self.step[axis];
            let room = if step < 0.0 { self.bounds.min[axis] } else { arena_side - self.bounds.max[axis] };
            if step.abs() > room {
                self.step[axis] = -step;
            }
        }
    }
}

/// A scene between two ticks. Bodies near each other in the list are not so in space.
#[derive(Clone, PartialEq)]
pub struct Boxes<V> {
    pub bodies: Vec<MovingBox<V>>,
    /// The bodies that ever move.
    pub moving: Vec<u32>,
    layout: Layout,
    /// The walls turn this many bodies, from the first.
    confined: usize,
    arena_side: f64,
    tick: u64,
}

impl<V: Vector> Boxes<V> {
    /// `count` bodies, and the layout's walls or odd body.
    pub fn new(layout: Layout, count: usize) -> Self {
        let random = &mut Random::seeded();
        let (mut bodies, arena_side) = match layout {
            Layout::Clustered => clusters(count, random),
            Layout::Plane => plane(count, random),
            _ => scatter(layout, count, random),
        };
        bodies.extend(extras(layout, arena_side));
        let moving = (0..bodies.len() as u32).filter(|&id| bodies[id as usize].step != V::ZERO).collect();
        Self { bodies, moving, layout, confined: count, arena_side, tick: 0 }
    }

    /// Moves on to the next tick.
    pub fn advance(&mut self) {
        self.tick += 1;
        let turn_back = self.layout == Layout::Clustered && self.tick.is_multiple_of(CLUSTER_TICKS);
        for (id, body) in self.bodies.iter_mut().enumerate() {
            body.bounds = Aabb::new(body.bounds.min + body.step, body.bounds.max + body.step);
            if turn_back {
                body.step = -body.step;
            }
            if id < self.confined {
                body.turn_from_walls(self.arena_side);
            }
        }
    }

    /// The pairs that carom proposes for this tick, when it is told which bodies move.
    pub fn pairs_from<'a>(&self, broad_phase: &'a mut BroadPhase<V>) -> &'a [[u32; 2]] {
        let bodies = self.bodies.as_slice();
        let mover = |id: usize| Mover::new(bodies[id].bounds, bodies[id].step);
        broad_phase.update_pairs(bodies.len(), self.moving.iter().copied(), mover)
    }
}

/// Bodies spread evenly, and the side of their arena.
fn scatter<V: Vector>(layout: Layout, count: usize, random: &mut Random) -> (Vec<MovingBox<V>>, f64) {
    let side = |id: usize| match layout {
        Layout::Mixed if id % 1000 == 999 => 50.0,
        Layout::Mixed => 0.2 * 25f64.powf(random.fraction()),
        _ => 1.0,
    };
    let speed = |id: usize| match layout {
        Layout::Bullets if id % 100 == 99 => 50.0,
        Layout::MostlyStatic if id % 20 != 19 => 0.0,
        _ => STEP,
    };
    let sides: Vec<f64> = (0..count).map(side).collect();
    let volume: f64 = sides.iter().map(|side| side.powi(V::DIM as i32)).sum();
    let arena_side = side_of::<V>(volume / gas_fill::<V>());
    let place =
        |(id, side)| MovingBox::cube(random.point(arena_side - side), side, random.heading(speed(id)));
    (sides.into_iter().enumerate().map(place).collect(), arena_side)
}

fn clusters<V: Vector>(count: usize, random: &mut Random) -> (Vec<MovingBox<V>>, f64) {
    let arena_side = 10.0 * side_of::<V>(count as f64 / gas_fill::<V>());
    // A Gaussian of n bodies has n / (deviation * sqrt(2 pi))^DIM of them per unit volume at its centre.
    let deviation = side_of::<V>(count as f64 / CLUSTERS as f64 / (4.0 * gas_fill::<V>())) / TAU.sqrt();
    let centres: [V; CLUSTERS] =
        std::array::from_fn(|_| random.point::<V>(0.8 * arena_side) + splat(0.1 * arena_side));
    let place = |id: usize| {
        let corner = centres[id % CLUSTERS] + random.gaussian::<V>() * deviation;
        MovingBox::cube(corner, 1.0, random.heading(STEP))
    };
    ((0..count).map(place).collect(), arena_side)
}

fn plane<V: Vector>(count: usize, random: &mut Random) -> (Vec<MovingBox<V>>, f64) {
    let arena_side = (count as f64 / 0.15).powf(1.0 / (V::DIM - 1) as f64);
    let place = |_| {
        let heading: V = with(random.gaussian(), 0, 0.0);
        MovingBox::cube(
            with(random.point(arena_side - 1.0), 0, 0.0),
            1.0,
            heading * (STEP / heading.length()),
        )
    };
    ((0..count).map(place).collect(), arena_side)
}

/// What a layout has besides its crowd. The odd bodies move, so that they cannot be indexed apart as still.
fn extras<V: Vector>(layout: Layout, arena_side: f64) -> Vec<MovingBox<V>> {
    let slab = |axis: usize, middle: f64, [from, to]: [f64; 2], step: V| MovingBox {
        bounds: Aabb::new(with(splat(from), axis, middle - 0.5), with(splat(to), axis, middle + 0.5)),
        step,
    };
    let walls_across = |axis| [0.0, arena_side].map(|middle| slab(axis, middle, [0.0, arena_side], V::ZERO));
    let slide = with(V::ZERO, 0, STEP);
    match layout {
        Layout::Mixed => (0..V::DIM).flat_map(walls_across).collect(),
        Layout::GasAndFar => vec![MovingBox::cube(splat(FAR), 1.0, slide)],
        Layout::GasAndWide => vec![slab(1, 0.0, [-WIDE / 2.0, WIDE / 2.0], slide)],
        _ => Vec::new(),
    }
}
