//! From RON to a checked model: a function for each part of the format.

mod body;
mod expect;
#[cfg(feature = "import")]
mod figures;
#[cfg(feature = "import")]
mod files;
mod joints;
#[cfg(feature = "import")]
mod map;
#[cfg(not(feature = "import"))]
mod no_files;
mod pairs;
mod path;
#[cfg(feature = "import")]
mod reported;
mod script;
mod settings;
mod shape;
mod swarm;
#[cfg(feature = "import")]
mod table;
#[cfg(feature = "import")]
mod tracks;
mod turning;
mod values;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::doubts::{Appointment, Doubts, Warnings};
use super::foregone::warn_of_foregone;
use super::guess::{Guess, Rows};
use super::limits::MAX_BODIES;
use super::model::{Entry, Model};
use super::names::{Mentions, Names, Walls};
use super::node::{Fields, Node};
use super::source::{Fault, Place, Source};
use super::{Machine, Scenario, Timestamp, cases, syntax, tags};
use crate::sim::{Layer, Pattern};
pub(super) use path::on_route;
use turning::Turn;
pub(super) use values::text;

pub(super) const FIELDS: &[&str] = &[
    "version",
    "dimensions",
    "rate",
    "dt",
    "duration",
    "ticks",
    "start",
    "seed",
    "gravity",
    "arena",
    "rest_speed",
    "slop",
    "push_out",
    "rotates",
    "pairs",
    "bodies",
    "maps",
    "tracks",
    "joints",
    "near",
    "script",
    "probes",
    "expect",
    "golden",
    "cases",
];

/// Where a scenario's bodies come from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Cast {
    #[default]
    Listed,
    /// A program spawns them, so nothing is known of their names.
    Unknown,
}

pub(super) fn scenario(source: &Arc<Source>, cast: Cast) -> Result<Scenario, Fault> {
    let (text, warnings) = (&source.text, RefCell::default());
    match from_root(Node::root(text, &warnings)?, &warnings, source, cast) {
        Ok(scenario) => syntax::check(text).and(Ok(scenario)),
        Err(fault) => syntax::check_as_far_as(text, fault.place()).and(Err(fault)),
    }
}

fn from_root(
    root: Node,
    warnings: &RefCell<Warnings>,
    source: &Arc<Source>,
    cast: Cast,
) -> Result<Scenario, Fault> {
    if !root.has_fields() {
        return Err(root.fault("expected named fields, as in `(dimensions: 2, ...)`"));
    }
    let fields = root.fields(tags::SCENARIO, FIELDS).map_err(|fault| {
        // A newer version may have any fields, so it is the first thing to be reported.
        let newer = root.peek("version").and_then(|version| settings::version(version).err());
        newer.map_or(fault, |newer| newer.about("version"))
    })?;
    fields.optional("version", settings::version)?;
    if !root.tag().text().is_empty() {
        root.variant("outer name", tags::SCENARIO.own)?;
    }
    let reader = Reader { cast, folder: source.folder.clone(), ..Reader::default() };
    let scenario = match fields.required("dimensions", settings::dimensions)? {
        2 => reader.scenario::<DVec2>(&fields, warnings, source),
        _ => reader.scenario::<DVec3>(&fields, warnings, source),
    }?;
    Ok(Scenario { cases: cases::checked_names(root)?, ..scenario })
}

/// What is gathered along the way, to be checked or reported once everything is read.
#[derive(Default)]
struct Reader {
    cast: Cast,
    patterns: Mentions,
    /// Each layer in an `ignores`, with its first mention.
    ignored_layers: BTreeMap<String, Place>,
    probe_names: BTreeSet<String>,
    appointments: Vec<Appointment>,
    /// Whether dynamic bodies rotate unless they say.
    rotates: bool,
    /// The names of the bodies that have joints, and so rotate too.
    jointed: BTreeSet<String>,
    /// Each pattern that is for joints, with whether it is for a motor.
    joint_patterns: Vec<(Pattern, bool, Place)>,
    /// What paths are relative to, and the files that have been read.
    folder: PathBuf,
    files: Vec<PathBuf>,
    /// The tables' time at which the run begins.
    start: Timestamp,
    /// For each value of an id in a table of tracks, its spellings with the names of their bodies.
    #[cfg(feature = "import")]
    track_names: BTreeMap<table::Value, Vec<(String, String)>>,
    /// The ids that each entry of `tracks` takes, and the names that the rest would have had.
    track_ids: Vec<Vec<String>>,
    #[cfg(feature = "import")]
    left_out: BTreeSet<String>,
    guesses: Vec<Guess>,
    rows: Vec<Rows>,
}

