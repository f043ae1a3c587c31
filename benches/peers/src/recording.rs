//! The 2D scenes that another engine is recorded on, for carom to referee.

use carom::glam::{DVec2, dvec2};

use crate::Random;

pub const TICKS: usize = 60;
pub const DT: f64 = 1.0 / 60.0;
pub const SCENES: [&str; 2] = ["bullet", "gas"];

/// Elastic balls among static boxes, with no gravity.
pub struct Scene {
    pub radius: f64,
    /// The position and the velocity of each.
    pub balls: Vec<[DVec2; 2]>,
    /// The centre and the size of each.
    pub walls: Vec<[DVec2; 2]>,
}

impl Scene {
    pub fn called(name: &str) -> Self {
        if name == "bullet" {
            let (balls, walls) =
                (vec![[DVec2::ZERO, dvec2(1000.0, 0.0)]], vec![[dvec2(5.0, 0.0), dvec2(0.02, 4.0)]]);
            return Self { radius: 0.05, balls, walls };
        }
        // 400 balls, each of which moves its own width in a step.
        let (mut random, side) = (Random::new(1), 80.0);
        let places =
            (0..400).map(|ball| dvec2(f64::from(ball % 20), f64::from(ball / 20)) * 4.0 + 2.0 - side / 2.0);
        let walls = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
            .map(|out| [out * (side / 2.0 + 2.0), out.abs() * 4.0 + out.perp().abs() * (side + 8.0)]);
        Self {
            radius: 0.5,
            balls: places.map(|at| [at, random.heading(60.0)]).collect(),
            walls: walls.into(),
        }
    }
}
