//! The impulses of hits on bodies that can turn. A hit acts at several points where flats meet, and hits of one
//! instant may be solved together.

use smallvec::SmallVec;

use super::body::SolverBody;
use super::contact_rows::{Aim, Axes, ContactRows, Surface};
use super::convergence::{EXACT, Effort, Solution, Workspace};
use super::islands::Solver;
use super::linkage::{Linkage, Reactions};
use super::pipeline::in_space;
use super::problem::{LEAST_TOLERANCE, LOCKED, dot};
use crate::dynamics::state::{BodyId, State};
use crate::geometry::{Angular, DRIFT, NEGLIGIBLE, Vector, VectorExt};

/// Two solids that meet.
pub(crate) struct Strike<V> {
    pub pair: [BodyId; 2],
    pub normal: V,
    /// From each body's position to each point that touches.
    pub arms: SmallVec<[[V; 2]; 2]>,
    /// Each point parts with this share of its closing speed, or less if that would add energy or has no answer.
    pub bounce: f64,
    pub friction: f64,
}

/// What a hit does.
#[derive(Clone, Copy, Default)]
pub(crate) struct Collision<V> {
    /// The momentum that the second body gains.
    pub impulse: V,
    /// What each body's angular velocity gains.
    pub turning: [V; 2],
    /// The energy that it loses, beyond rounding, if a body can turn.
    pub loss: f64,
}

type Collisions<V> = SmallVec<[Collision<V>; 1]>;

/// What each of some hits does, and then what any joints do.
pub(crate) type Answer<V> = (Collisions<V>, Option<Reactions<V>>);

struct Hits<'a, V: Vector> {
    state: &'a State<V>,
    strikes: &'a [Strike<V>],
    ids: SmallVec<[BodyId; 2]>,
    bodies: SmallVec<[SolverBody<V>; 2]>,
    /// If any of those is joined to others: all of them, with those first.
    linkage: Option<Linkage<V>>,
    fastest: f64,
}

impl<V: Vector> Solver<V> {
    /// One answer for each of the `strikes`; or `None` if nothing can stop them closing, as when a push goes through a pivot.
    pub fn collide(&mut self, state: &State<V>, strikes: &[Strike<V>], now: f64) -> Option<Answer<V>> {
        let mut ids: SmallVec<[BodyId; 2]> = strikes.iter().flat_map(|strike| strike.pair).collect();
        ids.sort_unstable_by_key(|&id| state.bodies[id].rank);
        ids.dedup();
        let bodies: SmallVec<[_; 2]> = ids.iter().map(|&id| SolverBody::of(state, id, now)).collect();
        let belts = strikes.iter().map(|strike| state.belt(strike.pair, strike.normal).max_norm());
        let fastest = bodies.iter().map(SolverBody::speed).chain(belts).fold(f64::MIN_POSITIVE, f64::max);
        let linkage = state.joints.join_any(&ids).then(|| Linkage::measured(state, &ids, now));
        let hits = Hits { state, strikes, ids, bodies, linkage, fastest };
        in_space!(self.spaces(), true, space => hits.solve(&mut space.work))
    }
}

