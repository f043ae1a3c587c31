//! Logs are mutated in known ways, and the diff must find just those.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::account::{Counts, Kind};
use super::*;
use crate::log::{reader_of, seeded};

const DT: f64 = 0.125;
const TOLERANCE: f64 = 1e-6;
const NONE: Counts = Counts { missing: 0, extra: 0, changed: 0, moved: 0 };

fn hit(time: f64, a: &str) -> Value {
    let tick = (time / DT).ceil().max(1.0) as u64;
    json!({"event": "hit", "tick": tick, "time": time, "a": a, "b": "wall", "point": [1.0, 2.0], "speed": 3.0, "tunnel": false})
}

fn with(mut event: Value, key: &str, value: impl Into<Value>) -> Value {
    event[key] = value.into();
    event
}

fn log(events: &[Value], state: &str) -> LogReader<'static> {
    let start = json!({"event": "start", "format": "carom-log", "version": 1, "dt": DT});
    let finish = json!({"event": "finish", "events": events.len(), "state": state});
    let lines: Vec<_> = [&start].into_iter().chain(events).chain([&finish]).map(Value::to_string).collect();
    reader_of(lines.join("\n")).unwrap()
}

fn compare(a: &[Value], b: &[Value], tolerance: Option<f64>) -> Diff {
    diff(log(a, "0"), log(b, "0"), Tolerance::new(tolerance, None)).unwrap()
}

fn bounces(count: u32) -> Vec<Value> {
    (1..=count).map(|index| hit(f64::from(index), "ball")).collect()
}

#[test]
fn the_state_hash_counts_only_when_exact() {
    let same = |tolerance| diff(log(&[], "1"), log(&[], "2"), tolerance).unwrap().same;
    assert!(!same(Tolerance::default()));
    assert!(same(Tolerance::new(Some(0.0), None)) && same(Tolerance::new(None, Some(1e-9))));
}

#[test]
fn the_time_tolerance_overrides_the_other_for_time_alone() {
    let same = |b, value, time| {
        diff(log(&[hit(0.3, "x")], ""), log(&[b], ""), Tolerance::new(value, time)).unwrap().same
    };
    assert!(same(hit(0.31, "x"), None, Some(0.1)));
    assert!(!same(hit(0.31, "x"), Some(0.1), Some(1e-3)));
    assert!(!same(with(hit(0.3, "x"), "speed", 3.01), None, Some(0.1)));
}

#[test]
fn an_event_may_cross_a_tick_end_but_not_just_claim_to() {
    let before = [hit(DT - 1e-7, "x")];
    let after = [with(hit(DT + 1e-7, "x"), "tunnel", true)];
    assert!(compare(&before, &after, Some(TOLERANCE)).same);
    assert!(!compare(&before, &after, Some(1e-7)).same);
    assert!(!compare(&before, &[with(hit(DT, "x"), "tunnel", true)], Some(TOLERANCE)).same);
    assert!(!compare(&[hit(0.1, "x")], &[with(hit(0.1, "x"), "tick", 2)], Some(TOLERANCE)).same);
}

#[test]
fn two_events_may_pass_each_other_if_each_stays_within_the_tolerance() {
    let a = [hit(0.3, "x"), hit(0.3 + 1.5e-6, "y")];
    let b = [hit(0.3 + 0.7e-6, "y"), hit(0.3 + 0.8e-6, "x")];
    assert!(compare(&a, &b, Some(TOLERANCE)).same);
}

#[test]
fn ties_that_outnumber_the_window_may_come_in_any_order() {
    let a: Vec<_> = (0..10_000).map(|index| hit(0.0, &index.to_string())).collect();
    let b: Vec<_> = a.iter().rev().cloned().collect();
    assert!(compare(&a, &b, Some(0.0)).same);
    assert!(!compare(&a, &b, None).same);
}

#[test]
fn unknown_keys_and_kinds_are_compared() {
    let spin = |turns| [json!({"event": "spin", "rate": {"turns": turns}})];
    assert!(compare(&spin(1.0), &spin(1.0 + 1e-7), Some(TOLERANCE)).same);
    assert!(!compare(&spin(1.0), &spin(2.0), Some(TOLERANCE)).same);
    assert!(!compare(&[hit(0.1, "x")], &[with(hit(0.1, "x"), "spin", 0)], None).same);
}

#[test]
fn a_whole_number_is_the_same_with_or_without_its_point() {
    assert!(compare(&[hit(0.1, "x")], &[with(hit(0.1, "x"), "speed", 3)], None).same);
}

