//! Solids that go into each other log an `enter` and no `hit`. A ban on hits must not pass for that.

use super::events::Watch;
use super::lookout::Lookout;
use super::{Keep, Shortfall};
use crate::geometry::Vector;
use crate::scenario::{Claim, Scenario};
use crate::sim::{Event, EventKind, Party, Sensor, Simulation};

/// The solids that enter each other, among the bodies whose hits are banned.
pub(super) struct Intrusions<'a, V> {
    scenario: &'a Scenario,
    lookout: Lookout<'a>,
    /// This tick's, whose bodies may yet turn out to be sensors.
    entries: Vec<Event<V>>,
}

impl<'a, V: Vector> Intrusions<'a, V> {
    /// `None` if the scenario bans no hits.
    pub fn new(scenario: &'a Scenario, keep: Keep) -> Option<Self> {
        let bans: Vec<Watch> = scenario
            .expectations()
            .iter()
            .filter_map(|it| it.claim.banned_hits().map(Watch::any_kind))
            .collect();
        (!bans.is_empty()).then(|| Self { scenario, lookout: Lookout::new(&bans, keep), entries: Vec::new() })
    }

    pub fn see_events(&mut self, events: &[Event<V>]) {
        self.entries.extend(events.iter().filter(|it| matches!(it.kind, EventKind::Enter { .. })).cloned());
    }

    pub fn see_tick(&mut self, simulation: &Simulation<V>) {
        // Only the scenario knows a body that has gone, and only the world one that a program spawned.
        let is_sensor = |body: &Party| {
            self.scenario.is_sensor::<V>(&body.name) || simulation.read().get::<Sensor>(body.entity).is_ok()
        };
        for entry in self.entries.drain(..) {
            if entry.pair().is_some_and(|pair| !is_sensor(&pair.a) && !is_sensor(&pair.b)) {
                self.lookout.see(&entry);
            }
        }
    }

    pub fn judge(&self, claim: &'a Claim) -> Option<Shortfall> {
        let (entries, findings) = self.lookout.sightings(Watch::any_kind(claim.banned_hits()?)).chosen()?;
        let headline = "wanted no `hit`, but some of these solids entered each other".into();
        let help =
            "If they may, narrow `a` and `b`, make one a `sensor`, or have it ignore the other's layer.";
        Some(Shortfall { headline, evidence: Some(format!("{entries}\n{help}")), findings: findings.into() })
    }
}
