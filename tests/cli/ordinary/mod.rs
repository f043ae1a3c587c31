//! Seeded scenes of the kind that people write. None may flood its log, jam, leak or fail its audit.
//!
//! `CAROM_SEEDS=0..20000 cargo test --release --test cli ordinary` searches further.

mod container;
mod dice;
mod joints;
mod parts;
mod restores;
mod room;
mod scene;
mod shapes;
mod structures;

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use rayon::prelude::*;

use crate::support::Project;
pub use scene::scene;

const USUAL_SEEDS: Range<u64> = 0..300;

/// A scene whose bodies turn takes many times as long.
const TURNING_SEEDS: Range<u64> = 0..60;

const MIXED_SEEDS: Range<u64> = 0..40;
const JOINTED_SEEDS: Range<u64> = 0..40;
const RULED_SEEDS: Range<u64> = 0..40;
const STRUCTURE_SEEDS: Range<u64> = 0..20;
const LEVEL_SEEDS: Range<u64> = 0..60;
const TURNING_LEVEL_SEEDS: Range<u64> = 0..20;

/// The bytes of a log that has flooded: some 200,000 events, where a busy scene has a tenth of that.
const FLOOD: u64 = 50_000_000;

/// A command that takes this long has hung, even on a slow and crowded machine.
const PATIENCE: Duration = Duration::from_secs(120);

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = env::var("CAROM_SEEDS") else { return usual };
    let range = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    range.filter(|range| !range.is_empty()).expect("CAROM_SEEDS should be a range such as 0..20000")
}

/// What a command prints if it succeeds, or else what is wrong. One that floods or hangs is stopped.
fn output_of(project: &Project, arguments: &str) -> Result<String, String> {
    let mut child = project.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdout, (sender, receiver)) = (child.stdout.take().unwrap().take(FLOOD), mpsc::channel());
    thread::spawn(move || {
        let mut bytes = Vec::new();
        stdout.read_to_end(&mut bytes).unwrap();
        sender.send(bytes).ok();
    });
    let printed = match receiver.recv_timeout(PATIENCE) {
        Ok(bytes) if (bytes.len() as u64) < FLOOD => String::from_utf8(bytes).unwrap(),
        unfinished => {
            child.kill().and_then(|()| child.wait()).unwrap();
            return Err(format!("`{arguments}` {}", if unfinished.is_ok() { "floods" } else { "hangs" }));
        }
    };
    let ended = child.wait_with_output().unwrap();
    if ended.status.success() {
        return Ok(printed);
    }
    let is_news = |line: &&str| !line.starts_with('{') && !line.starts_with("ok ");
    let report: Vec<_> = printed.lines().filter(is_news).collect();
    Err(format!("`{arguments}` fails\n{}{}", report.join("\n"), String::from_utf8_lossy(&ended.stderr)))
}

fn check(text: &str) -> Result<(), String> {
    let project = Project::with("scene.ron", text);
    // An escape fails the scene's own expectation.
    let log = output_of(&project, "run scene.ron --quiet --threads 1")?;
    if let Some(jam) = log.lines().find(|line| line.contains(r#""cause":"limit""#)) {
        return Err(format!("it reaches the work limit\n{jam}"));
    }
    output_of(&project, "verify scene.ron").map(drop)
}

fn turning(scene: String) -> String {
    scene.replacen("(\n", "(\n    rotates: true,\n", 1)
}

fn failure(seed: u64) -> Option<String> {
    failure_of(&seed.to_string(), scene(seed))
}

/// What is wrong with a scene, if anything. Such a scene is saved.
fn failure_of(seed: &str, text: String) -> Option<String> {
    let what = check(&text).err()?;
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("ordinary-{seed}.ron"));
    fs::write(&path, text).unwrap();
    Some(format!("seed {seed}, saved as {}: {what}", path.display()))
}

fn assert_none(failures: impl ParallelIterator<Item = String>) {
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "{}\n\n{} scenes fail", failures.join("\n\n"), failures.len());
}

#[test]
fn ordinary_scenes_are_sound() {
    assert_none(seeds(USUAL_SEEDS).into_par_iter().filter_map(failure));
}

#[test]
fn ordinary_scenes_are_sound_when_their_bodies_turn() {
    let failure = |seed| failure_of(&format!("{seed}-turning"), turning(scene(seed)));
    // Each of these once showed a kind of fault that the usual scenes do not.
    let once_faulty = [64, 119, 134, 136, 137, 141, 186, 321, 332, 468];
    assert_none(seeds(TURNING_SEEDS).into_par_iter().chain(once_faulty).filter_map(failure));
}

