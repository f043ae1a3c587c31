//! Filling the queue: every pair at the tick's start, and one body's after its path changes.

use rustc_hash::FxHashMap;

use super::movers::mover;
use super::queue::{Prediction, Queue};
use crate::broad_phase::{Bounds, BroadPhase, CROWD, Proposer, Workers};
use crate::dynamics::narrow_phase::{Change, predict};
use crate::dynamics::state::{BodyId, BodySet, ContactPair, Moment, Motion, RigidBody, State, Turning};
use crate::geometry::{Aabb, Path, Vector, plainly_miss};

/// Pairs are sifted this many at a time, so that those kept are still in cache. The next lot is fetched meanwhile.
const SIFT: usize = 64;

/// An event reads its bodies, then their lists of neighbours, and then those. Each is fetched this many
/// predictions before the next is.
const EVENTS_AHEAD: usize = 3;

/// How many of an instant's hits are looked back over for a rebound. An earlier one waits for the solve.
const RECENT_HITS: usize = 16;

/// The broad phase and the queue. What they keep from tick to tick changes no result.
pub(crate) struct Predictor<V: Vector> {
    pub proposer: Proposer<V>,
    queue: Queue<V>,
    /// Whether the queue is in use. Whatever changes before that is predicted with everything else.
    pub is_running: bool,
    /// The ends of steps, the fractures and the changes to joints that were found before it was.
    early: Vec<([BodyId; 2], f64, Change<V>)>,
    /// The bodies that have come to rest at this instant with no impact: each with its support, and the way up from that.
    pub set_down: Vec<([BodyId; 2], V)>,
    /// Those that have joined a [row](super::rows) since the last solve: each with its direction, and its speed along that.
    pub row_ends: FxHashMap<BodyId, (V, f64)>,
    /// Pairs that wait for a deferred body.
    held_back: Vec<[BodyId; 2]>,
    /// Those of them that have hit at this instant, in order.
    struck: Vec<[BodyId; 2]>,
    /// Buffers that are reused, so that moving and colliding allocate nothing.
    nearby: Vec<BodyId>,
    batches: Vec<Batch<V>>,
}

/// What one share of the first predictions has found.
#[derive(Default)]
struct Batch<V> {
    predictions: Vec<Prediction<V>>,
    /// The proposed pairs that must be looked at again in the next tick.
    near: Vec<[BodyId; 2]>,
}

impl<V: Vector> Predictor<V> {
    pub fn new(broad_phase: BroadPhase<V>, arena: Option<Aabb<V>>) -> Self {
        let (queue, is_running, early, set_down, row_ends, held_back, struck, nearby, batches) =
            Default::default();
        Self {
            proposer: Proposer::new(broad_phase, arena),
            queue,
            is_running,
            early,
            set_down,
            row_ends,
            held_back,
            struck,
            nearby,
            batches,
        }
    }

    /// Fills the queue from the proposed pairs and the contact graph.
    pub fn predict_all(&mut self, state: &State<V>) {
        let Self { proposer, batches, .. } = self;
        let workers = Workers::for_bodies(state.bodies.active().len());
        batches.resize_with(1 + workers.shares(), Batch::default);
        for Batch { predictions, near } in batches.iter_mut() {
            predictions.clear();
            near.clear();
        }
        let [unproposed, shares @ ..] = &mut batches[..] else { return };
        proposer.list_neighbours_beside(workers, |proposer| {
            let (pairs, active) = (proposer.pairs(), state.bodies.active());
            let proposed = pairs.chunks(workers.share_length(pairs.len())).chain(std::iter::repeat(&[][..]));
            let bodies = active.chunks(workers.share_length(active.len())).chain(std::iter::repeat(&[][..]));
            workers.join(
                || predict_unproposed(state, proposer, &mut unproposed.predictions),
                || {
                    workers.run(shares.iter_mut().zip(proposed.zip(bodies)), |(batch, (pairs, ids))| {
                        predict_proposed(state, pairs, proposer.time_left(), batch);
                        state.contacts.for_restless(ids, &state.bodies, |pair| {
                            batch.predictions.extend(of_pair(state, pair.bodies, Some(pair)))
                        });
                    });
                },
            );
        });
        proposer.keep(batches.iter().map(|batch| &batch.near[..]));
        self.queue.start(batches.iter().map(|batch| &batch.predictions[..]), state.clock.dt);
        self.is_running = true;
        self.remind(state, 0, state.clock.dt, Change::PushOut);
        while let Some((pair, time, change)) = self.early.pop() {
            self.remind_early(state, pair, time, change);
        }
    }

