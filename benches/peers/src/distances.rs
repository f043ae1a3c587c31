//! Pairs of stones, and a robot's link that swings past another.

use std::f64::consts::{PI, TAU};

use carom::glam::{DQuat, DVec3, dvec3};

use crate::Random;
use crate::race::Entrant;
use crate::timed;

const PAIRS: usize = 1000;

/// The corners of a stone, which lie evenly on an ellipsoid.
pub fn stone(corners: usize) -> Vec<DVec3> {
    let golden_angle = PI * (3.0 - 5f64.sqrt());
    let corner = |index: usize| {
        let height = 1.0 - (2 * index + 1) as f64 / corners as f64;
        let (radius, (sin, cos)) = ((1.0 - height * height).sqrt(), (golden_angle * index as f64).sin_cos());
        dvec3(0.5 * radius * cos, 0.4 * height, 0.45 * radius * sin)
    };
    (0..corners).map(corner).collect()
}

/// The position and the rotation of each stone of each pair. Their centres are `spacing` apart.
pub fn poses(spacing: f64) -> Vec<[(DVec3, DQuat); 2]> {
    let mut random = Random::new(1);
    let mut pair = || {
        let [centre, offset] = [random.uniform(10.0), random.heading(spacing)];
        [centre, centre + offset].map(|position| (position, DQuat::from_scaled_axis(random.gaussian(2.0))))
    };
    (0..PAIRS).map(|_| pair()).collect()
}

/// Where the still link is, and how far the other turns about y, and for how long.
pub const POST: DVec3 = dvec3(0.02, 0.16, 0.1);
pub const SWING_DEGREES: f64 = 180.0;
pub const SWING_SECONDS: f64 = 3.0;

/// A link of 1,104 triangles along z: a tube with a swelling at each end.
pub fn link() -> (Vec<DVec3>, Vec<[u32; 3]>) {
    const RINGS: u32 = 24;
    let grid = |rings: u32| (0..rings).flat_map(|ring| (0..RINGS).map(move |step| [ring, step]));
    let point = |[ring, step]: [u32; 2]| {
        let along = f64::from(ring) / f64::from(RINGS - 1);
        let radius = (0.05 + 0.015 * (TAU * along).cos()) * (PI * along).sin().max(0.01).powf(0.2);
        let (sin, cos) = (TAU * f64::from(step) / f64::from(RINGS)).sin_cos();
        dvec3(radius * cos, radius * sin, 0.5 * along - 0.05)
    };
    let sides = grid(RINGS - 1).map(|[ring, step]| [step, (step + 1) % RINGS].map(|it| ring * RINGS + it));
    let triangles = sides.flat_map(|[a, b]| [[a, b, a + RINGS], [b, b + RINGS, a + RINGS]]);
    (grid(RINGS).map(point).collect(), triangles.collect())
}

/// Times a job that finds a length. That length describes its work.
pub struct Measuring<F>(pub F);

impl<F: FnMut() -> f64> Entrant for Measuring<F> {
    fn tick(&mut self) -> f64 {
        timed(&mut self.0).1
    }

    fn finish(&mut self) -> String {
        format!("{:.7}", self.0())
    }
}
