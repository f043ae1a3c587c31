//! What the scenario's settings mean for a body or a pair.

use super::figure::Figure;
use crate::actors::Actor;
use crate::geometry::Vector;
use crate::sim::{PairRule, Settings};

/// The default `slop`, as a share of the least width of a pair's dynamic bodies.
const SLOP_OF_WIDTH: f64 = 0.01;

pub(super) struct Laws<V> {
    settings: Settings<V>,
    /// When the script acts, in order.
    script: Vec<f64>,
}

impl<V: Vector> Laws<V> {
    pub fn new(settings: &Settings<V>, mut script: Vec<f64>) -> Self {
        script.sort_by(f64::total_cmp);
        Self { settings: settings.clone(), script }
    }

    /// When the script first acts, from `time` on.
    pub fn next_action(&self, time: f64) -> Option<f64> {
        self.script.get(self.script.partition_point(|&action| action < time)).copied()
    }

    pub fn dt(&self) -> f64 {
        self.settings.dt
    }

    pub fn gravity(&self) -> V {
        self.settings.gravity
    }

    /// The acceleration that gravity gives to a dynamic body.
    pub fn gravity_on(&self, actor: &Actor<V>) -> V {
        self.settings.gravity * actor.body.gravity_scale.map_or(1.0, |scale| scale.0)
    }

    /// The `slop` of a dynamic body. A pair has the smaller.
    pub fn slop(&self, figure: &Figure<V>) -> f64 {
        self.settings.slop.unwrap_or_else(|| SLOP_OF_WIDTH * figure.width())
    }

    pub fn restitution(&self, pair @ [a, b]: [&Actor<V>; 2]) -> f64 {
        self.ruled(pair, |rule| rule.restitution).unwrap_or(a.body.restitution.0.min(b.body.restitution.0))
    }

    pub fn friction(&self, pair @ [a, b]: [&Actor<V>; 2]) -> f64 {
        self.ruled(pair, |rule| rule.friction).unwrap_or(a.body.friction.0.max(b.body.friction.0))
    }

    pub fn rolling_resistance(&self, pair: [&Actor<V>; 2]) -> f64 {
        let [a, b] = pair.map(|actor| actor.body.rolling_resistance.map_or(0.0, |it| it.0));
        self.ruled(pair, |rule| rule.rolling_resistance).unwrap_or(a.max(b))
    }

    /// The last entry of `pairs` that says what a body does when it meets an `other`, and its number.
    pub fn rule_for(&self, own: &Actor<V>, other: &Actor<V>) -> Option<(usize, &PairRule)> {
        let says = |rule: &PairRule| rule.ignore.is_some() || rule.on_hit.is_some();
        self.settings
            .pairs
            .iter()
            .enumerate()
            .rfind(|(_, rule)| says(rule) && rule.a.matches(&own.name) && rule.b.matches(&other.name))
    }

    /// Those of the two bodies of a pair.
    pub fn rules(&self, [a, b]: [&Actor<V>; 2]) -> impl Iterator<Item = &PairRule> {
        self.rule_for(a, b).into_iter().chain(self.rule_for(b, a)).map(|found| found.1)
    }

    /// A figure from the last entry of `pairs` that matches and sets it.
    fn ruled(&self, [a, b]: [&Actor<V>; 2], figure: fn(&PairRule) -> Option<f64>) -> Option<f64> {
        let matches = |rule: &&PairRule| {
            [(a, b), (b, a)].iter().any(|(a, b)| rule.a.matches(&a.name) && rule.b.matches(&b.name))
        };
        self.settings.pairs.iter().rev().filter(matches).find_map(figure)
    }
}
