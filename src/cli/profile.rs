//! `carom profile`.

use std::io::Write;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::overrides::Variation;
use super::{Outcome, Status, choices, terminal, values};
use crate::broad_phase::Method;
use crate::files::{Output, check_distinct};
use crate::profile::{self, Baseline, Clock, Plan, Report, Request};

/// The hidden command that calls [`work`].
pub(super) const WORKER: &str = "profile-worker";

const EXAMPLES: &str = "\
Examples:
  carom profile scenarios/bench/gas_2d.ron --counts 1k,10k,100k
  carom profile level.ron --broad-phase sweep,pixels --plot level.svg
  carom profile level.ron --threads 1 --clock cpu --repeat 5 --json > before.json
  carom profile level.ron --threads 1 --baseline before.json";

/// Time a scenario's tick by number of bodies, at constant density
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario, or - for standard input
    scenario: PathBuf,
    #[command(flatten)]
    variation: Variation,
    /// Numbers of bodies, such as 1k,10k,1m [default: the scenario's own, 1k, 10k and 100k]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = count)]
    counts: Vec<u64>,
    /// Ticks to time after the warm-up [default: the scenario's own, from 30 to 600]
    #[arg(long, value_name = "N")]
    ticks: Option<NonZeroU64>,
    /// Threads to use [default: RAYON_NUM_THREADS, or one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
    /// Broad phases to compare [default: sweep]
    #[arg(long, value_name = "B,B", value_delimiter = ',', value_parser = choices::method(), ignore_case = true)]
    broad_phase: Vec<Method>,
    /// What to time ticks by [default: the baseline's, or wall]
    #[arg(long, value_enum, ignore_case = true)]
    clock: Option<Clock>,
    /// Make each run N times, and keep each tick's best time [default: 1; with a baseline, its own but at least 3]
    #[arg(long, value_name = "N")]
    repeat: Option<NonZeroU32>,
    /// Cut a run short after this long
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time_limit: Duration,
    /// Print one JSON object in place of the tables
    #[arg(long)]
    json: bool,
    /// Draw a log-log chart
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Compare with a saved --json, and exit 1 on a slowdown
    #[arg(long, value_name = "FILE.json")]
    baseline: Option<PathBuf>,
    /// The slowdown that counts as noise
    #[arg(long, value_name = "PERCENT", default_value_t = 25, requires = "baseline")]
    margin: u32,
}

pub(super) fn run(args: &Args) -> Outcome {
    let inputs: Vec<&Path> =
        [&args.scenario].into_iter().chain(&args.baseline).map(PathBuf::as_path).collect();
    let outputs: Vec<&Path> = args.plot.as_deref().into_iter().chain([Path::new("-")]).collect();
    check_distinct(&inputs, &outputs)?;
    let scenario = args.variation.load(&args.scenario)?;
    check_distinct(&scenario.files(), &outputs)?;
    scenario.warnings().iter().for_each(terminal::warning);
    // Whatever can be refused is refused before the long part.
    let baseline = args.baseline.as_deref().map(Baseline::load).transpose()?;
    let plan = Plan::new(&scenario, &args.request(baseline.as_ref()))?;
    baseline.as_ref().map(|baseline| plan.check(baseline)).transpose()?;
    let plot = args.plot.as_deref().map(Output::create).transpose()?;

    let report = measure(&plan)?;
    terminal::print(if args.json { report.to_json() } else { report.to_string() })?;
    report.warnings().for_each(terminal::warning);
    if let Some(mut output) = plot {
        output.write_all(profile::plot(&report)?.as_bytes())?;
        output.commit()?;
    }
    let Some(baseline) = baseline else { return Ok(Status::Passed) };
    let comparison = baseline.compare(&report, args.margin.into())?;
    comparison.warnings.iter().for_each(terminal::warning);
    if args.json {
        terminal::note(&comparison);
    } else {
        terminal::print(format_args!("\n{comparison}"))?;
    }
    Ok(Status::passed_if(!comparison.is_slower))
}

/// Times one run for a `carom profile` that started this process.
pub(super) fn work() -> Outcome {
    profile::work()?;
    Ok(Status::Passed)
}

fn measure(plan: &Plan) -> Result<Report, profile::Failure> {
    let this_program = std::env::current_exe()?;
    let worker = || {
        let mut command = Command::new(&this_program);
        command.arg(WORKER);
        command
    };
    let bar = terminal::progress_bar(plan.len() as u64, "runs");
    bar.tick();
    plan.measure(worker, || bar.inc(1))
}

impl Args {
    fn request(&self, baseline: Option<&Baseline>) -> Request {
        Request {
            counts: self.counts.clone(),
            methods: self.broad_phase.clone(),
            ticks: self.ticks.map(NonZeroU64::get),
            threads: self.threads,
            clock: self.clock.or(baseline.map(Baseline::clock)).unwrap_or_default(),
            repeat: self.repeat.map(NonZeroU32::get).or(baseline.map(Baseline::repeat)).unwrap_or(1),
            time_limit: self.time_limit,
        }
    }
}

/// A number of bodies: `500`, `10_000`, `2.5k` or `1M`.
fn count(text: &str) -> Result<u64, String> {
    // Put as an exponent, the suffix scales the decimal text exactly.
    let plain = text.trim().to_lowercase().replace('_', "").replace('k', "e3").replace('m', "e6");
    match plain.parse::<f64>() {
        Ok(count) if count >= 1.0 && count.fract() == 0.0 => Ok(count as u64),
        _ => Err("expected a whole number above zero, such as 500, 10k or 1m".to_owned()),
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or_else(|| "expected a number of seconds above zero".to_owned())
}
