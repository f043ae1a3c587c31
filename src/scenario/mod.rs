//! Scenarios: RON text, to a checked model, to a simulation.

mod build;
mod cases;
mod doubts;
mod draft;
mod expectation;
mod foregone;
mod guess;
mod limits;
mod model;
mod names;
mod node;
mod read;
mod resize;
#[cfg(feature = "cli")]
pub(crate) mod sketch;
mod source;
mod splice;
mod split;
mod swarm;
mod syntax;
mod tags;
#[cfg(test)]
mod tests;
mod timestamp;

use std::any::Any;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::broad_phase::{Method, Simd};

use crate::geometry::Vector;
use crate::sim::{Name, Settings, Simulation};
#[cfg(feature = "cli")]
pub(crate) use cases::no_such_case;
use doubts::Doubts;
pub(crate) use doubts::is_reached;
pub(crate) use draft::{Change, Draft};
pub(crate) use expectation::{Claim, Ending, EventName, Expectation, Selector};
pub(crate) use guess::{Guess, Rows, Topic, User, may_be_solid};
use model::{Census, Model};
use read::Cast;
pub(crate) use source::Place;
use source::Source;
use timestamp::Timestamp;

/// A checked description of a world and its run. `docs/scenarios.md` gives the format.
///
/// ```
/// use carom::{Scenario, glam::DVec2};
///
/// let scenario = Scenario::parse(
///     r#"(dimensions: 2, duration: 1, arena: (min: (0, 0), max: (4, 4)), bodies: [
///         (name: "ball", shape: Ball(radius: 0.5), position: (2, 2), velocity: (3, 0)),
///     ])"#,
/// )?;
/// let mut simulation = scenario.simulation::<DVec2>()?;
/// let mut events = 0;
/// for _ in 0..scenario.ticks() {
///     simulation.step()?;
///     events += simulation.events().len();
/// }
/// assert_eq!(events, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario {
    source: Arc<Source>,
    /// What made that source from the one that was written.
    changes: Vec<Change>,
    cases: Vec<String>,
    /// The meshes, maps and tables that it has read.
    files: Vec<PathBuf>,
    /// Of each entry of `tracks`, as listed.
    track_ids: Vec<Vec<String>>,
    /// The tables' time at which the run begins.
    start: Timestamp,
    guesses: Vec<Guess>,
    rows: Vec<Rows>,
    dimensions: usize,
    ticks: u64,
    dt: f64,
    seed: u64,
    golden: bool,
    machine: Machine,
    census: Census,
    /// A `Model<DVec2>` or a `Model<DVec3>`, as `dimensions` says.
    model: Arc<dyn Any + Send + Sync>,
    expectations: Vec<Expectation>,
    doubts: Arc<Doubts>,
    /// What `doubts` come to in a run of `ticks`.
    warnings: Vec<String>,
}

/// The choices that change the speed of a run and never its log.
#[derive(Clone, Copy, Debug, Default)]
struct Machine {
    threads: Option<usize>,
    broad_phase: Method,
    simd: Simd,
}

/// Why a scenario cannot be read or built.
///
/// It displays as the cause and, where one place is to blame, the file, the line and a caret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ScenarioError {
    message: String,
    line: Option<usize>,
}

impl ScenarioError {
    /// One for which no line is to blame.
    pub(crate) fn of(cause: impl Display) -> Self {
        Self { message: cause.to_string(), line: None }
    }

