//! A scene of balls and boxes, in terms that every engine can follow. A 2D scene ignores z.

use std::f64::consts::PI;

use carom::Kind;
use carom::glam::DVec3;

pub const TICKS: usize = 600;
pub const DT: f64 = 1.0 / 60.0;

/// Many ticks' travel for the fastest body, so that none passes through a peer's wall.
pub const WALL_THICKNESS: f64 = 10.0;

#[derive(Clone, Copy)]
pub enum Solid {
    /// By its radius.
    Ball(f64),
    /// By its widths.
    Box(DVec3),
}

#[derive(Clone)]
pub struct Item {
    pub kind: Kind,
    /// Each with its centre, in the body's axes. Only a kinematic body has more than one, or one off its centre.
    pub parts: Vec<(Solid, DVec3)>,
    pub position: DVec3,
    pub velocity: DVec3,
    /// Radians, and radians a second, about z.
    pub angle: f64,
    pub spin: f64,
    pub mass: f64,
}

/// A hinge about z, between two items by their places.
pub struct Hinge {
    pub a: usize,
    pub b: usize,
    pub at: DVec3,
    /// In degrees, of `a` against `b`. The two start at the same angle, if it has any.
    pub limits: Option<[f64; 2]>,
}

pub struct Scene {
    pub dimensions: usize,
    pub items: Vec<Item>,
    /// Only in 2D.
    pub hinges: Vec<Hinge>,
    /// The space from the origin to here, if it is walled in. carom has an arena there, and the others have boxes.
    pub arena: Option<DVec3>,
    pub gravity: DVec3,
    pub restitution: f64,
    pub friction: f64,
    pub rotates: bool,
}

impl Item {
    pub fn new(kind: Kind, solid: Solid, position: DVec3) -> Self {
        let parts = vec![(solid, DVec3::ZERO)];
        Self { kind, parts, position, velocity: DVec3::ZERO, angle: 0.0, spin: 0.0, mass: 1.0 }
    }
}

impl Scene {
    /// Its items, and then its arena as boxes.
    pub fn with_walls(&self) -> impl Iterator<Item = Item> {
        let walls = self.arena.into_iter().flat_map(|room| walls(self.dimensions, room, WALL_THICKNESS));
        self.items.iter().cloned().chain(walls.map(|(solid, centre)| Item::new(Kind::Static, solid, centre)))
    }

    /// What gives an item its mass.
    pub fn density(&self, item: &Item) -> f64 {
        item.mass
            / match (item.parts[0].0, self.dimensions) {
                (Solid::Ball(radius), 2) => PI * radius.powi(2),
                (Solid::Ball(radius), _) => 4.0 / 3.0 * PI * radius.powi(3),
                (Solid::Box(size), 2) => size.x * size.y,
                (Solid::Box(size), _) => size.element_product(),
            }
    }
}

/// Boxes all round the space from the origin to `room`.
pub fn walls(dimensions: usize, room: DVec3, thickness: f64) -> impl Iterator<Item = (Solid, DVec3)> {
    (0..dimensions).flat_map(move |axis| {
        [-0.5 * thickness, room[axis] + 0.5 * thickness].map(|place| {
            let (mut size, mut centre) = (room + 2.0 * thickness, room / 2.0);
            (size[axis], centre[axis]) = (thickness, place);
            (Solid::Box(size), centre)
        })
    })
}