    /// Has a resting body's island solved at `time`, if its step still ends then.
    pub fn remind_of_step(&mut self, state: &State<V>, id: BodyId, time: f64) {
        self.remind_early(state, [id; 2], time, Change::EndStep);
    }

    /// Queues a `change` to the joints of a pair, which holds if one is still due at that `time`.
    pub fn remind_of_joint(&mut self, state: &State<V>, pair: [BodyId; 2], time: f64, change: Change<V>) {
        self.remind_early(state, state.bodies.in_rank_order(pair), time, change);
    }

    pub fn remind_of_fracture(&mut self, state: &State<V>, pair: [BodyId; 2], time: f64) {
        self.remind_early(state, pair, time, Change::Fracture);
    }

    fn remind_early(&mut self, state: &State<V>, pair: [BodyId; 2], time: f64, change: Change<V>) {
        match self.is_running {
            true => self.queue.push(Prediction::new(state, state.clock.moment(time), change, pair, 0)),
            false => self.early.push((pair, time, change)),
        }
    }

    /// Predicts a body's new path against everything.
    pub fn predict_body(&mut self, state: &mut State<V>, id: BodyId, now: f64) {
        if self.is_running {
            state.contacts.of_body(id).for_each(|pair| self.predict_pair(state, pair));
            self.extend_path(state, id, now);
            end_of_step(state, id).into_iter().for_each(|found| self.queue.push(found));
        }
    }

    pub fn predict_pair(&mut self, state: &State<V>, pair: &ContactPair<V>) {
        if self.is_running && !self.holds_back(state, pair.bodies) {
            of_pair(state, pair.bodies, Some(pair)).into_iter().for_each(|found| self.queue.push(found));
        }
    }

    /// Puts off predicting a body until this instant's solves are over. `known` is what its predictions know.
    pub fn defer(&mut self, state: &mut State<V>, id: BodyId, known: Option<Motion<V>>, now: f64) {
        if self.is_running && !state.deferred.contains(id) {
            if state.deferred.bodies.is_empty() && self.held_back.is_empty() {
                self.remind(state, id, now, Change::Predict);
            }
            state.deferred.add(id, known);
        }
    }

    /// Puts off predicting a pair until this instant's solves are over.
    pub fn defer_pair(&mut self, state: &State<V>, pair: [BodyId; 2], now: f64) {
        if self.is_running {
            if state.deferred.bodies.is_empty() && self.held_back.is_empty() {
                self.remind(state, pair[0], now, Change::Predict);
            }
            self.held_back.push(pair);
        }
    }

    /// Whether a pair has a deferred body. If so, it is predicted when that is.
    #[inline]
    fn holds_back(&mut self, state: &State<V>, pair: [BodyId; 2]) -> bool {
        let waits = pair.iter().any(|&id| state.deferred.contains(id));
        if waits {
            self.held_back.push(pair);
        }
        waits
    }

    /// A hit on a deferred body may have sent it back into one that struck it a moment before. That hit
    /// cannot wait for the solve. Nor may the pair go unpredicted if its bodies end as they were.
    #[inline]
    pub fn after_hit(&mut self, state: &State<V>, pair: [BodyId; 2], now: f64) {
        if !self.holds_back(state, pair) {
            return;
        }
        let shares_a_body = |other: &&[BodyId; 2]| {
            **other != pair && other.iter().any(|id| pair.contains(id) && state.bodies[*id].is_movable())
        };
        for &other in self.struck.iter().rev().take(RECENT_HITS).filter(shares_a_body) {
            let known = state.record(other);
            let found =
                known.is_none_or(|known| known.contacts.is_empty()).then(|| of_pair(state, other, known));
            let is_now = |found: &Prediction<V>| found.time <= now && matches!(found.change, Change::Meet(_));
            found.flatten().filter(is_now).into_iter().for_each(|found| self.queue.push(found));
        }
        if !self.struck.iter().rev().take(RECENT_HITS).any(|other| *other == pair) {
            self.struck.push(pair);
        }
    }

