//! Timing entrants against each other on a machine that may be noisy.

use crate::scenes::balls::SETTLING_TICKS;

/// How many ticks each entrant runs.
#[derive(Clone, Copy)]
pub struct Plan {
    pub warm_up: usize,
    pub rounds: usize,
    /// A tree with a margin works in bursts some 6 ticks apart, so its rounds must hold several.
    pub round_ticks: usize,
}

impl Plan {
    /// For races with a peer's broad phase.
    pub const PEERS: Self = Self { warm_up: 12, rounds: 5, round_ticks: 18 };
    /// For the same at a million bodies.
    pub const SLOW_PEERS: Self = Self { warm_up: 8, rounds: 2, round_ticks: 12 };
    /// For carom's broad phase against itself.
    pub const QUICK: Self = Self { warm_up: 5, rounds: 8, round_ticks: 10 };
    /// For whole ticks.
    pub const TICKS: Self = Self { warm_up: SETTLING_TICKS, rounds: 8, round_ticks: 5 };
}

/// Something that is timed tick by tick.
pub trait Entrant: Sized {
    /// Runs a tick, and returns the milliseconds of the part that counts.
    fn tick(&mut self) -> f64;

    /// Panics if an entrant got its last tick wrong.
    fn check(_entrants: &[Self]) {}
}

/// Each entrant's mean milliseconds a tick in its best round. They take turns, round by round, so
/// that a slow spell of the machine falls on all alike.
pub fn race<E: Entrant>(entrants: &mut [E], plan: Plan) -> Vec<f64> {
    let mut round = |ticks: usize| {
        let mean = |entrant: &mut E| (0..ticks).map(|_| entrant.tick()).sum::<f64>() / ticks as f64;
        entrants.iter_mut().map(mean).collect::<Vec<f64>>()
    };
    round(plan.warm_up);
    let rounds = (0..plan.rounds).map(|_| round(plan.round_ticks));
    let best = rounds.reduce(|best, next| best.into_iter().zip(next).map(|(a, b)| a.min(b)).collect());
    E::check(entrants);
    best.expect("a plan has rounds")
}

/// A table cell: a number, or a dash for one that was not measured.
pub fn cell(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.2}"))
}
