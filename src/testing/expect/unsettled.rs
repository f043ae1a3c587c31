//! Checks that cannot pass, since their verdict could depend on a guess, or on a table that the run never reached.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use super::burials::Burials;
use super::{Checks, Keep, Shortfall};
use crate::dynamics::state::Clock;
use crate::geometry::Vector;
use crate::log::Observer;
use crate::scenario::{Claim, Expectation, Guess, Rows, Scenario, Topic, User, is_reached};
use crate::sim::Simulation;

/// How many guesses, or tables, one failure points at.
const CAUSES_SHOWN: usize = 3;

pub(super) struct Unsettled<'a, V: Vector> {
    rules: &'a Scenario,
    /// What the simulation was built from. It is `rules` too, unless a program has given those.
    origin: Option<Arc<Scenario>>,
    /// A simulation that a program steers cannot be run twice, and has none.
    rerun: Option<Rerun<'a, V>>,
    burials: Option<Burials<'a, V>>,
    /// How many ticks have run, and how long each is.
    clock: (u64, f64),
}

/// A second run beside the first, in which the tracks that do not say whether they `stay` do.
struct Rerun<'a, V: Vector> {
    /// Until it can show nothing more.
    run: Option<(Simulation<V>, Checks<'a, V>)>,
    /// The numbers of the expectations that have held so far in both.
    holding: Vec<usize>,
    /// Those that have failed in this one.
    failed: Vec<(usize, Shortfall)>,
}

/// Whether some body of a guess at `stay` lacks rows for a part of a run.
fn leaves_gap(guess: &Guess, (ticks, dt): (u64, f64)) -> bool {
    let end = Clock { ticks, dt };
    matches!(guess.topic, Topic::Stay([first, last]) if first > 0.0 || last < end.start() - end.noise())
}

impl<'a, V: Vector> Unsettled<'a, V> {
    /// For the `rules` that a program gives for its `simulation`.
    pub fn of_program(rules: &'a Scenario, simulation: &mut Simulation<V>) -> Self {
        let (burials, clock) =
            (Burials::new(rules, simulation), (simulation.tick(), simulation.settings().dt));
        Self { rules, origin: Scenario::of(simulation), rerun: None, burials, clock }
    }

    /// For a scenario's own run.
    pub fn new(scenario: &'a Scenario, simulation: &mut Simulation<V>) -> Self {
        let clock = (scenario.ticks(), simulation.settings().dt);
        let is_open = |&number: &usize| {
            let guesses = scenario.guesses_behind::<V>(&scenario.expectations()[number].claim);
            guesses.into_iter().any(|guess| leaves_gap(guess, clock))
        };
        let holding = Vec::from_iter((0..scenario.expectations().len()).filter(is_open));
        let mut rerun = Rerun { run: None, holding, failed: Vec::new() };
        if !rerun.holding.is_empty() {
            match scenario.simulation_if_tracks_stayed::<V>() {
                Ok(mut other) => {
                    scenario.post_vigils(&mut other, |number| rerun.holding.contains(&number));
                    let checks = Checks::new(scenario, &mut other, Keep::First, |number| {
                        rerun.holding.contains(&number)
                    });
                    rerun.run = Some((other, checks));
                }
                Err(error) => rerun.stop(&error),
            }
        }
        let burials =
            scenario.may_have_solid_mesh::<V>().then(|| Burials::new(scenario, simulation)).flatten();
        Self {
            rules: scenario,
            origin: Scenario::of(simulation),
            rerun: Some(rerun),
            burials,
            clock: (0, clock.1),
        }
    }

    /// Takes in the end of a tick, which the `checks` of the run itself have seen.
    pub fn see_tick(&mut self, simulation: &Simulation<V>, checks: &Checks<'a, V>) -> io::Result<()> {
        self.clock.0 = simulation.tick();
        self.burials.iter_mut().for_each(|burials| burials.see_tick(simulation));
        self.rerun.as_mut().map_or(Ok(()), |rerun| rerun.step(checks))
    }

    pub fn see_end(&mut self) {
        if let Some(rerun) = &mut self.rerun
            && let Some((simulation, checks)) = &mut rerun.run
        {
            checks.see_events(&simulation.still_near());
            rerun.collect();
        }
    }

    /// Why the expectation of this `number` cannot pass, if there is a reason. One that has `failed` anyway is told
    /// only of what could have made it fail.
    pub fn judge(&self, number: usize, failed: bool) -> Option<Shortfall> {
        self.unplayed(&self.rules.expectations()[number]).or_else(|| self.guessed(number, failed))
    }

