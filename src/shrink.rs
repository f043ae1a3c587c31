//! Cutting a scenario down while one check still fails.
//!
//! It is delta debugging on the scenario's own text: each list loses halves, then quarters, and so on down to single
//! entries, and a cut stays if the run still fails.

use std::collections::BTreeSet;
use std::error::Error;
use std::io;
use std::path::PathBuf;

use glam::{DVec2, DVec3};

use crate::geometry::Vector;
use crate::log::{self, Observer};
use crate::scenario::Scenario;
use crate::scenario::sketch::Sketch;
use crate::sim::{Event, EventKind, Simulation};
use crate::testing::Judge;
use crate::verify::verify;

/// The lists whose entries name bodies, and go when those do.
const DEPENDENT_LISTS: [&str; 4] = ["script", "probes", "pairs", "near"];
const BODY_LISTS: [&str; 3] = ["bodies", "maps", "tracks"];

/// The fields that say what is being checked, or that rounding would only spoil.
const KEPT_FIELDS: [&str; 6] = ["expect", "dimensions", "ticks", "seed", "version", "golden"];

/// The numbers of significant digits that are tried, in turn.
const DIGITS: [usize; 6] = [1, 2, 3, 4, 6, 9];

type Failure = Box<dyn Error + Send + Sync>;

/// What the user is told, and how the user ends the search.
pub(crate) trait Overseer: Sync {
    fn is_stopped(&self) -> bool;

    /// Sees the smallest scenario so far, after another try.
    fn see(&self, best: &Scenario, tries: u64);
}

#[derive(Clone, Copy, PartialEq)]
enum Check {
    /// The number of an expectation.
    Expectation(usize),
    /// The name of one of `verify`'s.
    Audit(&'static str),
}

/// Pairs of names.
type Overlaps = BTreeSet<[String; 2]>;

/// Stops a run when it is told to, and notes the pairs that are put inside each other.
struct Watchdog<'a> {
    overseer: &'a dyn Overseer,
    overlaps: Overlaps,
}

impl<V: Vector> Observer<V> for Watchdog<'_> {
    fn see_events(&mut self, events: &[Event<V>]) {
        for event in events {
            if let EventKind::Enter { pair, initial: true, .. } = &event.kind {
                self.overlaps.insert([&pair.a, &pair.b].map(|party| party.name.to_string()));
            }
        }
    }

    fn see_tick(&mut self, _: &Simulation<V>) -> io::Result<()> {
        if self.overseer.is_stopped() {
            Err(io::Error::other("it was stopped before the first run had ended"))
        } else {
            Ok(())
        }
    }
}

fn failed_checks<V: Vector>(
    scenario: &Scenario,
    audits: bool,
    overseer: &dyn Overseer,
) -> Result<(Vec<Check>, Overlaps), Failure> {
    let mut watchdog = Watchdog { overseer, overlaps: Overlaps::new() };
    let failed = if audits {
        verify::<V>(scenario, &|| {}, &mut watchdog)?.failed_checks().map(Check::Audit).collect()
    } else {
        let mut simulation = scenario.simulation::<V>()?;
        let mut judge = Judge::new(scenario, &simulation);
        log::run(&mut simulation, scenario.ticks(), io::sink(), &mut [&mut judge, &mut watchdog])?;
        judge.first_failure().map(Check::Expectation).into_iter().collect()
    };
    Ok((failed, watchdog.overlaps))
}

/// The smallest form that was found, with its files relative to the scenario's folder; or `None` if nothing fails.
/// With `audits` the check is one of `verify`'s, and otherwise the first expectation that fails.
pub(crate) fn shrink(
    scenario: &Scenario,
    audits: bool,
    overseer: &dyn Overseer,
) -> Result<Option<(Sketch, Scenario)>, Failure> {
    let run = if scenario.dimensions() == 2 { failed_checks::<DVec2> } else { failed_checks::<DVec3> };
    let (failed, overlaps) = run(scenario, audits, overseer)?;
    let Some(&check) = failed.first() else { return Ok(None) };
    let mut best = scenario.sketch()?;
    best.set("golden", Some(Sketch::word(false)));
    let check = match (check, best.place_of("expect")) {
        (Check::Expectation(number), Some(expect)) => {
            best.at(&[expect]).edit(|all| *all = vec![all.swap_remove(number)]);
            Check::Expectation(0)
        }
        _ => {
            best.set("expect", None);
            check
        }
    };
    // A cut that puts one body inside another may fail too, but for a reason of its own.
    let fails = |it: &Scenario| {
        run(it, audits, overseer)
            .is_ok_and(|(failed, now)| failed.contains(&check) && now.is_subset(&overlaps))
    };
    let mut search = Search {
        best,
        loaded: scenario.clone(),
        folder: scenario.folder().into(),
        fails: &fails,
        overseer,
        tries: 0,
    };
    search.run()?;
    Ok(Some((search.best, search.loaded)))
}

