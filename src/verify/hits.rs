//! Each hit keeps momentum, and gives back the energy that restitution and friction allow.

use hecs::Entity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Finding;
use super::blow::Blow;
use super::couple::Couple;
use super::links::{Links, Open};
use super::report::Faults;
use super::rules::has_gone;
use super::scene::Scene;
use super::touch::Touch;
use crate::actors::{Actor, Actors};
use crate::files::{counted, rounded};
use crate::geometry::Vector;
use crate::sim::{Event, EventKind, Kind, Leg, LegStart, OnHit, Pair};

/// The error of a hit's arithmetic, as a share of the speeds that go into it.
pub(super) const ROUNDING: f64 = 1e-11;

/// The same for a solve of lasting contacts, which over a curve is not taken to rounding.
const WHOLE_ERROR: f64 = 1e-2;

/// Below this speed, squares underflow and lengths lose their digits.
const LEAST_SPEED: f64 = 1e-150;

/// The error of a velocity that gravity has all but cancelled, as a share of what a tick adds to it.
const CANCELLATION: f64 = 64.0 * f64::EPSILON;

/// Significant digits of a number in a fault.
pub(super) const DIGITS: usize = 12;

#[derive(Default)]
pub(super) struct Hits {
    count: u64,
    faults: Faults,
}

/// What a tick's legs say about the bodies in one hit.
struct Motions<'a, V> {
    /// The legs that the hit began.
    pushed: &'a [Leg<V>],
    /// Those with which joints answered it.
    reactions: &'a [Leg<V>],
    /// Every kinematic body's leg at that moment.
    kinematic: &'a FxHashMap<Entity, &'a Leg<V>>,
    shared: &'a Shared<V>,
}

/// For each set of hits that were solved together, by the first's number: each body's first and last leg in them.
type Shared<V> = FxHashMap<(u32, Entity), [Leg<V>; 2]>;

/// One body's part in a hit.
pub(super) struct Side<'a, V> {
    pub actor: &'a Actor<V>,
    /// Its velocities, with what its surface adds.
    pub before: V,
    pub after: V,
    /// The leg that the hit began, or that a kinematic body is on.
    pub leg: Option<Leg<V>>,
    pub is_pushed: bool,
    /// If the hit was solved together with others, or with joints: its first and last leg in them all.
    pub shared: Option<[Leg<V>; 2]>,
}

/// A hit as the log tells it, and the bodies as their legs do.
pub(super) struct Hit<'a, V> {
    pub sides: [Side<'a, V>; 2],
    pub point: V,
    pub normal: V,
    pub speed: f64,
    /// What the two exchange before their supports answer, unless nothing shows that.
    pub impulse: f64,
    pub is_impulse_known: bool,
    /// The pair's own, or zero if the bounce was cut to end a collapse.
    pub restitution: f64,
    pub friction: f64,
    /// The error that a speed may have, however slow it is.
    pub least_noise: f64,
    /// Whether the pair was in a `rest`, or stuck, at some time in the tick, which excuses it from bouncing.
    pub rests: bool,
}