impl<V: Vector> Hits<'_, V> {
    /// With friction, Newton's law of restitution can add energy (Kane, 1984), or have no answer, as in a rough groove. The bounce
    /// is then as great as has one that adds none.
    fn solve<const N: usize>(&self, work: &mut Workspace<N>) -> Option<Answer<V>> {
        let is_sound = |answer: &Answer<V>| answer.0[0].loss >= 0.0;
        self.attempt(work, 1.0).filter(is_sound).or_else(|| {
            let (mut best, mut sound, mut unsound) = (self.attempt(work, 0.0).filter(is_sound)?, 0.0, 1.0);
            while unsound - sound > NEGLIGIBLE {
                let middle = 0.5 * (sound + unsound);
                match self.attempt(work, middle).filter(is_sound) {
                    Some(better) => (best, sound) = (better, middle),
                    None => unsound = middle,
                }
            }
            Some(best)
        })
    }

    fn rows(&self, strike: &Strike<V>) -> ContactRows<'_, V> {
        let rank = |id: BodyId| self.state.bodies[id].rank;
        let places = strike.pair.map(|id| self.ids.partition_point(|&other| rank(other) < rank(id)) as u32);
        let surface = Surface { friction: strike.friction, ..Surface::default() };
        ContactRows {
            places,
            bodies: places.map(|it| &self.bodies[it as usize]),
            axes: Axes::around(strike.normal),
            surface,
        }
    }

    /// The greatest speed at which a strike's full bounce would part its points.
    fn rebound(&self, strike: &Strike<V>) -> f64 {
        let rows = self.rows(strike);
        let closing = strike.arms.iter().map(|&arms| -rows.relative(arms).dot(strike.normal));
        strike.bounce * closing.fold(0.0, f64::max)
    }

    /// For each strike, the share of its bounce that it keeps if the fastest keeps this `share`. All lose the same speed, so
    /// that a graze which friction locks costs a hard hit little.
    fn shares(&self, share: f64) -> impl Iterator<Item = f64> {
        let rebounds = self.strikes.iter().map(move |it| if share < 1.0 { self.rebound(it) } else { 0.0 });
        let most = rebounds.clone().fold(0.0, f64::max);
        rebounds.map(move |own| if own > 0.0 { (1.0 - (1.0 - share) * (most / own)).max(0.0) } else { share })
    }

    /// The hits with this `share` of the fastest bounce, unless that has no answer.
    fn attempt<const N: usize>(&self, work: &mut Workspace<N>, share: f64) -> Option<Answer<V>> {
        let tolerance = LEAST_TOLERANCE * self.fastest;
        let bodies = self.linkage.as_ref().map_or(&self.bodies[..], |linkage| &linkage.bodies);
        work.problem.reset(bodies.iter().map(SolverBody::mobility));
        work.problem.share_from_here(self.strikes.len() > 1);
        for (strike, kept) in self.strikes.iter().zip(self.shares(share)) {
            let (rows, bias) = (self.rows(strike), self.state.belt(strike.pair, strike.normal));
            let bounce = kept * strike.bounce;
            for &arms in &strike.arms {
                let rate = -bounce * rows.relative(arms).dot(strike.normal);
                rows.add(
                    &mut work.problem,
                    arms,
                    &Aim { rate, least_rate: rate - tolerance, tolerance, bias, ..Aim::default() },
                );
            }
        }
        let first_joint = work.problem.constraints.len();
        self.linkage.iter().for_each(|linkage| linkage.add_rows(self.state, &mut work.problem, self.fastest));
        let effort = if share == 0.0 { Effort::Patient } else { Effort::Full };
        // Where friction locks hits against each other, a bounce within the tolerance would pass, with loads that had run away.
        let most_error = if 0.0 < share && share < 1.0 { NEGLIGIBLE * tolerance } else { tolerance };
        if work.solve_within(EXACT, effort) == Solution::None
            || (self.strikes.len() > 1 && work.problem.residual() > most_error)
        {
            return None;
        }
        // Joints that give have an answer even where they leave the bodies no way to part.
        let most =
            self.linkage.as_ref().map_or(f64::INFINITY, |_| LOCKED * work.problem.mass() * self.fastest);
        if work.problem.constraints[..first_joint]
            .iter()
            .any(|it| work.problem.rows[it.rows().start].impulse > most)
        {
            return None;
        }
        let mut impulses = work.problem.rows.iter().map(|row| row.impulse);
        let mut gain: f64 = work.problem.changes.iter().map(|change| 0.5 * dot(change, change)).sum();
        let (mut collisions, mut exchanged) = (Collisions::new(), 0.0);
        for strike in self.strikes {
            let (rows, belt) = (self.rows(strike), self.state.belt(strike.pair, strike.normal));
            let (mut total, mut moments) = (V::ZERO, [V::ZERO; 2]);
            for &arms in &strike.arms {
                let [impulse, _] = rows.axes.wrench(&rows.surface, &mut impulses);
                (total, moments) = (
                    total + impulse,
                    [moments[0] - arms[0].moment(impulse), moments[1] + arms[1].moment(impulse)],
                );
                (gain, exchanged) =
                    (gain + impulse.dot(rows.relative(arms) + belt), exchanged + impulse.length());
            }
            let turning = [0, 1].map(|side| rows.bodies[side].response(V::ZERO, moments[side])[1]);
            collisions.push(Collision { impulse: total, turning, loss: 0.0 });
        }

        gain += self.linkage.as_ref().map_or(0.0, |linkage| linkage.surplus(self.state, impulses));
        let is_rounding = gain.abs() <= DRIFT * exchanged * self.fastest;
        collisions[0].loss = if is_rounding { 0.0 } else { -gain };
        Some((
            collisions,
            self.linkage.as_ref().map(|it| it.reactions(self.state, &work.problem, first_joint)),
        ))
    }
}
