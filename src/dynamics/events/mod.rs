//! Taking a tick's events in time order.
//!
//! The handlers are functions of a [`Context`]. Each file uses only those before it: `approach`, `pairs`,
//! `jams`, `fit`, `flight`, `together`, `joints`, `rules`, `fractures`, `settle`, `impulse`, `rows`, `plan`, `impact`, `stops`, `edits`, `push_out`.

mod approach;
mod context;
pub(crate) mod edits;
mod fit;
pub(super) mod flight;
pub(super) mod fractures;
pub(super) mod impact;
mod impulse;
pub(super) mod jams;
pub(crate) mod joints;
mod journal;
mod lag;
mod movers;
pub(super) mod overlaps;
pub(super) mod pairs;
mod plan;
mod predictor;
pub(super) mod push_out;
mod queue;
mod rows;
pub(super) mod rules;
pub(super) mod settle;
pub(super) mod stops;
mod together;

pub(crate) use context::Context;
pub use journal::{EndCause, JamCause};
pub(crate) use journal::{Entry, Journal, Leg, LegStart};
pub(super) use predictor::Predictor;
pub(crate) use rules::{Arrival, Judge};
