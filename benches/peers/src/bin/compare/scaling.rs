//! carom against itself, in the broad phase and in the whole tick.

use carom::Vector;

use crate::broad_phases::Search;
use crate::race::{Plan, race};
use crate::scenes::balls::{Balls, far_body, wide_body};
use crate::scenes::boxes::Layout;
use crate::ticks::{Stepper, stepper};
use crate::{BODIES, Field, MILLION};

pub fn threads<V: Vector>(_: Field) {
    let searches = [1, 2].map(|threads| Search::<V>::carom(Layout::Gas, BODIES, threads));
    let gases = [1, 2].map(|threads| stepper(Balls::<V>::gas(BODIES).simulation(threads)));
    print_rows(searches, gases, |times| vec![times[0] / times[1]]);
}

pub fn growth<V: Vector>(_: Field) {
    let searches = [BODIES, MILLION].map(|count| Search::<V>::carom(Layout::Gas, count, 1));
    let gases = [BODIES, MILLION].map(|count| stepper(Balls::<V>::gas(count).simulation(1)));
    print_rows(searches, gases, |times| vec![(times[1] / MILLION as f64) / (times[0] / BODIES as f64)]);
}

pub fn outliers<V: Vector>(_: Field) {
    let layouts = [Layout::Gas, Layout::GasAndFar, Layout::GasAndWide];
    let searches = layouts.map(|layout| Search::<V>::carom(layout, BODIES, 1));
    let gases = [None, Some(far_body()), Some(wide_body())].map(|outlier| {
        let mut simulation = Balls::<V>::gas(BODIES).simulation(1);
        if let Some(body) = outlier {
            simulation.spawn(body);
        }
        stepper(simulation)
    });
    print_rows(searches, gases, |times| vec![times[1] / times[0], times[2] / times[0]]);
}

/// A row for the broad phases and one for the ticks: their times, and then the `ratios` of those.
fn print_rows<V: Vector, const N: usize>(
    mut searches: [Search<V>; N],
    mut gases: [Stepper; N],
    ratios: impl Fn(&[f64]) -> Vec<f64>,
) {
    let rows =
        [("broad phase", race(&mut searches, Plan::QUICK)), ("whole tick", race(&mut gases, Plan::TICKS))];
    for (work, times) in rows {
        let cells: Vec<String> =
            times.iter().chain(&ratios(&times)).map(|value| format!("{value:.2}")).collect();
        println!("| {}D {work} | {} |", V::DIM, cells.join(" | "));
    }
}
