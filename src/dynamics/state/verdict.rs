//! What rules and hooks make of a contact, and what must be remembered of that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BodyId, Kind, State};
use crate::geometry::Vector;

/// What comes of a contact that is about to begin. Each array has an entry for each body of the pair.
#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    /// Whether the two overlap, with no hit, until they have parted.
    pub passes: bool,
    pub sticks: bool,
    /// For this hit alone.
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
    pub despawns: [bool; 2],
    /// The greatest impulse that a body survives.
    pub strengths: [f64; 2],
}

/// A lasting contact that has passed on as much of a blow as one of its bodies survives.
#[derive(Clone, Copy)]
pub(in crate::dynamics) struct Fracture<V> {
    pub pair: [BodyId; 2],
    pub normal: V,
    pub speed: f64,
    /// What it has passed on, beyond any hit of its own at this instant.
    pub impulse: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Verdicts<V> {
    /// The pairs that never meet, each with the lower id first.
    pub ignored: FxHashSet<[BodyId; 2]>,
    /// Likewise, each character and the dynamic body that it stands on, which it would crush if that were lifted.
    pub footings: FxHashSet<[BodyId; 2]>,
    /// Of each pair in lasting contact that has a body which can break.
    pub(in crate::dynamics) strengths: FxHashMap<[BodyId; 2], [f64; 2]>,
    /// Those that were given in this tick for a hit which then had to wait its turn.
    pub(in crate::dynamics) waiting: FxHashMap<[BodyId; 2], Verdict>,
    pub(in crate::dynamics) fractures: Vec<Fracture<V>>,
}

impl<V> Verdicts<V> {
    /// What is left of the verdict on a pair whose contact has begun, and has `borne` some impulse at this instant.
    pub(in crate::dynamics) fn standing(&self, pair: [BodyId; 2], borne: f64) -> Verdict {
        let strengths = self.strengths.get(&pair).unwrap_or(&Verdict::ORDINARY.strengths);
        Verdict { strengths: strengths.map(|it| (it - borne).max(0.0)), ..Verdict::ORDINARY }
    }
}

impl Verdict {
    pub const ORDINARY: Self = Self {
        passes: false,
        sticks: false,
        restitution: None,
        friction: None,
        despawns: [false; 2],
        strengths: [f64::INFINITY; 2],
    };

    /// That of the weaker body.
    pub fn strength(&self) -> f64 {
        self.strengths[0].min(self.strengths[1])
    }

    /// Has the weaker body go, or both if neither is.
    pub fn break_weakest(&mut self) {
        self.despawns = [0, 1].map(|side| self.despawns[side] || self.strengths[side] == self.strength());
    }

    /// Whether the two cannot go on to rest on each other.
    pub fn is_final(&self) -> bool {
        self.sticks || self.despawns.contains(&true)
    }
}

impl<V: Vector> State<V> {
    /// Whether a pair's contacts need a verdict.
    #[inline]
    pub(in crate::dynamics) fn needs_verdict(&self, pair: [BodyId; 2]) -> bool {
        (self.bodies.have_hooks() || self.laws.overrides.have_rules())
            && (pair.iter().any(|&id| self.bodies.traits(id).hooked) || self.rules_of(pair) != [None; 2])
    }

    /// The number of the last rule that says what each body does when the two meet.
    pub fn rules_of(&self, pair: [BodyId; 2]) -> [Option<usize>; 2] {
        let [a, b] = pair.map(|id| self.bodies.traits(id).class);
        [self.laws.overrides.rule_for(a, b), self.laws.overrides.rule_for(b, a)]
    }

    /// Whether a rule, or one of the two, asks that a pair never meet.
    #[inline]
    pub(super) fn is_ignored(&self, pair @ [a, b]: [BodyId; 2]) -> bool {
        let (overrides, ignored) = (&self.laws.overrides, &self.verdicts.ignored);
        (!ignored.is_empty() && ignored.contains(&[a.min(b), a.max(b)]))
            || (overrides.have_rules()
                && self.rules_of(pair).into_iter().flatten().any(|it| overrides.ignores(it)))
    }

    /// Whether one is a character, and the other a solid that only the character mover keeps it out of.
    #[inline]
    pub(super) fn is_left_to_mover(&self, pair: [BodyId; 2]) -> bool {
        let (footings, [a, b]) = (&self.verdicts.footings, pair);
        let is_level = self.bodies.pair(pair).iter().all(|body| body.kind != Kind::Dynamic && !body.sensor);
        (is_level && pair.iter().any(|&id| self.bodies.traits(id).is_character))
            || (!footings.is_empty() && footings.contains(&[a.min(b), a.max(b)]))
    }

    /// Whether a verdict has a pair, in either order, passing through each other.
    pub(in crate::dynamics) fn is_pierced(&self, pair: [BodyId; 2]) -> bool {
        self.needs_verdict(pair)
            && self.record(self.bodies.in_rank_order(pair)).is_some_and(|known| known.is_pierced)
    }
}
