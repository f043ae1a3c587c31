//! Changing the settings between ticks.

use super::Simulation;
use crate::dynamics::events::edits;
use crate::geometry::Vector;
use crate::sim::{PairRule, Settings, SimError};

impl<V: Vector> Simulation<V> {
    /// Replaces [`Settings::gravity`], and wakes every body.
    ///
    /// # Errors
    /// If it is out of range.
    pub fn set_gravity(&mut self, gravity: V) -> Result<(), SimError> {
        if self.adopt(Settings { gravity, ..self.settings.clone() })? {
            self.scene.core.state.laws.gravity = gravity;
            edits::follow_laws(&mut self.scene.core.state);
        }
        Ok(())
    }

    /// Replaces [`Settings::pairs`], and wakes every body. The contacts of pairs that are now ignored end. An `on_hit`
    /// acts on those that begin from now on.
    ///
    /// # Errors
    /// If a rule is invalid.
    pub fn set_pairs(&mut self, pairs: Vec<PairRule>) -> Result<(), SimError> {
        if self.adopt(Settings { pairs, ..self.settings.clone() })? {
            self.scene.set_rules(&self.settings.pairs);
            self.next_report.take_journal(&mut self.scene.core, &self.scene.registry);
        }
        Ok(())
    }

    /// Returns whether they differ from those that it had.
    fn adopt(&mut self, settings: Settings<V>) -> Result<bool, SimError> {
        settings.check().map_err(SimError::InvalidInput)?;
        Ok(std::mem::replace(&mut self.settings, settings) != self.settings)
    }
}