#[test]
fn levels_are_sound() {
    let failure = |seed| failure_of(&format!("{seed}-level"), scene::level(seed));
    let once_faulty = [68, 158, 163, 193, 1004, 1161];
    assert_none(seeds(LEVEL_SEEDS).into_par_iter().chain(once_faulty).filter_map(failure));
}

#[test]
fn levels_are_sound_when_their_bodies_turn() {
    let failure = |seed| failure_of(&format!("{seed}-level-turning"), turning(scene::level(seed)));
    let once_faulty = [33, 46, 78, 136, 138, 221];
    assert_none(seeds(TURNING_LEVEL_SEEDS).into_par_iter().chain(once_faulty).filter_map(failure));
}

#[test]
fn scenes_are_sound_with_spin_levels_heaps_and_any_slop_mixed_in() {
    let failure = |seed| failure_of(&format!("{seed}-mixed"), scene::mixed(seed));
    let ghost_normals = [
        69, 349, 548, 995, 1623, 1644, 1953, 1958, 2178, 2619, 3539, 4668, 6254, 6330, 7219, 7889, 8686,
        10098,
    ];
    let (deep_sinking, escapes) = (
        [377, 696, 956, 1253, 1306, 1388, 2804, 6248, 6694],
        [922, 2211, 4637, 4826, 5532, 5687, 6106, 2947, 9627],
    );
    let (energy_gains, false_hits, lost_weight) = (
        [573, 998, 1461, 2247, 3015, 6432, 6598, 8183, 8543],
        [534, 1020, 1048, 1249, 1853, 2189, 3479, 4147, 5763, 5861, 6537, 6559],
        [2120],
    );
    let (endless_events, false_jams, late_partings) =
        ([5988, 7732, 7904, 11101], [1770, 2785], [3403, 5333, 5381, 5474, 9089]);
    let once_faulty = [
        &ghost_normals[..],
        &deep_sinking,
        &escapes,
        &endless_events,
        &energy_gains,
        &false_hits,
        &false_jams,
        &late_partings,
        &lost_weight,
    ]
    .concat();
    assert_none(seeds(MIXED_SEEDS).into_par_iter().chain(once_faulty).filter_map(failure));
}

#[test]
fn structures_are_sound_as_they_are_knocked_down() {
    let failure = |seed| failure_of(&format!("{seed}-structures"), structures::structures(seed));
    assert_none(seeds(STRUCTURE_SEEDS).into_par_iter().filter_map(failure));
}

#[test]
fn scenes_with_joints_are_sound() {
    let failure = |seed| failure_of(&format!("{seed}-jointed"), scene::jointed(seed));
    let (energy_gains, strains, scripted_locks) = (
        [56, 61, 264, 292, 331, 517, 785, 959, 1503],
        [420, 660, 1261, 1561, 1647, 1701, 1830],
        [1396, 1773, 1846],
    );
    let (ghost_normals, false_friction) = ([1046, 1691], [1968]);
    let once_faulty =
        [&energy_gains[..], &strains, &scripted_locks, &ghost_normals, &false_friction].concat();
    assert_none(seeds(JOINTED_SEEDS).into_par_iter().chain(once_faulty).filter_map(failure));
}

#[test]
fn scenes_with_rules_are_sound() {
    let failure = |seed| failure_of(&format!("{seed}-ruled"), scene::ruled(seed));
    assert_none(seeds(RULED_SEEDS).into_par_iter().filter_map(failure));
}

/// Each of these once showed a kind of fault that the usual scenes do not.
#[test]
fn scenes_that_were_once_faulty_are_sound() {
    let ghost_normals = [1646, 3657, 13148, 15677, 16042];
    let false_friction = [3851, 4301, 6758, 7106, 7972, 11485, 14631];
    let (energy_gains, endless_events) = ([14968, 17676], [448, 1367, 12555, 17397, 17642]);
    let seeds = [&ghost_normals[..], &false_friction, &energy_gains, &endless_events].concat();
    assert_none(seeds.into_par_iter().filter_map(failure));
}

#[test]
fn the_usual_scenes_have_some_of_everything() {
    let all: String = USUAL_SEEDS.map(scene).collect();
    let shapes = ["Ball", "Box", "Capsule", "radius: 0)", "Polygon", "holes", "rotation: (axis"];
    let extras = ["arena", "tile", "Kinematic", "sensor", "spawn", "SetVelocity", "Teleport", "pairs"];
    for words in shapes.into_iter().chain(extras) {
        assert!(all.contains(words), "no scene has `{words}`");
    }
}