#[test]
fn one_extra_bounce_does_not_shift_the_pairing_of_changed_ones() {
    let a = bounces(50);
    let mut b: Vec<_> = (1..=50).map(|index| hit(f64::from(index) + 1e-3, "ball")).collect();
    b.insert(0, hit(0.5, "ball"));
    let account = compare(&a, &b, None).account;
    assert_eq!(account.total, Counts { extra: 1, changed: 50, ..NONE });
    assert_eq!(account.first.map(|first| (first.kind, first.time)), Some((Kind::Extra, 0.5)));
}

#[test]
fn one_wild_time_in_a_long_log_is_one_change() {
    let a = bounces(10_000);
    let mut b = a.clone();
    b[5]["time"] = 1e9.into();
    assert_eq!(compare(&a, &b, None).account.total, Counts { changed: 1, ..NONE });
}

#[test]
fn the_report_leads_with_the_first_divergence() {
    let a = bounces(6);
    let mut b = a.clone();
    b[4]["speed"] = 3.25.into();
    b.push(hit(7.0, "late\x1b"));
    let report = compare(&a, &b, None).to_string();
    let opening = "First difference at time 5.0, tick 40: changed hit, ball / wall\n  speed  3.0 -> 3.25  (by 0.25)\n\n  line 3:";
    assert!(report.starts_with(opening), "{report}");
    assert!(
        report
            .contains("In all: 1 extra, 1 changed\n  ball / wall: 1 changed\n  late\\u{1b} / wall: 1 extra")
    );
}

/// What is done to one of a pair of neighbouring events.
#[derive(Clone, Copy, Debug)]
enum Mutation {
    Keep,
    Drop,
    Add,
    /// Exchanges the lines, which are this far apart in time.
    Swap(f64),
    /// Adds to the number at a JSON pointer.
    Nudge(&'static str, f64),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let amount = || prop::sample::select(vec![1e-9, 0.9 * TOLERANCE, 1.1 * TOLERANCE, 1e-3]);
    let field = prop::sample::select(vec!["/time", "/speed", "/point/1"]);
    prop_oneof![
        6 => Just(Mutation::Keep),
        1 => Just(Mutation::Drop),
        1 => Just(Mutation::Add),
        2 => prop_oneof![Just(0.0), amount()].prop_map(Mutation::Swap),
        4 => (field, amount(), any::<bool>())
            .prop_map(|(field, by, up)| Mutation::Nudge(field, if up { by } else { -by })),
    ]
}

/// Two events of log A from `time` on, and what `mutation` makes of them in log B.
fn mutate(mutation: Mutation, time: f64, body: &str) -> ([Value; 2], Vec<Value>) {
    let gap = if let Mutation::Swap(gap) = mutation { gap } else { 1e-4 };
    let a = [hit(time, body), hit(time + gap, "other")];
    let mut b = a.to_vec();
    match mutation {
        Mutation::Keep => {}
        Mutation::Drop => drop(b.remove(0)),
        // Of a kind that is never dropped, since a drop and a like addition are fairly one change.
        Mutation::Add => b.insert(0, with(hit(time, body), "event", "enter")),
        Mutation::Swap(_) => b.swap(0, 1),
        Mutation::Nudge(field, by) => {
            let number = b[0].pointer_mut(field).unwrap();
            *number = (number.as_f64().unwrap() + by).into();
        }
    }
    (a, b)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn exactly_the_mutations_beyond_the_tolerance_are_flagged(
        mutations in prop::collection::vec((mutation(), "[xyz]"), 0..24),
        tolerance in prop::option::of(Just(TOLERANCE)),
    ) {
        let is_beyond = |amount: f64| tolerance.is_none_or(|tolerance| amount.abs() > tolerance);
        let (mut a, mut b, mut wanted, mut first_time) = (Vec::new(), Vec::new(), NONE, None);
        for (index, (mutation, body)) in mutations.into_iter().enumerate() {
            let time = (index as f64 + 0.5) * DT;
            let (original, mutated) = mutate(mutation, time, &body);
            a.extend(original);
            b.extend(mutated);
            match mutation {
                Mutation::Drop => wanted.missing += 1,
                Mutation::Add => wanted.extra += 1,
                Mutation::Swap(gap) if is_beyond(gap) => wanted.moved += 1,
                Mutation::Nudge(_, by) if is_beyond(by) => wanted.changed += 1,
                _ => continue,
            }
            first_time.get_or_insert(time);
        }

        let found = compare(&a, &b, tolerance);
        prop_assert_eq!(found.account.total, wanted);
        prop_assert_eq!(found.same, wanted == NONE);
        let tick_of = |time: f64| (time / DT).ceil();
        prop_assert_eq!(found.account.first.map(|first| tick_of(first.time)), first_time.map(tick_of));
        let mirrored = Counts { missing: wanted.extra, extra: wanted.missing, ..wanted };
        prop_assert_eq!(compare(&b, &a, tolerance).account.total, mirrored);
    }
}
