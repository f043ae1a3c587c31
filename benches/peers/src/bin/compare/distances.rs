//! The distances of hulls, and the least gap of two moving meshes.

use carom::bare::Placed;
use carom::glam::DVec3;
use carom::{EventKind, Rotation, Scenario, Shape};
use carom_peers::distances::{Measuring, POST, SWING_DEGREES, SWING_SECONDS, link, poses, stone};
use carom_peers::race::{Entrant, Plan, cell, lead, race};

use crate::peer::Peer;
use crate::{Field, Options};

/// Prints a row: carom at a job, and parry at the job that the program `peer` knows by these `words`.
fn row(label: &str, carom: Box<dyn Entrant>, words: &str, options: &Options, plan: Plan) {
    let mut entrants = vec![carom];
    entrants.extend((options.field == Field::Everyone).then(|| Peer::entrant::<DVec3>(words)));
    let scores = race(entrants, plan);
    let (carom, parry) = (&scores[0], scores.get(1));
    let (time, work) = (parry.map(|it| it.time), parry.map_or("-", |it| &it.work));
    let ratio = lead(time.map(|it| it / carom.time));
    println!("| {label} | {:.2} | {} | {} | {work} | {ratio} |", carom.time, carom.work, cell(time));
}

pub fn hulls(options: &Options) {
    for (label, spacing) in [("apart", 1.2), ("overlapping", 0.6)] {
        for corners in [12, 50, 200] {
            let hull = Placed::new(&Shape::Hull { points: stone(corners).into() }).expect("a stone is valid");
            let place = |(position, rotation)| hull.at(position, Rotation::from_quaternion(rotation));
            let pairs: Vec<[Placed<DVec3>; 2]> = poses(spacing).into_iter().map(|it| it.map(place)).collect();
            let mean_gap = move || pairs.iter().map(|[a, b]| a.distance(b)).sum::<f64>() / pairs.len() as f64;
            let (label, words) = (format!("{label} | {corners}"), format!("hulls {corners} {spacing}"));
            row(&label, Box::new(Measuring(mean_gap)), &words, options, Plan::QUICK);
        }
    }
}

/// Times a whole run, with the building of its shapes.
pub fn swing(options: &Options) {
    let (points, triangles) = link();
    let points: Vec<(f64, f64, f64)> = points.into_iter().map(DVec3::into).collect();
    let triangles: Vec<(u32, u32, u32)> = triangles.into_iter().map(Into::into).collect();
    let (mesh, post) =
        (format!("Mesh(points: {points:?}, triangles: {triangles:?})"), <(_, _, _)>::from(POST));
    let (start, speed) = (-0.5 * SWING_DEGREES, SWING_DEGREES / SWING_SECONDS);
    let text = format!(
        r#"(dimensions: 3, duration: {SWING_SECONDS}, near: [(a: "link", b: "post", within: 0.2)], bodies: [
            (name: "post", kind: Static, shape: {mesh}, position: {post:?}),
            (name: "link", kind: Kinematic, shape: {mesh},
                rotation: (axis: (0, 1, 0), degrees: {start}), angular_velocity: (0, {speed}, 0)),
        ])"#
    );
    let mut scenario = Scenario::parse(&text).expect("the scenario is valid");
    scenario.set_threads(1);
    let least_gap = move || {
        let mut simulation = scenario.simulation::<DVec3>().expect("the scenario is 3D");
        for _ in 0..scenario.ticks() {
            simulation.step().expect("the meshes are valid");
        }
        let spells = simulation.still_near();
        let [EventKind::Near { gap, .. }] = spells.iter().map(|it| &it.kind).collect::<Vec<_>>()[..] else {
            panic!("the links are near throughout");
        };
        *gap
    };
    let plan = Plan { warm_up: 1, rounds: 3, round_ticks: 1 };
    row("two links", Box::new(Measuring(least_gap)), "swing", options, plan);
}
