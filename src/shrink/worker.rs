//! The process that runs one scenario, and says which checks fail.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{process, thread};

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::Failure;
use crate::geometry::Vector;
use crate::log::{self, Observer};
use crate::scenario::{Claim, Draft, Scenario};
use crate::sim::{Event, EventKind};
use crate::testing::{Judge, Keep};
use crate::verify::verify;

/// The line that a worker reads on standard input.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    draft: Draft,
    /// Flags may have changed these from what the text says.
    ticks: u64,
    seed: u64,
    audits: bool,
}

/// What a worker writes on standard output, as a `Result` whose error is text.
#[derive(Serialize, Deserialize)]
pub(super) struct Verdict {
    /// Each of the audit's that fails, or else the first expectation that does.
    pub failed: Vec<Check>,
    /// The pairs that were put inside each other.
    pub overlaps: BTreeSet<[String; 2]>,
    /// To load and to run.
    pub took: Duration,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Check {
    /// One that is not settled fails for want of a field or of a table's rows, and not for what the bodies did.
    ///
    /// Almost any cut makes a body end elsewhere, so an `Ends` must keep its `message`, which says by how much it is out.
    Expectation { number: usize, is_settled: bool, message: Option<String> },
    /// The name of one of `verify`'s.
    Audit(String),
}

impl Check {
    pub fn is_settled(&self) -> bool {
        !matches!(self, Self::Expectation { is_settled: false, .. })
    }
}

impl Job {
    pub fn of(scenario: &Scenario, audits: bool) -> Self {
        Self { draft: scenario.draft(), ticks: scenario.ticks(), seed: scenario.seed(), audits }
    }

    fn run(self) -> Result<Verdict, Failure> {
        let (started, mut overlaps) = (Instant::now(), Overlaps::default());
        let mut scenario = self.draft.read()?;
        scenario.set_ticks(self.ticks);
        scenario.set_seed(self.seed);
        let run = if scenario.dimensions() == 2 { failed_checks::<DVec2> } else { failed_checks::<DVec3> };
        let failed = run(&scenario, self.audits, &mut overlaps)?;
        Ok(Verdict { failed, overlaps: overlaps.0, took: started.elapsed() })
    }
}

/// Does the job on standard input. It ends the process if that is closed, so no run outlives its search.
pub(crate) fn work() -> Result<(), Failure> {
    let mut line = String::new();
    if io::stdin().read_line(&mut line).is_err() || !line.ends_with('\n') {
        return Ok(());
    }
    thread::Builder::new().spawn(|| {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        process::exit(0)
    })?;
    let answer = serde_json::from_str::<Job>(&line)?.run().map_err(|error| error.to_string());
    Ok(io::stdout().write_all((serde_json::to_string(&answer)? + "\n").as_bytes())?)
}

fn failed_checks<V: Vector>(
    scenario: &Scenario,
    audits: bool,
    overlaps: &mut Overlaps,
) -> Result<Vec<Check>, Failure> {
    if audits {
        let report = verify::<V>(scenario, &|| {}, overlaps)?;
        return Ok(report.failed_checks().map(|name| Check::Audit(name.into())).collect());
    }
    let mut simulation = scenario.simulation::<V>()?;
    let mut judge = Judge::new(scenario, &mut simulation, Keep::First);
    log::run(&mut simulation, scenario.ticks(), io::sink(), &mut [&mut judge, overlaps])?;
    let check = |number: usize| {
        let is_ends = matches!(scenario.expectations()[number].claim, Claim::Ends(_));
        let message = is_ends.then(|| judge.outcomes().swap_remove(number).message);
        Check::Expectation { number, is_settled: !judge.is_unsettled(number), message }
    };
    Ok(judge.first_failure().map(check).into_iter().collect())
}

#[derive(Default)]
struct Overlaps(BTreeSet<[String; 2]>);

impl<V: Vector> Observer<V> for Overlaps {
    fn see_events(&mut self, events: &[Event<V>]) {
        for event in events {
            if let EventKind::Enter { pair, initial: true, .. } = &event.kind {
                self.0.insert([&pair.a, &pair.b].map(|party| party.name.to_string()));
            }
        }
    }
}
