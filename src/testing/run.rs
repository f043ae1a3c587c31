//! The runs that one scenario's file gives.

use std::path::{Path, PathBuf};

use super::golden::GOLDEN_EXTENSION;
use crate::files::printable_path;
use crate::scenario::{Change, Draft, Scenario, ScenarioError};

/// A scenario's file, which is read only once, since it may be a pipe.
pub(crate) struct ScenarioFile {
    pub path: PathBuf,
    draft: Result<Draft, ScenarioError>,
    /// `None` if the file is at fault, so that they cannot be told.
    cases: Option<Vec<String>>,
}

/// The scenario itself or one of its cases, with what the command line replaces.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub file: &'a ScenarioFile,
    pub case: Option<&'a str>,
    /// Each `--set`.
    pub fields: &'a [String],
    pub seed: Option<u64>,
}

impl ScenarioFile {
    pub fn load(path: &Path) -> Self {
        let draft = Draft::load(path);
        Self { path: path.into(), cases: draft.as_ref().ok().and_then(Draft::cases), draft }
    }

    pub fn may_have(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|cases| cases.iter().any(|it| it == case))
    }

    /// The scenario, and then each of its cases.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        let cases = [None].into_iter().chain(self.cases.iter().flatten().map(|case| Some(case.as_str())));
        cases.map(|case| Run { file: self, case, fields: &[], seed: None })
    }
}

impl Run<'_> {
    pub fn read(&self) -> Result<Scenario, ScenarioError> {
        let mut scenario = self.file.draft.clone()?.with(Change::of_flags(self.case, self.fields)).read()?;
        self.seed.into_iter().for_each(|seed| scenario.set_seed(seed));
        Ok(scenario)
    }

    /// The scenario's path, with the name of the case and an `extension` in place of its own.
    pub fn path_with(&self, extension: &str) -> PathBuf {
        self.file.path.with_extension(Vec::from_iter(self.case.into_iter().chain([extension])).join("."))
    }

    pub fn golden_path(&self) -> PathBuf {
        self.path_with(GOLDEN_EXTENSION)
    }

    /// The words after the path that choose this run on the command line.
    pub fn flags(&self) -> Vec<String> {
        let case = self.case.map(|case| ("--case", case.to_owned()));
        let fields = self.fields.iter().map(|fields| ("--set", fields.clone()));
        let all = case.into_iter().chain(fields).chain(self.seed.map(|seed| ("--seed", seed.to_string())));
        all.flat_map(|(flag, value)| [flag.into(), value]).collect()
    }

    /// What tells it from the other runs of one command. It is safe to print.
    pub fn name(&self) -> String {
        let flags = Self { fields: &[], ..*self }.flags();
        flags.iter().fold(printable_path(&self.file.path), |name, word| format!("{name} {word}"))
    }
}
