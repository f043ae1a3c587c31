//! Lasting contact: bodies and contacts in, new velocities and forces out.

mod gauss_seidel;
mod island;
mod sleep;
#[cfg(test)]
mod tests;

pub(super) use gauss_seidel::limit_friction;
pub(super) use island::{Care, Island};
pub(super) use sleep::sleep_if_calm;
