//! Watching the gaps between bodies. It reads each tick's legs once that is over, and so changes no motion.

mod members;
mod overlap;

use std::any::Any;
use std::sync::Arc;

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::report::Report;
use super::scene::Scene;
use super::{Event, EventKind, Pair, Pattern};
use crate::dynamics::state::Clock;
use crate::geometry::{PairQuery, Vector, closest, first_closer, first_farther};
use members::Members;
pub(crate) use overlap::{Depths, Finding, FindingKind};
use overlap::{Overlap, Sweep};

/// A watch for the spells in which two bodies are nearer than `within`.
#[derive(Clone, Debug)]
pub(crate) struct Vigil {
    pub sides: [Pattern; 2],
    pub within: f64,
    /// Whether its spells are events.
    pub is_logged: bool,
    /// In time order, and all as long.
    pub inquiries: Vec<Inquiry>,
    /// With these it follows overlaps, and has findings in place of spells.
    pub depths: Option<Depths>,
}

/// Whether two bodies come `within` a distance during a `span` of the run.
#[derive(Clone, Debug)]
pub(crate) struct Inquiry {
    pub names: [Arc<str>; 2],
    pub span: [f64; 2],
    pub within: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Spell<V> {
    pub vigil: Arc<Vigil>,
    pub pair: Pair,
    pub since: f64,
    pub until: f64,
    /// The least, the first time of it, and the nearest points then.
    pub gap: f64,
    pub closest: f64,
    pub points: [V; 2],
}

impl<V: Vector> Spell<V> {
    pub(super) fn event(&self, tick: u64) -> Option<Event<V>> {
        let Self { since, gap, closest, points, .. } = *self;
        let kind = || EventKind::Near { pair: self.pair.clone(), since, gap, closest, points };
        self.vigil.is_logged.then(|| Event { tick, time: self.until, kind: kind() })
    }
}

/// A vigil's number, and a pair.
type Key = (usize, [Entity; 2]);

#[derive(Clone, Default)]
pub(crate) struct Vigils<V> {
    all: Vec<Arc<Vigil>>,
    members: Members<V>,
    open: FxHashMap<Key, Spell<V>>,
    overlaps: FxHashMap<Key, Overlap<V>>,
    /// Of the last tick.
    pub findings: Vec<Finding>,
    /// The `Scenario` that the simulation was built from, for whoever judges it. This layer cannot name the type.
    pub origin: Option<Arc<dyn Any + Send + Sync>>,
}

impl<V: Vector> Vigils<V> {
    pub fn add(&mut self, vigil: Arc<Vigil>) {
        self.all.push(vigil);
        self.members = Members::default();
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The spells that have yet to end, as if they ended now.
    pub fn open(&self) -> Vec<Spell<V>> {
        in_order(self.open.iter().map(|(key, spell)| (*key, spell.clone())).collect())
    }

    /// Notes how the bodies move as a tick begins.
    pub(super) fn begin_tick(&mut self, scene: &mut Scene<V>) {
        if !self.is_empty() {
            scene.core.journal.legs.get_or_insert_default();
            self.members.begin_tick(scene, &self.all);
        }
    }

    /// Adds the spells that have ended in the tick to its `report`.
    pub(super) fn end_tick(&mut self, scene: &Scene<V>, report: &mut Report<V>) {
        if self.is_empty() {
            return;
        }
        let (clock, mut before, mut ended) =
            (&scene.core.state.clock, std::mem::take(&mut self.open), Vec::new());
        let mut overlaps = std::mem::take(&mut self.overlaps);
        self.findings.clear();
        self.members.add_legs(scene, &report.legs);
        for (number, vigil) in self.all.iter().enumerate() {
            for members in self.members.pairs(scene, number, vigil.within) {
                let [a, b] = members.map(|member| scene.registry.of(self.members.id(member)));
                let key = (number, [a.entity, b.entity]);
                let pair = || Pair { a: a.party(), b: b.party() };
                if let Some(depths) = vigil.depths {
                    let bodies = members.map(|member| &scene.core.state.bodies[self.members.id(member)]);
                    let mut overlap = overlaps.remove(&key).unwrap_or_default();
                    let mut find = |time, kind| {
                        self.findings.push(Finding { vigil: vigil.clone(), pair: pair(), time, kind })
                    };
                    self.members.for_stretches(scene, members, [0.0, clock.dt], |from, query, moving| {
                        Sweep::new(query, depths, bodies, moving, clock.since_run_began(from))
                            .run(&mut overlap, &mut find)
                    });
                    self.overlaps.extend((!overlap.is_empty()).then_some((key, overlap)));
                    continue;
                }
                let mut trail = Trail { vigil, clock, spell: before.remove(&key), ended: Vec::new() };
                self.members.for_stretches(scene, members, [0.0, clock.dt], |from, query, _| {
                    trail.follow(from, query, pair)
                });
                ended.extend(trail.ended.into_iter().map(|spell| (key, spell)));
                match trail.spell {
                    Some(spell) if self.members.are_present(scene, members) => {
                        _ = self.open.insert(key, spell)
                    }
                    gone => ended.extend(gone.map(|spell| (key, spell))),
                }
            }
            report.answers.extend(self.answers(scene, vigil).map(|inquiry| (vigil.clone(), inquiry)));
        }
        // The others were parted by an edit.
        report.spells = in_order(ended.into_iter().chain(before).collect());
        let mut logged: Vec<Event<V>> =
            report.spells.iter().filter_map(|it| it.event(clock.ticks + 1)).collect();
        logged.dedup();
        report.events.append(&mut logged);
        report.events.sort_by(|a, b| a.time.total_cmp(&b.time));
    }

    /// The numbers of the inquiries that this tick bears out.
    fn answers(&self, scene: &Scene<V>, vigil: &Vigil) -> impl Iterator<Item = usize> {
        let (clock, all) = (&scene.core.state.clock, &vigil.inquiries);
        let current = all.partition_point(|it| it.span[1] < clock.start())
            ..all.partition_point(|it| it.span[0] <= clock.end());
        current.filter(move |&number| {
            let (Inquiry { names, span, within }, mut holds) = (&all[number], false);
            if let [Some(a), Some(b)] = names.each_ref().map(|name| self.members.called(name)) {
                let span = span.map(|time| (time - clock.start()).clamp(0.0, clock.dt));
                self.members.for_stretches(scene, [a, b], span, |_, query, _| {
                    holds = holds || first_closer(&query, within + query.rounding.clearance()).is_some();
                });
            }
            holds
        })
    }
}

fn in_order<V>(mut spells: Vec<(Key, Spell<V>)>) -> Vec<Spell<V>> {
    spells.sort_by(|(a_key, a), (b_key, b)| {
        let by_name =
            (&a.pair.a.name, &a.pair.b.name, a_key.0).cmp(&(&b.pair.a.name, &b.pair.b.name, b_key.0));
        a.until.total_cmp(&b.until).then(by_name)
    });
    spells.into_iter().map(|(_, spell)| spell).collect()
}

/// One pair through one tick.
struct Trail<'a, V> {
    vigil: &'a Arc<Vigil>,
    clock: &'a Clock,
    spell: Option<Spell<V>>,
    ended: Vec<Spell<V>>,
}

impl<V: Vector> Trail<'_, V> {
    /// Takes in a stretch in which neither body changes its motion. It begins at `now` in the tick.
    fn follow(&mut self, mut now: f64, mut query: PairQuery<'_, V>, pair: impl Fn() -> Pair) {
        let (within, clock) = (self.vigil.within, self.clock);
        loop {
            let mut spell = match self.spell.take() {
                Some(spell) => spell,
                None => {
                    let Some(wait) = first_closer(&query, within) else { return };
                    (now, query) = (now + wait, query.after(wait));
                    let (vigil, since) = (self.vigil.clone(), clock.since_run_began(now));
                    let points = [query.origin(); 2];
                    Spell { vigil, pair: pair(), since, until: since, gap: within, closest: since, points }
                }
            };
            let exit = first_farther(&query, within);
            let mut during = query;
            during.duration = exit.unwrap_or(query.duration);
            if let Some([gap, time]) = (spell.gap > 0.0).then(|| closest(&during, spell.gap)).flatten() {
                let then = query.after(time);
                let points = then
                    .distance(0.0, f64::INFINITY)
                    .map(|(subshape, found)| then.nearest_points(subshape, found));
                (spell.gap, spell.closest, spell.points) =
                    (gap, clock.since_run_began(now + time), points.unwrap_or(spell.points));
            }
            spell.until = clock.since_run_began(now + during.duration);
            let Some(exit) = exit else { return self.spell = Some(spell) };
            self.ended.push(spell);
            // Time must go on, even where rounding blurs the exit.
            let out = exit + query.rounding.clearance() / query.top_speed();
            if out >= query.duration {
                return;
            }
            (now, query) = (now + out, query.after(out));
        }
    }
}
