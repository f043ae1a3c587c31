//! `Inside`: bodies stay in a box, along their whole paths.

use std::collections::BTreeSet;
use std::io;

use glam::DVec3;
use hecs::Entity;
use rustc_hash::FxHashMap;

use super::excursion::Excursion;
use super::{DIGITS, Finding, Keep, Shortfall};
use crate::dynamics::state::Clock;
use crate::files::{printable, rounded, rounded_vector};
use crate::geometry::{Aabb, Vector, VectorExt};
use crate::log::Observer;
use crate::sim::{Followed, Leg, LegStart, Name, Pattern, PatternMap, Simulation};

/// Significant digits of the time of an escape: all but those that the allowance for rounding changes.
const TIME_DIGITS: usize = 6;

/// Every `Inside` of a run. However many there are, a body costs one test for each leg of its path.
#[derive(Default)]
pub(super) struct Fences<V: Vector> {
    pens: PatternMap<Pen<V>>,
    unbroken: usize,
    /// By entity number.
    inmates: Vec<Option<Inmate<V>>>,
    /// By the expectation's number, and then by body.
    escapes: FxHashMap<usize, FxHashMap<Name, Escape<V>>>,
    /// Unless all findings are kept, a fence is looked at only until it is broken.
    keep: Keep,
}

#[derive(Clone)]
struct Inmate<V> {
    entity: Entity,
    name: Name,
    /// A box in which it breaks no fence.
    leeway: Aabb<V>,
}

/// A body's first moment outside a fence.
struct Escape<V> {
    time: f64,
    tick: u64,
    position: V,
}

/// The unbroken fences around the bodies of one pattern.
struct Pen<V> {
    /// Each with its expectation's number.
    fences: Vec<(usize, Aabb<V>)>,
    /// What they all enclose.
    shared: Aabb<V>,
}

impl<V: Vector> Default for Pen<V> {
    fn default() -> Self {
        Self { fences: Vec::new(), shared: shared([]) }
    }
}

impl<V: Vector> Fences<V> {
    pub fn new(keep: Keep) -> Self {
        Self { keep, ..Self::default() }
    }

    /// Adds the expectation of this `number`, before the run.
    pub fn add(&mut self, number: usize, bodies: &Pattern, bounds: &Aabb<DVec3>) {
        let (pen, bounds) = (self.pens.entry(bodies), in_space(bounds));
        pen.fences.push((number, bounds));
        pen.shared = shared([pen.shared, bounds]);
        self.unbroken += 1;
    }

    pub fn judge(&self, number: usize, bodies: &Pattern, bounds: &Aabb<DVec3>) -> Option<Shortfall> {
        let mut escapes = Vec::from_iter(self.escapes.get(&number)?);
        escapes.sort_by(|a, b| a.1.time.total_cmp(&b.1.time).then(a.0.cmp(b.0)));
        let findings = Vec::from_iter(
            escapes.iter().map(|(name, it)| Finding::new("outside", [name], it.time).at([it.position])),
        );
        let (name, Escape { time, tick, position }) = escapes.first()?;
        let (name, place) = (name.to_string(), rounded_vector(position.components(), DIGITS));
        let (name, time) = (printable(&name), rounded(*time, TIME_DIGITS));
        let evidence =
            Some(format!("`{name}` left it by the end of tick {tick}, at {place} at time {time}."));
        let Aabb { min, max } = in_space::<V>(bounds);
        let [min, max] = [min, max].map(|corner| rounded_vector(corner.components(), DIGITS));
        Some(Shortfall {
            headline: format!("wanted `{bodies}` to stay inside {min} to {max}"),
            evidence,
            findings,
        })
    }

    /// Has a simulation record what the fences need, once all have been added.
    pub fn begin(&mut self, simulation: &mut Simulation<V>) {
        if self.unbroken == 0 {
            return;
        }
        simulation.follow_known_bodies(Followed::Moving);
        let (time, tick) = (simulation.time(), simulation.tick());
        for body in simulation.bodies() {
            // In a run that is under way, a body that stands still has no more legs.
            if tick > 0 {
                let outside =
                    |fence: &Aabb<V>| (!fence.contains(body.position)).then_some((time, body.position));
                self.inspect(&body.name, tick + 1, outside);
            }
            self.admit(body.entity, body.name);
        }
    }

    fn admit(&mut self, entity: Entity, name: Name) {
        let (slot, leeway) = (entity.id() as usize, self.leeway_of(&name));
        self.inmates.resize(self.inmates.len().max(slot + 1), None);
        self.inmates[slot] = Some(Inmate { entity, name, leeway });
    }

    fn inmate(&self, entity: Entity) -> Option<&Inmate<V>> {
        self.inmates.get(entity.id() as usize)?.as_ref().filter(|inmate| inmate.entity == entity)
    }

