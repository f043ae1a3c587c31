//! The seeded scenes that every benchmark shares, and the baseline that they are measured against.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod balls;
pub mod baseline;
pub mod boxes;
mod common;
pub mod contacts;
pub mod random;
pub mod tumblers;
pub mod turn;
