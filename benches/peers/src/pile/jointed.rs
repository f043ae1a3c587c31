//! Scenes of hinges, in 2D, and how far those come apart.

use carom::Kind;
use carom::glam::{DMat3, DVec3, dvec3};

use super::Pose;
use super::layouts::{Layout, scene};
use super::scene::{Hinge, Item, Scene, Solid};
use crate::Random;

/// Each with its number of bodies.
pub const JOINTED: [(Layout, usize); 3] =
    [(("net", net), 10_000), (("ragdolls", ragdolls), 1_000), (("chain", chain), 20)];

/// A square of balls, each hinged to those beside it. It hangs from every fifth ball of its top row.
fn net(dimensions: usize, count: usize) -> Scene {
    let (side, mut scene) = (count.isqrt(), scene(dimensions, Vec::new()));
    for (row, column) in (0..count).map(|index| (index / side, index % side)) {
        let (position, a) = (dvec3(column as f64, -(row as f64), 0.0), scene.items.len());
        let kind = if row == 0 && column % 5 == 0 { Kind::Static } else { Kind::Dynamic };
        scene.items.push(Item::new(kind, Solid::Ball(0.4), position));
        scene.hinges.extend((row > 0).then(|| Hinge {
            a,
            b: a - side,
            at: position + 0.5 * DVec3::Y,
            limits: None,
        }));
        scene.hinges.extend((column > 0).then(|| Hinge {
            a,
            b: a - 1,
            at: position - 0.5 * DVec3::X,
            limits: None,
        }));
    }
    scene
}

/// Figures of ten boxes, with limits to their joints. They are thrown side by side on to a floor.
fn ragdolls(dimensions: usize, count: usize) -> Scene {
    // Each part's centre and size, the part that it hangs from, its hinge, and the limits of that in degrees.
    type Part = ([f64; 2], [f64; 2], usize, [f64; 2], [f64; 2]);
    const TORSO: Part = ([0.0, 1.2], [0.3, 0.6], 0, [0.0; 2], [0.0; 2]);
    const HEAD: Part = ([0.0, 1.63], [0.2, 0.22], 0, [0.0, 1.51], [-40.0, 40.0]);
    const LIMBS: [Part; 4] = [
        ([0.32, 1.42], [0.3, 0.1], 0, [0.16, 1.42], [-80.0, 80.0]),
        ([0.63, 1.42], [0.28, 0.1], 2, [0.48, 1.42], [-10.0, 130.0]),
        ([0.09, 0.68], [0.14, 0.4], 0, [0.09, 0.89], [-10.0, 80.0]),
        ([0.09, 0.25], [0.12, 0.42], 4, [0.09, 0.47], [-120.0, 10.0]),
    ];
    let (mut scene, mut random) = (scene(dimensions, Vec::new()), Random::new(1));
    scene.arena = Some(dvec3(0.4 * count as f64, 10.0, 0.0));
    for doll in 0..count / 10 {
        let (first, origin) = (scene.items.len(), dvec3(2.0 + 4.0 * doll as f64, 2.0, 0.0));
        let velocity = random.gaussian::<DVec3>(1.0).with_z(0.0);
        let sides = [1.0, -1.0].into_iter().flat_map(|side| LIMBS.map(|limb| (limb, side)));
        for ((centre, size, parent, at, [least, most]), side) in
            [(TORSO, 1.0), (HEAD, 1.0)].into_iter().chain(sides)
        {
            let (place, a) = (|[x, y]: [f64; 2]| origin + dvec3(side * x, y, 0.0), scene.items.len());
            let item = Item::new(Kind::Dynamic, Solid::Box(dvec3(size[0], size[1], 0.0)), place(centre));
            scene.items.push(Item { velocity, mass: 100.0 * size[0] * size[1], ..item });
            let b = first + if parent > 0 && side < 0.0 { parent + LIMBS.len() } else { parent };
            let limits = Some(if side > 0.0 { [least, most] } else { [-most, -least] });
            scene.hinges.extend((a > first).then_some(Hinge { a, b, at: place(at), limits }));
        }
    }
    scene
}

/// Links that are let go at 30 degrees from the vertical. The last weighs as much as a thousand.
fn chain(dimensions: usize, count: usize) -> Scene {
    let angle = 30f64.to_radians();
    let mut scene = scene(dimensions, vec![Item::new(Kind::Static, Solid::Ball(0.05), DVec3::ZERO)]);
    let link = DMat3::from_rotation_z(angle) * dvec3(0.0, -0.5, 0.0);
    for a in 1..=count {
        let item = Item::new(Kind::Dynamic, Solid::Box(dvec3(0.1, 0.5, 0.0)), link * (a as f64 - 0.5));
        scene.items.push(Item { angle, mass: if a == count { 1000.0 } else { 1.0 }, ..item });
        scene.hinges.push(Hinge { a, b: a - 1, at: link * (a - 1) as f64, limits: None });
    }
    scene
}

impl Hinge {
    /// Its point in the axes of each of its bodies.
    pub fn anchors(&self, scene: &Scene) -> [DVec3; 2] {
        [self.a, self.b]
            .map(|it| DMat3::from_rotation_z(-scene.items[it].angle) * (self.at - scene.items[it].position))
    }
}

/// The greatest distance between the two ends of a hinge.
pub fn worst(scene: &Scene, poses: Vec<Pose>) -> f64 {
    let mut moving = poses.into_iter();
    let pose = |item: &Item| match item.kind {
        Kind::Static => (item.position, DMat3::from_rotation_z(item.angle)),
        _ => moving.next().expect("no body is lost"),
    };
    let poses: Vec<Pose> = scene.items.iter().map(pose).collect();
    let error = |hinge: &Hinge| {
        let ([of_a, of_b], a, b) = (hinge.anchors(scene), poses[hinge.a], poses[hinge.b]);
        (a.0 + a.1 * of_a).distance(b.0 + b.1 * of_b)
    };
    scene.hinges.iter().map(error).fold(0.0, f64::max)
}
