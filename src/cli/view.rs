//! `carom view`.

use std::path::PathBuf;

use glam::{DVec2, DVec3};

use super::overrides::Overrides;
use super::{Outcome, Status, terminal};
use crate::files::{Output, check_distinct, is_dash};
use crate::replay::Replay;
use crate::testing::Warnings;

const EXAMPLES: &str = "\
Examples:
  carom view scenarios/bullet.ron -o bullet.html
  carom view gas.ron -o gas.html --ticks 60";

/// Write a run as one HTML page that plays it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario, or - for standard input
    scenario: PathBuf,
    /// Write the page here, or to standard output for -
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) fn run(args: Args) -> Outcome {
    check_distinct(&[&args.scenario], &[&args.output])?;
    let scenario = args.overrides.load(&args.scenario)?;
    check_distinct(&scenario.files(), &[&args.output])?;
    let mut page = Output::create(&args.output)?;
    // Pages get passed around, so the folder stays out of the title.
    let name = args.scenario.file_name().filter(|_| !is_dash(&args.scenario));
    let title = name.map_or("scenario".into(), |name| name.to_string_lossy());

    let progress = terminal::progress_bar(scenario.ticks(), "ticks");
    let (mut warnings, tick) = (Warnings::default(), || progress.inc(1));
    let replay = match scenario.dimensions() {
        2 => Replay::record::<DVec2>(&scenario, &title, &tick, &mut warnings),
        _ => Replay::record::<DVec3>(&scenario, &title, &tick, &mut warnings),
    };
    replay?.write_page(&mut page)?;
    page.commit()?;
    drop(progress);
    warnings.into_lines().for_each(terminal::warning);
    Ok(Status::Passed)
}