impl Hits {
    pub fn see<V: Vector>(&mut self, scene: &Scene<'_, V>, actors: &Actors<V>, links: &Links) {
        let Scene { tick, laws, .. } = *scene;
        let held: FxHashSet<Entity> = tick.held().collect();
        let least_noise = LEAST_SPEED + CANCELLATION * laws.gravity().length() * laws.dt();
        let (mut kinematic, mut partners) = (FxHashMap::default(), FxHashMap::<Entity, u32>::default());
        let touches = tick.hits().map(|pair| [pair.a.entity, pair.b.entity]).chain(links.pairs());
        if links.pairs().next().is_some() {
            touches.flatten().for_each(|body| *partners.entry(body).or_default() += 1);
        }
        let mut runs = tick.legs.chunk_by(|a, b| a.start == b.start).peekable();
        let hits = tick.events.iter().filter(|event| matches!(event.kind, EventKind::Hit { .. }));
        let broken = times_of_breaks(scene);
        let (shared, reactions) = (Motions::shared(&tick.legs), Motions::reactions(&tick.legs));
        for (number, event) in (0..).zip(hits) {
            let EventKind::Hit { ref pair, point, normal, speed, impulse, collapsed, .. } = event.kind else {
                continue;
            };
            while let Some(run) = runs.next_if(|run| number_of(&run[0]).is_none_or(|known| known < number)) {
                let moving = run.iter().filter(|leg| is_kinematic(actors, leg.body));
                kinematic.extend(moving.map(|leg| (leg.body, leg)));
            }
            let pushed = runs.next_if(|run| number_of(&run[0]) == Some(number)).unwrap_or_default();
            let is_jointed =
                [&pair.a, &pair.b].iter().any(|it| scene.track(it.entity).is_some_and(|it| it.is_jointed()));
            let reactions = reactions.get(&number).copied().unwrap_or_default();
            let Some(sides) = Motions { pushed, reactions, kinematic: &kinematic, shared: &shared }
                .sides(pair, normal, actors)
            else {
                continue;
            };

            let entities = [pair.a.entity, pair.b.entity];
            let rests = links.states(entities).iter().any(|state| state.1 != Open::Nothing);
            let parties = sides.each_ref().map(|side| side.actor);

            // A break cuts short all the hits of its instant, which `rules` checks.
            if broken.contains(&event.time) {
                continue;
            }
            let restitution =
                if collapsed || laws.rules(parties).any(|rule| rule.on_hit == Some(OnHit::Stick)) {
                    0.0
                } else {
                    laws.restitution(parties)
                };
            let friction = laws.friction(parties);
            let (logged, own) = (
                impulse,
                sides.iter().zip([-normal, normal]).find_map(|(side, way)| side.impulse_along(way)),
            );
            // What the supports of a pair that rests then make it exchange is logged too.
            let (impulse, is_impulse_known) =
                if rests { (own.unwrap_or(logged), own.is_some()) } else { (logged, true) };
            let hit = Hit {
                sides,
                point,
                normal,
                speed,
                impulse,
                is_impulse_known,
                restitution,
                friction,
                least_noise,
                rests,
            };
            let held = entities.map(|entity| held.contains(&entity));
            let check_whole = |()| hit.check_whole_impulse(logged, entities, event.time, scene, &partners);
            let check_motion = |()| match parties.iter().any(|actor| actor.can_turn()) || is_jointed {
                true => hit.check_turning(entities, event.time, scene, links).unwrap_or(Ok(())),
                false => hit.check_balance(),
            };
            if let Err(what) = hit.check_pushed(held).and_then(check_motion).and_then(check_whole) {
                self.faults.add_for_pair(tick.number, event.time, [&pair.a.name, &pair.b.name], what);
            }
            self.count += 1;
        }
    }

    pub fn finish(self) -> Finding {
        let checked = format!("momentum, energy and friction in {}", counted(self.count, "hit"));
        Finding { check: "hits", checked, skipped: None, faults: self.faults }
    }
}

/// When a hit has broken a body in the tick.
fn times_of_breaks<V: Vector>(scene: &Scene<'_, V>) -> Vec<f64> {
    let breaks = |event: &&Event<V>| {
        let tracks = event.pair().and_then(|pair| scene.pair([pair.a.entity, pair.b.entity]));
        tracks.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).any(|[own, other]| {
            let rule = || scene.laws.rule_for(own.actor, other.actor).and_then(|found| found.1.on_hit);
            has_gone(scene, own.entity, event.time) && matches!(rule(), Some(OnHit::Break { .. }))
        })
    };
    let hits = scene.tick.events.iter().filter(|event| matches!(event.kind, EventKind::Hit { .. }));
    hits.filter(breaks).map(|event| event.time).collect()
}

fn number_of<V>(leg: &Leg<V>) -> Option<u32> {
    if let LegStart::Hit { number, .. } = leg.start { Some(number) } else { None }
}

/// The first of the hits that a leg's was solved together with, if there were others.
fn first_of_set<V>(leg: &Leg<V>) -> Option<u32> {
    let LegStart::Hit { together: [first, end], .. } = leg.start else { return None };
    (end > first + 1).then_some(first)
}

fn is_kinematic<V: Vector>(actors: &Actors<V>, entity: Entity) -> bool {
    actors.get(entity).is_some_and(|actor| actor.body.kind == Kind::Kinematic)
}

