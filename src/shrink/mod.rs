//! Cutting a scenario down while one check still fails.
//!
//! Each run has a process of its own. That is the only way to stop a tick that would never end.

mod run;
mod search;
mod worker;

use std::collections::BTreeSet;
use std::error::Error;
use std::process::Command;
use std::time::Duration;

use crate::scenario::sketch::Sketch;
use crate::scenario::{Claim, Scenario};
use run::Run;
use search::Search;
pub(crate) use worker::work;
use worker::{Check, Verdict};

pub(crate) type Failure = Box<dyn Error + Send + Sync>;

/// A candidate is given up after this many times what it takes to load it and to run the best so far, which is
/// larger, and [`GRACE`] more.
const SLOWDOWN: u32 = 2;

/// Time enough for a busy machine to start a process.
const GRACE: Duration = Duration::from_secs(1);

/// The first run has the machine to itself for the time limit divided by this.
const FIRST_RUN_DIVISOR: u32 = 10;

/// Each opening of a long run has this many times the ticks of the last, so all together cost little more than it.
const OPENING_GROWTH: u64 = 4;

pub(crate) struct Request<'a> {
    /// Whether the check is one of `verify`'s, and not an expectation.
    pub audits: bool,
    /// When the caller will stop listening.
    pub time_limit: Duration,
    /// Makes a command that calls [`work`].
    pub worker: &'a dyn Fn() -> Command,
}

/// What became of a candidate.
pub(crate) enum Step {
    /// It fails, and is the best so far. Its files are relative to the scenario's folder.
    Kept(Box<(Sketch, Scenario)>),
    Dropped,
}

/// Searches for the smallest form that still fails, and has each step told. It keeps none if nothing fails.
pub(crate) fn shrink(scenario: &Scenario, request: &Request, tell: &dyn Fn(Step)) -> Result<(), Failure> {
    let (mut loaded, verdict) = first_verdict(scenario, request)?;
    let Some(check) = verdict.failed.first().cloned() else { return Ok(()) };
    let mut best = loaded.sketch()?;
    best.set("golden", Some(Sketch::word(false)));
    tell(Step::Kept(Box::new((best.clone(), loaded.clone()))));

    // The other expectations go, unless the failure needs a layer of a map that only they name.
    let (alone, check_alone) = isolated(best.clone(), &check);
    let mut trial =
        Trial { request, tell, check: check_alone, overlaps: verdict.overlaps, took: verdict.took };
    match loaded.with_text(alone.lines().0).ok().filter(|it| trial.fails(&alone, it, Duration::ZERO)) {
        Some(failing) => (best, loaded) = (alone, failing),
        None => trial.check = check,
    }
    Search { best, loaded, fails: &mut |sketch, candidate, loading| trial.fails(sketch, candidate, loading) }
        .run()
}

/// What a candidate must do to be kept.
struct Trial<'a> {
    request: &'a Request<'a>,
    tell: &'a dyn Fn(Step),
    check: Check,
    /// The original's. A cut that puts one body inside another may fail too, but for a reason of its own.
    overlaps: BTreeSet<[String; 2]>,
    /// By the best so far.
    took: Duration,
}

impl Trial<'_> {
    fn fails(&mut self, sketch: &Sketch, candidate: &Scenario, loading: Duration) -> bool {
        let patience = (self.took + loading) * SLOWDOWN + GRACE;
        let verdict = Run::start(candidate, self.request).ok().and_then(|run| run.wait(patience)?.ok());
        let Some(Verdict { took, .. }) =
            verdict.filter(|it| it.failed.contains(&self.check) && it.overlaps.is_subset(&self.overlaps))
        else {
            (self.tell)(Step::Dropped);
            return false;
        };
        self.took = took;
        (self.tell)(Step::Kept(Box::new((sketch.clone(), candidate.clone()))));
        true
    }
}

/// A sketch with no expectation but that of a `check`, and what the check is then.
fn isolated(mut sketch: Sketch, check: &Check) -> (Sketch, Check) {
    let mut check = check.clone();
    match (&mut check, sketch.place_of("expect")) {
        (Check::Expectation { number, .. }, Some(expect)) => {
            sketch.at(&[expect]).edit(|all| *all = vec![all.swap_remove(std::mem::take(number))]);
        }
        _ => sketch.set("expect", None),
    }
    (sketch, check)
}

/// The scenario and how it fares. While a long run goes on, ever longer openings of it are tried, and one that fails
/// takes its place.
fn first_verdict(scenario: &Scenario, request: &Request) -> Result<(Scenario, Verdict), Failure> {
    let whole = Run::start(scenario, request)?;
    let mut ended = whole.wait(request.time_limit / FIRST_RUN_DIVISOR);
    let mut ticks = 1;
    while ended.is_none() && ticks < scenario.ticks() {
        let opening = opening(scenario, ticks)?;
        let verdict = Run::start(&opening, request)?.finish()?;
        if verdict.failed.iter().any(Check::is_settled) {
            return Ok((opening, verdict));
        }
        (ended, ticks) = (whole.wait(Duration::ZERO), ticks * OPENING_GROWTH);
    }
    Ok((scenario.clone(), ended.unwrap_or_else(|| whole.finish())?))
}

/// The first `ticks` of a scenario, less the expectations that later events could still meet.
fn opening(scenario: &Scenario, ticks: u64) -> Result<Scenario, Failure> {
    let awaits_events = |claim: &Claim| match claim {
        Claim::Count { allowed, .. } => !allowed.contains(&0),
        claim => matches!(claim, Claim::First { .. } | Claim::Ends(_)),
    };
    let mut sketch = scenario.sketch()?;
    sketch.set("ticks", Some(Sketch::word(ticks)));
    if let Some(expect) = sketch.place_of("expect") {
        let mut claims = scenario.expectations().iter().map(|it| &it.claim);
        sketch.at(&[expect]).edit(|all| all.retain(|_| !claims.next().is_some_and(awaits_events)));
    }
    Ok(scenario.with_text(sketch.lines().0)?)
}
