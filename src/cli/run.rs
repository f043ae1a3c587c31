//! `carom run`.

use std::io::{self, IsTerminal};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3};

use super::overrides::Overrides;
use super::states::{Format, StateFile};
use super::summary::Summary;
use super::{Outcome, Status, choices, report, terminal, values};
use crate::broad_phase::{Method, Simd};
use crate::files::{Output, check_distinct};
use crate::geometry::Vector;
use crate::log::{self, Excerpt, Observer};
use crate::scenario::{Scenario, ScenarioError};
use crate::testing::{Judge, Keep, Warnings};

const EXAMPLES: &str = "\
Examples:
  carom run scenarios/bullet.ron
  carom run level.ron -o level.jsonl --state bodies.jsonl --state-every 10
  carom run level.ron --case slow --set 'rate: 240' --report report.json
  carom run level.ron --quiet | jq 'select(.tunnel)'";

/// How many events a terminal is shown.
const TABLE_ROWS: usize = 20;

/// Simulate a scenario, write its log and check its expectations
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario, or - for standard input
    scenario: PathBuf,
    /// Write the log here [default: standard output, as a table on a terminal]
    #[arg(short, long, value_name = "LOG")]
    output: Option<PathBuf>,
    /// Write each body's final position and velocity here
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Also write the state after every N ticks
    #[arg(long, value_name = "N", requires = "state")]
    state_every: Option<NonZeroU64>,
    /// The format of that file
    #[arg(long, value_name = "F", value_enum, default_value_t, requires = "state")]
    state_format: Format,
    /// Write each expectation's verdict and findings here, as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    /// How many threads to use [default: RAYON_NUM_THREADS, or one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
    /// How pairs are proposed; the log is the same for all
    #[arg(long, value_name = "B", value_parser = choices::method(), default_value = Method::default().name())]
    broad_phase: Method,
    /// Whether to use vector instructions; the log is the same for both
    #[arg(long, value_name = "S", value_parser = choices::simd(), default_value = "auto")]
    simd: Simd,
    /// Show no progress bar and no summary
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    fn load_scenario(&self) -> Result<Scenario, ScenarioError> {
        let mut scenario = self.overrides.load(&self.scenario)?;
        scenario.set_broad_phase(self.broad_phase);
        scenario.set_simd(self.simd);
        if let Some(threads) = self.threads {
            scenario.set_threads(threads);
        }
        Ok(scenario)
    }

    /// Where the log goes, unless a table takes its place.
    fn log_path(&self) -> Option<&Path> {
        self.output.as_deref().or((!io::stdout().is_terminal()).then_some(Path::new("-")))
    }
}

pub(super) fn run(args: Args) -> Outcome {
    let outputs: Vec<_> =
        args.log_path().into_iter().chain(args.state.as_deref()).chain(args.report.as_deref()).collect();
    check_distinct(&[&args.scenario], &outputs)?;
    let scenario = args.load_scenario()?;
    check_distinct(&scenario.files(), &outputs)?;
    if scenario.dimensions() == 2 {
        simulate::<DVec2>(&args, &scenario)
    } else {
        simulate::<DVec3>(&args, &scenario)
    }
}

fn simulate<V: Vector>(args: &Args, scenario: &Scenario) -> Outcome {
    let mut log = args.log_path().map_or_else(|| Ok(Output::discard()), Output::create)?;
    if args.state.is_none() && args.report.is_none() && scenario.expectations().is_empty() {
        log.need_reader();
    }
    let mut state = args
        .state
        .as_deref()
        .map(|path| StateFile::create(path, args.state_format, args.state_every))
        .transpose()?;
    let mut report = args.report.as_deref().map(Output::create).transpose()?;
    let mut simulation = scenario.simulation::<V>()?;
    state.iter_mut().try_for_each(|state| state.begin(&simulation))?;
    let mut table = args.log_path().is_none().then(|| Excerpt::new(TABLE_ROWS));
    let mut judge =
        Judge::new(scenario, &mut simulation, if report.is_some() { Keep::All } else { Keep::First });
    let mut summary = (!args.quiet).then(|| Summary::start(scenario.ticks()));
    let mut warnings = Warnings::default();

    let observers: &mut [&mut dyn Observer<V>] =
        &mut [&mut state, &mut table, &mut judge, &mut summary, &mut warnings];
    log::run(&mut simulation, scenario.ticks(), &mut log, observers)?;
    let summary = summary.map(|summary| summary.finish(simulation.bodies().count()));
    let (outcomes, case) = (judge.outcomes(), args.overrides.variation.case.as_deref());
    // All are written in full before any takes its place, so a full disk changes none.
    report.iter_mut().try_for_each(|output| report::write_run(output, &args.scenario, case, &outcomes))?;
    let state = state.map(|state| state.finish(&simulation)).transpose()?;
    [log].into_iter().chain(state).chain(report).try_for_each(Output::commit)?;

    table.map(terminal::print).transpose()?;
    warnings.into_lines().for_each(terminal::warning);
    let failures = Vec::from_iter(outcomes.iter().filter_map(|outcome| outcome.report.as_ref()));
    failures.iter().for_each(|failure| terminal::note(format_args!("{failure}\n")));
    summary.into_iter().for_each(terminal::note);
    Ok(Status::passed_if(failures.is_empty()))
}
