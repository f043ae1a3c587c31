//! Delta debugging on a scenario's own text.
//!
//! Each list loses halves, then quarters, and so on down to single entries, and a cut stays if the run still fails.

use std::time::{Duration, Instant};

use glam::{DVec2, DVec3};

use super::Failure;
use crate::scenario::Scenario;
use crate::scenario::sketch::Sketch;

/// The lists whose entries name bodies, and go when those do.
const DEPENDENT_LISTS: [&str; 5] = ["joints", "script", "probes", "pairs", "near"];
const BODY_LISTS: [&str; 3] = ["bodies", "maps", "tracks"];

/// The fields that say what is being checked, or that rounding would only spoil.
const KEPT_FIELDS: [&str; 7] = ["expect", "dimensions", "start", "ticks", "seed", "version", "golden"];

/// The fields whose numbers pick rows, times, tiles, columns or corners. Rounded, they would pick others.
const KEY_FIELDS: [&str; 6] = ["where", "only", "ids", "columns", "triangles", "time_scale"];

/// The lists inside each entry of another, which choose some of a file's bodies.
const INNER_LISTS: [[&str; 2]; 2] = [["tracks", "ids"], ["maps", "layers"]];

/// The numbers of significant digits that are tried, in turn.
const DIGITS: [usize; 6] = [1, 2, 3, 4, 6, 9];

pub(super) struct Search<'a> {
    pub best: Sketch,
    pub loaded: Scenario,
    /// Runs a candidate that took so long to load. One that fails is the new best.
    pub fails: &'a mut dyn FnMut(&Sketch, &Scenario, Duration) -> bool,
}

impl Search<'_> {
    pub fn run(mut self) -> Result<(), Failure> {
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
            INNER_LISTS.into_iter().for_each(|keys| self.thin_out_inner(keys));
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
        let (mut sketch, started) = (self.best.clone(), Instant::now());
        change(&mut sketch);
        let failing =
            self.load(&mut sketch).filter(|scenario| (self.fails)(&sketch, scenario, started.elapsed()));
        failing.map(|scenario| (self.best, self.loaded) = (sketch, scenario)).is_some()
    }

    /// Reads a sketch, less any entry that names a body which it no longer has.
    fn load(&self, sketch: &mut Sketch) -> Option<Scenario> {
        loop {
            let (text, places) = sketch.lines();
            let line = match self.loaded.with_text(text) {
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

    fn thin_out_inner(&mut self, [outer, inner]: [&str; 2]) {
        let Some(outer) = self.best.place_of(outer) else { return };
        for entry in 0..self.best.at(&[outer]).items().len() {
            let inner = self.best.at(&[outer, entry]).place_of(inner);
            inner.into_iter().for_each(|inner| self.thin_out(&[outer, entry, inner]));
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
        let is_free = |(key, _): &(Option<String>, Sketch)| {
            key.as_deref().is_none_or(|key| !KEPT_FIELDS.contains(&key) && !KEY_FIELDS.contains(&key))
        };
        let mut waiting: Vec<Vec<usize>> = vec![Vec::new()];
        while let Some(places) = waiting.pop() {
            // A change may have cost a list some entries.
            let Some(value) =
                places.iter().try_fold(&self.best, |value, &place| Some(&value.items().get(place)?.1))
            else {
                continue;
            };
            let free = (0..).zip(value.items()).filter(|(_, item)| is_free(item));
            waiting.extend(free.map(|(place, _)| [&places[..], &[place]].concat()));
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
