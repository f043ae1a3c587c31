//! Closed intervals on one axis, sorted by their starts and again by their ends.

/// How many consecutive starts share a record of their furthest end.
const BLOCK: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval<Id> {
    pub start: f64,
    pub end: f64,
    pub id: Id,
}

impl<Id> Interval<Id> {
    pub fn holds(&self, value: f64) -> bool {
        self.start <= value && value <= self.end
    }
}

/// A place on the axis, as counts of the boundaries behind it. By default it is before them all.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    started: usize,
    ended: usize,
}

/// The intervals whose boundaries a cursor passed. One that it crossed whole is in both lists.
pub(super) struct Passed<'a, Id> {
    pub entered: &'a [Interval<Id>],
    pub left: &'a [Interval<Id>],
}

#[derive(Clone, Debug)]
pub(super) struct Intervals<Id> {
    by_start: Vec<Interval<Id>>,
    by_end: Vec<Interval<Id>>,
    /// The furthest end in each block of `by_start`, so that one long interval does not make a
    /// search read every short one under it.
    block_ends: Vec<f64>,
}

impl<Id: Copy + Ord> Intervals<Id> {
    pub fn new(intervals: impl IntoIterator<Item = Interval<Id>>) -> Self {
        let mut by_start: Vec<_> = intervals.into_iter().collect();
        let mut by_end = by_start.clone();
        by_start.sort_unstable_by(|a, b| a.start.total_cmp(&b.start).then(a.id.cmp(&b.id)));
        by_end.sort_unstable_by(|a, b| a.end.total_cmp(&b.end).then(a.id.cmp(&b.id)));
        let mut intervals = Self { by_start, by_end, block_ends: Vec::new() };
        intervals.survey_from(0);
        intervals
    }

    pub fn by_start(&self) -> &[Interval<Id>] {
        &self.by_start
    }

    pub fn insert(&mut self, interval: Interval<Id>) {
        let place = self.between(interval.end, interval.start);
        self.by_start.insert(place.started, interval);
        self.by_end.insert(place.ended, interval);
        self.survey_from(place.started);
    }

    pub fn remove(&mut self, interval: Interval<Id>) {
        let near = self.between(interval.end, interval.start);
        let is_it = |other: &Interval<Id>| other.id == interval.id;
        let start = self.by_start[..near.started].iter().rposition(is_it).expect("it is listed by its start");
        let end = self.by_end[near.ended..].iter().position(is_it).expect("it is listed by its end");
        self.by_start.remove(start);
        self.by_end.remove(near.ended + end);
        self.survey_from(start);
    }

    fn survey_from(&mut self, place: usize) {
        self.block_ends.truncate(place / BLOCK);
        let blocks = self.by_start[self.block_ends.len() * BLOCK..].chunks(BLOCK);
        self.block_ends
            .extend(blocks.map(|block| block.iter().map(|each| each.end).fold(f64::MIN, f64::max)));
    }

    /// Counts the intervals that start by `high`, and those that end before `low`.
    fn between(&self, low: f64, high: f64) -> Cursor {
        Cursor {
            started: self.by_start.partition_point(|each| each.start <= high),
            ended: self.by_end.partition_point(|each| each.end < low),
        }
    }

    /// How many intervals share a value with `low..=high`.
    pub fn count_meeting(&self, low: f64, high: f64) -> usize {
        let Cursor { started, ended } = self.between(low, high);
        started - ended
    }

    /// The intervals that share a value with `low..=high`, latest start first.
    pub fn meeting(&self, low: f64, high: f64) -> impl Iterator<Item = Id> {
        let Cursor { started, ended } = self.between(low, high);
        let blocks = self.by_start[..started].chunks(BLOCK).zip(&self.block_ends).rev();
        let candidates =
            blocks.filter(move |&(_, &end)| end >= low).flat_map(|(block, _)| block.iter().rev());
        // Knowing how many there are ends the walk at the last.
        candidates.filter(move |each| each.end >= low).take(started - ended).map(|each| each.id)
    }

    /// How many pairs of intervals share a value.
    pub fn count_pairs(&self) -> usize {
        let mut ended = 0;
        let open_at = |(started, interval): (usize, &Interval<Id>)| {
            ended += self.by_end[ended..].iter().take_while(|each| each.end < interval.start).count();
            started - ended
        };
        self.by_start.iter().enumerate().map(open_at).sum()
    }

    pub fn cursor_at(&self, value: f64) -> Cursor {
        self.between(value, value)
    }

    /// Moves `cursor` to `value`, one boundary at a time.
    pub fn advance(&self, cursor: &mut Cursor, value: f64) -> Passed<'_, Id> {
        let from = *cursor;
        let to = Cursor {
            started: partition_from(&self.by_start, from.started, |each| each.start <= value),
            ended: partition_from(&self.by_end, from.ended, |each| each.end < value),
        };
        *cursor = to;
        if to.started >= from.started && to.ended >= from.ended {
            Passed {
                entered: &self.by_start[from.started..to.started],
                left: &self.by_end[from.ended..to.ended],
            }
        } else {
            Passed {
                entered: &self.by_end[to.ended..from.ended],
                left: &self.by_start[to.started..from.started],
            }
        }
    }
}

/// What `list.partition_point(is_before)` returns, found by stepping from `place`.
fn partition_from<T>(list: &[T], place: usize, is_before: impl Fn(&T) -> bool) -> usize {
    let forwards = list[place..].iter().take_while(|each| is_before(each)).count();
    let backwards = list[..place].iter().rev().take_while(|each| !is_before(each)).count();
    place + forwards - backwards
}
