//! The simulation: components, the tick, contacts, impacts and events.

mod body;
mod components;
mod engine;
mod error;
mod event;
mod leg;
mod name;
mod pattern;
mod probe;
mod script;
mod settings;
mod simulation;
mod snapshot;
mod spec;
mod stats;

pub use body::Body;
pub use components::{
    Attract, Friction, Ignores, Kind, Layer, Mass, Position, Restitution, Sensor, Velocity,
};
pub use error::SimError;
pub use event::{EndCause, Event, EventKind, JamCause, Pair, Party};
pub(crate) use leg::{Leg, Turn};
pub use name::Name;
pub use pattern::Pattern;
pub(crate) use pattern::WALL_NAMES;
pub use probe::{Probe, Question};
pub use script::Action;
pub(crate) use settings::DT;
#[cfg(feature = "cli")]
pub(crate) use settings::MAX_THREADS;
pub use settings::{Arena, Settings};
pub use simulation::{BodyState, Simulation};
pub use snapshot::{Answer, Snapshot};
pub use stats::{Stage, TickStats};
