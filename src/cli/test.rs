//! `carom test`.

use std::io;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;

use super::{Outcome, Status, junit, terminal, values};
use crate::files::{Output, check_distinct, counted, is_stdout, printable_path};
use crate::testing::suite::{Case, Shard, Suite};
use crate::testing::{Checker, Verdict};
use crate::threads;

const EXAMPLES: &str = "\
Examples:
  carom test --accept
  carom test
  carom test levels/ --shard 2/4 --junit report.xml";

/// Check scenarios against their expectations and golden logs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Scenarios, or folders to search for them; x.ron's golden log is x.log.jsonl
    #[arg(value_name = "PATH", default_value = "scenarios")]
    paths: Vec<PathBuf>,
    /// Make each new log the golden one, unless an expectation fails
    #[arg(long)]
    accept: bool,
    /// Compare logs as `carom diff --tolerance` does
    #[arg(long, value_name = "X", value_parser = values::tolerance, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Run only part I of N, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// How many threads to use [default: RAYON_NUM_THREADS, or one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
}

pub(super) fn run(args: Args) -> Outcome {
    args.threads.map(threads::start).transpose()?;
    let suite = Suite::find(&args.paths)?;
    for orphan in suite.orphans() {
        terminal::warning(format_args!("{} is orphaned: it has no scenario", printable_path(orphan)));
    }
    if suite.scenarios.is_empty() {
        let paths: Vec<_> = args.paths.iter().map(|path| printable_path(path)).collect();
        return Err(format!("found no scenario (.ron file) in {}", paths.join(", ")).into());
    }
    let junit = args.junit.as_deref().map(|path| create_junit(path, &suite)).transpose()?;
    let xml_has_stdout = args.junit.as_deref().is_some_and(is_stdout);

    let (mut cases, mut printed) = (Vec::new(), Ok(()));
    suite.run(Checker::from_flags(args.accept, args.tolerance), args.shard, |case| {
        for warning in &case.report.warnings {
            terminal::warning(format_args!("{}: {warning}", printable_path(case.path)));
        }
        if xml_has_stdout {
            terminal::note(describe(&case));
        } else if printed.is_ok() {
            printed = terminal::print(describe(&case));
        }
        cases.push(case);
    });
    let read: Vec<&Path> = cases.iter().flat_map(|case| &case.report.files).map(PathBuf::as_path).collect();
    check_distinct(&read, args.junit.as_deref().as_slice())?;
    junit.map(|output| junit::write(&cases, output)).transpose()?;
    printed?;
    terminal::note(summarise(&cases));
    Ok(match cases.iter().map(|case| case.report.verdict).max().unwrap_or_default() {
        Verdict::Passed | Verdict::Accepted => Status::Passed,
        Verdict::Failed => Status::Failed,
        Verdict::Broken => Status::Broken,
    })
}

fn create_junit(path: &Path, suite: &Suite) -> io::Result<Output> {
    check_distinct(&Vec::from_iter(suite.files().iter().map(PathBuf::as_path)), &[path])?;
    Output::create(path)
}

fn label(verdict: Verdict) -> (&'static str, AnsiColor) {
    match verdict {
        Verdict::Passed => ("passed", AnsiColor::Green),
        Verdict::Accepted => ("accepted", AnsiColor::Yellow),
        Verdict::Failed => ("FAILED", AnsiColor::Red),
        Verdict::Broken => ("BROKEN", AnsiColor::Red),
    }
}

/// A line with the verdict, and below a bad one the report.
fn describe(Case { path, report, .. }: &Case) -> String {
    let (word, colour) = label(report.verdict);
    let style = colour.on_default().bold();
    let heading = format!("{style}{word:8}{style:#}  {}", printable_path(path));
    if report.verdict < Verdict::Failed { heading } else { format!("{heading}\n\n{report:#}\n") }
}

/// The totals, and again the names of the scenarios that need a look.
fn summarise(cases: &[Case]) -> String {
    let mut summary = counted(cases.len() as u64, "scenario");
    for verdict in [Verdict::Passed, Verdict::Accepted, Verdict::Failed, Verdict::Broken] {
        match cases.iter().filter(|case| case.report.verdict == verdict).count() {
            0 => {}
            count => summary += &format!(", {count} {}", label(verdict).0.to_lowercase()),
        }
    }
    for case in cases.iter().filter(|case| case.report.verdict >= Verdict::Failed) {
        summary += &format!("\n  {}  {}", label(case.report.verdict).0, printable_path(case.path));
    }
    summary
}
