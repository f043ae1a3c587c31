//! carom against itself, in the broad phase and in the whole tick.

use carom::{Body, Kind, Simulation, Vector};
use carom_peers::gas::Ticks;
use carom_peers::race::{Entrants, Plan, cell, lead, race};
use carom_peers::scenes::balls::{Balls, far_body, wide_body};
use carom_peers::scenes::boxes::Layout;
use carom_peers::{side_of, timed};

use crate::broad_phases::search;
use crate::{BODIES, Field, MILLION};

pub fn threads<V: Vector>(_: Field) {
    let searches = [1, 2].map(|threads| search::<V>(Layout::Gas, BODIES, threads));
    let gases = [1, 2].map(|threads| Ticks::entrant(Balls::<V>::gas(BODIES).simulation(threads)));
    print_rows::<V>(searches.into(), gases.into(), |times| lead(Some(times[0] / times[1])));
}

pub fn growth<V: Vector>(_: Field) {
    let searches = [BODIES, MILLION].map(|count| search::<V>(Layout::Gas, count, 1));
    let gases = [BODIES, MILLION].map(|count| Ticks::entrant(Balls::<V>::gas(count).simulation(1)));
    let ratio = |times: &[f64]| cell(Some((times[1] / MILLION as f64) / (times[0] / BODIES as f64)));
    print_rows::<V>(searches.into(), gases.into(), ratio);
}

pub fn outliers<V: Vector>(_: Field) {
    let layouts = [Layout::Gas, Layout::GasAndFar, Layout::GasAndWide];
    let searches = layouts.map(|layout| search::<V>(layout, BODIES, 1));
    let gases = [None, Some(far_body()), Some(wide_body())].map(|outlier| {
        let mut simulation = Balls::<V>::gas(BODIES).simulation(1);
        if let Some(body) = outlier {
            simulation.spawn(body);
        }
        Ticks::entrant(simulation)
    });
    let ratios = |times: &[f64]| format!("{:.2} | {:.2}", times[1] / times[0], times[2] / times[0]);
    print_rows::<V>(searches.into(), gases.into(), ratios);
}

/// A thousand balls, spread through a lattice of static boxes.
pub fn statics<V: Vector>(_: Field) {
    const PITCH: f64 = 3.0;
    /// A prime, so that no two balls start at one site.
    const STRIDE: usize = 7_919;
    const MOVERS: usize = 1_000;
    let world = |count: usize| {
        let (across, movers) = (side_of::<V>(count as f64).ceil() as usize, Balls::<V>::gas(MOVERS));
        let site = |index: usize| {
            V::from_fn(|axis| ((index / across.pow(axis as u32) % across) as f64 + 0.5) * PITCH)
        };
        let mut simulation = Balls::<V>::empty(PITCH * (across + 1) as f64).simulation(1);
        for index in 0..count {
            simulation.spawn(Body::cuboid(V::from_fn(|_| 1.0)).kind(Kind::Static).position(site(index)));
        }
        for (index, (_, velocity)) in (0..MOVERS).map(|turn| turn * STRIDE % count).zip(movers.starts()) {
            simulation.spawn(
                Body::ball(0.5).position(site(index) + V::from_fn(|_| 0.5 * PITCH)).velocity(velocity),
            );
        }
        simulation
    };
    for (scene, has_turnover) in [("", false), (", one comes and one goes", true)] {
        let worlds = [10_000, MILLION].map(|count| {
            let mut simulation = world(count);
            if has_turnover {
                add_turnover(&mut simulation);
            }
            Ticks::entrant(simulation)
        });
        let scores = race(worlds.into(), Plan { rounds: 30, ..Plan::TICKS });
        let [few, many] = [scores[0].time, scores[1].time];
        println!("| {}D{scene} | {few:.3} | {many:.3} | {:.2} |", V::DIM, many / few);
    }
}

/// Has each tick begin by replacing a sensor.
fn add_turnover<V: Vector>(simulation: &mut Simulation<V>) {
    let sensor = || Body::ball(0.1).position(V::from_fn(|_| 0.5)).sensor();
    let mut last = simulation.spawn(sensor());
    simulation.before_step(move |simulation| {
        simulation.despawn(last).expect("it is there");
        last = simulation.spawn(sensor());
    });
}

pub fn revival<V: Vector>(_: Field) {
    const ROUNDS: u32 = 5;
    let [few, many] = [30_000, 300_000].map(|count| {
        let mut simulation = Balls::<V>::gas(count).simulation(1);
        simulation.step().expect("the gas is valid");
        let (checkpoint, bodies) = (simulation.checkpoint(), Vec::from_iter(simulation.bodies()));
        let round = |_| {
            bodies.iter().for_each(|body| simulation.despawn(body.entity).expect("it is there"));
            timed(|| simulation.restore(&checkpoint)).1
        };
        (0..ROUNDS).map(round).sum::<f64>() / f64::from(ROUNDS)
    });
    println!("| {}D gas | {few:.2} | {many:.2} | {:.2} |", V::DIM, many / few / 10.0);
}

/// A row for the broad phases and one for the ticks: their times, and then the `ratios` of those.
fn print_rows<V: Vector>(searches: Entrants, gases: Entrants, ratios: impl Fn(&[f64]) -> String) {
    for (work, entrants, plan) in [("broad phase", searches, Plan::QUICK), ("whole tick", gases, Plan::TICKS)]
    {
        let times: Vec<f64> = race(entrants, plan).iter().map(|score| score.time).collect();
        let cells: Vec<String> = times.iter().map(|&time| cell(Some(time))).collect();
        println!("| {}D {work} | {} | {} |", V::DIM, cells.join(" | "), ratios(&times));
    }
}
