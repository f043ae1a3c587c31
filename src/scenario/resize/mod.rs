//! The same scenario with more or fewer bodies, at the same density.
//!
//! One that has swarms is stretched, and one that has none is copied.

mod copies;
mod places;
mod rehearsal;
mod stretch;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, DVec3};

use super::limits::MAX_BODIES;
use super::model::{Census, Model};
use super::{Claim, Scenario, ScenarioError};
use crate::geometry::Vector;

/// The [`bulk`](Model::bulk) of all copies together, which takes a few GB.
const MAX_BULK: u64 = 20_000_000;

impl Scenario {
    /// Whether it can be resized so that there are `bodies` in all.
    pub(crate) fn check_count(&self, bodies: u64) -> Result<(), ScenarioError> {
        let Census { listed, in_swarms } = self.census;
        Err(self.error(match in_swarms {
            _ if bodies > MAX_BODIES => {
                format!("a count of {bodies} is over the limit of {MAX_BODIES} bodies")
            }
            0 if listed == 0 => "it has no bodies to make more of".to_owned(),
            0 if bodies < listed => {
                format!("a count of {bodies} is less than one copy of it, as it lists {listed} bodies")
            }
            0 if bodies > listed && self.copied_bulk(bodies) > MAX_BULK => format!(
                "a count of {bodies} takes {} copies of it, which are over the limit of {MAX_BULK} corners, \
                 triangles, tiles, keys and script lines",
                bodies.div_ceil(listed)
            ),
            1.. if bodies <= listed => {
                format!("a count of {bodies} leaves nothing for its swarms, as it lists {listed} bodies")
            }
            _ => return Ok(()),
        }))
    }

    /// The [`bulk`](Model::bulk) of the copies that make up so many `bodies`. Stretching adds none.
    pub(crate) fn copied_bulk(&self, bodies: u64) -> u64 {
        let Census { listed: listed @ 1.., in_swarms: 0 } = self.census else { return 0 };
        let bulk = match self.dimensions {
            2 => self.model::<DVec2>().map(Model::bulk),
            _ => self.model::<DVec3>().map(Model::bulk),
        };
        bulk.unwrap_or(0).saturating_mul(bodies.div_ceil(listed))
    }

    /// Makes it `bodies` in all, for a run of `ticks` that will be stopped at `time_limit`. Returns how many
    /// more bodies it has as the walls around copies.
    pub(crate) fn resize<V: Vector>(
        &mut self,
        bodies: u64,
        ticks: u64,
        time_limit: Duration,
    ) -> Result<usize, ScenarioError> {
        self.check_count(bodies)?;
        let model = if self.census.in_swarms > 0 {
            self.model::<V>()?.stretched(bodies - self.census.listed)
        } else {
            let visited = rehearsal::visited::<V>(self, ticks, time_limit)?;
            // The gaps that expectations watch are part of a tick's cost, and must be watched in every copy.
            let mut original = self.model::<V>()?.clone();
            for expectation in self.expectations.drain(..) {
                if let Claim::Clearance(vigil) | Claim::Reported(vigil) = expectation.claim {
                    original.near.push(vigil);
                }
            }
            original.copied(bodies as usize, &visited)
        };
        (self.census, self.model) = (model.census(), Arc::new(model));
        Ok((self.census.listed + self.census.in_swarms - bodies) as usize)
    }
}
