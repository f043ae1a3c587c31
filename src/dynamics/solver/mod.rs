//! Lasting contact: bodies and contacts in, new paths and forces out.
//!
//! [`island`] chooses what to solve and [`response`] poses it as two [`problem`]s, which [`methods`]
//! solves with [`newton`] or with [`clusters`]. [`pipeline`] ties them together, and [`Solver`] runs it.

mod batch;
mod cholesky;
mod clusters;
mod island;
mod methods;
mod newton;
mod pipeline;
mod problem;
mod response;
mod self_stress;
mod sleep;
#[cfg(test)]
mod tests;

pub(super) use batch::Solver;
pub(super) use pipeline::{Outcome, Scope};
pub(super) use problem::limit_friction;
pub(super) use self_stress::self_stress;