impl Reader {
    fn scenario<V: Turn>(
        mut self,
        fields: &Fields,
        warnings: &RefCell<Warnings>,
        source: &Arc<Source>,
    ) -> Result<Scenario, Fault> {
        let mut settings = settings::settings::<V>(fields)?;
        settings.pairs = fields.list("pairs", |node| self.pair_rule(node))?;
        let ticks = settings::ticks(fields, settings.dt)?;
        let endless = || fields.place("duration").fault("missing field `duration` or `ticks`");
        if ticks.is_none() && !fields.has("tracks") {
            return Err(endless());
        }
        self.rotates = fields.optional("rotates", values::boolean)?.unwrap_or(false);
        let joints = fields.list("joints", |node| self.joint(node))?;
        let mut entries = fields.list("bodies", |node| self.entry(node, settings.arena.as_ref()))?;
        entries.extend(self.maps(fields, settings.arena.as_ref())?);
        let (tracked, ticks) = self.tracks(fields, ticks, settings.dt)?;
        let ticks = ticks.ok_or_else(endless)?;
        entries.extend(tracked);
        check_total(&entries)?;
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        let script = fields.list("script", |node| self.cue(node))?;
        let probes = fields.list("probes", |node| self.probe(node, settings.dt))?;
        let near = fields.list("near", |node| self.near(node))?;
        let mut model = Model { settings, entries, joints: Vec::new(), script, probes, near };
        model.joints = joints::checked(joints, &model, source)?;
        let expectations = fields.list("expect", |node| self.expectation(node, &model))?;

        if fields.has("start") && self.rows.is_empty() && self.cast == Cast::Listed {
            fields.warn(fields.place("start").fault("no table has rows, so `start` has no effect"));
        }
        if self.cast == Cast::Listed {
            self.check_joint_patterns(&model.joints)?;
        }
        let mut warnings = warnings.take();
        self.warn_of_unknown_layers(&model.entries, &mut warnings);
        if self.cast == Cast::Listed {
            Names::of(&model, source)?.check(&self.patterns)?;
            warn_of_foregone(&expectations, &model, &mut warnings);
        }
        let (doubts, dt) = (Doubts { warnings, appointments: self.appointments }, model.settings.dt);
        Ok(Scenario {
            source: source.clone(),
            changes: Vec::new(),
            cases: Vec::new(),
            files: self.files,
            track_ids: self.track_ids,
            start: self.start,
            guesses: self.guesses,
            rows: self.rows,
            dimensions: V::DIM,
            ticks,
            dt,
            seed: fields.optional("seed", values::whole)?.unwrap_or(0),
            golden: fields.optional("golden", values::boolean)?.unwrap_or(true),
            machine: Machine::default(),
            census: model.census(),
            model: Arc::new(model),
            expectations,
            warnings: doubts.render(ticks, dt, source),
            doubts: Arc::new(doubts),
        })
    }

    /// Reads a pattern, and notes that it must match something.
    fn pattern(&mut self, node: Node, walls: Walls) -> Result<Pattern, Fault> {
        Ok(self.patterns.note(&values::text(node)?, walls, node.place()))
    }

    /// Notes that the run must last until `time`.
    fn appoint(&mut self, place: Place, time: f64, if_missed: &'static str) {
        self.appointments.push(Appointment { place, time, if_missed });
    }

    /// Ignoring an empty layer does no harm, but is most often a misspelling.
    fn warn_of_unknown_layers<V>(&self, entries: &[Entry<V>], warnings: &mut Warnings) {
        let named = entries.iter().filter_map(|entry| Some(entry.body.layer.as_ref()?.0.as_str()));
        let layers: BTreeSet<&str> = named.chain([Layer::DEFAULT]).collect();
        let unknown = self.ignored_layers.iter().filter(|(layer, _)| !layers.contains(layer.as_str()));
        for (layer, place) in unknown {
            let warning = || place.fault(format!("no body is on the layer `{layer}`"));
            warnings.add(|| warning().suggest(layer, layers.iter().copied()));
        }
    }
}

fn check_total<V>(entries: &[Entry<V>]) -> Result<(), Fault> {
    let mut total = 0;
    for entry in entries {
        total += u64::from(entry.count());
        if total > MAX_BODIES {
            return Err(entry
                .place
                .fault(format!("this entry takes the scenario past the limit of {MAX_BODIES} bodies")));
        }
    }
    Ok(())
}
