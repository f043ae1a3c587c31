//! What next happens to a pair, as a pure function of the state.
//!
//! A prediction reads the two bodies and their record in the contact graph, and nothing of when or how
//! the pair was proposed. That makes the log the same for every broad phase and thread count.

mod manifolds;
mod one_way;
mod points;
mod predict;
mod prediction;
mod resting;
mod seams;
mod stops;
mod surroundings;
#[cfg(test)]
mod tests;
mod turning;

pub(super) use manifolds::{contact_of, follow, next_part, part_ahead, place_of};
pub(super) use one_way::{is_passed, parts_placed_inside};

pub(super) use predict::predict;
pub(super) use prediction::{Change, Meeting};
pub(super) use resting::{measure, new_contact, parts_at_once, passes_on, surviving_contacts};
pub(super) use seams::{exposure_of, rolls_onto, slides_onto};
pub(super) use stops::{Limit, next_stop, next_strain};
pub(super) use surroundings::Surroundings;
pub(super) use turning::{TURN_A_STEP, turn_a_step};
