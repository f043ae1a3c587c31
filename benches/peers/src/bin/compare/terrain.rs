//! Loading a large mesh, and bouncing on one.

use carom::glam::DVec3;
use carom::{Body, Kind, Scenario, Settings, Shape, Simulation};
use carom_peers::race::{Entrants, Plan, cell, lead, race};
use carom_peers::terrain::{Bouncing, GRAVITY, Job, RADIUS, Terrain};

use crate::peer::Peer;
use crate::{Field, MILLION, Options};

const TRIANGLES: usize = 100_000;

fn world_of(terrain: &Terrain) -> Simulation<DVec3> {
    let mut settings = Settings::default();
    (settings.gravity, settings.threads) = (GRAVITY, Some(1));
    let mut simulation = Simulation::new(settings).expect("the settings are valid");
    let mesh = Shape::Mesh { points: terrain.points[..].into(), triangles: terrain.triangles[..].into() };
    simulation.spawn(Body::new(mesh).kind(Kind::Static));
    simulation
}

/// A shape is compiled by the first step.
fn stepped(mut simulation: Simulation<DVec3>) -> Simulation<DVec3> {
    simulation.step().expect("the terrain is valid");
    simulation
}

pub fn loading(options: &Options) {
    let (terrain, file) = (Terrain::new(MILLION), std::env::temp_dir().join("carom-terrain.stl"));
    std::fs::write(&file, terrain.stl()).expect("the temporary folder can be written");
    let body = format!(r#"(name: "hills", kind: Static, shape: Mesh(file: {file:?}))"#);
    let text = format!("(dimensions: 3, ticks: 1, bodies: [{body}])");
    let load = move || Scenario::parse(&text).and_then(|it| it.simulation()).expect("the file is valid");
    let mut entrants: Entrants =
        vec![Box::new(Job(move || stepped(world_of(&terrain)))), Box::new(Job(move || stepped(load())))];
    entrants.extend(
        (options.field == Field::Everyone).then(|| Peer::entrant::<DVec3>(&format!("mesh {MILLION}"))),
    );
    let scores = race(entrants, Plan { warm_up: 1, rounds: 5, round_ticks: 1 });
    let parry = scores.get(2).map(|it| it.time);
    for (source, carom) in ["memory", "a binary STL file"].into_iter().zip(&scores) {
        println!(
            "| {source} | {:.2} | {} | {} |",
            carom.time,
            cell(parry),
            lead(parry.map(|it| it / carom.time))
        );
    }
    std::fs::remove_file(file).expect("the file is ours");
}

pub fn bouncing(options: &Options) {
    let terrain = Terrain::new(TRIANGLES);
    let mut simulation = world_of(&terrain);
    for [position, velocity] in terrain.balls() {
        simulation.spawn(Body::ball(RADIUS).position(position).velocity(velocity));
    }
    let mut entrants: Entrants = vec![Box::new(Bouncing(Box::new(simulation)))];
    entrants.extend(
        (options.field == Field::Everyone).then(|| Peer::entrant::<DVec3>(&format!("terrain {TRIANGLES}"))),
    );
    let scores = race(entrants, Plan { warm_up: 60, rounds: 8, round_ticks: 10 });
    let (carom, rapier) = (&scores[0], scores.get(1));
    let (time, work) = (rapier.map(|it| it.time), rapier.map_or("-", |it| &it.work));
    println!(
        "| {:.2} | {} | {} | {work} | {} |",
        carom.time,
        carom.work,
        cell(time),
        lead(time.map(|it| it / carom.time))
    );
}
