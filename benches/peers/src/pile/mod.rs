//! Piles and heaps in any engine: what a whole run costs, and how far bodies sink into each other.

mod jointed;
mod layouts;
mod overlap;
pub mod scene;

use carom::Simulation;
use carom::glam::{DMat3, DVec3};

use crate::cpu_timed;
use crate::scenes::turn::Turn;
pub use jointed::JOINTED;
pub use layouts::{HEAPS, LOCKED, Layout};
use scene::{Scene, TICKS};

/// Overlap is measured once in this many ticks. Each look disturbs the cache a little.
const SAMPLE_TICKS: usize = 5;

/// A body's position, and its own axes.
pub type Pose = (DVec3, DMat3);

pub trait Engine {
    fn step(&mut self);

    /// Of every body that is not static, in the scene's order.
    fn poses(&mut self) -> Vec<Pose>;
}

impl<V: Turn> Engine for Simulation<V> {
    fn step(&mut self) {
        Simulation::step(self).expect("the scene is valid");
    }

    fn poses(&mut self) -> Vec<Pose> {
        let pose = |body: carom::BodyState<V>| {
            let rotation = body.rotation.unwrap_or_default();
            (body.position.in_space(), axes_of(|axis| rotation.apply(axis)))
        };
        self.bodies().map(pose).collect()
    }
}

/// The matrix of a rotation that is given as what it does to a vector. In 2D it leaves z alone.
pub fn axes_of<V: Turn>(turn: impl Fn(V) -> V) -> DMat3 {
    let [x, y, z] = DVec3::AXES.map(|axis| turn(V::from_space(axis)).in_space());
    DMat3::from_cols(x, y, if V::DIM == 2 { DVec3::Z } else { z })
}

/// The seconds of this thread's processor time, and the worst overlap, or if there are hinges, the worst error of one.
pub fn run(mut engine: Box<dyn Engine>, scene: &Scene) -> [f64; 2] {
    let (mut seconds, mut worst) = (0.0, 0.0f64);
    for tick in 1..=TICKS {
        seconds += cpu_timed(|| engine.step()).1 / 1e3;
        if tick % SAMPLE_TICKS == 0 {
            let measure = if scene.hinges.is_empty() { overlap::worst } else { jointed::worst };
            worst = worst.max(measure(scene, engine.poses()));
        }
    }
    [seconds, worst]
}