    /// Looks for what a deferred body meets at this very instant, and for nothing else.
    pub fn predict_now(&mut self, state: &State<V>, id: BodyId, now: f64) {
        let (body, mut nearby) = (&state.bodies[id], std::mem::take(&mut self.nearby));
        self.proposer
            .index
            .query(&Bounds::around(&body.collider.bounds().moved(body.path_from(now).position)), &mut nearby);
        let found =
            nearby.iter().filter(|&&other| other != id).filter_map(|&other| of_proposed(state, [id, other]));
        found
            .filter(|it| it.time <= now && matches!(it.change, Change::Meet(_)))
            .for_each(|it| self.queue.push(it));
        self.nearby = nearby;
    }

    /// Predicts the deferred bodies whose paths have changed, and the pairs that were held back.
    pub fn predict_deferred(&mut self, state: &mut State<V>, now: f64) {
        for place in 0..state.deferred.bodies.len() {
            let (id, known) = state.deferred.bodies[place];
            if known.is_some_and(|known| known.restore(&mut state.bodies[id], now))
                || !state.bodies[id].present
            {
                state.deferred.release(id);
            }
        }
        // A pair is predicted for the later of its bodies, so what the earlier holds back is dropped.
        let mut pairs = std::mem::take(&mut self.held_back);
        pairs.retain(|pair| !pair.iter().any(|&id| state.deferred.contains(id)));
        for place in 0..state.deferred.bodies.len() {
            let (id, _) = state.deferred.bodies[place];
            if state.deferred.contains(id) {
                state.deferred.release(id);
                self.predict_body(state, id, now);
            }
        }
        state.deferred.bodies.clear();
        self.struck.clear();
        pairs.iter_mut().for_each(|pair| *pair = state.bodies.in_rank_order(*pair));
        pairs.sort_unstable();
        pairs.dedup();
        for pair in pairs.drain(..) {
            of_pair(state, pair, state.record(pair)).into_iter().for_each(|found| self.queue.push(found));
        }
        self.held_back = pairs;
    }

    /// Indexes the next piece of a body's path, and predicts what it may meet there.
    ///
    /// Two bodies that meet are both in indexed pieces at that moment, so whichever was indexed
    /// later finds the other. Pieces double in length, so that any speed takes few.
    pub fn extend_path(&mut self, state: &mut State<V>, id: BodyId, now: f64) {
        state.bodies.mark_indexed(id);
        let (body, horizon) = (&state.bodies[id], state.clock.horizon());
        // However fast the body, time must move on.
        let span @ [_, remaining] = [(now - body.since).max(now.next_up() - now), (horizon - now).max(0.0)];
        let path = body.path_from(now);
        let mover = mover(body, path, horizon + self.proposer.time_left());
        let duration = self.proposer.reroute(id, &mover, span, &mut self.nearby);
        if duration < remaining {
            self.remind(state, id, now + duration, Change::ExtendPath);
        }
        let mut nearby = std::mem::take(&mut self.nearby);
        if !state.deferred.bodies.is_empty() {
            nearby.retain(|&other| !self.holds_back(state, [id, other]));
        }
        let (bodies, time_left) = (&state.bodies, self.proposer.time_left());
        let mut kept = keep_near((body, path), bodies, &mut nearby, [now, remaining + time_left]);
        if time_left > 0.0 {
            self.proposer.list_pairs(id, kept);
            kept = keep_near((body, path), bodies, kept, [now, remaining]);
        }
        if bodies.have_rotors() {
            kept.iter().for_each(|&other| bodies.prefetch_spin(other));
        }
        kept.iter()
            .filter_map(|&other| of_proposed(state, [id, other]))
            .for_each(|found| self.queue.push(found));
        self.nearby = nearby;
    }

