//! A run as one HTML page that plays it.
//!
//! The page holds the run's log and a [`Film`] of every body's path. `player/` has the rest of it:
//! markup, style and scripts, which are joined here.

mod accuracy;
mod drawing;
mod film;
mod legs;
mod misses;
mod turns;

use std::io::{self, Write};

use serde::Serialize;

use crate::files::counted;
use crate::geometry::Vector;
use crate::log::{self, Observer, RunError};
use crate::scenario::Scenario;
use crate::sim::Simulation;
use film::Film;
pub(crate) use film::Recorder;

/// A browser draws about this many shapes a frame and still answers the mouse.
const MAX_BODIES: u64 = 50_000;

const MARKUP: &str = include_str!("player/page.html");
const STYLE: &str = include_str!("player/style.css");
const SCRIPT: &str = concat!(
    include_str!("player/vectors.js"),
    include_str!("player/legs.js"),
    include_str!("player/turns.js"),
    include_str!("player/joints.js"),
    include_str!("player/run.js"),
    include_str!("player/checks.js"),
    include_str!("player/camera.js"),
    include_str!("player/framing.js"),
    include_str!("player/projection.js"),
    include_str!("player/figure.js"),
    include_str!("player/shapes.js"),
    include_str!("player/mesh.js"),
    include_str!("player/raster.js"),
    include_str!("player/sprite.js"),
    include_str!("player/pen.js"),
    include_str!("player/grid.js"),
    include_str!("player/tags.js"),
    include_str!("player/spotlight.js"),
    include_str!("player/stage.js"),
    include_str!("player/text.js"),
    include_str!("player/clock.js"),
    include_str!("player/list.js"),
    include_str!("player/panel.js"),
    include_str!("player/controls.js"),
    include_str!("player/address.js"),
    include_str!("player/pointer.js"),
    include_str!("player/keys.js"),
    include_str!("player/player.js"),
);

/// The browser itself then refuses any request to a network.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// A recorded run.
pub(crate) struct Replay {
    film: Film,
    log: Vec<u8>,
}

impl Replay {
    /// The run that a `recorder` has watched, and its log.
    pub(crate) fn of<V: Vector>(recorder: Recorder<'_, V>, log: Vec<u8>) -> Self {
        Self { film: recorder.finish(), log }
    }

    /// Refuses a scenario with too many bodies, before they are built.
    pub(crate) fn check_census(scenario: &Scenario) -> Result<(), String> {
        let bodies = scenario.census().listed + scenario.census().in_swarms;
        if bodies <= MAX_BODIES {
            return Ok(());
        }
        let (name, bodies) = (scenario.name(), counted(bodies, "body"));
        Err(format!(
            "{name} is too large for a page: it has {bodies}, and a page takes {MAX_BODIES}. \
             Lower the `count` of its swarms, and shrink the arena to keep the density"
        ))
    }

    /// Runs so many `ticks`, which some `observers` see too. `progress` is called as each ends.
    pub(crate) fn record<V: Vector>(
        simulation: &mut Simulation<V>,
        ticks: u64,
        title: &str,
        progress: &(dyn Fn() + Sync),
        observers: &mut [&mut dyn Observer<V>],
    ) -> Result<Self, RunError> {
        let (mut recorder, mut log) = (Recorder::new(title, simulation, progress), Vec::new());
        recorder.check_size(0)?;
        let mut all: Vec<&mut dyn Observer<V>> = vec![&mut recorder];
        all.extend(observers.iter_mut().map(|observer| &mut **observer as &mut dyn Observer<V>));
        log::run(simulation, ticks, &mut log, &mut all)?;
        Ok(Self::of(recorder, log))
    }

    pub(crate) fn log(&self) -> &[u8] {
        &self.log
    }

    /// `checks` is what `player/checks.js` reads.
    pub(crate) fn write_page(&self, checks: &impl Serialize, output: &mut impl Write) -> io::Result<()> {
        writeln!(output, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(output, "<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">")?;
        writeln!(output, "<style>\n{STYLE}</style>\n{MARKUP}")?;
        embed(output, "film", &serde_json::to_vec(&self.film)?)?;
        embed(output, "log", &self.log)?;
        embed(output, "checks-data", &serde_json::to_vec(checks)?)?;
        writeln!(output, "<script>\n\"use strict\";\n{SCRIPT}</script>\n</html>")
    }
}

/// Writes JSON as a block of data. Only its strings can hold `<`, and there it is escaped, so no
/// name can end the block or open a comment in it.
fn embed(output: &mut impl Write, id: &str, json: &[u8]) -> io::Result<()> {
    write!(output, "<script type=\"application/json\" id=\"{id}\">")?;
    for piece in json.split_inclusive(|&byte| byte == b'<') {
        match piece.strip_suffix(b"<") {
            Some(before) => output.write_all(before).and_then(|()| output.write_all(b"\\u003c"))?,
            None => output.write_all(piece)?,
        }
    }
    writeln!(output, "</script>")
}
