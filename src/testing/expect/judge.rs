//! The verdict on each expectation, and its report.

use std::io;

use super::unsettled::Unsettled;
use super::{Checks, Keep, Outcome, Shortfall};
use crate::geometry::Vector;
use crate::log::Observer;
use crate::scenario::{Expectation, Scenario};
use crate::sim::{Event, Simulation};

/// Watches a run for all of a scenario's expectations.
pub(crate) struct Judge<'a, V: Vector> {
    scenario: &'a Scenario,
    checks: Checks<'a, V>,
    unsettled: Unsettled<'a, V>,
}

impl<'a, V: Vector> Judge<'a, V> {
    /// A judge for a scenario's own `simulation`, which has not yet been stepped.
    pub(crate) fn new(scenario: &'a Scenario, simulation: &mut Simulation<V>, keep: Keep) -> Self {
        let unsettled = Unsettled::new(scenario, simulation);
        Self { scenario, checks: Checks::new(scenario, simulation, keep, |_| true), unsettled }
    }

    /// A judge for the `rules` that a program gives for its `simulation`.
    pub(crate) fn of_program(rules: &'a Scenario, simulation: &mut Simulation<V>, keep: Keep) -> Self {
        rules.post_vigils(simulation, |_| true);
        let unsettled = Unsettled::of_program(rules, simulation);
        Self { scenario: rules, checks: Checks::new(rules, simulation, keep, |_| true), unsettled }
    }

    /// The verdict on each expectation, once the run has ended.
    pub(crate) fn outcomes(&self) -> Vec<Outcome> {
        let outcome = |(number, expectation): (usize, &Expectation)| {
            let ((line, rule), shortfall) = (self.scenario.quote(expectation.place), self.shortfall(number));
            let report = shortfall.as_ref().map(|Shortfall { headline, evidence, .. }| {
                let report =
                    self.scenario.point_at(expectation.place, &format!("expectation failed: {headline}"));
                Vec::from_iter([report].into_iter().chain(evidence.clone())).join("\n")
            });
            let Shortfall { headline, findings, .. } =
                shortfall.unwrap_or_else(|| Shortfall::new("it holds".into()));
            let line_in_words = self.scenario.line_in_words(expectation.place);
            Outcome {
                passed: report.is_none(),
                line,
                line_in_words,
                rule: rule.into(),
                message: headline,
                findings,
                report,
            }
        };
        self.scenario.expectations().iter().enumerate().map(outcome).collect()
    }

    /// What is wrong with the expectation of this `number`, once the run has ended.
    pub(super) fn shortfall(&self, number: usize) -> Option<Shortfall> {
        let own = self.checks.shortfall(number);
        match (self.unsettled.judge(number, own.is_some()), own) {
            (Some(doubt), Some(own)) => {
                let notes = own
                    .evidence
                    .into_iter()
                    .chain([format!("Also, {}:", doubt.headline)])
                    .chain(doubt.evidence);
                Some(Shortfall { evidence: Some(Vec::from_iter(notes).join("\n")), ..own })
            }
            (doubt, own) => own.or(doubt),
        }
    }

    /// The number of the first expectation that failed.
    #[cfg(feature = "cli")]
    pub(crate) fn first_failure(&self) -> Option<usize> {
        (0..self.scenario.expectations().len()).find(|&number| self.shortfall(number).is_some())
    }

    /// Whether the expectation of this `number` fails only by a guess, or by a table that was not played.
    #[cfg(feature = "cli")]
    pub(crate) fn is_unsettled(&self, number: usize) -> bool {
        self.checks.shortfall(number).is_none() && self.unsettled.judge(number, false).is_some()
    }
}

impl<V: Vector> Observer<V> for Judge<'_, V> {
    fn see_events(&mut self, events: &[Event<V>]) {
        self.checks.see_events(events);
    }

    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        self.checks.see_tick(simulation)?;
        self.unsettled.see_tick(simulation, &self.checks)
    }

    fn see_end(&mut self, simulation: &Simulation<V>) {
        self.checks.see_end(simulation);
        self.unsettled.see_end();
    }
}
