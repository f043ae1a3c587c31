//! The numbers that the page gives for a body, against those of `--state`.

use serde_json::Value;

use super::{example, open};
use crate::support::{Project, json_lines};

/// Each key of a state file, and the word that comes before it in the readout.
const QUANTITIES: [(&str, &str); 4] = [
    ("position", "\nat "),
    ("velocity", " velocity "),
    ("rotation", "\nrotation "),
    ("angular_velocity", " turning "),
];

/// A number with no stated error is rounded by no more than this, for the sizes and speeds here.
const LAST_DIGIT: f64 = 1e-3;

/// The numbers after a word of the readout, and the error that it states for them.
fn read(readout: &str, word: &str) -> (Vec<f64>, Option<f64>) {
    let text = readout.split_once(word).expect(readout).1.split(['·', '°', '\n']).next().unwrap();
    let number = |text: &str| text.trim_matches(['(', ')', ' ']).parse().expect(readout);
    let (numbers, error) =
        text.split_once('±').map_or((text, None), |(numbers, error)| (numbers, Some(number(error))));
    (numbers.split(',').map(number).collect(), error)
}

/// Checks every body's readout after every `every` ticks. Returns the largest error stated for each quantity.
fn check(scenario: &str, every: u32) -> [f64; 4] {
    let project = Project::with("scene.ron", scenario);
    project.carom(&format!("run scene.ron -o log.jsonl --state state.jsonl --state-every {every}")).exits(0);
    let (states, mut page) = (json_lines(&project.read("state.jsonl")), open(scenario));
    let mut largest = [0.0; 4];
    assert!(!states.is_empty());
    for states in states.chunk_by(|a, b| a["tick"] == b["tick"]) {
        let (tick, names) =
            (&states[0]["tick"], Value::from_iter(states.iter().map(|it| it["name"].clone())));
        let readouts = page.eval(&format!(
            "player.hold(player.run.endOf({tick} - 1)), player.stepTick(1),
            {names}.map((name) => describeBody(player.run.byName.get(name), player.time))"
        ));
        for (state, readout) in states.iter().zip(readouts.as_array().unwrap()) {
            for ((key, word), largest) in QUANTITIES.into_iter().zip(&mut largest) {
                let Some(truth) = state.get(key) else { continue };
                let truth = truth.as_array().map_or(std::slice::from_ref(truth), Vec::as_slice);
                let (shown, error) = read(readout.as_str().unwrap(), word);
                let agrees = |(shown, truth): (&f64, &Value)| {
                    (shown - truth.as_f64().unwrap()).abs() <= error.unwrap_or(LAST_DIGIT)
                };
                assert!(
                    shown.len() == truth.len() && shown.iter().zip(truth).all(agrees),
                    "{readout}\n{state}"
                );
                *largest = error.unwrap_or(0.0).max(*largest);
            }
        }
    }
    largest
}

#[test]
#[ignore = "needs chromium"]
fn a_pile_reads_as_its_state() {
    let [position, velocity, ..] = check(&example("hopper"), 10);
    assert!(position <= 1e-3 && velocity <= 0.05, "± {position} and ± {velocity}");
}

#[test]
#[ignore = "needs chromium"]
fn a_bouncing_plank_reads_exactly_as_its_state() {
    let plank = r#"(dimensions: 2, duration: 2, arena: (min: (-3, -3), max: (3, 3)),
        bodies: [(name: "plank", shape: Box(size: (2, 0.3)), velocity: (5, 3), angular_velocity: 400)],
        script: [SetAngularVelocity(at: 0.1, body: "plank", angular_velocity: 700)])"#;
    assert_eq!(check(plank, 1), [0.0; 4]);
}

#[test]
#[ignore = "needs chromium"]
fn a_tumbling_box_reads_as_its_state() {
    let tumbling = r#"(dimensions: 3, duration: 2,
        bodies: [(name: "box", shape: Box(size: (0.5, 1, 6)), angular_velocity: (100, 300, 200))])"#;
    let [.., spin] = check(tumbling, 1);
    assert!(spin <= 10.0, "± {spin}°/s");
}

#[test]
#[ignore = "needs chromium"]
fn digits_show_motion_far_from_the_origin_and_hide_rounding() {
    let mut page = open(
        r#"(dimensions: 2, ticks: 1, bodies: [
            (name: "rover", shape: Box(size: (2, 1)), position: (500000.25, 5400000.25), velocity: (0.06, 7e-15)),
        ])"#,
    );
    page.press("b");
    page.press("ArrowRight");
    assert_eq!(page.text("#caption"), "rover · dynamic\nat (500000.251, 5400000.25) · velocity (0.06, 0)");
}
