//! `carom test`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;

use super::overrides::Variation;
use super::pages::Pages;
use super::{Outcome, Status, junit, report, terminal, values};
use crate::files::{Output, check_distinct, counted, is_stdout, printable, printable_path};
use crate::testing::suite::{Checked, Seeds, Shard, Suite, check_all};
use crate::testing::{Checker, Keep, Run, Verdict};
use crate::threads;

const EXAMPLES: &str = "\
Examples:
  carom test --accept
  carom test
  carom test levels/ --shard 2/4 --junit report.xml
  carom test --pages failures --report report.json
  carom test gas.ron --seeds 1..500";

/// How many failing seeds get their whole report. The others get a line.
const SEEDS_REPORTED: usize = 3;

/// Check scenarios and their cases against their expectations and golden logs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Scenarios, or folders to search for them; x.ron's golden log is x.log.jsonl
    #[arg(value_name = "PATH", default_value = "scenarios")]
    paths: Vec<PathBuf>,
    /// Make each new log the golden one, unless an expectation fails
    #[arg(long, conflicts_with = "set")]
    accept: bool,
    /// Compare logs as `carom diff --tolerance` does
    #[arg(long, value_name = "X", value_parser = values::tolerance, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write every verdict and finding as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write a replay page here for each run that fails
    #[arg(long, value_name = "FOLDER")]
    pages: Option<PathBuf>,
    #[command(flatten)]
    variation: Variation,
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
    let runs = suite
        .runs(args.variation.case.as_deref())?
        .into_iter()
        .map(|run| Run { fields: &args.variation.set, ..run });
    let runs = args.shard.of(runs.collect(), args.seeds.clone());
    let outputs: Vec<&Path> = args.junit.iter().chain(&args.report).map(PathBuf::as_path).collect();
    check_distinct(&Vec::from_iter(suite.files().iter().map(PathBuf::as_path)), &outputs)?;
    let [junit, json] =
        [&args.junit, &args.report].map(|path| path.as_deref().map(Output::create).transpose());
    let (junit, json, is_stdout_taken) = (junit?, json?, outputs.iter().any(|path| is_stdout(path)));
    let pages = args
        .pages
        .as_deref()
        .map(|folder| Pages::create(folder, &suite, args.tolerance, &outputs))
        .transpose()?;
    let keep = if json.is_some() { Keep::All } else { Keep::First };
    let checker = Checker::from_flags(args.accept, args.tolerance, !args.variation.set.is_empty(), keep);
    let check = |run: Run| {
        let mut report = checker.report_on(run);
        if let (Some(pages), Verdict::Failed) = (&pages, report.verdict) {
            pages.add(run, &mut report);
        }
        report
    };

    let (total, is_search) = (runs.len() as u64, args.seeds.is_some());
    let progress = is_search.then(|| terminal::progress_bar(total, "runs"));
    let (mut results, mut printed, mut warned, mut read) =
        (Vec::new(), Ok(()), BTreeSet::new(), BTreeSet::new());
    let mut failures = 0;
    check_all(runs, &check, |mut checked| {
        let is_bad = checked.report.verdict.is_bad();
        failures += usize::from(is_bad);
        let mut tell = || {
            // A search would repeat them for every seed.
            let is_first = !checked.report.warnings.is_empty()
                && warned.insert((&checked.run.file.path, checked.run.case));
            for warning in checked.report.warnings.iter().filter(|_| is_first) {
                terminal::warning(format_args!("{}: {warning}", checked.run.name()));
            }
            let description = describe(&checked, is_bad && (!is_search || failures <= SEEDS_REPORTED));
            match (is_bad || !is_search, is_stdout_taken) {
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
        read.extend(std::mem::take(&mut checked.report.files));
        if !is_search || is_bad || !outputs.is_empty() {
            results.push(checked);
        }
    });
    drop(progress);
    check_distinct(&Vec::from_iter(read.iter().map(PathBuf::as_path)), &outputs)?;
    junit.map(|output| junit::write(&results, output)).transpose()?;
    json.map(|output| report::write_test(output, &results)).transpose()?;
    printed?;
    terminal::note(summarise(&results, total, is_search));
    Ok(match results.iter().map(|checked| checked.report.verdict).max().unwrap_or_default() {
        Verdict::Passed | Verdict::Accepted => Status::Passed,
        Verdict::Failed => Status::Failed,
        Verdict::Broken => Status::Broken,
    })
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
fn describe(checked: &Checked, with_report: bool) -> String {
    let (word, colour) = label(checked.report.verdict);
    let style = colour.on_default().bold();
    let heading = format!("{style}{word:8}{style:#}  {}", checked.run.name());
    if with_report { format!("{heading}\n\n{:#}\n", checked.report) } else { heading }
}

/// The totals, and a line for each run that needs a look. Those of the `total` that are not among the `results` passed.
fn summarise(results: &[Checked], total: u64, is_search: bool) -> String {
    let mut summary = counted(
        total,
        if is_search || results.iter().any(|it| it.run.case.is_some()) { "run" } else { "scenario" },
    );
    for verdict in [Verdict::Passed, Verdict::Accepted, Verdict::Failed, Verdict::Broken] {
        let unlisted = if verdict == Verdict::Passed { total as usize - results.len() } else { 0 };
        match unlisted + results.iter().filter(|checked| checked.report.verdict == verdict).count() {
            0 => {}
            count => summary += &format!(", {count} {}", label(verdict).0.to_lowercase()),
        }
    }
    for checked in results.iter().filter(|checked| checked.report.verdict.is_bad()) {
        let name = if is_search { command_for(&checked.run) } else { checked.run.name() };
        summary += &format!("\n  {}  {name}  # {}", label(checked.report.verdict).0, checked.report.gist());
    }
    summary
}

/// What to type to make a run again.
fn command_for(run: &Run) -> String {
    let (path, flags) = (printable_path(&run.file.path), run.flags());
    let words = ["carom", "run", &path].into_iter().chain(flags.iter().map(String::as_str));
    printable(&shlex::try_join(words).unwrap_or_default()).into_owned()
}
