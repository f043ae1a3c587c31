//! The flags that change a scenario as it is loaded.

use std::path::Path;

use super::terminal;
use crate::scenario::{Change, Draft, Scenario, ScenarioError};

/// Those that change its text.
#[derive(clap::Args)]
pub(super) struct Variation {
    /// Choose one of the scenario's cases
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub case: Option<String>,
    /// Replace fields as a case does, such as 'rate: 240'; it may be repeated
    #[arg(long, value_name = "FIELDS")]
    pub set: Vec<String>,
}

impl Variation {
    pub(super) fn load(&self, path: &Path) -> Result<Scenario, ScenarioError> {
        Draft::load(path)?.with(Change::of_flags(self.case.as_deref(), &self.set)).read()
    }
}

#[derive(clap::Args)]
pub(super) struct Overrides {
    #[command(flatten)]
    pub variation: Variation,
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
        let mut scenario = self.variation.load(path)?;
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
