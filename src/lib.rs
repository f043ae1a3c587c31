//! A headless 2D/3D collision simulator and ECS framework. Its goals, in order:
//!
//! 1. **Exact.** Every contact is found at its true time, however fast or thin the bodies.
//! 2. **Repeatable.** Threads, vector instructions and listing order change no result.
//! 3. **Fast.**
//!
//! ```
//! use carom::glam::dvec2;
//! use carom::{Body, Kind, Settings, Simulation};
//!
//! let mut simulation = Simulation::new(Settings::default())?;
//! simulation.spawn(Body::ball(0.05).name("bullet").velocity(dvec2(1000.0, 0.0)));
//! simulation.spawn(Body::cuboid(dvec2(0.02, 4.0)).name("wall").kind(Kind::Static).position(dvec2(5.0, 0.0)));
//! simulation.step()?;
//!
//! let hit = &simulation.events()[0];
//! assert!((hit.time - 0.00494).abs() < 1e-12 && hit.tunnels());
//! # Ok::<(), carom::SimError>(())
//! ```
//!
//! Start at [`Simulation`], which is generic over [`glam::DVec2`] and [`glam::DVec3`], or load one
//! from a [`Scenario`]. [`testing`] checks either against a golden log, and [`profile`] times it. [`index`] and
//! [`broad_phase`] work without a simulation.

// Some of the core and the loader serve only the commands or the file readers. The default build still warns.
#![cfg_attr(not(all(feature = "cli", feature = "import")), allow(dead_code))]
#![cfg_attr(target_os = "unknown", allow(unused_imports))]

#[cfg(not(target_os = "unknown"))]
mod actors;
pub mod broad_phase;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod dynamics;
mod files;
mod geometry;
#[cfg(feature = "import")]
mod import;
pub mod index;
#[cfg(not(target_os = "unknown"))]
mod joined;
#[cfg(feature = "import")]
pub mod level;
#[cfg(not(target_os = "unknown"))]
mod log;
#[cfg(not(target_os = "unknown"))]
pub mod profile;
#[cfg(not(target_os = "unknown"))]
mod replay;
mod scenario;
#[cfg(feature = "cli")]
mod shrink;
mod sim;
#[cfg(not(target_os = "unknown"))]
pub mod testing;
mod threads;
#[cfg(feature = "cli")]
mod verify;

#[cfg(feature = "bench")]
#[doc(hidden)]
pub use geometry::bare;
pub use geometry::{Aabb, Part, Rotation, Shape, Vector};
pub use scenario::{Scenario, ScenarioError};
pub use sim::{
    Action, AngularDamping, AngularVelocity, Answer, Arena, Attract, Body, BodyState, CentreOfMass,
    Character, Checkpoint, Contact, Damping, EndCause, Event, EventKind, Filter, Force, Friction,
    GravityScale, Hit, Hooked, Ignores, IgnoresEntities, Impact, Inertia, JamCause, Joint, JointKind,
    JointState, Kind, Layer, Lock, Locked, Mass, Motor, Name, OnHit, OneWay, Pair, PairRule, Party, Pattern,
    Pinned, Position, Probe, Question, Reader, Response, Restitution, RollingResistance, Rotates, Sensor,
    Settings, SimError, Simulation, Snapshot, Solid, Spring, Stage, Surface, SurfaceVelocity, TickStats,
    Torque, Velocity,
};
pub use {glam, hecs, serde_json};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/joints.md")]
struct JointsPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/index.md")]
struct IndexPage;

// Its Rust block is marked `test_harness`, without which `#[test]` functions are dropped unchecked.
#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
struct TutorialPage;