    fn unplayed(&self, expectation: &Expectation) -> Option<Shortfall> {
        let is_named = |(scenario, rows): &(&Scenario, &Rows)| match &rows.user {
            User::Tracks(_) if matches!(expectation.claim, Claim::Energy { .. }) => false,
            User::Tracks(bodies) => bodies.iter().any(|name| expectation.claim.concerns(name)),
            User::Check(place) => std::ptr::eq(*scenario, self.rules) && *place == expectation.place,
        };
        let of_checks = self.rules.rows().iter().filter(|rows| matches!(rows.user, User::Check(_)));
        let of_origin =
            self.origin.iter().flat_map(|origin| origin.rows().iter().map(|rows| (&**origin, rows)));
        let tables = of_checks.map(|rows| (self.rules, rows)).chain(of_origin);
        let unplayed =
            tables.filter(|(_, rows)| !is_reached(rows.first, self.clock.0, self.clock.1)).filter(is_named);
        let causes = unplayed.take(CAUSES_SHOWN).map(|(scenario, rows)| {
            let side = if rows.first.is_finite() { "after the run's end" } else { "before the run's start" };
            let message =
                format!("this table's rows come {side}. Check `start`, `duration` and `time_scale`");
            scenario.point_at(rows.place, &message)
        });
        let evidence = Some(Vec::from_iter(causes).join("\n")).filter(|causes| !causes.is_empty())?;
        Some(Shortfall {
            evidence: Some(evidence),
            ..Shortfall::new("it names a table of which no row is played".into())
        })
    }

    fn guessed(&self, number: usize, failed: bool) -> Option<Shortfall> {
        let (mut fields, mut causes) = (BTreeSet::new(), Vec::new());
        let if_stayed = self.rerun.as_ref().map(|rerun| rerun.failed.iter().find(|(it, _)| *it == number));
        let matters = |guess: &&Guess| match guess.topic {
            Topic::Stay(_) => {
                !failed && leaves_gap(guess, self.clock) && if_stayed.is_none_or(|it| it.is_some())
            }
            _ => true,
        };
        if let Some(origin) = &self.origin {
            let guesses = origin.guesses_behind::<V>(&self.rules.expectations()[number].claim);
            for (count, guess) in guesses.into_iter().filter(matters).enumerate() {
                if fields.insert(guess.topic.field()) || count < CAUSES_SHOWN {
                    causes.push(origin.point_at(guess.place, guess.topic.advice()));
                }
            }
        }
        if let Some((_, Shortfall { headline, evidence, .. })) = if_stayed.flatten().filter(|_| !failed) {
            causes.extend([format!("With `stay: true`: {headline}")].into_iter().chain(evidence.clone()));
        }
        if let Some(advice) = self.burials.as_ref().and_then(|burials| burials.of(number)) {
            fields.insert("solid");
            causes.push(advice.into());
        }
        let fields = Some(Vec::from_iter(fields).join("` and `")).filter(|fields| !fields.is_empty())?;
        let headline = format!("its verdict could depend on a guess, which `{fields}` would settle");
        Some(Shortfall { evidence: Some(causes.join("\n")), ..Shortfall::new(headline) })
    }
}

impl<'a, V: Vector> Rerun<'a, V> {
    fn step(&mut self, own: &Checks<'a, V>) -> io::Result<()> {
        self.holding.retain(|&number| own.shortfall(number).is_none());
        self.run.take_if(|_| self.holding.is_empty());
        let Some((simulation, checks)) = &mut self.run else { return Ok(()) };
        match simulation.step_into(&mut |events| checks.see_events(events)) {
            Ok(()) => {
                checks.see_tick(simulation)?;
                // A gap that stays too small need not be waited out.
                checks.see_spells(&simulation.open_spells());
                self.collect();
            }
            Err(error) => self.stop(&error),
        }
        Ok(())
    }

    /// Moves the expectations that have failed out of `holding`.
    fn collect(&mut self) {
        let Some((_, checks)) = &self.run else { return };
        self.holding
            .retain(|&number| checks.shortfall(number).map(|it| self.failed.push((number, it))).is_none());
    }

    /// A run that cannot be made clears no expectation.
    fn stop(&mut self, error: &dyn std::error::Error) {
        let shortfall = || Shortfall::new(format!("the run stops: {error}"));
        self.failed.extend(self.holding.drain(..).map(|number| (number, shortfall())));
    }
}
