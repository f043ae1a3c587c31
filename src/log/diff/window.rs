//! Events that wait for a partner from the other log.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Side;
use super::account::{Account, Context, Finding, Kind};
use super::compare::Comparison;
use crate::log::record::Record;

/// How many later events one waits through before it is judged. This is what keeps memory flat.
/// Two further apart count as one missing and one extra, not as one changed.
const CAPACITY: usize = 4096;

/// How many events of one topic, all within the time tolerance, are tried as a partner. Without a
/// bound, a pair that rattles would take quadratic time.
const MAX_CANDIDATES: usize = 32;

/// A hash of an event's kind and subject. Only events of one topic can be partners; a collision
/// could pair the wrong two in a report, and cannot change a verdict.
type Topic = u64;

fn topic(event: &Record) -> Topic {
    FxBuildHasher.hash_one((event.kind(), event.subject()))
}

struct Waiting {
    event: Record,
    context: Context,
}

/// Where a matched event stands in each log, by [`Side`].
#[derive(Clone, Copy, Default)]
struct Place {
    lines: [u64; 2],
    times: [f64; 2],
}

/// Pairs the events of two logs as they arrive, and accounts for those that do not match.
pub(super) struct Window {
    comparison: Comparison,
    /// For each topic and side, in the order of its log.
    waiting: FxHashMap<Topic, [VecDeque<Waiting>; 2]>,
    /// The topic, side and line of each event that has waited, oldest first. Some have left since.
    arrivals: VecDeque<(Topic, Side, u64)>,
    /// For each side, the match that lies furthest into it.
    furthest: [Place; 2],
    context: Context,
    account: Account,
}

impl Window {
    pub(super) fn new(comparison: Comparison, account: Account) -> Self {
        Self {
            comparison,
            waiting: FxHashMap::default(),
            arrivals: VecDeque::new(),
            furthest: Default::default(),
            context: Context::default(),
            account,
        }
    }

    /// Whether the next events of the two logs agree, and no earlier one has a claim on either.
    pub(super) fn are_partners(&self, a: &Record, b: &Record) -> bool {
        (self.waiting.is_empty() || !self.waiting.contains_key(&topic(a))) && self.comparison.agree(a, b)
    }

    /// Takes two events that agree.
    pub(super) fn pass(&mut self, a: Record, b: Record) {
        let place = Place { lines: [a.line, b.line], times: [a.time, b.time] };
        for (side, furthest) in self.furthest.iter_mut().enumerate() {
            if place.lines[side] > furthest.lines[side] {
                *furthest = place;
            }
        }
        self.context.push(Rc::new(a));
    }

    /// Matches `event` with the oldest waiting one that agrees with it, or lets it wait.
    pub(super) fn admit(&mut self, side: Side, event: Record) {
        let topic = topic(&event);
        let Some(partner) =
            self.find_partner(topic, side, &event).and_then(|at| self.remove(topic, side.other(), at))
        else {
            self.arrivals.push_back((topic, side, event.line));
            let waiting = Waiting { event, context: self.context.next() };
            return self.waiting.entry(topic).or_default()[side as usize].push_back(waiting);
        };
        let was_overtaken = self.was_overtaken(side.other(), &partner.event, &event);
        let [a, b] = side.arrange(event, partner.event);
        if was_overtaken {
            let finding = Finding { kind: Kind::Moved, a: Some(a), b: Some(b), context: partner.context };
            self.account.add(finding, self.comparison);
        } else {
            self.pass(a, b);
        }
    }

    fn find_partner(&self, topic: Topic, side: Side, event: &Record) -> Option<usize> {
        let queue = &self.waiting.get(&topic)?[side.other() as usize];
        let first = queue.partition_point(|old| event.time - old.event.time > self.comparison.tolerance.time);
        (first..queue.len()).take(MAX_CANDIDATES).find(|&at| {
            let [a, b] = side.arrange(event, &queue[at].event);
            self.comparison.agree(a, b)
        })
    }

