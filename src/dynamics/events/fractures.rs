//! A blow that reaches a body through a lasting contact, and breaks it.
//!
//! All the impulses of a solve grow together. So the solve is cut short where the first reaches a body's strength, and what
//! is left is solved anew once that body has gone.

use super::context::Context;
use super::journal::Entry;
use super::rules::{self, Judge};
use crate::dynamics::solver::Outcome;
use crate::dynamics::state::{BodyId, Fracture, Verdict};
use crate::geometry::{NEGLIGIBLE, Vector};

/// Cuts an `outcome` short if it breaks a body, which is then the next event.
#[inline]
pub(super) fn cut_short<V: Vector>(cx: &mut Context<'_, V>, outcome: &mut Outcome<V>) {
    if cx.state.verdicts.strengths.is_empty() {
        return;
    }
    let Some((share, fracture)) = by_crush(cx, outcome).or_else(|| by_blow(cx, outcome)) else { return };
    for leg in &mut outcome.legs {
        leg.path.velocity += (cx.path(leg.id).velocity - leg.path.velocity) * (1.0 - share);
        leg.turning[0] += (cx.turning(leg.id)[0] - leg.turning[0]) * (1.0 - share);
    }
    outcome.exchanged.iter_mut().for_each(|(_, _, impulse)| *impulse = *impulse * share);
    outcome.pressed.clear();
    outcome.crushed.clear();
    cx.state.verdicts.fractures.push(fracture);
    cx.predictor.remind_of_fracture(cx.state, fracture.pair, cx.now);
}

/// A pair's fracture, with the impulse that it has yet to bear.
fn fracture_of<V: Vector>(cx: &Context<'_, V>, pair: [BodyId; 2], normal: V) -> Option<Fracture<V>> {
    let [a, b] = *cx.state.verdicts.strengths.get(&pair)?;
    let speed = (cx.path(pair[0]).velocity - cx.path(pair[1]).velocity).dot(normal).max(0.0);
    Some(Fracture {
        pair,
        normal,
        speed,
        impulse: (a.min(b) - cx.journal.impulse_of_open_hit(pair)).max(0.0),
    })
}

/// The first fracture, and the share of the solve that leads to it. Of a stack that bears one blow, the top comes first.
fn by_blow<V: Vector>(cx: &Context<'_, V>, outcome: &Outcome<V>) -> Option<(f64, Fracture<V>)> {
    let overloaded = outcome.exchanged.iter().filter_map(|&(pair, normal, impulse)| {
        let fracture = fracture_of(cx, pair, normal).filter(|it| impulse.dot(normal) > it.impulse)?;
        Some((fracture.impulse / impulse.dot(normal), fracture))
    });
    let least = overloaded.clone().map(|it| it.0).reduce(f64::min)?;
    overloaded.filter(|it| it.0 <= least * (1.0 + NEGLIGIBLE)).max_by(|a, b| a.1.speed.total_cmp(&b.1.speed))
}

/// A kinematic body that leaves no room has an impulse without limit.
fn by_crush<V: Vector>(cx: &Context<'_, V>, outcome: &Outcome<V>) -> Option<(f64, Fracture<V>)> {
    let pressed = outcome.pressed.iter().filter(|_| !outcome.crushed.is_empty());
    let pairs = pressed
        .flat_map(|&id| cx.state.contacts.in_rank_order(id, &cx.state.bodies))
        .map(|id| &cx.state.contacts[id]);
    let fractures = pairs.filter_map(|pair| fracture_of(cx, pair.bodies, pair.contacts.first()?.normal));
    Some(0.0).zip(fractures.max_by(|a, b| a.speed.total_cmp(&b.speed)))
}

/// Logs the fracture of a pair as a hit, and removes the body that it breaks.
pub(crate) fn break_body<V: Vector>(cx: &mut Context<'_, V>, judge: &mut dyn Judge<V>, pair: [BodyId; 2]) {
    let fracture = cx.state.verdicts.fractures.extract_if(.., |it| it.pair == pair).next();
    let (Some(Fracture { normal, speed, impulse, .. }), Some(&strengths), Some(id)) =
        (fracture, cx.state.verdicts.strengths.get(&pair), cx.state.contacts.find(pair, &cx.state.bodies))
    else {
        return;
    };
    let mut verdict = Verdict { strengths, ..Verdict::ORDINARY };
    verdict.break_weakest();
    if cx.journal.take_back_rest(pair) {
        cx.state.contacts[id].open = None;
    }
    if !cx.journal.complete_hit(pair, verdict.strength()) {
        let contacts = cx.state.contacts[id].contacts.iter();
        let nearest = contacts.max_by(|a, b| a.normal.dot(normal).total_cmp(&b.normal.dot(normal)));
        let point = cx.query(pair).whole_contact_point(nearest.map_or(0, |it| it.subshape), normal);
        let impulse = if cx.journal.impulse_of_open_hit(pair) > 0.0 { 0.0 } else { impulse };
        cx.report(Entry::Hit { pair, point, normal, speed, impulse, tunnel: false, collapsed: false });
        cx.journal.hits += 1;
    }
    rules::remove(cx, judge, pair, &verdict);
}
