//! `carom diff`.

use std::path::PathBuf;

use super::{Outcome, Status, terminal, values};
use crate::files::is_dash;
use crate::log::{self, LogReader, Tolerance};

const EXAMPLES: &str = "\
Examples:
  carom diff before.jsonl after.jsonl
  carom run level.ron | carom diff level.log.jsonl - --tolerance 1e-9";

/// Compare two logs, and explain the first difference
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The log that is taken as right, or - for standard input
    a: PathBuf,
    /// The log to compare with it, or -
    b: PathBuf,
    /// Let numbers differ by this much and near-ties swap, and ignore the final state
    #[arg(long, value_name = "X", value_parser = values::tolerance, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// A separate tolerance for times, in seconds
    #[arg(long, value_name = "X", value_parser = values::tolerance, allow_hyphen_values = true)]
    time_tolerance: Option<f64>,
    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Outcome {
    if is_dash(&args.a) && is_dash(&args.b) {
        return Err("only one of the two logs can come from standard input".into());
    }
    let tolerance = Tolerance::new(args.tolerance, args.time_tolerance);
    let diff = log::diff(LogReader::open(&args.a)?, LogReader::open(&args.b)?, tolerance)?;
    if args.json {
        terminal::print_json(&diff)?;
    } else {
        terminal::print(format!("{diff:#}").trim_end())?;
    }
    Ok(Status::passed_if(diff.same))
}