    /// Whether any prediction is due by `time`, or any body has yet to be predicted.
    pub fn has_more_by(&mut self, state: &State<V>, time: f64) -> bool {
        !state.deferred.bodies.is_empty()
            || state.clock.is_at_end(time)
            || self.queue.next_time().is_some_and(|next| next <= time)
    }

    /// Queues a change that concerns one body.
    pub fn remind(&mut self, state: &State<V>, id: BodyId, time: f64, change: Change<V>) {
        if self.is_running {
            self.queue.push(of_body(state, id, time, change));
        }
    }

    /// Queues a change to a pair that no prediction gives.
    pub fn remind_pair(&mut self, state: &State<V>, pair: &ContactPair<V>, time: f64, change: Change<V>) {
        self.queue.push(Prediction::new(state, state.clock.moment(time), change, pair.bodies, pair.revision));
    }

    pub fn remind_of_actions(&mut self, state: &State<V>, at: Moment) {
        self.queue.push(Prediction::new(state, at, Change::Actions, [0; 2], 0));
    }

    #[inline]
    fn prefetch_coming(&self, State { bodies, work, .. }: &State<V>) {
        let (index, coming) = (&self.proposer, |stage: usize| self.queue.coming(stage * EVENTS_AHEAD));
        for id in coming(3).into_iter().flat_map(|prediction| prediction.pair) {
            bodies.prefetch(id);
            bodies.prefetch_details(id);
            bodies.prefetch_rotor(id);
            work.prefetch(id);
            index.prefetch(id);
        }
        coming(2).into_iter().flat_map(|it| it.pair).for_each(|id| index.prefetch_neighbours(id));
        let likely = coming(1).filter(|it| it.pair.map(|id| bodies[id].version) == it.versions);
        for id in likely.into_iter().flat_map(|prediction| prediction.pair) {
            index.neighbours(id).iter().for_each(|&neighbour| bodies.prefetch(neighbour));
        }
    }

    /// The next change that still holds, with its time and its bodies.
    #[inline]
    pub fn pop(&mut self, state: &mut State<V>) -> Option<(f64, [BodyId; 2], Change<V>)> {
        loop {
            let Prediction { time, pair, versions, revision, change, .. } = self.queue.pop()?;
            if state.bodies.active().len() >= CROWD {
                self.prefetch_coming(state);
            }
            let holds = match change {
                Change::Actions | Change::Fracture | Change::Predict | Change::Support | Change::PushOut => {
                    true
                }
                Change::Solve => state.contacts.is_unsettled(pair[0]),
                Change::EndStep => state.contacts.step(pair[0]).is_some_and(|step| step.until == time),
                Change::Stop | Change::Strain => {
                    state.joints.between(pair).any(|joint| joint.due == Some(time))
                }
                _ => {
                    pair.map(|id| state.bodies[id].version) == versions
                        && state.record(pair).map_or(0, |known| known.revision) == revision
                }
            };
            if holds {
                return Some((time, pair, change));
            }
            // It may hold again once its bodies are settled, and then it would be missed.
            match change {
                Change::ExtendPath if state.deferred.contains(pair[0]) => {
                    state.deferred.forget_motion(pair[0])
                }
                Change::ExtendPath
                | Change::Solve
                | Change::Step
                | Change::EndStep
                | Change::Stop
                | Change::Strain => {}
                _ => _ = self.holds_back(state, pair),
            }
        }
    }
}

/// Predicts some of the broad phase's pairs, as the tick begins. One that plainly misses for the `time_left` after the tick
/// too is not looked at again, unless a body changes.
fn predict_proposed<V: Vector>(
    state: &State<V>,
    pairs: &[[BodyId; 2]],
    time_left: f64,
    batch: &mut Batch<V>,
) {
    let (horizon, mut ahead) = (state.clock.horizon(), pairs.iter().skip(SIFT));
    for pairs in pairs.chunks(SIFT) {
        let mut run = [[0; 2]; SIFT];
        run[..pairs.len()].copy_from_slice(pairs);
        let mut kept = sift(
            &mut run[..pairs.len()],
            #[inline(always)]
            |pair| {
                ahead.next().into_iter().flatten().for_each(|&id| state.bodies.prefetch(id));
                misses(&state.bodies, pair, horizon + time_left)
            },
        );
        if time_left > 0.0 {
            batch.near.extend(&*kept);
            kept = sift(
                kept,
                #[inline(always)]
                |pair| misses(&state.bodies, pair, horizon),
            );
        }
        if state.bodies.have_rotors() {
            kept.as_flattened().iter().for_each(|&id| state.bodies.prefetch_spin(id));
        }
        batch.predictions.extend(kept.iter().filter_map(|&pair| of_proposed(state, pair)));
    }
}

