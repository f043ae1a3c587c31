//! The runs that one scenario's file gives.

use std::iter::successors;
use std::path::{Path, PathBuf};

use super::golden::GOLDEN_EXTENSION;
use crate::files::printable_path;
use crate::scenario::{Change, Draft, Scenario, ScenarioError};

/// A scenario's file, which is read only once, since it may be a pipe.
pub(crate) struct ScenarioFile {
    pub path: PathBuf,
    draft: Result<Draft, ScenarioError>,
    /// Empty if the file is at fault, so that they cannot be told.
    cases: Vec<String>,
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
        Self {
            path: path.into(),
            cases: draft.as_ref().ok().and_then(Draft::cases).unwrap_or_default(),
            draft,
        }
    }

    /// The scenario, and then each of its cases.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        [None].into_iter().chain(self.cases.iter().map(|case| Some(case.as_str()))).map(|case| self.run(case))
    }

    /// That of one `case`, if it has it. A mistake may hide a case, so a file with one is run as it is, to say what is wrong.
    pub fn run_of<'a>(&'a self, case: &str) -> Option<Run<'a>> {
        let own = self.runs().find(|run| run.case == Some(case));
        own.or_else(|| Some(self.run(None)).filter(|run| run.read().is_err()))
    }

    fn run<'a>(&'a self, case: Option<&'a str>) -> Run<'a> {
        Run { file: self, case, fields: &[], seed: None }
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

    /// Refuses a golden log that a scenario beside this one has too, as `x.slow.ron` has that of the case `slow` of `x.ron`.
    pub fn check_golden_is_own(&self) -> Result<(), String> {
        let golden = self.golden_path();
        let stems = successors(Some(golden.with_extension("")), |stem| {
            stem.extension().map(|_| stem.with_extension(""))
        });
        let others = stems
            .flat_map(|stem| ["ron", "RON"].map(|extension| stem.with_extension(extension)))
            .filter(|path| *path != self.file.path && path.is_file());
        for file in others.map(|path| ScenarioFile::load(&path)) {
            if let Some(other) = file.runs().find(|it| it.case != self.case && it.golden_path() == golden) {
                let (names, log) = ([self, &other].map(Run::name).join(" and "), printable_path(&golden));
                return Err(format!("{names} would share the golden log {log}; rename one"));
            }
        }
        Ok(())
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
