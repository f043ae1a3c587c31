//! Restitution, friction and rolling resistance that are set for chosen pairs of bodies.

use rustc_hash::FxHashMap;

use super::{Name, Pattern, PatternMap};
use crate::dynamics::state::{Class, Overrides};

/// Sets the restitution, the friction or the rolling resistance between matching bodies, in place of what their own
/// would give. See [`Settings::pairs`](crate::Settings::pairs).
///
/// ```
/// use carom::{PairRule, Settings, glam::DVec2};
///
/// let mut settings = Settings::<DVec2>::default();
/// settings.pairs.push(PairRule::new("grain", "arena").restitution(1.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct PairRule {
    /// One of the two bodies, in either order. It may match the arena's walls.
    pub a: Pattern,
    /// The other.
    pub b: Pattern,
    /// From 0 to 1.
    pub restitution: Option<f64>,
    /// Zero or more.
    pub friction: Option<f64>,
    /// Zero or more.
    pub rolling_resistance: Option<f64>,
}

impl PairRule {
    /// A rule that sets nothing yet.
    pub fn new(a: impl Into<Pattern>, b: impl Into<Pattern>) -> Self {
        Self { a: a.into(), b: b.into(), restitution: None, friction: None, rolling_resistance: None }
    }

    /// Sets the restitution.
    pub fn restitution(self, restitution: f64) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    /// Sets the friction.
    pub fn friction(self, friction: f64) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// Sets the [rolling resistance](crate::RollingResistance).
    pub fn rolling_resistance(self, resistance: f64) -> Self {
        Self { rolling_resistance: Some(resistance), ..self }
    }
}

/// Sorts bodies into the core's classes, by which sides of which rules match their names.
#[derive(Clone, Default)]
pub(super) struct Classifier {
    /// The sides that each pattern stands on.
    sides: PatternMap<Vec<u32>>,
    classes: FxHashMap<Vec<u32>, Class>,
}

impl Classifier {
    pub fn new(rules: &[PairRule]) -> Self {
        let mut classifier = Self::default();
        for (pattern, side) in rules.iter().flat_map(|rule| [&rule.a, &rule.b]).zip(0..) {
            classifier.sides.entry(pattern).push(side);
        }
        classifier
    }

    /// The class of the body called `name`, which is added to `overrides` if it is new.
    pub fn class_of(&mut self, name: &Name, overrides: &mut Overrides) -> Class {
        if self.sides.is_empty() {
            return Class::default();
        }
        let patterns = self.sides.matching(name);
        let mut sides: Vec<u32> =
            patterns.into_iter().flat_map(|number| &self.sides[number]).copied().collect();
        sides.sort_unstable();
        *self.classes.entry(sides).or_insert_with_key(|sides| overrides.add_class(sides.clone()))
    }
}
