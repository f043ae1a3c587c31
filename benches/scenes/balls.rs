//! Gases of elastic balls, for whole ticks.

use std::f64::consts::PI;
use std::marker::PhantomData;

use carom::{Arena, Body, Kind, Settings, Simulation, Vector};

use super::common::{FAR, STEP, WIDE, gas_fill, side_of, splat, with};
use super::random::Random;

pub const RADIUS: f64 = 0.5;

/// Ticks after which a gas has left its lattice and hits at its steady rate.
pub const SETTLING_TICKS: usize = 20;

pub const RAYS: usize = 500;
const RAY_LENGTH: f64 = 6.0;

/// Units a second, at the default 60 ticks a second.
const SPEED: f64 = STEP * 60.0;

/// Balls a unit wide in an arena that reaches from the origin to `arena_side`.
#[derive(Clone, Copy)]
pub struct Balls<V> {
    pub arena_side: f64,
    count: usize,
    dimension: PhantomData<V>,
}

impl<V: Vector> Balls<V> {
    /// Balls that fill 15% (2D) or 5% (3D) of the arena.
    pub fn gas(count: usize) -> Self {
        Self::filling(gas_fill::<V>(), count)
    }

    /// Balls that fill 50% (2D) or 35% (3D) of the arena: dense, but short of freezing.
    pub fn dense_gas(count: usize) -> Self {
        Self::filling(if V::DIM == 2 { 0.5 } else { 0.35 }, count)
    }

    /// An arena with no balls.
    pub fn empty(arena_side: f64) -> Self {
        Self { arena_side, count: 0, dimension: PhantomData }
    }

    fn filling(fill: f64, count: usize) -> Self {
        let ball_volume = if V::DIM == 2 { PI / 4.0 } else { PI / 6.0 };
        Self { arena_side: side_of::<V>(count as f64 * ball_volume / fill), count, dimension: PhantomData }
    }

    /// Each ball's position and velocity. Each starts somewhere inside a lattice cell of its own, and
    /// the cells are drawn at random, since lattice order would flatter the cache.
    pub fn starts(&self) -> impl Iterator<Item = (V, V)> {
        let across = side_of::<V>(self.count as f64).ceil() as u32;
        let pitch = self.arena_side / f64::from(across);
        assert!(pitch > 2.0 * RADIUS, "too few balls for a lattice this dense");
        let mut free_cells: Vec<u32> = (0..across.pow(V::DIM as u32)).collect();
        let mut random = Random::seeded();
        (0..self.count).map(move |_| {
            let cell = free_cells.swap_remove((random.fraction() * free_cells.len() as f64) as usize);
            let corner = V::from_fn(|axis| f64::from(cell / across.pow(axis as u32) % across) * pitch);
            (corner + splat(RADIUS) + random.point(pitch - 2.0 * RADIUS), random.heading(SPEED))
        })
    }

    /// The ends of [`RAYS`] short segments.
    pub fn rays(&self) -> impl Iterator<Item = [V; 2]> {
        let mut random = Random::seeded();
        (0..RAYS).map(move |_| {
            let from: V = random.point(self.arena_side);
            [from, from + random.heading(RAY_LENGTH)]
        })
    }

    /// The gas before its first tick.
    pub fn simulation(&self, threads: usize) -> Simulation<V> {
        self.simulation_of(threads, |_, ball| ball)
    }

    /// The same, where one ball in 100 goes 500 times as fast, and passes through the others.
    pub fn with_bullets(&self, threads: usize) -> Simulation<V> {
        self.simulation_of(threads, |(number, velocity), ball| match number % 100 {
            0 => ball.velocity(velocity * 500.0).ignore("default"),
            _ => ball,
        })
    }

    fn simulation_of(&self, threads: usize, edit: impl Fn((usize, V), Body<V>) -> Body<V>) -> Simulation<V> {
        let mut settings = Settings::default();
        settings.arena = Some(Arena::new(V::ZERO, splat(self.arena_side)));
        settings.threads = Some(threads);
        let mut simulation = Simulation::new(settings).expect("the settings are valid");
        for (number, (position, velocity)) in self.starts().enumerate() {
            simulation
                .spawn(edit((number, velocity), Body::ball(RADIUS).position(position).velocity(velocity)));
        }
        simulation
    }
}

/// A ball that moves at 1e12 from the origin.
pub fn far_body<V: Vector>() -> Body<V> {
    sliding(Body::ball(RADIUS).position(splat(FAR)))
}

/// A slab a billion wide that slides under the arena.
pub fn wide_body<V: Vector>() -> Body<V> {
    sliding(Body::cuboid(with(splat(WIDE), 1, 1.0)).position(with(V::ZERO, 1, -1.0)))
}

fn sliding<V: Vector>(body: Body<V>) -> Body<V> {
    body.kind(Kind::Kinematic).velocity(with(V::ZERO, 0, SPEED))
}
