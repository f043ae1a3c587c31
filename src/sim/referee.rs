//! Giving the core its verdicts, from the rules of `pairs` and from hooks.

use hecs::World;

use super::error::{Fault, check_material, require};
use super::hook::{Hook, Requests};
use super::registry::Registry;
use super::report::Report;
use super::{Impact, OnHit, PairRule, Pattern, Response, joints};
use crate::dynamics::events::{Arrival, Context, Judge};
use crate::dynamics::state::{BodyId, JointId, Material, Verdict};
use crate::geometry::Vector;

/// How many times a body has pierced, by the patterns of each rule that lets it.
#[derive(Clone, Default)]
pub(super) struct Pierced(Vec<([Pattern; 2], u32)>);

pub(super) struct Referee<'a, V: Vector> {
    pub world: &'a mut World,
    pub registry: &'a mut Registry<V>,
    pub rules: &'a [PairRule],
    pub hooks: &'a mut [Hook<V>],
    pub requests: &'a mut Requests<V>,
    pub report: &'a mut Report<V>,
}

impl<V: Vector> Judge<V> for Referee<'_, V> {
    fn verdict(&mut self, cx: &mut Context<'_, V>, arrival: &Arrival<V>) -> Verdict {
        let (mut verdict, rules) = (Verdict::ORDINARY, self.rules);
        for (side, rule) in cx.state.rules_of(arrival.pair).into_iter().enumerate() {
            if let Some(rule) = rule {
                add(&mut verdict, side, self.follow(&rules[rule], arrival.pair[side]));
            }
            if cx.state.bodies.traits(arrival.pair[side]).hooked {
                self.call_hooks(cx, arrival, side, &mut verdict);
            }
        }
        self.report.warnings.append(&mut self.requests.warnings);
        for note in self.requests.notes.drain(..) {
            self.report.notes.push_back(note);
            cx.report_note();
        }
        verdict
    }

    fn despawned(&mut self, id: BodyId) {
        // It cannot fail: a present body's entity exists.
        let _ = self.world.despawn(self.registry.of(id).entity);
        self.registry.dismiss(id);
        self.registry.has_lost_any = true;
    }

    fn stuck(&mut self, cx: &Context<'_, V>, pair: [BodyId; 2], joint: JointId) {
        joints::adopt(cx, (pair, joint), self.registry, self.world, self.report);
    }
}

impl<V: Vector> Referee<'_, V> {
    /// What a rule has a body do.
    fn follow(&mut self, rule: &PairRule, id: BodyId) -> Response {
        match rule.on_hit {
            None => Response::BOUNCE,
            Some(OnHit::Break { impulse }) => Response::BOUNCE.breaks_at(impulse),
            Some(OnHit::Stick) => Response::STICK,
            Some(OnHit::Pierce { times }) if self.count_piercing(rule, id) < times => Response::PASS,
            Some(OnHit::Pierce { .. } | OnHit::Despawn) => Response::BOUNCE.despawn(),
        }
    }

    /// Counts one more, and returns how many came before.
    fn count_piercing(&mut self, rule: &PairRule, id: BodyId) -> u32 {
        let (entity, patterns) = (self.registry.of(id).entity, [rule.a.clone(), rule.b.clone()]);
        let Pierced(mut counts) =
            self.world.query_one_mut::<&mut Pierced>(entity).map(std::mem::take).unwrap_or_default();
        let before = counts.extract_if(.., |count| count.0 == patterns).next().map_or(0, |count| count.1);
        counts.push((patterns, before.saturating_add(1)));
        // It cannot fail: a present body's entity exists.
        let _ = self.world.insert_one(entity, Pierced(counts));
        before
    }

    fn call_hooks(&mut self, cx: &Context<'_, V>, arrival: &Arrival<V>, side: usize, verdict: &mut Verdict) {
        let &Arrival { pair, point, normal, speed, is_overlap } = arrival;
        let [entity, other] = [side, 1 - side].map(|side| self.registry.of(pair[side]).entity);
        let (time, normal) =
            (cx.state.clock.since_run_began(cx.now), if side == 0 { -normal } else { normal });
        for hook in self.hooks.iter_mut() {
            let (world, bodies, requests) =
                (&mut *self.world, (&*cx.state, &*self.registry), &mut *self.requests);
            let response = hook(&mut Impact {
                time,
                entity,
                other,
                point,
                normal,
                speed,
                is_overlap,
                world,
                bodies,
                now: cx.now,
                requests,
            });
            match check(&response) {
                Ok(()) => add(verdict, side, response),
                Err(fault) => self
                    .requests
                    .warnings
                    .push(format!("a hook's answer at time {time} was dropped: its {fault}")),
            }
        }
    }
}

fn check(response: &Response) -> Result<(), Fault> {
    let [restitution, friction] = [response.restitution, response.friction].map(Option::unwrap_or_default);
    check_material(&Material { mass: 1.0, restitution, friction })?;
    require(response.strength.is_none_or(|it| it >= 0.0), "breaking impulse", "zero or more")
}

/// Adds the `response` of the body on one `side`.
fn add(verdict: &mut Verdict, side: usize, response: Response) {
    let either =
        |a: Option<f64>, b: Option<f64>, choose: fn(f64, f64) -> f64| a.into_iter().chain(b).reduce(choose);
    verdict.passes |= response.passes;
    verdict.sticks = (verdict.sticks || response.sticks) && !verdict.passes;
    verdict.restitution = either(verdict.restitution, response.restitution, f64::min);
    verdict.friction = either(verdict.friction, response.friction, f64::max);
    verdict.despawns[side] |= response.despawns[0];
    verdict.despawns[1 - side] |= response.despawns[1];
    verdict.strengths[side] = verdict.strengths[side].min(response.strength.unwrap_or(f64::INFINITY));
}