impl<V: Vector> Motions<'_, V> {
    fn shared(legs: &[Leg<V>]) -> Shared<V> {
        let mut shared = Shared::default();
        for (first, leg) in legs.iter().filter_map(|leg| Some((first_of_set(leg)?, *leg))) {
            shared.entry((first, leg.body)).or_insert([leg; 2])[1] = leg;
        }
        shared
    }

    /// By the number of each hit that has any, the legs with which joints answered it.
    fn reactions(legs: &[Leg<V>]) -> FxHashMap<u32, &[Leg<V>]> {
        let runs = || legs.chunk_by(|a, b| a.start == b.start);
        let answers = runs()
            .zip(runs().skip(1))
            .filter(|(hit, next)| next[0].start == LegStart::Joint && next[0].time == hit[0].time);
        let numbers = |leg: &Leg<V>| {
            if let LegStart::Hit { together: [first, end], .. } = leg.start { first..end } else { 0..0 }
        };
        answers.flat_map(|(hit, next)| numbers(&hit[0]).map(move |number| (number, next))).collect()
    }

    fn sides<'a>(&self, pair: &Pair, normal: V, actors: &'a Actors<V>) -> Option<[Side<'a, V>; 2]> {
        let side = |entity: Entity| {
            let leg = self.pushed.iter().find(|leg| leg.body == entity);
            let driven = self.kinematic.get(&entity).copied();
            let steady = driven.map_or(V::ZERO, |leg| leg.path.velocity);
            let (before, after) = leg.map_or((steady, steady), |leg| (leg.before, leg.path.velocity));
            let shared =
                leg.and_then(first_of_set).and_then(|first| self.shared.get(&(first, entity))).copied();
            let reaction = leg.zip(self.reactions.iter().find(|leg| leg.body == entity));
            let shared =
                reaction.map(|(own, last)| [shared.map_or(*own, |shared| shared[0]), *last]).or(shared);
            let (is_pushed, leg) = (leg.is_some(), leg.or(driven).copied());
            let actor = actors.get(entity)?;
            let belt = actor.surface_velocity() - normal * actor.surface_velocity().dot(normal);
            Some(Side { actor, before: before + belt, after: after + belt, leg, is_pushed, shared })
        };
        Some([side(pair.a.entity)?, side(pair.b.entity)?])
    }
}

impl<V: Vector> Side<'_, V> {
    /// The momentum that the hit gives it one `way`, unless a pin hides that.
    fn impulse_along(&self, way: V) -> Option<f64> {
        let shows = self.is_pushed && !self.actor.body.borrowed().is_pinned();
        shows.then(|| (self.after - self.before).dot(way) * self.actor.body.mass.0)
    }
    fn inverse_mass(&self) -> f64 {
        if self.is_pushed { 1.0 / self.actor.body.mass.0 } else { 0.0 }
    }
}

