//! Judging a simulation that has systems, and recording it to be watched.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};

use super::check::reporting;
use super::expect::Outcome;
use super::golden::GoldenLog;
use super::page::Page;
use super::report::Report;
use super::{Checker, Failure, Judge, Keep, Warnings};
use crate::files::{Output, check_distinct, printable_path};
use crate::geometry::Vector;
use crate::log::{self, LogReader, Observer};
use crate::replay::{Recorder, Replay};
use crate::scenario::Scenario;
use crate::sim::{Event, Pattern, Simulation};

/// One run of a simulation, systems and all, judged by rules, by a golden log or by both.
///
/// ```no_run
/// # let mut game = carom::Simulation::<carom::glam::DVec2>::new(Default::default()).unwrap();
/// carom::testing::Trial::new(&mut game, 600)
///     .expect(r#"Never(a: "hero", b: "blade"), Count(event: Enter, a: "hero", b: "goal", is: 1)"#)
///     .golden("tests/level.log.jsonl")
///     .page("target/level.html")
///     .assert();
/// ```
#[derive(Debug)]
#[must_use]
pub struct Trial<'a, V: Vector> {
    simulation: &'a mut Simulation<V>,
    ticks: u64,
    rules: Vec<String>,
    golden: Option<PathBuf>,
    page: Option<PathBuf>,
    checker: Checker,
}

impl<'a, V: Vector> Trial<'a, V> {
    /// A run of so many `ticks`.
    pub fn new(simulation: &'a mut Simulation<V>, ticks: u64) -> Self {
        Self { simulation, ticks, rules: Vec::new(), golden: None, page: None, checker: Checker::new() }
    }

    /// Adds rules, written as the entries of a scenario's `expect`. One fails if a pattern in it never matches a body,
    /// or if its verdict could depend on a guess of the scenario that the simulation was built from.
    pub fn expect(mut self, rules: &str) -> Self {
        self.rules.push(rules.into());
        self
    }

    /// Compares the log with the one at `path`.
    pub fn golden(self, path: impl AsRef<Path>) -> Self {
        Self { golden: Some(path.as_ref().into()), ..self }
    }

    /// Writes a replay page of the run to `path`, whether it passes or not. The page shows each rule's verdict, and
    /// where the run parts from its golden log.
    pub fn page(self, path: impl AsRef<Path>) -> Self {
        Self { page: Some(path.as_ref().into()), ..self }
    }

    /// Sets how the golden log is compared and accepted.
    pub fn checker(self, checker: Checker) -> Self {
        Self { checker, ..self }
    }

    /// Runs it.
    ///
    /// # Errors
    /// With the report, if a rule is invalid or fails, the log differs, or the run stops.
    pub fn check(self) -> Result<(), Failure> {
        let subject = self.golden.as_deref().map_or("the simulation".into(), printable_path);
        reporting(|report| self.run(report)).into_result(&subject)
    }

    /// Runs it.
    ///
    /// # Panics
    /// With the report, if [`check`](Self::check) fails.
    #[track_caller]
    pub fn assert(self) {
        if let Err(failure) = self.check() {
            panic!("{failure}");
        }
    }

    fn run(self, report: &mut Report) -> Result<(), Box<dyn Error>> {
        let Self { simulation, ticks, golden, page, checker, .. } = self;
        let rules: Vec<Scenario> =
            self.rules.iter().map(|it| Scenario::of_rules(simulation, it)).collect::<Result<_, _>>()?;
        check_distinct(&[], &Vec::from_iter(golden.iter().chain(&page).map(PathBuf::as_path)))?;
        let keep = if page.is_some() { Keep::All } else { Keep::First };
        let mut juries: Vec<Jury<'_, V>> =
            rules.iter().map(|rules| Jury::new(rules, simulation, keep)).collect();
        let title = page.as_deref().and_then(Path::file_stem).map(|stem| stem.to_string_lossy());
        let mut recorder = title.map(|title| Recorder::new(&title, simulation, &|| {}));

        let (mut warnings, mut log) = (Warnings::default(), Vec::new());
        let mut observers: Vec<&mut dyn Observer<V>> = vec![&mut recorder, &mut warnings];
        observers.extend(juries.iter_mut().map(|jury| jury as &mut dyn Observer<V>));
        log::run(simulation, ticks, &mut log, &mut observers)?;

        report.warnings.extend(warnings.into_lines());
        report.add_outcomes(juries.iter().flat_map(Jury::outcomes).collect());
        if let Some(golden) = &golden {
            checker.settle(&GoldenLog::at(golden), &mut io::Cursor::new(&log), report)?;
        }
        if let Some((path, recorder)) = page.zip(recorder) {
            let mut page = Page::new(Replay::of(recorder, log), std::mem::take(&mut report.outcomes));
            if let Some(golden) = golden.filter(|_| report.diff().is_some()) {
                page.compare(LogReader::open(&golden)?, checker.allowance())?;
            }
            let mut output = Output::create(&path)?;
            page.write(&mut output)?;
            output.commit()?;
            report.add_page(path);
        }
        Ok(())
    }
}

/// A judge that also makes sure that each pattern means something, since a misspelt one would pass a `Never`.
struct Jury<'a, V: Vector> {
    rules: &'a Scenario,
    judge: Judge<'a, V>,
    /// Each with the number of its rule.
    unmatched: Vec<(&'a Pattern, usize)>,
}

impl<'a, V: Vector> Jury<'a, V> {
    fn new(rules: &'a Scenario, simulation: &mut Simulation<V>, keep: Keep) -> Self {
        let numbered = rules.expectations().iter().enumerate();
        let patterns =
            numbered.flat_map(|(number, rule)| rule.claim.patterns().into_iter().map(move |it| (it, number)));
        Self { rules, judge: Judge::of_program(rules, simulation, keep), unmatched: patterns.collect() }
    }

    fn outcomes(&self) -> Vec<Outcome> {
        let mut outcomes = self.judge.outcomes();
        for &(pattern, number) in &self.unmatched {
            let (outcome, message) =
                (&mut outcomes[number], format!("the pattern `{pattern}` matched no body in the run"));
            let report = self.rules.point_at(self.rules.expectations()[number].place, &message);
            outcome.report =
                Some(Vec::from_iter([report].into_iter().chain(outcome.report.take())).join("\n\n"));
            (outcome.passed, outcome.message) = (false, message);
        }
        outcomes
    }
}

impl<V: Vector> Observer<V> for Jury<'_, V> {
    fn see_events(&mut self, events: &[Event<V>]) {
        // A body may come and go within one tick.
        for name in events.iter().flat_map(log::names_of) {
            self.unmatched.retain(|(pattern, _)| !pattern.matches(&name));
        }
        self.judge.see_events(events);
    }

    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        self.unmatched.retain(|(pattern, _)| !simulation.has_match(pattern));
        self.judge.see_tick(simulation)
    }

    fn see_end(&mut self, simulation: &Simulation<V>) {
        self.judge.see_end(simulation);
    }
}