    /// The line at fault, counted from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl Scenario {
    /// Reads a file in UTF-8, or in UTF-16 with a byte order mark. The path `-` is standard input.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        Draft::load(path.as_ref())?.read()
    }

    /// Reads RON text. The files that it names are relative to the current folder.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        Draft::new("scenario".into(), text.into(), PathBuf::new()).read()
    }

    /// A scenario of nothing but the entries of an `expect`, about the bodies of a `simulation`.
    pub(crate) fn of_rules<V: Vector>(
        simulation: &Simulation<V>,
        rules: &str,
    ) -> Result<Self, ScenarioError> {
        let start = Self::of(simulation).map(|origin| origin.start).unwrap_or_default();
        let opening = format!("(dimensions: {}, ticks: 0, start: {start}, expect: [", V::DIM);
        let source = Arc::new(Source::enclosed("rules", [&opening, rules, "])"]));
        read::scenario(&source, Cast::Unknown).map_err(|fault| source.error(&fault))
    }

    /// The bodies that one entry of `maps` gives.
    #[cfg(feature = "import")]
    pub(crate) fn bodies_of_map<V: Vector>(
        name: &str,
        path: &Path,
        scale: f64,
        layers: &[&str],
    ) -> Result<Vec<crate::sim::Body<V>>, ScenarioError> {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let layers = Vec::from_iter(layers.iter().map(|layer| format!("{layer:?}: ()")));
        let layers = if layers.is_empty() { "None".into() } else { format!("{{{}}}", layers.join(", ")) };
        let entry = format!("(name: {name:?}, file: {file:?}, scale: {scale:?}, layers: {layers})");
        let text = format!("(dimensions: {}, ticks: 0, maps: [{entry}])", V::DIM);
        let source = Arc::new(Source::new(String::new(), text, path.parent().unwrap_or(path).into()));
        let scenario = read::scenario(&source, Cast::Listed).map_err(ScenarioError::of)?;
        Ok(scenario
            .model::<V>()?
            .entries
            .iter()
            .map(|entry| entry.body.clone().name(entry.name.clone()))
            .collect())
    }

    /// Places the swarms and builds the world at time 0.
    ///
    /// It fails if a swarm does not fit, or if `V` does not have the scenario's
    /// [`dimensions`](Self::dimensions).
    pub fn simulation<V: Vector>(&self) -> Result<Simulation<V>, ScenarioError> {
        let mut simulation = self.build(self.model::<V>()?)?;
        self.post_vigils(&mut simulation, |_| true);
        simulation.vigils_mut().origin =
            (!self.guesses.is_empty() || !self.rows.is_empty()).then(|| Arc::new(self.clone()) as _);
        Ok(simulation)
    }

    /// The world of a `model` that is its own but for some tracks.
    fn build<V: Vector>(&self, model: &Model<V>) -> Result<Simulation<V>, ScenarioError> {
        let crowds =
            swarm::place(self.model::<V>()?, self.seed).map_err(|fault| self.source.error(&fault))?;
        let Machine { threads, broad_phase, simd } = self.machine;
        let settings = Settings { threads, broad_phase, simd, ..model.settings.clone() };
        build::simulation(model, settings, crowds, &self.source).map_err(|error| self.error(error))
    }

    /// The scenario that a simulation was built from, if that left anything unsettled.
    pub(crate) fn of<V: Vector>(simulation: &Simulation<V>) -> Option<Arc<Self>> {
        simulation.vigils().origin.clone()?.downcast().ok()
    }

    /// Has a simulation watch the gaps that the expectations with `chosen` numbers are about.
    pub(crate) fn post_vigils<V: Vector>(
        &self,
        simulation: &mut Simulation<V>,
        chosen: impl Fn(usize) -> bool,
    ) {
        for (_, expectation) in self.expectations.iter().enumerate().filter(|it| chosen(it.0)) {
            if let Claim::Clearance(vigil) | Claim::Reported(vigil) = &expectation.claim {
                simulation.add_vigil(vigil.clone());
            }
        }
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The length of the run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// What is doubtful and yet can be run, each with its place in the text.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Replaces the length of the run, and with it the warnings of what comes after its end.
    pub fn set_ticks(&mut self, ticks: u64) {
        self.ticks = ticks;
        self.warnings = self.doubts.render(ticks, self.dt, &self.source);
    }

    /// Replaces the seed from which swarms are drawn.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// Sets [`Settings::threads`].
    pub fn set_threads(&mut self, threads: usize) {
        self.machine.threads = Some(threads);
    }

    /// Sets [`Settings::broad_phase`].
    pub fn set_broad_phase(&mut self, method: Method) {
        self.machine.broad_phase = method;
    }

    /// Sets [`Settings::simd`].
    pub fn set_simd(&mut self, simd: Simd) {
        self.machine.simd = simd;
    }

    /// What messages call the scenario: its path, as a rule. It is safe to print.
    pub(crate) fn name(&self) -> &str {
        &self.source.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.source.folder
    }

    /// The other files that it is made from.
    pub(crate) fn files(&self) -> Vec<&Path> {
        self.files.iter().map(PathBuf::as_path).collect()
    }

    pub(crate) fn census(&self) -> Census {
        self.census
    }

    /// Refuses a length of run that the file's own `ticks` could not have.
    pub(crate) fn check_ticks(&self, ticks: u64) -> Result<(), ScenarioError> {
        match limits::most_ticks(self.dt) {
            most if ticks > most => Err(self.error(format!("{ticks} ticks are over the limit of {most}"))),
            _ => Ok(()),
        }
    }

    /// Whether the body called `name` is a sensor.
    pub(crate) fn is_sensor<V: Vector>(&self, name: &Name) -> bool {
        let entry = self.model::<V>().ok().and_then(|model| model.entry_of(name));
        entry.is_some_and(|entry| entry.body.sensor.is_some())
    }

    /// Whether `carom test` compares the run with a golden log.
    pub(crate) fn golden(&self) -> bool {
        self.golden
    }

    pub(crate) fn expectations(&self) -> &[Expectation] {
        &self.expectations
    }

    /// When each line of the script acts, as listed.
    pub(crate) fn script_times<V: Vector>(&self) -> Result<Vec<f64>, ScenarioError> {
        Ok(self.model::<V>()?.script.iter().map(|cue| cue.time).collect())
    }

    /// The bodies whose paths or tracks say how they turn.
    pub(crate) fn turned_by_routes<V: Vector>(&self) -> Result<impl Iterator<Item = Name>, ScenarioError> {
        let entries = self.model::<V>()?.entries.iter();
        Ok(entries
            .filter(|it| it.route.as_ref().is_some_and(|route| route.turns::<V>()))
            .map(|it| it.name.clone()))
    }

    /// A one-line `message`, then the file, the line and a caret under `place`. It ends without a newline.
    pub(crate) fn point_at(&self, place: Place, message: &str) -> String {
        self.source.render(&place.fault(message))
    }

    /// The line on which a `place` was written, and its text.
    pub(crate) fn quote(&self, place: Place) -> (usize, &str) {
        (self.source.line_of(place), &self.source.text[place.start..place.end])
    }

    pub(crate) fn line_in_words(&self, place: Place) -> String {
        self.source.line_in_words(place)
    }

    fn model<V: Vector>(&self) -> Result<&Model<V>, ScenarioError> {
        let mismatch = || self.error(format!("it has {} dimensions, not {}", self.dimensions, V::DIM));
        self.model.downcast_ref().ok_or_else(mismatch)
    }

    /// An error for which no one place is to blame.
    fn error(&self, cause: impl Display) -> ScenarioError {
        ScenarioError::of(format_args!("{}: {cause}", self.name()))
    }
}
