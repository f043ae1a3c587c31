//! `carom view`.

use std::path::{Path, PathBuf};

use super::overrides::Overrides;
use super::{Outcome, Status, terminal, values};
use crate::files::{Output, check_distinct, is_dash};
use crate::log::{LogReader, Tolerance};
use crate::testing::{Page, Warnings, file_title};

const EXAMPLES: &str = "\
Examples:
  carom view scenarios/bullet.ron -o bullet.html
  carom view gas.ron -o gas.html --ticks 60
  carom view level.ron -o level.html --against level.log.jsonl";

/// Write a run as one HTML page that plays it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario, or - for standard input
    scenario: PathBuf,
    /// Write the page here, or to standard output for -
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// Mark how the run differs from this log, and open at the first difference
    #[arg(long, value_name = "LOG")]
    against: Option<PathBuf>,
    /// Compare with it as `carom diff --tolerance` does
    #[arg(long, value_name = "X", value_parser = values::tolerance, allow_hyphen_values = true, requires = "against")]
    tolerance: Option<f64>,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) fn run(args: Args) -> Outcome {
    let inputs: Vec<&Path> =
        [&args.scenario].into_iter().chain(&args.against).map(PathBuf::as_path).collect();
    if inputs.iter().filter(|path| is_dash(path)).count() > 1 {
        return Err("only one of the scenario and the log can come from standard input".into());
    }
    check_distinct(&inputs, &[&args.output])?;
    let scenario = args.overrides.load(&args.scenario)?;
    check_distinct(&scenario.files(), &[&args.output])?;
    let other = args.against.as_deref().map(LogReader::open).transpose()?;
    let mut output = Output::create(&args.output)?;
    let name = if is_dash(&args.scenario) { "scenario".into() } else { file_title(&args.scenario) };
    let title = name + &args.overrides.variation.case.map_or(String::new(), |case| format!(" --case {case}"));

    let (progress, mut warnings) = (terminal::progress_bar(scenario.ticks(), "ticks"), Warnings::default());
    let mut page = Page::record(&scenario, &title, &|| progress.inc(1), &mut warnings)?;
    drop(progress);
    let diff = other.map(|other| page.compare(other, Tolerance::new(args.tolerance, None))).transpose()?;
    let gist = diff.map(|diff| if diff.same { "the logs match".into() } else { diff.gist() });
    page.write(&mut output)?;
    output.commit()?;
    warnings.into_lines().for_each(terminal::warning);
    gist.into_iter().for_each(terminal::note);
    Ok(Status::Passed)
}
