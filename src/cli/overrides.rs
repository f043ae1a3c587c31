//! The flags that change a scenario as it is loaded.

use std::path::Path;

use super::terminal;
use crate::scenario::{Scenario, ScenarioError};

#[derive(clap::Args)]
pub(super) struct Overrides {
    /// Run this many ticks, whatever the scenario says
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Draw the swarms from this seed, whatever the scenario says
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Overrides {
    /// Loads a scenario, applies the flags and shows its warnings.
    pub(super) fn load(&self, path: &Path) -> Result<Scenario, ScenarioError> {
        let mut scenario = Scenario::load(path)?;
        if let Some(ticks) = self.ticks {
            scenario.check_ticks(ticks)?;
            scenario.set_ticks(ticks);
        }
        if let Some(seed) = self.seed {
            scenario.set_seed(seed);
        }
        scenario.warnings().iter().for_each(terminal::warning);
        Ok(scenario)
    }
}
