//! Lasting contact: bodies and contacts in, new paths and forces out.
//!
//! [`island`] chooses what to solve and [`response`] poses it as two [`problem`]s, which [`methods`]
//! solves with [`newton`] or with [`clusters`]. [`pipeline`] ties them together, and [`Solver`] runs it.
//! A [`collision`] of a body that can turn is one such problem.

mod batch;
mod cholesky;
mod clusters;
mod collision;
mod island;
mod lever;
mod methods;
mod newton;
mod outcome;
mod pipeline;
mod problem;
mod response;
mod self_stress;
mod sleep;
mod spacing;
mod surplus;
#[cfg(test)]
mod tests;

pub(super) use batch::Solver;
pub(super) use collision::{Collision, collide};
pub(super) use outcome::Outcome;
pub(super) use pipeline::Scope;
pub(super) use problem::limit_friction;
pub(super) use self_stress::self_stress;
pub(super) use spacing::{Spacing, shifts};
