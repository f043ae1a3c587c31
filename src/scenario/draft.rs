//! A scenario that has yet to be read, and the changes that it is to be read with.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::read::{self, Cast};
use super::source::Source;
use super::{Scenario, ScenarioError, cases, limits};
use crate::files;

/// All that another process needs to read the same scenario.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Draft {
    /// What messages call it.
    name: String,
    text: String,
    /// What the paths in it are relative to.
    folder: FolderName,
    changes: Vec<Change>,
}

/// Unlike a path, this can be sent even if it is not Unicode.
#[cfg(any(unix, windows))]
type FolderName = OsString;
#[cfg(not(any(unix, windows)))]
type FolderName = PathBuf;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Change {
    /// The case of this name.
    Case(String),
    /// Fields in RON, and what messages call them.
    Fields { name: String, text: String },
}

impl Change {
    /// Those of `--case`, and of each `--set`.
    pub fn of_flags(case: Option<&str>, fields: &[String]) -> impl Iterator<Item = Self> {
        let fields = fields.iter().map(|text| Self::Fields { name: "--set".into(), text: text.clone() });
        case.map(|name| Self::Case(name.into())).into_iter().chain(fields)
    }
}

impl Draft {
    pub fn new(name: String, text: String, folder: PathBuf) -> Self {
        Self { name, text, folder: folder.into(), changes: Vec::new() }
    }

    /// The path `-` is standard input.
    pub fn load(path: &Path) -> Result<Self, ScenarioError> {
        let text = files::read_text(path, limits::MAX_FILE_BYTES).map_err(ScenarioError::of)?;
        Ok(Self::new(files::input_name(path), text, path.parent().unwrap_or(path).into()))
    }

    /// With more changes, which are made in order.
    pub fn with(mut self, changes: impl IntoIterator<Item = Change>) -> Self {
        self.changes.extend(changes);
        self
    }

    /// The names of its cases. If they cannot be told, [`read`](Self::read) says why.
    pub fn cases(&self) -> Option<Vec<String>> {
        cases::names(&Source::new(String::new(), self.text.clone(), PathBuf::new()))
    }

    pub fn read(self) -> Result<Scenario, ScenarioError> {
        let mut source = Arc::new(Source::new(self.name, self.text, self.folder.into()));
        for change in &self.changes {
            source = Arc::new(match change {
                Change::Case(name) => cases::with_case(&source, name)?,
                Change::Fields { name, text } => cases::with_fields(&source, name, text)?,
            });
        }
        let scenario = read::scenario(&source, Cast::Listed).map_err(|fault| source.error(&fault))?;
        Ok(Scenario { changes: self.changes, ..scenario })
    }
}

impl Scenario {
    /// What it was read from.
    pub(crate) fn draft(&self) -> Draft {
        let Source { name, text, folder, .. } = self.source.unchanged();
        Draft::new(name.clone(), text.clone(), folder.clone()).with(self.changes.clone())
    }

    /// The names of its cases, as they are listed.
    pub fn cases(&self) -> &[String] {
        &self.cases
    }

    /// Reads one of its [`cases`](Self::cases). What the `set_` methods have changed does not carry over.
    pub fn case(&self, name: &str) -> Result<Self, ScenarioError> {
        self.draft().with([Change::Case(name.into())]).read()
    }

    /// Reads it anew with some `fields` replaced, which are written as those of a case.
    ///
    /// ```
    /// let scenario = carom::Scenario::parse("(dimensions: 2, duration: 1)")?;
    /// assert_eq!(scenario.with("rate: 240")?.ticks(), 240);
    /// # Ok::<(), carom::ScenarioError>(())
    /// ```
    pub fn with(&self, fields: &str) -> Result<Self, ScenarioError> {
        self.draft().with([Change::Fields { name: "fields".into(), text: fields.into() }]).read()
    }
}