/// Predicts the pairs that have changed but stand still, and the ends of unfinished paths and steps.
fn predict_unproposed<V: Vector>(state: &State<V>, proposer: &Proposer<V>, batch: &mut Vec<Prediction<V>>) {
    let known = state
        .contacts
        .revised()
        .filter(|pair| !state.bodies.pair(pair.bodies).iter().any(|it| it.is_restless()));
    batch.extend(known.filter_map(|pair| of_pair(state, pair.bodies, Some(pair))));
    batch
        .extend(proposer.unfinished().iter().map(|&(id, time)| of_body(state, id, time, Change::ExtendPath)));
    if state.bodies.have_rotors() || state.bodies.have_extras() {
        batch.extend(state.bodies.active().iter().filter_map(|&id| end_of_step(state, id)));
    }
}

/// The end of a body's step, unless that is the tick's.
#[inline]
fn end_of_step<V: Vector>(state: &State<V>, id: BodyId) -> Option<Prediction<V>> {
    let may_step = state.bodies[id].turning == Turning::Changing || state.bodies.have_extras();
    let ends = (may_step && state.bodies[id].present).then(|| state.end_of_step(id))?;
    (!state.clock.is_at_end(ends)).then(|| of_body(state, id, ends, Change::Step))
}

/// Predicts a pair from the broad phase. One in the contact graph is predicted through that instead.
#[inline]
fn of_proposed<V: Vector>(state: &State<V>, pair: [BodyId; 2]) -> Option<Prediction<V>> {
    let pair = state.bodies.in_rank_order(pair);
    if state.contacts.find(pair, &state.bodies).is_some() { None } else { of_pair(state, pair, None) }
}

#[inline]
fn of_pair<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    known: Option<&ContactPair<V>>,
) -> Option<Prediction<V>> {
    let ((time, change), revision) = (predict(state, pair, known)?, known.map_or(0, |known| known.revision));
    Some(Prediction::new(state, state.clock.moment(time), change, pair, revision))
}

fn of_body<V: Vector>(state: &State<V>, id: BodyId, time: f64, change: Change<V>) -> Prediction<V> {
    Prediction::new(state, state.clock.moment(time), change, [id; 2], 0)
}

/// Whether a pair plainly misses for some `duration` from the tick's start.
#[inline(always)]
fn misses<V: Vector>(bodies: &BodySet<V>, pair: [BodyId; 2], duration: f64) -> bool {
    let [a, b] = bodies.pair(pair);
    plainly_miss([&a.collider, &b.collider], [a.path, b.path], duration, a.placed | b.placed)
}

/// Those of some `others` that a body, on its path from `now`, does not plainly miss for some `duration`.
#[inline(always)]
fn keep_near<'a, V: Vector>(
    (body, path): (&RigidBody<V>, Path<V>),
    bodies: &BodySet<V>,
    others: &'a mut [BodyId],
    [now, duration]: [f64; 2],
) -> &'a mut [BodyId] {
    sift(
        others,
        #[inline(always)]
        |other| {
            let other = &bodies[other];
            let paths = [path, other.path.after(now - other.since)];
            plainly_miss([&body.collider, &other.collider], paths, duration, body.placed | other.placed)
        },
    )
}

/// Keeps the items that are not plain misses. With no branch to wait for, the processor works on several
/// at once.
#[inline(always)]
fn sift<T: Copy>(items: &mut [T], mut misses: impl FnMut(T) -> bool) -> &mut [T] {
    let mut kept = 0;
    for index in 0..items.len() {
        items[kept] = items[index];
        kept += usize::from(!misses(items[index]));
    }
    &mut items[..kept]
}
