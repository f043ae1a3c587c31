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

    /// For a gas of `count`. It takes in the renumbering that comes once in 256 ticks.
    pub fn gas(count: usize) -> Self {
        Self { rounds: (400_000 / count).clamp(8, 32), round_ticks: 32, ..Self::TICKS }
    }
}

/// Something that is timed tick by tick.
pub trait Entrant {
    /// Runs a tick, and returns the milliseconds of the part that counts.
    fn tick(&mut self) -> f64;

    /// Panics if it got its last tick wrong. Returns the cells of a table row that describe its work.
    fn finish(&mut self) -> String {
        String::new()
    }
}

pub type Entrants = Vec<Box<dyn Entrant>>;

/// What an entrant made of a race.
pub struct Score {
    /// Its mean milliseconds a tick.
    pub time: f64,
    pub work: String,
}

/// The entrants take turns, round by round, so that a slow spell of the machine falls on all alike.
pub fn race(mut entrants: Entrants, plan: Plan) -> Vec<Score> {
    let mut round = |ticks: usize| {
        let mean =
            |entrant: &mut Box<dyn Entrant>| (0..ticks).map(|_| entrant.tick()).sum::<f64>() / ticks as f64;
        entrants.iter_mut().map(mean).collect::<Vec<f64>>()
    };
    round(plan.warm_up);
    let rounds = (0..plan.rounds).map(|_| round(plan.round_ticks));
    let sums = rounds.reduce(|sums, next| sums.into_iter().zip(next).map(|(a, b)| a + b).collect());
    let scores =
        sums.expect("a plan has rounds").into_iter().map(|sum| sum / plan.rounds as f64).zip(entrants);
    scores.map(|(time, mut entrant)| Score { time, work: entrant.finish() }).collect()
}

/// A table cell for a ratio, which is never rounded up.
pub fn lead(ratio: Option<f64>) -> String {
    cell(ratio.map(|ratio| (ratio * 100.0).floor() / 100.0))
}

/// A table cell: a number, or a dash for one that was not measured.
pub fn cell(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.2}"))
}
