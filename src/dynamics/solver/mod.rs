//! Lasting contact: bodies and contacts in, new legs and forces out. Start at [`pipeline`].
//!
//! | modules | job |
//! |---|---|
//! | [`problem`], [`cholesky`], [`newton`], [`convergence`] | Scalar rows, and solving them. They know nothing of shapes |
//! | [`body`], [`contact_rows`], [`joint_rows`], [`bulk`] | From bodies, contact points and joints to rows |
//! | [`island`], [`span`], [`outcome`], [`crush`], [`sleep`] | What every solve shares |
//! | [`rattle`], [`joint_steps`], [`direct`] | The direct regime |
//! | [`substeps`], [`blow`], [`split_impulse`] | The stepped regime |
//! | [`linkage`], [`collision`], [`self_stress`], [`spacing`] | Other problems with the same rows: stops, hits, exact fits, and pushing out |

mod blow;
mod body;
mod bulk;
mod cholesky;
mod collision;
mod contact_rows;
mod convergence;
mod crush;
mod direct;
mod island;
mod islands;
mod joint_rows;
mod joint_steps;
mod linkage;
mod newton;
mod outcome;
mod pipeline;
mod problem;
mod rattle;
mod self_stress;
mod sleep;
mod spacing;
mod span;
mod split_impulse;
mod substeps;
#[cfg(test)]
mod tests;

pub(super) use collision::{Answer, Collision, Strike};
pub(super) use contact_rows::limit_friction;

pub(super) use island::SMALL;
pub(crate) use islands::Solver;
pub(super) use linkage::{Reactions, Stop};
pub(super) use outcome::{NewLeg, Outcome};
pub(super) use self_stress::self_stress;
pub(super) use spacing::{Spacing, shifts};
