//! The simulation core. It knows bodies by number, and nothing of hecs or names.
//!
//! Each module uses only those before it: [`state`], [`touches`], [`work`], [`pendulum`], [`precession`], [`narrow_phase`], [`solver`], [`events`],
//! [`step`]. Times are seconds since the tick began. The bodies of a pair are always in rank order.

pub(crate) mod events;
mod narrow_phase;
mod pendulum;
mod precession;
mod solver;
pub(crate) mod state;
pub(crate) mod step;
#[cfg(test)]
mod tests;
pub(crate) mod touches;
mod work;
