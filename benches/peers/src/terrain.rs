//! Rolling hills as a mesh, and balls that bounce on them.

use carom::glam::{DVec3, dvec3};

use crate::gas::Gas;
use crate::race::Entrant;
use crate::{Random, timed};

pub const RADIUS: f64 = 0.25;
pub const GRAVITY: DVec3 = dvec3(0.0, -10.0, 0.0);
const BALLS: usize = 10_000;

/// No ball starts this near the edge, so none leaves in a race.
const VERGE: f64 = 20.0;

/// Ticks over which bounces are counted.
const COUNTED_TICKS: usize = 20;

pub struct Terrain {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Along each side. Each is a unit square of two triangles.
    cells: u32,
}

impl Terrain {
    /// With at least this many triangles.
    pub fn new(triangles: usize) -> Self {
        let cells = (triangles as f64 / 2.0).sqrt().ceil() as u32;
        let grid = |side: u32| (0..side).flat_map(move |x| (0..side).map(move |z| [x, z]));
        let points = grid(cells + 1).map(|[x, z]| ground(x.into(), z.into())).collect();
        let corners = grid(cells).map(|[x, z]| [x * (cells + 1) + z, (x + 1) * (cells + 1) + z]);
        let triangles = corners.flat_map(|[a, b]| [[a, a + 1, b], [b, a + 1, b + 1]]).collect();
        Self { points, triangles, cells }
    }

    /// The position and the velocity of each ball.
    pub fn balls(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let (mut random, across) = (Random::new(1), BALLS.isqrt());
        let pitch = (f64::from(self.cells) - 2.0 * VERGE) / across as f64;
        (0..BALLS).map(move |ball| {
            let [x, z] = [ball / across, ball % across].map(|place| VERGE + pitch * place as f64);
            [
                ground(x, z) + DVec3::Y + random.uniform::<DVec3>(1.0) * dvec3(1.0, 3.0, 1.0),
                random.heading(5.0),
            ]
        })
    }

    /// As a binary STL file.
    pub fn stl(&self) -> Vec<u8> {
        let mut bytes = vec![0; 80];
        bytes.extend((self.triangles.len() as u32).to_le_bytes());
        for triangle in &self.triangles {
            let corners = triangle.iter().flat_map(|&corner| self.points[corner as usize].to_array());
            bytes
                .extend([0.0; 3].into_iter().chain(corners).flat_map(|number| (number as f32).to_le_bytes()));
            bytes.extend([0; 2]);
        }
        bytes
    }
}

fn ground(x: f64, z: f64) -> DVec3 {
    dvec3(x, 2.0 * (0.11 * x).sin() * (0.13 * z).cos() + 0.3 * (0.7 * x + 0.5 * z).sin(), z)
}

/// Times whole ticks. Its work is the balls that are knocked upwards in one.
pub struct Bouncing(pub Box<dyn Gas<DVec3>>);

impl Entrant for Bouncing {
    fn tick(&mut self) -> f64 {
        timed(|| self.0.step()).1
    }

    fn finish(&mut self) -> String {
        let mut bounces = 0;
        for _ in 0..COUNTED_TICKS {
            let before = self.0.velocities();
            self.0.step();
            bounces += before.iter().zip(self.0.velocities()).filter(|(old, new)| new.y > old.y).count();
        }
        (bounces / COUNTED_TICKS).to_string()
    }
}

/// Times a job that is done anew for each tick. What it makes is dropped after the clock stops.
pub struct Job<F>(pub F);

impl<T, F: FnMut() -> T> Entrant for Job<F> {
    fn tick(&mut self) -> f64 {
        timed(&mut self.0).1
    }
}