    /// Whether a later line of `side` was matched while `waited` waited for `partner`, so that the
    /// logs hold the two in opposite orders, and the tolerance does not excuse that.
    fn was_overtaken(&self, side: Side, waited: &Record, partner: &Record) -> bool {
        let (later, tolerance) = (self.furthest[side as usize], self.comparison.tolerance);
        let times = side.arrange(waited.time, partner.time);
        let [gap_a, gap_b] = [0, 1].map(|side| later.times[side] - times[side]);
        // If the times themselves changed order, each moved within the tolerance to get there.
        let is_near_tie = gap_a.abs().min(gap_b.abs()) <= tolerance.time || (gap_a < 0.0) != (gap_b < 0.0);
        later.lines[side as usize] > waited.line && !(tolerance.given && is_near_tie)
    }

    /// Judges the oldest events until the window is no longer overfull. The merge has reached `now`.
    pub(super) fn make_room(&mut self, now: f64) {
        while self.arrivals.len() > CAPACITY && !self.must_keep_oldest(now) {
            self.judge_oldest();
        }
    }

    /// Whether the logs may yet prove the same, if the oldest event waits for a partner still to come.
    fn must_keep_oldest(&self, now: f64) -> bool {
        let tolerance = self.comparison.tolerance;
        let may_match = |oldest: &Waiting| now - oldest.event.time <= tolerance.time;
        tolerance.given && self.account.first.is_none() && self.oldest().is_some_and(may_match)
    }

    /// The oldest arrival, if it is still waiting.
    fn oldest(&self) -> Option<&Waiting> {
        let &(topic, side, line) = self.arrivals.front()?;
        self.waiting.get(&topic)?[side as usize].front().filter(|oldest| oldest.event.line == line)
    }

    /// Reports the oldest event: as changed if the other log has a counterpart, else on its own.
    fn judge_oldest(&mut self) -> Option<()> {
        let is_waiting = self.oldest().is_some();
        let (topic, side, _) = self.arrivals.pop_front().filter(|_| is_waiting)?;
        let Waiting { event, context } = self.remove(topic, side, 0)?;
        let counterpart = self.take_counterpart(topic, side, event.time);
        let [a, b] = side.arrange(Some(event), counterpart);
        let kind = match (&a, &b) {
            (Some(a), Some(b)) if self.comparison.agree(a, b) => Kind::Moved,
            (Some(_), Some(_)) => Kind::Changed,
            (Some(_), None) => Kind::Missing,
            (None, _) => Kind::Extra,
        };
        self.account.add(Finding { kind, a, b, context }, self.comparison);
        Some(())
    }

    /// The other log's first event of this topic, unless our own next one is nearer to it than
    /// `time` is. So one extra bounce does not shift the pairing of all that follow.
    fn take_counterpart(&mut self, topic: Topic, side: Side, time: f64) -> Option<Record> {
        let queues = self.waiting.get(&topic)?;
        let theirs = queues[side.other() as usize].front()?.event.time;
        let is_nearer = |next: &Waiting| (next.event.time - theirs).abs() < (time - theirs).abs();
        if queues[side as usize].front().is_some_and(is_nearer) {
            return None;
        }
        Some(self.remove(topic, side.other(), 0)?.event)
    }

    fn remove(&mut self, topic: Topic, side: Side, at: usize) -> Option<Waiting> {
        let Entry::Occupied(mut queues) = self.waiting.entry(topic) else { return None };
        let removed = queues.get_mut()[side as usize].remove(at);
        if queues.get().iter().all(VecDeque::is_empty) {
            queues.remove();
        }
        removed
    }

    /// Judges all that still wait, now that both logs have ended.
    pub(super) fn close(mut self) -> Account {
        while !self.arrivals.is_empty() {
            self.judge_oldest();
        }
        self.account
    }
}
