//! The public face of the core: components, names, the schedule, and syncing with hecs.

mod attract;
mod body;
mod character;
mod columns;
mod components;
mod error;
mod event;
mod extras;
mod filter;
mod hook;
mod joint;
mod joints;
mod layers;
mod locality;
mod mass;
mod name;
mod order;
mod pair_rule;
mod pattern;
mod probe;
mod reader;
mod referee;
mod registry;
mod report;
mod route;
mod scene;
mod schedule;
mod script;
mod settings;
mod shapes;
mod simulation;
mod snapshot;
mod stamp;
mod stats;
mod steering;
mod strays;
mod sync;
mod targets;
mod tick;
mod turning;
mod vigil;
mod waiting;

pub(crate) use crate::dynamics::events::LegStart;
pub use crate::dynamics::events::{EndCause, JamCause};
pub use crate::dynamics::state::Kind;
pub use body::Body;
pub(crate) use body::{BodyRef, Components};
pub use character::{Character, Surface};
pub use components::{
    Attract, Friction, Ignores, IgnoresEntities, Layer, Mass, Position, Restitution, Sensor, Velocity,
};
pub use error::SimError;
pub use event::{Event, EventKind, Pair, Party};
pub use extras::{
    Damping, Force, GravityScale, Lock, Locked, OneWay, RollingResistance, Solid, SurfaceVelocity,
};
pub use filter::Filter;
pub use hook::{Hooked, Impact, Response};
pub use joint::{Joint, JointKind, JointState, Motor, Spring};
pub(crate) use joints::{JointChange, NamedJoint, check_bodies};
pub use mass::CentreOfMass;
pub use name::Name;
pub use pair_rule::{OnHit, PairRule};
pub use pattern::Pattern;
pub(crate) use pattern::{Matches, PatternMap, WALL_NAMES};
pub use probe::{Probe, Question};
pub use reader::Reader;
pub(crate) use report::Followed;
pub(crate) use route::Route;
pub use script::Action;
pub(crate) use settings::DT;
#[cfg(feature = "cli")]
pub(crate) use settings::MAX_THREADS;
pub use settings::{Arena, Settings};
pub use simulation::{Checkpoint, Contact, Hit, Simulation};
pub use snapshot::{Answer, BodyState, Snapshot};
pub use stats::{Stage, TickStats};
pub(crate) use stats::{Timer, wall_time};
pub use turning::{AngularDamping, AngularVelocity, Inertia, Pinned, Rotates, Torque};
pub(crate) use turning::{INERTIA, MAX_ANGULAR_SPEED};
pub(crate) use vigil::*;

/// A stretch of one entity's motion.
pub(crate) type Leg<V> = crate::dynamics::events::Leg<V, hecs::Entity>;
