//! The worked cases in `tests/cases`: each `NAME.ron` is run, and judged by `NAME.json`.
//!
//! The keys of `NAME.json` are all optional:
//!
//! | key | meaning |
//! |---|---|
//! | `events` | every event, by the fields given |
//! | `starts_with` | the first events, likewise |
//! | `kinds` | the kinds of event that those two lists are about |
//! | `counts` | for a kind of event, its number or `[least, most]` |
//! | `quiet_after` | a time after which nothing happens |
//! | `final` | by name, a body's last state, by the fields given |
//! | `tolerance` | for numbers, relative above 1; by default 1e-9 |
//! | `final_tolerance` | the same for `final`; by default `tolerance` |
//! | `exit` | the exit status, if it is not 0; only `says` is then judged too |
//! | `says` | words that standard error must hold |
//! | `verifies` | whether `carom verify` must find no fault |

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Project, Ran, json_lines, repository};

type Verdict = Result<(), String>;

#[test]
fn core_cases_pass() {
    check_folder("core");
}

#[test]
fn physics_cases_pass() {
    check_folder("physics");
}

#[test]
fn contact_cases_pass() {
    check_folder("contact");
}

#[test]
fn spin_cases_pass() {
    check_folder("spin");
}

#[test]
fn level_cases_pass() {
    check_folder("levels");
}

#[test]
fn motion_cases_pass() {
    check_folder("motion");
}

#[test]
fn query_cases_pass() {
    check_folder("queries");
}

#[test]
fn seam_cases_pass() {
    check_folder("seams");
}

#[test]
fn turning_cases_pass() {
    check_folder("turning");
}

#[test]
fn joint_cases_pass() {
    check_folder("joints");
}

#[test]
fn rule_cases_pass() {
    check_folder("rules");
}

#[test]
fn seam_turning_and_joint_cases_pass_at_240_ticks_a_second() {
    for case in ["seams", "turning", "joints"].into_iter().flat_map(cases_in) {
        let project = Project::with("case.ron", at_240_ticks_a_second(&fs::read_to_string(&case).unwrap()));
        project.write("case.json", fs::read(case.with_extension("json")).unwrap());
        assert_eq!(check(&project.path("case.ron")), Ok(()), "{}", case.display());
    }
}

/// The same scenario, for as many seconds.
fn at_240_ticks_a_second(text: &str) -> String {
    let field =
        |name: &str, line: &str| line.trim().strip_prefix(name)?.trim_matches([' ', ',']).parse::<f64>().ok();
    let [rate, ticks] = ["rate:", "ticks:"].map(|name| text.lines().find_map(|line| field(name, line)));
    let rest = text
        .lines()
        .filter(|line| field("rate:", line).or(field("ticks:", line)).is_none())
        .collect::<Vec<_>>()
        .join("\n");
    let length =
        ticks.map_or(String::new(), |ticks| format!("ticks: {},", ticks * 240.0 / rate.unwrap_or(60.0)));
    rest.replacen("dimensions:", &format!("rate: 240, {length} dimensions:"), 1)
}

#[cfg(feature = "import")]
#[test]
fn default_cases_pass() {
    check_folder("defaults");
}

#[cfg(feature = "import")]
#[test]
fn file_cases_pass() {
    check_folder("files");
}