    /// What all the unbroken fences of a body enclose.
    fn leeway_of(&self, name: &Name) -> Aabb<V> {
        shared(self.pens.matching(name).into_iter().map(|pattern| self.pens[pattern].shared))
    }

    /// Notes each fence of a body that it is `outside`, at a time and a place, unless it has been before.
    fn inspect(&mut self, name: &Name, tick: u64, outside: impl Fn(&Aabb<V>) -> Option<(f64, V)>) {
        for pattern in self.pens.matching(name) {
            for (number, fence) in &self.pens[pattern].fences {
                let Some((time, position)) = outside(fence) else { continue };
                self.escapes.entry(*number).or_default().entry(name.clone()).or_insert(Escape {
                    time,
                    tick,
                    position,
                });
            }
        }
    }

    fn follow(&mut self, excursion: &Excursion<'_, V>, tick: u64) {
        let (body, bounds) = (excursion.leg.body, excursion.bounds());
        let may_leave = |it: &&Inmate<V>| !(it.leeway.contains(bounds.min) && it.leeway.contains(bounds.max));
        let Some(name) = self.inmate(body).filter(may_leave).map(|it| it.name.clone()) else { return };
        self.inspect(&name, tick, |fence| {
            excursion.first_outside(fence).map(|(time, position)| (excursion.leg.time + time, position))
        });
        // Its leeway may have been that of a fence which is broken by now.
        self.admit(body, name);
    }

    /// Stops looking at the fences that have been broken.
    fn retire(&mut self, tick: u64) {
        let names = self
            .escapes
            .values()
            .filter_map(|all| all.iter().next())
            .filter(|it| it.1.tick == tick)
            .map(|it| it.0);
        for pattern in BTreeSet::from_iter(names.flat_map(|name| self.pens.matching(name))) {
            let pen = &mut self.pens[pattern];
            self.unbroken -=
                pen.fences.extract_if(.., |(number, _)| self.escapes.contains_key(number)).count();
            pen.shared = shared(pen.fences.iter().map(|&(_, bounds)| bounds));
        }
    }
}

impl<V: Vector> Observer<V> for Fences<V> {
    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        if self.unbroken == 0 {
            return Ok(());
        }
        let (tick, legs) = (simulation.tick(), simulation.legs());
        let time_noise = Clock { ticks: tick - 1, dt: simulation.settings().dt }.noise();
        let spawned = simulation.spawned().iter();
        let mut newcomers =
            FxHashMap::from_iter(spawned.filter_map(|(it, body)| Some((*it, body.name.as_ref()?))));
        // Those that come before the tick's own are of edits, and last no time.
        let legs = &legs[legs.iter().position(|leg| leg.start == LegStart::Tick).unwrap_or(0)..];
        for (leg, next) in legs.iter().zip(successors(legs)) {
            newcomers.remove(&leg.body).into_iter().for_each(|name| self.admit(leg.body, name.clone()));
            let duration = next.map_or(simulation.time(), |next| next.time) - leg.time;
            // A body is not where it is put, if at that same instant it is put elsewhere.
            let is_replaced = duration == 0.0 && next.is_some_and(|next| next.start != LegStart::Gone);
            if leg.start != LegStart::Gone && !is_replaced {
                self.follow(&Excursion { leg, duration, time_noise }, tick);
            }
        }
        if self.keep == Keep::First {
            self.retire(tick);
        }
        Ok(())
    }
}

/// For each of a tick's legs, the next of the same body.
fn successors<V>(legs: &[Leg<V>]) -> Vec<Option<&Leg<V>>> {
    let (mut later, mut successors) = (FxHashMap::<Entity, &Leg<V>>::default(), vec![None; legs.len()]);
    for (leg, successor) in legs.iter().zip(&mut successors).rev() {
        // Most bodies have only their first, which need not be remembered.
        *successor = match leg.start {
            LegStart::Tick => later.get(&leg.body).copied(),
            _ => later.insert(leg.body, leg),
        };
    }
    successors
}

fn in_space<V: Vector>(bounds: &Aabb<DVec3>) -> Aabb<V> {
    Aabb::new(V::from_3d(bounds.min), V::from_3d(bounds.max))
}

/// What all of `boxes` enclose; with none, everything.
fn shared<V: Vector>(boxes: impl IntoIterator<Item = Aabb<V>>) -> Aabb<V> {
    let everything = Aabb::new(V::splat(f64::NEG_INFINITY), V::splat(f64::INFINITY));
    boxes
        .into_iter()
        .fold(everything, |all, next| Aabb::new(all.min.upper(next.min), all.max.lower(next.max)))
}
