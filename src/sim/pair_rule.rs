//! Rules for chosen pairs of bodies.

use rustc_hash::FxHashMap;

use super::error::{Fault, check_material, require};
use super::{Name, Pattern, PatternMap};
use crate::dynamics::state::{Class, Material, Override, Overrides};
use crate::geometry::in_range;

/// Sets the restitution, the friction or the rolling resistance between matching bodies, in place of what their own
/// would give; or says what happens when they meet. See [`Settings::pairs`](crate::Settings::pairs).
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
    /// One of the two bodies, in either order. It may match the arena's walls, which are never removed.
    pub a: Pattern,
    /// The other.
    pub b: Pattern,
    /// From 0 to 1.
    pub restitution: Option<f64>,
    /// Zero or more.
    pub friction: Option<f64>,
    /// Zero or more.
    pub rolling_resistance: Option<f64>,
    /// Whether the two pass through each other in silence.
    pub ignore: Option<bool>,
    /// What happens to the body that matches `a`. Each body takes the last rule with this or `ignore` in which it does.
    pub on_hit: Option<OnHit>,
}

/// What a [`PairRule`] does to a body, at the instant that a contact begins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum OnHit {
    /// The hit takes place, and the body is gone.
    Despawn,
    /// A hit of up to some impulse is an ordinary one. In a harder one that much is exchanged, but no more than brings the two
    /// to one speed, and the body is gone. A blow that reaches it through a lasting contact counts too.
    Break {
        /// The most that it survives.
        impulse: f64,
    },
    /// The body passes through, with an `enter` and an `exit`.
    Pierce {
        /// How often. The next time is as `Despawn`.
        times: u32,
    },
    /// A dead hit, after which a [`Joint`](crate::Joint) named `a+b` holds the two together.
    Stick,
}

impl PairRule {
    /// A rule that sets nothing yet.
    pub fn new(a: impl Into<Pattern>, b: impl Into<Pattern>) -> Self {
        let (restitution, friction, rolling_resistance, ignore, on_hit) = Default::default();
        Self { a: a.into(), b: b.into(), restitution, friction, rolling_resistance, ignore, on_hit }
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

    /// Has the two ignore each other.
    pub fn ignore(self) -> Self {
        Self { ignore: Some(true), ..self }
    }

    /// Sets what happens to the body that matches `a`.
    pub fn on_hit(self, on_hit: OnHit) -> Self {
        Self { on_hit: Some(on_hit), ..self }
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        let is_amount = |amount: f64| amount >= 0.0 && in_range(amount);
        let [restitution, friction] = [self.restitution, self.friction].map(Option::unwrap_or_default);
        check_material(&Material { mass: 1.0, restitution, friction })?;
        require(self.rolling_resistance.is_none_or(is_amount), "rolling resistance", "from 0 to 1e15")?;
        require(self.a.entity().or(self.b.entity()).is_none(), "patterns", "of names, and not of entities")?;
        require(
            self.ignore != Some(true) || self.on_hit.is_none(),
            "`on_hit`",
            "left out if the pair is ignored",
        )?;
        let is_sound = !matches!(self.on_hit, Some(OnHit::Break { impulse }) if !is_amount(impulse));
        require(is_sound, "breaking impulse", "from 0 to 1e15")
    }
}

/// The rules as the core has them, with no class yet.
pub(super) fn overrides_of(rules: &[PairRule]) -> Overrides {
    let of_rule = |&PairRule { restitution, friction, rolling_resistance, ignore, on_hit, .. }: &PairRule| {
        Override { restitution, friction, rolling_resistance, ignores: ignore.or(on_hit.map(|_| false)) }
    };
    Overrides::new(rules.iter().map(of_rule).collect())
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
