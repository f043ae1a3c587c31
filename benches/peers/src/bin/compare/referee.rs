//! What `Reported` finds in recordings of Rapier.

use carom::glam::DVec2;
use carom::testing::Checker;
use carom_peers::recording::{DT, SCENES, Scene, TICKS};

use crate::peer::Peer;
use crate::{Field, Options};

/// Overlaps of up to a tenth of a radius are let pass.
const MARGIN: f64 = 0.1;

pub fn rows(options: &Options) {
    let folder = std::env::temp_dir();
    for (name, ccd) in SCENES
        .into_iter()
        .flat_map(|name| [(name, false), (name, true)])
        .filter(|_| options.field == Field::Everyone)
    {
        let [_] = Peer::start::<DVec2>(&format!("record {name} {ccd}")).numbers();
        let Scene { radius, walls, .. } = Scene::called(name);
        let wall = |(number, [centre, size]): (usize, &[DVec2; 2])| {
            format!(r#"(name: "wall{number}", kind: Static, shape: Box(size: {size}), position: {centre}),"#)
        };
        let walls: String = walls.iter().enumerate().map(wall).collect();
        // A contact may show only in the step after the one in which it begins.
        let (within, margin) = (2.0 * DT, MARGIN * radius);
        let scenario = format!(
            r#"(dimensions: 2, ticks: {TICKS}, golden: false, bodies: [{walls}],
                tracks: [(name: "ball", file: "positions.csv", shape: Ball(radius: {radius}), stay: true)],
                expect: [Reported(file: "hits.csv", within: {within}, margin: {margin})])"#
        );
        std::fs::write(folder.join("rapier.ron"), scenario).expect("the folder can be written");
        let report =
            Checker::new().scenario(folder.join("rapier.ron")).map_err(|failure| failure.to_string());
        let finding = report
            .as_ref()
            .map_or_else(|it| it.lines().nth(2).unwrap_or(it), |()| "nothing missed, and no phantom");
        println!(
            "| {name} | {} | {} |",
            if ccd { "on" } else { "off" },
            finding.trim_start_matches("expectation failed: ")
        );
    }
}
