//! `carom test`.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;

use super::{Outcome, Status, junit, terminal, values};
use crate::files::{Output, check_distinct, counted, is_dash, is_stdout, printable_path};
use crate::testing::suite::{Case, Seeds, Shard, Suite, check_all};
use crate::testing::{Checker, Verdict};
use crate::threads;

const EXAMPLES: &str = "\
Examples:
  carom test --accept
  carom test
  carom test levels/ --shard 2/4 --junit report.xml
  carom test gas.ron --seeds 1..500";

/// How many failing seeds get their whole report. The others get a line.
const SEEDS_REPORTED: usize = 3;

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
    /// Run each scenario with each of these seeds, and judge it by `expect` alone
    #[arg(long, value_name = "FIRST..LAST", conflicts_with_all = ["accept", "tolerance"])]
    seeds: Option<Seeds>,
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
    if args.seeds.is_some() && suite.scenarios.iter().any(|path| is_dash(path)) {
        return Err("standard input can be read only once, so --seeds needs a file".into());
    }
    let junit = args.junit.as_deref().map(|path| create_junit(path, &suite)).transpose()?;
    let xml_has_stdout = args.junit.as_deref().is_some_and(is_stdout);

    let runs = suite.runs(args.seeds.as_ref(), args.shard);
    let (total, is_search) = (runs.len() as u64, args.seeds.is_some());
    let progress = is_search.then(|| terminal::progress_bar(total, "runs"));
    let (mut cases, mut printed, mut warned, mut read) =
        (Vec::new(), Ok(()), BTreeSet::new(), BTreeSet::new());
    let mut failures = 0;
    check_all(Checker::from_flags(args.accept, args.tolerance), runs, |mut case| {
        let is_bad = case.report.verdict >= Verdict::Failed;
        failures += usize::from(is_bad);
        let mut tell = || {
            // A search would repeat them for every seed.
            let is_first = !case.report.warnings.is_empty() && warned.insert(case.path);
            for warning in case.report.warnings.iter().filter(|_| is_first) {
                terminal::warning(format_args!("{}: {warning}", case.name()));
            }
            let description = describe(&case, is_bad && (!is_search || failures <= SEEDS_REPORTED));
            match (is_bad || !is_search, xml_has_stdout) {
                (true, true) => terminal::note(description),
                (true, false) if printed.is_ok() => printed = terminal::print(description),
                _ => {}
            }
        };
        match &progress {
            Some(bar) => {
                bar.inc(1);
                bar.suspend(tell);
            }
            None => tell(),
        }
        read.extend(std::mem::take(&mut case.report.files));
        if !is_search || is_bad || junit.is_some() {
            cases.push(case);
        }
    });
    drop(progress);
    check_distinct(&Vec::from_iter(read.iter().map(PathBuf::as_path)), args.junit.as_deref().as_slice())?;
    junit.map(|output| junit::write(&cases, output)).transpose()?;
    printed?;
    terminal::note(summarise(&cases, total, is_search));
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

/// A line with the verdict, and perhaps the report below it.
fn describe(case: &Case, with_report: bool) -> String {
    let (word, colour) = label(case.report.verdict);
    let style = colour.on_default().bold();
    let heading = format!("{style}{word:8}{style:#}  {}", case.name());
    if with_report { format!("{heading}\n\n{:#}\n", case.report) } else { heading }
}

/// The totals, and again the runs that need a look. Those of the `total` that are not among the `cases` passed.
fn summarise(cases: &[Case], total: u64, is_search: bool) -> String {
    let mut summary = counted(total, if is_search { "run" } else { "scenario" });
    for verdict in [Verdict::Passed, Verdict::Accepted, Verdict::Failed, Verdict::Broken] {
        let unlisted = if verdict == Verdict::Passed { total as usize - cases.len() } else { 0 };
        match unlisted + cases.iter().filter(|case| case.report.verdict == verdict).count() {
            0 => {}
            count => summary += &format!(", {count} {}", label(verdict).0.to_lowercase()),
        }
    }
    for case in cases.iter().filter(|case| case.report.verdict >= Verdict::Failed) {
        let path = printable_path(case.path);
        let run = match case.seed {
            Some(seed) => format!("carom run {} --seed {seed}", shlex::try_quote(&path).unwrap_or_default()),
            None => path,
        };
        summary += &format!("\n  {}  {run}", label(case.report.verdict).0);
    }
    summary
}
