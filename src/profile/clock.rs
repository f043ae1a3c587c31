//! What a tick is timed by.

use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};

use crate::sim::{Timer, wall_time};

/// What a tick is timed by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// The time that passes, which other programs add to
    #[default]
    Wall,
    /// The processor time of all threads together
    Cpu,
}

impl Clock {
    pub(super) fn timer(self) -> Timer {
        match self {
            Self::Wall => wall_time,
            Self::Cpu => || ProcessTime::now().as_duration(),
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Wall => "wall-clock time",
            Self::Cpu => "processor time",
        }
    }
}
