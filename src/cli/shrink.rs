//! `carom shrink`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};

use super::overrides::Overrides;
use super::{Outcome, Status, profile, terminal};
use crate::files::{Output, check_distinct, counted, is_stdout};
use crate::scenario::Scenario;
use crate::scenario::sketch::Sketch;
use crate::shrink::{Overseer, shrink};

const EXAMPLES: &str = "\
Examples:
  carom shrink gas.ron --seed 17 -o small.ron
  carom shrink level.ron --verify -o bug.ron";

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Cut a failing scenario down to the least that still fails
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario, or - for standard input
    scenario: PathBuf,
    /// Write the small scenario here, or to standard output for -
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// Keep a fault that `carom verify` finds, and not a failed expectation
    #[arg(long)]
    verify: bool,
    /// Stop after this long, and keep the best so far
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = profile::seconds)]
    time_limit: Duration,
}

struct Progress {
    spinner: ProgressBar,
    started: Instant,
    limit: Duration,
}

impl Overseer for Progress {
    fn is_stopped(&self) -> bool {
        IS_INTERRUPTED.load(Ordering::Relaxed) || self.started.elapsed() > self.limit
    }

    fn see(&self, best: &Scenario, tries: u64) {
        self.spinner.set_message(format!("{}, after {}", size_of(best), counted(tries, "run")));
    }
}

fn size_of(scenario: &Scenario) -> String {
    let bodies = scenario.census().listed + scenario.census().in_swarms;
    format!("{} and {}", counted(bodies, "body"), counted(scenario.ticks(), "tick"))
}

pub(super) fn run(args: &Args) -> Outcome {
    check_distinct(&[&args.scenario], &[&args.output])?;
    let scenario = args.overrides.load(&args.scenario)?;
    check_distinct(&scenario.files(), &[&args.output])?;
    let mut output = Output::create(&args.output)?;
    // Without the handler, an interrupt only loses the work.
    ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed)).ok();
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    let progress = Progress { spinner, started: Instant::now(), limit: args.time_limit };

    let why_not = if args.verify { "`verify` finds no fault" } else { "no expectation fails" };
    let (mut sketch, small) = shrink(&scenario, args.verify, &progress)?
        .ok_or_else(|| format!("there is nothing to shrink: {why_not} in {}", scenario.name()))?;
    let folder = args.output.parent().filter(|_| !is_stdout(&args.output)).unwrap_or(Path::new(""));
    move_files(&mut sketch, scenario.folder(), folder);
    output.write_all(sketch.lines().0.as_bytes())?;
    output.commit()?;
    progress.spinner.finish_and_clear();
    let ending = if progress.is_stopped() { "; it was stopped, and may shrink further" } else { "" };
    terminal::note(format_args!("from {} to {}{ending}", size_of(&scenario), size_of(&small)));
    Ok(Status::Passed)
}

/// Has each relative `file` lead from another folder to where it did.
fn move_files(sketch: &mut Sketch, from: &Path, to: &Path) {
    let [from, to] =
        [from, to].map(|folder| Path::new(".").join(folder).canonicalize().unwrap_or_else(|_| folder.into()));
    sketch.for_words("", &mut |key, word| {
        if let Some(file) = word.as_text().filter(|file| key == "file" && Path::new(file).is_relative()) {
            let path = pathdiff::diff_paths(&from, &to).unwrap_or_else(|| from.clone()).join(file);
            *word = Sketch::text(&path.to_string_lossy());
        }
    });
}