struct Search<'a> {
    best: Sketch,
    loaded: Scenario,
    folder: PathBuf,
    fails: &'a dyn Fn(&Scenario) -> bool,
    overseer: &'a dyn Overseer,
    tries: u64,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Failure> {
        self.shorten();
        let list = if self.loaded.dimensions() == 2 {
            Scenario::with_members_listed::<DVec2>
        } else {
            Scenario::with_members_listed::<DVec3>
        };
        // Listed members keep their places when others go. If they behave otherwise, the swarms are only halved.
        let listed = list(&self.loaded, self.best.clone())?;
        self.attempt(|sketch| *sketch = listed);
        loop {
            let before = self.best.clone();
            for key in BODY_LISTS.into_iter().chain(DEPENDENT_LISTS) {
                self.best.place_of(key).into_iter().for_each(|place| self.thin_out(&[place]));
            }
            self.thin_out_tracks();
            self.shorten();
            self.drop_fields();
            if self.best == before {
                self.round_numbers();
            }
            if self.best == before {
                return Ok(());
            }
        }
    }

    /// Keeps a `change` if the check still fails.
    fn attempt(&mut self, change: impl FnOnce(&mut Sketch)) -> bool {
        if self.overseer.is_stopped() {
            return false;
        }
        let mut sketch = self.best.clone();
        change(&mut sketch);
        let failing = self.load(&mut sketch).filter(|scenario| (self.fails)(scenario));
        let is_kept = failing.map(|scenario| (self.best, self.loaded) = (sketch, scenario)).is_some();
        self.tries += 1;
        self.overseer.see(&self.loaded, self.tries);
        is_kept
    }

    /// Reads a sketch, less any entry that names a body which it no longer has.
    fn load(&self, sketch: &mut Sketch) -> Option<Scenario> {
        loop {
            let (text, places) = sketch.lines();
            let line = match Scenario::named(self.loaded.name().into(), text, self.folder.clone()) {
                Ok(scenario) => return Some(scenario),
                Err(error) => error.line()?,
            };
            let is_dependent = |[list, _]: &[usize; 2]| {
                DEPENDENT_LISTS.iter().any(|key| sketch.place_of(key) == Some(*list))
            };
            let [list, entry] = places.get(line - 1)?.filter(is_dependent)?;
            sketch.at(&[list]).edit(|entries| _ = entries.remove(entry));
        }
    }

    /// Finds the fewest ticks that fail, if all longer runs do.
    fn shorten(&mut self) {
        let mut passing = 0;
        while passing + 1 < self.loaded.ticks() {
            let middle = passing.midpoint(self.loaded.ticks());
            if !self.attempt(|sketch| sketch.set("ticks", Some(Sketch::word(middle)))) {
                passing = middle;
            }
        }
    }

    /// Drops as many entries of a list as it can.
    fn thin_out(&mut self, list: &[usize]) {
        let mut run = self.best.at(list).items().len();
        while run > 0 {
            let mut start = 0;
            while let left @ 1.. = self.best.at(list).items().len().saturating_sub(start) {
                if !self.attempt(|sketch| {
                    sketch.at(list).edit(|items| _ = items.drain(start..start + run.min(left)))
                }) {
                    start += run;
                }
            }
            run = if run == 1 { 0 } else { run.div_ceil(2) };
        }
    }

    fn thin_out_tracks(&mut self) {
        let Some(tracks) = self.best.place_of("tracks") else { return };
        for entry in 0..self.best.at(&[tracks]).items().len() {
            let ids = self.best.at(&[tracks, entry]).place_of("ids");
            ids.into_iter().for_each(|ids| self.thin_out(&[tracks, entry, ids]));
        }
    }

    /// Drops the fields of the scenario and of its bodies that do not matter, and halves the swarms that are left.
    fn drop_fields(&mut self) {
        let keys = |sketch: &Sketch| Vec::from_iter(sketch.items().iter().filter_map(|(key, _)| key.clone()));
        for key in
            keys(&self.best).into_iter().filter(|key| key == "seed" || !KEPT_FIELDS.contains(&key.as_str()))
        {
            self.attempt(|sketch| sketch.set(&key, None));
        }
        let Some(bodies) = self.best.place_of("bodies") else { return };
        for body in (0..self.best.at(&[bodies]).items().len()).map(|body| [bodies, body]) {
            for key in keys(self.best.at(&body)).into_iter().filter(|key| key != "name") {
                self.attempt(|sketch| sketch.at(&body).set(&key, None));
            }
            if let Some(swarm) = self.best.at(&body).place_of("swarm").map(|swarm| [bodies, body[1], swarm])
                && let Some(count) = self.best.at(&swarm).place_of("count")
                && let Some(count @ 2.0..) = self.best.at(&swarm).at(&[count]).as_number()
            {
                self.attempt(|sketch| {
                    sketch.at(&swarm).set("count", Some(Sketch::number((count / 2.0).floor())))
                });
            }
        }
    }

    /// Gives each number the fewest digits that it can have.
    fn round_numbers(&mut self) {
        let is_free =
            |(key, _): &(Option<String>, Sketch)| !KEPT_FIELDS.contains(&key.as_deref().unwrap_or_default());
        let mut waiting: Vec<Vec<usize>> = (0..)
            .zip(self.best.items())
            .filter(|(_, it)| is_free(it))
            .map(|(place, _)| vec![place])
            .collect();
        while let Some(places) = waiting.pop() {
            // A change may have cost a list some entries.
            let Some(value) =
                places.iter().try_fold(&self.best, |value, &place| Some(&value.items().get(place)?.1))
            else {
                continue;
            };
            waiting.extend((0..value.items().len()).map(|place| [&places[..], &[place]].concat()));
            let Some(number) = value.as_number() else { continue };
            let rounded = DIGITS
                .into_iter()
                .filter_map(|digits| format!("{number:.*e}", digits - 1).parse::<f64>().ok());
            rounded
                .take_while(|&it| it != number)
                .any(|it| self.attempt(|sketch| *sketch.at(&places) = Sketch::number(it)));
        }
    }
}