impl<V: Vector> Hit<'_, V> {
    /// A hit moves its dynamic bodies and no others, unless a jam has `held` them.
    fn check_pushed(&self, held: [bool; 2]) -> Result<(), String> {
        let is_right = |(side, held): (&Side<'_, V>, bool)| match side.actor.body.kind {
            _ if side.actor.body.sensor.is_some() => false,
            Kind::Dynamic => side.is_pushed || held,
            _ => !side.is_pushed,
        };
        let moves_any = self.sides.iter().any(|side| side.is_pushed);
        let holds = moves_any && self.sides.iter().zip(held).all(is_right);
        if holds { Ok(()) } else { Err("the hit does not push the bodies that it should".into()) }
    }

    /// The `logged` impulse is no less than the pair's own. A body that has no other `partners` in the tick than this
    /// hit and its rest gains just that much momentum at the instant, unless another hit drives its partner back into it.
    fn check_whole_impulse(
        &self,
        logged: f64,
        pair: [Entity; 2],
        time: f64,
        scene: &Scene<'_, V>,
        partners: &FxHashMap<Entity, u32>,
    ) -> Result<(), String> {
        let speeds = self.sides.iter().map(|it| it.before.length() + it.after.length()).sum::<f64>()
            + self.speed.abs();
        for ((side, entity), way) in self.sides.iter().zip(pair).zip([-self.normal, self.normal]) {
            let (Some(own), Some(track)) =
                (side.impulse_along(way).filter(|_| self.rests), scene.track(entity))
            else {
                continue;
            };
            let (mass, legs) = (side.actor.body.mass.0, track.legs.iter().filter(|leg| leg.time == time));
            let noise = mass * (self.least_noise + WHOLE_ERROR * speeds) + WHOLE_ERROR * logged.abs();
            let is_alone = partners.get(&entity) == Some(&2)
                && !track.is_jointed()
                && !scene.is_scripted()
                && scene.tick.held().next().is_none()
                && scene.tick.jammed().all(|jam| jam.0 != entity);
            let is_convex =
                |&body: &Entity| scene.track(body).is_some_and(|it| scene.figure(it).pieces.len() == 1);
            let is_struck_once = |&body: &Entity| {
                let legs = scene.track(body).into_iter().flat_map(|track| track.legs.iter());
                legs.filter(|leg| leg.time == time && matches!(leg.start, LegStart::Hit { .. })).count() <= 1
            };
            let is_shown = is_alone
                && pair.iter().all(is_struck_once)
                && pair.iter().all(is_convex)
                && track.jumps.is_empty()
                && legs.clone().all(|leg| !leg.is_chord);
            let whole = legs
                .last()
                .zip(side.leg)
                .map(|(last, first)| (last.path.velocity - first.before).dot(way) * mass);
            expect(
                "the logged impulse",
                logged,
                whole.filter(|_| is_shown).unwrap_or(logged.max(own)),
                noise,
            )?;
        }
        Ok(())
    }

    /// `None` if either body comes, goes or jumps at `time`, which then does not say where it was, or if they
    /// are stuck in each other.
    fn check_turning(
        &self,
        pair: [Entity; 2],
        time: f64,
        scene: &Scene<'_, V>,
        links: &Links,
    ) -> Option<Result<(), String>> {
        let tracks = scene.pair(pair)?;
        let couple = Some(Couple::new(tracks, scene, links))
            .filter(|couple| !couple.jumps_at(time) && !couple.is_stuck_at(time))?;
        let touch = Touch::new(&couple, time)?;
        Some(Blow::new(self, tracks, &touch)?.check())
    }

    /// Everything is compared as a speed, so that one tolerance serves any masses.
    fn check_balance(&self) -> Result<(), String> {
        let ([a, b], normal) = (&self.sides, self.normal);
        let speeds = [a.before, a.after, b.before, b.after];
        let noise =
            self.least_noise + ROUNDING * speeds.iter().map(|velocity| velocity.length()).sum::<f64>();
        let (before, after) = (b.before - a.before, b.after - a.after);
        let (closing, parting) = (-before.dot(normal), after.dot(normal));
        let mass = 1.0 / (a.inverse_mass() + b.inverse_mass());
        let change = after - before;

        expect("the normal's length", normal.length(), 1.0, ROUNDING)?;
        expect("the logged speed", self.speed, closing, noise)?;
        expect("the logged impulse", self.impulse, mass * (closing + parting), mass * noise)?;
        let unshared = (b.after - b.before - change * (mass * b.inverse_mass())).length();
        if unshared > noise {
            let gained =
                (a.after - a.before) * a.actor.body.mass.0 + (b.after - b.before) * b.actor.body.mass.0;
            return Err(format!("the total momentum changes by {}", rounded(gained.length(), DIGITS)));
        }
        if after.length() > before.length() + noise {
            let gained = 0.5 * mass * (after.length_squared() - before.length_squared());
            return Err(format!("the hit adds {} of energy", rounded(gained, DIGITS)));
        }
        if !(self.rests && parting.abs() <= noise) {
            expect("the parting speed", parting, self.restitution * closing, noise)?;
        }
        // Friction stops the sliding, unless that would take more than Coulomb's limit.
        let sliding = before + normal * closing;
        let limit = self.friction * (closing + parting).max(0.0);
        let kept = if limit < sliding.length() { 1.0 - limit / sliding.length() } else { 0.0 };
        let noise = noise * (1.0 + self.friction);
        expect(
            "the error in the sliding velocity",
            (after - normal * parting - sliding * kept).length(),
            0.0,
            noise,
        )
    }
}

pub(super) fn expect(what: &str, found: f64, wanted: f64, noise: f64) -> Result<(), String> {
    if (found - wanted).abs() <= noise {
        return Ok(());
    }
    Err(format!("{what} is {}, and should be {}", rounded(found, DIGITS), rounded(wanted, DIGITS)))
}
