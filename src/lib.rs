//! A headless 2D/3D collision simulator and ECS framework.

#[cfg(feature = "cli")]
mod actors;
pub mod broad_phase;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod files;
mod geometry;
pub mod index;
mod log;
#[cfg(feature = "cli")]
mod profile;
#[cfg(feature = "cli")]
mod replay;
mod scenario;
mod sim;
pub mod testing;
#[cfg(feature = "cli")]
mod verify;

pub use geometry::{Aabb, Rotation, Shape, ShapeError, Vector};
pub use scenario::{Scenario, ScenarioError};
pub use sim::*;
pub use {glam, hecs};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/index.md")]
struct IndexPage;
