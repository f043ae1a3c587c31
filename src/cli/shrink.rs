//! `carom shrink`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};

use super::overrides::Overrides;
use super::{Outcome, Status, profile, terminal};
use crate::files::{Output, check_distinct, counted, is_stdout};
use crate::scenario::Scenario;
use crate::scenario::sketch::Sketch;
use crate::shrink::{self, Failure, Request, Step};

/// The hidden command that calls [`work`].
pub(super) const WORKER: &str = "shrink-worker";

const EXAMPLES: &str = "\
Examples:
  carom shrink gas.ron --seed 17 -o small.ron
  carom shrink level.ron --verify -o bug.ron";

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

/// What the main thread hears while another searches. It does nothing else, so nothing can keep it from stopping.
enum News {
    Step(Step),
    Ended(Result<(), Failure>),
    Interrupted,
}

/// How far a search got.
struct Progress {
    /// The last that was seen to fail.
    best: Option<(Sketch, Scenario)>,
    is_finished: bool,
}

pub(super) fn run(args: &Args) -> Outcome {
    check_distinct(&[&args.scenario], &[&args.output])?;
    let scenario = args.overrides.load(&args.scenario)?;
    check_distinct(&scenario.files(), &[&args.output])?;
    let mut output = Output::create(&args.output)?;

    let (sender, news) = mpsc::channel();
    start(&scenario, args, sender)?;
    let Progress { best, is_finished } = follow(&news, args.time_limit)?;
    let (mut sketch, small, ending) = match best {
        Some((sketch, small)) if is_finished => (sketch, small, ""),
        Some((sketch, small)) => (sketch, small, "; it was stopped, and may shrink further"),
        None if is_finished => {
            let why = if args.verify { "`verify` finds no fault" } else { "no expectation fails" };
            return Err(format!("there is nothing to shrink: {why} in {}", scenario.name()).into());
        }
        None => (scenario.sketch()?, scenario.clone(), "; it was stopped before any run had failed"),
    };
    let folder = args.output.parent().filter(|_| !is_stdout(&args.output)).unwrap_or(Path::new(""));
    move_files(&mut sketch, scenario.folder(), folder);
    output.write_all(sketch.lines().0.as_bytes())?;
    output.commit()?;
    terminal::note(format_args!("from {} to {}{ending}", size_of(&scenario), size_of(&small)));
    Ok(Status::Passed)
}

/// Makes one run for a `carom shrink` that started this process.
pub(super) fn work() -> Outcome {
    // A terminal interrupts both processes. This one must not seem to have crashed.
    ctrlc::set_handler(|| {}).ok();
    shrink::work()?;
    Ok(Status::Passed)
}

/// Starts the search, which ends with this process if not before.
fn start(scenario: &Scenario, args: &Args, sender: Sender<News>) -> Result<(), Failure> {
    let interrupts = sender.clone();
    // Without the handler, an interrupt only loses the work.
    ctrlc::set_handler(move || _ = interrupts.send(News::Interrupted)).ok();
    let (scenario, audits, time_limit) = (scenario.clone(), args.verify, args.time_limit);
    let this_program = std::env::current_exe()?;
    let search = move || {
        let worker = &|| {
            let mut command = Command::new(&this_program);
            command.arg(WORKER);
            command
        };
        let tell = &|step| _ = sender.send(News::Step(step));
        let ended = shrink::shrink(&scenario, &Request { audits, time_limit, worker }, tell);
        sender.send(News::Ended(ended)).ok();
    };
    thread::Builder::new().spawn(search).map_err(|error| format!("cannot start threads: {error}"))?;
    Ok(())
}

/// Shows a search until it ends, is interrupted or runs out of time.
fn follow(news: &Receiver<News>, time_limit: Duration) -> Result<Progress, Failure> {
    let (spinner, started) =
        (ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear), Instant::now());
    let (mut best, mut runs) = (None, 0);
    loop {
        match time_limit.checked_sub(started.elapsed()).and_then(|left| news.recv_timeout(left).ok()) {
            Some(News::Step(Step::Kept(failing))) => best = Some(*failing),
            Some(News::Step(Step::Dropped)) => {}
            Some(News::Ended(ended)) => return ended.map(|()| Progress { best, is_finished: true }),
            Some(News::Interrupted) | None => return Ok(Progress { best, is_finished: false }),
        }
        runs += 1;
        if let Some((_, small)) = &best {
            spinner.set_message(format!("{}, after {}", size_of(small), counted(runs, "run")));
        }
    }
}

fn size_of(scenario: &Scenario) -> String {
    let bodies = scenario.census().listed + scenario.census().in_swarms;
    format!("{} and {}", counted(bodies, "body"), counted(scenario.ticks(), "tick"))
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
