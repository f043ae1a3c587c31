//! Scenarios: RON text, to a checked model, to a simulation.

mod expectation;
mod limits;
mod model;
mod names;
mod node;
mod read;
mod source;
mod syntax;

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use crate::broad_phase::{Method, Simd};
use crate::files;
pub(crate) use expectation::{Claim, EventName, Expectation, Selector};
pub(crate) use source::Place;
use source::Source;

/// A checked description of a world and its run. `docs/scenarios.md` gives the format.
#[derive(Clone, Debug)]
pub struct Scenario {
    source: Arc<Source>,
    dimensions: usize,
    ticks: u64,
    seed: u64,
    golden: bool,
    machine: Machine,
    /// A `Model<DVec2>` or a `Model<DVec3>`, as `dimensions` says.
    model: Arc<dyn Any + Send + Sync>,
    expectations: Vec<Expectation>,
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
    /// The line at fault, counted from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    fn whole_file(message: impl ToString) -> Self {
        Self { message: message.to_string(), line: None }
    }
}

impl Scenario {
    /// Reads a file in UTF-8 or UTF-16. The path `-` is standard input.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        let path = path.as_ref();
        let text = files::read_text(path, limits::MAX_FILE_BYTES).map_err(ScenarioError::whole_file)?;
        Self::read(Source::new(files::input_name(path), text))
    }

    /// Reads RON text.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        Self::read(Source::new("scenario".into(), text.into()))
    }

    fn read(source: Source) -> Result<Self, ScenarioError> {
        let source = Arc::new(source);
        read::scenario(&source).map_err(|fault| source.error(&fault))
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

    /// Replaces the length of the run.
    pub fn set_ticks(&mut self, ticks: u64) {
        self.ticks = ticks;
    }

    /// Replaces the seed from which swarms are drawn.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// Sets [`Settings::threads`](crate::Settings::threads).
    pub fn set_threads(&mut self, threads: usize) {
        self.machine.threads = Some(threads);
    }

    /// Sets [`Settings::broad_phase`](crate::Settings::broad_phase).
    pub fn set_broad_phase(&mut self, method: Method) {
        self.machine.broad_phase = method;
    }

    /// Sets [`Settings::simd`](crate::Settings::simd).
    pub fn set_simd(&mut self, simd: Simd) {
        self.machine.simd = simd;
    }

    /// What messages call the scenario: its path, as a rule. It is safe to print.
    pub(crate) fn name(&self) -> &str {
        &self.source.name
    }

    /// Whether `carom test` compares the run with a golden log.
    pub(crate) fn golden(&self) -> bool {
        self.golden
    }

    pub(crate) fn expectations(&self) -> &[Expectation] {
        &self.expectations
    }

    /// A one-line `message`, then the file, the line and a caret under `place`. It ends without a newline.
    pub(crate) fn point_at(&self, place: Place, message: &str) -> String {
        self.source.render(&place.fault(message))
    }
}
