//! Expectations that hold whatever the bodies do, and so check nothing.
//!
//! Layers play no part. That two bodies ignore each other is a fair thing to expect.

use smallvec::SmallVec;

use super::doubts::Warnings;
use super::expectation::{Claim, EventName, Expectation, Selector};
use super::model::Model;
use super::names::{members_outline, outline};
use crate::geometry::Vector;
use crate::sim::{Joint, JointKind, Kind, Name, OnHit, Pattern, PatternMap, WALL_NAMES};

pub(super) fn warn_of_foregone<V: Vector>(all: &[Expectation], model: &Model<V>, warnings: &mut Warnings) {
    let forbidden = |claim: &Claim| match claim {
        Claim::Clearance(vigil) => {
            let [a, b] = vigil.sides.clone().map(Some);
            Some(Selector { event: None, a, b, min_impulse: None })
        }
        claim => claim.capped().cloned(),
    };
    let mut casts = Casts::of(Vec::from_iter(all.iter().filter_map(|it| forbidden(&it.claim))).iter(), model);
    let has_dynamic = model.entries.iter().any(|entry| entry.body.kind == Kind::Dynamic);
    for Expectation { place, claim } in all {
        let reason = match claim {
            Claim::Count { allowed, .. } if *allowed == (0..=u64::MAX) => {
                Some(("every count is at least 0", "raise `at_least`, or give `at_most`"))
            }
            Claim::Energy { .. } if !has_dynamic => {
                Some(("no body is dynamic", "only dynamic bodies have energy"))
            }
            _ => forbidden(claim)
                .and_then(|events| why_never(&events, claim.banned_hits().is_some(), &mut casts, model)),
        };
        if let Some((cause, help)) = reason {
            warnings.add(|| place.fault(format!("this expectation cannot fail: {cause}")).help(help));
        }
    }
}

/// Why there can be no such events, and some advice.
fn why_never<V>(
    events: &Selector,
    bans_hits: bool,
    casts: &mut Casts,
    model: &Model<V>,
) -> Option<(&'static str, &'static str)> {
    let [a, b] = sides(events).map(|pattern| casts.get(&pattern));
    let any_pair = |test: fn(Role, Role) -> bool| {
        a.iter().any(|a| b.iter().any(|b| a.is_other_than(b) && test(a.role, b.role)))
    };
    let has_dynamic = |cast: &Cast| cast.iter().any(|player| player.role.kind == Kind::Dynamic);
    let is_named = |name: &Name| events.a.as_ref().is_none_or(|pattern| pattern.matches(name));
    let any_joint =
        |test: fn(&Joint<V>) -> bool| model.joints.iter().any(|it| test(&it.joint) && is_named(&it.name));
    match events.event {
        Some(EventName::Probe) => {
            model.probes.is_empty().then_some(("there is no probe", "add one to `probes`"))
        }
        Some(EventName::Near) if model.near.is_empty() => {
            Some(("nothing is watched", "add an entry to `near`"))
        }
        Some(EventName::Stop) => {
            (!any_joint(|it| it.limits.is_some() || matches!(it.kind, JointKind::Rope { .. })))
                .then_some(("no such joint can stop", "a `stop` takes a rope, or a joint with `limits`"))
        }
        Some(EventName::Break) => (!any_joint(|it| it.breaking_force.or(it.breaking_impulse).is_some()))
            .then_some(("no such joint can break", "give one a `breaks_at`")),
        Some(EventName::Despawn) => {
            (!model.settings.pairs.iter().any(|rule| rule.on_hit.is_some_and(|it| it != OnHit::Stick)))
                .then_some(("no rule removes a body", "only an `on_hit` logs a `despawn`"))
        }
        Some(EventName::Note) => Some(("a scenario has no notes", "a program's systems emit them")),
        Some(EventName::Jam) => (!has_dynamic(&a) || !has_dynamic(&b))
            .then_some(("these bodies cannot jam", "a `jam` names only dynamic bodies")),
        _ if !any_pair(Role::meets) => Some((
            "no two of these bodies can have an event",
            "two static bodies never have one, and the arena's walls are static",
        )),
        _ if bans_hits && any_pair(|a, b| a.meets(b) && !a.is_sensor && !b.is_sensor) => None,
        Some(EventName::Hit | EventName::Rest | EventName::Leave) if !any_pair(Role::pushes) => Some((
            "these bodies can only `enter` and `exit` each other",
            "a `hit` or a `rest` takes two solids, one of them dynamic; leave `event` out to mean any contact",
        )),
        _ => None,
    }
}

fn sides(events: &Selector) -> [Pattern; 2] {
    [&events.a, &events.b].map(|side| side.clone().unwrap_or_else(|| "*".into()))
}

/// What decides the kinds of event that a body can have.
#[derive(Clone, Copy, PartialEq)]
struct Role {
    kind: Kind,
    is_sensor: bool,
}

impl Role {
    fn pushes(self, other: Self) -> bool {
        !self.is_sensor && !other.is_sensor && (self.kind == Kind::Dynamic || other.kind == Kind::Dynamic)
    }

    fn meets(self, other: Self) -> bool {
        self.kind != Kind::Static || other.kind != Kind::Static
    }
}

#[derive(Clone, Copy)]
struct Player {
    role: Role,
    /// The number of its entry, if that makes just one body.
    single: Option<usize>,
}

impl Player {
    fn is_other_than(&self, other: &Self) -> bool {
        self.single.is_none() || self.single != other.single
    }
}

/// Some of a pattern's bodies: up to two in each role, which is enough to make every kind of pair.
type Cast = SmallVec<[Player; 2]>;

/// The cast of each of some patterns. It may hold swarms that the pattern does not match, but lacks none.
#[derive(Default)]
struct Casts {
    exact: PatternMap<Cast>,
    by_outline: PatternMap<Cast>,
}

impl Casts {
    fn of<'a, V: Vector>(selectors: impl Iterator<Item = &'a Selector>, model: &Model<V>) -> Self {
        let mut casts = Self::default();
        for pattern in selectors.flat_map(sides) {
            casts.exact.insert(&pattern);
            casts.by_outline.insert(&outline(&pattern));
        }
        for (number, entry) in model.entries.iter().enumerate() {
            let role = Role { kind: entry.body.kind, is_sensor: entry.body.sensor.is_some() };
            let player = Player { role, single: (entry.count() == 1).then_some(number) };
            enlist(&mut casts.exact, &entry.name, player);
            if entry.swarm.is_some() {
                enlist(&mut casts.by_outline, &members_outline(&entry.name), player);
            }
        }
        let wall = Player { role: Role { kind: Kind::Static, is_sensor: false }, single: None };
        for &name in &WALL_NAMES[..model.settings.arena.map_or(0, |_| 2 * V::DIM)] {
            enlist(&mut casts.exact, &name.into(), wall);
        }
        casts
    }

    fn get(&mut self, pattern: &Pattern) -> Cast {
        self.exact.entry(pattern).iter().chain(&*self.by_outline.entry(&outline(pattern))).copied().collect()
    }
}

fn enlist(casts: &mut PatternMap<Cast>, name: &Name, player: Player) {
    for number in casts.matching(name) {
        if casts[number].iter().filter(|known| known.role == player.role).count() < 2 {
            casts[number].push(player);
        }
    }
}
