//! The stages of a tick, in the order in which they run.

use super::events::{
    Context, Journal, Judge, Predictor, flight, fractures, impact, jams, overlaps, pairs, push_out, rules,
    settle, stops,
};
use super::narrow_phase::Change;
use super::solver::Solver;
use super::state::{BodyId, State, Unsettled};
use crate::broad_phase::{BroadPhase, Simd};
use crate::geometry::{Aabb, Vector};

/// The journal is handed out once it holds this many entries, so that a tick of millions takes
/// little memory.
const FULL_JOURNAL: usize = 1 << 14;

/// Why [`Pipeline::resolve`] has returned.
pub(crate) enum Pause {
    /// Scheduled actions are due now.
    Actions,
    /// The journal should be emptied.
    JournalFull,
    /// Nothing more happens in this tick.
    Finished,
}

/// A state, and the machinery that steps it.
pub(crate) struct Pipeline<V: Vector> {
    pub state: State<V>,
    pub journal: Journal<V>,
    predictor: Predictor<V>,
    solver: Solver<V>,
    /// The time of the last event.
    now: f64,
}

impl<V: Vector> Pipeline<V> {
    pub fn new(state: State<V>, broad_phase: BroadPhase<V>, simd: Simd, arena: Option<Aabb<V>>) -> Self {
        let predictor = Predictor::new(broad_phase, arena);
        Self { state, journal: Journal::default(), predictor, solver: Solver::new(simd), now: 0.0 }
    }

    /// Goes on from another state, between ticks. The `broad_phase` is new, so it has every body yet to see.
    pub fn restart(&mut self, state: State<V>, broad_phase: BroadPhase<V>, arena: Option<Aabb<V>>) {
        (self.state, self.predictor) = (state, Predictor::new(broad_phase, arena));
        self.state.bodies.activate_all();
    }

    /// The world as it stands, to be edited.
    pub fn context(&mut self) -> Context<'_, V> {
        let Self { state, journal, predictor, solver, now } = self;
        Context { state, predictor, solver, journal, now: *now }
    }

    /// Gives the resting bodies that are awake their paths, and the free ones their spins.
    pub fn solve_contacts(&mut self) {
        let mut cx = self.context();
        settle::solve_awake(&mut cx);
        flight::begin_steps(cx.state);
    }

    /// Returns how many pairs were proposed.
    pub fn broad_phase(&mut self) -> usize {
        let (State { bodies, clock, .. }, proposer) = (&mut self.state, &mut self.predictor.proposer);
        bodies.sort_active();
        let edited = bodies.take_edited();
        proposer.propose(bodies, &edited, clock.horizon());
        proposer.pairs().len()
    }

    /// Has the next tick index every active body anew, as it must once their ids have changed.
    pub fn expire_index(&mut self) {
        self.predictor.proposer.expire();
    }

    /// The index of this tick's paths. After the tick, it holds each body where that has ended.
    pub fn index(&self) -> &BroadPhase<V> {
        &self.predictor.proposer.index
    }

    /// The bodies that the broad phase has found to stand still, which later ticks pass over.
    pub fn retire_standing(&mut self) -> Vec<BodyId> {
        let standing = self.predictor.proposer.standing().filter(|&id| !self.state.bodies[id].is_restless());
        let retired: Vec<BodyId> = standing.collect();
        self.state.bodies.retire(&retired);
        retired
    }

    pub fn narrow_phase(&mut self) {
        self.predictor.predict_all(&self.state);
    }

    /// Takes the predicted changes in time order, until the caller is needed.
    pub fn resolve(&mut self, judge: &mut dyn Judge<V>) -> Pause {
        let cx = &mut self.context();
        let pause = loop {
            let Some((time, pair @ [body, _], change)) = cx.predictor.pop(cx.state) else {
                break Pause::Finished;
            };
            // All that is on the tick's end is at one instant.
            if time > cx.now && !cx.state.clock.is_at_end(cx.now) {
                cx.journal.close_hits();
            }
            cx.now = cx.now.max(time);

            match change {
                Change::Actions => {
                    cx.journal.close_hits();
                    break Pause::Actions;
                }
                Change::PlacedInside => rules::placed_inside(cx, judge, pair),
                Change::Fracture => fractures::break_body(cx, judge, pair),
                Change::Meet(meeting) => impact::meet(cx, judge, pair, meeting),
                Change::Stop => stops::stop(cx, pair),
                Change::Separate(subshape) => pairs::move_apart(cx, pair, subshape),
                Change::SlideOff(subshape) => pairs::slide_off(cx, pair, subshape),
                Change::Stick(subshape) => pairs::stick(cx, pair, subshape),
                Change::Sink => pairs::look_again(cx, pair, Unsettled::Supports),
                Change::Turn => pairs::look_again(cx, pair, Unsettled::Island),
                Change::Predict => cx.predictor.predict_deferred(cx.state, cx.now),
                Change::Strain => stops::strain(cx, pair),
                Change::EndStep => cx.require_solve(body, Unsettled::Island),
                Change::Support => settle::support(cx),
                Change::Solve => settle::solve_around(cx, body),
                Change::Exit => pairs::exit(cx, pair),
                Change::Clear(subshape) => pairs::clear(cx, pair, subshape),
                Change::Enter(meeting) => rules::enter(cx, judge, pair, meeting),
                Change::SlideOnto(subshape) => rules::slide_onto(cx, judge, pair, subshape),
                Change::ExtendPath => cx.predictor.extend_path(cx.state, body, cx.now),
                Change::Resume => pairs::resume(cx, pair),
                Change::Step => flight::step(cx, body),
                Change::PushOut if cx.state.laws.push_out > 0.0 => push_out::push_apart(cx),
                Change::PushOut => overlaps::end_tick(cx),
            }
            if cx.journal.entries.len() >= FULL_JOURNAL && !cx.journal.has_open_hits() {
                break Pause::JournalFull;
            }
        };
        self.now = cx.now;
        pause
    }

    /// Logs the tick's jams, and forgets the pairs that have closed.
    pub fn end_events(&mut self) {
        (self.now, self.predictor.is_running) = (self.state.clock.dt, false);
        self.journal.close_hits();
        self.state.verdicts.waiting.clear();
        jams::end_tick(&mut self.context());
        self.state.contacts.end_tick(self.now, &mut self.state.bodies);
    }

    /// Starts every path anew at the tick's end, and the count of work.
    pub fn advance_bodies(&mut self) {
        flight::end_tick(&mut self.state);
        let State { bodies, contacts, clock, work, .. } = &mut self.state;
        work.clear();
        bodies.advance(clock.dt);
        contacts.end_steps(|id, lag| bodies.speed_up(id, lag));
    }

    /// Goes on to the next tick, and leaves each body with its true velocity.
    pub fn advance_clock(&mut self) {
        (self.state.clock.ticks, self.now, self.journal.hits) = (self.state.clock.ticks + 1, 0.0, 0);
        settle::finish_steps(&mut self.context());
        flight::keep_locks(&mut self.state);
    }
}
