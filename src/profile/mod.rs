//! What a tick costs, as the number of bodies grows.
//!
//! A [`Profiler`] times a simulation of your own, systems and all. Its [`Report`] is that of `carom profile`, and a
//! [`Baseline`] compares it with a saved one.
//!
//! ```
//! use carom::glam::dvec2;
//! use carom::profile::Profiler;
//! use carom::{Body, Settings, SimError, Simulation};
//!
//! let report = Profiler::new("row", [10, 100]).ticks(5).run(|count| {
//!     let mut simulation = Simulation::new(Settings::default())?;
//!     (0..count).for_each(|x| _ = simulation.spawn(Body::ball(0.4).position(dvec2(x as f64, 0.0))));
//!     Ok::<_, SimError>(simulation)
//! })?;
//! println!("{report}");
//! # Ok::<(), SimError>(())
//! ```

mod baseline;
mod clock;
mod growth;
#[cfg(feature = "cli")]
mod plan;
#[cfg(feature = "cli")]
mod plot;
mod profiler;
mod report;
mod sample;
#[cfg(feature = "cli")]
mod supervisor;
mod table;
mod timing;
#[cfg(feature = "cli")]
mod worker;

pub use baseline::{Baseline, BaselineError, Comparison};
pub use clock::Clock;
#[cfg(feature = "cli")]
pub(crate) use plan::{Failure, Plan, Request};
#[cfg(feature = "cli")]
pub(crate) use plot::plot;
pub use profiler::Profiler;
pub use report::Report;
#[cfg(feature = "cli")]
pub(crate) use worker::work;
