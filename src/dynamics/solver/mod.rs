//! Lasting contact: bodies and contacts in, new legs and forces out. Start at [`pipeline`].
//!
//! | modules | job |
//! |---|---|
//! | [`problem`], [`cholesky`], [`newton`], [`convergence`] | Scalar rows, and solving them. They know nothing of shapes |
//! | [`body`], [`contact_rows`] | From bodies and contact points to rows |
//! | [`island`], [`span`], [`outcome`], [`crush`], [`sleep`] | What every solve shares |
//! | [`rattle`], [`direct`] | The direct regime |
//! | [`substeps`], [`blow`] | The stepped regime |
//! | [`collision`], [`self_stress`], [`spacing`] | Other problems with the same rows: hits, exact fits, and pushing out |

mod blow;
mod body;
mod cholesky;
mod collision;
mod contact_rows;
mod convergence;
mod crush;
mod direct;
mod island;
mod islands;
mod newton;
mod outcome;
mod pipeline;
mod problem;
mod rattle;
mod self_stress;
mod sleep;
mod spacing;
mod span;
mod substeps;
#[cfg(test)]
mod tests;

pub(super) use collision::{Collision, Collisions, Strike};
pub(super) use contact_rows::limit_friction;

pub(crate) use islands::Solver;
pub(super) use outcome::{NewLeg, Outcome};
pub(super) use self_stress::self_stress;
pub(super) use spacing::{Spacing, shifts};
