//! The command line. Each command has a file with its `Args` and a `run` that returns an `Outcome`.

mod choices;
mod completions;
mod diff;
mod junit;
mod memory;
mod overrides;
mod pages;
mod profile;
mod report;
mod run;
mod shrink;
mod states;
mod summary;
mod terminal;
mod test;
mod values;
mod verify;
mod view;

use std::error::Error;
use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

pub use memory::Allocator;

const AFTER_HELP: &str = "\
Examples:
  carom run scenarios/bullet.ron               Show what hits what, and when
  carom run level.ron -o level.jsonl           Save the log
  carom diff before.jsonl after.jsonl          Explain how two logs differ
  carom test --accept                          Record golden logs for scenarios/
  carom test                                   Check that nothing has changed
  carom test gas.ron --seeds 1..500            Hunt for a rare failure
  carom shrink gas.ron --seed 7 -o small.ron   Cut one down to its cause
  carom verify level.ron                       Audit a run
  carom profile gas.ron --counts 1k,10k,100k   Time a tick at several sizes
  carom view level.ron -o level.html           Write a replay page

Exit status:
  0  all is well
  1  a difference or a failed check
  2  bad input, bad usage or an I/O error";

/// A headless 2D/3D collision simulator: every contact, at its true time.
#[derive(Parser)]
#[command(name = "carom", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Diff(diff::Args),
    Test(test::Args),
    Verify(verify::Args),
    Shrink(shrink::Args),
    #[command(name = shrink::WORKER, hide = true)]
    ShrinkWorker,
    Profile(profile::Args),
    #[command(name = profile::WORKER, hide = true)]
    ProfileWorker,
    View(view::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Outcome {
        match self {
            Self::Run(args) => run::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Test(args) => test::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Shrink(args) => shrink::run(&args),
            Self::ShrinkWorker => shrink::work(),
            Self::Profile(args) => profile::run(&args),
            Self::ProfileWorker => profile::work(),
            Self::View(args) => view::run(args),
            Self::Completions(args) => completions::run(&args, &Cli::command()),
        }
    }
}

/// How a command ended, from best to worst. The number is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Passed = 0,
    /// A difference or a failed check.
    Failed = 1,
    /// Bad input, bad usage or an I/O error.
    Broken = 2,
}

impl Status {
    fn passed_if(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

/// An error is printed, and ends the command as [`Status::Broken`].
type Outcome = Result<Status, Box<dyn Error + Send + Sync>>;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let status = match Cli::parse().command.run() {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&*error) => Status::Passed,
        Err(error) => {
            terminal::error(error);
            Status::Broken
        }
    };
    ExitCode::from(status as u8)
}

/// Whether the reader has left, as `head` does. That ends only a command with no verdict to give.
fn is_closed_pipe(error: &(dyn Error + 'static)) -> bool {
    std::iter::successors(Some(error), |&error| error.source())
        .filter_map(|error| error.downcast_ref::<io::Error>())
        .any(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
