//! A dense gas in the first release, as a peer. Its arguments are the numbers of axes and of balls.

#![allow(dead_code, reason = "it uses one of the scenes")]

#[path = "../../../scenes/balls.rs"]
mod balls;
#[path = "../../../scenes/common.rs"]
mod common;
#[path = "../../../scenes/random.rs"]
mod random;

use std::time::Instant;

use balls::Balls;
use carom::glam::{DVec2, DVec3};
use carom::{EventKind, Vector};

fn main() {
    let numbers: Vec<usize> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    match numbers[..] {
        [2, count] => serve::<DVec2>(count),
        [3, count] => serve::<DVec3>(count),
        _ => panic!("run `compare`, which starts this program"),
    }
}

/// Runs a tick for each line of input and prints its time, and at the end prints the last one's hits.
fn serve<V: Vector>(count: usize) {
    let mut simulation = Balls::<V>::dense_gas(count).simulation(1);
    for _ in std::io::stdin().lines() {
        let start = Instant::now();
        simulation.step().expect("the gas is valid");
        println!("{}", start.elapsed().as_secs_f64() * 1e3);
    }
    let hits = simulation.events().iter().filter(|event| matches!(event.kind, EventKind::Hit { .. }));
    println!("{}", hits.count());
}
