//! `carom verify`.

use std::path::PathBuf;

use glam::{DVec2, DVec3};

use super::overrides::Overrides;
use super::{Outcome, Status, terminal};
use crate::testing::Warnings;
use crate::verify::verify;

const EXAMPLES: &str = "\
Examples:
  carom verify scenarios/bullet.ron
  carom verify gas.ron --ticks 10 --seed 7";

/// Audit a run by slower, independent means
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario, or - for standard input
    scenario: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) fn run(args: Args) -> Outcome {
    let scenario = args.overrides.load(&args.scenario)?;
    let progress = terminal::progress_bar(scenario.ticks(), "ticks");
    let (advance, mut warnings) = (|| progress.inc(1), Warnings::default());
    let report = match scenario.dimensions() {
        2 => verify::<DVec2>(&scenario, &advance, &mut warnings)?,
        _ => verify::<DVec3>(&scenario, &advance, &mut warnings)?,
    };
    drop(progress);
    warnings.into_lines().for_each(terminal::warning);
    terminal::print(&report)?;
    Ok(Status::passed_if(report.passed()))
}
