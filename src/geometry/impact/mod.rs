//! Time of impact: when two colliders touch, part or come near.

mod advance;
mod cast;
mod closeness;
mod containment;
mod culling;
mod parting;
mod queries;
mod swing;
mod turning;

pub(crate) use cast::{Touch, fall_time};
pub(crate) use closeness::{closest, first_below, first_closer, first_farther};
pub(crate) use culling::{boxes_miss, plainly_miss};
pub(crate) use turning::first_sinking;
