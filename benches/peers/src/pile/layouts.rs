//! The scenes by which rigid-body engines are compared. Each is made from its dimensions and about how many bodies it has.

use carom::Kind;
use carom::glam::{DVec2, DVec3, dvec3};

use super::scene::{Item, Scene, Solid, WALL_THICKNESS, walls};
use crate::Random;

pub type Layout = (&'static str, fn(usize, usize) -> Scene);

/// Their bodies are free to turn.
pub const HEAPS: [Layout; 6] = [
    ("pyramid", pyramid),
    ("smash", smash),
    ("dominoes", dominoes),
    ("boxes", |dimensions, count| heap(dimensions, count, CUBE)),
    ("balls", |dimensions, count| heap(dimensions, count, BALL)),
    ("drum", drum),
];

pub const LOCKED: [Layout; 2] = [
    ("balls", |dimensions, count| locked(dimensions, count, BALL)),
    ("boxes", |dimensions, count| locked(dimensions, count, CUBE)),
];

const CUBE: Solid = Solid::Box(DVec3::ONE);
const BALL: Solid = Solid::Ball(0.5);

/// The distance between bodies that start on a grid, which leaves a cube room to be tilted.
const PITCH: f64 = 1.8;

pub(super) fn scene(dimensions: usize, items: Vec<Item>) -> Scene {
    Scene {
        dimensions,
        items,
        hinges: Vec::new(),
        arena: None,
        gravity: -10.0 * DVec3::Y,
        restitution: 0.0,
        friction: 0.6,
        rotates: true,
    }
}

fn root(value: usize, dimensions: usize) -> f64 {
    (value as f64).powf(1.0 / dimensions as f64)
}

/// Up to `most` either way, on each axis.
fn jitter(random: &mut Random, dimensions: usize, most: f64) -> DVec3 {
    if dimensions == 2 {
        (random.uniform::<DVec2>(2.0 * most) - most).extend(0.0)
    } else {
        random.uniform::<DVec3>(2.0 * most) - most
    }
}

/// The centres of cells, layer by layer from the floor up.
fn grid(dimensions: usize, count: usize, across: usize, [pitch, most]: [f64; 2]) -> Vec<DVec3> {
    let (layer, mut random) = (across.pow(dimensions as u32 - 1), Random::new(1));
    let centre = |index: usize| {
        let cell = [index % across, index / layer, index % layer / across].map(|it| it as f64 + 0.5);
        DVec3::from_array(cell) * pitch + jitter(&mut random, dimensions, most)
    };
    (0..count).map(centre).collect()
}

/// A pyramid of so many `rows`, on a floor of some `width`.
fn bricks(rows: usize, width: f64) -> Vec<Item> {
    let brick = |row: usize, place: usize| {
        let position = dvec3(place as f64 - (rows - row - 1) as f64 / 2.0, row as f64 + 0.5, 0.0);
        Item::new(Kind::Dynamic, CUBE, position)
    };
    let floor = Item::new(Kind::Static, Solid::Box(dvec3(width, 10.0, width)), -5.0 * DVec3::Y);
    (0..rows).flat_map(|row| (0..rows - row).map(move |place| brick(row, place))).chain([floor]).collect()
}

fn pyramid(dimensions: usize, count: usize) -> Scene {
    let rows = root(2 * count, 2).round();
    scene(dimensions, bricks(rows as usize, 4.0 * rows))
}

fn smash(dimensions: usize, count: usize) -> Scene {
    let rows = root(2 * count, 2).round();
    let mut items = bricks(rows as usize, 60.0 * rows);
    let shot = Item::new(Kind::Dynamic, Solid::Ball(rows / 12.0), dvec3(-rows, rows / 3.0, 0.1));
    items.push(Item { velocity: 40.0 * DVec3::X, mass: (items.len() - 1) as f64 / 10.0, ..shot });
    scene(dimensions, items)
}

fn dominoes(dimensions: usize, count: usize) -> Scene {
    let mut items = Vec::new();
    for height in (0..count / 20).map(|row| 3.0 * row as f64) {
        items.push(Item::new(Kind::Static, Solid::Box(dvec3(20.0, 1.0, 4.0)), dvec3(6.0, height - 0.5, 0.0)));
        let domino = |x: f64, rise: f64| {
            Item::new(Kind::Dynamic, Solid::Box(dvec3(0.15, 1.0, 0.5)), dvec3(x, height + 0.5 + rise, 0.0))
        };
        items.push(Item { angle: -15f64.to_radians(), ..domino(0.0, 0.02) });
        items.extend((1..20).map(|place| domino(0.6 * f64::from(place), 0.0)));
    }
    scene(dimensions, items)
}

fn heap(dimensions: usize, count: usize, solid: Solid) -> Scene {
    let (across, mut random) = (root(2 * count, dimensions).round(), Random::new(2));
    let places = grid(dimensions, count, across as usize, [PITCH, 0.03]);
    let room = DVec3::splat(PITCH * across).with_y(places[count - 1].y + 5.0);
    let falling = places.into_iter().map(|place| Item {
        angle: random.uniform::<DVec2>(90.0).x.to_radians(),
        velocity: jitter(&mut random, dimensions, 1.0),
        ..Item::new(Kind::Dynamic, solid, place)
    });
    let tub =
        walls(dimensions, room, WALL_THICKNESS).map(|(wall, centre)| Item::new(Kind::Static, wall, centre));
    Scene { restitution: 0.3, friction: 0.4, ..scene(dimensions, falling.chain(tub).collect()) }
}

fn drum(dimensions: usize, count: usize) -> Scene {
    let across = root(count, dimensions).ceil();
    let room = DVec3::splat(PITCH * across);
    let parts = walls(dimensions, room, 2.0).map(|(wall, centre)| (wall, centre - room / 2.0)).collect();
    let drum = Item { parts, spin: 20f64.to_radians(), ..Item::new(Kind::Kinematic, CUBE, DVec3::ZERO) };
    let places = grid(dimensions, count, across as usize, [PITCH, 0.03]).into_iter();
    scene(
        dimensions,
        places.map(|place| Item::new(Kind::Dynamic, CUBE, place - room / 2.0)).chain([drum]).collect(),
    )
}

/// Bodies that cannot turn fall from a closer grid.
fn locked(dimensions: usize, count: usize, solid: Solid) -> Scene {
    let (width, pitch) = (root(2 * count, dimensions), 1.5);
    let across = (width / pitch) as usize;
    let height = 2.0 * pitch * count.div_ceil(across.pow(dimensions as u32 - 1)) as f64;
    let places = grid(dimensions, count, across, [pitch, 0.2]).into_iter();
    Scene {
        dimensions,
        hinges: Vec::new(),
        items: places.map(|place| Item::new(Kind::Dynamic, solid, place)).collect(),
        arena: Some(DVec3::splat(width).with_y(height)),
        gravity: -9.81 * DVec3::Y,
        restitution: 0.3,
        friction: 0.4,
        rotates: false,
    }
}
