//! From RON to a checked model: a function for each part of the format.

mod body;
mod expect;
mod pairs;
mod script;
mod settings;
mod shape;
mod swarm;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::limits::MAX_BODIES;
use super::model::{Entry, Model};
use super::names::{Mentions, Names, Walls};
use super::node::{Fields, Node};
use super::source::{Fault, Place, Source};
use super::{Machine, Scenario};
use crate::sim::{Layer, Pattern};
use shape::Turn;

const FIELDS: &[&str] = &[
    "version",
    "dimensions",
    "rate",
    "dt",
    "duration",
    "ticks",
    "seed",
    "gravity",
    "arena",
    "rest_speed",
    "slop",
    "pairs",
    "bodies",
    "script",
    "probes",
    "expect",
    "golden",
];

/// More warnings than this would bury the rest of the output.
const MAX_WARNINGS: usize = 20;

pub(super) fn scenario(source: &Arc<Source>) -> Result<Scenario, Fault> {
    let root = Node::root(&source.text)?;
    let fields =
        root.any_fields().ok_or_else(|| root.fault("expected named fields, as in `(dimensions: 2, ...)`"))?;
    // A newer version may have any fields, so it is the first thing to be reported.
    fields.optional("version", settings::version)?;
    if !root.tag().text().is_empty() {
        root.variant("outer name", &["Scenario"])?;
    }
    fields.allow(FIELDS)?;
    match fields.required("dimensions", settings::dimensions)? {
        2 => Reader::default().scenario::<DVec2>(&fields, source),
        _ => Reader::default().scenario::<DVec3>(&fields, source),
    }
}

/// What is gathered along the way, to be checked or reported once everything is read.
#[derive(Default)]
struct Reader {
    patterns: Mentions,
    /// Each layer in an `ignores`, with its first mention.
    ignored_layers: BTreeMap<String, Place>,
    probe_names: BTreeSet<String>,
    warnings: Vec<Fault>,
}

impl Reader {
    fn scenario<V: Turn>(mut self, fields: &Fields, source: &Arc<Source>) -> Result<Scenario, Fault> {
        let mut settings = settings::settings::<V>(fields)?;
        settings.pairs = fields.list("pairs", |node| self.pair_rule(node))?;
        let ticks = settings::ticks(fields, settings.dt)?;
        let mut entries = fields.list("bodies", |node| self.entry(node, settings.arena.as_ref()))?;
        check_total(&entries)?;
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        let script = fields.list("script", |node| self.action(node))?;
        let probes = fields.list("probes", |node| self.probe(node))?;
        let expectations = fields.list("expect", |node| self.expectation::<V>(node))?;

        let model = Model { settings, entries, script, probes };
        Names::of(&model, source)?.check(&self.patterns)?;
        self.warn_of_unknown_layers(&model.entries);
        Ok(Scenario {
            source: source.clone(),
            dimensions: V::DIM,
            ticks,
            seed: fields.optional("seed", values::whole)?.unwrap_or(0),
            golden: fields.optional("golden", values::boolean)?.unwrap_or(true),
            machine: Machine::default(),
            census: model.census(),
            model: Arc::new(model),
            expectations,
            warnings: self.rendered_warnings(source),
        })
    }

    /// Reads a pattern, and notes that it must match something.
    fn pattern(&mut self, node: Node, walls: Walls) -> Result<Pattern, Fault> {
        Ok(self.patterns.note(&values::text(node)?, walls, node.place()))
    }

    /// Ignoring an empty layer does no harm, but is most often a misspelling.
    fn warn_of_unknown_layers<V>(&mut self, entries: &[Entry<V>]) {
        let named = entries.iter().filter_map(|entry| Some(entry.body.layer.as_ref()?.0.as_str()));
        let layers: BTreeSet<&str> = named.chain([Layer::DEFAULT]).collect();
        let unknown = self.ignored_layers.iter().filter(|(layer, _)| !layers.contains(layer.as_str()));
        self.warnings.extend(unknown.take(MAX_WARNINGS).map(|(layer, place)| {
            place.fault(format!("no body is on the layer `{layer}`")).suggest(layer, layers.iter().copied())
        }));
    }

    fn rendered_warnings(&self, source: &Source) -> Vec<String> {
        let shown = self.warnings.iter().take(MAX_WARNINGS).map(|warning| source.render(warning));
        let hidden = self.warnings.len().saturating_sub(MAX_WARNINGS);
        shown.chain((hidden > 0).then(|| format!("{hidden} more warnings are not shown"))).collect()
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