fn cases_in(folder: &str) -> Vec<PathBuf> {
    let files =
        fs::read_dir(repository("tests/cases").join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut cases: Vec<_> = files.filter(|path| path.extension().is_some_and(|end| end == "ron")).collect();
    cases.sort();
    assert!(!cases.is_empty());
    cases
}

fn check_folder(folder: &str) {
    let failure = |case: &Path| check(case).err().map(|why| format!("{}: {why}", case.display()));
    let failures: Vec<_> = cases_in(folder).iter().filter_map(|case| failure(case)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check(case: &Path) -> Verdict {
    let want: Value = serde_json::from_slice(&fs::read(case.with_extension("json")).unwrap()).unwrap();
    let project = Project::new();
    let carom = |arguments| Ran::from(project.command(arguments).arg(case));
    let ran = carom("run --state state.jsonl");
    let status = want["exit"].as_i64().unwrap_or(0);
    let mut words = want["says"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let says_all = words.all(|word| ran.stderr.contains(word));
    require(ran.status.map(i64::from) == Some(status) && says_all, || {
        format!("{:?}: {}", ran.status, ran.stderr)
    })?;
    if status != 0 {
        return Ok(());
    }
    if want["verifies"] == true {
        let verified = carom("verify");
        require(verified.status == Some(0), || verified.stdout)?;
    }
    let lines = json_lines(&ran.stdout);
    let [start, events @ .., finish] = &lines[..] else { return Err("the log is empty".into()) };
    require(start["event"] == "start" && finish["event"] == "finish", || "the log is incomplete".into())?;

    let tolerance = want["tolerance"].as_f64().unwrap_or(1e-9);
    check_soundness(events)?;
    check_list(events, &want, tolerance)?;
    check_totals(events, &want)?;
    let bodies = json_lines(&project.read("state.jsonl"));
    check_bodies(&bodies, &want["final"], want["final_tolerance"].as_f64().unwrap_or(tolerance))
}

/// What holds in every log.
fn check_soundness(events: &[Value]) -> Verdict {
    require(events.is_sorted_by_key(|event| number(&event["time"])), || {
        "events are out of time order".into()
    })?;
    events.iter().filter_map(|event| event["normal"].as_array()).try_for_each(|normal| {
        let squared: f64 = normal.iter().map(|part| number(part).powi(2)).sum();
        require((squared - 1.0).abs() < 1e-9, || format!("the normal {normal:?} is not a unit vector"))
    })
}

fn check_list(events: &[Value], want: &Value, tolerance: f64) -> Verdict {
    let is_judged =
        |event: &&Value| want["kinds"].as_array().is_none_or(|kinds| kinds.contains(&event["event"]));
    let mut judged = events.iter().filter(is_judged);
    for wanted in want["events"].as_array().or(want["starts_with"].as_array()).into_iter().flatten() {
        let got = judged.next().ok_or_else(|| format!("missing {wanted}"))?;
        require(agrees(got, wanted, tolerance), || format!("wanted {wanted}, got {got}"))?;
    }
    match judged.next() {
        Some(extra) if want["events"].is_array() => Err(format!("extra {extra}")),
        _ => Ok(()),
    }
}

fn check_totals(events: &[Value], want: &Value) -> Verdict {
    for (kind, count) in want["counts"].as_object().into_iter().flatten() {
        let found = events.iter().filter(|event| event["event"] == **kind).count() as f64;
        let [least, most] = [0, 1].map(|end| number(count.get(end).unwrap_or(count)));
        require((least..=most).contains(&found), || format!("{found} {kind} events, wanted {count}"))?;
    }
    match (want["quiet_after"].as_f64(), events.last()) {
        (Some(time), Some(last)) => require(number(&last["time"]) <= time, || format!("not quiet: {last}")),
        _ => Ok(()),
    }
}

fn check_bodies(bodies: &[Value], want: &Value, tolerance: f64) -> Verdict {
    want.as_object().into_iter().flatten().try_for_each(|(name, wanted)| {
        let got = bodies.iter().find(|body| body["name"] == **name).unwrap_or(&Value::Null);
        require(agrees(got, wanted, tolerance), || format!("wanted {name} to end as {wanted}, got {got}"))
    })
}

/// Whether `got` has all that `want` has. A `null` there stands for anything.
fn agrees(got: &Value, want: &Value, tolerance: f64) -> bool {
    match (got, want) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(key, want)| agrees(&got[key], want, tolerance))
        }
        (Value::Array(got), Value::Array(want)) => {
            got.len() == want.len() && got.iter().zip(want).all(|(got, want)| agrees(got, want, tolerance))
        }
        (Value::Number(_), Value::Number(_)) => {
            (number(got) - number(want)).abs() <= tolerance * number(want).abs().max(1.0)
        }
        _ => want.is_null() || got == want,
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn require(holds: bool, why: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(why()) }
}
