//! A profile as text.

use std::collections::BTreeSet;

use super::growth::Growth;
use super::report::{Report, Run};
use crate::files::counted;
use crate::sim::Stage;

/// Tables of whole ticks, of their stages and of any systems, and then how each broad phase grows.
pub(super) fn table(report: &Report) -> String {
    // Broad phases at one size belong side by side.
    let mut runs: Vec<&Run> = report.runs.iter().collect();
    runs.sort_by_key(|run| run.case.bodies);
    let totals = [
        "present",
        "ticks",
        "median ms",
        "mean ms",
        "p99 ms",
        "ns/body",
        "pairs/tick",
        "events/tick",
        "peak MB",
        "",
    ];
    let stages: Vec<&str> = Stage::ALL.iter().map(|stage| stage.name()).collect();
    let noun = &report.subject.noun;
    let mut parts = vec![
        title(report),
        by_run(noun, &totals, &runs, total_cells),
        "Median milliseconds in each stage:".to_owned(),
        by_run(noun, &stages, &runs, |run| {
            stages.iter().map(|stage| optional(run.stages_ms[stage])).collect()
        }),
    ];
    let systems = BTreeSet::from_iter(runs.iter().flat_map(|run| run.systems_ms.keys()));
    if !systems.is_empty() {
        let heading = std::iter::once(noun.clone()).chain(runs.iter().map(|run| grouped(run.case.bodies)));
        let row = |&name: &&String| {
            std::iter::once(name.clone())
                .chain(runs.iter().map(|run| optional(run.systems_ms.get(name).copied())))
                .collect()
        };
        let rows = Vec::from_iter(std::iter::once(heading.collect()).chain(systems.iter().map(row)));
        parts.extend(["Mean milliseconds in each system:".to_owned(), aligned(&rows)]);
    }
    if !report.growth.is_empty() {
        parts.push(
            report.growth.iter().map(|growth| growth_line(growth, noun)).collect::<Vec<_>>().join("\n"),
        );
    }
    parts.join("\n\n")
}

pub(super) fn title(report: &Report) -> String {
    let threads = report.runs.first().map_or(1, |run| run.case.threads);
    let (threads, clock) = (counted(threads as u64, "thread"), report.clock.description());
    let repeats = if report.repeat > 1 { format!(", best of {}", report.repeat) } else { String::new() };
    format!("{}, {}D, {threads}, {clock}{repeats}", report.subject.scenario, report.subject.dimensions)
}

fn total_cells(run: &Run) -> Vec<String> {
    let megabytes = run.peak_memory_bytes.map(|bytes| bytes as f64 / 1e6);
    let figures = [
        run.tick_ms.median,
        run.tick_ms.mean,
        run.tick_ms.p99,
        run.ns_per_body,
        run.pairs_per_tick,
        run.events_per_tick,
        megabytes,
    ];
    let mark = if run.cut_short { "cut short" } else { "" };
    let present = run.bodies_present.map_or("-".to_owned(), |bodies| grouped(bodies.round() as u64));
    [present, run.ticks.to_string()]
        .into_iter()
        .chain(figures.map(optional))
        .chain([mark.to_owned()])
        .collect()
}

fn growth_line(growth: &Growth, noun: &str) -> String {
    let line = format!("{}: time grows with an exponent of {:.2}", growth.broad_phase, growth.exponent);
    let Some(bodies) = growth.bodies_at_60_hz else { return line };
    // Further digits would claim more than the timings hold.
    let unit = 10u64.pow(bodies.checked_ilog10().unwrap_or(0).saturating_sub(1));
    let caveat = if growth.extrapolated { " (extrapolated)" } else { "" };
    format!("{line}; about {} {noun} fit a 60 Hz frame{caveat}", grouped(bodies / unit * unit))
}

/// A row for each run, which starts with its case.
fn by_run(noun: &str, headings: &[&str], runs: &[&Run], cells: impl Fn(&Run) -> Vec<String>) -> String {
    let mut rows: Vec<Vec<String>> =
        vec![[noun, "method"].iter().chain(headings).map(|&heading| heading.into()).collect()];
    rows.extend(
        runs.iter()
            .map(|run| [vec![grouped(run.case.bodies), run.case.broad_phase.clone()], cells(run)].concat()),
    );
    aligned(&rows)
}

/// In columns set flush right.
fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let padded = row.iter().enumerate().map(|(column, cell)| format!("{cell:>0$}", width(column)));
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn optional(value: Option<f64>) -> String {
    value.map_or_else(|| "-".to_owned(), figure)
}

/// A number to about three digits, without an exponent.
pub(super) fn figure(value: f64) -> String {
    match value {
        0.0 => "0".to_owned(),
        100.0.. => grouped(value.round() as u64),
        10.0.. => format!("{value:.1}"),
        1.0.. => format!("{value:.2}"),
        0.01.. => format!("{value:.3}"),
        _ => format!("{value:.4}"),
    }
}

/// A whole number with its thousands set apart.
pub(super) fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
